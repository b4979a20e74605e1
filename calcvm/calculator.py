"""The machine as a Python object that takes words and gives text."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any

from .asm.keys import parse_keys
from .asm.numbers import number_from
from .asm.program import ANGLES, DEVICE, Program, SetupAction, angle_index, model_named, model_title
from .asm.registers import NAMES, STACK, register_named, register_numbers
from .asm.spelling import keys_of
from .digits import exact, from_exact, value
from .errors import CalcError, Diagnostic, SourceError, StepLimitError
from .language import tr
from .machine import display, keyboard, processor
from .machine.entry import refresh
from .machine.models import MK61, MODELS, Model
from .machine.state import State

DEFAULT_MAX_STEPS = 1_000_000  # four days on the device
SLICE = 2_000  # instructions: a few milliseconds
NO_FRAME = (-1, 0)
NO_STOP = "no stop"  # in place of what a run shows
NUMBER_FIELDS = ("x", "y", "z", "t", "x1", "x2", "lead", "text", "hidden")


class Observer:
    """Watches a calculator work. It hears of keys and of slices, not of each instruction.

    No observer may count on its place among the others.
    """

    def loaded(self, old: Program) -> None:
        """A program has replaced `old`."""

    def before_key(self, key: int) -> None:
        pass

    def after_key(self, key: int) -> None:
        pass

    def before_run(self) -> None:
        """Anything may have changed since the last slice."""

    def before_slice(self) -> int:
        """How many instructions may run before it must look again."""
        return SLICE

    def after_slice(self, paths: dict[int, int]) -> None:
        """`paths` counts where the instructions led, as `processor.run` says."""


class Calculator:
    """A calculator, just switched on.

    Its random key is the device's own, unless `seed` is a number: that seeds an even generator.
    Without a `model` it becomes the one that each loaded program is for.
    """

    def __init__(
        self,
        angle: str = "rad",
        seed: int | str | None = None,
        max_steps: int = DEFAULT_MAX_STEPS,
        model: str | None = None,
    ) -> None:
        self.named_model = None if model is None else model_named(model)
        first = self.named_model or MK61
        self.state = State(memory=[0] * first.steps, model=first.number)
        self.program = Program(model=first)
        self.max_steps = max_steps
        self.waiting: deque[int] = deque()  # keys that a running program has held up
        self.observers: list[Observer] = []
        self.last_run = NO_FRAME  # a count of instructions, and the address of the last of them
        self.angle = angle
        self.seed(seed)

    @property
    def model(self) -> Model:
        return MODELS[self.state.model]

    @property
    def angle(self) -> str:
        return ANGLES[self.state.angle]

    @angle.setter
    def angle(self, unit: str) -> None:
        self.state.angle = angle_index(unit)

    def seed(self, seed: int | str | None) -> None:
        is_even = seed not in (None, DEVICE)
        self.state.seed = random.Random(seed).randrange(1, 0x7FFFFFFF) if is_even else 0
        self.state.hidden = 0

    @property
    def display(self) -> str:
        return display.display(self.state)

    @property
    def indicator(self) -> str:
        """The twelve places as they are lit now, without points. In a run, that is a frame."""
        steps, address = self.last_run
        if self.state.running and steps == self.state.steps:
            return display.frame(self.state, address)
        return self.display.replace(".", "")

    @property
    def error(self) -> bool:
        """ЕГГОГ or 3ГГ0Г is on display."""
        return bool(self.state.error and not self.state.programming)

    @property
    def next_step(self) -> int:
        return self.model.cell(self.state.pc)

    @property
    def where(self) -> str:
        return self.program.where(self.next_step)

    def __getitem__(self, register: str) -> Decimal | None:
        """calc["X"], calc["R7"], or by the program's name for it. None if a digit is A-F."""
        return value(register_numbers(self.state)[self._register(register)])

    def __setitem__(self, register: str, number: object) -> None:
        """A number, rounded to eight digits, or exact digits such as "8.CE00000e+00"."""
        self.fill(self._register(register), number_from(number))

    def fill(self, name: str, number: int) -> None:
        """With a number as the machine holds it."""
        set_register(self.state, name, number)

    def _register(self, name: str) -> str:
        return register_named(str(name), self.program.registers, self.model)

    def as_dict(self) -> dict[str, object]:
        numbers = register_numbers(self.state)
        return {
            "display": self.display,
            "pc": f"{self.state.pc:02X}",
            "state": {name: exact(number) for name, number in numbers.items() if number},
            "memory": bytes(self.state.memory).rstrip(b"\0").hex(" ").upper(),
            "steps": self.state.steps,
        }

    def load(self, program: Program | bytes) -> None:
        """Do its set-up, replace all of memory and go to step 00. A failed load changes nothing."""
        if not isinstance(program, Program):
            program = Program(bytes_of(program), model=self.model)
        model = self.named_model or program.model
        if len(program.code) > model.steps:
            values = {"count": len(program.code), "model": model_title(model), "most": model.steps}
            raise CalcError(
                tr("the program has {count:step|steps}; the {model} holds {most}", **values)
            )
        m = self.state.copy()
        m.model, m.memory = model.number, [0] * model.steps
        m.running = m.programming = m.prefix = m.pending = m.returns = m.pc = 0
        m.tens, m.lift = keyboard.NONE, 1
        refresh(m)
        for action in program.setup:
            prepare(m, action, self.state.steps + DEFAULT_MAX_STEPS)
        m.memory = list(program.code.ljust(model.steps, b"\0"))
        m.pc = m.prefix = m.pending = 0
        m.steps, m.tens = self.state.steps, keyboard.NONE
        old, self.state, self.program, self.waiting = self.program, m, program, deque()
        for observer in self.observers:
            observer.loaded(old)

    def become(self, model: Model | None) -> None:
        """Keeping the program. None lets each later program choose again."""
        before, self.named_model = self.named_model, model
        code = bytes(self.state.memory)
        code = code[: max(len(code.rstrip(b"\0")), len(self.program.code))]
        try:
            self.load(replace(self.program, code=code, model=model or self.model, setup=[]))
        except CalcError:
            self.named_model = before
            raise

    def reset(self) -> None:
        """Switch off and on. The count of instructions goes on, since a game's rows go by it."""
        fresh = Calculator(self.angle, model=self.model.name).state
        self.state = replace(fresh, steps=self.state.steps, seed=self.state.seed)
        self.load(b"")

    def snapshot(self) -> State:
        return self.state.copy()

    def return_to(self, snapshot: State) -> None:
        self.state = snapshot.copy()

    def imitate(self, other: "Calculator") -> None:
        """Take its program and its state, but keep the switch, the random key and the count."""
        angle, self.named_model = self.angle, None
        self.load(other.program)
        self.angle = angle
        self.take_state_of(other)

    def take_state_of(self, other: "Calculator") -> None:
        own = self.state
        self.state = replace(other.snapshot(), steps=own.steps, angle=own.angle, seed=own.seed)

    def press(self, keys: str, max_steps: int | None = None) -> None:
        """Press keys; a running program stops before the next. An unknown word presses nothing."""
        self.line_up(parse_keys(keys, self.program))
        self.resume(max_steps)

    def line_up(self, keys: Iterable[int]) -> None:
        """These keys are the next to be pressed. As on the device, that stops a program."""
        self.waiting = deque(keys)
        self.halt()

    def halt(self) -> None:
        self.state.running = 0

    def go_on(self) -> None:
        """As if the program had never been halted; the С/П key would also clear an error."""
        self.state.running = 1

    def resume(self, max_steps: int | None = None) -> None:
        """Go on after a StepLimitError, with the keys that were left."""
        for _ in self.work(max_steps):
            pass

    def work(
        self,
        max_steps: int | None = None,
        stride: Callable[[], int] | None = None,
        with_keys: bool = True,
    ) -> Iterator[None]:
        """The one loop. It yields after each key, and after each `stride` of instructions."""
        budget = self.max_steps if max_steps is None else max_steps
        last_step = self.state.steps + budget
        while self.state.running or (with_keys and self.waiting):
            if not self.state.running:
                self.key(self.waiting.popleft())
            elif self.state.steps >= last_step:
                raise outrun(budget)
            else:
                self.run(min(last_step, self.state.steps + stride()) if stride else last_step)
            yield

    def advance(self, last_step: int) -> None:
        """Press the next key if no program is running, and run up to `last_step`."""
        if self.waiting and not self.state.running:
            self.key(self.waiting.popleft())
        self.run(last_step)

    def key(self, key: int) -> None:
        self.last_run = NO_FRAME
        for observer in self.observers:
            observer.before_key(key)
        keyboard.press(self.state, key)
        for observer in self.observers:
            observer.after_key(key)

    def run(self, last_step: int) -> None:
        """In slices, if anyone watches. An observer may end it by raising before a slice."""
        m, observers = self.state, self.observers
        if not observers or not m.running:
            self.run_slice(last_step, None)
            return
        for observer in observers:
            observer.before_run()
        while m.running and m.steps < last_step:
            allowed = min([observer.before_slice() for observer in observers])
            paths: dict[int, int] = defaultdict(int)
            self.run_slice(min(last_step, m.steps + allowed), paths)
            for observer in observers:
                observer.after_slice(paths)

    def run_slice(self, last_step: int, paths: dict[int, int] | None) -> None:
        """The last instruction is run apart, since the indicator's frame depends on which it is."""
        m = self.state
        if paths is None:
            processor.sprint(m, last_step - 1)
        else:
            processor.run(m, last_step - 1, paths)
        if m.running and m.steps < last_step:
            self.last_run = (last_step, m.pc)
            processor.run(m, last_step, paths)

    def saved(self) -> dict[str, Any]:
        m = self.state
        machine = asdict(m) | {name: exact(getattr(m, name)) for name in NUMBER_FIELDS}
        machine["registers"] = list(map(exact, m.registers))
        machine |= {"memory": bytes(m.memory).hex(" "), "model": self.model.name}
        return {
            "machine": machine,
            "program": self.program.saved(),
            "waiting": list(self.waiting),
            "named_model": self.named_model and self.named_model.name,
        }

    def restore(self, data: dict[str, Any]) -> None:
        machine = dict(data["machine"])
        machine |= {name: from_exact(machine[name]) for name in NUMBER_FIELDS}
        machine["registers"] = list(map(from_exact, machine["registers"]))
        machine["memory"] = list(bytes.fromhex(machine["memory"]))
        machine["model"] = model_named(machine["model"]).number
        self.state, self.program = State(**machine), Program.restored(data["program"])
        self.waiting = deque(data["waiting"])
        self.named_model = model_named(data["named_model"]) if data["named_model"] else None


def replayed(start: State, last_step: int) -> State:
    """What a copy of this state becomes, running up to that count of instructions."""
    m = start.copy()
    m.running = 1
    processor.sprint(m, last_step)
    m.running = 0
    return m


def set_register(m: State, name: str, number: int) -> None:
    if name in STACK:
        setattr(m, name.lower(), number)
    else:
        m.registers[NAMES.index(name) - len(STACK)] = number
    if name == "X":
        m.lift = 1
        refresh(m)


def outrun(budget: int) -> StepLimitError:
    message = tr("the program did not stop within {count:instruction|instructions}", count=budget)
    return StepLimitError(message)


def bytes_of(code: bytes) -> bytes:
    try:
        return bytes(code)
    except (TypeError, ValueError):
        raise CalcError(tr("load takes a Program, or bytes")) from None


def prepare(m: State, action: SetupAction, last_step: int) -> None:
    """One action of a program's set-up."""
    if action.kind == "write":
        for step, byte in enumerate(action.data, action.target):
            m.memory[step % len(m.memory)] = byte
    elif action.kind == "angle":
        m.angle = action.target
    elif action.kind == "set":
        m.registers[action.target % MODELS[m.model].registers] = action.number
    elif action.kind == "poke":
        set_register(m, STACK[action.target], action.number)
    elif action.kind == "run":
        m.pc, m.running, m.error = 0, 1, 0
    elif keys := keys_of(action.target):
        for key in keys:
            keyboard.press(m, key)
    else:
        keyboard.perform(m, action.target)
    processor.run(m, last_step, None)
    if m.running:
        message = tr("the set-up program does not stop")
        raise SourceError([Diagnostic.at(action.place, message, tr("it needs a С/П"))])
