"""The debugger's commands."""

from dataclasses import replace

from ...asm.registers import canonical_register_name, register_title
from ...calculator import SLICE_STEPS, Observer
from ...errors import CalcError, quoted
from ...formats.bundled import name_for_user
from ...formats.saved import tests_of_restored
from ...language import phrase, tr
from ...machine.state import STEP_AFTER_EMPTY_RETURN, State
from ...workbench.breakpoints import Breakpoint
from ...workbench.debugger import PausedError, Stepping
from ...workbench.testing import run_tests
from ..session import Session
from ..vocabulary import Work, command, in_english, parse_count, parse_on_off
from .basics import describe_register


@command("step", "шаг", "[N]", phrase("run one instruction, or N"), is_repeatable=True)
def step(session: Session, argument: str) -> Work:
    """Run one instruction, or N, and pause."""
    return run_steps(session, Stepping(steps_left=parse_count(argument)))


@command(
    "next, over, step over",
    "далее",
    "[N]",
    phrase("the same, with a call as one step"),
    is_repeatable=True,
)
def step_over(session: Session, argument: str) -> Work:
    """Run one instruction, or N, and pause. A whole subroutine call counts as one."""
    return run_steps(session, Stepping(steps_left=parse_count(argument), over_calls=True))


@command("finish", "довести", "", phrase("run until this subroutine returns"))
def step_out(session: Session, argument: str) -> Work:
    """Run until the current subroutine returns, and pause."""
    # This is like being in the middle of one `next` over the call that led here.
    return run_steps(session, Stepping(steps_left=1, over_calls=True, open_calls=1))


def run_steps(session: Session, stepping: Stepping) -> Work:
    """Run the instructions that `stepping` asks for, after which the debugger raises PausedError.

    If the program stops first, print the display and the next instruction. No keys are pressed.
    """
    session.debugger.resume(stepping)
    yield from session.runner.run_calculator(with_keys=False)
    session.status.show_display()
    session.status.show_position()


@command("continue", "продолжить", "", phrase("run on from a pause"))
def continue_run(session: Session, argument: str) -> Work:
    """Run on from a pause, press any keys that were left waiting, and print the display."""
    if not session.debugger.is_paused:  # it will run from anywhere, with whatever X holds
        session.secrecy.count_glimpse()
    session.debugger.resume()
    yield from session.runner.run_calculator()
    session.status.show_display()


@command("back", "назад", "[N]", phrase("undo one instruction, or N"), is_repeatable=True)
def step_back(session: Session, argument: str) -> None:
    """Undo one instruction, or N, with any game rows that they made, and print the position."""
    count = parse_count(argument)
    had_keyed_program = session.has_keyed_program
    state_before = session.calc.snapshot()
    undone = session.debugger.step_back(count)
    if had_keyed_program and session.calc.state.memory != state_before.memory:
        keep_earlier_calculator(session, state_before)
    if undone < count:
        session.say(tr("The history ends here, {count} back.", count=undone))
    if undone:
        rewind_game(session)
    session.status.show_position()


def keep_earlier_calculator(session: Session, earlier: State) -> None:
    """Put the calculator aside as it was in this state, whose keyed steps have just been undone."""
    now = session.calc.snapshot()
    session.calc.return_to(earlier)
    session.keeper.put_aside()
    session.calc.return_to(now)


def rewind_game(session: Session) -> None:
    """Bring the game, if any, back to where the calculator has stepped back to.

    If that takes rows off the board, say so, and count it as help in a match.
    """
    driver = session.host.driver
    if driver is None:
        return
    rows_before = len(driver.round.rows)
    driver.rewind()
    rows_now = len(driver.round.rows)
    if rows_now < rows_before:
        # While the secret is hidden, showing the position counts the help, and once is enough.
        if not session.secrecy.hides_contents:
            session.host.count_help()
        session.say(tr("The board has {count:row|rows} now.", count=rows_now))


@command(
    "break",
    "останов",
    phrase("[PLACE] [if X < 0]"),
    phrase("pause at a label, line 12 or step 07"),
    is_live=True,
)
def add_breakpoint(session: Session, argument: str) -> None:
    """Add a breakpoint and print it. With no argument, list all the breakpoints."""
    if not argument:
        list_breakpoints(session)
        return
    breakpoints = session.debugger.breakpoints
    point = Breakpoint.parse(argument, session.calc.program)
    if point.condition:
        session.secrecy.check_contents_may_be_shown()
    session.secrecy.count_glimpse()  # even a breakpoint that is never reached tells something
    breakpoints.append(point)
    show_breakpoint(session, len(breakpoints), point)


def list_breakpoints(session: Session) -> None:
    """Print each breakpoint with its number, or say that there are none."""
    breakpoints = session.debugger.breakpoints
    if not breakpoints:
        session.say(tr("There are no breakpoints."))
    for number, point in enumerate(breakpoints, 1):
        show_breakpoint(session, number, point)


def show_breakpoint(session: Session, number: int, point: Breakpoint) -> None:
    """Print a breakpoint with its number, and the step that it stands at, if it has one."""
    line: str = tr("Breakpoint {number}: {point}", number=number, point=point)
    if point.step is not None:
        line = tr("{what}, at {where}", what=line, where=session.calc.program.where(point.step))
    session.say(line)


@command("delete", "удалить", "[N]", phrase("remove breakpoint N, or all of them"), is_live=True)
def delete_breakpoint(session: Session, argument: str) -> None:
    """Remove breakpoint number N, or all of them if no number is given, and list those left."""
    breakpoints = session.debugger.breakpoints
    if argument:
        number = parse_count(argument)
        if number > len(breakpoints):
            raise CalcError(tr("there is no breakpoint {number}", number=argument))
        del breakpoints[number - 1]
    else:
        breakpoints.clear()
    list_breakpoints(session)


@command("watch", "следить", phrase("[REGISTER]"), phrase("pause when a register changes"))
def add_watch(session: Session, argument: str) -> None:
    """Watch the named register, if one is named, so that a change pauses. List the watches."""
    calc = session.calc
    watches = session.debugger.watches
    if argument:
        session.secrecy.check_contents_may_be_shown()
        name = canonical_register_name(argument, calc.program.registers, calc.model)
        if name not in watches:
            watches.append(name)
    list_watches(session)


def list_watches(session: Session) -> None:
    """Print the watched registers on one line, or say that there are none."""
    titles = [register_title(name, session.calc.program) for name in session.debugger.watches]
    if not titles:
        session.say(tr("Watching nothing."))
    elif len(titles) == 1:
        session.say(tr("Watching {name}.", name=titles[0]))
    else:
        session.say(tr("Watching {names}.", names=", ".join(titles)))


@command("unwatch", "не следить", phrase("[REGISTER]"), phrase("stop watching it, or any"))
def remove_watch(session: Session, argument: str) -> None:
    """Stop watching the named register, or all of them if none is named, and list those left."""
    calc = session.calc
    watches = session.debugger.watches
    if argument:
        name = canonical_register_name(argument, calc.program.registers, calc.model)
        if name in watches:
            watches.remove(name)
    else:
        watches.clear()
    list_watches(session)


@command(
    "trace", "трасса", phrase("[on|off]"), phrase("print each instruction as it runs"), is_live=True
)
def set_trace(session: Session, argument: str) -> None:
    """Turn the trace on or off, or with no argument toggle it, and print its new setting."""
    debugger = session.debugger
    is_on = parse_on_off(argument, debugger.tracing)
    if is_on:
        session.secrecy.check_contents_may_be_shown()
    debugger.tracing = is_on
    session.say(tr("Trace is on.") if debugger.tracing else tr("Trace is off."))


@command("who", "кто", phrase("REGISTER"), phrase("which instruction last wrote it"))
def show_last_write(session: Session, argument: str) -> None:
    """Print a register's value (X by default) and what last wrote it: an instruction or a key.

    For an instruction, also print the `back` command that goes to just before it.
    """
    session.secrecy.check_contents_may_be_shown()
    calc = session.calc
    name = canonical_register_name(argument or "X", calc.program.registers, calc.program.model)
    value = describe_register(calc, name)
    write = session.undo_history.last_writes().get(name)
    if write is None:
        session.say(describe_unwritten(session, value))
    elif write.step is None:
        session.say(tr("{value}, written from the keyboard", value=value))
    else:
        where = calc.program.where(write.step)
        text = write.instruction
        session.say(tr("{value}, written by {where}: {text}", value=value, where=where, text=text))
        steps_since_write = calc.state.steps - write.time
        steps_back = steps_since_write + 1  # the writing instruction is undone too
        session.say(tr("back {count} goes to just before it", count=steps_back))


def describe_unwritten(session: Session, value: str) -> str:
    """Return a message that a register was not written; `value` is its text, like "R1 = 5".

    The message covers the time since the load, or else as far back as the history is complete.
    """
    complete_from = session.undo_history.complete_from
    reaches_back_to_load = complete_from == 0
    if reaches_back_to_load and session.host.driver:  # the twin ran what came before
        return tr("{value}, unchanged since calcvm set up the game", value=value)
    if reaches_back_to_load:
        return tr("{value}, not written since the program was loaded", value=value)
    return tr(
        "{value}, not written in the last {count:instruction|instructions}",
        value=value,
        count=session.calc.state.steps - complete_from,
    )


@command("returns, stack", "возвраты", "", phrase("show the return stack"))
def show_return_stack(session: Session, argument: str) -> None:
    """Print where the next RTN instructions would go, or say that no call is open."""
    session.secrecy.count_glimpse()
    calc = session.calc
    addresses = session.debugger.return_stack()
    if not addresses:
        where = calc.program.where(STEP_AFTER_EMPTY_RETURN)
        session.say(tr("No call is open. RTN would go to {where}.", where=where))
    for depth, address in enumerate(addresses, 1):
        where = calc.program.where(calc.model.cell(address))
        session.say(tr("{depth}. RTN goes to {where}", depth=depth, where=where))


@command(
    "profile",
    "профиль",
    phrase("[clear]"),
    phrase("instructions and seconds, by label"),
    is_live=True,
)
def show_profile(session: Session, argument: str) -> None:
    """Print the instructions run and the device's seconds, by label. `clear` zeroes them first."""
    if in_english(argument) == "clear":
        session.profiler.paths.clear()
    elif argument:
        raise CalcError(tr("{word}: write profile, or profile clear", word=quoted(argument)))
    session.secrecy.count_glimpse()
    session.show_unwrapped(session.profiler.report(session.calc))


class RunCancellation(Observer):
    """Ends tests that are still running in a thread after the user has interrupted them."""

    is_cancelled = False

    def before_slice(self) -> int:
        """Raise PausedError if the tests are cancelled, and otherwise allow a whole slice."""
        if self.is_cancelled:
            raise PausedError
        return SLICE_STEPS


@command("test", "тест", "", phrase("run the tests in the file, as it is now"))
def run_program_tests(session: Session, argument: str) -> Work:
    """Run the program's tests in the background, and print the report.

    A program that came from a file is read again first, but not loaded. Raise CalcError if it has
    no tests.
    """
    if session.source:
        program = session.read_source(session.source, session.layout)
    else:
        program = session.calc.program
        program = replace(program, tests=program.tests or tests_of_restored(program))
    if not program.tests:
        raise CalcError(tr("the program has no tests"), tr('a test starts with .test "name"'))
    title = name_for_user(program, session.source)
    cancellation = RunCancellation()
    try:
        _, report = yield from session.runner.run_in_background(
            lambda: run_tests(title, program, program.tests, cancellation)
        )
    finally:
        cancellation.is_cancelled = True  # after an interrupt, this ends the abandoned thread
    session.show_unwrapped("\n".join(report).split("\n"))  # an entry may hold several lines
