"""`calcvm solve`: suggest the next guess at a real board, or play against every secret."""

from argparse import Namespace

from ..errors import CalcError, quoted
from ..games.words import game_named, parse_code_digits
from ..language import tr
from ..logika.rules import GAMES, Answer, Game
from ..logika.solver import STRATEGIES, ContradictionError, play_every_secret, solve
from ..output import print_warning, progress_bar, say, say_json
from .options import Parser


def options(parser: Parser) -> None:
    """Add the arguments of `calcvm solve` to the parser."""
    parser.add_argument("words", nargs="*", metavar="[GAME] GUESS=B.W", help="11223=2.1")
    strategy_help = tr("(default: {value})", value="knuth")
    parser.add_argument("--strategy", choices=STRATEGIES, default="knuth", help=strategy_help)
    parser.add_flag("--all", tr("play every secret and count the guesses"))
    parser.add_text("--opening", "CODE", tr("the first guess, for --all"))
    parser.add_json()


def main(options: Namespace) -> int:
    """Print the next guess, or with --all the results against every secret, and return 0."""
    game, rows = split_game_and_rows(options.words)
    if options.all and rows:
        raise CalcError(tr("--all plays whole games; give its first guess with --opening"))
    if options.opening is not None and not options.all:
        raise CalcError(tr("--opening goes with --all"))
    if options.all:
        play_and_report_every_secret(game, options)
    else:
        print_advice(game, rows, options)
    return 0


def split_game_and_rows(words: list[str]) -> tuple[Game, list[str]]:
    """Return the game that the first word names (by default logika), and the GUESS=B.W words."""
    if words and "=" not in words[0]:
        return game_named(words[0]), words[1:]
    return GAMES["logika"], words


def print_advice(game: Game, rows: list[str], options: Namespace) -> None:
    """Print the solver's next guess after these GUESS=B.W rows, and how many codes remain."""
    history = [parse_row(game, row) for row in rows]
    try:
        advice = solve(game, history, options.strategy)
    except ContradictionError as error:
        raise CalcError(describe_contradiction(error.rows, rows)) from None
    if options.json:
        say_json(advice._asdict())
        return
    remaining = tr("codes still possible: {count:,}", count=advice.remaining)
    say(f"{advice.guess}   ({remaining})")
    if not advice.full_search:
        say(tr("This was not the full search."))


def describe_contradiction(numbers: list[int], rows: list[str]) -> str:
    """Return a message that no code fits the rows with these numbers (from 1), quoting each."""
    names = [tr("row {number} ({row})", number=number, row=rows[number - 1]) for number in numbers]
    listed = tr(" and ").join(names)
    return tr("the answers contradict each other: no code fits {rows}", rows=listed)


def parse_code(game: Game, text: str) -> str:
    """Return the digits of a code written in digits or colours' names. Raise if it is invalid."""
    code = parse_code_digits(text) or text
    game.check(code)
    return code


def parse_row(game: Game, word: str) -> tuple[str, Answer]:
    """Parse a word such as 11223=2.1 into a guess and its answer. Raise if either is invalid.

    An answer of just 0 prints a warning, since it means one white pin; "no pins" is 0.0.
    """
    guess, _, pins = word.partition("=")
    answer = game.answer(pins)
    if answer is None:
        message = tr("{word} has no possible answer", word=quoted(word))
        raise CalcError(message, tr("write blacks.whites, as in =2.1"))
    if pins.strip() == "0":
        print_warning(tr("0 is read as one white pin. No pins at all is 0.0."))
    return parse_code(game, guess), answer


def play_and_report_every_secret(game: Game, options: Namespace) -> None:
    """Play the solver against every secret, and print how many guesses it needed."""
    if options.opening is None:
        opening = solve(game, [], options.strategy).guess
    else:
        opening = parse_code(game, options.opening)
    with progress_bar(game.size) as bar:
        by_length = play_every_secret(game, options.strategy, opening, on_win=bar.update)
    total = sum(length * count for length, count in enumerate(by_length, 1))
    worst = len(by_length)
    if options.json:
        say_json({"total": total, "worst": worst, "by_length": by_length, "opening": opening})
        return
    title = tr("opening {code}: {count:game|games}", code=opening, count=game.size)
    summary = tr(
        "total {total:guess|guesses}, {mean:.3f} on average, worst {worst}",
        total=total,
        mean=total / game.size,
        worst=worst,
    )
    lengths = tr("games by length: {counts}", counts=", ".join(map(str, by_length)))
    say(f"{game.name}, {options.strategy}, {title}", summary, lengths)
