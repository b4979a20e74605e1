"""The thirty keys, their F and K prefixes, and program mode. A key is a number from 0 to 29."""

from . import opcodes as op
from .entry import enter_digit, refresh
from .models import CELLS, NEXT_ADDRESS, PREVIOUS_ADDRESS
from .opcodes import GSB, GTO, RTN, STOP, TAKES_ADDRESS, TAKES_REGISTER
from .processor import execute
from .state import NO_DIGIT, State

# Keys 0-19 are 0-9 . CHS EE CX ENTER + - * / SWAP.
DIGIT_KEYS = range(10)  # the number of a digit's key is that digit
KEY_POINT, KEY_CHS, KEY_EE, KEY_CX, KEY_ENTER = range(10, 15)
KEY_RS, KEY_GTO, KEY_RTN, KEY_GSB, KEY_STO, KEY_SST, KEY_RCL, KEY_BST, KEY_K, KEY_F = range(20, 30)
NO_OPCODE = -1  # in place of an opcode, for a key that has none

# The opcode of each key but K and F: alone, after F and after K.
# fmt: off
PLAIN = (
    *range(10),
    op.POINT, op.CHS, op.EE, op.CX, op.ENTER, op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE, op.SWAP,
    op.STOP, op.GTO, op.RTN, op.GSB, op.STO, NO_OPCODE, op.RCL, NO_OPCODE,
)
AFTER_F = (
    op.TEN_TO, op.EXP, op.LG, op.LN, op.ASIN, op.ACOS, op.ATAN, op.SIN, op.COS, op.TAN,
    op.ROLL, NO_OPCODE, NO_OPCODE, NO_OPCODE, op.LASTX,
    op.PI, op.SQRT, op.SQUARE, op.RECIPROCAL, op.POWER,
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
    """Return the opcode of a key after a prefix (KEY_F, KEY_K, or 0 for none), or NO_OPCODE."""
    if key >= KEY_K:  # the key is itself a prefix
        return NO_OPCODE
    if not prefix:
        return PLAIN[key]
    return AFTER_F[key] if prefix == KEY_F else AFTER_K[key]


def press(m: State, key: int) -> None:
    """Press one key: as a digit, an operand, a prefix, an editing key or an instruction.

    С/П only sets `m.running`: the caller decides how long the program may run.
    """
    # The commonest case is a plain digit. The keys below KEY_POINT are 0-9.
    if key < KEY_POINT and not (m.prefix or m.pending or m.programming):
        enter_digit(m, key)
        return
    # An instruction waits for its operand, and each of the twenty keys below KEY_RS gives a digit.
    if m.pending and key < KEY_RS:
        enter_operand_digit(m, key % 15)  # the first fifteen keys mean 0-E, the next five 0-4
        return

    # Any other key uses up the prefix, and abandons an instruction that waits for its operand.
    prefix = m.prefix
    m.prefix = m.pending = 0
    m.tens = NO_DIGIT
    if key >= KEY_K:  # K or F
        m.prefix = key
        return

    code = opcode_for(prefix, key)
    if code == NO_OPCODE:
        press_editing_key(m, key)
    elif TAKES_REGISTER[code]:
        m.pending = code
    elif m.programming:
        write_program_byte(m, code)
        if TAKES_ADDRESS[code]:
            m.pending = code
    else:
        press_instruction_key(m, code)


def press_instruction_key(m: State, code: int) -> None:
    """Do what the key with this opcode does outside program mode.

    С/П clears any error and marks the program as running. RTN goes to step 00, GTO waits for an
    address, and GSB runs one step. Two-byte tests and loops are ignored. Any other instruction is
    executed.
    """
    if code == STOP:
        m.running = 1
        m.error = 0
    elif code == RTN:
        m.pc = 0
    elif code == GTO:
        m.pending = code
    elif code == GSB:
        stored_code = m.memory[CELLS[m.model][m.pc]]
        m.pc = NEXT_ADDRESS[m.pc]
        m.steps += 1
        execute_from_keyboard(m, stored_code)
    elif not TAKES_ADDRESS[code]:
        execute_from_keyboard(m, code)


def press_editing_key(m: State, key: int) -> None:
    """Press a key that has no opcode, and then refresh if the calculator is not in program mode.

    SST and BST move one step, F EE enters program mode and F CHS leaves it. F CX only cancels the
    F, and does not refresh.
    """
    if key == KEY_CX:  # CX, EE and CHS come here only after F
        return
    if key == KEY_SST:
        m.pc = NEXT_ADDRESS[m.pc]
    elif key == KEY_BST:
        m.pc = PREVIOUS_ADDRESS[m.pc]
    else:
        m.programming = 1 if key == KEY_EE else 0
    if not m.programming:
        refresh(m)


def enter_operand_digit(m: State, digit: int) -> None:
    """Give the instruction in `m.pending` its register, or one of the two digits of its address.

    The first digit of an address is only remembered. A digit that completes the operand ends the
    wait. In program mode the resulting byte is then written to memory. Outside it, GTO sets pc,
    turns the stack lift on and refreshes, and an instruction with a register is executed.
    """
    pending_opcode = m.pending
    if TAKES_ADDRESS[pending_opcode] and m.tens == NO_DIGIT:
        m.tens = digit
        return
    # The byte is either the two-digit address, or the opcode with the register as its last digit.
    byte = (m.tens << 4) | digit if TAKES_ADDRESS[pending_opcode] else pending_opcode | digit
    m.pending = 0
    m.tens = NO_DIGIT
    if m.programming:
        write_program_byte(m, byte)  # an address follows its opcode, which is written already
    elif pending_opcode == GTO:  # outside program mode, only GTO waits for an address
        m.pc = byte
        m.lift = 1
        refresh(m)
    else:
        execute_from_keyboard(m, byte)


def write_program_byte(m: State, byte: int) -> None:
    """Write a byte to program memory at pc, and advance pc."""
    m.memory[CELLS[m.model][m.pc]] = byte
    m.pc = NEXT_ADDRESS[m.pc]


def execute_from_keyboard(m: State, code: int) -> None:
    """Execute an opcode as from the keyboard, where every instruction ends by showing its result.

    That takes a refresh, unless the instruction has already copied X2 to X or shown an error.
    """
    m.restored = 0
    execute(m, code)
    if not m.restored:
        refresh(m)
