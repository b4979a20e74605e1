"""The thirty keys, their F and K prefixes, and program mode."""

from . import opcodes as op
from .entry import enter_digit, refresh
from .models import CELLS, NEXT, PREVIOUS
from .opcodes import GSB, GTO, RTN, STOP, TAKES_ADDRESS, TAKES_REGISTER
from .processor import execute
from .state import State

# Keys 0-19 are 0-9 . CHS EE CX ENTER + - * / SWAP.
KEY_POINT, KEY_CHS, KEY_EE, KEY_CX, KEY_ENTER = range(10, 15)
KEY_RS, KEY_GTO, KEY_RTN, KEY_GSB, KEY_STO, KEY_SST, KEY_RCL, KEY_BST, KEY_K, KEY_F = range(20, 30)
NONE = -1

# fmt: off
PLAIN = (
    *range(10),
    op.POINT, op.CHS, op.EE, op.CX, op.ENTER, op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE, op.SWAP,
    op.STOP, op.GTO, op.RTN, op.GSB, op.STO, NONE, op.RCL, NONE,
)
AFTER_F = (
    op.TEN_TO, op.EXP, op.LG, op.LN, op.ASIN, op.ACOS, op.ATAN, op.SIN, op.COS, op.TAN,
    op.ROLL, NONE, NONE, NONE, op.LASTX, op.PI, op.SQRT, op.SQUARE, op.RECIPROCAL, op.POWER,
    op.JZ, op.L2, op.JNEG, op.L3, op.L1, op.JNONNEG, op.L0, op.JNZ,
)
AFTER_K = (
    op.NOP, op.K1, op.K2, op.TODMS, op.ABS, op.SIGN, op.TODM, op.INT, op.FRAC, op.MAX,
    op.AND, op.OR, op.XOR, op.NOT, op.RANDOM,
    op.FROMDM, op.ERROR, op.K_MULTIPLY, op.K_DIVIDE, op.FROMDMS,
    op.KJZ, op.KGTO, op.KJNEG, op.KGSB, op.KSTO, op.KJNONNEG, op.KRCL, op.KJNZ,
)
# fmt: on


def opcode_for(prefix: int, key: int) -> int:
    if key >= KEY_K:
        return NONE
    return AFTER_F[key] if prefix == KEY_F else AFTER_K[key] if prefix else PLAIN[key]


def press(m: State, key: int) -> None:
    """RS only sets `m.running`: the caller decides how long the program may run."""
    if key < KEY_POINT and not (m.prefix or m.pending or m.programming):  # as most keys are
        enter_digit(m, key)
        return
    if m.pending and key < KEY_RS:
        complete(m, key % 15)  # the first fifteen keys mean 0-E, the next five 0-4
        return
    prefix = m.prefix
    m.prefix, m.pending, m.tens = 0, 0, NONE
    if key >= KEY_K:
        m.prefix = key
        return
    code = opcode_for(prefix, key)
    if code == NONE:
        edit(m, key)
    elif TAKES_REGISTER[code]:
        m.pending = code
    elif m.programming:
        write(m, code)
        m.pending = code if TAKES_ADDRESS[code] else 0
    elif code == STOP:
        m.running, m.error = 1, 0
    elif code == RTN:
        m.pc = 0
    elif code == GTO:
        m.pending = code
    elif code == GSB:
        code, m.pc = m.memory[CELLS[m.model][m.pc]], NEXT[m.pc]
        m.steps += 1
        perform(m, code)
    elif not TAKES_ADDRESS[code]:
        perform(m, code)


def edit(m: State, key: int) -> None:
    """The keys that have no opcode. F CX only cancels F."""
    if key == KEY_CX:
        return
    if key == KEY_SST or key == KEY_BST:
        m.pc = NEXT[m.pc] if key == KEY_SST else PREVIOUS[m.pc]
    else:
        m.programming = 1 if key == KEY_EE else 0
    if not m.programming:
        refresh(m)


def complete(m: State, digit: int) -> None:
    """Take the register, or one digit of the address, that an instruction waits for."""
    code = m.pending
    if TAKES_ADDRESS[code] and m.tens == NONE:
        m.tens = digit
        return
    byte = m.tens << 4 | digit if TAKES_ADDRESS[code] else code | digit
    m.pending, m.tens = 0, NONE
    if m.programming:
        write(m, byte)
    elif code == GTO:
        m.pc, m.lift = byte, 1
        refresh(m)
    else:
        perform(m, byte)


def write(m: State, byte: int) -> None:
    m.memory[CELLS[m.model][m.pc]] = byte
    m.pc = NEXT[m.pc]


def perform(m: State, code: int) -> None:
    """From the keyboard, every instruction ends by showing its result."""
    m.restored = 0
    execute(m, code)
    if not m.restored:
        refresh(m)
