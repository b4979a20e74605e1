"""The drivers of rounds in which the calculator hides a code and scores the player's guesses."""

from itertools import product

from ..digits import format_short
from ..language import phrase, tr
from ..logika.rules import Game, score
from .board import describe_answer
from .driver import Event
from .protocol import GUESS_KEYS, SECRET_KEYS, DisplayValue, press_and_read
from .record import Row
from .twin import CalculatorDriver


class CodemakerDriver(CalculatorDriver):
    """The calculator holds the secret. A move is a guess; a pending one is in `round.guess`."""

    trusts_answers = True
    last_input = ""  # X when the program was last started from where it waits for a guess

    def begin(self) -> str:
        """Give the calculator the program and its secret or seed; return those keys for showing.

        A secret is masked in the returned keys. After a seed, store the secret that the program
        drew. Do nothing and return "" while a player has yet to type the secret. Raise
        ProgramError if the program fails to take it.
        """
        round = self.round
        if round.phase == "hiding":
            return ""
        value = self.catch_up_twin().value
        if not self.protocol.has_accepted_secret(value):
            raise self.program_error(value)
        self.restore_from_twin()
        if round.seed:
            round.secret = self.discover_secret()
            return self.protocol.seed_keys(round.seed)
        masked_secret = "•" * round.game.pegs
        return self.protocol.fill_keys(SECRET_KEYS, masked_secret)

    def discover_secret(self) -> str:
        """Return the secret that the program drew, found by guessing on a spare calculator.

        The secret cannot be read, since any registers may hold it. So each digit is tried in each
        place, and stays if it earns another black. Raise ProgramError if an answer is unreadable
        or none wins.
        """
        game = self.round.game
        calc = self.spare_calculator(copy_of=self.catch_up_twin().calc)
        before_any_guess = calc.snapshot()
        best_code = game.digits[: game.pegs]
        most_blacks = -1
        for place, digit in product(range(game.pegs), game.digits):
            code = with_digit_at(best_code, place, digit, game)
            calc.return_to(before_any_guess)
            value = press_and_read(calc, self.keys_for_guess(code))
            answer = self.protocol.read_answer(value)
            if answer == game.win:
                return code
            if answer is None:
                break
            if answer.blacks > most_blacks:
                best_code, most_blacks = code, answer.blacks
        raise self.program_error(value)

    def keys_for_guess(self, guess: str) -> str:
        """Return the keys that give the program this guess, such as "11223 RS"."""
        return self.protocol.fill_keys(GUESS_KEYS, guess)

    def keys_of_move(self, number: int) -> str:
        """Return the keys of the guess in row `number`, or for 0 those of the seed or secret."""
        round = self.round
        if number > 0:
            return self.keys_for_guess(round.rows[number - 1].guess)
        if round.seed:
            return self.protocol.seed_keys(round.seed)
        return self.protocol.fill_keys(SECRET_KEYS, round.secret)

    def submit_move(self, text: str) -> str:
        """Check a typed guess on the twin, prepare the calculator, and return the keys to press.

        Raise MoveError if the guess is invalid, or if the program gives no answer to it.
        """
        guess = self.read_code(text)
        keys = self.keys_for_guess(guess)
        value = self.try_next_move(keys).value
        if self.protocol.read_answer(value) is None:
            raise self.program_error(value)
        self.prepare_for_move(guess)
        return keys

    def can_play(self, move: str) -> bool:
        """Try this guess on the twin, and return whether it shows a readable answer."""
        value = self.try_next_move(self.keys_for_guess(move)).value
        return self.protocol.read_answer(value) is not None

    def move_on_stack(self) -> str:
        """Return the guess in X, with any leading zeros, or "" if X is not a valid code."""
        game = self.round.game
        code = format_short(self.calc.state.x).zfill(game.pegs)
        return "" if game.fault(code) else code

    def invalid_move_on_stack(self) -> str:
        """Return X as text, or "" if С/П on a copy of the calculator shows ЕГГОГ.

        The caller has found that X is not a valid guess, so the program ought to refuse it.
        """
        trial = self.spare_calculator(copy_of=self.calc)
        press_and_read(trial, "RS")
        return "" if trial.error else format_short(self.calc.state.x)

    def before_run(self) -> None:
        """If the program is waiting for a guess, remember X, and make it pending if playable.

        X is remembered so that `why_refused` can explain an ЕГГОГ.
        """
        if self.round.phase == "playing" and self.is_at_waiting_address:
            self.last_input = format_short(self.calc.state.x)
        super().before_run()

    def why_refused(self) -> str:
        """Return why the last input is not a valid code, or "" if ЕГГОГ is not about a guess."""
        if self.round.phase != "playing" or not self.last_input or not self.is_at_waiting_address:
            return ""
        game = self.round.game
        return tr(game.fault(self.last_input), **game.facts)

    def explain_display_in_play(self) -> str:
        """Return the last answer in words or, before any guess, that the code is hidden."""
        rows = self.round.rows
        return describe_answer(rows[-1].answer) if rows else tr("0: the code is hidden")

    def set_pending_move(self, move: str) -> None:
        """Store the guess that the calculator is working on in the round; "" clears it."""
        self.round.guess = move

    def pending_keys(self) -> str:
        """Return the keys of the pending guess, or "" if there is none."""
        return self.keys_for_guess(self.round.guess) if self.round.guess else ""

    def record_pending_move(self, value: DisplayValue) -> None:
        """Add a row with the pending guess and the answer that `value` shows, if it shows one.

        An answer that breaks the rules stands, but queues an event that says so.
        """
        round = self.round
        answer = self.protocol.read_answer(value)
        if answer is None:
            return
        if answer != score(round.secret, round.guess):
            self.events.append(Event.WRONG_ANSWER)
        self.add_row(round.guess, answer, time=self.calc.state.steps)

    def reopen_row(self, row: Row) -> None:
        """Make the guess of a row that was just removed the pending move again."""
        self.round.guess = row.guess

    def rewind(self) -> None:
        """Remove the rows that the debugger has stepped back over, unless no secret is set yet."""
        if self.round.phase != "hiding":
            super().rewind()


def with_digit_at(code: str, place: int, digit: str, game: Game) -> str:
    """Return the code with this digit in this place. If no digit may repeat, that may be a swap."""
    digits = list(code)
    if not game.repeats and digit in digits:
        digits[digits.index(digit)] = digits[place]
    digits[place] = digit
    return "".join(digits)


class RelayDriver(CodemakerDriver):
    """The player has hidden the code, and passes on a friend's guesses. Only the phrases differ."""

    task_phrase = phrase("Your friend breaks your code: {pegs} digits, {first}-{last}, {repeats}.")
    how_to_play_phrase = phrase(
        "Type each guess that arrives, like {example}, and send back the answer."
    )
    victory_phrase = phrase("Your friend broke the code. Guesses: {count:|}.")
