"""What the verification of a game found, as figures for JSON and as rows of text.

`program_arguments` are the words that name and load the program on a command line, as the user
gave them. The first is the program's name.
"""

from ..batch.runner import MAX_HANGS
from ..comparing.report import (
    Report,
    ReportRow,
    device_time_row,
    mismatch_rows,
    reproduction_commands,
)
from ..games.protocol import GameProtocol
from ..language import one_line, tr
from ..output import format_duration
from .codebreaker import BreakerProof
from .codemaker import CodemakerProof
from .pairs import PairsJob, Tally
from .playing import Mismatch
from .progress import fingerprint
from .unchecked import breaker_omissions, codemaker_omissions, unchecked_section
from .variety import Variety

SUSPECT_MISMATCH_SHARE = 0.9  # if so many pairs fail, the options are likelier wrong than the code


def codemaker_report(program_arguments: list[str], job: PairsJob, proof: CodemakerProof) -> Report:
    """Return the whole report on a codemaker. A few more guesses are played, to time them."""
    seconds_per_guess = job.seconds_on_device()
    body = Report(
        codemaker_figures(job, proof, seconds_per_guess),
        codemaker_rows(job, proof, seconds_per_guess),
    )
    omissions = codemaker_omissions(job.protocol, proof)
    body.extend(unchecked_section(job.protocol.program, proof.trace, omissions))
    body.rows.extend(verdict_rows(proof))
    return with_heading_and_mismatch(program_arguments, job.protocol, body, proof.mismatch)


def codemaker_figures(
    job: PairsJob, proof: CodemakerProof, seconds_per_guess: float
) -> dict[str, object]:
    """Return a codemaker's counts and times, as members of the JSON report."""
    tally = proof.tally
    figures: dict[str, object] = {
        "pairs": tally.pairs,
        "mismatches": tally.mismatches + proof.failed_games,
        "exhaustive": tally.pairs == job.protocol.game.size**2,
        "engine": job.engine.name,
        "games": proof.games,
        "second_games": proof.second_games.count,
        "targeted_games": proof.targeted_games.count,
        "failed_games": proof.failed_games,
        "mean_instructions": round(tally.steps / tally.pairs, 2),
        "most_instructions": tally.most_steps,
        "seconds": round(proof.seconds, 1),
        "device_seconds": round(seconds_per_guess, 1),
    }
    if proof.variety:
        figures["secrets"] = proof.variety._asdict()
    return figures


def codemaker_rows(
    job: PairsJob, proof: CodemakerProof, seconds_per_guess: float
) -> list[ReportRow]:
    """Return a codemaker's rows of text: pairs, games, secrets and speed."""
    tally = proof.tally
    games = str(proof.games)
    if job.protocol.refuses_invalid_guesses:
        games = tr("{count}, with invalid guesses", count=proof.games)
    instructions = tr(
        "{mean:.1f} a guess on average, {most} at most",
        mean=tally.steps / tally.pairs,
        most=tally.most_steps,
    )
    return [
        *pair_rows(job, tally),
        (tr("whole games"), games),
        *second_game_rows(proof.second_games.count),
        *targeted_game_rows(proof.targeted_games.count),
        *variety_rows(proof.variety),
        (tr("instructions"), instructions),
        device_time_row(seconds_per_guess),
        (tr("engine"), f"{job.engine.name}, {format_duration(proof.seconds)}"),
    ]


def pair_rows(job: PairsJob, tally: Tally) -> list[ReportRow]:
    """Return rows on how many pairs were played, how many repeat a colour, and an early stop."""
    all_pairs = job.protocol.game.size**2
    if tally.pairs < all_pairs:
        count = tr(
            "{count:,} of {total:,}, with {secrets:secret|secrets}",
            count=tally.pairs,
            total=all_pairs,
            secrets=tally.secrets,
        )
        played = count + " " + tr("(seed {seed})", seed=job.seed)
    else:
        played = tr("all {count:,}", count=all_pairs)
    repeats = tr("{share:.0%} of them have a repeated colour", share=tally.repeats / tally.pairs)
    rows: list[ReportRow] = [(tr("pairs"), played), ("", repeats)]
    if tally.hangs >= MAX_HANGS:
        rows.append(("", tr("stopped short: the program fails to answer")))
    return rows


def second_game_rows(count: int) -> list[ReportRow]:
    """Return an unlabelled row with the count of second games, or none if none was played."""
    if not count:
        return []
    return [("", tr("and {count:,} second games, with the codes of the game before", count=count))]


def targeted_game_rows(count: int) -> list[ReportRow]:
    """Return an unlabelled row with the count of targeted games, or none if none was played."""
    if not count:
        return []
    text = tr("and {count:,} targeted games: answers, near guesses, a repeated secret", count=count)
    return [("", text)]


def variety_rows(variety: Variety | None) -> list[ReportRow]:
    """Return two rows on how the program's own secrets vary; none if that was not measured."""
    if variety is None:
        return []
    fields = variety._asdict()
    codes = tr("{different} different from {seeds} seeds; chance gives {by_chance:.0f}", **fields)
    places = tr("each colour in each place {rarest} to {commonest} times", **fields)
    return [(tr("secrets"), codes), ("", places)]


def verdict_rows(proof: CodemakerProof) -> list[ReportRow]:
    """Return the row of mismatches, and one for each hint about options that the user may need."""
    mismatches = tr(
        "{pairs:,} in pairs, {games} in whole games",
        pairs=proof.tally.mismatches,
        games=proof.failed_games,
    )
    hints = []
    if proof.fails_only_on_invalid:
        hints.append(tr("only invalid guesses fail; --no-input-check leaves them out"))
    if proof.tally.mismatches >= SUSPECT_MISMATCH_SHARE * proof.tally.pairs:
        hints.append(tr("almost all pairs fail: the keys or the template are the likely cause"))
    return [(tr("mismatches"), mismatches), *(("", hint) for hint in hints)]


def breaker_report(
    program_arguments: list[str], protocol: GameProtocol, proof: BreakerProof
) -> Report:
    """Return the whole report on a codebreaker: its wins, its speed, omissions, any mismatch."""
    wins = proof.wins_by_length
    won = wins.total()
    worst = max(wins, default=0)
    mean = sum(length * count for length, count in wins.items()) / max(won, 1)
    by_length = [wins[length] for length in range(1, worst + 1)]
    steps_per_move = proof.steps / proof.moves
    seconds_per_move = proof.device_seconds / proof.moves
    figures: dict[str, object] = {
        "pairs": proof.moves - won,  # the move that reports a win makes no guess
        "mismatches": proof.lost,
        "exhaustive": True,
        "engine": "plain",
        "games": protocol.game.size,
        "second_games": proof.second_games,
        "mean": round(mean, 4),
        "worst": worst,
        "by_length": by_length,
        "most_instructions": proof.most_steps,
        "mean_instructions": round(steps_per_move, 2),
        "device_seconds": round(seconds_per_move, 1),
    }
    instructions = tr(
        "{mean:.1f} a move on average, {most} at most", mean=steps_per_move, most=proof.most_steps
    )
    rows: list[ReportRow] = [
        (tr("games won"), tr("{count:,} of {total:,}", count=won, total=protocol.game.size)),
        *second_game_rows(proof.second_games),
        (tr("guesses"), tr("{mean:.3f} on average, {worst} at worst", mean=mean, worst=worst)),
        (tr("by length"), " ".join(map(str, by_length))),
        (tr("instructions"), instructions),
        device_time_row(seconds_per_move),
    ]
    body = Report(figures, rows)
    omissions = breaker_omissions(protocol, proof)
    body.extend(unchecked_section(protocol.program, proof.trace, omissions))
    return with_heading_and_mismatch(program_arguments, protocol, body, proof.mismatch)


def with_heading_and_mismatch(
    program_arguments: list[str], protocol: GameProtocol, body: Report, mismatch: Mismatch | None
) -> Report:
    """Return a report with the program's name and hash before `body`, and any mismatch after it."""
    program = protocol.program
    game = protocol.game
    sha256 = fingerprint(program.code)
    title = tr(
        "{name}, {count:step|steps}, as {game} with digits {digits}",
        name=program_arguments[0],
        count=len(program.code),
        game=game.name,
        digits=game.digits,
    )
    figures = body.figures | {"game": game.name, "sha256": sha256}
    rows = [(tr("program"), one_line(title)), ("sha256", sha256), *body.rows]
    if mismatch:
        commands = reproduction_commands(program_arguments, program, mismatch.keys, mismatch.seed)
        figures["mismatch"] = mismatch._asdict() | commands
        pair = tr("secret {secret}, guess {guess}", secret=mismatch.secret, guess=mismatch.guess)
        rows += mismatch_rows(pair, mismatch.expected, mismatch.actual, commands)
    return Report(figures, rows)
