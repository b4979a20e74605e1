"""How a game program is played: the keys that go in and the number that comes out.

`play` and `verify` both go by this, and docs/playing.md has it for people.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from ..asm.directives import BREAKER
from ..asm.keys import parse_keys
from ..asm.program import Program
from ..asm.spelling import decimal_in
from ..asm.template import Template
from ..calculator import NO_STOP, Calculator, Observer
from ..errors import CalcError, StepLimitError, quoted, write_it_like
from ..language import tr
from ..logika.rules import GAMES, Answer, Game
from ..machine.models import MK61
from ..output import command_line
from ..workbench.arrays import StrayPointerError, guard_arrays

SECRET_KEYS = "{code} RTN RS"
GUESS_KEYS = "{code} RS"
PINS = "2.1"
SHORT_FORMS = {PINS: "{b}.{w}", "21": "{b}{w}"}
BREAKER_KEYS = "RTN RS"
_FIELD = re.compile(r"\{([^{}]*)\}")


def game_of(name: str) -> Game:
    return GAMES["logika" if name == BREAKER else name]


def answer_keys(answer: Answer) -> str:
    """For a codebreaker."""
    return f"{answer.blacks} ENTER {answer.whites} RS"


def shown(calc: Calculator, keys: str) -> Decimal | str:
    """Press the keys. The number on display, or the text if it is none, or NO_STOP."""
    try:
        calc.press(keys)
    except StepLimitError:
        return NO_STOP
    except StrayPointerError as error:
        return error.message
    number = None if calc.error or calc.state.programming else calc["X"]
    return calc.display.strip() if number is None else number


def shown_text(value: Decimal | str) -> str:
    return value if isinstance(value, str) else format(value.normalize(), "f")


def how_to_verify(program: Program) -> str:
    model = ["--model", program.model.name] if program.model != MK61 else []
    command = command_line("verify", program.name, *model)
    return tr("To find the fault: {command}", command=command)


def number_for(template: str, **terms: int) -> Decimal:
    """Fill in fields such as {b} and {b+w}."""

    def total(field: re.Match[str]) -> str:
        parts = re.findall(r"([-+]?)([^-+]+)", field[1].replace(" ", "").lower())
        values = (int(sign + str(terms.get(name, name))) for sign, name in parts)
        return str(sum(values)) if parts else "?"

    with suppress(ValueError):
        if (number := decimal_in(_FIELD.sub(total, template).strip())) is not None:
            return number
    message = tr("{word} does not give a number", word=quoted(template))
    raise CalcError(message, write_it_like("{b}.{w}, {b}{b+w}"))


@dataclass(frozen=True)
class GameProtocol:
    """In a template of keys, {code} is the whole code and {1}, {2} ... are its digits."""

    program: Program
    game: Game
    secret_keys: str = SECRET_KEYS
    guess_keys: str = GUESS_KEYS
    answer: str = PINS
    max_steps: int = 20_000  # for one line of keys; two hours on the device
    refuses: bool = False  # an invalid guess must show ЕГГОГ and cost no turn
    win: str = ""  # what a win must show, if that is not our own rule
    secret_from: tuple[str, ...] = ()  # registers, if the program draws its secret from a {seed}
    observers: tuple[Observer, ...] = ()  # of each calculator that plays it

    @property
    def standard(self) -> bool:
        ours = (SECRET_KEYS, GUESS_KEYS, SHORT_FORMS[PINS])
        return (self.secret_keys, self.guess_keys, self.pins) == ours and not self.secret_from

    @property
    def pins(self) -> str:
        return SHORT_FORMS.get(self.answer, self.answer)

    @property
    def seed_label(self) -> str:
        """Where it draws its own secret. Without a .game line, a Logika does so at `random`."""
        if not self.standard or self.game != GAMES[self.game.name]:
            return ""
        unsaid = self.game.name == "logika" and "random" in self.program.labels
        return self.program.seed_label or ("random" if unsaid else "")

    def seed_keys(self, seed: object) -> str:
        return f"{seed} GTO {self.program.labels[self.seed_label]:02} RS"

    @cached_property
    def guess_plan(self) -> list[int]:
        return self.plan(self.guess_keys)

    def plan(self, template: str) -> list[int]:
        """The template's keys, with -n standing for the code's nth digit."""
        places = [str(place) for place in range(1, self.game.pegs + 1)]
        for field in set(Template(template).fields()) - {"code", *places}:
            hint = tr("write {{code}} or {{1}}-{{{last}}}", last=places[-1])
            raise CalcError(tr("unknown field {{{name}}}", name=field), hint)
        keys: list[int] = []
        for part in Template(template).plan(["code", *places], self.program):
            digits = [-int(place) for place in places if part in ("code", place)]
            keys += part if isinstance(part, bytes) else digits
        if not set(range(-self.game.pegs, 0)) <= set(keys):
            message = tr("the keys {keys} leave out digits of the code", keys=quoted(template))
            raise CalcError(message, tr("use {{code}}"))
        return keys

    def keys(self, template: str, code: str) -> str:
        digits = {str(place): digit for place, digit in enumerate(code, 1)}
        return Template(template).filled({"code": code, "seed": code, **digits})

    def check(self) -> None:
        """So that a bad template is reported before any work."""
        self.plan(self.guess_keys)
        if self.secret_from:
            parse_keys(self.keys(self.secret_keys, "2"), self.program)
        else:
            self.plan(self.secret_keys)
        if not _FIELD.search(self.pins):
            raise CalcError(tr("the answer {word} has no {{b}} or {{w}}", word=quoted(self.answer)))
        for blacks in range(self.game.pegs + 1):
            for whites in range(self.game.pegs + 1 - blacks):
                self.right(Answer(blacks, whites), turn=1)

    def calculator(self, secret: str = "0") -> Calculator:
        """A program that draws its secret may use the random key, so the seed is that key's too."""
        calc = Calculator(seed=int(secret) if self.secret_from else 0, max_steps=self.max_steps)
        calc.load(self.program)
        calc.observers.extend(self.observers)
        guard_arrays(calc, self.program)
        return calc

    def hidden(self, calc: Calculator, secret: str) -> str:
        """The code that the calculator holds, once the secret or the seed is keyed in."""
        if not self.secret_from:
            return secret
        numbers = (calc[name] for name in self.secret_from)
        digits = "".join("?" if number is None else shown_text(number) for number in numbers)
        return digits.zfill(self.game.pegs) if len(self.secret_from) == 1 else digits

    def accepted(self, after_secret: Decimal | str) -> bool:
        """Only our own protocol must show 0 once the secret is in."""
        return after_secret == 0 if self.standard else after_secret != NO_STOP

    def right(self, answer: Answer, turn: int) -> Decimal | None:
        """What the display must show; None for anything."""
        terms = {"b": answer.blacks, "w": answer.whites, "pegs": self.game.pegs}
        if answer != self.game.win:
            return number_for(self.pins, **terms)
        win = self.win or ("-{turn}" if self.standard else "any")
        return None if win == "any" else number_for(win, turn=turn, **terms)

    def read(self, value: Decimal | str) -> Answer | None:
        """The pins on display, on our own protocol."""
        if isinstance(value, str):
            return None
        if value < 0 and value == int(value):
            return self.game.win
        return self.game.answer(f"{value:.1f}") if value == round(value, 1) else None
