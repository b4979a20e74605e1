"""What a verification found, as text or JSON. Each report returns the exit status."""

import shlex

from ..output import say, say_json
from . import progress
from .breaker import Record
from .games import Mismatch
from .pairs import Job
from .protocol import Protocol
from .runner import Result


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.1f} {unit}"
    return f"{seconds:.1f} seconds"


def report(source: str, job: Job, result: Result, as_json: bool) -> int:
    tally, game = result.tally, job.protocol.game
    exhaustive = tally.pairs == game.size**2
    mean = tally.steps / tally.pairs
    sample = (
        f"{tally.pairs:,} of {game.size**2:,}, with {tally.secrets:,} secrets (seed {job.seed})"
    )
    refused = ", with invalid guesses" if job.protocol.refuses else ""
    figures = {
        "pairs": tally.pairs,
        "mismatches": tally.mismatches + result.failed_games,
        "exhaustive": exhaustive,
        "engine": job.engine,
        "games": result.games,
        "mean_instructions": round(mean, 2),
        "most_instructions": tally.most_steps,
        "seconds": round(result.seconds, 1),
    }
    lines = [
        f"pairs         {f'all {tally.pairs:,}' if exhaustive else sample}",
        f"              {tally.repeats / tally.pairs:.0%} of them have a repeated colour",
        *["              stopped short: the program fails to answer"] * (tally.pairs < job.pairs),
        f"whole games   {result.games}{refused}",
        f"instructions  {mean:.1f} a guess on average, {tally.most_steps} at most",
        f"engine        {job.engine}, {duration(result.seconds)}",
        f"mismatches    {tally.mismatches:,} in pairs, {result.failed_games} in whole games",
    ]
    return conclude(source, job.protocol, figures, lines, result.mismatch, as_json)


def report_breaker(source: str, protocol: Protocol, record: Record, as_json: bool) -> int:
    won, worst = record.lengths.total(), max(record.lengths, default=0)
    mean = sum(length * count for length, count in record.lengths.items()) / max(won, 1)
    by_length = [record.lengths[length] for length in range(1, worst + 1)]
    figures = {
        "pairs": record.moves - won,
        "mismatches": record.lost,
        "exhaustive": True,
        "engine": "plain",
        "games": protocol.game.size,
        "mean": round(mean, 4),
        "worst": worst,
        "by_length": by_length,
        "most_instructions": record.most_steps,
    }
    lines = [
        f"games won     {won:,} of {protocol.game.size:,}",
        f"guesses       {mean:.3f} on average, {worst} at worst",
        f"by length     {' '.join(map(str, by_length))}",
        f"instructions  {record.most_steps} a move at most",
    ]
    return conclude(source, protocol, figures, lines, record.mismatch, as_json)


def conclude(
    source: str,
    protocol: Protocol,
    figures: dict[str, object],
    lines: list[str],
    mismatch: Mismatch | None,
    as_json: bool,
) -> int:
    code, game = protocol.program.code, protocol.game
    figures |= {"game": game.name, "sha256": progress.fingerprint(code)}
    lines[:0] = [
        f"program       {source}, {len(code)} steps, as {game.name} with digits {game.digits}",
        f"sha256        {figures['sha256']}",
    ]
    if mismatch:
        command = shlex.join(["calcvm", "run", source, "--keys", mismatch.keys])
        debug = shlex.join(["calcvm", source, "--debug", mismatch.keys])
        figures["mismatch"] = mismatch._asdict() | {"reproduce": command, "debug": debug}
        lines += [
            f"\nMISMATCH      secret {mismatch.secret}, guess {mismatch.guess}",
            f"reference     {mismatch.expected}",
            f"calculator    {mismatch.actual}",
            f"reproduce     {command}",
            f"debug         {debug}",
        ]
    if as_json:
        say_json(figures)
    else:
        say(*lines)
    return 1 if mismatch else 0
