"""Pressing many rows of keys quickly: plain or compiled, on one core or on all.

A *row* is a sequence of key numbers, pressed on a copy of one calculator. engines.py offers
`Engine`, which presses rows, and `choose_engine`. runner.py spreads batches of work over the cores.

Read it in this order: rows, engines, runner; then compiled, linking and cache, which need numba.
"""
