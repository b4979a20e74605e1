"""The calculator hides a code and scores the player's guesses."""

from decimal import Decimal

from ..digits import short
from ..language import phrase, tr
from ..logika.rules import History, score
from .board import in_full
from .driver import Event
from .keyed import KeyedDriver
from .protocol import GUESS_KEYS, SECRET_KEYS, shown
from .record import Row


class CodemakerDriver(KeyedDriver):
    trusts_answers = True
    last_keyed = ""  # what was in X when С/П was last pressed

    def begin(self) -> str:
        round = self.round
        if round.phase == "hiding":
            return ""
        if not self.protocol.accepted(value := self.untouched().value):
            raise self.broken(value)
        self.put_back()
        if not round.seed:
            return self.protocol.keys(SECRET_KEYS, "•" * round.game.pegs)
        round.secret = self.drawn_secret()
        return self.line(0)

    def drawn_secret(self) -> str:
        """Only the program knows where it keeps it, so a copy is asked until it shows a win."""
        calc, game, value = (
            self.twin(self.untouched().calc),
            self.round.game,
            self.untouched().value,
        )
        history: History = []
        for code in game.codes():
            if all(score(code, guess) == answer for guess, answer in history):
                value = shown(calc, self.protocol.keys(GUESS_KEYS, code))
                if (answer := self.protocol.read(value)) == game.win:
                    return code
                if answer is None:
                    break
                history.append((code, answer))
        raise self.broken(value)

    def line(self, number: int) -> str:
        round, protocol = self.round, self.protocol
        if number:
            return protocol.keys(GUESS_KEYS, round.rows[number - 1].guess)
        if round.seed:
            return protocol.seed_keys(round.seed)
        return protocol.keys(SECRET_KEYS, round.secret)

    def move(self, text: str) -> str:
        keys = self.protocol.keys(GUESS_KEYS, self.read_code(text))
        if not self.protocol.read(value := self.tried(keys)):
            raise self.broken(value)
        return self.keys_for(keys)

    def can_take(self, move: str) -> bool:
        return bool(self.protocol.read(self.tried(self.protocol.keys(GUESS_KEYS, move))))

    def move_on_stack(self) -> str:
        code = short(self.calc.state.x).zfill(self.round.game.pegs)
        return "" if self.round.game.fault(code) else code

    def unchecked_move(self) -> str:
        shown(copy := self.twin(self.calc), "RS")
        return "" if copy.error else short(self.calc.state.x)

    def before_run(self) -> None:
        if self.round.phase == "playing" and self.is_at_rest:
            self.last_keyed = short(self.calc.state.x)
        super().before_run()

    def why_refused(self) -> str:
        game = self.round.game
        is_refusal = self.round.phase == "playing" and self.last_keyed and self.is_at_rest
        return tr(game.fault(self.last_keyed), **game.facts) if is_refusal else ""

    def reading(self) -> str:
        rows = self.round.rows
        if not self.shows_the_game:
            return ""
        if self.round.phase == "won":
            values = {"value": short(self.calc.state.x), "count": len(rows)}
            return tr("{value}: won in {count:guess|guesses}", **values)
        return in_full(rows[-1].answer) if rows else tr("0: the code is hidden")

    def set_pending(self, move: str) -> None:
        self.round.guess = move

    def pending_keys(self) -> str:
        return self.protocol.keys(GUESS_KEYS, self.round.guess) if self.round.guess else ""

    def scored(self, value: Decimal | str) -> None:
        """The pins are the calculator's, right or wrong."""
        if answer := self.protocol.read(value):
            if answer != score(self.round.secret, self.round.guess):
                self.events.append(Event.WRONG_ANSWER)
            self.add_row(self.round.guess, answer, self.calc.state.steps)

    def reopen(self, row: Row) -> None:
        self.round.guess = row.guess

    def rewind(self) -> None:
        if self.round.phase != "hiding":
            super().rewind()


class RelayDriver(CodemakerDriver):
    """The player has hidden the code, and passes on a friend's guesses."""

    task = phrase("Your friend breaks your code: {pegs} digits, {first}-{last}, {repeats}.")
    how = phrase("Type each guess that arrives, like {example}, and send back the answer.")
    victory = phrase("Your friend broke the code. Guesses: {count:|}.")
