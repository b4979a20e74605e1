"""Telling a player what happens in a game."""

from collections.abc import Callable

from ..asm.keys import as_shown
from ..language import tr
from .board import USUAL_ROWS, Line, in_words, last_rows, legend, pegs, row_line
from .driver import Driver
from .record import Match, Round


class Narrator:
    def __init__(self, say: Callable[[Line | str], None], shows_board: Callable[[], bool]) -> None:
        self.say = say
        self.shows_board = shows_board  # a screen may, so that it need not be printed
        self.names: list[str] = []  # of the players, if they gave any

    def announce(self, text: str) -> None:
        self.say([("bold", text)])

    def players(self, match: Match | None) -> tuple[str, str]:
        opponent = match.opponent if match else "friend"
        if opponent == "friend":
            usual: list[str] = [tr("Player 1"), tr("Player 2")]
            names = self.names + usual[len(self.names) :]
            return names[0], names[1]
        rival = tr("Solver") if opponent == "solver" else tr("Calculator")
        return self.names[0] if self.names else tr("You"), rival

    def keys(self, keys: str, display: str) -> None:
        if not self.shows_board():
            self.say(
                [("", f"{tr('keys')}  {as_shown(keys):22} "), ("class:display", f"[{display:13}]")]
            )

    def opening(self, driver: Driver) -> None:
        game = driver.round.game
        repeats = tr("repeats allowed") if game.repeats else tr("all different")
        self.say(tr(driver.task, repeats=repeats, **game.facts))
        if driver.opponent:
            self.say(tr(driver.opponent))
        self.say(legend())
        self.say(tr(driver.how, example=("112233" if game.repeats else "123456")[: game.pegs]))

    def turn(self, match: Match, round: Round) -> str:
        players = self.players(match)
        if round.phase == "hiding":
            return tr("{name} hides a code", name=players[1 - match.breaker])
        if players[match.breaker] == tr("You"):
            return tr("You guess")
        return tr("{name} guesses", name=players[match.breaker])

    def board(self, round: Round, rows: int = USUAL_ROWS) -> None:
        """Only its last rows, so that a long game is no slower than a short one."""
        if not self.shows_board():
            for line in last_rows(round, rows):
                self.say(line)
        elif round.rows:
            self.say(
                [
                    *row_line(len(round.rows), round.rows[-1])[:-1],
                    ("", f"  {in_words(round.rows[-1].answer)}"),
                ]
            )

    def question(self, driver: Driver) -> None:
        round = driver.round
        if round.phase != "playing":
            return
        if rows := ", ".join(map(str, driver.conflict())):
            self.announce(tr("No code fits these rows together: {rows}.", rows=rows))
            self.say(
                tr("Correct one: fix {row} 2.1 sets the answer in row {row}.", row=len(round.rows))
            )
            self.say(tr("Or type the code itself, to see which answer is wrong."))
        elif round.guess and driver.question:
            number, asked = f"{len(round.rows) + 1:3}  ", f"  {tr(driver.question)}"
            self.say([("", number), *pegs(round.guess), ("", asked)])

    def ending(self, driver: Driver, match: Match | None) -> None:
        round = driver.round
        if round.phase == "lost":
            if not round.gave_up:
                self.announce(tr("No rows are left."))
            if round.secret:
                self.say([("", tr("The code was") + " "), *pegs(round.secret)])
            elif round.gave_up:
                self.say(tr("The game is abandoned."))
        elif match and match.opponent == "friend":
            values = {"name": self.players(match)[match.breaker], "count": len(round.rows)}
            self.announce(tr("{name} broke the code! Guesses: {count:|}.", **values))
        else:
            self.announce(tr(driver.victory, count=len(round.rows)))

    def score_lines(self, match: Match) -> list[str]:
        lines: list[str] = []
        for name, total, helps in zip(self.players(match), match.totals, match.helps, strict=True):
            line: str = tr("{name}: {count:guess|guesses}", name=name, count=total)
            helped = tr("helped {count:time|times}", count=helps)
            lines.append(f"{line} ({helped})" if helps else line)
        return lines

    def score(self, match: Match) -> None:
        first, second = self.score_lines(match)
        self.say(tr("The score so far; fewer guesses win."))
        self.say(f"{first}. {second}.")

    def result(self, match: Match) -> None:
        winner = self.players(match)[1 if match.totals[1] < match.totals[0] else 0]
        if match.totals[0] == match.totals[1]:
            self.announce(tr("The match is a draw."))
        elif winner == tr("You"):
            self.announce(tr("The match is over. You win!"))
        else:
            self.announce(tr("The match is over. Winner: {name}.", name=winner))
