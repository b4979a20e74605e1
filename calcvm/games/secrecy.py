"""The one place that decides whether something that could give a game's secret away may be shown.

While the calculator holds a secret that is being guessed, there are two rules:

- Its *contents*, the numbers in the registers, on the stack and in the frames of a run, are hidden
  until the player types `peek`. Whatever would show or test them asks `hides_contents` first.
- A *glimpse* is allowed, since a programmer steps through games and every key works as on the
  device. The way that a run takes, or a number that a key brings up, is one. Whatever gives one
  calls `count_glimpse`, and in a match that counts as help, as `peek` does.
"""

from collections.abc import Callable

from ..asm.program import Program
from ..calculator import Calculator, Observer
from ..errors import CalcError
from ..language import tr
from ..machine import opcodes as op
from ..machine.keyboard import NO_OPCODE, opcode_for
from ..machine.opcodes import TABLE, Stack
from ..workbench.explain import OPERAND_KEYS
from .driver import Driver
from .record import Round

# These bring up a register's number. GSB is the ПП key, which shows X after one step of a run.
REVEALING_OPCODES = (op.RCL, op.KRCL, op.LASTX, op.GSB)
STACKS_READING_Y = (Stack.BINARY, Stack.BINARY_KEEPING_Y, Stack.SWAP, Stack.ROLL)
STACK_DEPTH = 4


class Secrecy(Observer):
    """Guards the secret of the current round. It observes the calculator to see revealing keys."""

    def __init__(
        self,
        calc: Calculator,
        current_driver: Callable[[], Driver | None],
        count_help: Callable[[], None],
    ) -> None:
        self.calc = calc
        self.current_driver = current_driver
        self.count_help = count_help
        self.is_peeking = False  # the player has asked to see the contents anyway
        # How many levels of the stack, from X down, the player has seen. The program left the rest.
        self.known_levels = 1

    @property
    def hides_contents(self) -> bool:
        """Whether the calculator holds a secret that is in play, and the player is not peeking."""
        driver = self.current_driver()
        if driver is None or self.is_peeking:
            return False
        return driver.round.mode == "codemaker" and driver.round.phase == "playing"

    def check_contents_may_be_shown(self) -> None:
        """Raise CalcError while the calculator's contents are hidden."""
        if self.hides_contents:
            raise CalcError(tr("the registers hold the secret; peek shows them"))

    def count_glimpse(self) -> None:
        """Count help, if what is about to be shown may tell something of a hidden secret."""
        if self.hides_contents:
            self.count_help()

    def set_peeking(self, is_on: bool) -> None:
        """Show the calculator's contents from now on, which is help, or hide them again."""
        if is_on:
            self.count_glimpse()
        self.is_peeking = is_on

    def before_key(self, key: int) -> None:
        """Count a glimpse if the key may bring up a number that the player has not seen."""
        m = self.calc.state
        is_operand = m.pending and key in OPERAND_KEYS
        opcode = NO_OPCODE if m.programming or is_operand else opcode_for(m.prefix, key)
        if opcode == NO_OPCODE or not self.hides_contents:
            return
        if self.would_reveal(opcode):
            self.count_glimpse()
        self.follow_stack(opcode)

    def would_reveal(self, opcode: int) -> bool:
        """Return whether a key recalls a number, uses an unseen Y, or runs a disturbed game."""
        if opcode == op.STOP:
            driver = self.current_driver()
            return driver is not None and driver.is_disturbed
        uses_unseen_y = TABLE[opcode].stack in STACKS_READING_Y and self.known_levels == 1
        return opcode in REVEALING_OPCODES or uses_unseen_y

    def follow_stack(self, opcode: int) -> None:
        """Update `known_levels` for the key with this opcode, which is about to be pressed."""
        effect = TABLE[opcode].stack
        starts_pushing_number = opcode in op.DIGIT_CODES and self.calc.state.lift
        if starts_pushing_number or effect in (Stack.PUSH, Stack.CONSTANT):
            self.known_levels = min(self.known_levels + 1, STACK_DEPTH)
        elif effect in (Stack.BINARY, Stack.ROLL):
            self.known_levels = max(self.known_levels - 1, 1)

    def before_run(self) -> None:
        self.known_levels = 1

    def loaded(self, old: Program) -> None:
        self.known_levels = 1


def secret_for_board(round: Round) -> str:
    """Return the secret if the board may show it, or else "".

    It may once the round is over, and all along if the player set it there for their own answers.
    """
    if round.phase == "won":
        return round.rows[-1].guess  # a secret that only a person knew is known by now too
    return round.secret if round.is_over or round.player_answers else ""
