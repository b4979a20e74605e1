"""Which guesses a whole game makes, so as to bring out what a program wrongly remembers.

Random guesses are almost never equal, so a program that mistreats a repeated one would pass them.
These repeat earlier guesses at every distance, and come back to the codes of earlier games.
"""

import random
from dataclasses import dataclass, replace
from decimal import Decimal

from ..games.protocol import GameProtocol
from ..logika.codes import codes_of
from ..logika.rules import Answer, Game, score

Places = tuple[int, ...]  # one place of a code or two, counted from 0

# How the short games begin, in turn. A letter is a code, the same each time that it stands, and
# "!" is an invalid guess, also the same. "~" is the guess before with one peg changed, and "@" is
# that guess with its pegs in another order.
PATTERNS = ("aa", "aba", "a!a", "", "aaa", "abca", "!!a", "a~a@", "abab", "abb!")
MAX_FREE_GUESSES = 4  # that follow the pattern
MAX_OLD_CODES = 6  # that a short game tries; if the earlier games have more, it takes a sample
MIRROR_LENGTH = 30  # the long game repeats guesses at every distance up to twice this
MAX_DRAWS = 20  # in search of a telling guess; a game with few codes may have none


@dataclass
class GuessMaker:
    """Makes lists of guesses for one game. None has the secret, so the caller may add a win."""

    protocol: GameProtocol
    secret: str
    rng: random.Random

    def short_game(self, pattern: str, earlier_codes: list[str]) -> list[str]:
        """Return guesses that follow one of the PATTERNS, a few of any kind, and some old codes.

        `earlier_codes` are secrets and guesses of the earlier games on this calculator.
        """
        guesses = self.follow_pattern(pattern)
        for _ in range(self.rng.randint(0, MAX_FREE_GUESSES)):
            choices = [self.telling_guess(guesses), self.change_one_peg(self.secret)]
            if guesses:
                choices.append(self.rng.choice(guesses))
            if self.protocol.refuses_invalid_guesses:
                choices.append(self.invalid_guess())
            guesses.append(self.rng.choice(choices))
        old_codes = self.without_secret(list(dict.fromkeys(earlier_codes)))  # each once
        guesses += self.rng.sample(old_codes, min(len(old_codes), MAX_OLD_CODES))
        return self.without_secret(guesses)

    def follow_pattern(self, pattern: str) -> list[str]:
        """Return the guesses that a pattern spells, less any invalid one that need not be tried."""
        guess_by_symbol = {"!": self.invalid_guess()}
        if not self.protocol.refuses_invalid_guesses:
            pattern = pattern.replace("!", "")
        guesses: list[str] = []
        for symbol in pattern:
            if symbol == "~":
                guess = self.change_one_peg(guesses[-1])
            elif symbol == "@":
                guess = guesses[-1][1:] + guesses[-1][0]
            else:
                guess = guess_by_symbol.setdefault(symbol, self.telling_guess(guesses))
            guesses.append(guess)
        return guesses

    def long_game(self) -> list[str]:
        """Return guesses that repeat at each distance under 2 × MIRROR_LENGTH, and at the ends.

        A list that is followed by its mirror image repeats at every odd distance. If the two share
        their middle guess, it repeats at every even one.
        """
        guesses: list[str] = []
        for shared_guesses in (0, 1):
            for _ in range(MIRROR_LENGTH):
                guesses.append(self.telling_guess(guesses))
            mirror_image = guesses[-MIRROR_LENGTH:][::-1]
            guesses += mirror_image[shared_guesses:]
        return self.without_secret([*guesses, guesses[0]])

    def game_of_invalid_guesses(self) -> list[str]:
        """Return every kind of invalid guess, each followed by a valid one that shows any harm."""
        guesses: list[str] = []
        for code in (self.secret, self.protocol.game.draw(self.rng)):
            for invalid in invalid_guesses(self.protocol.game, code):
                guesses += [invalid, self.telling_guess(guesses)]
        return self.without_secret(guesses)

    def game_of_near_guesses(self, places: Places) -> list[str]:
        """Return guesses with two codes that differ only in these places, and in their displays.

        Each follows the other directly, and one also at a distance of two. The first has the
        secret's pegs in these places, so the second earns fewer blacks. Return no guesses if
        MAX_DRAWS draws give no such codes, as when the secret has one colour in both places.
        """
        game = self.protocol.game
        codes = codes_of(game)
        candidates = codes.all[codes.all != codes.index(self.secret)]
        for place in places:
            colour = game.digits.index(self.secret[place])
            candidates = candidates[codes.colours[place, candidates] == colour]
        for _ in range(min(MAX_DRAWS, len(candidates))):
            guess = codes.text(candidates[self.rng.randrange(len(candidates))])
            neighbours = [
                other
                for other in codes_changed_at(game, guess, places)
                if self.display_for(other) != self.display_for(guess)
            ]
            if neighbours:
                near = self.rng.choice(neighbours)
                return self.without_secret([guess, near, guess, self.telling_guess([near]), near])
        return []

    def guess_that_earns(self, answer: Answer) -> str:
        """Return a random code that earns this answer, which must be one that the secret allows."""
        codes = codes_of(self.protocol.game)
        scores = codes.scores(codes.index(self.secret))
        candidates = codes.all[scores == codes.encode_answer(answer)]
        return codes.text(candidates[self.rng.randrange(len(candidates))])

    def telling_guess(self, guesses: list[str]) -> str:
        """Return a random code that passes `is_telling`, or any code after MAX_DRAWS draws."""
        for _ in range(MAX_DRAWS):
            guess = self.protocol.game.draw(self.rng)
            if self.is_telling(guess, guesses):
                break
        return guess

    def guess_that_tells_apart(self, other_secret: str, guesses: list[str]) -> str:
        """Return a code whose displays for the two secrets differ, and both pass `is_telling`.

        If MAX_DRAWS draws give no such code, return the last one drawn.
        """
        other = replace(self, secret=other_secret)
        for _ in range(MAX_DRAWS):
            guess = self.telling_guess(guesses)
            answers_differ = other.display_for(guess) != self.display_for(guess)
            if answers_differ and other.is_telling(guess, guesses):
                break
        return guess

    def is_telling(self, guess: str, guesses: list[str]) -> bool:
        """Return whether a guess does not win, and shows neither 0 nor what the last guess did.

        A program that skips a guess tends to show one of those two, and must not be right by luck.
        """
        lucky_displays: list[Decimal | None] = [Decimal(0)]
        if guesses and not self.protocol.game.fault(guesses[-1]):
            lucky_displays.append(self.display_for(guesses[-1]))
        return guess != self.secret and self.display_for(guess) not in lucky_displays

    def display_for(self, guess: str) -> Decimal | None:
        """Return what a valid guess must show as the first of a game."""
        return self.protocol.expected_display(score(self.secret, guess), turn=1)

    def change_one_peg(self, code: str) -> str:
        """Return a random code that differs from `code` in one peg, or `code` if none does."""
        game = self.protocol.game
        neighbours = [other for other in with_one_peg_changed(code, game.digits) if other != code]
        valid_neighbours = [other for other in neighbours if not game.fault(other)]
        return self.rng.choice(valid_neighbours or [code])

    def invalid_guess(self) -> str:
        """Return a random invalid guess, made from the secret or from a random code."""
        game = self.protocol.game
        code = self.rng.choice([self.secret, game.draw(self.rng)])
        return self.rng.choice(invalid_guesses(game, code))

    def without_secret(self, guesses: list[str]) -> list[str]:
        return [guess for guess in guesses if guess != self.secret]


def with_one_peg_changed(code: str, digits: str) -> list[str]:
    """Return the copies of `code` that have one of these digits in one place."""
    return [
        code[:place] + digit + code[place + 1 :] for place in range(len(code)) for digit in digits
    ]


def codes_changed_at(game: Game, code: str, places: Places) -> list[str]:
    """Return the valid codes that have another peg in this one place, or these two pegs swapped."""
    if len(places) == 1:
        (place,) = places
        variants = [code[:place] + digit + code[place + 1 :] for digit in game.digits]
    else:
        first, second = places
        pegs = list(code)
        pegs[first], pegs[second] = pegs[second], pegs[first]
        variants = ["".join(pegs)]
    return [variant for variant in variants if variant != code and not game.fault(variant)]


def invalid_guesses(game: Game, code: str) -> list[str]:
    """Return invalid guesses made from `code`, in every way that a program could notice.

    They are negative, fractional, too long or too short, or have one digit that is not allowed.
    """
    variants = [f"-{code}", f"{code}.5", f"1{code}", "0", "1e50"]
    variants += with_one_peg_changed(code, "0123456789")
    if "0" not in game.digits:  # otherwise the calculator could not tell 123 from 0123
        variants.append(code[1:])
    return [guess for guess in variants if game.fault(guess)]
