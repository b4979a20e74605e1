"""`calcvm solve`: options in, advice out."""

from argparse import Namespace

from ..errors import CalcError, did_you_mean, quoted
from ..output import progress_bar, say, say_json
from .rules import GAMES, Answer, Game
from .solver import ContradictionError, play_all, solve


def main(options: Namespace) -> int:
    words: list[str] = options.words
    name = words.pop(0) if words and "=" not in words[0] else "logika"
    if name not in GAMES:
        hint = did_you_mean(name, GAMES, "the games are " + ", ".join(GAMES))
        raise CalcError(f"{quoted(name)} is not a game, nor a row like 11223=2.1; {hint}")
    game = GAMES[name]
    if options.all and words:
        raise CalcError("--all plays whole games; give its first guess with --opening")
    if options.opening is not None and not options.all:
        raise CalcError("--opening goes with --all")
    if options.all:
        return every_secret(game, options)
    try:
        advice = solve(game, [row(game, word) for word in words], options.strategy)
    except ContradictionError as error:
        rows = " and ".join(f"row {number} ({words[number - 1]})" for number in error.rows)
        raise CalcError(f"the answers contradict each other: no code fits {rows}") from None
    if options.json:
        say_json(advice._asdict())
    else:
        note = "" if advice.full_search else "; not the full search, which would take too long"
        say(f"{advice.guess}   (codes still possible: {advice.remaining:,}{note})")
    return 0


def checked(game: Game, code: str) -> str:
    if fault := game.fault(code):
        raise CalcError(f"{quoted(code)} is not a code. {fault.format_map(game.facts)}")
    return code


def row(game: Game, word: str) -> tuple[str, Answer]:
    guess, _, pins = word.partition("=")
    answer = game.answer(pins)
    if answer is None:
        raise CalcError(f"{quoted(word)} has no possible answer; write blacks.whites, as in =2.1")
    return checked(game, guess), answer


def every_secret(game: Game, options: Namespace) -> int:
    opening = None if options.opening is None else checked(game, options.opening)
    opening = opening or solve(game, [], options.strategy).guess
    with progress_bar(game.size, "games") as bar:
        by_length = play_all(game, options.strategy, opening, bar.update)
    total = sum(length * count for length, count in enumerate(by_length, 1))
    if options.json:
        say_json(
            {"total": total, "worst": len(by_length), "by_length": by_length, "opening": opening}
        )
    else:
        say(
            f"{game.name}, {options.strategy}, opening {opening}: {game.size:,} games",
            f"total {total:,} guesses, {total / game.size:.3f} on average, worst {len(by_length)}",
            f"games by length: {', '.join(map(str, by_length))}",
        )
    return 0
