"""Tools for writing programs: the debugger, the profiler, tests, and squeezing."""
