"""Running a verification on all cores."""

import multiprocessing
import random
import signal
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from multiprocessing.pool import Pool
from pathlib import Path

from . import progress
from .games import Mismatch, check, check_seeded, simplest, whole_games
from .pairs import Job, Tally

SITTINGS = 12
SEEDS = 12
MOST_HANGS = 5  # each one costs the whole budget
SAVE_EVERY = 5.0  # seconds
PROCESSES_FROM = 20_000  # pairs; fewer do not repay starting them


@dataclass
class Result:
    tally: Tally
    games: int
    failed_games: int
    mismatch: Mismatch | None
    seconds: float


def verify(
    job: Job,
    jobs: int = 1,
    resume: Path | None = None,
    on_progress: Callable[[int], object] = lambda pairs: None,
) -> Result:
    """Progress is kept in the file `resume`, also on Ctrl-C, and removed at the end."""
    protocol = job.protocol
    tally, earlier = progress.load(resume, protocol) if resume else (Tally(), 0.0)
    saved = time.monotonic()
    started = saved - earlier
    sittings = list(whole_games(protocol, job.seed, SITTINGS))
    seeds = random.Random(job.seed).sample(range(2, 10_000), SEEDS) if protocol.takes_seed else []
    outcomes = [check(protocol, rounds) for rounds in sittings]
    outcomes += [check_seeded(protocol, seed) for seed in seeds]
    failed = [mismatch for mismatch in outcomes if mismatch]
    try:
        with closing(tallies(job, range(tally.secrets, len(job.secrets)), jobs)) as parts:
            for part in parts:
                part.add(tally)
                tally = part  # in one step, so that Ctrl-C cannot save half a sum
                on_progress(tally.pairs)
                if tally.hangs >= MOST_HANGS:
                    break
                if resume and time.monotonic() > saved + SAVE_EVERY:
                    saved = time.monotonic()
                    progress.save(resume, protocol, tally, saved - started)
    except KeyboardInterrupt:
        if resume:
            progress.save(resume, protocol, tally, time.monotonic() - started)
        raise
    if resume:
        resume.unlink(missing_ok=True)
    mismatch = min(failed, key=lambda mismatch: len(mismatch.keys), default=None)
    if tally.failure:
        mismatch = simplest(protocol, *tally.failure)
        if mismatch is None:
            raise AssertionError(f"the {job.engine} machine alone fails on {tally.failure}")
    games = sum(map(len, sittings)) + len(seeds)
    return Result(tally, games, len(failed), mismatch, time.monotonic() - started)


def tallies(job: Job, numbers: range, jobs: int) -> Generator[Tally, None, None]:
    """In order. Compiled code shares one process; plain Python needs several."""
    if jobs == 1 or job.pairs < PROCESSES_FROM:
        yield from map(job.check, numbers)
    elif job.engine == "plain":
        with workers(job, jobs) as pool:
            yield from pool.imap(check_adopted, numbers)
    else:
        yield from map(job.check, numbers[:1])  # or each thread might compile for itself
        with ThreadPoolExecutor(jobs) as threads:
            for start in range(1, len(numbers), 256 * jobs):
                yield from threads.map(job.check, numbers[start : start + 256 * jobs])


def workers(job: Job, count: int) -> Pool:
    """They are born ignoring Ctrl-C, which would end their imports in a traceback."""
    job = replace(job)  # without its caches, so that handing it over takes no time
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return multiprocessing.get_context("spawn").Pool(count, adopt, [job])
    finally:
        signal.signal(signal.SIGINT, handler)


_adopted: list[Job] = []  # in a worker process, its job


def adopt(job: Job) -> None:
    _adopted.append(job)


def check_adopted(number: int) -> Tally:
    return _adopted[0].check(number)
