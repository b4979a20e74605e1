"""Rounds in a row: a single game, or a match with its score."""

from collections.abc import Callable

from ..errors import CalcError
from ..workbench.debugger import Debugger
from .board import Line
from .language import Language
from .record import Match, Round
from .table import Table, check_start


class Host:
    def __init__(self, calc: Debugger, tr: Language, say: Callable[[Line | str], None]) -> None:
        self.calc, self.tr, self.say = calc, tr, say
        self.table: Table | None = None
        self.match: Match | None = None
        self.finished: Round | None = None  # the last one, to review
        self.coaching = False
        self.peeking = False

    @property
    def wants_secret(self) -> bool:
        """The next line must be typed unseen, and kept nowhere."""
        return self.table is not None and self.table.round.phase == "hiding"

    @property
    def hides_registers(self) -> bool:
        round = self.table.round if self.table else None
        return bool(round and round.secret and round.phase == "playing" and not self.peeking)

    def seat(self, round: Round | None) -> None:
        self.table = Table(self.calc, round, self.tr, self.say) if round else None
        self.calc.observer = self.table.observe if self.table else None

    def leave(self) -> None:
        self.seat(None)
        self.match = None

    def play(
        self,
        name: str,
        match: Match | None = None,
        secret: str | None = None,
        seed: str | None = None,
    ) -> None:
        typed = name == "breaker" or (match is not None and match.opponent == "friend")
        if secret is not None and seed is not None:
            raise CalcError("give a secret or a seed, not both")
        if typed and (secret is not None or seed is not None):
            raise CalcError("in this game a player thinks of the code; give no secret or seed")
        if match and (name == "breaker" or (match.opponent == "calculator" and name != "logika")):
            raise CalcError(
                "a match is played at a codemaker's game; against the calculator, at logika"
            )
        if match and match.rounds % 2:
            raise CalcError("a fair match has an even number of rounds")
        check_start(Round(name).game, secret, seed, self.tr)
        self.match, self.finished = match, None
        self.next_round(name, secret, seed)

    def next_round(self, name: str, secret: str | None = None, seed: str | None = None) -> None:
        match, tr = self.match, self.tr
        if match:
            facts = {
                "number": len(match.costs) + 1,
                "rounds": match.rounds,
                "name": self.players[match.breaker],
            }
            self.say([("bold", tr("Round {number} of {rounds}. Codebreaker: {name}.", **facts))])
            if match.opponent == "friend":
                secret = ""
            elif match.breaker:
                name = "breaker"
        round = Round(name)
        if not match or len(match.costs) < (1 if match.opponent == "friend" else 2):
            self.state_rules(round)
        self.peeking = False
        self.seat(round)
        assert self.table
        self.table.begin(secret, seed)
        self.prompt_for_secret()

    def prompt_for_secret(self) -> None:
        if self.match and self.wants_secret:
            maker = self.players[1 - self.match.breaker]
            self.say(self.tr("{name}, type your secret code. It will not be shown.", name=maker))

    @property
    def players(self) -> tuple[str, str]:
        if self.match and self.match.opponent == "friend":
            return self.tr("Player 1"), self.tr("Player 2")
        return self.tr("You"), self.tr("Calculator")

    def state_rules(self, round: Round) -> None:
        tr, game = self.tr, round.game
        repeats = tr("repeats allowed") if game.repeats else tr("all different")
        pins = tr("● black: right digit, right place.  ○ white: right digit, wrong place.")
        if round.calculator_breaks:
            aim = (
                "Think of a code: {pegs} digits, {first}-{last}, {repeats}. The calculator guesses."
            )
            how = tr(
                "Answer with blacks and whites, like 2.1, or as a row, like 110. See also: help"
            )
        else:
            aim = "Break the hidden code: {pegs} digits, {first}-{last}, {repeats}."
            example = ("112233" if game.repeats else "123456")[: game.pegs]
            how = tr(
                "Type a guess, like {example}. Or: hint, give up, new, help, quit.", example=example
            )
        for line in (tr(aim, repeats=repeats, **game.facts), pins, how):
            self.say(line)

    def report(self) -> None:
        """After each line, whatever it was."""
        if self.table and self.table.report(self.coaching):
            self.conclude(self.table.round)

    def recap(self) -> None:
        """Where things stand, for a player who comes back."""
        assert self.table
        round = self.table.round
        if self.match:
            self.show_score(self.match)
        if round.phase == "playing":
            self.state_rules(round)
        self.table.draw()
        if round.calculator_breaks and round.phase == "playing":
            self.table.ask()
        self.prompt_for_secret()

    def conclude(self, round: Round) -> None:
        self.finished, match, tr = round, self.match, self.tr
        if not match or match.over:
            self.say(tr("Type new for another game, or review to look back."))
            return
        match.costs.append(round.cost)
        self.show_score(match)
        if not match.over:
            self.next_round(match.game)
        elif match.totals[0] == match.totals[1]:
            self.say([("bold", tr("The match is a draw."))])
        else:
            winner = self.players[match.totals[1] < match.totals[0]]
            self.say([("bold", tr("The match is over. Winner: {name}.", name=winner))])

    def show_score(self, match: Match) -> None:
        scores = ", ".join(
            f"{name} {total}" for name, total in zip(self.players, match.totals, strict=True)
        )
        self.say(self.tr("Guesses so far (fewer is better): {scores}.", scores=scores))
