"""The front end for a real terminal: history, completion, colour and the live panel."""

from collections.abc import Iterable, Iterator

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import DummyHistory, FileHistory, History, InMemoryHistory
from prompt_toolkit.shortcuts import CompleteStyle
from prompt_toolkit.styles import Style

from ..asm.keys import KEY_NAMES
from ..asm.program import ANGLES
from ..asm.spelling import KNOWN_NAMES
from ..errors import printable
from ..files import bundled, state_folder
from ..play.board import Line
from .commands import COMMANDS
from .panel import CASE, panel
from .session import Session


def write(line: Line) -> None:
    print_formatted_text(FormattedText(line))


class Words(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        first, space, rest = document.text_before_cursor.lstrip().partition(" ")
        word, program = document.get_word_before_cursor(WORD=True), self.session.calc.program
        choices = [*program.labels, *program.registers]
        if not space or first not in COMMANDS:
            choices += [*KEY_NAMES, *KNOWN_NAMES, *([] if space else COMMANDS)]
        elif first in ("load", "save", "restore", "play"):
            choices = list(bundled()) if first in ("load", "play") else []
            if first != "play":
                yield from PathCompleter(expanduser=True).get_completions(Document(rest), event)
        else:
            choices += {
                "angle": ANGLES,
                "speed": ("real", "full"),
                "match": ("friend", "calculator"),
            }.get(first, ())
        for choice in dict.fromkeys(choices):
            if choice.casefold().startswith(word.casefold()):
                yield Completion(printable(choice), -len(word))


def history() -> History:
    try:
        state_folder().mkdir(parents=True, exist_ok=True)
        (state_folder() / "history").touch()
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return FileHistory(state_folder() / "history")


def lines(session: Session) -> Iterator[str]:
    def toolbar() -> FormattedText:
        return FormattedText(
            [piece for line in panel(session) for piece in (("", "\n"), *line)][1:]
        )

    style = Style.from_dict({"bottom-toolbar": f"noreverse {CASE}"})
    prompt: PromptSession[str] = PromptSession(
        history=history(),
        completer=Words(session),
        complete_style=CompleteStyle.READLINE_LIKE,
        complete_while_typing=False,
        bottom_toolbar=toolbar,
        style=style,
    )
    unseen: PromptSession[str] = PromptSession(
        history=DummyHistory(), is_password=True, bottom_toolbar=toolbar, style=style
    )
    while True:
        try:
            yield (unseen if session.host.wants_secret else prompt).prompt(
                "> " if session.pasted is None else ". "
            )
        except KeyboardInterrupt:
            session.pasted = None
        except EOFError:
            return
