"""How a game program is played: the keys that go in, and the number that comes out.

On the *standard protocol*, a codemaker takes its secret and shows 0. It answers each guess with
blacks.whites, and a winning one with minus the number of guesses. `play` uses only this protocol,
while `verify` can be told of others. docs/playing.md describes it for users.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..asm.directives import BREAKER
from ..asm.keys import parse_keys, read_key_line
from ..asm.program import Program
from ..asm.spelling import parse_decimal
from ..asm.template import Template
from ..calculator import NO_STOP, Calculator, Observer, press_quietly
from ..errors import CalcError, StepLimitError, quoted, write_it_like
from ..language import tr
from ..logika.rules import GAMES, Answer, Game
from ..machine.models import MK61
from ..output import command_line
from ..workbench.arrays import StrayPointerError, guard_arrays

# The result of a run: the number on display, or else the display's text, NO_STOP or an error.
DisplayValue = Decimal | str

SECRET_KEYS = "{code} RTN RS"
GUESS_KEYS = "{code} RS"
BREAKER_KEYS = "RTN RS"  # they start a codebreaker, which then shows its first guess
STANDARD_ANSWER = "2.1"
ANSWER_SHORTHANDS = {STANDARD_ANSWER: "{b}.{w}", "21": "{b}{w}"}
_FIELD = re.compile(r"\{([^{}]*)\}")  # {b+w}
_SIGNED_TERM = re.compile(r"([-+]?)([^-+]+)")  # each of "pegs", "-b" and "+1" in pegs-b+1


def game_of(name: str) -> Game:
    """Return the game for the name on a program's .game line. A breaker plays logika."""
    return GAMES["logika" if name == BREAKER else name]


def answer_keys(answer: Answer) -> str:
    """Return the keys that give this answer to a codebreaker program: "2 ENTER 1 RS"."""
    return f"{answer.blacks} ENTER {answer.whites} RS"


def press_and_read(calc: Calculator, keys: str) -> DisplayValue:
    """Press the keys, and return the number that the calculator then shows.

    If it shows no number, return the display's text. Return NO_STOP if the program hangs, and the
    error's message if a pointer strays outside the program's arrays.
    """
    try:
        press_quietly(calc, keys)
    except StepLimitError:
        return NO_STOP
    except StrayPointerError as error:
        return error.message
    if calc.error or calc.state.programming:
        return calc.display.strip()
    number = calc["X"]  # None if it has a digit A-F
    return calc.display.strip() if number is None else number


def format_display_value(value: DisplayValue) -> str:
    """Return a displayed value as text; a number is written with no exponent or needless zeros."""
    return value if isinstance(value, str) else format(value.normalize(), "f")


def how_to_verify(program: Program) -> str:
    """Return a sentence with the `calcvm verify` command that finds a fault in this program."""
    model_option = ["--model", program.model.name] if program.model != MK61 else []
    command = command_line("verify", program.name, *model_option)
    return tr("To find the fault: {command}", command=command)


@lru_cache(maxsize=1024)  # a game has few answers, and they are asked for at every guess
def evaluate_template(template: str, **variables: int) -> Decimal:
    """Return the number that a template such as "{b}.{w}" or "{b}{b+w}" spells with these values.

    Raise CalcError if it does not spell a number.
    """
    try:
        text = _FIELD.sub(lambda field: str(evaluate_sum(field[1], variables)), template)
        number = parse_decimal(text.strip())
    except ValueError:
        number = None
    if number is None:
        message = tr("{word} does not give a number", word=quoted(template))
        raise CalcError(message, write_it_like("{b}.{w}, {b}{b+w}"))
    return number


def evaluate_sum(expression: str, variables: dict[str, int]) -> int:
    """Return the value of a sum of variables and integers, such as "pegs-b+1".

    Raise ValueError if it has no terms, or an unknown one.
    """
    terms = _SIGNED_TERM.findall(expression.replace(" ", "").lower())
    if not terms:
        raise ValueError(expression)
    total = 0
    for sign, term in terms:
        value = variables.get(term, term)  # a term that is no variable must be an integer
        total += int(f"{sign}{value}")
    return total


class DigitSlot(NamedTuple):
    """In a list of key numbers, a stand-in for the key of one digit of the code."""

    place: int  # of that digit in the code, counted from 0


@dataclass(frozen=True)
class GameProtocol:
    """A game program, with the keys that it takes and the displays that it must give.

    In a template of keys, {code} is the whole code and {1}, {2} ... are its digits. In a template
    of a display, {b} and {w} are the blacks and whites, and a field may be a sum, as in {b+w}.
    """

    program: Program
    game: Game
    secret_keys: str = SECRET_KEYS
    guess_keys: str = GUESS_KEYS
    answer_template: str = STANDARD_ANSWER  # of the display after a guess; may be a shorthand
    max_steps: int = 20_000  # for one line of keys; two hours on the device
    refuses_invalid_guesses: bool = False  # an invalid guess must show ЕГГОГ and cost no turn
    win_template: str = ""  # the template of the display after a win, or "any"; "" for the default
    secret_from: tuple[str, ...] = ()  # the registers of a secret that it draws from a {seed}
    observers: tuple[Observer, ...] = ()  # added to each calculator that plays it

    @property
    def is_standard(self) -> bool:
        """Whether the program takes its secret and guesses by the default keys, and shows 2.1.

        That is, it answers with blacks.whites, and does not draw a secret into `secret_from`.
        """
        return (
            self.secret_keys == SECRET_KEYS
            and self.guess_keys == GUESS_KEYS
            and self.pins_template == ANSWER_SHORTHANDS[STANDARD_ANSWER]
            and not self.secret_from
        )

    @property
    def pins_template(self) -> str:
        """The template of the display after a guess, with a shorthand such as "2.1" expanded."""
        return ANSWER_SHORTHANDS.get(self.answer_template, self.answer_template)

    @property
    def seed_label(self) -> str:
        """The label at which the program draws its own secret from a seed, or "" if it cannot.

        That is the declared one, but there is none with custom keys, answers or digits.
        """
        has_custom_digits = self.game != GAMES[self.game.name]
        if not self.is_standard or has_custom_digits:
            return ""
        return self.declared_seed_label

    @property
    def declared_seed_label(self) -> str:
        """The label for a seed that the .game line names, or "" if there is none.

        For a Logika whose line names none, it is the label `random`, if the program has that.
        """
        if self.program.seed_label:
            return self.program.seed_label
        if self.game.name == "logika" and "random" in self.program.labels:
            return "random"
        return ""

    # The keys that go in.

    def seed_keys(self, seed: object) -> str:
        """Return the keys that make the program draw its secret from `seed`: "1984 GTO 75 RS"."""
        address = self.program.labels[self.seed_label]
        return f"{seed} GTO {address:02} RS"

    def fill_keys(self, template: str, code: str) -> str:
        """Fill a template of keys: {code} and {seed} with `code`, {1}, {2} ... with its digits."""
        digits = {str(place): digit for place, digit in enumerate(code, 1)}
        return Template(template).fill({"code": code, "seed": code, **digits})

    @cached_property
    def compiled_guess_keys(self) -> list[int | DigitSlot]:
        """The key numbers that enter a guess, with a DigitSlot for each digit of the guess."""
        return self.compile_keys(self.guess_keys)

    def compile_keys(self, template: str) -> list[int | DigitSlot]:
        """Return a template's keys as key numbers, with a DigitSlot for each digit of the code.

        Raise CalcError if the template has an unknown field, or leaves out a digit of the code.
        """
        all_slots = [DigitSlot(place) for place in range(self.game.pegs)]
        slots_by_field = {str(number): [slot] for number, slot in enumerate(all_slots, 1)}
        slots_by_field["code"] = all_slots

        unknown_fields = set(Template(template).fields()) - set(slots_by_field)
        if unknown_fields:
            hint = tr("write {{code}} or {{1}}-{{{last}}}", last=self.game.pegs)
            raise CalcError(tr("unknown field {{{name}}}", name=unknown_fields.pop()), hint)

        keys: list[int | DigitSlot] = []
        for part in Template(template).split_at_fields(slots_by_field, self.program):
            # A part is either key numbers or the name of a field.
            keys += part if isinstance(part, bytes) else slots_by_field[part]
        if any(slot not in keys for slot in all_slots):
            message = tr("the keys {keys} leave out digits of the code", keys=quoted(template))
            raise CalcError(message, tr("use {{code}}"))
        return keys

    def key_warnings(self) -> list[str]:
        """Return the warnings about the keys of a secret and of a guess, each only once."""
        code = self.game.digits[-1] * self.game.pegs
        lines = [self.fill_keys(keys, code) for keys in (self.secret_keys, self.guess_keys)]
        warnings = [text for line in lines for text in read_key_line(line, self.program).warnings]
        return list(dict.fromkeys(warnings))

    def check(self) -> None:
        """Raise CalcError if any template is bad, so that this is reported before any work."""
        self.compile_keys(self.guess_keys)
        if self.secret_from:
            parse_keys(self.fill_keys(self.secret_keys, "2"), self.program)  # any seed will do
        else:
            self.compile_keys(self.secret_keys)
        if not _FIELD.search(self.pins_template):
            raise CalcError(
                tr("the answer {word} has no {{b}} or {{w}}", word=quoted(self.answer_template))
            )
        for blacks in range(self.game.pegs + 1):
            for whites in range(self.game.pegs + 1 - blacks):
                # This raises if a template gives no number for the answer.
                self.expected_display(Answer(blacks, whites), turn=1)

    def new_calculator(self, secret: str = "0") -> Calculator:
        """Return a new calculator with the program loaded and observers attached; press no key.

        Its pointers are checked against the program's arrays. `secret` matters only if the program
        draws its own secret into `secret_from`: then it is a seed, and seeds the random key.
        """
        seed = int(secret) if self.secret_from else 0
        calc = Calculator(seed=seed, max_steps=self.max_steps)
        calc.load(self.program)
        calc.observers.extend(self.observers)
        guard_arrays(calc, self.program)
        return calc

    # What comes out.

    def secret_held(self, calc: Calculator, secret: str) -> str:
        """Return the code that the calculator holds, once the secret or seed has been keyed in.

        That is `secret` itself, unless the program draws its own. Then it is read from the
        registers of `secret_from`, with "?" for one that holds no decimal number.
        """
        if not self.secret_from:
            return secret
        digits = ""
        for register in self.secret_from:
            number = calc[register]
            digits += "?" if number is None else format_display_value(number)
        if len(self.secret_from) == 1:  # a whole code in one register loses its leading zeros
            return digits.zfill(self.game.pegs)
        return digits

    def has_accepted_secret(self, after_secret: DisplayValue) -> bool:
        """Return whether this display shows that the program has taken its secret.

        On the standard protocol it must be 0. On any other, the program need only stop.
        """
        if self.is_standard:
            return after_secret == 0
        return after_secret != NO_STOP

    def expected_display(self, answer: Answer, turn: int) -> Decimal | None:
        """Return the number that must be shown for `answer` at this turn, or None if any will do.

        `turn` counts the guesses from 1. Only a win can give None: without a `win_template`, it
        shows minus the turn on the standard protocol, and anything on another.
        """
        variables = {"b": answer.blacks, "w": answer.whites, "pegs": self.game.pegs}
        if answer != self.game.win:
            return evaluate_template(self.pins_template, **variables)
        default_template = "-{turn}" if self.is_standard else "any"
        template = self.win_template or default_template
        if template == "any":
            return None
        return evaluate_template(template, turn=turn, **variables)

    def read_answer(self, value: DisplayValue) -> Answer | None:
        """Return the answer that a display shows on the standard protocol, or None if it is none.

        A negative integer is a win. Anything else must be a possible blacks.whites.
        """
        if isinstance(value, str):
            return None
        if value < 0 and value == int(value):
            return self.game.win
        has_extra_decimals = value != round(value, 1)
        if has_extra_decimals:
            return None
        return self.game.answer(f"{value:.1f}")
