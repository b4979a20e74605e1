"""What a comparison left unchecked, and its warnings, in words for the report."""

from ..asm.keys import localize_keys
from ..language import tr
from .comparison import Comparison
from .dialogues import Dialogue
from .findings import Findings
from .judging import Difference
from .references import format_answers


def describe_compared(comparison: Comparison, findings: Findings) -> str:
    """Return which registers were compared at how many stops, and how often ЕГГОГ was expected."""
    text = tr(
        "{registers} at {count:stop|stops}, and no other register",
        registers=", ".join(comparison.answer_registers),
        count=findings.checked,
    )
    if comparison.has_reference_program and findings.earlier_stops:
        count = findings.earlier_stops
        text += "; " + tr("only the display at {count:earlier stop|earlier stops}", count=count)
    if findings.expected_errors:
        text += "; " + tr("ЕГГОГ was expected at {count:,}", count=findings.expected_errors)
    return text


def compared_stop_count(comparison: Comparison, findings: Findings) -> int:
    """Return how many stops were compared. Only a reference program judges earlier stops."""
    if comparison.has_reference_program:
        return findings.checked + findings.earlier_stops
    return findings.checked


def unchecked_things(comparison: Comparison, findings: Findings) -> list[str]:
    """Return a line for each thing that this comparison did not check, or checked only in part."""
    lines = []
    if comparison.move_inputs:
        lines += unchecked_endings(comparison, findings)
    if findings.sequences and not comparison.is_game_of_chance:
        lines.append(one_sequence_note(comparison))
    stops_in_play = findings.unchecked_stops - findings.unchecked_endings
    if stops_in_play:
        lines.append(tr("{count:stop|stops} where the reference yielded None", count=stops_in_play))
    if findings.has_unseen_stops:
        line = tr(
            "{count:earlier stop|earlier stops}: only the last stop of each line of keys was "
            "compared",
            count=findings.earlier_stops,
        )
        lines.append(line)
    only_some_pointers_checked = 0 < findings.guarded < findings.cases
    if only_some_pointers_checked and not findings.mismatch:
        line = tr(
            "pointers were held to their arrays in only {count:case|cases}", count=findings.guarded
        )
        lines.append(line)
    if comparison.again and findings.second_games:
        lines += unchecked_series(comparison, findings)
    return lines


def unchecked_series(comparison: Comparison, findings: Findings) -> list[str]:
    """Return lines on what the series of games left out."""
    if comparison.dialogues.has_endings:
        return [tr("a restart in the middle of a game: only finished games were followed")]
    pair_count = comparison.dialogues.pair_count
    # An interval has so many numbers that a count of its pairs would tell nothing.
    if pair_count is None or comparison.opening_inputs.has_interval:
        return []
    unplayed = pair_count - findings.second_games
    if not unplayed:
        return []
    line = tr("{count:,} of {total:,} ordered pairs of cases", count=unplayed, total=pair_count)
    return [line]


def one_sequence_note(comparison: Comparison) -> str:
    """Return the line that says that the random key had one seed only, and why."""
    if comparison.has_reference_program:
        cause = tr("only one of the programs uses the random key")
    else:
        cause = tr("give the reference a parameter named random to try many")
    return tr("only one sequence of draws was tried: {cause}", cause=cause)


def describe_draws(findings: Findings) -> str:
    """Return how many sequences of draws a game of chance was played on."""
    if not findings.sequences:
        return tr("the random key was never reached")
    return tr(
        "{count:sequence|sequences} of uniform draws; the device's own key was not tried",
        count=findings.sequences,
    )


def describe_second_games(comparison: Comparison, findings: Findings) -> str:
    """Return how many games or cases were followed by another on the same calculator."""
    count = findings.second_games
    if count and comparison.again:
        series = tr("{count:series|series} of two runs or more on one calculator", count=count)
        if count == comparison.dialogues.pair_count:
            return tr("{series}: every ordered pair of cases", series=series)
        return tr("{series}: a sample", series=series)
    if count:
        return tr("a sample of {count:second game|second games}; --again plays more", count=count)
    if comparison.plays_second_games:
        return tr("no second game was played, since no game came to its end")
    return tr("no second run on the same calculator was tried; --again does that")


def unchecked_endings(comparison: Comparison, findings: Findings) -> list[str]:
    """Return lines on the endings that were not compared, and on the games that were cut off."""
    max_moves = comparison.max_moves
    if comparison.has_reference_program:
        return [tr("play beyond move {number} (see --turns)", number=max_moves)]
    if not findings.endings:
        line = tr(
            "no ending was compared: no game was over by move {number} (see --turns)",
            number=max_moves,
        )
        return [line]

    lines = []
    plain_endings = findings.endings - findings.error_endings
    if not plain_endings:
        line = tr(
            "no ending was compared but ЕГГОГ: no game was otherwise over by move {number}",
            number=max_moves,
        )
        lines.append(line)
    elif findings.unchecked_endings == plain_endings:
        line = tr(
            "no ending was compared: the reference returned None in {count:game|games}",
            count=plain_endings,
        )
        lines.append(line)
    elif findings.unchecked_endings:
        line = tr(
            "{count:,} of {total:,} endings, where the reference returned None",
            count=findings.unchecked_endings,
            total=findings.endings,
        )
        lines.append(line)
    unfinished = findings.cases - findings.endings
    if unfinished > 0:
        line = tr(
            "the rest of {count:game|games}, cut off after move {number} (see --turns)",
            count=unfinished,
            number=max_moves,
        )
        lines.append(line)
    return lines


def comparison_warnings(comparison: Comparison, findings: Findings) -> list[str]:
    """Return a line for each sign of a fault that is not itself a mismatch."""
    lines = list(comparison.opening_inputs.key_warnings(comparison.program))
    if comparison.move_inputs:
        lines += comparison.move_inputs.key_warnings(comparison.program)
    if findings.earlier_error:
        keys = keys_of(comparison, findings.earlier_error)
        lines.append(tr("ЕГГОГ shows at an earlier stop of {keys}", keys=keys))
    if findings.unchecked_error:
        keys = keys_of(comparison, findings.unchecked_error)
        lines.append(tr("ЕГГОГ shows where the reference gave None, after {keys}", keys=keys))
    if findings.only_reference_has_drawn:
        line = tr("the reference called random(), but the program never reached the random key")
        lines.append(line)
    if findings.later_mismatch:
        lines.append(later_mismatch_warning(comparison, findings.later_mismatch))
    if comparison.again and not findings.second_games and not findings.mismatch:
        line = tr(
            "--again had no effect: give more --turns, or let the reference return when a game is "
            "over"
        )
        lines.append(line)
    if only_errors := only_errors_warning(comparison, findings):
        lines.append(only_errors)
    return lines


def later_mismatch_warning(comparison: Comparison, mismatch: Difference) -> str:
    """Return the warning that a later game on the same calculator differs, with all its keys."""
    keys = keys_of(comparison, mismatch.dialogue)
    return tr(
        "a second game goes wrong, which --again counts as a mismatch: {keys} gives {got}, not "
        "{expected}",
        keys=keys,
        got=format_answers(mismatch.got),
        expected=format_answers(mismatch.expected),
    )


def only_errors_warning(comparison: Comparison, findings: Findings) -> str:
    """Return a warning if ЕГГОГ was expected at every stop, or after every move; or else "".

    A slip in a Python reference can cause that, so the warning quotes what it raised.
    """
    if not findings.first_expected_error:
        return ""
    if findings.expected_errors == compared_stop_count(comparison, findings):
        warning = tr("ЕГГОГ was expected at every stop, so no number was compared")
    elif findings.moves and findings.moves_expecting_error == findings.moves:
        warning = tr("ЕГГОГ was expected after every move")
    else:
        return ""
    referee = comparison.dialogues.referee_after(findings.first_expected_error)
    if referee and referee.error:
        warning += "; " + referee.error_text
    return warning


def keys_of(comparison: Comparison, dialogue: Dialogue) -> str:
    """Return all the dialogue's keys as one line, in the user's language, and any seed."""
    keys = "  ".join(map(localize_keys, comparison.key_lines(dialogue)))
    if dialogue.seed is None:
        return keys
    return f"{keys} (calcvm run --seed {dialogue.seed})"
