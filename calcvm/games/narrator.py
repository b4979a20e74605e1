"""Telling the player what happens in a game."""

from collections.abc import Callable

from ..asm.keys import localize_keys
from ..language import capitalised, in_russian, tr
from .board import (
    VISIBLE_ROWS,
    Line,
    draw_black_legend,
    draw_last_rows,
    draw_pegs,
    draw_white_legend,
)
from .driver import Driver, describe_conflict
from .record import Match, Round


class Narrator:
    """Puts the state of a round or a match into words, and prints them through `say`."""

    def __init__(
        self, say: Callable[[Line | str], None], is_board_on_screen: Callable[[], bool]
    ) -> None:
        self.say = say
        # Whether a screen has the board and the calculator in view, so they need not be printed.
        self.is_board_on_screen = is_board_on_screen
        self.names: list[str] = []  # of the players, if they gave any

    def announce(self, text: str) -> None:
        """Print a line in bold."""
        self.say([("bold", text)])

    def player_names(self, match: Match | None) -> tuple[str, str]:
        """Return the names of the two players, with defaults such as "You" for any not given.

        Without a match, the players are taken to be two friends. The names are as they stand in
        mid-sentence, where a Russian default has no capital.
        """
        if match is None or match.opponent == "friend":
            defaults = [tr("Player 1"), tr("Player 2")]
            names = self.names + defaults[len(self.names) :]
            return names[0], names[1]
        player = self.names[0] if self.names else tr("You")
        opponent = tr("Solver") if match.opponent == "solver" else tr("Calculator")
        return player, opponent

    def opening_name(self, match: Match, player: int) -> str:
        """Return the name of player 0 or 1 as it opens a sentence. A given name is unchanged."""
        name = self.player_names(match)[player]
        return name if name in self.names else capitalised(name)

    # A round.

    def introduce(self, driver: Driver) -> None:
        """Print a round's introduction: the task, the opponent, the pins' legend, how to move."""
        game = driver.round.game
        repeats = tr("repeats allowed") if game.repeats else tr("all different")
        example_digits = "112233" if game.repeats else "123456"
        self.say(tr(driver.task_phrase, repeats=repeats, **game.facts))
        if driver.opponent_phrase:
            self.say(tr(driver.opponent_phrase))
        self.say(draw_black_legend() + draw_white_legend())
        self.say(tr(driver.how_to_play_phrase, example=example_digits[: game.pegs]))

    def show_keys(self, keys: str, display: str) -> None:
        """Print the keys that were pressed and the display after them, unless a screen has both."""
        if self.is_board_on_screen():
            return
        pressed = f"{tr('keys')}  {localize_keys(keys):22} "
        self.say([("", pressed), ("class:display", f"[{display:13}]")])

    def show_board(self, round: Round, rows: int = VISIBLE_ROWS) -> None:
        """Print the board's last `rows` rows, unless a screen has the board in view.

        The limit keeps a move in a long game as fast as one in a short game.
        """
        if not self.is_board_on_screen():
            for line in draw_last_rows(round, rows):
                self.say(line)

    def ask_for_answer(self, driver: Driver) -> None:
        """Ask the player to correct conflicting rows, or else to answer any guess that waits.

        Print nothing unless the round is in play.
        """
        round = driver.round
        if round.phase != "playing":
            return
        if row_numbers := driver.conflicting_rows():
            if not round.secret:  # with the player's own code, the wrong row has been named already
                self.explain_conflict(row_numbers, last_row=len(round.rows))
        elif round.guess and driver.question_phrase:
            self.ask_about_guess(round, tr(driver.question_phrase))

    def ask_about_guess(self, round: Round, question: str) -> None:
        """Print the waiting guess and the question. With the board in view, ask only at first."""
        if not self.is_board_on_screen():
            number = f"{len(round.rows) + 1:3}  "
            self.say([("", number), *draw_pegs(round.guess), ("", f"  {question}")])
        elif not round.rows:
            self.say(question)

    def explain_conflict(self, row_numbers: list[int], last_row: int) -> None:
        """Print which rows no code fits, and how to correct one, with `last_row` as the example."""
        self.announce(describe_conflict(row_numbers))
        if self.is_board_on_screen():
            self.say(tr("Click a row's pins to correct them."))
        else:
            self.say(tr("Correct one: fix {row} 2.1 sets the answer in row {row}.", row=last_row))
        self.say(tr("Or type the code itself, to see which answer is wrong."))

    def announce_end_of_round(self, driver: Driver, match: Match | None) -> None:
        """Print who broke the code and in how many guesses, or that the round was lost."""
        round = driver.round
        guesses = len(round.rows)
        if round.phase == "lost":
            self.announce_loss(round)
        elif match and match.opponent == "friend":
            name = self.opening_name(match, match.guesser)
            self.announce(
                tr("{name} broke the code! Guesses: {count:|}.", name=name, count=guesses)
            )
        else:
            self.announce(tr(driver.victory_phrase, count=guesses))

    def announce_loss(self, round: Round) -> None:
        """Print that the rows ran out, unless the player gave up, and the secret if it is known.

        A round that was given up with no known secret is announced as abandoned.
        """
        if not round.gave_up:
            self.announce(tr("No rows are left."))
        if round.secret:
            self.say([("", tr("The code was") + " "), *draw_pegs(round.secret)])
        elif round.gave_up:
            self.say(tr("The game is abandoned."))

    # A match.

    def describe_turn(self, match: Match, round: Round) -> str:
        """Return whose turn it is, such as "Ann hides a code", "Bob guesses" or "You guess"."""
        names = self.player_names(match)
        if round.phase == "hiding":
            return tr("{name} hides a code", name=names[match.hider])
        if names[match.guesser] == tr("You"):
            return tr("You guess")
        return tr("{name} guesses", name=names[match.guesser])

    def describe_next_turn(self, match: Match, round: Round) -> str:
        """Return whose turn comes after a finished round, such as "Next: Ann hides a code"."""
        turn = self.describe_turn(match, round)
        if in_russian():  # there it starts with a verb, and not with a name
            turn = turn[0].lower() + turn[1:]
        return tr("Next: {turn}", turn=turn)

    def announce_turn(self, match: Match, round: Round) -> None:
        """Print whose turn it is, in bold."""
        self.announce(f"{self.describe_turn(match, round)}.")

    def announce_round(self, match: Match, round: Round) -> None:
        """Print the number of the round that is starting, and whose turn it is, in bold."""
        heading = tr(
            "Round {number} of {rounds}. {turn}.",
            number=match.round_number,
            rounds=match.rounds,
            turn=self.describe_turn(match, round),
        )
        self.announce(heading)

    def score_lines(self, match: Match) -> list[str]:
        """Return a line for each player: the name, the total of guesses, and any count of helps."""
        lines = []
        for player, (total, helps) in enumerate(zip(match.totals, match.helps, strict=True)):
            name = self.opening_name(match, player)
            line = tr("{name}: {count:guess|guesses}", name=name, count=total)
            if helps:
                helped = tr("helped {count:time|times}", count=helps)
                line += f" ({helped})"
            lines.append(line)
        return lines

    def show_score(self, match: Match) -> None:
        """Print a heading, and then both players' scores on one line."""
        first, second = self.score_lines(match)
        self.say(tr("The score so far; fewer guesses win."))
        self.say(f"{first}. {second}.")

    def announce_winner(self, match: Match) -> None:
        """Print who has won the match, by making fewer guesses, or that it is a draw."""
        first_total, second_total = match.totals
        if first_total == second_total:
            self.announce(tr("The match is a draw."))
            return
        first_name, second_name = self.player_names(match)
        winner = first_name if first_total < second_total else second_name
        if winner == tr("You"):
            self.announce(tr("The match is over. You win!"))
        else:
            self.announce(tr("The match is over. Winner: {name}.", name=winner))
