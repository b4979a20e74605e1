"""The machine as a Python object that takes words and gives text.

Outside machine/, batch/ and the trial play of asm/traps/draws.py, this is the only code that writes
the machine's state. Tools that watch a calculator work, such as the debugger, are its `Observer`s.
"""

import random
import warnings
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any

from .asm.keys import parse_keys, read_key_line
from .asm.numbers import to_machine_number
from .asm.program import (
    ANGLES,
    DEVICE_SEED_NAME,
    Program,
    SetupAction,
    angle_index,
    model_named,
    model_title,
)
from .asm.registers import (
    STACK_REGISTERS,
    canonical_register_name,
    memory_register_index,
    register_contents,
)
from .asm.spelling import keys_for_opcode
from .digits import format_exact, parse_exact, to_decimal
from .errors import CalcError, Diagnostic, SourceError, StepLimitError, check_type
from .language import phrase, tr
from .machine import display, keyboard, processor
from .machine.entry import refresh
from .machine.frames import Outset, frames_after, is_about_to_jump, may_keep_digits
from .machine.models import MK61, MODELS, Model
from .machine.random_key import SEED_MODULUS
from .machine.state import NO_DIGIT, State

DEFAULT_MAX_STEPS = 1_000_000  # four days on the device
SLICE_STEPS = 2_000  # instructions between two calls of the observers: a few milliseconds
NO_FRAME = (-1, 0)  # a value of `Calculator.last_run` that matches no count of instructions
# The last instructions before a run's limit go one by one, since a frame can keep the digits of
# the one before. This many cover an exponent that is typed twice over, as in `EE 99 CHS EE 99 CHS`.
FRAMED_STEPS = 9
NO_STOP = "no stop"  # what tools report in place of the display, for a run that does not end
# The fields of State that hold one packed number each.
NUMBER_FIELDS = ("x", "y", "z", "t", "x1", "x2", "lead", "text", "hidden")


def uniform_generator_state(seed: int | str | None) -> int:
    """Return the state in which the random key's uniform generator starts, for a user's seed."""
    return random.Random(seed).randrange(1, SEED_MODULUS)


class Observer:
    """The base of the tools that watch a calculator work. By default its hooks do nothing.

    An observer hears of each key and of each *slice* of a run, not of each instruction. No
    observer may count on its place among the others.
    """

    def loaded(self, old: Program) -> None:
        """Hook: called after a new program has been loaded in place of `old`."""

    def before_key(self, key: int) -> None:
        """Hook: called just before the key with this number is pressed."""

    def after_key(self, key: int) -> None:
        """Hook: called just after this key is pressed, before any program that it starts runs."""

    def before_run(self) -> None:
        """Hook: called when `Calculator.run` starts on a running program, before its first slice.

        The state may have changed in any way since the previous slice.
        """

    def before_slice(self) -> int:
        """Return how many instructions may run before this observer is called again."""
        return SLICE_STEPS

    def after_slice(self, paths: dict[int, int]) -> None:
        """Hook: called after each slice of a run.

        `paths` counts the slice's instructions by 256 × their address + the address that ran next.
        A 10^x of a whole number counts as leading to itself.
        """


class Calculator:
    """A calculator, just switched on.

    Its random key is the device's own, unless `seed` is a number: that seeds a uniform generator.
    Without a `model` it becomes the one that each loaded program is for. `max_steps` is how many
    instructions one call of `press` may run.

    Scripts and tests need only two of the ways to advance:

    - `press` types a line of keys, and runs the program to its stop whenever a key starts it.
    - `resume` goes on after `press` has raised StepLimitError.

    The others are for front ends and tools that must keep control. `line_up` queues their keys.

    - `work` is the loop behind those two, as a generator, so that a screen can stay alive.
    - `advance` presses a queued key and then runs. It is there for users' own loops.
    - `key` presses one key by its number, and runs nothing.
    - `run` runs the program up to a count of instructions, and presses nothing.
    - `run_slice` is the inner step of `run`, and tells no observer.

    Three methods make it like something else:

    - `become` changes its model and keeps its program. It is for the user's choice of a model.
    - `take_state_of` copies the machine state of a calculator that has the same program. Games
      keep the player's calculator and an untouched twin alike with it.
    - `imitate` loads the other calculator's program first. Games repair a disturbed one with it.

    `snapshot` and `return_to` rewind the machine state; `saved` and `restore` serve session files.
    """

    def __init__(
        self,
        angle: str = "rad",
        seed: int | str | None = None,
        max_steps: int = DEFAULT_MAX_STEPS,
        model: str | None = None,
    ) -> None:
        """Switch on, with empty memory and registers and no observers."""
        # The model that the user asked for, which wins over a program's own; or None.
        self.named_model = None if model is None else model_named(model)
        initial_model = self.named_model or MK61
        self.state = State(memory=[0] * initial_model.steps, model=initial_model.number)
        self.program = Program(model=initial_model)
        self.max_steps = max_steps
        self.waiting: deque[int] = deque()  # keys to be pressed once the program has stopped
        self.observers: list[Observer] = []
        # For the indicator's frames: `state.steps` when a run last reached its limit, the address
        # of the last instruction that it ran, and how things stood before that.
        self.last_run = NO_FRAME
        self._last_outset = Outset()
        self.angle = angle
        self.seed(seed)

    # Reading and setting.

    @property
    def model(self) -> Model:
        """The model that the calculator is now."""
        return MODELS[self.state.model]

    @property
    def angle(self) -> str:
        """The position of the angle switch: "rad", "deg" or "grad"."""
        return ANGLES[self.state.angle]

    @angle.setter
    def angle(self, unit: str) -> None:
        """Move the angle switch to the unit with this name."""
        self.state.angle = angle_index(unit)

    def seed(self, seed: int | str | None) -> None:
        """Restart the random key: as the device's own for None or "device", or else as uniform.

        Equal seeds give equal sequences. The device's hidden number is cleared in either case.
        """
        if seed in (None, DEVICE_SEED_NAME):
            self.state.seed = 0  # selects the device's generator
        else:
            self.state.seed = uniform_generator_state(seed)
        self.state.hidden = 0

    @property
    def display(self) -> str:
        """The twelve places of the display at rest, with the point inserted: " 144.        "."""
        return display.display_text(self.state)

    @property
    def indicator(self) -> str:
        """The twelve places as they are lit now, without points.

        While a program is held in mid-run, they show the last frame that it flashed.
        """
        return self.frames[-1]

    @property
    def frames(self) -> list[str]:
        """The one or two frames that a program held in mid-run flashed at its last instruction.

        The only one is the display without its point at rest, after `halt`, and in a state that
        `restore` or `return_to` has brought back, since frames are no part of the state.
        """
        steps, address = self.last_run
        if self.state.running and steps == self.state.steps:  # nothing has run since that frame
            return frames_after(self.state, address, self._last_outset)
        return [self.display.replace(".", "")]

    @property
    def error(self) -> bool:
        """Whether ЕГГОГ or 3ГГ0Г is on display. In program mode it is not, so this is false."""
        return bool(self.state.error and not self.state.programming)

    @property
    def next_step(self) -> int:
        """The index in program memory of the next instruction to run."""
        return self.model.cell(self.state.pc)

    @property
    def where(self) -> str:
        """The next step in words, with its label and source line: "step 00 (top, name:1)"."""
        return self.program.where(self.next_step)

    def __getitem__(self, register: str) -> Decimal | None:
        """Return a register's value, or None if one of its digits is A-F.

        The register is "X", "R7" or the like, or the program's own name for one.
        """
        numbers = register_contents(self.state)
        return to_decimal(numbers[self._standard_name(register)])

    def __setitem__(self, register: str, number: object) -> None:
        """Set a register to a number, rounded to eight digits, or to digits: "8.CE00000e+00"."""
        self.fill(self._standard_name(register), to_machine_number(number))

    def fill(self, name: str, number: int) -> None:
        """Set the register with this standard name, such as "X" or "R7", to a packed number.

        Setting X also turns the stack lift on and refreshes the display.
        """
        set_register(self.state, name, number)

    def _standard_name(self, register: str) -> str:
        """Return the standard name, such as "R7", for any register name, or raise CalcError."""
        return canonical_register_name(str(register), self.program.registers, self.model)

    def as_dict(self) -> dict[str, object]:
        """Return a summary for JSON: the display, pc, registers, memory and instructions run.

        Registers that hold zero are left out, and so are the zeros at the end of memory.
        """
        numbers = register_contents(self.state)
        return {
            "display": self.display,
            "pc": f"{self.state.pc:02X}",
            "state": {name: format_exact(number) for name, number in numbers.items() if number},
            "memory": bytes(self.state.memory).rstrip(b"\0").hex(" ").upper(),
            "steps": self.state.steps,
        }

    # Replacing the program or the state.

    def load(self, program: Program | bytes) -> None:
        """Do a program's set-up, replace all of memory by its code, and go to step 00.

        The stack and the registers are kept, except where the set-up changes them. The calculator
        becomes the program's model, unless the user has named one. Waiting keys are dropped, and
        the observers are told. A failed load raises CalcError and changes nothing.
        """
        if not isinstance(program, Program):
            program = Program(require_bytes(program), model=self.model)
        model = self.named_model or program.model
        require_fit(program, model)
        self.state = state_after_loading(self.state, program, model)
        old_program = self.program
        self.program = program
        self.waiting = deque()
        for observer in self.observers:
            observer.loaded(old_program)

    def become(self, model: Model | None) -> None:
        """Change to another model, and reload what is in memory without repeating its set-up.

        The model then holds for later programs too. None keeps the present model, but lets each
        later program choose its own. If the program does not fit, raise CalcError and change
        nothing.
        """
        memory = bytes(self.state.memory)
        used_length = max(len(memory.rstrip(b"\0")), len(self.program.code))
        program = replace(
            self.program, code=memory[:used_length], model=model or self.model, setup=[]
        )
        old_named_model = self.named_model
        self.named_model = model
        try:
            self.load(program)
        except CalcError:
            self.named_model = old_named_model
            raise

    def reset(self) -> None:
        """Switch off and on, which clears the program, the stack and the registers.

        The model, the angle switch and the uniform generator are kept. The count of instructions
        goes on too, since a game's moves are timed by it. The observers hear of an empty program
        being loaded.
        """
        fresh = Calculator(self.angle, model=self.model.name).state
        self.state = replace(fresh, steps=self.state.steps, seed=self.state.seed)
        self.load(b"")

    def snapshot(self) -> State:
        """Return an independent copy of the machine state, for `return_to`."""
        return self.state.copy()

    def return_to(self, snapshot: State) -> None:
        """Replace the machine state by a copy of a snapshot. `program` and `waiting` are kept."""
        self.state = snapshot.copy()
        self.last_run = NO_FRAME

    def imitate(self, other: "Calculator") -> None:
        """Load another calculator's program, and then copy its state as `take_state_of` does.

        The observers hear of the load, and any model that the user named is forgotten.
        """
        angle = self.angle  # the program's set-up may move the switch
        self.named_model = None
        self.load(other.program)
        self.angle = angle
        self.take_state_of(other)

    def take_state_of(self, other: "Calculator") -> None:
        """Copy another calculator's machine state, memory included, but not its `program`.

        This one keeps its own angle switch, uniform generator and count of instructions.
        """
        old = self.state
        self.state = replace(other.snapshot(), steps=old.steps, angle=old.angle, seed=old.seed)

    # Pressing keys and running.

    def press(self, keys: str, max_steps: int | None = None) -> None:
        """Press a line of keys. A program that one key starts runs to its stop before the next.

        An unknown word raises CalcError, and nothing is pressed. StepLimitError is raised once
        `max_steps` instructions have run; `resume` can then go on. A doubt about the line, such
        as a number of nine digits, is issued as a UserWarning.
        """
        check_type(keys, str, phrase("a line of keys as a string"))
        line = read_key_line(keys, self.program)
        for warning in line.warnings:
            warnings.warn(warning, stacklevel=2)
        self.line_up(line.keys)
        self.resume(max_steps)

    def line_up(self, keys: Iterable[int]) -> None:
        """Replace the queue of waiting keys by these, and stop a running program as a key would."""
        self.waiting = deque(keys)
        self.halt()

    def halt(self) -> None:
        """Mark the program as stopped, and change nothing else."""
        self.state.running = 0

    def go_on(self) -> None:
        """Mark the program as running again after `halt`, without executing anything yet.

        Unlike the С/П key, this does not clear an error.
        """
        self.state.running = 1

    def resume(self, max_steps: int | None = None) -> None:
        """Finish the running program and the waiting keys, as is needed after a StepLimitError.

        That error is raised again after `max_steps` more instructions.
        """
        for _ in self.work(max_steps):
            pass

    def work(
        self,
        max_steps: int | None = None,
        stride: Callable[[], int] | None = None,
        with_keys: bool = True,
    ) -> Iterator[None]:
        """Run the program and press the waiting keys, yielding after each key and each run.

        If `stride` is given, it is asked before each run how many instructions that may take.
        If `with_keys` is false, no key is pressed, and the work ends when the program stops.
        StepLimitError is raised after `max_steps` instructions in all, which by default is the
        calculator's own limit.
        """
        allowed_steps = self.max_steps if max_steps is None else max_steps
        step_limit = self.state.steps + allowed_steps
        while self.state.running or (with_keys and self.waiting):
            if not self.state.running:
                self.key(self.waiting.popleft())
            elif self.state.steps >= step_limit:
                raise step_limit_error(allowed_steps)
            elif stride:
                self.run(min(step_limit, self.state.steps + stride()))
            else:
                self.run(step_limit)
            yield

    def advance(self, last_step: int) -> None:
        """Press the next waiting key if no program is running, and then run a started program.

        It runs until it stops or `state.steps`, the count of instructions, reaches `last_step`.
        """
        if self.waiting and not self.state.running:
            self.key(self.waiting.popleft())
        self.run(last_step)

    def key(self, key: int) -> None:
        """Press one key by its number, and tell the observers before and after.

        С/П only marks the program as running; `run` executes it.
        """
        self.last_run = NO_FRAME
        for observer in self.observers:
            observer.before_key(key)
        keyboard.press(self.state, key)
        for observer in self.observers:
            observer.after_key(key)

    def run(self, last_step: int) -> None:
        """Run a started program until it stops or `state.steps` reaches `last_step`.

        If there are observers, it runs in slices no longer than any of them allows, and tells them
        of each. An observer may end the run by raising an exception before a slice.
        """
        m = self.state
        observers = self.observers
        if not observers or not m.running:
            self.run_slice(last_step, None)
            return
        for observer in observers:
            observer.before_run()
        while m.running and m.steps < last_step:
            slice_length = min([observer.before_slice() for observer in observers])
            paths: dict[int, int] = defaultdict(int)
            self.run_slice(min(last_step, m.steps + slice_length), paths)
            for observer in observers:
                observer.after_slice(paths)

    def run_slice(self, last_step: int, paths: dict[int, int] | None) -> None:
        """Run until the program stops or `state.steps` reaches `last_step`, telling no observer.

        If `paths` is given, it counts how often each address led to each other, as `processor.run`
        describes.
        """
        m = self.state
        processor.run_in_python(m, last_step - FRAMED_STEPS, paths)
        while m.running and m.steps < last_step:
            self._note_outset()
            processor.run(m, m.steps + 1, paths)

    def _note_outset(self) -> None:
        """Record what `frames` will need to know of the instruction that is about to run."""
        m = self.state
        frame = self.indicator if may_keep_digits(m) else ""
        self._last_outset = Outset(m.x, is_about_to_jump(m), frame)
        self.last_run = (m.steps + 1, m.pc)

    # Session files.

    def saved(self) -> dict[str, Any]:
        """Return the state, the program, the waiting keys and the named model as JSON data."""
        return {
            "machine": state_to_json(self.state),
            "program": self.program.saved(),
            "waiting": list(self.waiting),
            "named_model": self.named_model.name if self.named_model else None,
        }

    def restore(self, data: dict[str, Any]) -> None:
        """Replace the state, program, waiting keys and named model by what `saved` returned."""
        state = state_from_json(data["machine"])
        self.program = Program.restored(data["program"])
        self.state = state
        self.last_run = NO_FRAME
        self.waiting = deque(data["waiting"])
        self.named_model = model_named(data["named_model"]) if data["named_model"] else None


def press_quietly(calc: Calculator, keys: str, max_steps: int | None = None) -> None:
    """Do what `Calculator.press` does, but issue no warning. Tools report those once, elsewhere."""
    calc.line_up(parse_keys(keys, calc.program))
    calc.resume(max_steps)


def state_to_json(m: State) -> dict[str, Any]:
    """Return every field of a state as JSON data, with numbers, memory and the model as text."""
    fields = asdict(m)
    for name in NUMBER_FIELDS:
        fields[name] = format_exact(fields[name])
    fields["registers"] = [format_exact(number) for number in m.registers]
    fields["memory"] = bytes(m.memory).hex(" ")
    fields["model"] = MODELS[m.model].name
    return fields


def state_from_json(data: dict[str, Any]) -> State:
    """Return the state that `state_to_json` turned into this data."""
    fields = dict(data)
    for name in NUMBER_FIELDS:
        fields[name] = parse_exact(fields[name])
    fields["registers"] = [parse_exact(text) for text in fields["registers"]]
    fields["memory"] = list(bytes.fromhex(fields["memory"]))
    fields["model"] = model_named(fields["model"]).number
    return State(**fields)


def replay_until(start: State, step_limit: int) -> State:
    """Run a copy of a state from its pc, even if it was stopped, and return the copy halted.

    It runs until the program stops or its count of instructions reaches `step_limit`.
    """
    m = start.copy()
    m.running = 1
    processor.run_predecoded(m, step_limit)
    m.running = 0
    return m


def set_register(m: State, name: str, number: int) -> None:
    """Put a packed number in the register with this standard name, such as "Y" or "R7".

    Setting X also turns the stack lift on and refreshes the display.
    """
    if name in STACK_REGISTERS:
        setattr(m, name.lower(), number)
    else:
        m.registers[memory_register_index(name)] = number
    if name == "X":
        m.lift = 1
        refresh(m)


def step_limit_error(max_steps: int) -> StepLimitError:
    """Return the error for a program that did not stop within `max_steps` instructions."""
    message = tr(
        "the program did not stop within {count:instruction|instructions}", count=max_steps
    )
    return StepLimitError(message)


def require_bytes(code: bytes) -> bytes:
    """Return the argument of `load` as bytes, or raise CalcError if it cannot be converted."""
    if not isinstance(code, int):  # which `bytes` would take for a count of zeros
        with suppress(TypeError, ValueError):
            return bytes(code)
    raise CalcError(tr("load takes a Program, or bytes"))


def require_fit(program: Program, model: Model) -> None:
    """Raise CalcError if the program has more steps than the model holds."""
    if len(program.code) > model.steps:
        message = tr(
            "the program has {count:step|steps}; the {model} holds {most}",
            count=len(program.code),
            model=model_title(model),
            most=model.steps,
        )
        raise CalcError(message)


def state_after_loading(start: State, program: Program, model: Model) -> State:
    """Return a copy of a state on this model, with the program's set-up done and its code loaded.

    The copy is stopped at step 00. The set-up's instructions are not counted in its `steps`.
    Raise SourceError if the set-up starts a program that does not stop.
    """
    m = start.copy()
    m.model = model.number
    m.memory = [0] * model.steps
    m.running = m.programming = 0
    m.pc = m.returns = 0
    m.lift = 1
    cancel_unfinished_keys(m)
    refresh(m)

    for action in program.setup:
        apply_setup_action(m, action)
        processor.run(m, start.steps + DEFAULT_MAX_STEPS, paths=None)  # if it started a program
        if m.running:
            message = tr("the set-up program does not stop")
            raise SourceError([Diagnostic.at(action.place, message, tr("it needs a С/П"))])

    m.memory = list(program.code.ljust(model.steps, b"\0"))
    m.pc = 0
    m.steps = start.steps
    cancel_unfinished_keys(m)
    return m


def cancel_unfinished_keys(m: State) -> None:
    """Forget a pressed F or K, and an instruction that waits for its register or address."""
    m.prefix = m.pending = 0
    m.tens = NO_DIGIT


def apply_setup_action(m: State, action: SetupAction) -> None:
    """Apply one action of a program's set-up. If it starts a program, the caller must run that."""
    if action.kind == "write":  # bytes into program memory
        for step, byte in enumerate(action.data, start=action.target):
            m.memory[step % len(m.memory)] = byte
    elif action.kind == "angle":
        m.angle = action.target
    elif action.kind == "set":  # a memory register
        m.registers[action.target % MODELS[m.model].registers] = action.number
    elif action.kind == "poke":  # a stack register
        set_register(m, STACK_REGISTERS[action.target], action.number)
    elif action.kind == "run":
        m.pc = 0
        m.running = 1
        m.error = 0
    else:  # "key"
        press_opcode(m, action.target)


def press_opcode(m: State, code: int) -> None:
    """Press the keys that give an opcode. If no key gives it, execute it as if one did."""
    keys = keys_for_opcode(code)
    if not keys:
        keyboard.execute_from_keyboard(m, code)
        return
    for key in keys:
        keyboard.press(m, key)
