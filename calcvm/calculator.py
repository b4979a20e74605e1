"""The machine as a Python object that takes words and gives text."""

import random
from collections import deque
from decimal import Decimal

from .asm.keys import parse_keys
from .asm.program import ANGLES, Action, Program, angle_index
from .asm.registers import register_named, register_numbers
from .errors import CalcError, Diagnostic, SourceError, StepLimitError
from .machine import display, instructions, keyboard
from .machine.entry import refresh
from .machine.state import CELL, STEPS, State

DEFAULT_MAX_STEPS = 1_000_000  # four days on the device


class Calculator:
    """An MK-61, just switched on. `seed` fixes the sequence of the random key."""

    def __init__(
        self, angle: str = "rad", seed: int | None = None, max_steps: int = DEFAULT_MAX_STEPS
    ) -> None:
        self.state = State()
        self.program = Program()
        self.max_steps = max_steps
        self.waiting: deque[int] = deque()  # keys that a running program has held up
        self.angle = angle
        self.seed(seed)

    @property
    def angle(self) -> str:
        return ANGLES[self.state.angle]

    @angle.setter
    def angle(self, unit: str) -> None:
        self.state.angle = angle_index(unit)

    def seed(self, seed: int | None) -> None:
        self.state.seed = random.Random(seed).randrange(1, 0x7FFFFFFF)

    @property
    def display(self) -> str:
        return display.display(self.state)

    @property
    def error(self) -> bool:
        """ЕГГОГ is on display."""
        return self.display == display.ERROR

    @property
    def where(self) -> str:
        return self.program.where(CELL[self.state.pc])

    def __getitem__(self, register: str) -> Decimal | None:
        """calc["X"], calc["R7"], or by the program's name for it. None if a digit is A-F."""
        return display.value(register_numbers(self.state)[register_named(register, self.program)])

    def as_dict(self) -> dict[str, object]:
        numbers = register_numbers(self.state)
        return {
            "display": self.display,
            "pc": f"{self.state.pc:02X}",
            "state": {name: display.exact(number) for name, number in numbers.items() if number},
            "memory": bytes(self.state.memory).rstrip(b"\0").hex(" ").upper(),
            "steps": self.state.steps,
        }

    def load(self, program: Program | bytes) -> None:
        """Do its set-up, replace all of memory and go to step 00. A failed load changes nothing."""
        if not isinstance(program, Program):
            program = Program(bytes(program))
        if len(program.code) > STEPS:
            raise CalcError(f"the program has {len(program.code)} steps; {STEPS} is the most")
        m = self.state.copy()
        m.running = m.programming = m.prefix = m.pending = m.returns = 0
        m.tens, m.lift = keyboard.NONE, 1
        refresh(m)
        for action in program.setup:
            prepare(m, action, self.state.steps + DEFAULT_MAX_STEPS)
        m.memory = list(program.code.ljust(STEPS, b"\0"))
        m.pc, m.steps = 0, self.state.steps
        self.state, self.program, self.waiting = m, program, deque()

    def press(self, keys: str, max_steps: int | None = None) -> None:
        """Press keys; a running program stops before the next. An unknown word presses nothing."""
        self.waiting = deque(parse_keys(keys, self.program))
        self.state.running = 0
        self.resume(max_steps)

    def resume(self, max_steps: int | None = None) -> None:
        """Go on after a StepLimitError, with the keys that were left."""
        budget = self.max_steps if max_steps is None else max_steps
        last_step = self.state.steps + budget
        self.run(last_step)
        while self.waiting and not self.state.running:
            self.key(self.waiting.popleft())
            self.run(last_step)
        if self.state.running:
            raise StepLimitError(f"the program did not stop within {budget:,} instructions")

    # The workbench overrides these two, to watch the machine work.

    def key(self, key: int) -> None:
        keyboard.press(self.state, key)

    def run(self, last_step: int) -> None:
        instructions.run(self.state, last_step)


def prepare(m: State, action: Action, last_step: int) -> None:
    kind, place, target, data = action
    if kind == "write":
        m.memory[target : target + len(data)] = data
    elif kind == "angle":
        m.angle = target
    elif kind == "key":
        keyboard.perform(m, target)
    elif kind == "set":
        typed = State()
        for key in data:
            keyboard.press(typed, key)
        m.registers[target] = typed.x
    else:
        m.pc, m.running, m.error = 0, 1, 0
        instructions.run(m, last_step)
        if m.running:
            hint = "it needs a С/П"
            raise SourceError([Diagnostic.at(place, "the set-up program does not stop", hint)])
