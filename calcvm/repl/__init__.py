"""The REPL: a session that takes lines, its commands, and three ways to show it.

It offers `Session`, `COMMANDS` and `Keeper`. Read it in this order: vocabulary, session, commands/;
then the front ends piped, terminal and screen/. saving and keeper put a session on disk.
"""
