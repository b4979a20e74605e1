"""One table of commands serves dispatch, help and completion."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..errors import CalcError, quoted

if TYPE_CHECKING:
    from .session import Session

Action = Callable[["Session", str], None]


class Command(NamedTuple):
    name: str
    arguments: str
    help: str
    topic: str
    action: Action


COMMANDS: dict[str, Command] = {}  # by each name and alias


def command(names: str, arguments: str, help: str, topic: str) -> Callable[[Action], Action]:
    """`names` are the name and its aliases, split by commas."""

    def add(action: Action) -> Action:
        aliases = names.split(", ")
        COMMANDS.update(dict.fromkeys(aliases, Command(aliases[0], arguments, help, topic, action)))
        return action

    return add


def find_command(line: str) -> tuple[Command, str] | None:
    for length in (2, 1):
        words = line.split(maxsplit=length)
        if (name := " ".join(words[:length]).casefold()) in COMMANDS:
            return COMMANDS[name], "".join(words[length:]).strip()
    return None


def count_of(argument: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}|", argument):
        raise CalcError(f"{quoted(argument)} is not a count; write a whole number from 1 up")
    return int(argument or 1)


def switched(argument: str, now: bool) -> bool:
    """on, off, or nothing for the other one."""
    if argument.lower() not in ("on", "off", ""):
        raise CalcError(f"{quoted(argument)} is not on or off")
    return argument.lower() == "on" if argument else not now
