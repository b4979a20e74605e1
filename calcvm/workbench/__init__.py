"""Tools for writing programs: the debugger, the profiler and tests."""
