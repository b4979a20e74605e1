"""A line in, text out. The same for a terminal, a pipe and a test."""

import re
from collections.abc import Callable

from ..asm.keys import KEY_NAMES, UnknownWordError
from ..asm.listing import is_numbered
from ..asm.program import Program
from ..asm.reader import read_text
from ..asm.spelling import KNOWN_NAMES
from ..asm.syntax import lines_of
from ..errors import CalcError, SourceError, StepLimitError, closest, printable, quoted
from ..machine.display import short
from ..machine.state import CELL
from ..play.board import Line
from ..play.host import Host
from ..play.language import Language
from ..play.table import DISPLAY
from ..workbench.debugger import Debugger, PausedError
from ..workbench.explain import next_instruction
from .commands import COMMANDS, find_command

_LISTING_START = re.compile(r"\s*(000?(\.(?![0-9])|:|\t| +(?![0-9\s]))\s*\S|hin\s)")
_LISTING_ROW = re.compile(
    r"\s*($|[;#]|([0-9]{2,3}|[AА-][0-9])[.:\s]|hin\s|run\s*$|cmd\s|kbd\s|R\w=)"
)


class Session:
    def __init__(
        self,
        write: Callable[[Line], None],
        write_error: Callable[[Line], None],
        language: str = "en",
    ) -> None:
        self.write, self.write_error = write, write_error
        self.calc = Debugger()
        self.host = Host(self.calc, Language(language), self.say)
        self.source = ""  # what `reload` reads
        self.pasted: list[str] | None = None  # the lines of a listing that is coming in
        self.until_end = False  # after `paste`, only the word `end` ends them
        self.over = False

    def say(self, line: Line | str) -> None:
        pieces = [("", line)] if isinstance(line, str) else line
        self.write([(style, printable(text)) for style, text in pieces])

    def complain(self, message: object) -> None:
        self.write_error([("#ff5f5f", printable(str(message)))])

    def enter(self, text: str) -> None:
        """One line, or a paste of several."""
        self.attempt(lambda: self.interpret(text))

    def attempt(self, action: Callable[[], object]) -> None:
        calc = self.calc
        calc.interrupted = False
        try:
            action()
        except (PausedError, StepLimitError) as reason:
            calc.state.running = 0
            self.say(f"{reason}." if isinstance(reason, PausedError) else f"Paused: {reason}.")
            self.show_position()
        except CalcError as error:
            prefix = "" if isinstance(error, SourceError) else self.host.tr("error") + ": "
            self.complain(f"{prefix}{error}")
        self.host.report()

    def interpret(self, text: str) -> None:
        lines = text.strip("\r\n").splitlines() or [""]
        if len(lines) > 1 and self.pasted is None and self.is_program(text, lines[0]):
            self.load(read_text(text, "<paste>"))
            return
        for line in lines:
            if not self.collect(line):
                self.obey(line.strip())
                self.host.report()

    def is_program(self, text: str, first: str) -> bool:
        """A paste is one, unless it starts with a command or a move."""
        table = self.host.table
        typed = find_command(first) or (table and table.is_move(first))
        return not self.host.wants_secret and (not typed or is_numbered(lines_of(text, "")))

    def collect(self, line: str) -> bool:
        """Through a pipe or an old terminal, a pasted listing comes a line at a time."""
        if self.pasted is None and _LISTING_START.match(line) and not self.host.table:
            self.pasted, self.until_end = [], False
            self.say("Reading a listing. It ends at the word end, or at a line with no number.")
        if self.pasted is None:
            return False
        ended = line.strip().lower() == "end"
        if not ended and (self.until_end or _LISTING_ROW.match(line)):
            self.pasted.append(line)
            return True
        self.finish_paste()
        return ended

    def finish_paste(self) -> None:
        lines, self.pasted = self.pasted, None
        if lines is not None:
            self.load(read_text("\n".join(lines), "<paste>"))

    def obey(self, line: str) -> None:
        table = self.host.table
        if found := find_command(line):
            command, argument = found
            if argument and not command.arguments:
                raise CalcError(f"{command.name} takes nothing after it")
            command.action(self, argument)
        elif table and (self.host.wants_secret or table.is_move(line)):
            table.move(line)
        elif line and line[0] not in ";#":
            self.press(line)

    def press(self, line: str) -> None:
        table, tr = self.host.table, self.host.tr
        try:
            self.calc.press(line)
        except UnknownWordError as error:
            if table and table.round.phase == "playing" and re.match(r"\d{3}", line):
                table.move(line)  # a mistyped move: say why it is none
                return
            fault = tr(
                "{word} is not a key, a number, an instruction or a command",
                word=quoted(error.word),
            )
            name = closest(error.word, [*COMMANDS, *KEY_NAMES, *KNOWN_NAMES])
            raise CalcError(f"{fault}; {tr('try {name}', name=name or tr('help'))}") from None
        self.show_display()

    def load(self, program: Program, source: str = "") -> None:
        self.calc.load(program)
        self.host.leave()
        self.source = source
        for warning in program.warnings:
            self.complain(warning)
        self.say(f"Loaded {source or program.name}: {len(program.code)} steps. RTN RS runs it.")

    def show_display(self) -> None:
        self.say([(DISPLAY, f"[{self.calc.display:13}]")])
        if self.calc.error and self.calc.why_error:
            self.say(f"ЕГГОГ: {self.calc.why_error}")

    def show_position(self) -> None:
        calc, m = self.calc, self.calc.state
        value = "" if self.host.hides_registers else f"   X = {short(m.x)}  Y = {short(m.y)}"
        self.say(f"Next, {calc.where}: {next_instruction(m, calc.program)}{value}")
        if CELL[m.pc] < len(calc.program.places):
            place = calc.program.places[CELL[m.pc]]
            self.say(f"{place.line:5} | {place.source.strip()[:72]}")
