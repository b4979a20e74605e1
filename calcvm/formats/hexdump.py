"""Bytes with no step numbers. With them, they are a listing."""

import re

from ..asm.program import Program
from ..asm.spelling import hex_byte, match
from ..asm.syntax import Word, write_it_like
from ..errors import Place, Problems, quoted
from ..language import tr

_BYTES_AND_SEMICOLONS = re.compile(r"\s*\w\w(;\s*\w\w)+;?")


def words_in(lines: list[Place]) -> list[Word]:
    """Between spaces, commas or semicolons, after a heading such as `Codes:`."""
    words: list[Word] = []
    for line in lines:
        text = line.source.replace('"', "")  # a spreadsheet may quote every cell
        if joined := _BYTES_AND_SEMICOLONS.match(text):
            pairs = re.findall(r"\w\w", joined[0])
            if all(hex_byte(pair) is not None for pair in pairs[:2]):
                text = joined[0].replace(";", " ") + text[joined.end() :]
        text = re.split(r";|(?<!\S)#", text, maxsplit=1)[0]
        if words or not re.fullmatch(r"\s*[^\W\d]{3,}:\s*", text):
            found = re.finditer(r"(?:0[xX])?(\w\w)(?:,|(?!\S))|\S+", text)
            words += [Word(word[1] or word[0], line, word.start() + 1) for word in found]
    return words


def is_hex(lines: list[Place]) -> bool:
    """Also with a few bad bytes, so that each gets one error and the rest are not typed."""
    words = [word.text for word in words_in(lines)]
    if len(words) == 1 and match(words, 0, {}):  # EE alone is the key
        return False
    return bool(words) and sum(hex_byte(word) is None for word in words) * 8 <= len(words)


def read_hex(lines: list[Place], problems: Problems) -> Program:
    code, places = bytearray(), []
    for word in words_in(lines):
        if (byte := hex_byte(word.text)) is None:
            message = tr("{word} is not a byte", word=quoted(word.text))
            problems.error(word.place, message, write_it_like("4F"))
        code.append(byte or 0)
        places.append(word.place)
    return Program(bytes(code), places=places)
