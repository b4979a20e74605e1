"""The proof of a codemaker program: whole games, the variety of its secrets, and then pairs."""

import random
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..batch.runner import MAX_HANGS, map_in_order
from ..errors import CalcError
from ..games.protocol import GameProtocol
from ..language import tr
from ..output import print_warning
from . import progress
from .failing_pair import shrink_failing_pair
from .pairs import PairsJob, Tally
from .playing import SEEDS, Mismatch, Opening, RecordedPlay, Trace, WrongDisplayError, open_game
from .second_games import SecondGames
from .targeted_games import TargetedGames
from .variety import Variety, measure_variety
from .whole_games import WholeGames

VARIETY_SEEDS = 64  # to judge how the secrets vary
MAX_TRACED_PAIRS = 20_000  # up to here, counting the pairs' paths costs under a second
SAVE_EVERY = 5.0  # seconds


@dataclass
class CodemakerProof:
    """The results of verifying a codemaker."""

    tally: Tally  # of the pairs
    games: int  # whole games played
    failed_games: int  # with any failed second or targeted game; too little variety is one too
    second_games: SecondGames
    targeted_games: TargetedGames
    mismatch: Mismatch | None  # the simplest one found
    seconds: float  # with those of the runs that this one resumes
    variety: Variety | None  # if the program draws its own secrets
    fails_only_on_invalid: bool  # it fails, but only by not refusing invalid guesses
    trace: Trace
    has_untraced_pairs: bool  # the trace has gaps, and the pairs may have reached them


class ResumableTally:
    """The tally of the pairs so far and its clock, saved in a progress file if it has a `path`."""

    def __init__(self, path: Path | None, protocol: GameProtocol) -> None:
        """Start from the progress in the file, or from zero if there is none."""
        self.path = path
        self.protocol = protocol
        self.tally, earlier_seconds = progress.load(path, protocol) if path else (Tally(), 0.0)
        self.last_save_time = time.monotonic()
        self.start_time = self.last_save_time - earlier_seconds  # as if there had been no break

    @property
    def seconds(self) -> float:
        """The time spent so far, with that of the earlier runs."""
        return time.monotonic() - self.start_time

    def save_if_due(self) -> None:
        """Save the progress if SAVE_EVERY seconds have passed since the last save."""
        if time.monotonic() > self.last_save_time + SAVE_EVERY:
            self.save()

    def save(self) -> None:
        """Write the progress file, if there is a path for it. A failure only prints a warning.

        On Windows a write fails while another program has the file open, so the next may work.
        """
        if not self.path:
            return
        self.last_save_time = time.monotonic()
        try:
            progress.save(self.path, self.protocol, self.tally, self.seconds)
        except CalcError as error:
            print_warning(tr("progress is not saved this time: {error}", error=error))

    def discard_file(self) -> None:
        """Delete the progress file, if there is one. Ignore a failure: the result matters more."""
        if self.path:
            with suppress(CalcError):
                progress.discard(self.path)


def verify_codemaker(
    job: PairsJob,
    cores: int = 1,
    progress_path: Path | None = None,
    on_progress: Callable[[int], object] = lambda pairs: None,
) -> CodemakerProof:
    """Play whole, second and targeted games, check the secrets' variety, and play the job's pairs.

    If `progress_path` is given, the pairs resume from that file. It is saved now and then and on
    Ctrl-C, and deleted at the end. `on_progress` gets the count of pairs after each secret.
    """
    resumable = ResumableTally(progress_path, job.protocol)
    trace = Trace()
    games = WholeGames(job.protocol, random.Random(job.seed), trace)
    games.play_all()
    game_mismatches = list(games.mismatches)
    second_games = SecondGames(job.protocol, games.rng, trace)
    targeted_games = TargetedGames(job.protocol, games.rng, trace)
    if not game_mismatches:  # or they would only fail in the same way
        second_games.play_all()
        targeted_games.play_all()
    game_mismatches += filter(None, [second_games.mismatch, targeted_games.mismatch])
    variety = check_secret_variety(job, trace, game_mismatches)

    # Tracing slows the pairs, so a long run does without, and so does one with nothing to add.
    has_gaps = trace.has_gaps(job.protocol.program)
    is_traced = has_gaps and is_short_sample(job)
    trace.paths += play_pairs(job, resumable, cores, on_progress, is_traced)
    add_seeds_of_pairs(trace, job, resumable.tally)
    resumable.discard_file()

    tally = resumable.tally
    mismatch = mismatch_to_report(job, tally, game_mismatches)
    only_games_fail = bool(game_mismatches) and not tally.mismatches
    all_at_invalid_guesses = all(
        is_at_invalid_guess(game_mismatch, job.protocol) for game_mismatch in game_mismatches
    )
    return CodemakerProof(
        tally=tally,
        games=games.count,
        second_games=second_games,
        targeted_games=targeted_games,
        failed_games=len(game_mismatches),
        mismatch=mismatch,
        seconds=resumable.seconds,
        variety=variety,
        fails_only_on_invalid=only_games_fail and all_at_invalid_guesses,
        trace=trace,
        has_untraced_pairs=has_gaps and not is_traced,
    )


def is_short_sample(job: PairsJob) -> bool:
    """Return whether the job is a sample on the plain machine, of at most MAX_TRACED_PAIRS."""
    is_sample = job.pairs < job.protocol.game.size**2
    return is_sample and job.pairs <= MAX_TRACED_PAIRS and job.engine.name == "plain"


def add_seeds_of_pairs(trace: Trace, job: PairsJob, tally: Tally) -> None:
    """Add to the trace the seeds on which the tally's pairs were played."""
    if job.protocol.secret_from:
        seeds = set(map(int, job.secrets[: tally.secrets]))
        trace.random_seeds |= seeds
        trace.secret_seeds |= seeds
    else:
        trace.random_seeds.add(0)


def play_pairs(
    job: PairsJob,
    resumable: ResumableTally,
    cores: int,
    on_progress: Callable[[int], object],
    is_traced: bool,
) -> Counter[int]:
    """Play the job's secrets that `resumable.tally` has not counted yet, and add them to it.

    Return the paths that were run, or none unless it `is_traced`. Too many hangs end it early.
    Progress is saved now and then, and on Ctrl-C or a CalcError.
    """
    secret_indexes = range(resumable.tally.secrets, len(job.secrets))
    play_secret = partial(job.play_and_trace, is_traced=is_traced)
    paths: Counter[int] = Counter()
    try:
        with closing(map_in_order(play_secret, secret_indexes, job.engine, cores)) as results:
            for secret_tally, secret_paths in results:
                paths.update(secret_paths)
                # One assignment, so that Ctrl-C cannot save half of a sum.
                resumable.tally = resumable.tally + secret_tally
                on_progress(resumable.tally.pairs)
                if resumable.tally.hangs >= MAX_HANGS:
                    break
                resumable.save_if_due()
    except (KeyboardInterrupt, CalcError):
        resumable.save()
        raise
    return paths


def mismatch_to_report(
    job: PairsJob, tally: Tally, game_mismatches: list[Mismatch]
) -> Mismatch | None:
    """Return the failing pair, shrunk; or else the failed game with the shortest keys; or None.

    Raise AssertionError if the pair failed in bulk but passes when it is replayed key by key.
    """
    if not tally.failure:
        return min(game_mismatches, key=lambda mismatch: len(mismatch.keys), default=None)
    secret, guess = tally.failure
    mismatch = shrink_failing_pair(job.protocol, secret, guess)
    if mismatch is None:
        raise AssertionError(f"the {job.engine.name} machine alone fails on {tally.failure}")
    return mismatch


def is_at_invalid_guess(mismatch: Mismatch, protocol: GameProtocol) -> bool:
    """Return whether the mismatch is in the answer to a guess that is not a valid code."""
    has_guess = mismatch.guess[-1:].isdigit()  # before the first guess, it is "(none yet)"
    return has_guess and bool(protocol.game.fault(mismatch.guess))


def check_secret_variety(job: PairsJob, trace: Trace, mismatches: list[Mismatch]) -> Variety | None:
    """Measure how the program's own secrets vary; add to `mismatches` if they hardly do.

    Return None if the program draws no secrets, or if a seed gives no valid game. That is added
    too, unless there is a mismatch already, which is most likely the same one.
    """
    protocol = job.protocol
    draws_own_secret = protocol.seed_label or protocol.secret_from
    if not draws_own_secret:
        return None
    secrets = []
    for seed in random.Random(job.seed).sample(SEEDS, VARIETY_SEEDS):
        play = RecordedPlay(protocol, seed if protocol.secret_from else 0, trace)
        try:
            secrets.append(open_game(play, Opening(str(seed), bool(protocol.seed_label))))
        except WrongDisplayError as error:
            if not mismatches:
                mismatches.append(error.mismatch)
            return None
    variety = measure_variety(secrets, protocol.game)
    if variety.hardly_varies:  # the last seed serves as the example
        expected = tr("a secret that varies with the seed")
        example = play.error(secrets[-1], tr("(none yet)"), expected, tr("it hardly varies"))
        mismatches.append(example.mismatch)
    return variety
