"""Tools for writing programs: the debugger, the profiler and tests.

The package offers four observers of a calculator (`UndoHistory`, `Debugger`, `Profiler` and
`Pacer`) and `run_tests`. Read it in this order:

- profiler, pace: how often each instruction ran, and how long the device would take;
- arrays, explain: what an instruction reaches, writes or fails on;
- unset: which registers a program reads before it writes them;
- history, breakpoints, debugger: going back, and pausing;
- testing, marking, pytest_plugin: running the `.test` blocks of a source file.
"""
