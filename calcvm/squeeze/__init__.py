"""Shortening a program as its author wrote it.

Read it in this order: sketch (the program), bounds and effects (what an instruction does to unknown
numbers), analysis (what is known and what is live at each step), then the rewrites in local,
jumps, sharing and presets. search applies them, check tests the result, and source writes it.
It offers `squeeze`, in job.
"""
