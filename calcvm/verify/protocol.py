"""How a codemaker program is played: the keys that go in and the number that comes out."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from ..asm.keys import parse_keys
from ..asm.program import Program
from ..calculator import Calculator
from ..errors import CalcError, StepLimitError
from ..logika.rules import GAMES, Answer, Game

SECRET_KEYS = "{code} RTN RS"
GUESS_KEYS = "{code} RS"
HANG = "no stop"


@dataclass(frozen=True)
class Protocol:
    """In a template, {code} is the whole code and {1}, {2} ... are its digits."""

    program: Program
    game: Game
    secret_keys: str = SECRET_KEYS
    guess_keys: str = GUESS_KEYS
    answer: str = "2.1"  # or "21"
    max_steps: int = 20_000  # for one line of keys; two hours on the device
    refuses: bool = False  # an invalid guess must show ЕГГОГ and cost no turn

    @property
    def standard(self) -> bool:
        return (self.secret_keys, self.guess_keys, self.answer) == (SECRET_KEYS, GUESS_KEYS, "2.1")

    @property
    def takes_seed(self) -> bool:
        return self.standard and self.game == GAMES["logika"] and "random" in self.program.labels

    @cached_property
    def guess_plan(self) -> list[int]:
        return self.plan(self.guess_keys)

    def plan(self, template: str) -> list[int]:
        """The template's keys, with -n standing for the code's nth digit."""
        keys: list[int] = []
        parts = re.split(r"\{(\w*)\}", template)
        for text, field in zip(parts[::2], [*parts[1::2], None], strict=True):
            keys += parse_keys(text, self.program)
            places = [str(place) for place in range(1, self.game.pegs + 1)]
            if field is not None and field not in ("code", *places):
                raise CalcError(
                    f"unknown field {{{field}}}; write {{code}} or {{1}}-{{{places[-1]}}}"
                )
            keys += [-int(place) for place in places if field in ("code", place)]
        if not set(range(-self.game.pegs, 0)) <= set(keys):
            raise CalcError(f"the keys '{template}' leave out digits of the code; use {{code}}")
        return keys

    def keys(self, template: str, code: str) -> str:
        return re.sub(
            r"\{(\w*)\}",
            lambda field: code if field[1] == "code" else code[int(field[1]) - 1],
            template,
        )

    def accepted(self, after_secret: Decimal | str) -> bool:
        """Only our own protocol must show 0 once the secret is in."""
        return after_secret == 0 if self.standard else after_secret != HANG

    def right(self, answer: Answer, turn: int) -> list[Decimal]:
        """What the display may show. Only our own protocol must count turns."""
        pins = Decimal(str(answer) if self.answer == "2.1" else f"{answer.blacks}{answer.whites}")
        if answer != self.game.win:
            return [pins]
        return [Decimal(-turn)] if self.standard else [pins, Decimal(-turn)]

    def calculator(self) -> Calculator:
        calc = Calculator(seed=0, max_steps=self.max_steps)
        calc.load(self.program)
        return calc


def shown(calc: Calculator, keys: str) -> Decimal | str:
    """Press the keys. The number on display, or the text if it is none, or HANG."""
    try:
        calc.press(keys)
    except StepLimitError:
        return HANG
    number = None if calc.error or calc.state.programming else calc["X"]
    return calc.display.strip() if number is None else number
