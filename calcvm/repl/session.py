"""A line in, text out. The same for a screen, a prompt, a pipe and a test."""

import sys
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import wait
from functools import partial
from typing import Any, NamedTuple

from ..asm.keys import UnknownWordError, as_shown, parse_keys
from ..asm.program import Program
from ..asm.spelling import KEY_NAMES, KNOWN_NAMES
from ..calculator import DEFAULT_MAX_STEPS, Calculator, Observer
from ..digits import short
from ..errors import CalcError, SourceError, StepLimitError, closest, printable, quoted
from ..formats.reader import read_program, read_text
from ..games.board import Line
from ..games.challenge import token_in
from ..games.driver import MoveError
from ..games.host import Host
from ..games.narrator import Narrator
from ..games.start import Start, challenge_start
from ..games.words import COLOUR_DIGITS
from ..language import spoken, tr
from ..logika.rules import Game
from ..machine.state import SECOND_OVERFLOW
from ..threads import Result, started
from ..workbench.debugger import Debugger, PausedError
from ..workbench.explain import next_instruction, pointer_note
from ..workbench.history import Past
from ..workbench.pace import Pacer
from ..workbench.profiler import Profiler
from . import pasting
from .vocabulary import Command, Work, find_command, in_english
from .wrapping import wrapped

UNSEEN = "•" * 5


class Question(NamedTuple):
    """The next line answers it. One that is none of `actions` means no, and is then obeyed."""

    actions: dict[str, Callable[[], Work | None]]
    unseen: Callable[[str], None] | None = None  # takes a code, which is not shown or kept
    game: Game | None = None  # of that code


class FrontEnd(NamedTuple):
    """All that a session knows of a screen, a prompt or a pipe."""

    write: Callable[[Line], None]
    write_error: Callable[[Line], None]
    is_watched: bool = False  # someone is at a terminal
    shows_board: bool = False
    key_time: float = 0.0  # seconds for each key that a game presses
    width: Callable[[], int] = lambda: 60
    open_page: Callable[[list[Line]], None] = lambda lines: None  # of what has just been written


class Session(Observer):
    def __init__(self, commands: list[Command], front: FrontEnd) -> None:
        self.commands, self.front = commands, front
        # At a terminal there is someone to press Ctrl-C.
        self.calc = calc = Calculator(
            max_steps=sys.maxsize // 2 if front.is_watched else DEFAULT_MAX_STEPS
        )
        self.history, self.profiler, self.pacer = Past(calc), Profiler(), Pacer(calc, self.owe)
        self.debugger = Debugger(calc, self.history, self.say)
        calc.observers.extend([self, self.history, self.profiler, self.pacer, self.debugger])
        self.host = Host(calc, Narrator(self.say, lambda: self.front.shows_board))
        self.after_work: Callable[[], None] = lambda: None  # a line or a key has been dealt with
        self.source = ""  # what `reload` reads
        self.layout: str | None = None  # and how
        self.filed = b""  # the last code that came from a file, or went into one
        self.paste: pasting.Paste | None = None
        self.question: Question | None = None
        self.speed_is_chosen = False  # by the user, who then overrules a program's .speed
        self.owed = 0.0  # seconds, to keep to the device's pace
        self.has_warned = False
        self.over = False

    def cancel(self) -> None:
        self.paste = self.question = None

    def choose_speed(self, speed: float | None) -> None:
        self.pacer.speed = speed
        self.speed_is_chosen = True

    def note_filed(self) -> None:
        self.filed = bytes(self.calc.state.memory)

    def start_game(self, start: Start) -> None:
        start.check()
        self.debugger.forget_points()
        self.source = ""
        self.host.play(start)

    def saved(self) -> dict[str, Any]:
        own = {"source": self.source, "layout": self.layout, "language": spoken()}
        return own | {"speed": self.pacer.speed}

    def restore(self, data: dict[str, Any]) -> None:
        self.source, self.layout = data["source"], data["layout"]
        self.filed = self.calc.program.code if self.source else b""
        self.pacer.speed = data["speed"]
        self.profiler.paths.clear()

    def loaded(self, old: Program) -> None:
        self.profiler.paths.clear()
        if self.front.is_watched and not self.speed_is_chosen:
            self.pacer.speed = self.calc.program.speed

    def owe(self, seconds: float) -> None:
        self.owed += seconds

    def say(self, line: Line | str) -> None:
        pieces = [("", line)] if isinstance(line, str) else line
        self.front.write([(style, printable(text)) for style, text in pieces])

    def show_text(self, paragraphs: Iterable[Line | str]) -> None:
        """Something to read, which a screen opens at its top."""
        lines: list[Line] = []
        for each in paragraphs:
            if isinstance(each, str):
                lines += [[("", row)] for row in wrapped(printable(each), self.front.width())]
            else:
                lines.append([(style, printable(text)) for style, text in each])
        for line in lines:
            self.say(line)
        self.front.open_page(lines)

    def echo(self, text: str) -> None:
        found = find_command(text, self.commands)
        if found and found[0].names[0] == "challenge" and found[1]:
            text = f"{found[0].name} {UNSEEN}"
        elif self.wants_unseen and not (found and not found[1]):
            text = UNSEEN
        self.say([("class:prompt", "> "), ("", text[:200].partition("\n")[0])])

    def complain(self, message: object) -> None:
        self.front.write_error([("class:error", printable(str(message)))])

    def warn_of_state(self, error: CalcError) -> None:
        """A state folder that cannot be written costs one warning."""
        if not self.has_warned:
            self.complain(
                f"{tr('warning')}: {tr('games and history will not be kept: {error}', error=error)}"
            )
        self.has_warned = True

    @property
    def wants_unseen(self) -> bool:
        return self.host.wants_secret or bool(self.question and self.question.unseen)

    @property
    def has_unfiled_program(self) -> bool:
        if self.host.is_unfinished:  # its next move puts the game's program back anyway
            return False
        known = [b"", self.filed, *(program.code for program in self.host.programs.values())]
        return bytes(self.calc.state.memory).rstrip(b"\0") not in [
            code.rstrip(b"\0") for code in known
        ]

    @property
    def is_only_playing(self) -> bool:
        """A player is shown no opcode and no line of source."""
        return bool(self.host.driver) and not self.debugger.is_in_use

    # Doing work.

    def enter(self, text: str) -> None:
        """One line, or a paste of several, to its end."""
        self.finish(self.attempt(self.interpret(text)))

    def finish(self, work: Work) -> None:
        for pause in work:
            if pause:
                time.sleep(pause)

    def attempt(self, work: Work) -> Work:
        """The work, with its errors told and the game brought up to date."""
        self.debugger.settle()
        for part in (work, self.report()):
            try:
                yield from part
            except (PausedError, StepLimitError) as reason:
                self.calc.halt()
                self.show_pause(reason)
            except MoveError as error:
                self.say(str(error))
            except SourceError as error:
                self.complain(error)
                self.front.open_page([[("", row)] for row in str(error).split("\n")])
            except CalcError as error:
                self.complain(f"{tr('error')}: {error}")
            self.debugger.settle()
        self.after_work()

    def report(self) -> Work:
        driver = None
        while self.host.driver and self.host.driver is not driver:  # a round may lead to the next
            driver = self.host.driver
            if driver.thinks_slowly:
                yield from self.in_background(driver.think)
            driver.think()
            self.host.report()

    def run(self, with_keys: bool = True, key_time: float = 0) -> Work:
        """The running program, and the keys that wait."""
        calc = self.calc
        self.mend_move()
        steps = calc.state.steps
        for _ in calc.work(stride=self.pacer.before_slice, with_keys=with_keys):
            was_key, steps = calc.state.steps == steps, calc.state.steps
            pause, self.owed = self.owed + (key_time if was_key else 0), 0.0
            if pause or not was_key:
                yield pause
            self.mend_move()

    def mend_move(self) -> None:
        """If the next key is meant as a move that the calculator cannot take as it stands."""
        calc, driver = self.calc, self.host.driver
        if driver and calc.waiting and not calc.state.running:
            key, *rest = calc.waiting
            if move := driver.move_in_place_of(key):
                calc.line_up(parse_keys(self.host.move(move), calc.program) + rest)

    def in_background(self, task: Callable[[], Result]) -> Generator[float, None, Result]:
        """For a long task that changes nothing, so that Ctrl-C can simply leave it."""
        future = started(task)
        while not wait([future], timeout=0.01).done:
            if self.debugger.interrupted:
                raise MoveError(tr("Interrupted."))
            yield 0
        return future.result()

    # Reading lines.

    def interpret(self, text: str) -> Work:
        lines = text.strip("\r\n").splitlines() or [""]
        if len(lines) > 1 and not self.paste and self.is_program(text, lines[0]):
            yield from self.load_pasted(text)
            return
        for line in lines:
            if not self.collect(line):
                yield from self.obey(line.strip())
                yield from self.report()

    def is_program(self, text: str, first: str) -> bool:
        """A paste is one, unless it starts with a command or a move."""
        typed = find_command(first, self.commands) or self.host.is_move(first) or token_in(text)
        return not self.wants_unseen and (not typed or pasting.is_listing(text))

    def load_pasted(self, text: str) -> Work:
        def load() -> None:
            self.load(read_text(text, tr("<paste>"), self.calc.named_model))

        if any(self.calc.state.memory) and pasting.could_be_keys(text, self.calc.program):
            self.say(tr("Press these lines as keys, or load them in place of the program?"))
            self.say(tr("Type keys, load or no."))
            self.question = Question(
                {"keys": lambda: self.press(text)}
                | dict.fromkeys(("load", "открыть", "загрузить"), load)
            )
        else:
            yield from self.unless_lost(load)

    def collect(self, line: str) -> bool:
        """Through a pipe or an old terminal, a pasted listing comes a line at a time."""
        if not self.paste and not self.host.driver and pasting.starts_listing(line):
            self.paste = pasting.Paste(until_end=False)
            self.say(tr("Reading a listing. It ends at the word end, or at a line with no number."))
        if not self.paste:
            return False
        if self.paste.take(line):
            return True
        self.finish_paste()
        return pasting.is_end(line)

    def finish_paste(self) -> None:
        paste, self.paste = self.paste, None
        if paste:
            program = read_text("\n".join(paste.lines), tr("<paste>"), self.calc.named_model)
            self.finish(self.unless_lost(partial(self.load, program)))

    def obey(self, line: str) -> Work:
        question, found = self.question, find_command(line, self.commands)
        answer = in_english(line)
        if question and question.unseen and not found and answer != "no":
            question.unseen(line)  # if it is refused, the next line is unseen too
            self.question = None
            return
        self.question = question if found and found[0].is_live else None
        if question and answer in question.actions:
            yield from question.actions[answer]() or ()
        elif question and answer in ("no", ""):
            self.say(tr("Nothing is changed."))
        elif found:
            command, argument = found
            if argument and not command.arguments:
                raise CalcError(tr("{name} takes nothing after it", name=command.name))
            action = partial(command.action, self, argument)
            yield from self.unless_lost(action, answer) if command.is_final else action() or ()
        elif not self.wants_unseen and (token := token_in(line)):
            yield from self.unless_lost(partial(self.start_game, challenge_start(token)))
        elif self.host.wants_secret or self.host.is_move(line):
            yield from self.move(line)
        elif line and line[0] not in ";#":
            yield from self.press(line)

    def unless_lost(self, action: Callable[[], Work | None], line: str = "yes") -> Work:
        """The same line again means yes. A script is not asked, since it has no answer ready."""
        if self.front.is_watched and self.has_unfiled_program:
            self.say(tr("The program that you keyed in is in no file; export FILE writes it."))
            self.say(tr("Go on without that? Type yes or no."))
            self.question = Question({"yes": action, line: action})
        else:
            yield from action() or ()

    def obey_now(self, command: Command, argument: str) -> None:
        """A live command, in the midst of other work."""
        try:
            command.action(self, argument)
        except CalcError as error:
            self.complain(f"{tr('error')}: {error}")

    def move(self, line: str) -> Work:
        if keys := self.host.move(line):
            self.host.report()
            yield from self.press_keys(parse_keys(keys, self.calc.program), self.front.key_time)
            self.host.tell.keys(keys, self.calc.display)

    def press(self, line: str) -> Work:
        try:
            keys = parse_keys(line, self.calc.program)
        except UnknownWordError as error:
            if not (self.host.is_unfinished and line[:3].isdigit()):
                raise self.not_understood(error.word) from None
            yield from self.move(line)  # a mistyped move: say why it is none
            return
        yield from self.press_keys(keys)
        self.show_display()

    def press_one(self, key: int) -> Work:
        """From the keypad. The indicator is in view, so only a run or an error gets a line."""
        steps, had_error = self.calc.state.steps, self.calc.error
        yield from self.press_keys([key])
        if (self.calc.state.steps > steps and not self.host.driver) or self.calc.error > had_error:
            self.show_display()

    def press_keys(self, keys: list[int], key_time: float = 0) -> Work:
        self.calc.line_up(keys)
        yield from self.run(key_time=key_time)

    def not_understood(self, word: str) -> CalcError:
        names = [name for each in self.commands for name in each.names + each.russian]
        name = closest(
            word, [*names, *KEY_NAMES, *KNOWN_NAMES, *(COLOUR_DIGITS if self.host.driver else ())]
        )
        message = tr(
            "{word} is not a key, a number, an instruction or a command", word=quoted(word)
        )
        return CalcError(message, tr("try {name}", name=name or tr("help")))

    # Showing things.

    def read(self, source: str, layout: str | None) -> Program:
        model = self.calc.named_model
        return read_program(source, model.name if model else None, layout)

    def load_file(self, source: str, layout: str | None = None) -> None:
        self.load(self.read(source, layout), "" if source == "-" else source)
        self.layout = layout

    def load(self, program: Program, source: str = "") -> None:
        self.calc.load(program)
        if self.host.is_unfinished:
            self.say(tr("The game is put aside."))
        self.host.leave()
        self.source, self.filed = source, program.code
        for warning in program.warnings:
            self.complain(warning)
        values = {"name": source or program.name, "count": len(program.code)}
        self.say(
            tr(
                "Loaded {name}: {count:step|steps}. {keys} runs it.",
                keys=as_shown("RTN RS"),
                **values,
            )
        )
        if self.front.is_watched and self.pacer.speed is None and not program.items:
            self.say(tr("It runs at full speed. For a game in real time, type speed real."))

    def show_display(self) -> None:
        self.say([("class:display", f"[{self.calc.display:13}]")])
        driver, why = self.host.driver, self.debugger.why_error
        if driver and self.calc.error and self.is_only_playing:
            why = driver.why_refused()
        if self.calc.error and why:
            name = "3ГГ0Г" if self.calc.state.error == SECOND_OVERFLOW else "ЕГГОГ"
            self.say(f"{name}: {why}")

    def show_pause(self, reason: Exception) -> None:
        if self.is_only_playing:
            self.say(tr("The calculator is stopped. Make your move again."))
            return
        if isinstance(reason, StepLimitError):
            self.say(tr("Paused: {reason}.", reason=str(reason)))
        elif str(reason):
            self.say(str(reason))
        self.show_position()

    def show_position(self) -> None:
        calc, m = self.calc, self.calc.state
        values = "" if self.host.hides_registers else f"   X = {short(m.x)}  Y = {short(m.y)}"
        text = next_instruction(m, calc.program)
        if not self.host.hides_registers and (note := pointer_note(m, calc.program)):
            text += f" ({note})"
        self.say(tr("Next, {where}: {text}", where=calc.where, text=text) + values)
        if calc.next_step < len(calc.program.places):
            place = calc.program.places[calc.next_step]
            self.say(f"{place.line:5} | {place.source.strip()[:72]}")
