"""Telling a player what happens in a game."""

from collections.abc import Callable

from ..asm.keys import as_shown
from ..language import tr
from .board import Line, board, in_words, legend, pegs, row_line
from .driver import Driver
from .record import Match, Round


class Narrator:
    def __init__(self, say: Callable[[Line | str], None]) -> None:
        self.say = say
        self.names: list[str] = []  # of the players, if they gave any
        self.board_in_view = False  # a screen shows it, so it need not be printed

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
        if not self.board_in_view:
            self.say(
                [("", f"{tr('keys')}  {as_shown(keys):22} "), ("class:display", f"[{display:13}]")]
            )

    def opening(self, round: Round) -> None:
        game = round.game
        repeats = tr("repeats allowed") if game.repeats else tr("all different")
        facts = {"repeats": repeats, **game.facts}
        example = ("112233" if game.repeats else "123456")[: game.pegs]
        if round.player_answers:
            self.say(tr("Think of a code: {pegs} digits, {first}-{last}, {repeats}.", **facts))
            if round.mode == "solver":
                self.say(tr("The solver guesses. It is the reference engine, not the calculator."))
            else:
                self.say(tr("The calculator guesses."))
            how = tr(
                "Answer with blacks and whites, like 2.1, or as a row, like 110. See also: help"
            )
        elif round.mode == "message":
            self.say(
                tr("Break your friend's code: {pegs} digits, {first}-{last}, {repeats}.", **facts)
            )
            how = tr(
                "Type a guess, like {example}, and send it. Then type the answer that comes back.",
                example=example,
            )
        else:
            self.say(
                tr("Break the hidden code: {pegs} digits, {first}-{last}, {repeats}.", **facts)
            )
            how = tr(
                "Type a guess, like {example}. Or: rules, hint, give up, new, help, quit.",
                example=example,
            )
        self.say(legend())
        self.say(how)

    def board(self, round: Round) -> None:
        if not self.board_in_view:
            for line in board(round):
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
        elif round.guess and round.mode != "codemaker":
            asked = (
                tr("Send it. What is the answer?")
                if round.mode == "message"
                else tr("Blacks and whites?")
            )
            self.say([("", f"{len(round.rows) + 1:3}  "), *pegs(round.guess), ("", f"  {asked}")])

    def ending(self, round: Round) -> None:
        count = len(round.rows)
        if round.phase == "lost":
            if not round.gave_up:
                self.announce(tr("No rows are left."))
            if round.secret:
                self.say([("", tr("The code was") + " "), *pegs(round.secret)])
            elif round.gave_up:
                self.say(tr("The game is abandoned."))
        elif round.mode == "breaker":
            self.announce(tr("The calculator broke your code. Guesses: {count}.", count=count))
        elif round.mode == "solver":
            self.announce(tr("The solver broke your code. Guesses: {count}.", count=count))
        else:
            self.announce(tr("You broke the code! Guesses: {count}.", count=count))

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
        if match.totals[0] == match.totals[1]:
            self.announce(tr("The match is a draw."))
        else:
            winner = self.players(match)[1 if match.totals[1] < match.totals[0] else 0]
            self.announce(tr("The match is over. Winner: {name}.", name=winner))
