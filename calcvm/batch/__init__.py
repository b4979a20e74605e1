"""Pressing many rows of keys quickly: plain or compiled, on one core or on all.

It offers `Engine`, `choose_engine` and `in_order`. Read it in this order: rows, engines, runner;
then compiled, linking and cache, which need numba.
"""
