"""The Elektronika MK-61 and its relatives: the emulator's core, on which all else is built.

The whole machine is one `State`. `keyboard.press` applies a key to it, `processor.run` runs its
program, and `display.display_text` reads its indicator. docs/machine.md describes the device.

Read it in this order: number, arithmetic, models, state, entry, instructions, opcodes, processor,
keyboard, display. The other modules hold the slower and stranger parts: the elementary functions,
arithmetic on the digits A-F, the use of a register as a pointer, the random key, and the frames
that the indicator flashes in a run.

Whatever a key or an instruction does also runs compiled by numba (see batch/compiled.py). That
code is therefore plain functions on integers and one flat state. It uses no strings, dicts,
exceptions, keyword arguments or `:=`, and no value passes 63 bits. The commonest instructions
repeat a few lines of a helper, because in plain Python a call would slow most programs.
"""
