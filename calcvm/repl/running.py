"""A session's slow jobs, as `Work`: the calculator's run, a game's thinking, background tasks."""

from collections.abc import Callable, Generator
from concurrent.futures import wait

from ..asm.keys import parse_keys
from ..calculator import Calculator
from ..games.driver import MoveError
from ..games.host import Host
from ..language import tr
from ..threads import Result, start_in_thread
from ..workbench.debugger import Debugger
from ..workbench.pace import Pacer
from .vocabulary import Work

POLL_INTERVAL = 0.01  # seconds between looks at a background task
FIRST_FRAME, LAST_FRAME = 0, -1


class WorkRunner:
    """Does what takes time in small pieces, so that a front end can draw and read keys between."""

    def __init__(self, calc: Calculator, debugger: Debugger, host: Host) -> None:
        """Keep the session's parts, and make a pacer whose delays are yielded and not slept."""
        self.calc = calc
        self.debugger = debugger
        self.host = host
        self.pacer = Pacer(calc, self.add_delay)
        self.pending_delay = 0.0  # seconds that the pacer has asked for since the last yield
        self.frame_index = LAST_FRAME  # which of `calc.frames` is lit now

    def add_delay(self, seconds: float) -> None:
        """Add to the delay that the running work will yield next."""
        self.pending_delay += seconds

    def run_calculator(self, with_keys: bool = True, key_time: float = 0) -> Work:
        """Run the program, and with `with_keys` press the waiting keys, until nothing is left.

        Yield the pacer's delay after each slice of instructions. After a key, yield only if
        there is a delay, such as `key_time` seconds. Before each key, a game may replace that key
        with the keys of a whole move.
        """
        calc = self.calc
        self.substitute_move_keys()
        steps_before = calc.state.steps
        for _ in calc.work(stride=self.pacer.before_slice, with_keys=with_keys):
            ran_instructions = calc.state.steps != steps_before
            steps_before = calc.state.steps
            delay = self.pending_delay
            self.pending_delay = 0.0
            if not ran_instructions:  # a key was pressed instead
                delay += key_time
            if ran_instructions and delay:
                yield from self.flash_frames(delay)
            elif ran_instructions or delay:
                yield delay
            self.substitute_move_keys()

    def flash_frames(self, seconds: float) -> Work:
        """Yield the time of a paced instruction, in equal parts if it flashes two frames."""
        if len(self.calc.frames) == 1:
            yield seconds
            return
        self.frame_index = FIRST_FRAME
        try:
            yield seconds / 2
        finally:  # the work may be abandoned here
            self.frame_index = LAST_FRAME
        yield seconds / 2

    def substitute_move_keys(self) -> None:
        """Replace the next waiting key with the keys of a whole move, if the game asks for that.

        The game asks when the key is a С/П that is meant to play a move, but cannot safely run, as
        after other keys have changed the game's registers. The move is then submitted to the game
        as if it had been typed, which raises MoveError if it is invalid.
        """
        calc, driver = self.calc, self.host.driver
        if not driver or not calc.waiting or calc.state.running:
            return
        next_key, *later_keys = calc.waiting
        move = driver.move_in_place_of(next_key)
        if move:
            move_keys = parse_keys(self.host.submit_move(move), calc.program)
            calc.line_up(move_keys + later_keys)

    def advance_game(self) -> Work:
        """Have the game prepare its next guess, if it makes any, and report what has happened.

        That may end the round and start the next, for which the same is then done.
        Without a game, do nothing.
        """
        driver = self.host.driver
        while driver:
            if driver.prepares_guess_slowly:
                yield from self.run_in_background(driver.prepare_guess)
            else:
                driver.prepare_guess()
            self.host.advance_and_report()
            is_same_round = self.host.driver is driver
            if is_same_round:
                return
            driver = self.host.driver

    def run_in_background(self, task: Callable[[], Result]) -> Generator[float, None, Result]:
        """Run a task in a thread, yield until it is done, and return its result.

        On an interrupt, raise MoveError and abandon the thread. The task may therefore finish after
        later moves, and must do no harm then.
        """
        future = start_in_thread(task)
        while not wait([future], timeout=POLL_INTERVAL).done:
            if self.debugger.interrupted:
                raise MoveError(tr("Interrupted."))
            yield 0
        return future.result()
