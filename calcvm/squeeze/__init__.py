"""Shortening a program as its author wrote it.

It offers `squeeze`, in job, and its report. Read it in this order: sketch (the program), promise
(what is kept), bounds and effects (what an instruction does to unknown numbers), analysis (what is
known and what is live at each step), intake and pictures. Then the rewrites in local, jumps,
sharing, presets and counters. search applies them, check tests the result, and source writes it.
"""
