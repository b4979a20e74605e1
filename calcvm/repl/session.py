"""The session: a calculator with its debugger and its game, alike for every front end.

Anything that takes time is `Work`: a generator that does a small piece of its job each time it is
advanced, and yields the seconds to wait before the next piece, often 0. Nothing happens until it
is iterated. A pipe or a plain prompt iterates it to the end and sleeps through the waits. The full
screen advances it from its event loop, and so stays responsive.

lines.py decides what a line of input means. All output goes through the session's `FrontEnd`.
"""

import sys
import time
from collections.abc import Iterable
from functools import partial
from typing import Any

from ..asm.keys import localize_keys, read_key_line
from ..asm.program import Program
from ..calculator import DEFAULT_MAX_STEPS, Calculator, Observer
from ..errors import CalcError, SourceError, StepLimitError, printable
from ..formats.bundled import name_for_user, source_of
from ..formats.reader import read_program, read_text
from ..games.board import Line
from ..games.driver import MoveError
from ..games.host import Host
from ..games.narrator import Narrator
from ..games.start import Start
from ..language import current_language, tr
from ..workbench.debugger import Debugger, PausedError
from ..workbench.history import UndoHistory
from ..workbench.profiler import Profiler
from . import pasting
from .question import Question
from .running import WorkRunner
from .status import StatusPrinter
from .surroundings import FrontEnd, Keeper
from .vocabulary import (
    Action,
    Command,
    Work,
    find_command,
    run_action,
)
from .wrapping import wrap_paragraphs

MASK = "•" * 5  # is echoed in place of a secret
MAX_ECHO_LENGTH = 200  # characters
NO_STEP_LIMIT = sys.maxsize // 2  # halved, since the steps already run are added to it
REAL_SPEED = 1  # speeds are multiples of the device's own


class Session(Observer):
    """A calculator with its debugger and its game, driven by lines of text."""

    def __init__(self, commands: list[Command], front: FrontEnd) -> None:
        """Make a fresh calculator, attach its observers, and start with no program and no game."""
        self.commands = commands
        self.front = front
        # At a terminal there is someone to press Ctrl-C.
        calc = Calculator(max_steps=NO_STEP_LIMIT if front.is_interactive else DEFAULT_MAX_STEPS)
        self.calc = calc
        self.undo_history = UndoHistory(calc)
        self.profiler = Profiler()
        self.host = Host(calc, Narrator(self.say, lambda: self.front.is_board_in_view()))
        self.secrecy = self.host.secrecy
        self.debugger = Debugger(
            calc, self.undo_history, self.say, lambda: self.secrecy.hides_contents
        )
        self.runner = WorkRunner(calc, self.debugger, self.host)
        self.pacer = self.runner.pacer
        self.status = StatusPrinter(calc, self.debugger, self.host, self.say)
        calc.observers.extend([self, self.undo_history, self.profiler, self.pacer, self.debugger])

        self.keeper = Keeper()
        self.state_as_loaded = calc.snapshot()  # just after the last load
        self.source = ""  # the file or bundled program that `reload` reads
        self.layout: str | None = None  # the layout to read it in; None to detect it
        self.saved_code = b""  # the last code that was loaded, written out or put aside
        self.paste: pasting.Paste | None = None  # a listing that is still coming in
        self.question: Question | None = None
        self.last_step_line = ""  # such as `step` or `back 2`, if that was the last thing done
        self.speed_is_chosen = False  # by the user, who then overrules a program's .speed
        self.autosave_has_failed = False
        self.is_over = False  # the user has quit

    # The session's own state.

    @property
    def wants_secret(self) -> bool:
        """Whether the next line is a secret code, which must not be shown or kept."""
        if self.host.wants_secret:
            return True
        return self.question is not None and self.question.is_secret

    @property
    def wants_number(self) -> bool:
        """Whether the next line is the number that `setup` has asked for."""
        return self.question is not None and self.question.take_number is not None

    @property
    def may_repeat_step(self) -> bool:
        """Whether an empty line repeats the last step, as it does at a terminal during a pause."""
        return self.front.is_interactive and self.debugger.is_paused

    @property
    def code_in_memory(self) -> bytes:
        """The contents of program memory, without the empty steps at its end."""
        return bytes(self.calc.state.memory).rstrip(b"\0")

    @property
    def has_keyed_program(self) -> bool:
        """Whether memory holds a program that the user keyed in, and is not yet safe elsewhere."""
        known_codes = [b"", self.saved_code]
        known_codes += [program.code for program in self.host.programs.values()]
        return all(code.rstrip(b"\0") != self.code_in_memory for code in known_codes)

    @property
    def asks_before_replacing(self) -> bool:
        """Whether memory holds a keyed program that the user is to be asked about before it goes.

        In an unfinished game they are not, since there it usually comes of stray keys.
        """
        return self.has_keyed_program and not self.host.is_unfinished

    @property
    def prompt_text(self) -> str:
        """The prompt: ". " while a listing is being pasted, and otherwise "> "."""
        return ". " if self.paste else "> "

    def mark_memory_saved(self) -> None:
        """Record that the code in memory is safe elsewhere, so that replacing it loses nothing."""
        self.saved_code = bytes(self.calc.state.memory)

    def cancel_question_and_paste(self) -> None:
        """Drop any open question, and any listing that is being pasted."""
        self.paste = None
        self.question = None

    def choose_speed(self, speed: float | None) -> None:
        """Set the speed, and keep programs that are loaded later from changing it.

        `speed` is a multiple of the device's, or None for full speed.
        """
        self.pacer.speed = speed
        self.speed_is_chosen = True

    def start_game(self, start: Start) -> None:
        """Check a game's options, put aside what is on the calculator, and start the game.

        Breakpoints and watches stay if the game's program is the one that they were set in.
        """
        start.check()
        self.keeper.put_aside()
        # A game by message leaves memory as it is, and a keyed program must not be kept twice.
        self.mark_memory_saved()
        is_replay = self.host.driver is not None and start.program is self.host.program
        source = self.source if is_replay else source_of(start.program)
        if source != self.source:
            self.debugger.clear_breakpoints_and_watches()
        self.source = source
        self.layout = None
        self.wipe_hidden_secret()
        self.host.play(start)
        self.status.note_suspended_debugging()

    def wipe_hidden_secret(self) -> None:
        """Clear the calculator and its history if they hide the secret of a game being left.

        The game can be resumed, so whatever comes next must not show its secret.
        """
        if self.secrecy.hides_contents:
            self.calc.take_state_of(Calculator(model=self.calc.model.name))
            self.undo_history.clear()
            self.profiler.paths.clear()

    def saved(self) -> dict[str, Any]:
        """Return the session's own settings, as JSON data for a saved session."""
        return {
            "source": self.source,
            "layout": self.layout,
            "language": current_language(),
            "speed": self.pacer.speed,
            "saved_code": self.saved_code.rstrip(b"\0").hex(" "),
        }

    def restore(self, data: dict[str, Any]) -> None:
        """Take the session's own settings from saved data, and clear the profile."""
        self.source = data["source"]
        self.layout = data["layout"]
        self.saved_code = bytes.fromhex(data["saved_code"])
        self.pacer.speed = data["speed"]
        self.profiler.paths.clear()

    def loaded(self, old: Program) -> None:
        """React to a newly loaded program: clear the profile, and perhaps take its .speed.

        The speed is taken only at a terminal, and only if the user has not chosen one.
        """
        self.profiler.paths.clear()
        if self.front.is_interactive and not self.speed_is_chosen:
            self.pacer.speed = self.calc.program.speed

    # Output.

    def say(self, line: Line | str) -> None:
        """Print one line, plain or styled, with its control characters made harmless."""
        pieces = [("", line)] if isinstance(line, str) else line
        self.front.write([(style, printable(text)) for style, text in pieces])

    def show_text(self, paragraphs: Iterable[Line | str]) -> None:
        """Print a text, which a screen may also open as a page, at its top.

        A plain string is wrapped to the front end's width. A styled line is left as it is.
        """
        wrapped = partial(wrap_paragraphs, list(paragraphs))
        for line in wrapped(self.front.width()):
            self.say(line)
        self.front.open_page(wrapped)

    def show_unwrapped(self, rows: Iterable[str]) -> None:
        """Print plain lines without wrapping them. A screen may also open them as a page."""
        self.show_text(unstyled(rows))

    def echo(self, text: str) -> None:
        """Print the first line of the user's input after a prompt, with any secret masked.

        The argument of `challenge` is a secret. So is the whole line while a secret is awaited,
        unless it is a command with no argument.
        """
        call = find_command(text, self.commands)
        is_bare_command = call is not None and not call.argument
        if call and call.command.english_name == "challenge" and call.argument:
            text = f"{call.command.name} {MASK}"
        elif self.wants_secret and not is_bare_command:
            text = MASK
        first_line = text[:MAX_ECHO_LENGTH].partition("\n")[0]
        self.say([("class:prompt", "> "), ("", first_line)])

    def complain(self, message: object) -> None:
        """Print a message to the front end's error output, in the style of an error."""
        self.front.write_error([("class:error", printable(str(message)))])

    def warn(self, message: object) -> None:
        """Print "warning:" and the message to the front end's error output."""
        self.complain(f"{tr('warning')}: {message}")

    def warn_autosave_failed(self, error: CalcError) -> None:
        """Record that the state folder cannot be written, and warn of it the first time."""
        if not self.autosave_has_failed:
            self.warn(tr("games and history will not be kept: {error}", error=error))
        self.autosave_has_failed = True

    def report_error(self, error: CalcError) -> None:
        """Print an error: a bad move as a sentence, faulty source as a page, others as "error:"."""
        if isinstance(error, MoveError):
            self.say(str(error))
        elif isinstance(error, SourceError):
            self.complain(error)
            self.front.open_page(lambda width: unstyled(str(error).split("\n")))
        else:
            self.complain(f"{tr('error')}: {error}")

    def refuse_input(self, error: CalcError) -> None:
        """Report input that a front end has dropped, and give up any listing that it was in."""
        self.report_error(error)
        if self.paste:
            self.paste.is_refused = True

    # Doing work.

    def run_to_end(self, work: Work) -> None:
        """Run the work to its end, and sleep for each delay that it yields."""
        for delay in work:
            if delay:
                time.sleep(delay)

    def attempt(self, work: Work) -> Work:
        """Do the work, then bring the game up to date, then autosave.

        A pause or a CalcError in either of the first two is printed, and not raised. A pause, or
        reaching the step limit, also halts the program. Requests to pause, such as an earlier
        Ctrl-C, are forgotten before and after each of the two.
        """
        self.debugger.cancel_pause_requests()
        for stage in (work, self.runner.advance_game()):
            try:
                yield from stage
            except (PausedError, StepLimitError) as reason:
                self.debugger.halt()
                self.status.show_pause(reason)
            except CalcError as error:
                self.report_error(error)
            self.debugger.cancel_pause_requests()
        self.keeper.autosave()

    def run_live_command(self, command: Command, argument: str) -> None:
        """Run at once a command that may run amid other work, and print its error if any."""
        try:
            command.action(self, argument)
        except CalcError as error:
            self.report_error(error)

    def run_or_ask_first(self, action: Action, also_yes: str = "yes") -> Work:
        """Run an action that replaces memory, or ask first if that holds a keyed program.

        The answer `also_yes` confirms too, so that the user can repeat the same line. The question
        is asked only at a terminal, since piped input has no answer ready.
        """
        if self.front.is_interactive and self.asks_before_replacing:
            self.say(tr("The program that you keyed in is in no file; export FILE writes it."))
            if self.keeper.open_paths and not self.autosave_has_failed:
                self.say(tr("calcvm will keep a copy for resume. Go on? Type yes or no."))
            else:
                self.say(tr("Go on without that? Type yes or no."))
            self.question = Question({"yes": action, also_yes: action})
        else:
            yield from run_action(action)

    # Keys.

    def read_keys(self, line: str) -> list[int]:
        """Return the key numbers of a user's line, after printing any warnings about it."""
        key_line = read_key_line(line, self.calc.program)
        for warning in key_line.warnings:
            self.warn(warning)
        return list(key_line.keys)

    def press_keypad_key(self, key: int) -> Work:
        """Press one key of the screen's keypad.

        The indicator is in view, so the display is printed only after a new error, or after a run
        outside a game.
        """
        steps_before = self.calc.state.steps
        had_error = self.calc.error
        yield from self.press_keys([key])
        ran_outside_game = self.calc.state.steps > steps_before and not self.host.driver
        has_new_error = self.calc.error and not had_error
        if ran_outside_game or has_new_error:
            self.status.show_display()

    def press_keys(self, keys: list[int], key_time: float = 0) -> Work:
        """Stop any running program, then press these keys and run whatever they start.

        `key_time` is the delay after each key, in seconds.
        """
        self.status.warn_if_number_goes_on(keys)
        self.calc.line_up(keys)
        yield from self.runner.run_calculator(key_time=key_time)

    # Loading programs.

    def read_pasted(self, text: str) -> Program:
        """Return the program in a pasted text, for the model that the user chose, if any."""
        return read_text(text, tr("<paste>"), self.calc.named_model)

    def read_source(self, source: str, layout: str | None) -> Program:
        """Read a file or a bundled program, for any model that the user chose; do not load it."""
        model = self.calc.named_model
        return read_program(source, model.name if model else None, layout)

    def load_file(self, source: str, layout: str | None = None) -> None:
        """Read and load a file or a bundled program, and remember it and its layout for `reload`.

        A source of "-" is standard input, which cannot be reloaded.
        """
        program = self.read_source(source, layout)
        self.load(program, source="" if source == "-" else source)
        self.layout = layout

    def has_work_to_put_aside(self, next_source: str = "") -> bool:
        """Return whether there is a game, or a program that is in no file or is in use.

        In use means changed since it was loaded. That does not count if `next_source` reloads it.
        """
        if self.host.driver or self.has_keyed_program:
            return True
        if not self.code_in_memory:
            return False
        is_pasted = not self.source
        is_in_use = self.calc.state != self.state_as_loaded
        return is_pasted or (is_in_use and next_source != self.source)

    def load(self, program: Program, source: str = "") -> None:
        """Load a program, leave any game, and print its warnings and how to prepare and run it.

        `source` is what `reload` will read; it is empty for a program that came from no file. The
        program counts as saved. At a terminal, a listing at full speed gets a hint on `speed real`.
        """
        if self.has_work_to_put_aside(source):
            self.keeper.put_aside()
        self.wipe_hidden_secret()
        self.calc.load(program)
        self.state_as_loaded = self.calc.snapshot()
        self.host.leave()
        self.source = source
        self.layout = None
        self.saved_code = program.code
        for warning in program.warnings:
            self.complain(warning)
        if source and program.is_listing and program.about and not self.front.is_full_screen:
            self.show_text([*program.about.splitlines(), ""])  # the full screen has it in a pane
        message = tr(
            "Loaded {name}: {count:step|steps}. {keys} runs it.",
            name=name_for_user(program, source),
            count=len(program.code),
            keys=localize_keys("RTN RS"),
        )
        self.say(message)
        self.status.show_preparation()
        if program.is_listing and self.front.is_interactive and self.pacer.speed is None:
            self.say(tr("It runs at full speed. For a game in real time, type speed real."))


def unstyled(rows: Iterable[str]) -> list[Line]:
    """Return each string as a Line of one piece, with no style."""
    return [[("", row)] for row in rows]
