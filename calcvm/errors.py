"""The exceptions for bad input, diagnostics that point into a file, and helpers that word them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import UnionType

from .language import in_russian, one_line, tr

MAX_QUOTED_WORD = 40  # characters; a longer "word" is junk, and slow to match
MAX_QUOTED_LINE = 100  # characters of a source line shown under a diagnostic
MAX_BEFORE_CARET = 75  # of those, so that some of the line also shows after the caret
MAX_DIAGNOSTICS = 200  # past this the file is not a program, and suggestions take time
HARMLESS_WHITESPACE = "\n\N{NO-BREAK SPACE}"


def printable(text: str) -> str:
    """Return `text` with control characters escaped, so that it cannot drive the terminal.

    Newlines and no-break spaces stay. Other whitespace, such as a tab, becomes a space.
    """
    if text.isprintable():
        return text
    return "".join(map(printable_character, text))


def printable_character(char: str) -> str:
    """Return `char` if it is safe to print, a space for other whitespace, or else its escape."""
    if char.isprintable() or char in HARMLESS_WHITESPACE:
        return char
    if char.isspace():
        return " "
    return ascii(char).strip("'")


def quoted(word: str, limit: int = MAX_QUOTED_WORD) -> str:
    """Return a user's word for a message: printable, cut short, in the language's quotes."""
    text = printable(one_line(word[:limit]))
    if len(word) > limit:
        text += "..."
    return f"«{text}»" if in_russian() else f"'{text}'"


def closest_match(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice spelt most like `word`, ignoring case, or None if none is close."""
    from difflib import get_close_matches  # only a mistake needs it

    by_folded_name = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word[:MAX_QUOTED_WORD].casefold(), by_folded_name, n=1)
    return by_folded_name[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """Return a hint that suggests the choice closest to `word`, or `otherwise` if none is close."""
    name = closest_match(word, choices)
    return tr("did you mean {name}?", name=name) if name else otherwise


def write_it_like(example: str) -> str:
    """Return the hint "write it like EXAMPLE"."""
    return tr("write it like {example}", example=example)


@dataclass(frozen=True)
class Place:
    """A position in a user's file. Lines and columns count from 1."""

    file: str
    line: int
    column: int = 1
    source: str = ""  # the text of the whole line

    def __str__(self) -> str:
        return f"{one_line(self.file)}:{self.line}"


@dataclass(frozen=True)
class Diagnostic(Place):
    """A message about a place in a file."""

    message: str = ""
    hint: str = ""
    severity: str = "error"  # or "warning", or "failed" for a test's expectation

    @classmethod
    def at(cls, place: Place, message: str, hint: str, severity: str = "error") -> "Diagnostic":
        """Return a new diagnostic that points at `place`."""
        return cls(place.file, place.line, place.column, place.source, message, hint, severity)

    def __str__(self) -> str:
        """Format it as a compiler would: the message, the source line, a caret and the hint.

        A long source line is cut to the part around the column. A blank one is left out, and so
        is the caret.
        """
        severities = {"error": tr("error"), "warning": tr("warning"), "failed": tr("failed")}
        severity = severities[self.severity]
        lines = [f"{one_line(self.file)}:{self.line}:{self.column}: {severity}: {self.message}"]
        if self.source.strip():
            start = max(0, self.column - MAX_BEFORE_CARET)
            excerpt = self.source[start : start + MAX_QUOTED_LINE]
            caret_index = self.column - 1  # columns count from 1
            before_caret = printable(self.source[start:caret_index])
            lines += [f"    {excerpt}", f"    {' ' * len(before_caret)}^"]
        if self.hint:
            lines[-1] += f" {self.hint}"
        return printable("\n".join(lines))


class CalcError(Exception):
    """Bad input. The message is for the user, and the hint says what to do."""

    def __init__(self, message: object = "", hint: str = "") -> None:
        super().__init__(message)
        self.message = str(message)  # it may be given as another exception
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}; {self.hint}" if self.hint else self.message


class BadValueError(CalcError, ValueError):
    """Bad input to the reference engine, whose callers may also catch ValueError."""


class BadTypeError(CalcError, TypeError):
    """An argument of the wrong type, given to the public interface."""


def check_type(argument: object, expected: type | UnionType, description: str) -> None:
    """Raise BadTypeError, saying what was wanted, unless the argument is of the expected type."""
    if not isinstance(argument, expected):
        kind = type(argument).__name__
        raise BadTypeError(tr("{wanted} is needed, not {kind}", wanted=tr(description), kind=kind))


class SourceError(CalcError):
    """Errors in a program's text; each of `diagnostics` has its line and column."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class StepLimitError(CalcError):
    """The program did not stop in time. `Calculator.resume` goes on from where it is."""


class MismatchError(CalcError, AssertionError):
    """`compare` found a difference. The message is its report."""


class Problems:
    """Collects a file's errors and warnings, so that one run reports them all."""

    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []

    def error(self, place: Place, message: str, hint: str = "") -> None:
        """Record an error. At MAX_DIAGNOSTICS, add "too many errors" and raise SourceError."""
        self.errors.append(Diagnostic.at(place, message, hint))
        if len(self.errors) == MAX_DIAGNOSTICS:
            self.errors.append(Diagnostic.at(place, tr("too many errors; the rest is unread"), ""))
            self.raise_if_errors()

    def warn(self, place: Place, message: str, hint: str = "") -> None:
        """Record a warning, unless there are MAX_DIAGNOSTICS of them already."""
        if len(self.warnings) < MAX_DIAGNOSTICS:
            self.warnings.append(Diagnostic.at(place, message, hint, "warning"))

    @contextmanager
    def recording_at(self, place: Place) -> Iterator[None]:
        """Catch a CalcError raised in the block, and record it as an error at `place`.

        A SourceError has places of its own, and is let through.
        """
        try:
            yield
        except SourceError:
            raise
        except CalcError as error:
            self.error(place, error.message, error.hint)

    def extend(self, other: "Problems") -> None:
        """Add the errors and warnings of `other` to these."""
        self.errors += other.errors
        self.warnings += other.warnings

    def raise_if_errors(self) -> None:
        """Raise SourceError with the recorded errors, sorted by place, if there are any."""
        if self.errors:
            raise SourceError(sorted(self.errors, key=lambda e: (e.file, e.line, e.column)))
