"""A game and its secret code as one short word, a *token*, to send to a friend.

A token is five bytes in base 32. The first three are the *payload*: the version, the game and the
code, packed into 24 bits and scrambled. The last two are the payload's CRC-16. This hides the code
from a glance, but not from someone who sets out to read it.
"""

import base64
import binascii
import re

from ..errors import CalcError, quoted
from ..language import tr
from ..logika.rules import GAMES

# A token holds a position in this list, so the order must never change.
GAME_NAMES = ("logika", "logika-blank", "logika4", "logika6", "mastermind", "bulls-cows")
VERSION_FIELD = 0  # what a token of version 1, the only one so far, holds as its version
GAME_BITS = 3
CODE_BITS = 20
PAYLOAD_BYTES = 3
CHECKSUM_BYTES = 2
MODULUS = 1 << (8 * PAYLOAD_BYTES)
SCRAMBLE_FACTOR = 0x9E3779  # odd, so that it has an inverse
UNSCRAMBLE_FACTOR = pow(SCRAMBLE_FACTOR, -1, MODULUS)
# Base 32 has none of these digits, so each must be a misread letter.
_LOOKALIKE_LETTERS = str.maketrans("018", "OIB")
# The value of the option, without quotes or a full stop: `--challenge "6mclahmb".`
_CHALLENGE_OPTION = re.compile(r"--challenge[\s=]+[\"']?([^\s\"'.]*)")


def token_for(name: str, code: str) -> str:
    """Return the token that holds this game's name and this secret code."""
    header = (VERSION_FIELD << GAME_BITS) | GAME_NAMES.index(name)
    packed = (header << CODE_BITS) | int(code)
    payload = (packed * SCRAMBLE_FACTOR % MODULUS).to_bytes(PAYLOAD_BYTES)
    return base64.b32encode(payload + checksum(payload)).decode().lower()


def find_token(line: str) -> str:
    """Return the challenge token in a line that a player pasted, or "" if there is none.

    After `--challenge`, any word is returned unchecked. Otherwise the whole line must be a valid
    token, and not digits alone.
    """
    if option := _CHALLENGE_OPTION.search(line):
        return option[1]
    try:
        read_token(line)
    except CalcError:
        return ""
    return "" if line.isdigit() else line


def read_token(token: str) -> tuple[str, str]:
    """Return the game's name and the secret code that a token holds.

    Raise CalcError if the token is mistyped, or comes from a newer calcvm.
    """
    packed = int.from_bytes(decode_payload(token)) * UNSCRAMBLE_FACTOR % MODULUS
    header, code_number = divmod(packed, 1 << CODE_BITS)
    version_field, game_index = divmod(header, 1 << GAME_BITS)
    if version_field != VERSION_FIELD or game_index >= len(GAME_NAMES):
        raise CalcError(tr("{path} is from a newer calcvm", path=quoted(token)))
    game = GAMES[GAME_NAMES[game_index]]
    code = str(code_number).zfill(game.pegs)
    if game.fault(code):
        raise mistyped_token_error(token)
    return game.name, code


def decode_payload(token: str) -> bytes:
    """Return a token's payload, still scrambled. Raise CalcError if its form or CRC is wrong."""
    try:
        data = base64.b32decode(token.strip().upper().translate(_LOOKALIKE_LETTERS))
    except ValueError:
        raise mistyped_token_error(token) from None
    payload = data[:PAYLOAD_BYTES]
    if data[PAYLOAD_BYTES:] != checksum(payload):
        raise mistyped_token_error(token)
    return payload


def checksum(payload: bytes) -> bytes:
    """Return the payload's CRC-16, as two bytes."""
    return binascii.crc_hqx(payload, 0xFFFF).to_bytes(CHECKSUM_BYTES)


def mistyped_token_error(token: str) -> CalcError:
    """Return the error which says that `token` is not a challenge."""
    message = tr("{word} is not a challenge", word=quoted(token))
    return CalcError(message, tr("check each letter"))
