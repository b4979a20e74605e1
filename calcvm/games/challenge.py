"""A game and its code as one short word, to send to a friend.

It is five bytes in base 32: three scrambled ones (version, game, code) and their CRC-16. It hides
the code from a glance, not from someone who sets out to read it.
"""

import base64
import binascii
import re

from ..errors import CalcError, quoted
from ..language import tr
from ..logika.rules import GAMES

# A token holds a place in this list, so the order never changes.
NAMES = ("logika", "logika-blank", "logika4", "logika6", "mastermind", "bulls-cows")
VERSION = 1
CODE_BITS, GAME_BITS = 20, 3
SPAN, SCRAMBLE = 1 << 24, 0x9E3779  # an odd factor can be divided out again
_MISREAD = str.maketrans("018", "OIB")  # base 32 has none of these digits


def token_for(name: str, code: str) -> str:
    plain = ((VERSION - 1) << GAME_BITS | NAMES.index(name)) << CODE_BITS | int(code)
    body = (plain * SCRAMBLE % SPAN).to_bytes(3)
    return base64.b32encode(body + check_bytes(body)).decode().lower()


def token_in(line: str) -> str:
    """A token alone, or whatever stands for one in the command that was sent."""
    if sent := re.search(r"--challenge[\s=]+[\"']?([^\s\"'.]*)", line):
        return sent[1]
    try:
        read_token(line)
    except CalcError:
        return ""
    return "" if line.isdigit() else line


def check_bytes(body: bytes) -> bytes:
    return binascii.crc_hqx(body, 0xFFFF).to_bytes(2)


def read_token(token: str) -> tuple[str, str]:
    """The game's name and the code."""
    mistyped = CalcError(
        tr("{word} is not a challenge", word=quoted(token)), tr("check each letter")
    )
    try:
        data = base64.b32decode(token.strip().upper().translate(_MISREAD))
    except ValueError:
        raise mistyped from None
    if len(data) != 5 or data[3:] != check_bytes(data[:3]):
        raise mistyped
    number, digits = divmod(
        int.from_bytes(data[:3]) * pow(SCRAMBLE, -1, SPAN) % SPAN, 1 << CODE_BITS
    )
    if number >= len(NAMES):
        raise CalcError(tr("{path} is from a newer calcvm", path=quoted(token)))
    game = GAMES[NAMES[number]]
    code = str(digits).zfill(game.pegs)
    if game.fault(code):
        raise mistyped
    return game.name, code
