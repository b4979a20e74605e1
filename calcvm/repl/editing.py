"""What the screen and the plain prompt share for editing a line: completion, history, kill ring."""

import string
from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit.clipboard import ClipboardData, InMemoryClipboard
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout.processors import (
    PasswordProcessor,
    Processor,
    Transformation,
    TransformationInput,
)

from ..asm.program import ANGLES, MODEL_NAMES
from ..asm.spelling import KEY_NAMES, KNOWN_NAMES
from ..errors import CalcError, printable
from ..files import MAX_BYTES, bundled_programs, too_large, writable_path
from ..folders import find_state_file
from ..formats.bundled_names import localized_program_name
from ..games.start import OPPONENTS, bundled_games
from ..games.words import parse_code_digits
from ..language import tr
from ..logika.rules import GAMES
from .session import Session
from .vocabulary import find_command, in_current_language

# The commands whose argument is one of a few words, and those words in English.
FIXED_ARGUMENTS = {
    "angle": ANGLES,
    "match": OPPONENTS,
    "model": tuple(MODEL_NAMES),
    "help": ("keys", "basics", "debug", "game"),
    "coach": ("on", "off"),
    "trace": ("on", "off"),
}
COMMANDS_TAKING_ONLY_PATHS = ("save", "restore", "export")
COMMANDS_TAKING_PATHS = ("load", "play", *COMMANDS_TAKING_ONLY_PATHS)


class SessionCompleter(Completer):
    """Completes commands, their arguments, keys, and the loaded program's names."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        """Yield the completions at the cursor: paths if the command takes one, then known words."""
        text = document.text_before_cursor.lstrip()
        is_first_word = " " not in text
        call = None if is_first_word else find_command(text, self.session.commands)
        command_name = call.command.english_name if call else ""
        if call and command_name in COMMANDS_TAKING_PATHS:
            yield from complete_path(call.argument, event)
        typed = document.get_word_before_cursor(WORD=True)
        distinct_words = dict.fromkeys(self.candidate_words(command_name, is_first_word))
        for word in distinct_words:
            if word.casefold().startswith(typed.casefold()):
                yield Completion(printable(word), start_position=-len(typed))

    def candidate_words(self, command_name: str, is_first_word: bool) -> list[str]:
        """Return every word that could stand at the cursor; none while a secret is being typed.

        `command_name` is the English name of the line's command, whose arguments are then offered.
        If it is "", offer the program's names, keys and instructions, and for the first word of the
        line the commands too.
        """
        if self.session.wants_secret:
            return []
        if command_name:
            return self.argument_words(command_name)
        words = [*self.program_names(), *KEY_NAMES, *KNOWN_NAMES]
        if is_first_word:
            return [command.name for command in self.session.commands] + words
        return words

    def argument_words(self, command_name: str) -> list[str]:
        """Return the words, other than paths, that this command takes, in the current language.

        A command with no list of its own gets the program's labels and register names.
        """
        if command_name in COMMANDS_TAKING_ONLY_PATHS:
            return []
        if command_name == "load":
            return list(map(localized_program_name, bundled_programs()))
        if command_name == "play":
            return list(map(localized_program_name, bundled_games()))
        if command_name == "speed":
            return [tr("real"), tr("full")]
        if command_name in FIXED_ARGUMENTS:
            return list(map(in_current_language, FIXED_ARGUMENTS[command_name]))
        return self.program_names()

    def program_names(self) -> list[str]:
        """Return the loaded program's labels and register names."""
        program = self.session.calc.program
        return [*program.labels, *program.registers]


def complete_path(partial_path: str, event: CompleteEvent) -> Iterator[Completion]:
    """Yield the completions of a file's path, except those with unprintable characters."""
    for path in PathCompleter(expanduser=True).get_completions(Document(partial_path), event):
        if path.text.isprintable():
            yield Completion(path.text, path.start_position, display=printable(path.display_text))


class PromptHistory(FileHistory):
    """The prompt's history of lines, kept in the state folder. No secret goes into it."""

    def __init__(self, session: Session) -> None:
        """Start without a file name: it is looked up at each read or write, as that may fail."""
        super().__init__("")
        self.session = session

    def load_history_strings(self) -> Iterable[str]:
        """Return the lines of the history file, or none if it is missing or cannot be read."""
        try:
            path = find_state_file("history")
            self.filename = path
            return list(super().load_history_strings()) if path.is_file() else []
        except (CalcError, OSError):
            return []

    def append_string(self, string: str) -> None:
        """Add a line to the history, unless it may hold a secret or repeats the last line.

        A paste of several lines is left out too, since a later line may turn out to be a secret.
        """
        call = find_command(string, self.session.commands)
        is_challenge = call is not None and call.command.english_name == "challenge"
        if self.session.wants_secret or is_challenge or "\n" in string:
            return
        earlier_lines = self.get_strings()
        if not earlier_lines or earlier_lines[-1] != string:
            super().append_string(string)

    def store_string(self, string: str) -> None:
        """Append a line to the history file. If that fails, the session warns, once."""
        try:
            with writable_path(find_state_file("history")) as path:
                self.filename = path
                super().store_string(string)
        except CalcError as error:
            self.session.warn_autosave_failed(error)


class LaterCodeMasker(Processor):
    """Masks each code in the later lines of a paste, since an earlier line may ask for a secret."""

    def __init__(self, session: Session, mask: str) -> None:
        self.session = session
        self.masker = PasswordProcessor(mask)

    def apply_transformation(self, line: TransformationInput) -> Transformation:
        """Return one line of the prompt as it is to be drawn."""
        if line.lineno > 0 and self.may_be_secret(line.document.lines[line.lineno]):
            return self.masker.apply_transformation(line)
        return Transformation(line.fragments)

    def may_be_secret(self, text: str) -> bool:
        """Return whether a line is a valid code in some game, or a challenge with its code."""
        call = find_command(text, self.session.commands)
        if call:
            return call.command.english_name == "challenge" and bool(call.argument)
        code = parse_code_digits(text)
        return any(not game.fault(code) for game in GAMES.values())


def bind_limited_paste(bindings: KeyBindings, session: Session) -> None:
    """Make a paste that would pass the limit of size be refused, before it is drawn or kept."""

    def insert_paste(event: KeyPressEvent) -> None:
        text = event.data.replace("\r\n", "\n").replace("\r", "\n")
        if len(event.current_buffer.text) + len(text) > MAX_BYTES:
            session.refuse_input(too_large(tr("<paste>")))
        else:
            event.current_buffer.insert_text(text)

    bindings.add(Keys.BracketedPaste)(insert_paste)


def bind_digits_after_escape(bindings: KeyBindings) -> None:
    """Make a digit after a stray Esc an ordinary digit, and not Emacs's count of repeats."""

    def press_digit_alone(event: KeyPressEvent) -> None:
        event.key_processor.feed(event.key_sequence[-1], first=True)

    for digit in string.digits:
        bindings.add("escape", digit)(press_digit_alone)


class KillRing(InMemoryClipboard):
    """The prompt's clipboard, which keeps nothing that is cut from a secret."""

    def __init__(self, is_typing_secret: Callable[[], bool]) -> None:
        """Start empty. `is_typing_secret` is called each time that text is cut."""
        super().__init__()
        self.is_typing_secret = is_typing_secret

    def set_data(self, data: ClipboardData) -> None:
        """Store the cut text, unless a secret is being typed."""
        if not self.is_typing_secret():
            super().set_data(data)
