"""Advice from the reference engine, given only when asked for."""

from ..logika.rules import History, score
from .language import Language
from .record import Round


def hint(round: Round, tr: Language) -> list[str]:
    from ..logika.solver import solve  # numpy takes a moment

    guess, count, full_search = solve(round.game, round.history)
    lines = [tr("Try {guess}. Codes still possible: {count}.", guess=guess, count=count)]
    return lines if full_search else [*lines, tr("This was not the full search.")]


def left(round: Round, tr: Language) -> list[str]:
    from ..logika.solver import remaining

    return [tr("Codes still possible: {count}.", count=remaining(round.game, round.history))]


def conflicting_rows(round: Round, history: History) -> str:
    from ..logika.solver import conflict

    return ", ".join(map(str, conflict(round.game, history)))


def warning(round: Round, tr: Language) -> list[str]:
    """Why the last guess could not have been the secret, if it could not."""
    *earlier, last = round.rows
    rows = [
        str(n) for n, row in enumerate(earlier, 1) if score(last.guess, row.guess) != row.answer
    ]
    phrase = "Coach: {guess} could not win. It contradicts these rows: {rows}."
    return [tr(phrase, guess=last.guess, rows=", ".join(rows))] if rows else []


def review(round: Round, tr: Language) -> list[str]:
    from ..logika.solver import solve, worst_case

    titles = [tr("codes"), tr("guess"), tr("answer"), tr("at worst"), tr("solver"), tr("at worst")]
    table, note = [["", *titles]], ""
    for number, row in enumerate(round.rows, 1):
        before = round.history[: number - 1]
        advice = solve(round.game, before)
        own, best = (worst_case(round.game, before, guess) for guess in (row.guess, advice.guess))
        cells = (number, advice.remaining, row.guess, row.answer, own, advice.guess, best)
        table.append(list(map(str, cells)))
        note = note if advice.full_search else tr("This was not the full search.")
    lines = [f"{first:>3}" + "".join(f"{cell:>11}" for cell in rest) for first, *rest in table]
    legend = tr("At worst: the most codes that the guess could have left possible.")
    return [*lines, legend, *filter(None, [note])]
