"""The lines above the board: the game's name, a match's score, and a finished round's result."""

from functools import lru_cache

from ...errors import CalcError, printable
from ...formats.bundled import program_title
from ...games import stats
from ...games.host import Host
from ...games.record import Match, Round, is_friends_match
from ...language import capitalised, in_russian, tr
from ...logika.rules import Game
from ..wrapping import wrap_text
from .drawing import FAINT, NEXT, TITLE, Fragments

WIN = "class:pane.win"


def heading_rows(host: Host, round: Round, width: int) -> list[Fragments]:
    """Return the title, and in a match the score and the turn."""
    rows = [title_row(host, round, width)]
    if host.match:
        for score in host.narrator.score_lines(host.match):
            rows += [[("", f" {text}")] for text in wrap_text(printable(score), width - 1)]
        rows.append([(NEXT, f" {printable(turn_text(host, host.match, round))}")])
    return rows


def title_row(host: Host, round: Round, width: int) -> Fragments:
    """Return the game's capitalised name and, if it fits, its size, such as "5 of 1-8"."""
    title = " " + capitalised(printable(program_title(host.program)))
    if in_russian():
        title = title.replace("-", " ")
    size = "  " + tr("{pegs:|} of {first}-{last}", **round.game.facts)
    if len(title) + len(size) > width:
        return [(TITLE, title)]
    return [(TITLE, title), (FAINT, size)]


def turn_text(host: Host, match: Match, round_in_view: Round) -> str:
    """Return whose turn it is (or is next, after a finished round), or that the match is over."""
    assert host.round
    if match.is_over:
        return tr("The match is over")
    if round_in_view.is_over:
        return host.narrator.describe_next_turn(match, host.round)
    return host.narrator.describe_turn(match, host.round)


def result_row(host: Host, round: Round, width: int) -> Fragments:
    """Return a banner with a finished round's result."""
    if round.phase == "lost":
        return [(NEXT, tr("The code was not broken").center(width))]
    return [(WIN, describe_win(host, round).center(width))]


def describe_win(host: Host, round: Round) -> str:
    """Return the count of guesses and, if the guesser was the only player, their best so far."""
    count = len(round.rows)
    if round.player_answers or round.relayed or is_friends_match(host.match):
        return tr("Broken in {count:guess|guesses}", count=count)
    best = fewest_guesses_in_other_games(round.game, host.game_id)
    if best is None:
        return tr("Won in {count:|}: your first win!", count=count)
    if count < best:
        return tr("Won in {count:|}! Your best was {best}", count=count, best=best)
    return tr("Won in {count:|}; your best is {best}", count=count, best=best)


@lru_cache(maxsize=1)  # so that the file is not read for every frame
def fewest_guesses_in_other_games(game: Game, game_id: str) -> int | None:
    """Return the player's best win at this variant, outside the game with this id; or None."""
    try:
        results = stats.read_results()
    except CalcError:  # recording the game has warned of it already
        return None
    wins = [result for result in results if result.won and result.game == game]
    return min(
        (win.guesses for win in wins if not str(win.round_id).startswith(game_id)), default=None
    )
