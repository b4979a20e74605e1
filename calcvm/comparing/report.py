"""What a comparison found, as figures for JSON and as rows of text.

Several functions take `program_arguments`: the words that name and load the program on a command
line, as the user gave them. The first is the program's name.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ..asm.keys import localize_keys, parse_keys, spell_keys
from ..asm.program import Program
from ..batch.runner import MAX_HANGS
from ..calculator import NO_STOP, Calculator, press_quietly
from ..errors import StepLimitError
from ..language import format_count, one_line, tr
from ..machine.opcodes import RANDOM
from ..output import command_line, format_duration
from ..workbench.profiler import coverage_report
from .caveats import (
    comparison_warnings,
    describe_compared,
    describe_draws,
    describe_second_games,
    unchecked_things,
)
from .chance import DEFAULT_DRAW_SEED, count_draws, uses_random_key
from .comparison import Comparison
from .dialogues import Dialogue
from .findings import Findings
from .inputs import Case, Inputs
from .judging import LAST_STOP, Deviation, Difference
from .pressing import split_into_legs
from .references import Answers, format_answers, format_case
from .values import ExactNumber

ReportRow = tuple[str, object]  # a label, which may be empty, and its value


class Report(NamedTuple):
    """A result in both of its forms: the members of a JSON object, and labelled rows of text."""

    figures: dict[str, object]
    rows: list[ReportRow]

    def extend(self, section: "Report") -> None:
        """Add a section's figures and rows to the end of this report."""
        self.figures.update(section.figures)
        self.rows.extend(section.rows)


def comparison_report(
    program_arguments: list[str], comparison: Comparison, findings: Findings, seed: int
) -> Report:
    """Return the whole report of a comparison: what was covered and what was not, and any mismatch.

    `program_arguments` name and load the program on a command line; the first is its name. If
    there are moves, a small sample is run to estimate a move's time on the device.
    """
    report = overview_section(program_arguments[0], comparison, findings, seed)
    if comparison.move_inputs:
        seconds = comparison.seconds_on_device()
        report.figures["moves"] = findings.moves
        report.figures["device_seconds"] = round(seconds, 1)
        report.rows.append(device_time_row(seconds))
    report.extend(caveats_section(comparison, findings))
    if findings.largest and findings.largest_error:
        _, case = findings.largest_error
        report.extend(largest_error_section(findings.largest, comparison.opening_inputs, case))
    report.rows.append((tr("mismatches"), describe_mismatch_count(findings)))
    if findings.mismatch:
        report.extend(mismatch_section(program_arguments, comparison, findings.mismatch))
    return report


def describe_mismatch_count(findings: Findings) -> str:
    """Return the count of mismatches, and say so if they are in series and not in cases."""
    if findings.mismatch and findings.mismatch.earlier_games:
        return tr("{count:,} of the series", count=findings.mismatches)
    return format_count(findings.mismatches)


def overview_section(name: str, comparison: Comparison, findings: Findings, seed: int) -> Report:
    """Return the start of the report: the program, the cases, the coverage and the time taken."""
    coverage_lines = coverage_report(comparison.program, findings.paths)
    figures: dict[str, object] = {
        "cases": findings.cases,
        "mismatches": findings.mismatches,
        "exhaustive": findings.exhaustive,
        "coverage": coverage_lines,
        "seconds": round(findings.seconds, 1),
    }
    length = tr("{count:step|steps}", count=len(comparison.program.code))
    rows: list[ReportRow] = [
        (tr("program"), f"{one_line(name)}, {length}"),
        (tr("cases"), describe_cases(comparison, findings, seed)),
    ]
    rows += titled_rows(tr("coverage"), coverage_lines)
    rows.append((tr("time"), format_duration(findings.seconds)))
    return Report(figures, rows)


def describe_cases(comparison: Comparison, findings: Findings, seed: int) -> str:
    """Return how many cases were played, and whether that was all, a sample, or stopped short."""
    count = describe_case_count(comparison, findings)
    if findings.exhaustive:
        return count
    if findings.hangs >= MAX_HANGS:
        return f"{count}; {tr('stopped short: too many runs did not stop')}"
    if comparison.dialogues.max_moves:
        return tr("{count}: a sample (seed {seed})", count=count, seed=seed)
    if comparison.opening_inputs.case_count <= findings.cases:  # as in a game of chance
        return tr("{count:,}: all the inputs, with a new seed for each case", count=findings.cases)
    return tr(
        "{count}: the ends, awkward values and a sample (seed {seed})", count=count, seed=seed
    )


def describe_case_count(comparison: Comparison, findings: Findings) -> str:
    """Return a count such as "all 200", "50 of 999" or "50 dialogues of up to 8 moves"."""
    max_moves = comparison.dialogues.max_moves
    inputs = comparison.opening_inputs
    if max_moves and findings.cases == 1:
        return tr("one dialogue of up to {count:move|moves}", count=max_moves)
    # A game of chance goes round its inputs on new seeds, so their count is no total of its cases.
    has_repeated_inputs = comparison.is_game_of_chance and findings.cases >= inputs.case_count
    if findings.exhaustive:
        count: str = tr("all {count:,}", count=findings.cases)
    elif max_moves or inputs.has_interval or has_repeated_inputs:
        count = format_count(findings.cases)
    else:
        count = tr("{count:,} of {total:,}", count=findings.cases, total=inputs.case_count)
    if max_moves:
        return tr("{cases} dialogues of up to {count:move|moves}", cases=count, count=max_moves)
    return count


def titled_rows(title: str, lines: list[str]) -> list[ReportRow]:
    """Return a row for each line, with the title on the first row only."""
    return [(title if index == 0 else "", line) for index, line in enumerate(lines)]


def device_time_row(seconds: float) -> ReportRow:
    """Return the row that says how long a move takes on the real device."""
    return tr("on the device"), tr("{times} a move", times=format_duration(seconds))


def caveats_section(comparison: Comparison, findings: Findings) -> Report:
    """Return the part of the report that says what was compared, what was not, and any warnings."""
    figures: dict[str, object] = {
        "sequences": findings.sequences,
        "unchecked_stops": findings.unchecked_stops,
        "expected_errors": findings.expected_errors,
        "second_games": findings.second_games,
    }
    notes: list[ReportRow] = [
        *((tr("not checked"), line) for line in unchecked_things(comparison, findings)),
        *((tr("warning"), line) for line in comparison_warnings(comparison, findings)),
    ]
    if notes:
        figures["notes"] = [f"{label}: {line}" for label, line in notes]
    rows: list[ReportRow] = [(tr("compared"), describe_compared(comparison, findings))]
    if comparison.is_game_of_chance and not findings.only_reference_has_drawn:  # that has a warning
        rows.append((tr("random key"), describe_draws(findings)))
    if findings.second_games or not findings.mismatch:  # a wrong first game is not followed
        rows.append((tr("again"), describe_second_games(comparison, findings)))
    return Report(figures, rows + notes)


def largest_error_section(deviation: Deviation, inputs: Inputs, case: Case) -> Report:
    """Return the part of the report that gives the largest error, and the case that has it."""
    error = float(deviation.amount)
    unit = "%" if deviation.is_relative else ""
    text = f"{error:.3g}{unit}"
    if case:
        text = tr("{amount}, at {case}", amount=text, case=format_case(inputs.by_name(case)))
    figure = {"error": error, "inputs": case_as_json(inputs, case)}
    return Report({"largest_error": figure}, [(tr("largest error"), text)])


def mismatch_section(
    program_arguments: list[str], comparison: Comparison, mismatch: Difference
) -> Report:
    """Return the part of the report that shows a mismatch, and the commands that reproduce it.

    A dialogue is replayed, to show the display after each line, if it has moves or earlier games
    or if its reference sees the draws.
    """
    lines = lines_up_to_wrong_stop(comparison, mismatch)
    seed = mismatch.seed or DEFAULT_DRAW_SEED
    commands = reproduction_commands(program_arguments, comparison.program, "  ".join(lines), seed)
    figure = {
        **game_as_json(comparison, mismatch.dialogue),
        "expected": answers_as_json(mismatch.expected),
        "got": answers_as_json(mismatch.got),
        **commands,
    }
    if mismatch.seed is not None:
        figure["seed"] = mismatch.seed
    calc = Calculator(max_steps=comparison.max_steps)
    calc.load(comparison.program)
    comparison.restart(calc, mismatch.dialogue)
    transcript = []
    if mismatch.earlier_games:
        figure["earlier_games"] = [
            game_as_json(comparison, game) for game in mismatch.earlier_games
        ]
    if comparison.move_inputs or comparison.reference_sees_draws or mismatch.earlier_games:
        transcript = replay_as_rows(calc, lines)
    transcript += rows_on_reference(comparison, mismatch, calc)
    expected = format_answers(mismatch.expected)
    actual = format_answers(mismatch.got)
    rows = mismatch_rows(
        mismatch_title(comparison, mismatch), expected, actual, commands, transcript
    )
    return Report({"mismatch": figure}, rows)


def mismatch_title(comparison: Comparison, mismatch: Difference) -> str:
    """Return the opening's inputs, with the number of a later game, a seed or an earlier stop."""
    parts = [format_case(comparison.opening_inputs.by_name(mismatch.case))]
    if mismatch.earlier_games:
        number = len(mismatch.earlier_games) + 1
        parts.append(tr("in run {number} on the same calculator", number=number))
    if mismatch.seed is not None:
        parts.append(tr("on seed {seed}", seed=str(mismatch.seed)))
    if mismatch.stop != LAST_STOP:
        parts.append(tr("at stop {number}", number=mismatch.stop))
    return ", ".join(filter(None, parts))


def rows_on_reference(
    comparison: Comparison, mismatch: Difference, calc: Calculator
) -> list[ReportRow]:
    """Return rows on a Python reference that raised an error, or took too many or too few draws.

    If it sees the draws, `calc` must have just played the mismatch. Once the counts of draws
    differ, the two sides see different numbers.
    """
    referee = comparison.dialogues.referee_after(mismatch.dialogue)
    if not referee:
        return []
    rows: list[ReportRow] = []
    if referee.error:
        rows.append(("", referee.error_text))
    if referee.draws:
        drawn = count_draws(mismatch.seed or DEFAULT_DRAW_SEED, calc.state.seed)
        if drawn != referee.draws.count:
            text = tr(
                "the calculator drew {count:number|numbers}, and the reference {other:,}",
                count=drawn,
                other=referee.draws.count,
            )
            rows.append((tr("random key"), text))
    return rows


def lines_up_to_wrong_stop(comparison: Comparison, mismatch: Difference) -> list[str]:
    """Return the mismatch's lines of keys, with the last one cut off after the wrong stop."""
    lines = comparison.key_lines(mismatch.dialogue)
    if mismatch.stop != LAST_STOP:
        # A leg is the keys that lead to one stop.
        legs = split_into_legs(bytes(parse_keys(lines[-1], comparison.program)))
        keys_to_wrong_stop = b"".join(legs[: mismatch.stop])
        lines[-1] = spell_keys(list(keys_to_wrong_stop))
    return lines


def replay_as_rows(calc: Calculator, lines: list[str]) -> list[ReportRow]:
    """Press the lines on the calculator, and return a row with each line and its display.

    A line that hangs has no display, and is the last row.
    """
    rows: list[ReportRow] = []
    for line in lines:
        try:
            press_quietly(calc, line)
        except StepLimitError:
            rows.append(("", localize_keys(line)))
            break
        rows.append(("", f"{localize_keys(line):22} [{calc.display:13}]"))
    return rows


def reproduction_commands(
    program_arguments: list[str], program: Program, keys: str, seed: int = 0
) -> dict[str, str]:
    """Return the shell commands that press `keys`, under the names "reproduce" and "debug".

    They give the random key's `seed` only if the program or the keys use that key.
    """
    arguments = list(program_arguments)
    if RANDOM in program.code or uses_random_key(program, [keys]):
        arguments += ["--seed", str(seed)]
    return {
        "reproduce": command_line("run", *arguments, "--keys", keys),
        "debug": command_line(*arguments, "--debug", keys),
    }


def mismatch_rows(
    title: str,
    expected: str,
    actual: str,
    commands: dict[str, str],
    transcript: Iterable[ReportRow] = (),
) -> list[ReportRow]:
    """Return a blank row, and rows with a mismatch's title, transcript, answers and commands."""
    return [
        ("", ""),
        (tr("MISMATCH"), title),
        *transcript,
        (tr("reference"), expected),
        (tr("calculator"), tr("no stop") if actual == NO_STOP else actual),
        (tr("reproduce"), commands["reproduce"]),
        (tr("debug"), commands["debug"]),
    ]


def answers_as_json(answers: Answers) -> object:
    """Return a single answer as one JSON value, and several as a list."""
    items = [answer_as_json(answer) for answer in answers]
    return items[0] if len(items) == 1 else items


def answer_as_json(answer: ExactNumber | str) -> int | float | str:
    """Return a text as it is, a whole number as an int, and any other number as a float."""
    if isinstance(answer, str):
        return answer
    return int(answer) if answer == int(answer) else float(answer)


def game_as_json(comparison: Comparison, game: Dialogue) -> dict[str, object]:
    """Return one game's opening as "inputs", and its "moves" if the comparison has moves."""
    figure: dict[str, object] = {"inputs": case_as_json(comparison.opening_inputs, game.opening)}
    if comparison.move_inputs:
        figure["moves"] = [case_as_json(comparison.move_inputs, move) for move in game.moves]
    return figure


def case_as_json(inputs: Inputs, case: Case) -> dict[str, object]:
    """Return a dict from each input's name to its value in the case, as an int or a float."""
    return {name: answer_as_json(number) for name, number in inputs.by_name(case).items()}
