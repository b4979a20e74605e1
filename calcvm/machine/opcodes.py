"""The one table of opcodes. The machine runs from it, and every tool reads it."""

from enum import Enum
from typing import NamedTuple

from . import arithmetic as numbers
from . import functions
from . import instructions as do
from .entry import change_sign, enter_digit, enter_exponent, enter_point
from .models import Model
from .number import NEGATIVE


class Operand(Enum):
    NONE = "none"
    ADDRESS = "the next byte"
    REGISTER = "the opcode's last digit"
    POINTER = "the same, as a register to go through"


class Flow(Enum):
    NEXT = "goes on"
    JUMP = "always jumps"
    TEST = "jumps by X"
    LOOP = "jumps by a counter"
    CALL = "calls"
    RETURN = "returns"
    STOP = "stops"
    FAIL = "shows ЕГГОГ, and skips a byte"
    HANG = "hangs the device"


class Stack(Enum):
    """All from BINARY down also copy X to X1."""

    NONE = "stays"
    ENTRY = "X is edited; a new number may push"
    PUSH = "a value is pushed"
    STORE = "X is copied to a register"
    BINARY = "X and Y become X"
    UNARY = "X is replaced, from X"
    BESIDE = "X is replaced, from X and Y"
    SWAP = "X and Y change places"
    ROLL = "all four turn"
    CONSTANT = "a constant is pushed"


class Instruction(NamedTuple):
    code: int  # with 0 for its register, if it takes one
    name: str  # empty if no key gives it
    action: do.Action
    stack: Stack = Stack.NONE
    milliseconds: int = 240  # an estimate for a 100 kHz clock: real units vary
    flow: Flow = Flow.NEXT
    operand: Operand = Operand.NONE
    refreshes: bool = False  # X2 agrees with X if it goes on to the next step
    argument: int = 0  # for the action; a test's is its condition


_BY_CODE: dict[int, Instruction] = {}


def define(row: Instruction) -> int:
    takes_register = row.operand in (Operand.REGISTER, Operand.POINTER)
    for digit in range(16 if takes_register else 1):
        _BY_CODE[row.code + digit] = row
    return row.code


def entry(code: int, name: str, action: do.Action, time: int = 320, digit: int = 0) -> int:
    row = Instruction(code, name, action, Stack.ENTRY, time, refreshes=True, argument=digit)
    return define(row)


def pushing(code: int, name: str, action: do.Action, time: int, by: Operand = Operand.NONE) -> int:
    return define(Instruction(code, name, action, Stack.PUSH, time, operand=by, refreshes=True))


def calculation(
    code: int, name: str, action: do.Action, stack: Stack, time: int = 240, kind: int = 0
) -> int:
    return define(Instruction(code, name, action, stack, time, argument=kind))


def unary(code: int, name: str, action: do.Action, time: int = 240, kind: int = 0) -> int:
    return calculation(code, name, action, Stack.UNARY, time, kind)


def failing(code: int, name: str = "") -> int:
    return define(Instruction(code, name, do.refuse, Stack.UNARY, flow=Flow.FAIL))


def direct(code: int, name: str, action: do.Action, flow: Flow, time: int, on: int = 0) -> int:
    refreshes = flow in (Flow.TEST, Flow.LOOP)
    row = Instruction(code, name, action, Stack.NONE, time, flow, Operand.ADDRESS, refreshes, on)
    return define(row)


def indirect(code: int, name: str, action: do.Action, flow: Flow, time: int, on: int = 0) -> int:
    return define(
        Instruction(code, name, action, Stack.NONE, time, flow, Operand.POINTER, False, on)
    )


def test(code: int, name: str, condition: int) -> int:
    return direct(code, name, do.jump, Flow.TEST, 360, condition)


def indirect_test(code: int, name: str, condition: int) -> int:
    return indirect(code, name, do.indirect_test(condition), Flow.TEST, 340, condition)


DIGIT_CODES = tuple(entry(digit, str(digit), enter_digit, digit=digit) for digit in range(10))
POINT = entry(0x0A, ".", enter_point)
CHS = entry(0x0B, "CHS", change_sign)
EE = entry(0x0C, "EE", enter_exponent)
CX = entry(0x0D, "CX", do.clear, 290)
ENTER = pushing(0x0E, "ENTER", do.enter, 420)
LASTX = pushing(0x0F, "LASTX", do.last_x, 420)

ADD = calculation(0x10, "+", do.arithmetic(numbers.add), Stack.BINARY)
SUBTRACT = calculation(0x11, "-", do.arithmetic(numbers.add), Stack.BINARY, kind=NEGATIVE)
MULTIPLY = calculation(0x12, "*", do.arithmetic(numbers.multiply), Stack.BINARY)
DIVIDE = calculation(0x13, "/", do.arithmetic(numbers.divide), Stack.BINARY)
SWAP = calculation(0x14, "SWAP", do.swap, Stack.SWAP)
TEN_TO = unary(0x15, "10^x", do.elementary(functions.ten_to), 1270)
EXP = unary(0x16, "e^x", do.elementary(functions.exp), 1330)
LG = unary(0x17, "LG", do.elementary(functions.lg), 1270)
LN = unary(0x18, "LN", do.elementary(functions.ln), 1180)
ASIN = unary(0x19, "ASIN", do.inverse_trigonometry, 1570, functions.SINE)
ACOS = unary(0x1A, "ACOS", do.inverse_trigonometry, 1600, functions.COSINE)
ATAN = unary(0x1B, "ATAN", do.inverse_trigonometry, 1150, functions.TANGENT)
SIN = unary(0x1C, "SIN", do.trigonometry, 1550, functions.SINE)
COS = unary(0x1D, "COS", do.trigonometry, 1560, functions.COSINE)
TAN = unary(0x1E, "TAN", do.trigonometry, 1220, functions.TANGENT)

PI = calculation(0x20, "PI", do.pi, Stack.CONSTANT)
SQRT = unary(0x21, "SQRT", do.of_x(numbers.wrapped_root), 440)
SQUARE = unary(0x22, "x^2", do.of_x(numbers.square))
RECIPROCAL = unary(0x23, "1/x", do.of_x(numbers.reciprocal))
POWER = calculation(0x24, "x^y", do.x_to_the_y, Stack.BESIDE, 2630)
ROLL = calculation(0x25, "ROLL", do.roll, Stack.ROLL)

FROMDM = unary(0x26, "FROMDM", do.minutes_to_degrees, 420)
ERROR = failing(0x27, "ERROR")
K_MULTIPLY = failing(0x28, "K*")
K_DIVIDE = failing(0x29, "K/")
FROMDMS = unary(0x2A, "FROMDMS", do.of_decimal_x(functions.from_seconds), 750)
TODMS = unary(0x30, "TODMS", do.of_decimal_x(functions.to_seconds), 290)
ABS = unary(0x31, "ABS", do.absolute_value)
SIGN = unary(0x32, "SIGN", do.sign_of)
TODM = unary(0x33, "TODM", do.of_decimal_x(functions.to_minutes))
INT = unary(0x34, "INT", do.whole)
FRAC = unary(0x35, "FRAC", do.fraction)
MAX = calculation(0x36, "MAX", do.larger, Stack.BESIDE)
AND = calculation(0x37, "AND", do.bitwise, Stack.BESIDE, kind=numbers.BOTH)
OR = calculation(0x38, "OR", do.bitwise, Stack.BESIDE, kind=numbers.EITHER)
XOR = calculation(0x39, "XOR", do.bitwise, Stack.BESIDE, kind=numbers.DIFFERENT)
NOT = unary(0x3A, "NOT", do.bitwise, kind=numbers.INVERTED)
RANDOM = unary(0x3B, "RANDOM", do.random, 480)

STO = define(Instruction(0x40, "STO", do.store, Stack.STORE, operand=Operand.REGISTER))
RCL = pushing(0x60, "RCL", do.recall, 390, Operand.REGISTER)
KSTO = define(
    Instruction(0xB0, "KSTO", do.indirect_store, Stack.STORE, 370, operand=Operand.POINTER)
)
KRCL = pushing(0xD0, "KRCL", do.indirect_recall, 520, Operand.POINTER)

STOP = define(Instruction(0x50, "STOP", do.stop, flow=Flow.STOP, refreshes=True))
GTO = direct(0x51, "GTO", do.jump, Flow.JUMP, 340, do.ALWAYS)
RTN = define(Instruction(0x52, "RTN", do.go_back, Stack.NONE, 345, Flow.RETURN, refreshes=True))
GSB = direct(0x53, "GSB", do.call, Flow.CALL, 345)  # timed together with RTN, as 690
NOP = define(Instruction(0x54, "NOP", do.nothing, milliseconds=200))
K1 = define(Instruction(0x55, "K1", do.nothing, milliseconds=200))
K2 = define(Instruction(0x56, "K2", do.nothing, milliseconds=200))
JZ = test(0x57, "JZ", do.IF_ZERO)
JNEG = test(0x59, "JNEG", do.IF_NEGATIVE)
JNONNEG = test(0x5C, "JNONNEG", do.IF_NOT_NEGATIVE)
JNZ = test(0x5E, "JNZ", do.IF_NOT_ZERO)
L0 = direct(0x5D, "L0", do.loop, Flow.LOOP, 400, on=0)
L1 = direct(0x5B, "L1", do.loop, Flow.LOOP, 400, on=1)
L2 = direct(0x58, "L2", do.loop, Flow.LOOP, 400, on=2)
L3 = direct(0x5A, "L3", do.loop, Flow.LOOP, 400, on=3)

KJZ = indirect_test(0x70, "KJZ", do.IF_ZERO)
KGTO = indirect(0x80, "KGTO", do.jump_through, Flow.JUMP, 340)
KJNEG = indirect_test(0x90, "KJNEG", do.IF_NEGATIVE)
KGSB = indirect(0xA0, "KGSB", do.indirect_call, Flow.CALL, 340)
KJNONNEG = indirect_test(0xC0, "KJNONNEG", do.IF_NOT_NEGATIVE)
KJNZ = indirect_test(0xE0, "KJNZ", do.IF_NOT_ZERO)

# No key gives the rest.
HANG = define(Instruction(0x5F, "", do.hang, flow=Flow.HANG))
COPY_Y = calculation(0x3E, "", do.copy_y, Stack.BESIDE)
define(_BY_CODE[FROMDMS]._replace(code=0x3D, name=""))
for _code in (0x1F, 0x2F, 0x3F):
    unary(_code, "", do.only_save_x)
for _code in (0x2B, 0x2C, 0x2D, 0x2E, 0x3C):
    failing(_code)
for _code in range(0xF0, 0x100):
    define(Instruction(_code, "", do.only_refresh, refreshes=True))

TABLE = tuple(_BY_CODE[code] for code in range(256))
K_FUNCTIONS = frozenset(range(0x26, 0x3F)) - {0x2F}
TAKES_ADDRESS = tuple(row.operand is Operand.ADDRESS for row in TABLE)
TAKES_REGISTER = tuple(row.operand in (Operand.REGISTER, Operand.POINTER) for row in TABLE)
# The milliseconds of a test that does not jump.
FALLING_THROUGH = {Operand.ADDRESS: 400, Operand.POINTER: 230}


def instruction(code: int, model: Model) -> Instruction:
    """The row that a byte stands for on this model."""
    return TABLE[ERROR if code in K_FUNCTIONS and not model.k_functions else code]


def register_digit(code: int) -> int:
    return code - TABLE[code].code


def decode(code: int, model: Model) -> tuple[do.Action, int]:
    """The action, and what to call it with."""
    row = instruction(code, model)
    if row.operand is Operand.REGISTER:
        return row.action, register_digit(code) % model.registers
    if row.operand is Operand.POINTER:
        return row.action, register_digit(code)
    return row.action, row.argument
