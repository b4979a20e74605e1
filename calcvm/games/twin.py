"""The base of the games on the calculator: any key may be pressed, and none spoils a game unseen.

How it works. The player's calculator is an ordinary one, so keys and the debugger can change
anything in it. The driver therefore keeps a *twin*: a second calculator, which is given only the
opening (move 0) and the moves. Each move is tried on the twin first, where a hang does no harm. The
driver then watches the player's calculator, so a move counts in the same way whether it was typed
as a line, pressed key by key, or stepped through.

The player's calculator is *at rest* when it stands at the twin's address, where the program waits
for a move. It is *in sync* when its memory and registers match the twin's too, and it is not in
programming mode. The stack and the display are not compared, so the player may calculate freely.
A move is *pending* while the player's calculator works on it. The states are:

    in sync    --a run starts with a move on the stack-->           pending
    in sync    --the program refuses a guess with ЕГГОГ-->          in sync, whatever the registers
    in sync    --keys change the memory, registers or address-->    disturbed; the player is told
    pending    --it gets to the twin's next address and display-->  a row is added; in sync
    pending    --it stops otherwise, or another key is pressed-->   no row; usually disturbed
    disturbed  --the next move-->                                   restored from the twin; pending

No variable holds the state. The pending move is in the `Round`, so that it is saved, and the rest
is found by comparing the two calculators.

What always holds:

- The round says which keys the twin has had, so the twin is never saved: it can be played again.
- The twin after each move is cached, and a cached twin is never run further, only copied. A move
  therefore runs twice, once on each calculator, however long the game is.
- A move on the player's calculator makes a row only if it ends as it did on the twin.
"""

from typing import NamedTuple

from ..asm.program import DEVICE_SEED_NAME, Program
from ..calculator import NO_STOP, Calculator
from ..digits import format_short
from ..language import tr
from ..machine.keyboard import KEY_GSB, KEY_POINT, KEY_RS
from ..machine.number import normalised
from ..machine.opcodes import RANDOM
from .board import describe_win
from .driver import Driver, Event, ProgramError
from .protocol import (
    DisplayValue,
    GameProtocol,
    format_display_value,
    how_to_verify,
    press_and_read,
)
from .record import Round, Row


class Twin(NamedTuple):
    """The twin calculator as it stands after one move."""

    keys: str  # of that move
    value: DisplayValue  # that it then showed
    calc: Calculator


class CalculatorDriver(Driver):
    """Plays a round on the player's calculator, and checks that calculator against a twin."""

    def __init__(self, round: Round, calc: Calculator, program: Program) -> None:
        super().__init__(round)
        self.calc = calc  # the player's
        self.protocol = GameProtocol(program, round.game)
        # The twin after the opening, after each move, and perhaps after a next move that was tried.
        self.twins: list[Twin] = []
        # The registers as a refused guess left them. They differ from the twin's harmlessly.
        self.registers_after_refusal: list[int] = []
        self.run_began_in_sync = False
        # True at first: a round that is resumed in a disturbed state says so only at its next move.
        self.has_reported_disturbance = True
        self.last_key = 0
        self.steps_before_key = 0

    # What each game defines. A "move" is its text as a player would type it: 11223, or 2.1.

    @property
    def move_count(self) -> int:
        """The number of moves that the program has been given: by default, one for each row."""
        return len(self.round.rows)

    def keys_of_move(self, number: int) -> str:
        """Return the keys of past move `number`, where 0 is the opening. Subclasses define it."""
        raise NotImplementedError

    def move_on_stack(self) -> str:
        """Return the valid move that С/П would make now, or "". Subclasses define it."""
        raise NotImplementedError

    def invalid_move_on_stack(self) -> str:
        """Return an invalid move on the stack, if the program would accept it. By default, ""."""
        return ""

    def can_play(self, move: str) -> bool:
        """Return whether the program can be given this move next: by default, True."""
        return True

    def set_pending_move(self, move: str) -> None:
        """Store the move that the calculator is working on; "" clears it. Subclasses define it."""
        raise NotImplementedError

    def pending_keys(self) -> str:
        """Return the keys of the pending move, or "" if there is none. Subclasses define it."""
        raise NotImplementedError

    def record_pending_move(self, value: DisplayValue) -> None:
        """Add the row for the pending move, which ended showing `value`. Subclasses define it."""
        raise NotImplementedError

    def reopen_row(self, row: Row) -> None:
        """Make the move of a row that was just removed pending again. Subclasses define it."""
        raise NotImplementedError

    def explain_display_in_play(self) -> str:
        """Return a caption for the game's number on display before a win. Subclasses define it."""
        raise NotImplementedError

    # The twin.

    def current_twin(self) -> Twin:
        """Return the twin after the moves so far, first playing any that are not cached."""
        move_count = self.move_count
        for number in range(len(self.twins), move_count):
            self.play_on_twin(number, self.keys_of_move(number))
        return self.play_on_twin(move_count, self.keys_of_move(move_count))

    def try_next_move(self, keys: str) -> Twin:
        """Return the twin after `keys` as the next move. The player's calculator is not touched."""
        self.current_twin()  # the earlier moves must be in the cache
        return self.play_on_twin(self.move_count + 1, keys)

    def play_on_twin(self, number: int, keys: str) -> Twin:
        """Return the twin after `keys` are pressed as move `number`, from the cache if possible.

        The earlier moves must be cached already. New keys replace that move and all later ones.
        """
        is_cached = number < len(self.twins) and self.twins[number].keys == keys
        if not is_cached:
            previous = self.twins[number - 1].calc if number > 0 else None
            calc = self.spare_calculator(copy_of=previous)
            value = press_and_read(calc, keys)
            self.twins[number:] = [Twin(keys, value, calc)]
        return self.twins[number]

    def spare_calculator(self, copy_of: Calculator | None) -> Calculator:
        """Return a new calculator with the game's program, in the state of `copy_of` if given.

        Its angle switch stands as the player's does, and its random key is the device's own.
        """
        calc = self.protocol.new_calculator()
        calc.seed(DEVICE_SEED_NAME)
        if copy_of:
            calc.take_state_of(copy_of)
        calc.angle = self.calc.angle
        return calc

    def program_error(self, value: DisplayValue) -> ProgramError:
        """Return the error for a program that hung, or that showed this impossible value."""
        if value == NO_STOP:
            fault = tr("The program does not stop.")
        else:
            fault = tr(
                "The program shows {value}, which cannot be.", value=format_display_value(value)
            )
        return ProgramError(f"{fault} {how_to_verify(self.protocol.program)}")

    # Comparing the player's calculator with the twin.

    @property
    def is_at_rest(self) -> bool:
        """Whether the player's calculator is at the address where the program waits for a move."""
        return self.calc.state.pc == self.current_twin().calc.state.pc

    @property
    def is_in_sync(self) -> bool:
        """Whether the player's calculator has the twin's memory, address and registers.

        The registers that a refused guess left are accepted too. Programming mode is not.
        """
        m = self.calc.state
        twin = self.current_twin().calc.state
        if m.programming or m.pc != twin.pc or m.memory != twin.memory:
            return False
        accepted = [normalise_all(twin.registers), normalise_all(self.registers_after_refusal)]
        return normalise_all(m.registers) in accepted

    def explain_display(self) -> str:
        """Return a caption for the display, or "" if it is not showing the game's number."""
        if self.round.phase == "hiding":
            return ""
        if self.calc.display != self.current_twin().calc.display:
            return ""
        if self.round.phase == "won":
            return describe_win(format_short(self.calc.state.x), guesses=len(self.round.rows))
        return self.explain_display_in_play()

    def take_events(self) -> list[Event]:
        """Return and clear the queued events, adding DISTURBED if the game is newly out of sync."""
        if self.round.phase == "playing" and not self.is_busy:
            is_disturbed = not self.is_in_sync
            if is_disturbed and not self.has_reported_disturbance:
                self.events.append(Event.DISTURBED)
            self.has_reported_disturbance = is_disturbed
        return super().take_events()

    @property
    def is_busy(self) -> bool:
        """Whether a move is pending, a program is running, or an instruction is half keyed in."""
        m = self.calc.state
        is_instruction_incomplete = m.pending  # it waits for its register or address
        return bool(self.pending_keys() or m.running or is_instruction_incomplete)

    # Bringing the player's calculator and the board back into line.

    def restore_from_twin(self) -> None:
        """Give the player's calculator the twin's program and state, and drop any pending move."""
        if RANDOM in self.protocol.program.code:
            self.calc.seed(DEVICE_SEED_NAME)  # so that it draws the same numbers as the twin
        self.calc.imitate(self.current_twin().calc)
        self.registers_after_refusal = []
        self.has_reported_disturbance = False
        self.set_pending_move("")

    def prepare_for_move(self) -> None:
        """Put the player's calculator in the twin's state; queue RESTORED if it was disturbed."""
        if not self.is_in_sync:
            self.restore_from_twin()
            self.events.append(Event.RESTORED)
        # Even in sync the stacks may differ, and a program may keep something on the stack.
        self.calc.take_state_of(self.current_twin().calc)
        self.registers_after_refusal = []

    def undo(self) -> None:
        """Take back the last row, and restore the calculator to its state before that move."""
        super().undo()
        self.restore_from_twin()

    def rewind(self) -> None:
        """Remove the rows that were made after the moment that the debugger has stepped back to.

        If that moment is in the middle of a move, the move is pending again.
        """
        round = self.round
        while round.rows and round.rows[-1].time > self.calc.state.steps:
            self.reopen_row(round.rows.pop())
            round.phase = "lost" if round.gave_up else "playing"
        self.run_began_in_sync = False
        self.registers_after_refusal = []
        if self.is_at_rest:
            self.set_pending_move("")

    # Watching the keys, so that a move counts however it was pressed.

    def starts_program(self, key: int) -> bool:
        """Return whether pressing `key` now would run the program (С/П) or one step of it (ПП)."""
        m = self.calc.state
        return key in (KEY_RS, KEY_GSB) and not m.prefix and not m.programming

    def move_in_place_of(self, key: int) -> str:
        """Return a move to submit as if typed, instead of pressing `key`; "" to press the key.

        С/П is replaced when it is meant as a move but cannot safely run: the game is disturbed, or
        the program would mishandle the move. Submitting it repairs the game, or says what is wrong.
        """
        is_run_key = key == KEY_RS and self.starts_program(key)
        if self.round.phase != "playing" or not is_run_key:
            return ""
        move = self.move_on_stack()
        if not move:  # an invalid one is submitted too, so that the player is told its fault
            return self.invalid_move_on_stack() if self.is_in_sync else ""
        is_meant_as_move = self.is_at_rest or self.has_just_typed_digit
        if not is_meant_as_move:
            return ""
        can_run_as_it_is = self.is_in_sync and self.can_play(move)
        return "" if can_run_as_it_is else move

    @property
    def has_just_typed_digit(self) -> bool:
        """Whether the last key was a digit of a number that is still being entered."""
        was_digit_key = self.last_key < KEY_POINT  # the digit keys are numbered 0-9
        return was_digit_key and bool(self.calc.state.typed)

    def before_key(self, key: int) -> None:
        """Remember the key. One that runs the program may start a move; any other cancels it."""
        self.last_key = key
        self.steps_before_key = self.calc.state.steps
        if self.starts_program(key):
            self.before_run()
        elif self.round.phase == "playing":
            self.set_pending_move("")

    def before_run(self) -> None:
        """If the run starts at rest, make the move on the stack pending, if it can be played."""
        if self.round.phase != "playing" or not self.is_at_rest:
            return
        move = self.move_on_stack()
        self.run_began_in_sync = self.is_in_sync
        if move and self.can_play(move):
            self.set_pending_move(move)
        else:
            self.set_pending_move("")

    def after_key(self, key: int) -> None:
        """Check for the end of a move if the key ran a step, as ПП does.

        Any other key but С/П may have changed something, so the run no longer counts as in sync.
        """
        has_run_a_step = self.calc.state.steps > self.steps_before_key
        if has_run_a_step:
            self.check_for_end_of_move()
        elif key != KEY_RS:
            self.run_began_in_sync = False

    def after_slice(self, paths: dict[int, int]) -> None:
        """If the program has stopped, record the pending move if it ended rightly, and clear it."""
        if not self.calc.state.running:
            self.check_for_end_of_move()
            self.set_pending_move("")

    def check_for_end_of_move(self) -> None:
        """Record the pending move if the calculator has reached the twin's address and display.

        If no move is pending and the program has just refused a guess with ЕГГОГ, remember the
        registers, so that they do not count as a disturbance.
        """
        if self.round.phase != "playing":
            return
        calc = self.calc
        if keys := self.pending_keys():
            twin = self.try_next_move(keys)
            if calc.state.pc == twin.calc.state.pc and calc.display == twin.calc.display:
                self.registers_after_refusal = []
                self.record_pending_move(twin.value)
                self.set_pending_move("")
        elif calc.error and self.run_began_in_sync and self.is_at_rest:
            self.registers_after_refusal = calc.state.registers.copy()


def normalise_all(registers: list[int]) -> list[int]:
    """Return the registers' numbers without leading zeros, so that they can be compared.

    A jump through a register leaves leading zeros in it, though it holds the same address.
    """
    return list(map(normalised, registers))
