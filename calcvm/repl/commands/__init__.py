"""The table of commands: every `@command` in these modules, each under its topic of `help`."""

from ..vocabulary import Command
from . import basics, debug, game, programs

TOPICS = {programs: "basics", basics: "basics", debug: "debug", game: "game"}
COMMANDS = [
    each._replace(topic=topic)
    for module, topic in TOPICS.items()
    for each in vars(module).values()
    if isinstance(each, Command)
]
