"""The base of the games on the calculator: any key may be pressed, and none spoils a game unseen.

How it works. The player's calculator is an ordinary one, so keys and the debugger can change
anything in it. The driver therefore keeps a *twin*: a second calculator, which is given only the
opening (move 0) and the moves. Each move is tried on the twin first, where a hang does no harm. The
driver then watches the player's calculator, so a move counts in the same way whether it was typed
as a line, pressed key by key, or stepped through.

The twin stands at the *waiting address*, where the program waits for a move. The player's
calculator *matches* the twin when it has that address, the same memory and registers, and is not in
programming mode. Otherwise it is *disturbed*. The stack and the display are not compared, so the
player may calculate freely. A move is *pending* while the player's calculator works on it. The
states are:

    matching   --a run starts with a move on the stack-->           pending
    matching   --the program refuses a guess with ЕГГОГ-->          matching, whatever the registers
    matching   --keys change the memory, registers or address-->    disturbed; the player is told
    pending    --it gets to the twin's next address and display-->  a row is added; matching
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
from ..machine.keyboard import DIGIT_KEYS, KEY_GSB, KEY_RS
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
        """Set up to play `round` with `program` on `calc`. Nothing is loaded or run yet."""
        super().__init__(round)
        self.calc = calc  # the player's
        self.protocol = GameProtocol(program, round.game)
        # The twin after the opening, after each move, and perhaps after a next move that was tried.
        self.twins: list[Twin] = []
        # The registers as an invalid guess left them when the program refused it with ЕГГОГ, or []
        # if there was none. They differ from the twin's harmlessly.
        self.registers_after_refusal: list[int] = []
        # Whether the player's calculator matched the twin when the program was last started.
        self.run_began_undisturbed = False
        # Whether to tell the player when the two calculators next differ. It is set once they have
        # matched, so a round that is resumed with a difference says nothing until its next move.
        self.reports_next_disturbance = False
        self.last_key = 0  # the number of the key that was pressed last
        self.steps_before_key = 0  # how many instructions had run before that key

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
        """Return whether the program can be given this move next. Subclasses define it."""
        raise NotImplementedError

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

    def catch_up_twin(self) -> Twin:
        """Play on the twin any of the round's moves that it has not had, and return it after them.

        Move 0 is the opening. Each move's twin is cached, so usually nothing is run.
        """
        latest_move = self.move_count
        first_uncached_move = len(self.twins)
        # The latest move is always included: its cache entry may be of other keys that were tried.
        for number in range(min(first_uncached_move, latest_move), latest_move + 1):
            self.play_on_twin(number, self.keys_of_move(number))
        return self.twins[latest_move]

    def try_next_move(self, keys: str) -> Twin:
        """Return the twin after `keys` as the next move. The player's calculator is not touched."""
        self.catch_up_twin()  # the earlier moves must be in the cache
        return self.play_on_twin(self.move_count + 1, keys)

    def play_on_twin(self, number: int, keys: str) -> Twin:
        """Return the twin after `keys` are pressed as move `number`, from the cache if possible.

        Move 0 is the opening, and the earlier moves must be cached already. Keys other than the
        cached ones are run, and replace the cache's entries for that move and all later ones.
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
    def is_at_waiting_address(self) -> bool:
        """Whether the player's calculator is at the address where the program waits for a move."""
        return self.calc.state.pc == self.catch_up_twin().calc.state.pc

    @property
    def matches_twin(self) -> bool:
        """Whether the player's calculator has the twin's memory, address and registers.

        The registers that a refused guess left are accepted too. Programming mode is not.
        """
        m = self.calc.state
        twin = self.catch_up_twin().calc.state
        if m.programming or m.pc != twin.pc or m.memory != twin.memory:
            return False
        accepted = [normalise_all(twin.registers), normalise_all(self.registers_after_refusal)]
        return normalise_all(m.registers) in accepted

    @property
    def is_disturbed(self) -> bool:
        return not self.matches_twin

    def explain_display(self) -> str:
        """Return a caption that says what the display means in the game, such as a win.

        Return "" if the display is not the twin's, before the secret is typed, and after a loss.
        """
        if self.round.phase in ("hiding", "lost"):
            return ""
        if self.calc.display != self.catch_up_twin().calc.display:
            return ""
        if self.round.phase == "won":
            return describe_win(format_short(self.calc.state.x), guesses=len(self.round.rows))
        return self.explain_display_in_play()

    def take_events(self) -> list[Event]:
        """Return and clear the queued events, adding DISTURBED if keys have just spoilt the game.

        The game is spoilt when the player's calculator stops matching the twin. That is checked
        only between the moves of a round in play, and is reported once until the two match again.
        """
        if self.round.phase == "playing" and not self.is_busy:
            if self.matches_twin:
                self.reports_next_disturbance = True
            elif self.reports_next_disturbance:
                self.events.append(Event.DISTURBED)
                self.reports_next_disturbance = False
        return super().take_events()

    @property
    def is_working_on_move(self) -> bool:
        return bool(self.pending_keys())

    @property
    def is_busy(self) -> bool:
        """Whether a move is under way, a program is running, or an instruction is half keyed in."""
        m = self.calc.state
        is_instruction_incomplete = m.pending  # it waits for its register or address
        return self.is_working_on_move or bool(m.running or is_instruction_incomplete)

    # Restoring the player's calculator, and taking rows back.

    def restore_from_twin(self) -> None:
        """Give the player's calculator the twin's program and state, and drop any pending move.

        If the program uses the random key, that is switched to the device's own generator. From
        here on, the player is told if the two calculators come to differ.
        """
        if RANDOM in self.protocol.program.code:
            self.calc.seed(DEVICE_SEED_NAME)  # so that it draws the same numbers as the twin
        self.calc.imitate(self.catch_up_twin().calc)
        self.registers_after_refusal = []
        self.reports_next_disturbance = True
        self.submitted_move = ""
        self.set_pending_move("")

    def prepare_for_move(self, move: str) -> None:
        """Put the player's calculator in the twin's state; queue RESTORED if it did not match."""
        if not self.matches_twin:
            self.restore_from_twin()
            self.events.append(Event.RESTORED)
        # `matches_twin` ignores the stack, but a program may keep something there.
        self.calc.take_state_of(self.catch_up_twin().calc)
        self.submitted_move = move
        self.registers_after_refusal = []

    def undo(self) -> None:
        """Take back the last row, and restore the calculator to its state before that move."""
        super().undo()
        self.restore_from_twin()

    def rewind(self) -> None:
        """Remove the rows that were made after the moment that the debugger has stepped back to.

        If that moment is in the middle of a move, the move is pending again. A round that loses a
        row is in play again, unless it was given up.
        """
        round = self.round
        while round.rows and round.rows[-1].time > self.calc.state.steps:
            self.reopen_row(round.rows.pop())
            round.phase = "lost" if round.gave_up else "playing"
        self.run_began_undisturbed = False
        self.registers_after_refusal = []
        if self.is_at_waiting_address:
            self.set_pending_move("")

    # Watching the keys, so that a move counts however it was pressed.

    def starts_program(self, key: int) -> bool:
        """Return whether pressing `key` now would run the program (С/П) or one step of it (ПП)."""
        m = self.calc.state
        return key in (KEY_RS, KEY_GSB) and not m.prefix and not m.programming

    def move_in_place_of(self, key: int) -> str:
        """Return a move to submit as if typed, instead of pressing `key`; "" to press the key.

        Only С/П is replaced, when it is meant as the move on the stack but cannot safely run: the
        calculator no longer matches the twin, or the program would mishandle the move, or would
        accept an invalid one. Submitting the move repairs the game, or says what is wrong.
        """
        is_run_key = key == KEY_RS and self.starts_program(key)
        if self.round.phase != "playing" or not is_run_key:
            return ""
        move = self.move_on_stack()
        if not move:  # an invalid one is submitted too, so that the player is told its fault
            return self.invalid_move_on_stack() if self.matches_twin else ""
        is_meant_as_move = self.is_at_waiting_address or self.has_just_typed_digit
        if not is_meant_as_move:
            return ""
        can_run_as_it_is = self.matches_twin and self.can_play(move)
        return "" if can_run_as_it_is else move

    @property
    def has_just_typed_digit(self) -> bool:
        """Whether the last key was a digit of a number that is still being entered."""
        return self.last_key in DIGIT_KEYS and bool(self.calc.state.typed)

    def before_key(self, key: int) -> None:
        """Remember the key and the count of instructions, and update the pending move.

        A key that runs the program may make the move on the stack pending. Any other key cancels
        the pending move of a round in play.
        """
        self.last_key = key
        self.steps_before_key = self.calc.state.steps
        if self.starts_program(key):
            self.before_run()
        elif self.round.phase == "playing":
            self.set_pending_move("")

    def before_run(self) -> None:
        """Make the move on the stack the pending one, or clear that if there is no playable move.

        Also note whether the calculator matches the twin. Do nothing unless the round is in play
        and the run starts at the address where the program waits for a move.
        """
        if self.round.phase != "playing" or not self.is_at_waiting_address:
            return
        move = self.move_on_stack()
        self.run_began_undisturbed = self.matches_twin
        if move and self.can_play(move):
            self.set_pending_move(move)
        else:
            self.set_pending_move("")

    def after_key(self, key: int) -> None:
        """If the key ran a step, as ПП does, record any move or refusal that the step completed.

        Any other key but С/П may have changed something, so the run counts as disturbed.
        """
        has_run_a_step = self.calc.state.steps > self.steps_before_key
        if has_run_a_step:
            self.record_move_or_refusal()
        elif key != KEY_RS:
            self.run_began_undisturbed = False

    def after_slice(self, paths: dict[int, int]) -> None:
        """Once the program stops, record the move or the refusal, and clear the pending move.

        A move that did not end as it does on the twin is dropped without a row.
        """
        if not self.calc.state.running:
            self.record_move_or_refusal()
            self.set_pending_move("")
            self.submitted_move = ""

    def record_move_or_refusal(self) -> None:
        """After the program has run, add the row of a move that has ended, or note a refusal.

        A refusal is ЕГГОГ at the address where the program waits for a move, with no move pending.
        The registers that it leaves are remembered, so that they do not count as a disturbance.
        Do nothing unless the round is in play.
        """
        if self.round.phase != "playing":
            return
        if keys := self.pending_keys():
            self.record_move_if_ended(keys)
        elif self.calc.error and self.run_began_undisturbed and self.is_at_waiting_address:
            self.registers_after_refusal = self.calc.state.registers.copy()

    def record_move_if_ended(self, keys: str) -> None:
        """Add the pending move's row and clear the move, if the player's calculator has ended it.

        It has ended once the address and the display are those of the twin after the move's `keys`.
        """
        twin = self.try_next_move(keys)
        if self.calc.state.pc == twin.calc.state.pc and self.calc.display == twin.calc.display:
            self.registers_after_refusal = []
            self.submitted_move = ""
            self.record_pending_move(twin.value)
            self.set_pending_move("")


def normalise_all(registers: list[int]) -> list[int]:
    """Return the registers' numbers without leading zeros, so that they can be compared.

    A jump through a register leaves leading zeros in it, though it holds the same address.
    """
    return list(map(normalised, registers))
