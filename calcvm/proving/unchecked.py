"""What a proof did not check, for this program: the part of the report that qualifies a pass.

Each omission has a fixed name, which is its key in the JSON report, and a phrase for the reader.
"""

import itertools

from ..asm.program import Program
from ..comparing.report import Report, titled_rows
from ..games.protocol import GameProtocol
from ..language import tr
from ..machine import opcodes
from ..workbench.profiler import coverage_gaps, coverage_report, decode_paths
from .codebreaker import BreakerProof
from .codemaker import CodemakerProof
from .playing import SEEDS, Trace

Omissions = dict[str, str]  # the phrase for each, by its name

MAX_GAPS_SHOWN = 6  # lines of coverage in the text; the JSON report has them all
ANGLE_OPCODES = {opcodes.SIN, opcodes.COS, opcodes.TAN, opcodes.ASIN, opcodes.ACOS, opcodes.ATAN}


def unchecked_section(program: Program, trace: Trace, omissions: Omissions) -> Report:
    """Return the part of a report with the gaps in the coverage, and these omissions."""
    figures: dict[str, object] = {
        "coverage": coverage_report(program, trace.paths),
        "sequences": count_sequences(program, trace),
        "unchecked": omissions,
    }
    gaps = coverage_gaps(program, trace.paths)
    if len(gaps) > MAX_GAPS_SHOWN:
        rest = tr("and {count} more, which --json lists", count=len(gaps) - MAX_GAPS_SHOWN + 1)
        gaps = [*gaps[: MAX_GAPS_SHOWN - 1], rest]
    rows = titled_rows(tr("coverage"), gaps)
    rows += titled_rows(tr("not checked"), list(omissions.values()))
    return Report(figures, rows)


def reached_opcodes(program: Program, trace: Trace) -> set[int]:
    """Return the opcodes of the program's steps that were run."""
    steps = {passage.step for passage in decode_paths(trace.paths, program.code, program.model)}
    return {opcode for step, opcode in enumerate(program.code) if step in steps}


def count_sequences(program: Program, trace: Trace) -> int:
    """Return on how many sequences the random key was played, or 0 if it was never reached."""
    return len(trace.random_seeds) if opcodes.RANDOM in reached_opcodes(program, trace) else 0


def machine_omissions(protocol: GameProtocol, trace: Trace) -> Omissions:
    """Return the omissions that any program may have: in the random key and the angle switch."""
    omissions = {}
    if sequences := count_sequences(protocol.program, trace):
        omissions["random_key"] = tr(
            "the device's own random key; a uniform one was played on {count:sequence|sequences}",
            count=sequences,
        )
    if reached_opcodes(protocol.program, trace) & ANGLE_OPCODES:
        omissions["angle"] = tr(
            "the angle switch anywhere but at {unit}", unit=protocol.new_calculator().angle
        )
    return omissions


def breaker_omissions(protocol: GameProtocol, proof: BreakerProof) -> Omissions:
    """Return all that the proof of a codebreaker did not check."""
    omissions = {"wrong_answers": tr("answers that are mistyped, or that no code fits")}
    if proof.second_games:
        omissions["later_games"] = tr(
            "later games on one calculator, but for a sample of {count:,}", count=proof.second_games
        )
    else:
        omissions["later_games"] = tr("later games on one calculator, since first games fail")
    if protocol.program.arrays:
        omissions["pointers"] = tr("that pointers keep to their arrays, outside those later games")
    return omissions | machine_omissions(protocol, proof.trace)


def codemaker_omissions(protocol: GameProtocol, proof: CodemakerProof) -> Omissions:
    """Return all that the proof of a codemaker did not check."""
    return (
        pair_omissions(protocol, proof)
        | length_omissions(proof.trace)
        | game_omissions(proof)
        | move_omissions(protocol)
        | display_omissions(protocol)
        | seed_omissions(protocol, proof)
        | machine_omissions(protocol, proof.trace)
    )


def pair_omissions(protocol: GameProtocol, proof: CodemakerProof) -> Omissions:
    """Return which pairs were not played, and what is not watched in those that were."""
    omissions = {}
    if pairs_left := protocol.game.size**2 - proof.tally.pairs:
        omissions["pairs"] = tr("{count:pair|pairs} outside the sample", count=pairs_left)
    omissions["later_guesses"] = tr(
        "other sequences of guesses and games: a pair is one guess on a fresh calculator"
    )
    if protocol.program.arrays:
        omissions["pointers"] = tr("that pointers keep to their arrays, outside the games above")
    if proof.has_untraced_pairs:
        omissions["coverage"] = tr("whether the pairs reach what the coverage lists")
    return omissions


def length_omissions(trace: Trace) -> Omissions:
    """Return the limits of a codemaker's play: its longest series of games, and longest game."""
    return {
        "later_games": tr("more than {count:game|games} on one calculator", count=trace.most_games),
        "longer_games": tr("more than {count:guess|guesses} in one game", count=trace.most_turns),
    }


def game_omissions(proof: CodemakerProof) -> Omissions:
    """Return which second games and targeted games were not played."""
    second_games = proof.second_games
    targeted_games = proof.targeted_games
    were_skipped = not second_games.count and not second_games.mismatch
    if were_skipped:
        return {
            "second_games": tr("second games, since whole games fail"),
            "targeted_games": tr("targeted games, since whole games fail"),
        }
    omissions = {}
    if second_games.mismatch:
        omissions["second_games"] = tr("the rest of the second games, since one fails")
    elif not second_games.has_repeated_secret:
        omissions["same_secret"] = tr("the same secret twice in a row, which it did not draw")
    if targeted_games.mismatch:
        omissions["targeted_games"] = tr("the rest of the targeted games, since one fails")
    elif targeted_games.missed_targets:
        omissions["targeted_games"] = tr(
            "answers and near guesses for which no targeted game was found: {count}",
            count=targeted_games.missed_targets,
        )
    return omissions


def move_omissions(protocol: GameProtocol) -> Omissions:
    """Return which kinds of move were not played."""
    omissions = {}
    if not protocol.refuses_invalid_guesses:
        omissions["invalid_guesses"] = tr("invalid guesses")
    if protocol.secret_from:
        omissions["outside_protocol"] = tr("guesses after a win")
    else:
        omissions["outside_protocol"] = tr("invalid secrets, and guesses after a win")
    return omissions


def display_omissions(protocol: GameProtocol) -> Omissions:
    """Return which displays were not compared, or could not show a fault."""
    omissions = {}
    game = protocol.game
    if not protocol.is_standard:
        omissions["secret_display"] = tr("the display after the secret, even ЕГГОГ")
    if protocol.expected_display(game.win, turn=1) is None:
        omissions["win_display"] = tr("what a win shows, even ЕГГОГ; --win says what it must show")
    pin_counts = itertools.product(range(game.pegs + 1), repeat=2)
    answers = filter(None, (game.answer(f"{blacks}.{whites}") for blacks, whites in pin_counts))
    displays = [protocol.expected_display(answer, turn=1) for answer in answers]
    if len(set(displays)) < len(displays):
        omissions["pins"] = tr(
            "some pins: {template} shows {answers} answers in only {count:way|ways}",
            template=protocol.pins_template,
            answers=len(displays),
            count=len(set(displays)),
        )
    return omissions


def seed_omissions(protocol: GameProtocol, proof: CodemakerProof) -> Omissions:
    """Return what was left out of the games in which the program draws its own secret."""
    if protocol.seed_label or protocol.secret_from:
        text = tr(
            "which secret a seed gives, and all seeds but {count:,} from {first} to {last:,}",
            count=len(proof.trace.secret_seeds),
            first=SEEDS[0],
            last=SEEDS[-1],
        )
        return {"seeds": text}
    if label := protocol.declared_seed_label:
        text = tr("games from a seed (label {label}): they need our keys and digits", label=label)
        return {"seeded_games": text}
    return {}
