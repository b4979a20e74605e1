"""Bytes to text, in the encodings that listings are saved in."""

import codecs
import re

from .errors import CalcError
from .language import tr

RUSSIAN_CODE_PAGES = ("cp1251", "koi8-r", "cp866")
_LEGENDS = re.compile(r"С/П|В/[О0]|\b(?:К?(?:ИП|БП|ПП|П[xх]?|[xх]П)[0-9A-EА-Е]?|ВП|С[xх])\b", re.I)
_COMMON_WORDS = re.compile(r"\b[А-Я]?[а-я]*[оеаинт][а-я]*\b")


def decode(data: bytes, name: str) -> str:
    if data.startswith(b"\xac\xed\x00\x05"):
        message = tr("{name} is a saved state of the Android emulator", name=name)
        raise CalcError(message, tr("export it as text"))
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif 0 in data:  # UTF-16 without a mark: digits and spaces have a zero high byte
        order = "le" if data[1::2].count(0) > data[::2].count(0) else "be"
        text = data.decode(f"utf-16-{order}", "replace")
    else:
        text = decode_narrow(data)
    text = text.rstrip("\x1a")  # DOS marks the end of a file so
    controls = any(char < " " and char not in "\t\n\v\f\r\x1b" for char in text)
    plain = sum(char < "\u0500" or "\u2000" <= char < "\u2800" for char in text)
    if controls or plain * 2 < len(text):
        raise CalcError(tr("{name} is a binary file, not text", name=name))
    return text


def decode_narrow(data: bytes) -> str:
    """UTF-8, or else the code page in which it looks most like Russian."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeError:
        return max((data.decode(page, "replace") for page in RUSSIAN_CODE_PAGES), key=russianness)


def russianness(text: str) -> int:
    return 3 * len(_LEGENDS.findall(text)) + len(_COMMON_WORDS.findall(text))
