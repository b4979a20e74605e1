"""Advice from the reference engine, given only when asked for."""

from collections.abc import Iterator

from ..language import tr
from ..logika.rules import Game, score
from .board import Line, in_words, legend, row_line
from .record import Round, Row
from .words import colour_list, has_hole

FEW = 16  # codes, which `left` lists


def example_of(game: Game) -> tuple[str, str]:
    """A secret and a guess that earn both kinds of pin."""
    if game.repeats:
        return "123344"[: game.pegs], "131256"[: game.pegs]
    return "1234", "1356"


def rules(round: Round) -> list[Line | str]:
    game, (secret, guess) = round.game, example_of(round.game)
    answer = score(secret, guess)
    sentences = [
        tr(
            "The code is {pegs} pegs. Each has a colour, written as a digit: {colours}.",
            pegs=game.pegs,
            colours=colour_list(game),
        ),
        tr("A colour may repeat.") if game.repeats else tr("No colour repeats."),
        tr("9 is an empty hole, and scores like any colour.") if has_hole(game) else "",
        tr("Each guess earns pins, and each peg counts once. All black wins."),
        tr("There are only {count:row|rows}.", count=round.limit) if round.limit else "",
    ]
    example = tr(
        "If the code is {secret}, the guess {guess} earns {pins}: its first peg is in place, and "
        "the whites are for right colours in wrong places. Pins do not say which peg they are for.",
        secret=secret,
        guess=guess,
        pins=in_words(answer),
    )
    return [
        " ".join(filter(None, sentences)),
        legend()[:2],
        legend()[2:],
        example,
        row_line(1, Row(guess, *answer)),
        tr(
            "A row ends with its answer twice. {answer} is blacks.whites, and {message} is the "
            "same "
            "for a message: a 1 for each black and a 0 for each white.",
            answer=str(answer),
            message=answer.message,
        ),
        tr(
            "The indicator shows blacks.whites too. It writes 0.1 as 1. -01, which is 1 with the "
            "point moved left. A win shows minus the number of guesses: -4. is a win in four."
        ),
    ]


def hint(round: Round) -> list[str]:
    from ..logika.solver import solve  # numpy takes a moment

    guess, count, full_search = solve(round.game, round.history)
    lines: list[str] = [tr("Try {guess}. Codes still possible: {count}.", guess=guess, count=count)]
    return lines if full_search else [*lines, tr("This was not the full search.")]


def left(round: Round) -> list[str]:
    from ..logika.codes import codes_of

    codes = codes_of(round.game)
    possible = codes.possible(round.history)
    listed = " ".join(map(codes.text, possible)) if len(possible) <= FEW else ""
    return [
        tr("Codes still possible: {count}.", count=len(possible)),
        *filter(None, [listed]),
    ]


def nudge(round: Round) -> list[str]:
    """One fact, and the next one next time."""
    known = list(facts(round))
    if not known:
        return [tr("Nothing simple follows from the rows yet.")]
    round.nudges += 1
    return [known[(round.nudges - 1) % len(known)]]


def facts(round: Round) -> Iterator[str]:
    """What is true of every code that is still possible. None of it puts a peg in its place."""
    from ..logika.codes import codes_of

    game, codes = round.game, codes_of(round.game)
    possible = codes.possible(round.history)
    places = {digit: codes.colours[:, possible] == at for at, digit in enumerate(game.digits)}
    counts = {digit: where.sum(0) for digit, where in places.items()}
    for digit, count in counts.items():
        if count.min() > 1:
            yield tr("The code has {digit} more than once.", digit=digit)
        elif count.min() == 1:
            yield tr("The code has a {digit} in it.", digit=digit)
    for digit, count in counts.items():
        if count.max() == 0:
            yield tr("The code has no {digit}.", digit=digit)
    if game.repeats and codes.repeated[possible].min():
        yield tr("Some colour is in the code more than once.")
    for digit, where in places.items():
        for place in range(game.pegs):
            if counts[digit].max() and not where[place].any():
                yield tr("Peg {place} is not a {digit}.", place=place + 1, digit=digit)
    for digit, count in counts.items():
        if game.repeats and count.max() == 1:
            yield tr("The code has {digit} once at most.", digit=digit)


def contradicted(code: str, rows: list[Row]) -> list[int]:
    """The rows that would read otherwise if this were the code."""
    return [number for number, row in enumerate(rows, 1) if score(code, row.guess) != row.answer]


def warning(round: Round) -> list[str]:
    """Why the last guess could not have been the secret, if it could not."""
    *earlier, last = round.rows
    if rows := ", ".join(map(str, contradicted(last.guess, earlier))):
        return [
            tr(
                "Coach: {guess} could not win. It contradicts these rows: {rows}.",
                guess=last.guess,
                rows=rows,
            )
        ]
    return []


def slips(round: Round, code: str) -> list[str]:
    """Where a player's answers are wrong, given their code."""
    lines: list[str] = []
    for number in contradicted(code, round.rows):
        row = round.rows[number - 1]
        values = {"number": number, "guess": row.guess, "right": score(code, row.guess)}
        lines.append(
            tr(
                "Row {number}: {guess} earns {right}, not {given}. Type fix {number} {right}",
                given=row.answer,
                **values,
            )
        )
    return lines or [tr("Every answer is right for that code.")]


def verdict(own: int, best: int) -> str:
    """By the most codes that the guess could leave, beside the solver's."""
    if own <= best:
        return tr("best")
    if own <= 1.3 * best:
        return tr("good")
    return tr("fair") if own <= 2 * best else tr("weak")


def review(round: Round) -> list[str]:
    from ..logika.solver import solve, worst_case

    titles = [tr("codes"), tr("guess") + " ", tr("answer"), tr("worst"), tr("solver"), tr("worst")]
    table = [["", *titles, ""]]
    notes = [tr("Worst: the most codes that the guess could have left possible.")]
    for number, row in enumerate(round.rows, 1):
        before = round.history[: number - 1]
        advice = solve(round.game, before)
        own, best = (worst_case(round.game, before, guess) for guess in (row.guess, advice.guess))
        mark = "*" if contradicted(row.guess, round.rows[: number - 1]) else " "
        word = tr("the code") if row.answer == round.game.win else verdict(own, best)
        cells = (
            number,
            advice.remaining,
            row.guess + mark,
            row.answer,
            own,
            advice.guess,
            best,
            word,
        )
        table.append(list(map(str, cells)))
        if mark == "*":
            notes.append(tr("* This guess could not have been the code."))
        if not advice.full_search:
            notes.append(tr("This was not the full search."))
    lines = ["{:>2}{:>7}{:>8}{:>7}{:>8}{:>9}{:>8}  {}".format(*cells).rstrip() for cells in table]
    return lines + list(dict.fromkeys(notes))
