"""The REPL's commands, gathered in the table `COMMANDS`.

Every function with `@command` in these modules is one. It gets the session and the rest of the
line, raises CalcError for a bad argument, and returns `Work` if it takes time. `help` lists the
commands in the order of their definitions. Read programs, basics, debug and game in any order.
"""

from ..vocabulary import Command
from . import basics, debug, game, programs

# The topic of `help` under which each module's commands are listed.
TOPICS = {programs: "basics", basics: "basics", debug: "debug", game: "game"}


def collect_commands() -> list[Command]:
    """Return every Command that the modules in TOPICS define, each with its topic filled in."""
    commands = []
    for module, topic in TOPICS.items():
        for definition in vars(module).values():
            if isinstance(definition, Command):
                commands.append(definition._replace(topic=topic))
    return commands


COMMANDS = collect_commands()
