"""The Elektronika MK-61.

Read it in this order: number, arithmetic, state, entry, instructions, keyboard, display.
`functions` and `hexdigits` hold the device's slower and stranger arithmetic.

Everything but `display` and `timing` also runs compiled by numba. So it is plain functions on
integers and one flat state, with no strings, dicts or exceptions, and no value passes 63 bits.
"""
