"""The REPL: a session that takes lines, its commands, and three ways to show it."""
