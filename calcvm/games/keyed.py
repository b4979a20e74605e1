"""What the games on the calculator share: any key may be pressed, and none spoils a game unseen.

A second, untouched calculator is given the opening and the moves so far. The game is sound while
the player's calculator agrees with it, and a move counts only if both show the same.
"""

from decimal import Decimal
from functools import cache

from ..asm.program import Program
from ..calculator import Calculator
from ..files import bundled
from ..formats.reader import read_program
from ..machine.keyboard import KEY_GSB, KEY_POINT, KEY_RS
from ..machine.number import normalised
from .driver import Driver, Event
from .protocol import Protocol, shown
from .record import Round, Row


class KeyedMove(Exception):
    """С/П was about to start a move that the calculator cannot take as it stands."""


@cache
def program_for(name: str) -> Program:
    return read_program(bundled()[name])


class KeyedDriver(Driver):
    def __init__(self, round: Round, calc: Calculator) -> None:
        super().__init__(round)
        self.calc = calc
        self.protocol = Protocol(program_for(round.name), round.game)
        self.replayed: tuple[list[str], Calculator] = ([], self.protocol.calculator())
        self.after_refusal: list[int] = []  # registers that a refused guess has left, harmlessly
        self.was_sound = False  # when the current run began
        self.told = False  # that the game is disturbed
        self.last_key = self.steps_at_key = 0

    # What each game says for itself.

    def lines(self) -> list[str]:
        """The keys of the opening and of each move so far."""
        raise NotImplementedError

    def move_on_stack(self) -> str:
        """The move that С/П would make, as it is typed; empty if it is none."""
        raise NotImplementedError

    def can_take(self, move: str) -> bool:
        return True

    def set_pending(self, move: str) -> None:
        raise NotImplementedError

    def pending_keys(self) -> str:
        raise NotImplementedError

    def scored(self, value: Decimal | str) -> None:
        """The pending move has given this display."""
        raise NotImplementedError

    # Keeping the two calculators alike.

    def untouched(self) -> Calculator:
        lines, (done, calc) = self.lines(), self.replayed
        if lines[: len(done)] != done:
            done, calc = [], self.protocol.calculator()
        for line in lines[len(done) :]:
            calc.press(line)
        self.replayed = lines, calc
        return calc

    @property
    def is_at_rest(self) -> bool:
        """Where the program waits for a move."""
        return self.calc.state.pc == self.untouched().state.pc

    @property
    def is_sound(self) -> bool:
        m, right = self.calc.state, self.untouched().state
        same = (m.memory, m.pc, m.programming) == (right.memory, right.pc, 0)
        # A jump through a register leaves leading zeros in it, and the same address.
        held, *allowed = (
            [*map(normalised, each)] for each in (m.registers, right.registers, self.after_refusal)
        )
        return same and held in allowed

    def put_back(self) -> None:
        calc, m = self.calc, self.untouched().state.copy()
        calc.named_model = None
        calc.load(self.protocol.program)
        m.steps, m.angle, m.seed = calc.state.steps, calc.state.angle, calc.state.seed
        calc.state, self.after_refusal = m, []
        self.drop_pending()

    def keys_for(self, keys: str) -> str:
        if not self.is_sound:
            self.put_back()
            self.events.append(Event.PUT_BACK)
        return f"CX {keys}" if self.calc.state.typed else keys

    def take_events(self) -> list[Event]:
        m = self.calc.state
        if self.round.phase == "playing" and not (self.pending_keys() or m.running or m.pending):
            if not self.is_sound and not self.told:
                self.events.append(Event.DISTURBED)
            self.told = not self.is_sound
        return super().take_events()

    def undo(self) -> None:
        super().undo()
        self.put_back()

    # Watching the keys, so that a move counts however it was pressed.

    def before_key(self, key: int) -> None:
        m, typing = self.calc.state, self.last_key < KEY_POINT
        self.last_key, self.steps_at_key = key, m.steps
        if self.round.phase != "playing":
            return
        if key not in (KEY_RS, KEY_GSB) or m.prefix or m.programming:
            self.drop_pending()
            return
        move = self.move_on_stack()
        is_meant = key == KEY_RS and move and (self.is_at_rest or (typing and m.typed))
        if is_meant and not (self.is_sound and self.can_take(move)):
            raise KeyedMove(move)
        self.before_run()

    def before_run(self) -> None:
        if self.round.phase == "playing" and self.is_at_rest:
            move = self.move_on_stack()
            self.was_sound = self.is_sound
            self.set_pending(move if move and self.can_take(move) else "")

    def after_key(self, key: int) -> None:
        if self.calc.state.steps > self.steps_at_key:  # the ПП key has run one step
            self.settle()
        elif key != KEY_RS:
            self.was_sound = False

    def after_slice(self, paths: dict[int, int]) -> None:
        if not self.calc.state.running:
            self.settle()
            self.drop_pending()

    def settle(self) -> None:
        """If the calculator has got to the end of a move."""
        if self.round.phase != "playing":
            return
        if keys := self.pending_keys():
            twin = self.protocol.calculator()
            twin.state = self.untouched().state.copy()
            value = shown(twin, keys)
            if (twin.state.pc, twin.display) == (self.calc.state.pc, self.calc.display):
                self.after_refusal = []
                self.scored(value)
                self.drop_pending()
        elif self.calc.error and self.was_sound and self.is_at_rest:
            self.after_refusal = self.calc.state.registers.copy()

    def drop_pending(self) -> None:
        self.set_pending("")

    def rewind(self) -> None:
        round = self.round
        while round.rows and round.rows[-1].time > self.calc.state.steps:
            self.reopen(round.rows.pop())
            round.phase = "lost" if round.gave_up else "playing"
        self.was_sound, self.after_refusal = False, []
        if self.is_at_rest:
            self.drop_pending()

    def reopen(self, row: Row) -> None:
        """The move of this row is in progress again."""
        raise NotImplementedError
