"""The debugger's commands."""

from ..asm.reader import read_program
from ..asm.registers import register_named, register_numbers, register_title
from ..errors import CalcError, quoted
from ..machine.display import short
from ..machine.state import CELL
from ..workbench.breakpoints import Breakpoint
from ..workbench.testing import run_tests
from .commands import command, count_of, switched
from .session import Session


@command("step", "[N]", "run one instruction, or N", "debug")
def step(session: Session, argument: str) -> None:
    take_steps(session, count_of(argument), over=False)


@command("next, over, step over", "[N]", "the same, with a call as one step", "debug")
def step_over(session: Session, argument: str) -> None:
    take_steps(session, count_of(argument), over=True)


def take_steps(session: Session, count: int, over: bool) -> None:
    if not session.calc.step(count, over):
        session.show_display()
    session.show_position()


@command("continue", "", "run on from a pause", "debug")
def proceed(session: Session, argument: str) -> None:
    session.calc.proceed()
    session.show_display()


@command("back", "[N]", "undo one instruction, or N", "debug")
def back(session: Session, argument: str) -> None:
    count = count_of(argument)
    if (undone := session.calc.back(count)) < count:
        session.say(f"The history ends here, {undone} back.")
    if session.host.table:
        session.host.table.rewind()
    session.show_position()


@command("break", "[PLACE] [if X < 0]", "pause at a label, line 12 or step 07", "debug")
def add_breakpoint(session: Session, argument: str) -> None:
    calc = session.calc
    if argument:
        calc.breakpoints.append(Breakpoint.parse(argument, calc.program))
    for number, point in enumerate(calc.breakpoints, 1):
        if not argument or number == len(calc.breakpoints):
            place = "" if point.step is None else f", at {calc.program.where(point.step)}"
            session.say(f"Breakpoint {number}: {point}{place}")
    if not calc.breakpoints:
        session.say("There are no breakpoints.")


@command("watch", "[REGISTER]", "pause when a register changes", "debug")
def watch(session: Session, argument: str) -> None:
    calc = session.calc
    if argument and (name := register_named(argument, calc.program)) not in calc.watches:
        calc.watches.append(name)
    titles = ", ".join(register_title(name, calc.program) for name in calc.watches)
    session.say(f"Watching {titles or 'nothing'}.")


@command("unwatch", "[REGISTER]", "stop watching it, or any", "debug")
def unwatch(session: Session, argument: str) -> None:
    calc = session.calc
    gone = [register_named(argument, calc.program)] if argument else calc.watches
    calc.watches = [name for name in calc.watches if name not in gone]
    watch(session, "")


@command("delete", "[N]", "remove breakpoint N, or all of them", "debug")
def delete(session: Session, argument: str) -> None:
    points = session.calc.breakpoints
    if argument and count_of(argument) > len(points):
        raise CalcError(f"there is no breakpoint {argument}")
    del points[slice(int(argument) - 1, int(argument)) if argument else slice(None)]
    add_breakpoint(session, "")


@command("trace", "[on|off]", "print each instruction as it runs", "debug")
def trace(session: Session, argument: str) -> None:
    session.calc.trace = session.say if switched(argument, bool(session.calc.trace)) else None
    session.say(f"Trace is {'on' if session.calc.trace else 'off'}.")


@command("who", "REGISTER", "which instruction last wrote it", "debug")
def who(session: Session, argument: str) -> None:
    calc = session.calc
    name = register_named(argument or "X", calc.program)
    value = f"{register_title(name, calc.program)} = {short(register_numbers(calc.state)[name])}"
    write = calc.writes.get(name)
    if write is None:
        session.say(f"{value}, not written since the program was loaded")
    elif write.step is None:
        session.say(f"{value}, written from the keyboard")
    else:
        session.say(f"{value}, written by {calc.program.where(write.step)}: {write.instruction}")
        session.say(f"back {calc.state.steps - write.time + 1} goes to just before it")


@command("returns, stack", "", "show the return stack", "debug")
def returns(session: Session, argument: str) -> None:
    for depth, address in enumerate(session.calc.return_stack(), 1):
        session.say(f"{depth}. RTN goes to {session.calc.program.where(CELL[address])}")


@command("profile", "[clear]", "instructions and seconds, by label", "debug")
def profile(session: Session, argument: str) -> None:
    if argument.lower() not in ("clear", ""):
        raise CalcError(f"{quoted(argument)}: write profile, or profile clear")
    if argument:
        session.calc.clear_profile()
    for line in session.calc.profile():
        session.say(line)


@command("test", "", "run the tests in the file, as it is now", "debug")
def test(session: Session, argument: str) -> None:
    program = read_program(session.source) if session.source else session.calc.program
    if not program.tests:
        raise CalcError('the program has no tests; a test starts with .test "name"')
    for line in run_tests(session.source or program.name, program, program.tests)[1]:
        session.say(line)
