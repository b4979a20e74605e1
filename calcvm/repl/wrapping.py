"""Text in a given width."""

import re
import textwrap

DEEPEST = 32  # columns of indent
NARROW = 45  # columns, in which a deep indent leaves too little


def wrapped(text: str, width: int) -> list[str]:
    """Where two spaces part a term from its meaning, the later lines hang under the meaning."""
    term = re.match(r" *\S.*?  +", text)
    indent = term.end() if term else 0
    if indent > min(DEEPEST, width // 2) or width < NARROW:
        indent = min(indent, 2)
    lines = textwrap.wrap(text, width, subsequent_indent=" " * indent, break_on_hyphens=False)
    return lines or [""]
