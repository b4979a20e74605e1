"""The proof of a codemaker program: whole games, the variety of its secrets, and then pairs."""

import random
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from ..batch.runner import MAX_HANGS, map_in_order
from ..errors import CalcError
from ..games.protocol import GameProtocol
from ..language import tr
from ..output import print_warning
from . import progress
from .pairs import PairsJob, Tally, key_in_secret
from .variety import Variety, measure_variety
from .whole_games import (
    SEEDS,
    Mismatch,
    play_seeded_game,
    play_series,
    random_series,
    shrink_failing_pair,
)

SERIES_COUNT = 12  # of three games each
SEEDED_GAMES = 12
VARIETY_SEEDS = 64  # to judge how the secrets vary
SAVE_EVERY = 5.0  # seconds


@dataclass
class CodemakerProof:
    """The results of verifying a codemaker."""

    tally: Tally  # of the pairs
    games: int  # whole games played
    failed_games: int  # too little variety in the secrets counts as one
    mismatch: Mismatch | None  # the simplest one found
    seconds: float  # with those of the runs that this one resumes
    variety: Variety | None  # if the program draws its own secrets
    fails_only_on_invalid: bool  # it fails, but only by not refusing invalid guesses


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
    """Play whole games, check the variety of the secrets, play the job's pairs; return the results.

    If `progress_path` is given, the pairs resume from that file. It is saved now and then and on
    Ctrl-C, and deleted at the end. `on_progress` gets the count of pairs after each secret.
    """
    resumable = ResumableTally(progress_path, job.protocol)
    game_count, game_mismatches = play_whole_games(job)
    variety, variety_mismatch = check_secret_variety(job)
    if variety_mismatch and variety_mismatch not in game_mismatches:
        game_mismatches.append(variety_mismatch)
    play_pairs(job, resumable, cores, on_progress)
    resumable.discard_file()

    tally = resumable.tally
    mismatch = mismatch_to_report(job, tally, game_mismatches)
    only_games_fail = bool(game_mismatches) and not tally.mismatches
    all_at_invalid_guesses = all(
        is_at_invalid_guess(game_mismatch, job.protocol) for game_mismatch in game_mismatches
    )
    return CodemakerProof(
        tally=tally,
        games=game_count,
        failed_games=len(game_mismatches),
        mismatch=mismatch,
        seconds=resumable.seconds,
        variety=variety,
        fails_only_on_invalid=only_games_fail and all_at_invalid_guesses,
    )


def play_pairs(
    job: PairsJob, resumable: ResumableTally, cores: int, on_progress: Callable[[int], object]
) -> None:
    """Play the job's secrets that `resumable.tally` has not counted yet, and add them to it.

    Too many hangs end it early. Progress is saved now and then, and on Ctrl-C or a CalcError.
    """
    secret_indexes = range(resumable.tally.secrets, len(job.secrets))
    try:
        with closing(
            map_in_order(job.play_secret, secret_indexes, job.engine, cores)
        ) as secret_tallies:
            for secret_tally in secret_tallies:
                # One assignment, so that Ctrl-C cannot save half of a sum.
                resumable.tally = resumable.tally + secret_tally
                on_progress(resumable.tally.pairs)
                if resumable.tally.hangs >= MAX_HANGS:
                    break
                resumable.save_if_due()
    except (KeyboardInterrupt, CalcError):
        resumable.save()
        raise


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


def play_whole_games(job: PairsJob) -> tuple[int, list[Mismatch]]:
    """Play random series of games, and seeded games if the program can draw its own secret.

    Return how many games were played, and a mismatch for each one that failed.
    """
    protocol = job.protocol
    game_count = 0
    mismatches = []
    for scripts in random_series(protocol, job.seed, SERIES_COUNT):
        game_count += len(scripts)
        mismatches += play_series(protocol, scripts)
    if protocol.seed_label:
        for seed in random.Random(job.seed).sample(SEEDS, SEEDED_GAMES):
            game_count += 1
            if mismatch := play_seeded_game(protocol, seed).mismatch:
                mismatches.append(mismatch)
    return game_count, mismatches


def is_at_invalid_guess(mismatch: Mismatch, protocol: GameProtocol) -> bool:
    """Return whether the mismatch is in the answer to a guess that is not a valid code."""
    has_guess = mismatch.guess[-1:].isdigit()  # before the first guess, it is "(none yet)"
    return has_guess and bool(protocol.game.fault(mismatch.guess))


def check_secret_variety(job: PairsJob) -> tuple[Variety | None, Mismatch | None]:
    """Measure how the program's own secrets vary over some seeds; return that and any mismatch.

    The outcomes are:

    - (variety, None) if the secrets vary enough, and (variety, mismatch) if they hardly vary;
    - (None, mismatch) if a game that was played to learn a secret failed;
    - (None, None) if the program draws no secrets, or an invalid one, which other checks look for.
    """
    protocol = job.protocol
    draws_own_secret = protocol.seed_label or protocol.secret_from
    if not draws_own_secret:
        return None, None
    secrets = []
    for seed in random.Random(job.seed).sample(SEEDS, VARIETY_SEEDS):
        if protocol.secret_from:
            secret = read_drawn_secret(protocol, seed)
            keys = protocol.fill_keys(protocol.secret_keys, str(seed))
        else:  # its registers are not known, so the secret is found by guessing it
            secret, mismatch = play_seeded_game(protocol, seed)
            if mismatch:
                return None, mismatch
            keys = protocol.seed_keys(seed)
        if protocol.game.fault(secret):
            return None, None
        secrets.append(secret)
    variety = measure_variety(secrets, protocol.game)
    if not variety.hardly_varies:
        return variety, None
    return variety, Mismatch(  # the last seed serves as the example
        secret=secrets[-1],
        guess=tr("(none yet)"),
        expected=tr("a secret that varies with the seed"),
        actual=tr("it hardly varies"),
        keys=keys,
    )


def read_drawn_secret(protocol: GameProtocol, seed: int) -> str:
    """Key `seed` into a fresh calculator, and return the secret in the `secret_from` registers."""
    calc, _ = key_in_secret(protocol, str(seed))
    return protocol.secret_held(calc, str(seed))
