"""Replays and shrinks a pair that failed in bulk, which gives the keys that reproduce it."""

import itertools

from ..comparing.shrinking import shrink
from ..games.protocol import GameProtocol
from .playing import (
    Mismatch,
    Opening,
    RecordedPlay,
    Trace,
    WrongDisplayError,
    open_game,
    play_guesses,
)


def play_pair(protocol: GameProtocol, secret: str, guess: str) -> Mismatch | None:
    """Play one guess against one secret on a fresh calculator; return the mismatch, or None.

    If the program draws its own secret, `secret` is a seed, and seeds the random key too.
    """
    seed = int(secret) if protocol.secret_from else 0
    play = RecordedPlay(protocol, seed, Trace())
    try:
        play_guesses(play, open_game(play, Opening(secret)), [guess])
    except WrongDisplayError as error:
        return error.mismatch
    return None


def shrink_failing_pair(protocol: GameProtocol, secret: str, guess: str) -> Mismatch | None:
    """Return the mismatch of the simplest failing pair found from this one; None if it passes.

    The pairs in the two lowest colours are tried first. Then digits are lowered for as long as the
    pair still fails. Here a pair is one string: the secret followed by the guess. If the program
    draws its own secret, the pair is only replayed.
    """
    if protocol.secret_from:  # the program draws the secret, so a simpler one cannot be chosen
        return play_pair(protocol, secret, guess)
    game = protocol.game
    original_pair = secret + guess

    def find_mismatch(pair: str) -> Mismatch | None:
        """Play a joined secret and guess; return the mismatch, or None if right or invalid."""
        pair_secret, pair_guess = pair[: game.pegs], pair[game.pegs :]
        if game.fault(pair_secret) or game.fault(pair_guess):
            return None
        return play_pair(protocol, pair_secret, pair_guess)

    def simpler_pairs(pair: str) -> list[str]:
        """Return the copies of `pair` that have a digit or a whole colour lowered.

        For the original pair, they follow every lower pair that uses only the two lowest colours.
        """
        lowered = with_lowered_digits(pair, game.digits)
        if pair != original_pair:
            return lowered
        two_colour_pairs = map("".join, itertools.product(game.digits[:2], repeat=len(pair)))
        return [other for other in two_colour_pairs if other < pair] + lowered

    mismatch = find_mismatch(original_pair)
    if mismatch is None:
        return None
    return shrink(original_pair, mismatch, simpler_pairs, find_mismatch)


def with_lowered_digits(pair: str, digits: str) -> list[str]:
    """Return, sorted, each copy of `pair` with one peg, or all pegs of one colour, made lower."""
    variants = set()
    for place, old_digit in enumerate(pair):
        for digit in digits:
            if digit < old_digit:
                variants.add(pair[:place] + digit + pair[place + 1 :])
                variants.add(pair.replace(old_digit, digit))
    return sorted(variants)
