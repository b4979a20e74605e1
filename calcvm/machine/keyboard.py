"""The thirty keys, their F and K prefixes, and program mode."""

from .entry import refresh
from .instructions import GSB, GTO, RTN, STOP, execute, takes_address
from .state import CELL, NEXT, PREVIOUS, State

# Keys 0-19 are 0-9 . CHS EE CX ENTER + - * / SWAP.
KEY_CHS, KEY_EE, KEY_CX = 11, 12, 13
KEY_RS, KEY_GTO, KEY_RTN, KEY_GSB, KEY_STO, KEY_SST, KEY_RCL, KEY_BST, KEY_K, KEY_F = range(20, 30)

NONE = -1
# fmt: off
PLAIN = (0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x06, 0x07, 0x08, 0x09,
         0x0A, 0x0B, 0x0C, 0x0D, 0x0E, 0x10, 0x11, 0x12, 0x13, 0x14,
         0x50, 0x51, 0x52, 0x53, 0x40, NONE, 0x60, NONE)
AFTER_F = (0x15, 0x16, 0x17, 0x18, 0x19, 0x1A, 0x1B, 0x1C, 0x1D, 0x1E,
           0x25, NONE, NONE, NONE, 0x0F, 0x20, 0x21, 0x22, 0x23, 0x24,
           0x57, 0x58, 0x59, 0x5A, 0x5B, 0x5C, 0x5D, 0x5E)
AFTER_K = (0x54, 0x55, 0x56, 0x30, 0x31, 0x32, 0x33, 0x34, 0x35, 0x36,
           0x37, 0x38, 0x39, 0x3A, 0x3B, 0x26, 0x27, 0x28, 0x29, 0x2A,
           0x70, 0x80, 0x90, 0xA0, 0xB0, 0xC0, 0xD0, 0xE0)
# fmt: on


def takes_register(op: int) -> bool:
    return 0x40 <= op < 0x50 or 0x60 <= op < 0xF0


def opcode_for(prefix: int, key: int) -> int:
    if key >= KEY_K:
        return NONE
    return AFTER_F[key] if prefix == KEY_F else AFTER_K[key] if prefix else PLAIN[key]


def press(m: State, key: int) -> None:
    """RS only sets `m.running`: the caller decides how long the program may run."""
    if m.pending and key < KEY_RS:
        complete(m, key % 15)  # the first fifteen keys mean 0-E, the next five 0-4
        return
    prefix = m.prefix
    m.prefix, m.pending, m.tens = 0, 0, NONE
    if key >= KEY_K:
        m.prefix = key
        return
    op = opcode_for(prefix, key)
    if op == NONE:
        edit(m, key)
    elif takes_register(op):
        m.pending = op
    elif m.programming:
        write(m, op)
        m.pending = op if takes_address(op) else 0
    elif op == STOP:
        m.running, m.error = 1, 0
    elif op == RTN:
        m.pc = 0
    elif op == GTO:
        m.pending = op
    elif op == GSB:
        op, m.pc = m.memory[CELL[m.pc]], NEXT[m.pc]
        m.steps += 1
        perform(m, op)
    elif not takes_address(op):
        perform(m, op)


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
    op = m.pending
    if takes_address(op) and m.tens == NONE:
        m.tens = digit
        return
    byte = m.tens << 4 | digit if takes_address(op) else op | digit
    m.pending, m.tens = 0, NONE
    if m.programming:
        write(m, byte)
    elif op == GTO:
        m.pc, m.lift = byte, 1
        refresh(m)
    else:
        perform(m, byte)


def write(m: State, byte: int) -> None:
    m.memory[CELL[m.pc]] = byte
    m.pc = NEXT[m.pc]


def perform(m: State, op: int) -> None:
    """From the keyboard, every instruction ends by showing its result."""
    m.restored = 0
    execute(m, op)
    if not m.restored:
        refresh(m)
