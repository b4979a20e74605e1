"""The table of commands: every `@command` in these modules, each of which is a topic of `help`."""

from ..vocabulary import Command
from . import basics, debug, game

TOPICS = {"basics": basics, "debug": debug, "game": game}
COMMANDS = [
    each._replace(topic=topic)
    for topic, module in TOPICS.items()
    for each in vars(module).values()
    if isinstance(each, Command)
]
