"""What the commands print: results to standard output, all else to standard error."""

import codecs
import io
import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .errors import CalcError, SourceError, printable

if TYPE_CHECKING:
    from tqdm import tqdm

# For streams that are not Unicode. The reader knows each of these as the same instruction.
PLAINER = {"→": "->", "←": "<-", "↔": "<->", "↑": "^", "↻": "rot", "≠": "!=", "≥": ">=", "²": "^2"}
PLAINER |= {"×": "*", "÷": "/", "√": "sqrt", "π": "pi", "⁻": "^-", "¹": "1", "±": "+-"}
PLAINER |= {"∧": "/\\", "∨": "\\/", "⊕": "(+)", "●": "#", "○": "o", "·": ".", "•": "*", "Г": "r"}


def plainer(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return PLAINER.get(error.object[error.start], "?"), error.start + 1


def tolerate_any_encoding() -> None:
    codecs.register_error("calcvm", plainer)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "calcvm"), (sys.stderr, "calcvm")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def say(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


def say_json(data: dict[str, object]) -> None:
    print(json.dumps(data), flush=True)


def warn(messages: Iterable[object]) -> None:
    for message in messages:
        print(printable(str(message)), file=sys.stderr, flush=True)


def complain(error: CalcError) -> None:
    warn([error if isinstance(error, SourceError) else f"calcvm: {error}"])


def progress_bar(total: int, unit: str, initial: int = 0) -> "tqdm[Any]":
    """It appears after a second. Into a file it is drawn less often."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 5
    options: dict[str, Any] = {"unit_scale": True, "delay": 1, "mininterval": interval}
    return tqdm(total=total, initial=initial, unit=f" {unit}", **options)
