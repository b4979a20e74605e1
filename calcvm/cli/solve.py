"""`calcvm solve`: options in, advice out."""

from argparse import Namespace

from ..errors import CalcError, quoted
from ..games.words import code_in, game_named
from ..language import tr
from ..logika.rules import GAMES, Answer, Game
from ..logika.solver import STRATEGIES, ContradictionError, play_all, solve
from ..output import caution, progress_bar, say, say_json
from .options import Parser


def options(parser: Parser) -> None:
    parser.add_argument("words", nargs="*", metavar="[GAME] GUESS=B.W", help="11223=2.1")
    help = tr("(default: {value})", value="knuth")
    parser.add_argument("--strategy", choices=STRATEGIES, default="knuth", help=help)
    parser.flag("--all", tr("play every secret and count the guesses"))
    parser.text("--opening", "CODE", tr("the first guess, for --all"))
    parser.json()


def main(options: Namespace) -> int:
    words: list[str] = options.words
    game = game_named(words.pop(0)) if words and "=" not in words[0] else GAMES["logika"]
    if options.all and words:
        raise CalcError(tr("--all plays whole games; give its first guess with --opening"))
    if options.opening is not None and not options.all:
        raise CalcError(tr("--opening goes with --all"))
    if options.all:
        return every_secret(game, options)
    try:
        advice = solve(game, [row(game, word) for word in words], options.strategy)
    except ContradictionError as error:
        rows = [tr("row {number} ({row})", number=n, row=words[n - 1]) for n in error.rows]
        message = tr(
            "the answers contradict each other: no code fits {rows}", rows=tr(" and ").join(rows)
        )
        raise CalcError(message) from None
    if options.json:
        say_json(advice._asdict())
        return 0
    say(f"{advice.guess}   ({tr('codes still possible: {count:,}', count=advice.remaining)})")
    if not advice.full_search:
        say(tr("This was not the full search."))
    return 0


def code_of(game: Game, text: str) -> str:
    code = code_in(text) or text
    game.check(code)
    return code


def row(game: Game, word: str) -> tuple[str, Answer]:
    guess, _, pins = word.partition("=")
    answer = game.answer(pins)
    if answer is None:
        message = tr("{word} has no possible answer", word=quoted(word))
        raise CalcError(message, tr("write blacks.whites, as in =2.1"))
    if pins.strip() == "0":
        caution(tr("0 is read as one white pin. No pins at all is 0.0."))
    return code_of(game, guess), answer


def every_secret(game: Game, options: Namespace) -> int:
    opening = None if options.opening is None else code_of(game, options.opening)
    opening = opening or solve(game, [], options.strategy).guess
    with progress_bar(game.size) as bar:
        by_length = play_all(game, options.strategy, opening, bar.update)
    total, worst = sum(length * count for length, count in enumerate(by_length, 1)), len(by_length)
    if options.json:
        say_json({"total": total, "worst": worst, "by_length": by_length, "opening": opening})
        return 0
    title = tr("opening {code}: {count:game|games}", code=opening, count=game.size)
    values = {"total": total, "mean": total / game.size, "worst": worst}
    say(
        f"{game.name}, {options.strategy}, {title}",
        tr("total {total:guess|guesses}, {mean:.3f} on average, worst {worst}", **values),
        tr("games by length: {counts}", counts=", ".join(map(str, by_length))),
    )
    return 0
