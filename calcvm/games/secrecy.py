"""The one place that decides whether something that could give a game's secret away may be shown.

While the calculator holds a secret that is being guessed, there are two rules:

- Its *contents*, the numbers in the registers, on the stack and in the frames of a run, are hidden
  until the player types `peek`. Whatever would show or test them asks `hides_contents` first.
- A *glimpse* is allowed, since a programmer steps through games and every key works as on the
  device. The way that a run takes, or a number that a key recalls, is one. Whatever gives a glimpse
  calls `note_glimpse`, and in a match that counts as help, as `peek` does.
"""

from collections.abc import Callable

from ..calculator import Calculator, Observer
from ..errors import CalcError
from ..language import tr
from ..machine import opcodes as op
from ..machine.keyboard import opcode_for
from .record import Round

# These keys bring a number up from a register or the stack, or show X in the middle of a run.
REVEALING_OPCODES = (op.RCL, op.KRCL, op.SWAP, op.ROLL, op.LASTX, op.GSB)


class Secrecy(Observer):
    """Guards the secret of the current round. It observes the calculator to see revealing keys."""

    def __init__(
        self,
        calc: Calculator,
        current_round: Callable[[], Round | None],
        count_help: Callable[[], None],
    ) -> None:
        self.calc = calc
        self.current_round = current_round
        self.count_help = count_help
        self.is_peeking = False  # the player has asked to see the contents anyway

    @property
    def hides_contents(self) -> bool:
        """Whether the calculator holds a secret that is in play, and the player is not peeking."""
        round = self.current_round()
        if round is None or self.is_peeking:
            return False
        return round.mode == "codemaker" and round.phase == "playing"

    def check_contents_may_be_shown(self) -> None:
        """Raise CalcError while the calculator's contents are hidden."""
        if self.hides_contents:
            raise CalcError(tr("the registers hold the secret; peek shows them"))

    def note_glimpse(self) -> None:
        """Count help, if what is about to be shown may tell something of a hidden secret."""
        if self.hides_contents:
            self.count_help()

    def set_peeking(self, is_on: bool) -> None:
        """Show the calculator's contents from now on, which is help, or hide them again."""
        if is_on:
            self.note_glimpse()
        self.is_peeking = is_on

    def before_key(self, key: int) -> None:
        """Note a glimpse if the key is one that reveals a number."""
        m = self.calc.state
        is_instruction = not (m.programming or m.pending)
        if is_instruction and opcode_for(m.prefix, key) in REVEALING_OPCODES:
            self.note_glimpse()


def secret_for_board(round: Round) -> str:
    """Return the secret if the board may show it, or else "".

    It may once the round is over, and all along if the player set it there for their own answers.
    """
    if round.phase == "won":
        return round.rows[-1].guess  # a secret that only a person knew is known by now too
    return round.secret if round.is_over or round.player_answers else ""
