"""Explanations and advice for a player, from the reference engine. None is given unasked.

The solver is imported inside the functions that use it, because numpy takes a moment to load.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..language import phrase, tr
from ..logika.rules import Answer, Game, score
from .board import (
    Line,
    describe_pins,
    draw_black_legend,
    draw_pegs_and_pins,
    draw_row,
    draw_white_legend,
)
from .record import Round, Row
from .words import has_empty_hole, list_colours

MAX_LISTED_CODES = 16  # more possible codes than this are only counted
# The grades of a review, by how many times the solver's worst case a guess may leave.
GOOD_RATIO = 1.3
FAIR_RATIO = 2
# Row number, possible codes, guess, answer, its worst case, solver's guess, its worst case, grade.
REVIEW_COLUMNS = "{:>2}{:>7}{:>8}{:>7}{:>8}{:>9}{:>8}  {}"
ABOUT_THE_INDICATOR = phrase(
    "The indicator shows blacks.whites too. It writes 0.1 as 1. -01, which is 1 with the "
    "point moved left. A win shows minus the number of guesses: -4. is a win in four."
)


class ColourFacts(NamedTuple):
    """What all the codes that are still possible have in common, about one colour."""

    digit: str
    min_count: int  # of its pegs in a code
    max_count: int
    excluded_places: list[int]  # where no code has it, counted from 1


class GuessReview(NamedTuple):
    """One row of a finished round, beside what the solver would have guessed there."""

    number: int
    row: Row
    codes_before: int  # that were still possible before the guess
    could_win: bool  # the guess was one of those codes
    worst_case: int  # the most codes that the guess could have left
    solver_guess: str
    solver_worst_case: int
    full_search: bool


# The rules.


def explain_rules(round: Round, is_on_screen: bool) -> list[Line | str]:
    """Return paragraphs and board lines that explain the round's game, with a worked example."""
    secret, guess = example_secret_and_guess(round.game)
    answer = score(secret, guess)
    example = tr(
        "If the code is {secret}, the guess {guess} earns {pins}: its first peg is in place, and "
        "the whites are for right colours in wrong places. Pins do not say which peg they are for.",
        secret=secret,
        guess=guess,
        pins=describe_pins(answer),
    )
    row = Row(guess, answer.blacks, answer.whites)
    return [
        summarise_rules(round),
        draw_black_legend(),
        draw_white_legend(),
        example,
        draw_pegs_and_pins(1, row) if is_on_screen else draw_row(1, row),
        *(explain_screen(round, answer) if is_on_screen else explain_printed_row(answer)),
    ]


def explain_printed_row(answer: Answer) -> list[str]:
    """Return the paragraphs on how the plain prompt prints this answer, and on the display."""
    about_the_row = tr(
        "A row ends with its answer twice. {answer} is blacks.whites, and {message} is the same "
        "for a message: a 1 for each black and a 0 for each white.",
        answer=str(answer),
        message=answer.message,
    )
    return [about_the_row, tr(ABOUT_THE_INDICATOR)]


def explain_screen(round: Round, answer: Answer) -> list[str]:
    """Return the paragraphs on what the full screen shows in this round, and what to click."""
    if round.player_answers:
        paragraphs = [
            tr(
                "Click the pins that the guess earns, and then done. Click a row to correct its "
                "answer. Click my code to keep your code above the board, unseen by the guesser."
            )
        ]
    else:
        paragraphs = [
            tr(
                "The code is hidden above the board. Click colours or type digits, and then click "
                "done. The pins appear beside the guess."
            )
        ]
    if round.mode == "message" or round.relayed:
        in_a_message = phrase(
            "In a message these pins are {message}: 1 for a black, 0 for a white."
        )
        paragraphs.append(tr(in_a_message, message=answer.message))
    if round.mode == "codemaker":
        paragraphs.append(tr(ABOUT_THE_INDICATOR))
    return paragraphs


def summarise_rules(round: Round) -> str:
    """Return one paragraph on the round's pegs, colours, scoring and limit of rows."""
    game = round.game
    sentences = [
        tr(
            "The code is {pegs} pegs. Each has a colour, written as a digit: {colours}.",
            pegs=game.pegs,
            colours=list_colours(game),
        ),
        tr("A colour may repeat.") if game.repeats else tr("No colour repeats."),
    ]
    if has_empty_hole(game):
        sentences.append(tr("9 is an empty hole, and scores like any colour."))
    sentences.append(tr("Each guess earns pins, and each peg counts once. All black wins."))
    if round.limit:
        sentences.append(tr("There are only {count:row|rows}.", count=round.limit))
    return " ".join(sentences)


def example_secret_and_guess(game: Game) -> tuple[str, str]:
    """Return a fixed secret and guess for this game that earn both black and white pins."""
    if game.repeats:
        return "123344"[: game.pegs], "131256"[: game.pegs]
    return "1234", "1356"


# Help during a round.


def hint(round: Round) -> list[str]:
    """Return a line with the solver's next guess and the number of codes still possible.

    A second line follows if the solver tried only a sample of the guesses.
    """
    from ..logika.solver import solve

    advice = solve(round.game, round.history)
    suggestion = tr(
        "Try {guess}. Codes still possible: {count}.", guess=advice.guess, count=advice.remaining
    )
    if advice.full_search:
        return [suggestion]
    return [suggestion, tr("This was not the full search.")]


def describe_possible_codes(round: Round) -> list[str]:
    """Return lines that count the codes still possible, and list them if they are few."""
    from ..logika.codes import codes_of

    codes = codes_of(round.game)
    possible = codes.possible_secrets(round.history)
    lines = [tr("Codes still possible: {count}.", count=len(possible))]
    if 0 < len(possible) <= MAX_LISTED_CODES:
        lines.append(" ".join(map(codes.text, possible)))
    return lines


def give_nudge(round: Round) -> list[str]:
    """Return a line with one fact about the secret, or a line saying that none is known.

    A fact is counted in `round.nudges`, so that asking again gives the next one, in a cycle.
    """
    facts = list(deduce_facts(round))
    if not facts:
        return [tr("Nothing simple follows from the rows yet.")]
    fact = facts[round.nudges % len(facts)]
    round.nudges += 1
    return [fact]


def deduce_facts(round: Round) -> Iterator[str]:
    """Yield sentences that are true of every code still possible.

    They say which colours are present, absent or repeated, and where a colour is not. They never
    say where a colour is.
    """
    colours = deduce_colour_facts(round)
    may_repeat = round.game.repeats
    yield from describe_present_and_absent(colours)
    if may_repeat and must_repeat_a_colour(round):
        yield tr("Some colour is in the code more than once.")
    yield from describe_excluded_places(colours)
    for colour in colours:
        if may_repeat and colour.max_count == 1:
            yield tr("The code has {digit} once at most.", digit=colour.digit)


def deduce_colour_facts(round: Round) -> list[ColourFacts]:
    """Return, for each colour, how often and where the codes still possible can have it."""
    from ..logika.codes import codes_of

    game = round.game
    codes = codes_of(game)
    possible_pegs = codes.colours[:, codes.possible_secrets(round.history)]  # [place, code]
    facts = []
    for colour, digit in enumerate(game.digits):
        has_colour = possible_pegs == colour
        counts = has_colour.sum(axis=0)
        excluded = [place + 1 for place in range(game.pegs) if not has_colour[place].any()]
        facts.append(ColourFacts(digit, int(counts.min()), int(counts.max()), excluded))
    return facts


def must_repeat_a_colour(round: Round) -> bool:
    """Return whether every code that is still possible has some colour more than once."""
    from ..logika.codes import codes_of

    codes = codes_of(round.game)
    repeat_counts = codes.repeat_counts[codes.possible_secrets(round.history)]
    return bool(repeat_counts.min() > 0)


def describe_present_and_absent(colours: list[ColourFacts]) -> Iterator[str]:
    """Yield a sentence for each colour that must be in the code, then for each that cannot be."""
    for colour in colours:
        if colour.min_count > 1:
            yield tr("The code has {digit} more than once.", digit=colour.digit)
        elif colour.min_count == 1:
            yield tr("The code has a {digit} in it.", digit=colour.digit)
    for colour in colours:
        if colour.max_count == 0:
            yield tr("The code has no {digit}.", digit=colour.digit)


def describe_excluded_places(colours: list[ColourFacts]) -> Iterator[str]:
    """Yield "Peg 2 is not a 5." for each place ruled out for a colour that may be in the code."""
    for colour in colours:
        if colour.max_count > 0:
            for place in colour.excluded_places:
                yield tr("Peg {place} is not a {digit}.", place=place, digit=colour.digit)


# Finding mistakes.


def rows_contradicting(code: str, rows: list[Row]) -> list[int]:
    """Return the numbers (from 1) of the rows whose answers are wrong if `code` is the secret."""
    return [number for number, row in enumerate(rows, 1) if score(code, row.guess) != row.answer]


def warning_for_last_guess(round: Round) -> str:
    """Return a warning that the last guess contradicts earlier rows, or "" if it does not."""
    *earlier_rows, last_row = round.rows
    numbers = rows_contradicting(last_row.guess, earlier_rows)
    if not numbers:
        return ""
    if len(numbers) == 1:
        message = phrase("Coach: {guess} could not win. It contradicts row {row}.")
        return tr(message, guess=last_row.guess, row=numbers[0])
    return tr(
        "Coach: {guess} could not win. It contradicts these rows: {rows}.",
        guess=last_row.guess,
        rows=", ".join(map(str, numbers)),
    )


def describe_wrong_answers(round: Round, code: str) -> list[str]:
    """Return a line for each row that was answered wrongly for the secret `code`.

    While the round is in play, each line says how to fix it. If there is none, return one line
    saying that every answer is right.
    """
    lines = []
    for number in rows_contradicting(code, round.rows):
        row = round.rows[number - 1]
        right = score(code, row.guess)
        line = tr(
            "Row {number}: {guess} earns {right}, not {given}.",
            number=number,
            guess=row.guess,
            right=right,
            given=row.answer,
        )
        if not round.is_over:
            line += " " + tr("Type fix {number} {right}", number=number, right=right)
        lines.append(line)
    return lines or [tr("Every answer is right for that code.")]


# The review after a round.


def review(round: Round) -> list[str]:
    """Return the lines of a table that grades each guess beside the solver's, and its footnotes."""
    reviews = [review_guess(round, number) for number in range(1, len(round.rows) + 1)]
    titles = [
        tr("codes"),
        tr("guess") + " ",
        tr("answer"),
        tr("worst"),
        tr("solver"),
        tr("par"),
    ]
    header = REVIEW_COLUMNS.format("", *titles, "").rstrip()
    lines = [format_review(guess_review, round.game) for guess_review in reviews]
    return [header, *lines, *review_footnotes(reviews)]


def review_guess(round: Round, number: int) -> GuessReview:
    """Compare the guess in row `number` (from 1) with the solver's guess at that point."""
    from ..logika.solver import solve, worst_case

    row = round.rows[number - 1]
    earlier_rows = round.rows[: number - 1]
    earlier_history = round.history[: number - 1]
    advice = solve(round.game, earlier_history)
    return GuessReview(
        number=number,
        row=row,
        codes_before=advice.remaining,
        could_win=not rows_contradicting(row.guess, earlier_rows),
        worst_case=worst_case(round.game, earlier_history, row.guess),
        solver_guess=advice.guess,
        solver_worst_case=worst_case(round.game, earlier_history, advice.guess),
        full_search=advice.full_search,
    )


def format_review(guess_review: GuessReview, game: Game) -> str:
    """Return one guess's line of the review table. A * marks a guess that could not have won."""
    row = guess_review.row
    mark = " " if guess_review.could_win else "*"
    if row.answer == game.win:
        grade = tr("the code")
    else:
        grade = grade_guess(guess_review.worst_case, guess_review.solver_worst_case)
    return REVIEW_COLUMNS.format(
        guess_review.number,
        guess_review.codes_before,
        row.guess + mark,
        str(row.answer),
        guess_review.worst_case,
        guess_review.solver_guess,
        guess_review.solver_worst_case,
        grade,
    )


def grade_guess(worst_case: int, solver_worst_case: int) -> str:
    """Return "best", "good", "fair" or "weak", by how a worst case compares with the solver's.

    A guess's worst case is the most codes that it can leave possible, so lower is better.
    """
    if worst_case <= solver_worst_case:
        return tr("best")
    if worst_case <= GOOD_RATIO * solver_worst_case:
        return tr("good")
    if worst_case <= FAIR_RATIO * solver_worst_case:
        return tr("fair")
    return tr("weak")


def review_footnotes(reviews: list[GuessReview]) -> list[str]:
    """Return the notes, each once, that explain two columns, any * mark and any partial search."""
    notes = [
        tr("Worst: the most codes that the guess could have left possible."),
        tr("Par: the same for the solver's guess."),
    ]
    for guess_review in reviews:
        if not guess_review.could_win:
            notes.append(tr("* This guess could not have been the code."))
        if not guess_review.full_search:
            notes.append(tr("This was not the full search."))
    return list(dict.fromkeys(notes))
