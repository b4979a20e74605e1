"""What the games on the calculator share: any key may be pressed, and none spoils a game unseen.

A second, untouched calculator is given the opening and each move. The game is sound while the
player's calculator agrees with it, and a move counts only if both show the same.
"""

from decimal import Decimal
from typing import NamedTuple

from ..asm.program import DEVICE, Program
from ..calculator import NO_STOP, Calculator
from ..language import tr
from ..machine.keyboard import KEY_GSB, KEY_POINT, KEY_RS
from ..machine.number import normalised
from ..machine.opcodes import RANDOM
from ..machine.state import State
from .driver import Driver, Event, ProgramError
from .protocol import GameProtocol, how_to_verify, shown, shown_text
from .record import Round, Row


class Played(NamedTuple):
    """A line of keys on the untouched calculator."""

    keys: str
    value: Decimal | str
    calc: Calculator  # afterwards


class KeyedDriver(Driver):
    def __init__(self, round: Round, calc: Calculator, program: Program) -> None:
        super().__init__(round)
        self.calc = calc
        self.protocol = GameProtocol(program, round.game)
        self.trail: list[Played] = []  # the opening and the moves; perhaps the next move too
        self.after_refusal: list[int] = []  # registers that a refused guess has left, harmlessly
        self.was_sound = False  # when the current run began
        self.told = True  # that the game is disturbed; if it is so at the start, a move says it
        self.last_key = self.steps_at_key = 0

    # What each game says for itself.

    @property
    def moves(self) -> int:
        """How many have been keyed."""
        return len(self.round.rows)

    def line(self, number: int) -> str:
        """The keys of that move, or of the opening for 0."""
        raise NotImplementedError

    def move_on_stack(self) -> str:
        """The move that С/П would make, as it is typed; empty if it is none."""
        raise NotImplementedError

    def can_take(self, move: str) -> bool:
        return True

    def unchecked_move(self) -> str:
        """What is on the stack, if it is no move and the program would take it for one."""
        return ""

    def set_pending(self, move: str) -> None:
        raise NotImplementedError

    def pending_keys(self) -> str:
        raise NotImplementedError

    def scored(self, value: Decimal | str) -> None:
        """The pending move has given this display."""
        raise NotImplementedError

    def reopen(self, row: Row) -> None:
        """The move of this row is in progress again."""
        raise NotImplementedError

    # Keeping the two calculators alike.

    def played(self, number: int, keys: str) -> Played:
        """These keys as that move. Each move is run once, and then remembered."""
        if [each.keys for each in self.trail[number : number + 1]] != [keys]:
            calc = self.twin(self.trail[number - 1].calc if number else None)
            self.trail[number:] = [Played(keys, shown(calc, keys), calc)]
        return self.trail[number]

    def twin(self, like: Calculator | None) -> Calculator:
        """A copy of that one, or a fresh one. Its switch stands as the player's does."""
        calc = self.protocol.calculator()
        calc.seed(DEVICE)
        if like:
            calc.take_state_of(like)
        calc.angle = self.calc.angle
        return calc

    def tried(self, keys: str) -> Decimal | str:
        """What the next move will show, so that a hang never reaches the player's calculator."""
        self.untouched()
        return self.played(self.moves + 1, keys).value

    def broken(self, value: Decimal | str) -> ProgramError:
        if value == NO_STOP:
            fault = tr("The program does not stop.")
        else:
            fault = tr("The program shows {value}, which cannot be.", value=shown_text(value))
        return ProgramError(f"{fault} {how_to_verify(self.protocol.program)}")

    def untouched(self) -> Played:
        for number in range(min(len(self.trail), self.moves), self.moves):
            self.played(number, self.line(number))
        return self.played(self.moves, self.line(self.moves))

    @property
    def right(self) -> State:
        return self.untouched().calc.state

    @property
    def is_at_rest(self) -> bool:
        """Where the program waits for a move."""
        return self.calc.state.pc == self.right.pc

    @property
    def is_sound(self) -> bool:
        m, right = self.calc.state, self.right
        same = (m.memory, m.pc, m.programming) == (right.memory, right.pc, 0)
        # A jump through a register leaves leading zeros in it, and the same address.
        held, *allowed = (
            [*map(normalised, each)] for each in (m.registers, right.registers, self.after_refusal)
        )
        return same and held in allowed

    def put_back(self) -> None:
        if RANDOM in self.protocol.program.code:
            self.calc.seed(DEVICE)  # as its twin is
        self.calc.imitate(self.untouched().calc)
        self.after_refusal, self.told = [], False
        self.set_pending("")

    def keys_for(self, keys: str) -> str:
        """A program may keep something on the stack, so what the player left there goes."""
        if not self.is_sound:
            self.put_back()
            self.events.append(Event.PUT_BACK)
        self.calc.take_state_of(self.untouched().calc)
        self.after_refusal = []
        return keys

    @property
    def shows_the_game(self) -> bool:
        return self.round.phase != "hiding" and self.calc.display == self.untouched().calc.display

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

    def rewind(self) -> None:
        round = self.round
        while round.rows and round.rows[-1].time > self.calc.state.steps:
            self.reopen(round.rows.pop())
            round.phase = "lost" if round.gave_up else "playing"
        self.was_sound, self.after_refusal = False, []
        if self.is_at_rest:
            self.set_pending("")

    # Watching the keys, so that a move counts however it was pressed.

    def starts_program(self, key: int) -> bool:
        m = self.calc.state
        return key in (KEY_RS, KEY_GSB) and not (m.prefix or m.programming)

    def move_in_place_of(self, key: int) -> str:
        if self.round.phase != "playing" or key != KEY_RS or not self.starts_program(key):
            return ""
        move, is_typing = self.move_on_stack(), self.last_key < KEY_POINT and self.calc.state.typed
        if not move and self.is_at_rest and self.is_sound:
            return self.unchecked_move()
        is_meant = move and (self.is_at_rest or is_typing)
        return move if is_meant and not (self.is_sound and self.can_take(move)) else ""

    def before_key(self, key: int) -> None:
        self.last_key, self.steps_at_key = key, self.calc.state.steps
        if self.starts_program(key):
            self.before_run()
        elif self.round.phase == "playing":
            self.set_pending("")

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
            self.set_pending("")

    def settle(self) -> None:
        """If the calculator has got to the end of a move."""
        if self.round.phase != "playing":
            return
        if keys := self.pending_keys():
            self.untouched()
            _, value, twin = self.played(self.moves + 1, keys)
            if (twin.state.pc, twin.display) == (self.calc.state.pc, self.calc.display):
                self.after_refusal = []
                self.scored(value)
                self.set_pending("")
        elif self.calc.error and self.was_sound and self.is_at_rest:
            self.after_refusal = self.calc.state.registers.copy()
