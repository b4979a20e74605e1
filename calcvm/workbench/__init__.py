"""Tools for writing programs: the debugger, the profiler and tests.

It offers the observers `Past`, `Debugger`, `Profiler` and `Pacer`, and `run_tests`. Read it in this
order: profiler, pace, explain, history, breakpoints, debugger; testing, marking, pytest_plugin.
"""
