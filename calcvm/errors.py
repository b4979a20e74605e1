"""Our errors, and the places in a file that they point at."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from .language import in_russian, tr

WIDTH = 100  # of a source line quoted in a message
KEPT = "\n\N{NO-BREAK SPACE}"


def printable(text: str) -> str:
    """Spell out control characters, so that nobody's text can drive the terminal."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in KEPT else " " if char.isspace() else ascii(char)[1:-1]
        for char in text
    )


def quoted(word: str) -> str:
    text = printable(word[:40]) + ("..." if len(word) > 40 else "")
    return f"«{text}»" if in_russian() else f"'{text}'"


def closest(word: str, choices: Iterable[str]) -> str | None:
    by_case = {choice.casefold(): choice for choice in choices}
    return next(map(by_case.get, get_close_matches(word[:40].casefold(), by_case, n=1)), None)


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    name = closest(word, choices)
    return tr("did you mean {name}?", name=name) if name else otherwise


def write_it_like(example: str) -> str:
    return tr("write it like {example}", example=example)


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int = 1
    source: str = ""  # the whole line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Diagnostic(Place):
    message: str = ""
    hint: str = ""
    severity: str = "error"

    @classmethod
    def at(cls, place: Place, message: str, hint: str, severity: str = "error") -> "Diagnostic":
        return cls(place.file, place.line, place.column, place.source, message, hint, severity)

    def __str__(self) -> str:
        severities = {"error": tr("error"), "warning": tr("warning"), "failed": tr("failed")}
        severity = severities[self.severity]
        lines = [f"{self.file}:{self.line}:{self.column}: {severity}: {self.message}"]
        start = max(0, self.column - WIDTH * 3 // 4)
        if self.source.strip():
            indent = len(printable(self.source[start : self.column - 1]))
            lines += ["    " + self.source[start : start + WIDTH], f"    {' ' * indent}^"]
        if self.hint:
            lines[-1] += f" {self.hint}"
        return printable("\n".join(lines))


class CalcError(Exception):
    """Bad input. The message is for the user, and the hint says what to do."""

    def __init__(self, message: object = "", hint: str = "") -> None:
        super().__init__(message)
        self.message, self.hint = str(message), hint

    def __str__(self) -> str:
        return f"{self.message}; {self.hint}" if self.hint else self.message


class BadValueError(CalcError, ValueError):
    """Bad input to the reference engine, whose callers may also catch ValueError."""


class SourceError(CalcError):
    """Errors in a program's text; each of `diagnostics` has its line and column."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class StepLimitError(CalcError):
    """The program did not stop. `Calculator.resume` goes on from where it is."""


class MismatchError(CalcError, AssertionError):
    """`compare` found a difference. The message is its report."""


class Problems:
    """Collects what a reader finds, so that one run reports it all."""

    def __init__(self, most: int = 200) -> None:
        self.most = most  # past this the file is not a program, and suggestions take time
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []

    def error(self, place: Place, message: str, hint: str = "") -> None:
        self.errors.append(Diagnostic.at(place, message, hint))
        if len(self.errors) == self.most:
            self.errors.append(Diagnostic.at(place, tr("too many errors; the rest is unread"), ""))
            self.check()

    def warn(self, place: Place, message: str, hint: str = "") -> None:
        if len(self.warnings) < self.most:
            self.warnings.append(Diagnostic.at(place, message, hint, "warning"))

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        """Bad input inside this is an error at that place."""
        try:
            yield
        except SourceError:
            raise
        except CalcError as error:
            self.error(place, error.message, error.hint)

    def adopt(self, other: "Problems") -> None:
        self.errors += other.errors
        self.warnings += other.warnings

    def check(self) -> None:
        if self.errors:
            raise SourceError(sorted(self.errors, key=lambda e: (e.file, e.line, e.column)))
