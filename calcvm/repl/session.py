"""A line in, text out. The same for a screen, a prompt, a pipe and a test."""

import time
from collections import deque
from collections.abc import Callable, Generator
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from ..asm.keys import KEY_NAMES, UnknownWordError, as_shown, parse_keys
from ..asm.program import Program
from ..asm.spelling import KNOWN_NAMES
from ..calculator import SLICE, Calculator, Observer, outrun
from ..digits import short
from ..errors import CalcError, SourceError, StepLimitError, closest, printable, quoted
from ..formats.reader import read_text
from ..games.board import Line
from ..games.driver import MoveError
from ..games.host import Host
from ..games.keyed import KeyedMove
from ..games.words import COLOUR_DIGITS
from ..language import speaking, tr
from ..workbench.debugger import Debugger, PausedError
from ..workbench.explain import next_instruction
from ..workbench.history import History
from ..workbench.pace import Pacer
from ..workbench.profiler import Profiler
from . import pasting
from .command import Command, Work, find_command, in_english

Result = TypeVar("Result")


class Question(NamedTuple):
    """The next line answers it. One that is none of `actions` means no, and is then obeyed."""

    actions: dict[str, Callable[[], Work | None]]
    unseen: Callable[[str], None] | None = None  # takes any answer, which is not shown or kept


class Session(Observer):
    def __init__(
        self, commands: list[Command], write: Callable[[Line], None], language: str = "en"
    ) -> None:
        self.commands, self.language = commands, language
        self.write = self.write_error = write
        self.calc = calc = Calculator()
        self.history, self.profiler, self.pacer = History(calc), Profiler(), Pacer(calc, self.owe)
        self.debugger = Debugger(calc, self.history, self.say)
        calc.observers = [self, self.history, self.profiler, self.pacer, self.debugger]
        self.host = Host(calc, self.say)
        self.after_each: Callable[[], None] = lambda: None  # line or key
        self.source = ""  # what `reload` reads
        self.layout: str | None = None  # and how
        self.paste: pasting.Paste | None = None
        self.question: Question | None = None
        self.speed_is_chosen = False  # by the user, who then overrules a program's .speed
        self.is_watched = False  # someone is at a terminal
        self.key_time = 0.0  # seconds for each key that a game presses
        self.last_key: int | None = None
        self.owed = 0.0
        self.has_warned = False
        self.over = False

    def loaded(self, old: Program) -> None:
        self.profiler.paths.clear()
        if self.is_watched and not self.speed_is_chosen:
            self.pacer.speed = self.calc.program.speed

    def after_key(self, key: int) -> None:
        self.last_key = key

    def owe(self, seconds: float) -> None:
        self.owed += seconds

    def say(self, line: Line | str) -> None:
        pieces = [("", line)] if isinstance(line, str) else line
        self.write([(style, printable(text)) for style, text in pieces])

    def complain(self, message: object) -> None:
        self.write_error([("class:error", printable(str(message)))])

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

    # Doing work.

    def enter(self, text: str) -> None:
        """One line, or a paste of several, to its end."""
        self.finish(self.attempt(self.interpret(text)))

    def finish(self, work: Work) -> None:
        for pause in work:
            if pause:
                time.sleep(pause)

    def attempt(self, work: Work) -> Work:
        """The work in the session's language, which is spoken only while it is at work."""
        slices = self.carefully(work)
        while True:
            with speaking(self.language):
                pause = next(slices, None)
            if pause is None:
                return
            yield pause

    def carefully(self, work: Work) -> Work:
        """The work, with its errors told and the game brought up to date."""
        self.debugger.interrupted = False
        for part in (work, self.report()):
            try:
                yield from part
            except (PausedError, StepLimitError) as reason:
                self.calc.state.running = 0
                if text := str(reason):
                    self.say(
                        text
                        if isinstance(reason, PausedError)
                        else tr("Paused: {reason}.", reason=text)
                    )
                self.show_position()
            except MoveError as error:
                self.say(str(error))
            except CalcError as error:
                self.complain(
                    error if isinstance(error, SourceError) else f"{tr('error')}: {error}"
                )
            self.debugger.stepping = None
        self.after_each()

    def report(self) -> Work:
        driver = None
        while self.host.driver and self.host.driver is not driver:  # a round may lead to the next
            driver = self.host.driver
            if driver.round.mode == "solver":
                yield from self.in_background(driver.think)
            driver.think()
            self.host.report()

    def run(self, with_keys: bool = True, key_time: float = 0) -> Work:
        """The running program, and the keys that wait."""
        calc = self.calc
        last_step = calc.state.steps + calc.max_steps
        while calc.state.running or (with_keys and calc.waiting):
            if not calc.state.running:
                yield from self.press_next(key_time)
            elif calc.state.steps >= last_step:
                raise outrun(calc.max_steps)
            else:
                calc.run(min(last_step, calc.state.steps + (1 if self.pacer.speed else SLICE)))
                pause, self.owed = self.owed, 0.0
                yield pause

    def press_next(self, key_time: float) -> Work:
        calc = self.calc
        try:
            calc.key(calc.waiting.popleft())
        except KeyedMove as move:
            rest = list(calc.waiting)  # putting the calculator back forgets them
            calc.waiting = deque(parse_keys(self.host.move(str(move)), calc.program) + rest)
        if key_time:
            yield key_time

    def in_background(self, task: Callable[[], Result]) -> Generator[float, None, Result]:
        """For a long task that changes nothing, so that Ctrl-C can simply leave it."""
        outcome: list[Any] = []

        def work() -> None:
            try:
                outcome.append(task())
            except Exception as error:
                outcome.append(error)

        thread = Thread(target=work, daemon=True)
        thread.start()
        while thread.is_alive():
            if self.debugger.interrupted:
                raise MoveError(tr("Interrupted."))
            thread.join(0.01)
            yield 0
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        result: Result = outcome[0]
        return result

    # Reading lines.

    def interpret(self, text: str) -> Work:
        lines = text.strip("\r\n").splitlines() or [""]
        if len(lines) > 1 and not self.paste and self.is_program(text, lines[0]):
            self.load_pasted(text)
            return
        for line in lines:
            if not self.collect(line):
                yield from self.obey(line.strip())
                yield from self.report()

    def is_program(self, text: str, first: str) -> bool:
        """A paste is one, unless it starts with a command or a move."""
        typed = find_command(first, self.commands) or self.host.is_move(first)
        return not self.wants_unseen and (not typed or pasting.is_listing(text))

    def load_pasted(self, text: str) -> None:
        def load() -> None:
            self.load(read_text(text, "<paste>", self.calc.named_model))

        if any(self.calc.state.memory) and pasting.could_be_keys(text, self.calc.program):
            self.say(tr("Press these lines as keys, or load them in place of the program?"))
            self.say(tr("Type keys, load or no."))
            self.question = Question(
                {"keys": lambda: self.press(text), "load": load, "загрузить": load}
            )
        else:
            load()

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
            self.load(read_text("\n".join(paste.lines), "<paste>", self.calc.named_model))

    def obey(self, line: str) -> Work:
        question, self.question = self.question, None
        answer = {"y": "yes", "д": "yes", "n": "no"}.get(line.casefold(), in_english(line))
        if question and question.unseen:
            question.unseen(line)
        elif question and answer in question.actions:
            yield from question.actions[answer]() or ()
        elif question and answer in ("no", ""):
            self.say(tr("Nothing is changed."))
        elif found := find_command(line, self.commands):
            command, argument = found
            if argument and not command.arguments:
                raise CalcError(tr("{name} takes nothing after it", name=command.name))
            yield from command.action(self, argument) or ()
        elif self.host.wants_secret or self.host.is_move(line):
            yield from self.move(line)
        elif line and line[0] not in ";#":
            yield from self.press(line)

    def obey_now(self, command: Command, argument: str) -> None:
        """A live command, in the midst of other work."""
        try:
            command.action(self, argument)
        except CalcError as error:
            self.complain(f"{tr('error')}: {error}")

    def move(self, line: str) -> Work:
        if keys := self.host.move(line):
            self.host.report()
            yield from self.press_keys(parse_keys(keys, self.calc.program), self.key_time)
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
        self.calc.state.running = 0
        self.calc.waiting = deque(keys)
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

    def load(self, program: Program, source: str = "") -> None:
        self.calc.load(program)
        if self.host.is_unfinished:
            self.say(tr("The game is put aside."))
        self.host.leave()
        self.source = source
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

    def show_display(self) -> None:
        self.say([("class:display", f"[{self.calc.display:13}]")])
        if self.calc.error and self.debugger.why_error:
            self.say(f"ЕГГОГ: {self.debugger.why_error}")

    def show_position(self) -> None:
        calc, m = self.calc, self.calc.state
        values = "" if self.host.hides_registers else f"   X = {short(m.x)}  Y = {short(m.y)}"
        text = next_instruction(m, calc.program)
        self.say(tr("Next, {where}: {text}", where=calc.where, text=text) + values)
        if calc.next_step < len(calc.program.places):
            place = calc.program.places[calc.next_step]
            self.say(f"{place.line:5} | {place.source.strip()[:72]}")
