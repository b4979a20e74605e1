"""Tells a picture that a running program holds on the indicator from frames that only flash by.

A game draws by leaving a number in X for a few steps, or by giving it to a slow function. To know
at a picture's first frame that it will be held, a copy of the calculator runs a few steps ahead.
"""

from ...asm.program import Program
from ...calculator import Calculator, Observer
from ...machine import opcodes as op
from ...machine.opcodes import TABLE, Flow, Stack

# A picture is held if its frames, among a few in a row, weigh this much. That allows for blinking.
WEIGHT_TO_HOLD = 3
FRAMES_EXAMINED = 5
WAITING_WEIGHT = 2  # of NOP and its like, which have no other use
MOVING_WEIGHT = 1  # of a recall, ENTER or a swap
SLOW_MILLISECONDS = 1000  # one frame that stays this long can be read, so it is held
MOVING_STACKS = (Stack.PUSH, Stack.SWAP, Stack.ROLL)  # these show a number without working on it
PICTURE_PLACES = slice(1, 9)  # the eight digits, between the sign and the next opcode


def picture_in(frame: str) -> str:
    """Return a frame's digits, without the last zeros, which only some frames light."""
    return frame[PICTURE_PLACES].rstrip("0 ")


class PictureWatcher(Observer):
    """Remembers the last picture that a running program held, until a key is pressed."""

    def __init__(self, calc: Calculator) -> None:
        self.calc = calc
        self.picture = ""  # as `picture_in` gives it; empty if there is none
        self.examined_at = -1  # the count of instructions at the last look

    def loaded(self, old: Program) -> None:
        self.picture = ""

    def before_key(self, key: int) -> None:
        self.picture = ""

    def after_slice(self, paths: dict[int, int]) -> None:
        """Examine each frame of a paced run, since the screen may not draw them all."""
        is_single_instruction = sum(paths.values()) == 1
        if is_single_instruction:
            self.examine_frame()

    def is_held(self, frame: str) -> bool:
        """Return whether a frame shows the last picture that was found to be held."""
        return bool(self.picture) and picture_in(frame) == self.picture

    def examine_frame(self) -> None:
        """If the current frame starts a picture that will be held, remember that picture."""
        calc = self.calc
        steps, _ = calc.last_run
        has_frame = calc.state.running and steps == calc.state.steps
        if not has_frame or steps == self.examined_at:
            return
        self.examined_at = steps
        picture = picture_in(calc.indicator)
        if picture and frame_weight(calc) and total_weight(picture, calc) >= WEIGHT_TO_HOLD:
            self.picture = picture


def frame_weight(calc: Calculator) -> int:
    """Return how surely the current frame of a running calculator is meant to be seen.

    A jump, a key of a number and a quick calculation weigh nothing, since all code has them.
    """
    _, address = calc.last_run
    instruction = TABLE[calc.state.memory[calc.model.cell(address)]]
    may_be_quick = instruction.code == op.TEN_TO  # 10^x is quick for a whole number
    if instruction.milliseconds >= SLOW_MILLISECONDS and not may_be_quick:
        return WEIGHT_TO_HOLD
    only_waits = instruction.stack is Stack.NONE and instruction.flow is Flow.NEXT  # as NOP does
    if only_waits:
        return WAITING_WEIGHT
    return MOVING_WEIGHT if instruction.stack in MOVING_STACKS else 0


def total_weight(picture: str, calc: Calculator) -> int:
    """Return the weight of the current frame, and of those of the next few with this picture."""
    ahead = Calculator()
    ahead.return_to(calc.state)
    total = frame_weight(calc)
    for _ in range(FRAMES_EXAMINED - 1):
        ahead.run(ahead.state.steps + 1)
        if ahead.state.running and picture_in(ahead.indicator) == picture:
            total += frame_weight(ahead)
    return total
