"""The one table of opcodes. The machine runs from it, and every tool reads it.

Each `define` function adds a row to the table and returns its opcode, so that the constants of
this module, such as ADD and GTO, are opcodes. A parameter called `ms` is a row's `milliseconds`.
"""

from enum import Enum
from typing import NamedTuple

from . import arithmetic, functions
from . import instructions as do
from .entry import change_sign, enter_digit, enter_exponent, enter_point
from .instructions import Action
from .models import Model
from .number import SIGN_BIT

USUAL_MS = 250  # the time of most instructions


class Operand(Enum):
    """Where an instruction finds its operand."""

    NONE = "none"
    ADDRESS = "the next byte"
    REGISTER = "the opcode's last digit"
    POINTER = "the same, as a register to go through"


class Flow(Enum):
    """What an instruction does to the flow of control."""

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
    """What an instruction does to the stack. All from BINARY down also copy X to X1."""

    NONE = "stays"
    ENTRY = "X is edited; a new number may push"
    PUSH = "a value is pushed"
    STORE = "X is copied to a register"
    BINARY = "X and Y become X"
    UNARY = "X is replaced, from X"
    BINARY_KEEPING_Y = "X is replaced, from X and Y"
    SWAP = "X and Y change places"
    ROLL = "all four turn"
    CONSTANT = "a constant is pushed"


class Instruction(NamedTuple):
    """One row of the table: an instruction's action, and the facts that tools need about it."""

    code: int  # the opcode, with 0 as its last digit if that names a register
    name: str  # empty if no key gives it
    action: Action
    stack: Stack = Stack.NONE
    milliseconds: int = USUAL_MS  # a mean for a 100 kHz clock: real units vary
    flow: Flow = Flow.NEXT
    operand: Operand = Operand.NONE
    refreshes: bool = False  # whether X2 agrees with X when it goes on to the next step
    argument: int = 0  # for the action, such as a test's condition or a loop's register


_BY_CODE: dict[int, Instruction] = {}


def define(row: Instruction) -> int:
    """Add a row to the table and return its opcode.

    An instruction that takes a register is entered under 16 opcodes, one for each last digit.
    """
    takes_register = row.operand in (Operand.REGISTER, Operand.POINTER)
    for digit in range(16 if takes_register else 1):
        _BY_CODE[row.code + digit] = row
    return row.code


def define_entry(code: int, name: str, action: Action, ms: int = USUAL_MS, digit: int = 0) -> int:
    """Define an instruction that edits the number on display, and return its opcode.

    `ms` is its time in milliseconds, and `digit` is the digit that it types, if it is one of 0-9.
    """
    return define(Instruction(code, name, action, Stack.ENTRY, ms, refreshes=True, argument=digit))


def define_push(
    code: int, name: str, action: Action, ms: int, operand: Operand = Operand.NONE
) -> int:
    """Define an instruction that pushes a number and refreshes, and return its opcode."""
    return define(Instruction(code, name, action, Stack.PUSH, ms, operand=operand, refreshes=True))


def define_store(code: int, name: str, action: Action, ms: int, operand: Operand) -> int:
    """Define an instruction that copies X to a register, and return its opcode."""
    return define(Instruction(code, name, action, Stack.STORE, ms, operand=operand))


def define_calculation(
    code: int, name: str, action: Action, stack: Stack, ms: int = USUAL_MS, argument: int = 0
) -> int:
    """Define a calculation that has this effect on the stack, and return its opcode."""
    return define(Instruction(code, name, action, stack, ms, argument=argument))


def define_unary(
    code: int, name: str, action: Action, ms: int = USUAL_MS, argument: int = 0
) -> int:
    """Define a calculation that replaces X by a function of X, and return its opcode."""
    return define_calculation(code, name, action, Stack.UNARY, ms, argument)


def define_error(code: int, name: str = "") -> int:
    """Define an instruction that always shows ЕГГОГ, and return its opcode."""
    return define(Instruction(code, name, do.refuse, Stack.UNARY, flow=Flow.FAIL))


def define_jump(
    code: int, name: str, action: Action, flow: Flow, ms: int, argument: int = 0
) -> int:
    """Define a jump, call, test or loop whose address is the next byte, and return its opcode."""
    row = Instruction(
        code,
        name,
        action,
        milliseconds=ms,
        flow=flow,
        operand=Operand.ADDRESS,
        refreshes=flow in (Flow.TEST, Flow.LOOP),
        argument=argument,
    )
    return define(row)


def define_test(code: int, name: str, condition: int) -> int:
    """Define a two-byte jump that is taken if X meets the condition, and return its opcode."""
    return define_jump(code, name, do.jump, Flow.TEST, ms=370, argument=condition)


def define_loop(code: int, name: str, register: int) -> int:
    """Define a two-byte loop that counts this register down, and return its opcode."""
    return define_jump(code, name, do.loop, Flow.LOOP, ms=420, argument=register)


def define_indirect_jump(
    code: int, name: str, action: Action, flow: Flow, ms: int, condition: int = do.ALWAYS
) -> int:
    """Define a jump, call or test whose address is in a register, and return its opcode."""
    row = Instruction(
        code, name, action, milliseconds=ms, flow=flow, operand=Operand.POINTER, argument=condition
    )
    return define(row)


def define_indirect_test(code: int, name: str, condition: int) -> int:
    """Define a jump through a register, taken if X meets the condition, and return its opcode."""
    action = do.indirect_test_action(condition)
    return define_indirect_jump(code, name, action, Flow.TEST, ms=300, condition=condition)


DIGIT_CODES = tuple(
    define_entry(digit, str(digit), enter_digit, ms=280, digit=digit) for digit in range(10)
)
POINT = define_entry(0x0A, ".", enter_point)
CHS = define_entry(0x0B, "CHS", change_sign, ms=320)
EE = define_entry(0x0C, "EE", enter_exponent)
CX = define_entry(0x0D, "CX", do.clear_x, ms=300)
ENTER = define_push(0x0E, "ENTER", do.enter, ms=430)
LASTX = define_push(0x0F, "LASTX", do.recall_last_x, ms=430)

ADD = define_calculation(0x10, "+", do.add_or_subtract, Stack.BINARY)
SUBTRACT = define_calculation(0x11, "-", do.add_or_subtract, Stack.BINARY, argument=SIGN_BIT)
MULTIPLY = define_calculation(0x12, "*", do.binary_action(arithmetic.multiply), Stack.BINARY)
DIVIDE = define_calculation(0x13, "/", do.binary_action(arithmetic.divide), Stack.BINARY)
SWAP = define_calculation(0x14, "SWAP", do.swap, Stack.SWAP)
TEN_TO = define_unary(0x15, "10^x", do.elementary_action(functions.ten_to_the), ms=1310)
EXP = define_unary(0x16, "e^x", do.elementary_action(functions.exp), ms=1330)
LG = define_unary(0x17, "LG", do.elementary_action(functions.lg), ms=1270)
LN = define_unary(0x18, "LN", do.elementary_action(functions.ln), ms=1180)
ASIN = define_unary(0x19, "ASIN", do.apply_arc_function, ms=1570, argument=functions.SINE)
ACOS = define_unary(0x1A, "ACOS", do.apply_arc_function, ms=1600, argument=functions.COSINE)
ATAN = define_unary(0x1B, "ATAN", do.apply_arc_function, ms=1150, argument=functions.TANGENT)
SIN = define_unary(0x1C, "SIN", do.apply_trigonometric, ms=1450, argument=functions.SINE)
COS = define_unary(0x1D, "COS", do.apply_trigonometric, ms=1450, argument=functions.COSINE)
TAN = define_unary(0x1E, "TAN", do.apply_trigonometric, ms=1220, argument=functions.TANGENT)

PI = define_calculation(0x20, "PI", do.push_pi, Stack.CONSTANT)
SQRT = define_unary(0x21, "SQRT", do.unary_action(arithmetic.wrapped_square_root), ms=380)
SQUARE = define_unary(0x22, "x^2", do.unary_action(arithmetic.square))
RECIPROCAL = define_unary(0x23, "1/x", do.unary_action(arithmetic.reciprocal))
POWER = define_calculation(0x24, "x^y", do.raise_x_to_y, Stack.BINARY_KEEPING_Y, ms=2630)
ROLL = define_calculation(0x25, "ROLL", do.roll, Stack.ROLL)

FROMDM = define_unary(0x26, "FROMDM", do.convert_from_minutes, ms=420)
ERROR = define_error(0x27, "ERROR")
K_MULTIPLY = define_error(0x28, "K*")
K_DIVIDE = define_error(0x29, "K/")
FROMDMS = define_unary(0x2A, "FROMDMS", do.conversion_action(functions.from_seconds), ms=750)
TODMS = define_unary(0x30, "TODMS", do.conversion_action(functions.to_seconds), ms=290)
ABS = define_unary(0x31, "ABS", do.take_absolute_value)
SIGN = define_unary(0x32, "SIGN", do.take_sign)
TODM = define_unary(0x33, "TODM", do.conversion_action(functions.to_minutes), ms=240)
INT = define_unary(0x34, "INT", do.take_integer_part, ms=280)
FRAC = define_unary(0x35, "FRAC", do.take_fractional_part, ms=320)
MAX = define_calculation(0x36, "MAX", do.take_maximum, Stack.BINARY_KEEPING_Y)
AND = define_calculation(
    0x37, "AND", do.apply_logic, Stack.BINARY_KEEPING_Y, argument=arithmetic.LOGIC_AND
)
OR = define_calculation(
    0x38, "OR", do.apply_logic, Stack.BINARY_KEEPING_Y, argument=arithmetic.LOGIC_OR
)
XOR = define_calculation(
    0x39, "XOR", do.apply_logic, Stack.BINARY_KEEPING_Y, argument=arithmetic.LOGIC_XOR
)
NOT = define_unary(0x3A, "NOT", do.apply_logic, argument=arithmetic.LOGIC_NOT)
RANDOM = define_unary(0x3B, "RANDOM", do.draw_random, ms=470)

STO = define_store(0x40, "STO", do.store, ms=USUAL_MS, operand=Operand.REGISTER)
RCL = define_push(0x60, "RCL", do.recall, ms=420, operand=Operand.REGISTER)
KSTO = define_store(0xB0, "KSTO", do.indirect_store, ms=380, operand=Operand.POINTER)
KRCL = define_push(0xD0, "KRCL", do.indirect_recall, ms=520, operand=Operand.POINTER)

STOP = define(Instruction(0x50, "STOP", do.stop, milliseconds=200, flow=Flow.STOP, refreshes=True))
GTO = define_jump(0x51, "GTO", do.jump, Flow.JUMP, ms=360, argument=do.ALWAYS)
RTN = define(
    Instruction(
        0x52, "RTN", do.return_from_call, milliseconds=350, flow=Flow.RETURN, refreshes=True
    )
)
GSB = define_jump(0x53, "GSB", do.call, Flow.CALL, ms=390)
NOP = define(Instruction(0x54, "NOP", do.do_nothing, milliseconds=220))
K1 = define(Instruction(0x55, "K1", do.do_nothing, milliseconds=220))
K2 = define(Instruction(0x56, "K2", do.do_nothing, milliseconds=220))
JZ = define_test(0x57, "JZ", do.IF_ZERO)
JNEG = define_test(0x59, "JNEG", do.IF_NEGATIVE)
JNONNEG = define_test(0x5C, "JNONNEG", do.IF_NOT_NEGATIVE)
JNZ = define_test(0x5E, "JNZ", do.IF_NOT_ZERO)
L0 = define_loop(0x5D, "L0", register=0)
L1 = define_loop(0x5B, "L1", register=1)
L2 = define_loop(0x58, "L2", register=2)
L3 = define_loop(0x5A, "L3", register=3)

KJZ = define_indirect_test(0x70, "KJZ", do.IF_ZERO)
KGTO = define_indirect_jump(0x80, "KGTO", do.indirect_jump, Flow.JUMP, ms=300)
KJNEG = define_indirect_test(0x90, "KJNEG", do.IF_NEGATIVE)
KGSB = define_indirect_jump(0xA0, "KGSB", do.indirect_call, Flow.CALL, ms=330)
KJNONNEG = define_indirect_test(0xC0, "KJNONNEG", do.IF_NOT_NEGATIVE)
KJNZ = define_indirect_test(0xE0, "KJNZ", do.IF_NOT_ZERO)

# No key gives the rest.
HANG = define(Instruction(0x5F, "", do.stop_instead_of_hanging, flow=Flow.HANG))
COPY_Y = define_calculation(0x3E, "", do.copy_y, Stack.BINARY_KEEPING_Y)
define(_BY_CODE[FROMDMS]._replace(code=0x3D, name=""))
for _code in (0x1F, 0x2F, 0x3F):
    define_unary(_code, "", do.only_save_x)
for _code in (0x2B, 0x2C, 0x2D, 0x2E, 0x3C):
    define_error(_code)
for _code in range(0xF0, 0x100):
    define(Instruction(_code, "", do.only_refresh, refreshes=True))

# These three have an item for each of the 256 opcodes.
TABLE = tuple(_BY_CODE[code] for code in range(256))
TAKES_ADDRESS = tuple(row.operand is Operand.ADDRESS for row in TABLE)
TAKES_REGISTER = tuple(row.operand in (Operand.REGISTER, Operand.POINTER) for row in TABLE)

K_FUNCTIONS = frozenset(range(0x26, 0x3F)) - {0x2F}  # the opcodes that a B3-34 lacks

# The times that differ from the table's. First, those of a test or a loop that does not jump.
FALL_THROUGH_MS = {
    (Flow.TEST, Operand.ADDRESS): 400,
    (Flow.TEST, Operand.POINTER): 220,
    (Flow.LOOP, Operand.ADDRESS): 430,
}
WHOLE_POWER_MS = 250  # 10^x of a whole number, which needs no series


def instruction(code: int, model: Model) -> Instruction:
    """Return the instruction that an opcode stands for, or ERROR's if this model lacks it."""
    if code in K_FUNCTIONS and not model.k_functions:
        return TABLE[ERROR]
    return TABLE[code]


def register_digit(code: int) -> int:
    """Return the register digit, 0-15, that an opcode holds, or 0 if it takes no register."""
    return code - TABLE[code].code  # the table's opcode has 0 in place of the register digit


def decode(code: int, model: Model) -> tuple[Action, int]:
    """Return an opcode's action on this model, and the argument to call it with.

    That is the register's number for STO and RCL, the register digit for an indirect instruction,
    and otherwise the fixed argument in the table of opcodes.
    """
    row = instruction(code, model)
    if row.operand is Operand.REGISTER:
        return row.action, register_digit(code) % model.registers
    if row.operand is Operand.POINTER:
        return row.action, register_digit(code)
    return row.action, row.argument
