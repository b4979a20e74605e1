"""A codemaker program against the reference engine: whole games, then pairs."""

import random
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from ..batch.runner import MOST_HANGS, in_order
from ..errors import CalcError
from ..games.protocol import GameProtocol, shown
from ..language import tr
from ..output import caution
from . import progress
from .pairs import Job, Tally
from .sittings import SEEDS, Mismatch, check, check_seeded, simplest, whole_games
from .variety import Variety, variety_of

SITTINGS = 12
SEEDED_GAMES = 12
DRAWS = 64  # seeds, to judge how the secrets vary
SAVE_EVERY = 5.0  # seconds


@dataclass
class ScoringProof:
    tally: Tally
    games: int
    failed_games: int
    mismatch: Mismatch | None
    seconds: float
    variety: Variety | None  # if it draws its own secrets
    fails_only_on_invalid: bool


def keep(path: Path, protocol: GameProtocol, tally: Tally, seconds: float) -> None:
    """Windows refuses while another program has the file open, and the next save may work."""
    try:
        progress.save(path, protocol, tally, seconds)
    except CalcError as error:
        caution(tr("progress is not saved this time: {error}", error=error))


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
    variety, failed_draws = drawn_secrets(job)
    only_invalid = all(is_invalid_guess(each, protocol) for each in failed + failed_draws)
    failed += [each for each in failed_draws if each not in failed]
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
                    keep(resume, protocol, tally, saved - started)
    except (KeyboardInterrupt, CalcError):
        if resume:
            keep(resume, protocol, tally, time.monotonic() - started)
        raise
    if resume:
        with suppress(CalcError):  # the result matters more
            progress.discard(resume)
    mismatch = min(failed, key=lambda mismatch: len(mismatch.keys), default=None)
    if tally.failure:
        mismatch = simplest(protocol, *tally.failure)
        if mismatch is None:
            raise AssertionError(f"the {job.engine.name} machine alone fails on {tally.failure}")
    seconds, only_invalid = time.monotonic() - started, only_invalid and not tally.mismatches
    return ScoringProof(
        tally, games, len(failed), mismatch, seconds, variety, bool(failed) and only_invalid
    )


def play_whole_games(job: Job) -> tuple[int, list[Mismatch]]:
    """How many were played, and a mismatch for each that failed."""
    protocol = job.protocol
    sittings = list(whole_games(protocol, job.seed, SITTINGS))
    seeds = random.Random(job.seed).sample(SEEDS, SEEDED_GAMES) if protocol.seed_label else []
    failed = [mismatch for scripts in sittings for mismatch in check(protocol, scripts)]
    outcomes = (check_seeded(protocol, seed) for seed in seeds)
    failed += [outcome for outcome in outcomes if isinstance(outcome, Mismatch)]
    return sum(map(len, sittings)) + len(seeds), failed


def is_invalid_guess(mismatch: Mismatch, protocol: GameProtocol) -> bool:
    return mismatch.guess[-1:].isdigit() and bool(protocol.game.fault(mismatch.guess))


def drawn_secrets(job: Job) -> tuple[Variety | None, list[Mismatch]]:
    """With a mismatch if they hardly vary, or if one of these games fails."""
    protocol, secrets, keys = job.protocol, [], ""
    if not protocol.seed_label and not protocol.secret_from:
        return None, []
    for seed in random.Random(job.seed).sample(SEEDS, DRAWS):
        if protocol.secret_from:
            calc, keys = (
                protocol.calculator(str(seed)),
                protocol.keys(protocol.secret_keys, str(seed)),
            )
            shown(calc, keys)
            outcome: Mismatch | str = protocol.hidden(calc, str(seed))
        else:
            outcome, keys = check_seeded(protocol, seed), protocol.seed_keys(seed)
        if isinstance(outcome, Mismatch) or protocol.game.fault(outcome):
            return None, [outcome] if isinstance(outcome, Mismatch) else []
        secrets.append(outcome)
    variety = variety_of(secrets, protocol.game)
    expected, actual = tr("a secret that varies with the seed"), tr("it hardly varies")
    mismatch = Mismatch(secrets[-1], tr("(none yet)"), expected, actual, keys)
    return variety, [mismatch] if variety.hardly_varies else []
