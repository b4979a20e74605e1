"""How long the device takes. These are estimates for a 100 kHz clock: real units vary."""

from .instructions import holds
from .state import CELL, State

_OPCODES_BY_MILLISECONDS = {
    200: (0x54, 0x55, 0x56),
    290: (0x0D, 0x30),
    320: range(0x0D),
    340: (0x51,),
    345: (0x52, 0x53),  # measured together, as 690
    370: range(0xB0, 0xC0),
    390: range(0x60, 0x70),
    400: (0x58, 0x5A, 0x5B, 0x5D),
    420: (0x0E, 0x0F, 0x26),
    440: (0x21,),
    480: (0x3B,),
    520: range(0xD0, 0xE0),
    750: (0x2A, 0x3D),
    1150: (0x1B,),
    1180: (0x18,),
    1220: (0x1E,),
    1270: (0x15, 0x17),
    1330: (0x16,),
    1550: (0x1C,),
    1560: (0x1D,),
    1570: (0x19,),
    1600: (0x1A,),
    2630: (0x24,),
}
# Indirect jumps and calls were not measured; they count as the direct ones.
_MILLISECONDS = dict.fromkeys([*range(0x80, 0x90), *range(0xA0, 0xB0)], 340) | {
    op: time for time, ops in _OPCODES_BY_MILLISECONDS.items() for op in ops
}


def milliseconds(m: State) -> int:
    """The time of the instruction that is about to run."""
    op = m.memory[CELL[m.pc]]
    test = op & 15 if op >> 4 == 5 else op >> 4
    if test in (0x7, 0x9, 0xC, 0xE):
        return 400 if holds(test, m.x) else 360
    return _MILLISECONDS.get(op, 240)
