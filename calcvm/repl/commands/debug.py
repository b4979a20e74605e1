"""The debugger's commands."""

from ...asm.registers import register_named, register_numbers, register_title
from ...calculator import SLICE, Observer
from ...digits import short
from ...errors import CalcError, quoted
from ...language import phrase, tr
from ...workbench.breakpoints import Breakpoint
from ...workbench.debugger import PausedError, Stepping
from ...workbench.testing import run_tests
from ..session import Session
from ..vocabulary import Work, command, count_of, in_english, switched


@command("step", "шаг", "[N]", phrase("run one instruction, or N"))
def step(session: Session, argument: str) -> Work:
    return take_steps(session, Stepping(count_of(argument)))


@command("next, over, step over", "далее", "[N]", phrase("the same, with a call as one step"))
def step_over(session: Session, argument: str) -> Work:
    return take_steps(session, Stepping(count_of(argument), over_calls=True))


@command("finish", "довести", "", phrase("run until this subroutine returns"))
def finish(session: Session, argument: str) -> Work:
    return take_steps(session, Stepping(1, over_calls=True, depth=1))


def take_steps(session: Session, stepping: Stepping) -> Work:
    """The last step pauses, so this gets to its end only if the program stops."""
    session.debugger.go_on(stepping)
    yield from session.run(with_keys=False)
    session.show_display()
    session.show_position()


@command("continue", "продолжить", "", phrase("run on from a pause"))
def proceed(session: Session, argument: str) -> Work:
    session.debugger.go_on()
    yield from session.run()
    session.show_display()


@command("back", "назад", "[N]", phrase("undo one instruction, or N"))
def back(session: Session, argument: str) -> None:
    count, round = count_of(argument), session.host.round
    if (undone := session.debugger.back(count)) < count:
        session.say(tr("The history ends here, {count} back.", count=undone))
    if undone and round and session.host.driver:
        rows = len(round.rows)
        session.host.driver.rewind()
        if len(round.rows) < rows:
            session.host.note_help()
            session.say(tr("The board has {count:row|rows} now.", count=len(round.rows)))
    session.show_position()


@command(
    "break",
    "останов",
    phrase("[PLACE] [if X < 0]"),
    phrase("pause at a label, line 12 or step 07"),
    is_live=True,
)
def add_breakpoint(session: Session, argument: str) -> None:
    points = session.debugger.breakpoints
    if argument:
        points.append(Breakpoint.parse(argument, session.calc.program))
    list_breakpoints(session, len(points) if argument else 1)


def list_breakpoints(session: Session, first: int) -> None:
    points, program = session.debugger.breakpoints, session.calc.program
    for number, point in enumerate(points[first - 1 :], first):
        line: str = tr("Breakpoint {number}: {point}", number=number, point=point)
        if point.step is not None:
            line = tr("{what}, at {where}", what=line, where=program.where(point.step))
        session.say(line)
    if not points:
        session.say(tr("There are no breakpoints."))


@command("delete", "удалить", "[N]", phrase("remove breakpoint N, or all of them"))
def delete(session: Session, argument: str) -> None:
    points = session.debugger.breakpoints
    if not argument:
        points.clear()
    elif count_of(argument) > len(points):
        raise CalcError(tr("there is no breakpoint {number}", number=argument))
    else:
        del points[int(argument) - 1]
    list_breakpoints(session, 1)


@command("watch", "следить", phrase("[REGISTER]"), phrase("pause when a register changes"))
def watch(session: Session, argument: str) -> None:
    calc, watches = session.calc, session.debugger.watches
    if argument:
        name = register_named(argument, calc.program.registers, calc.model)
        watches += [name] if name not in watches else []
    list_watches(session)


def list_watches(session: Session) -> None:
    titles = [register_title(name, session.calc.program) for name in session.debugger.watches]
    session.say(
        tr("Watching {names}.", names=", ".join(titles)) if titles else tr("Watching nothing.")
    )


@command("unwatch", "не следить", phrase("[REGISTER]"), phrase("stop watching it, or any"))
def unwatch(session: Session, argument: str) -> None:
    watches = session.debugger.watches
    gone = (
        [register_named(argument, session.calc.program.registers, session.calc.model)]
        if argument
        else [*watches]
    )
    for name in set(gone) & set(watches):
        watches.remove(name)
    list_watches(session)


@command(
    "trace", "трасса", phrase("[on|off]"), phrase("print each instruction as it runs"), is_live=True
)
def trace(session: Session, argument: str) -> None:
    session.debugger.tracing = switched(argument, session.debugger.tracing)
    session.say(tr("Trace is on.") if session.debugger.tracing else tr("Trace is off."))


@command("who", "кто", phrase("REGISTER"), phrase("which instruction last wrote it"))
def who(session: Session, argument: str) -> None:
    calc = session.calc
    name = register_named(argument or "X", calc.program.registers, calc.program.model)
    value = (
        f"{register_title(name, calc.program)} = {short(register_numbers(calc.state).get(name, 0))}"
    )
    write = session.history.writes().get(name)
    if write is None and session.history.complete_from:
        count = calc.state.steps - session.history.complete_from
        session.say(
            tr(
                "{value}, not written in the last {count:instruction|instructions}",
                value=value,
                count=count,
            )
        )
    elif write is None:
        session.say(tr("{value}, not written since the program was loaded", value=value))
    elif write.step is None:
        session.say(tr("{value}, written from the keyboard", value=value))
    else:
        where = calc.program.where(write.step)
        session.say(
            tr(
                "{value}, written by {where}: {text}",
                value=value,
                where=where,
                text=write.instruction,
            )
        )
        session.say(
            tr("back {count} goes to just before it", count=calc.state.steps - write.time + 1)
        )


@command("returns, stack", "возвраты", "", phrase("show the return stack"))
def returns(session: Session, argument: str) -> None:
    calc = session.calc
    for depth, address in enumerate(session.debugger.return_stack(), 1):
        where = calc.program.where(calc.model.cell(address))
        session.say(tr("{depth}. RTN goes to {where}", depth=depth, where=where))


@command(
    "profile",
    "профиль",
    phrase("[clear]"),
    phrase("instructions and seconds, by label"),
    is_live=True,
)
def profile(session: Session, argument: str) -> None:
    if in_english(argument) not in ("clear", ""):
        raise CalcError(tr("{word}: write profile, or profile clear", word=quoted(argument)))
    if argument:
        session.profiler.paths.clear()
    session.show_text([("", line)] for line in session.profiler.report(session.calc))


class Leash(Observer):
    """Ends tests that the user has walked away from."""

    is_pulled = False

    def before_slice(self) -> int:
        if self.is_pulled:
            raise PausedError
        return SLICE


@command("test", "тест", "", phrase("run the tests in the file, as it is now"))
def test(session: Session, argument: str) -> Work:
    program = (
        session.read(session.source, session.layout) if session.source else session.calc.program
    )
    leash = Leash()
    if not program.tests:
        raise CalcError(tr("the program has no tests"), tr('a test starts with .test "name"'))
    title = session.source or program.name
    try:
        _, report = yield from session.in_background(
            lambda: run_tests(title, program, program.tests, leash)
        )
    finally:
        leash.is_pulled = True
    session.show_text([("", row)] for line in report for row in line.split("\n"))
