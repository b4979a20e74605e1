"""A codemaker program against the reference engine: whole games, then pairs."""

import random
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ..batch.runner import MOST_HANGS, in_order
from ..errors import CalcError
from . import progress
from .pairs import Job, Tally
from .sittings import SEEDS, Mismatch, check, check_seeded, simplest, whole_games

SITTINGS = 12
SEEDED_GAMES = 12
SAVE_EVERY = 5.0  # seconds


@dataclass
class ScoringProof:
    tally: Tally
    games: int
    failed_games: int
    mismatch: Mismatch | None
    seconds: float


def verify_codemaker(
    job: Job,
    cores: int = 1,
    resume: Path | None = None,
    on_progress: Callable[[int], object] = lambda pairs: None,
) -> ScoringProof:
    """Progress is kept in the file `resume`, also on Ctrl-C, and removed at the end."""
    protocol = job.protocol
    tally, earlier = progress.load(resume, protocol) if resume else (Tally(), 0.0)
    saved = time.monotonic()
    started = saved - earlier
    games, failed = play_whole_games(job)
    numbers = range(tally.secrets, len(job.secrets))
    try:
        with closing(in_order(job.check, numbers, job.engine, cores)) as parts:
            for part in parts:
                part.add(tally)
                tally = part  # in one step, so that Ctrl-C cannot save half a sum
                on_progress(tally.pairs)
                if tally.hangs >= MOST_HANGS:
                    break
                if resume and time.monotonic() > saved + SAVE_EVERY:
                    saved = time.monotonic()
                    progress.save(resume, protocol, tally, saved - started)
    except (KeyboardInterrupt, CalcError):
        if resume:
            progress.save(resume, protocol, tally, time.monotonic() - started)
        raise
    if resume:
        progress.discard(resume)
    mismatch = min(failed, key=lambda mismatch: len(mismatch.keys), default=None)
    if tally.failure:
        mismatch = simplest(protocol, *tally.failure)
        if mismatch is None:
            raise AssertionError(f"the {job.engine.name} machine alone fails on {tally.failure}")
    return ScoringProof(tally, games, len(failed), mismatch, time.monotonic() - started)


def play_whole_games(job: Job) -> tuple[int, list[Mismatch]]:
    """How many were played, and a mismatch for each that failed."""
    protocol = job.protocol
    sittings = list(whole_games(protocol, job.seed, SITTINGS))
    seeds = random.Random(job.seed).sample(SEEDS, SEEDED_GAMES) if protocol.seed_label else []
    failed = [mismatch for scripts in sittings for mismatch in check(protocol, scripts)]
    failed += filter(None, (check_seeded(protocol, seed) for seed in seeds))
    return sum(map(len, sittings)) + len(seeds), failed
