"""Tools for writing programs: profiler, debugger, tests."""
