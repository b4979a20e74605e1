"""The REPL: a session that takes lines, its commands, and two front ends."""
