"""The Elektronika MK-61 and its relatives.

Read it in this order: number, arithmetic, models, state, entry, instructions, opcodes, processor,
keyboard, display. `functions`, `hexdigits` and `chance` hold its slower and stranger arithmetic.

Whatever a key or an instruction does also runs compiled by numba. So it is plain functions on
integers and one flat state, with no strings, dicts or exceptions, and no value passes 63 bits.
"""
