"""The calculator hides a code and scores the player's guesses."""

from decimal import Decimal

from ..digits import short
from ..machine.number import exponent_of
from .keyed import KeyedDriver
from .protocol import GUESS_KEYS, SECRET_KEYS
from .record import Row


class CodemakerDriver(KeyedDriver):
    trusts_answers = True

    def begin(self) -> str:
        round = self.round
        if round.phase == "hiding":
            return ""
        self.put_back()
        if not round.seed:
            return self.protocol.keys(SECRET_KEYS, "•" * round.game.pegs)
        # logika.calc holds a peg of colour d as 10^(d-9).
        registers, names = self.calc.state.registers, self.calc.program.registers
        weights = [registers[names[f"peg{place + 1}"]] for place in range(round.game.pegs)]
        round.secret = "".join(str(9 + exponent_of(weight)) for weight in weights)
        return self.line(0)

    def line(self, number: int) -> str:
        round, protocol = self.round, self.protocol
        if number:
            return protocol.keys(GUESS_KEYS, round.rows[number - 1].guess)
        return (
            protocol.seed_keys(round.seed)
            if round.seed
            else protocol.keys(SECRET_KEYS, round.secret)
        )

    def move(self, text: str) -> str:
        return self.keys_for(self.protocol.keys(GUESS_KEYS, self.read_code(text)))

    def move_on_stack(self) -> str:
        code = short(self.calc.state.x).zfill(self.round.game.pegs)
        return "" if self.round.game.fault(code) else code

    def set_pending(self, move: str) -> None:
        self.round.guess = move

    def pending_keys(self) -> str:
        return self.protocol.keys(GUESS_KEYS, self.round.guess) if self.round.guess else ""

    def scored(self, value: Decimal | str) -> None:
        if answer := self.protocol.read(value):
            self.add_row(self.round.guess, answer, self.calc.state.steps)

    def reopen(self, row: Row) -> None:
        self.round.guess = row.guess

    def rewind(self) -> None:
        if self.round.phase != "hiding":
            super().rewind()
