"""What the screen and the plain prompt share for editing a line: completion, history, kill ring."""

from collections.abc import Callable, Iterable

from prompt_toolkit.clipboard import ClipboardData, InMemoryClipboard
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory

from ..asm.program import ANGLES, MODEL_NAMES
from ..asm.spelling import KEY_NAMES, KNOWN_NAMES
from ..errors import CalcError, printable
from ..files import bundled, changing, state_folder
from ..formats.shelf import spoken_name
from ..games.start import OPPONENTS, bundled_games
from ..language import tr
from .session import Session
from .vocabulary import as_spoken, find_command

CHOICES = {
    "angle": ANGLES,
    "match": OPPONENTS,
    "model": tuple(MODEL_NAMES),
    "help": ("keys", "basics", "debug", "game"),
    "coach": ("on", "off"),
    "trace": ("on", "off"),
}


class Suggestions(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        text, word = (
            document.text_before_cursor.lstrip(),
            document.get_word_before_cursor(WORD=True),
        )
        found = find_command(text, self.session.commands) if " " in text else None
        name = found[0].names[0] if found else ""
        if found and name in ("load", "play", "save", "restore", "export"):
            for path in PathCompleter(expanduser=True).get_completions(Document(found[1]), event):
                if path.text.isprintable():
                    yield Completion(path.text, path.start_position, printable(path.display_text))
        for choice in dict.fromkeys(self.choices(name, is_first=" " not in text)):
            if choice.casefold().startswith(word.casefold()):
                yield Completion(printable(choice), -len(word))

    def choices(self, command: str, is_first: bool) -> list[str]:
        program = self.session.calc.program
        names = [*program.labels, *program.registers]
        if self.session.wants_unseen or command in ("save", "restore", "export"):
            return []
        if command == "load":
            return list(map(spoken_name, bundled()))
        if command == "play":
            return list(map(spoken_name, bundled_games()))
        if command == "speed":
            return [tr("real"), tr("full")]
        if command:
            return list(map(as_spoken, CHOICES[command])) if command in CHOICES else names
        commands = [each.name for each in self.session.commands] if is_first else []
        return [*commands, *names, *KEY_NAMES, *KNOWN_NAMES]


class KeptHistory(FileHistory):
    """No secret goes in, and a folder that cannot be written costs one warning."""

    def __init__(self, session: Session) -> None:
        super().__init__("")
        self.session = session

    def load_history_strings(self) -> Iterable[str]:
        try:
            self.filename = path = state_folder() / "history"
            return list(super().load_history_strings()) if path.is_file() else []
        except (CalcError, OSError):
            return []

    def append_string(self, string: str) -> None:
        """A later line of a paste may turn out to be a secret."""
        found = find_command(string, self.session.commands)
        has_code = self.session.wants_unseen or (found and found[0].names[0] == "challenge")
        if not has_code and "\n" not in string and self.get_strings()[-1:] != [string]:
            super().append_string(string)

    def store_string(self, string: str) -> None:
        try:
            with changing(state_folder() / "history") as self.filename:
                super().store_string(string)
        except CalcError as error:
            self.session.warn_of_state(error)


class KillRing(InMemoryClipboard):
    """What is cut from a secret is gone."""

    def __init__(self, is_unseen: Callable[[], bool]) -> None:
        super().__init__()
        self.is_unseen = is_unseen

    def set_data(self, data: ClipboardData) -> None:
        if not self.is_unseen():
            super().set_data(data)
