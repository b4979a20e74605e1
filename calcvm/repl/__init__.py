"""The REPL: a session that takes lines, its commands, and three front ends that show it.

The package offers `Session`, the table `COMMANDS`, and `Autosaver`. Read it in this order:

- vocabulary, question and surroundings: what a command, a question and a front end are;
- session: the state and the output, with the help of running, status and signals;
- lines: what a line of input means, with the help of paths and pasting;
- commands/: one function for each command, and setting_up for the dialogue of `setup`;
- piped, terminal and screen/: the front ends, which share colours, editing and wrapping;
- saving, kept and autosave: a session on disk.
"""
