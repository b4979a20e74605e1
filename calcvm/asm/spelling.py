"""The names of instructions, registers, numbers and addresses. One table reads and writes."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ..language import tr
from ..machine import opcodes as op
from ..machine.keyboard import AFTER_F, AFTER_K
from ..machine.models import ADDRESS, MK61, Model
from ..machine.opcodes import TABLE, TAKES_REGISTER, register_digit

# Our name, the device's legend, other spellings. F and K may be written or left out, except where
# a spelling is listed with its prefix.
SPELLINGS = r"""
. , • ·
CHS /-/ +/- ±
EE ВП
CX Сx
ENTER В↑ ↑ ENT
LASTX Вx ANS
+ + ADD
- - SUB
* × x MUL
/ ÷ : DIV
SWAP ↔ XY X↔Y ⟷ ⇄
10^x 10^x 10x
e^x e^x Fe EXP
LG lg
LN ln
ASIN sin⁻¹ arcsin sin-1
ACOS cos⁻¹ arccos cos-1
ATAN tg⁻¹ arctg tg-1
SIN sin
COS cos
TAN tg
PI π пи
SQRT √ КвКор √x
x^2 x² Fx2 SQR
1/x 1/x
x^y x^y Fxy POW
ROLL ↻ → ⟳ ѻ Fo FR reverse круг rot F, F.
FROMDM МГ K+ °→' →o' M→D М→Г
ERROR K-
K* K× Kx
K/ K÷
FROMDMS МЧ K↔ °→'" →o'" М→Ч
TODMS ЧМ °←'" ←o'" Ч→М
ABS |x|
SIGN ЗН SGN
TODM ГМ °←' ←o' D→M Г→М
INT [x] []
FRAC {x} {}
MAX max
AND ∧ Λ Ʌ /\
OR ∨ KV \/
XOR ⊕ (+)
NOT ИНВ INV
RANDOM СЧ RND RAN
STO x→П П xП x-П M x→M
STOP С/П RS R/S СП С\П HALT
GTO БП GOTO JMP
RTN В/О ВО В/0 RET
GSB ПП CALL GOSUB
NOP НОП K0
K1 K1
K2 K2
JZ x≠0
L2 L2 LOOP2
JNEG x≥0 x>/=0 x>0
L3 L3 LOOP3
L1 L1 LOOP1
JNONNEG x<0
L0 L0 LO LOOP0
JNZ x=0
RCL П→x ИП Пx П-x RM M→x
"""

_FOLDS = str.maketrans(
    dict(zip("кхсваеом−–—ᐨ∣′’″º", "kxcbaeom----|''\"°", strict=True))
    | {"→": "->", "←": "<-", "↔": "<->", "↑": "^", "≠": "!=", "#": "!=", "≥": ">=", "⩾": ">="}
    | {"²": "^2", "ˣ": "^x", "ʸ": "^y", "⁻": "-", "¹": "1"}
)


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """Make case, dashes, arrows and Cyrillic look-alikes all one."""
    word = word.casefold().translate(_FOLDS).replace("^-1", "-1").replace("<>", "!=")
    return re.sub(r"(?<=[=<>])o(?!')", "0", word)


def unescape(line: str) -> str:
    """Web pages write √ as &radic; and that starts no comment. Some editors split ≠ in two."""

    def character(entity: re.Match[str]) -> str:
        known = html.unescape(entity[0])
        return known if len(known) == 1 else html.unescape(entity[0].lower())

    return re.sub(r"&#?\w{1,8};", character, unicodedata.normalize("NFC", line))


def _prefix(code: int) -> str:
    return "F" if code in AFTER_F else "K" if code in AFTER_K else ""


def _spellings(name: str) -> list[str]:
    if name.isdigit():
        return [name, name]
    # An indirect instruction is K and any spelling of a direct one.
    return _LISTED.get(name) or ["K" + direct for direct in _LISTED[name.removeprefix("K")]]


_LISTED = {row[0]: row for row in map(str.split, SPELLINGS.strip().splitlines())}
_NAMES = {row.code: _spellings(row.name) for row in TABLE if row.name}
OPCODES = {
    fold(prefix + name): code
    for code, names in _NAMES.items()
    for name in names
    for prefix in ("", _prefix(code))
}
OPCODES |= {"ksub": op.KGSB, fold("x←y"): op.COPY_Y}
KNOWN_NAMES = [name for names in _NAMES.values() for name in names[:2]]
REGISTER_NAMES = {f"{index:x}": index for index in range(MK61.registers)} | {"д": 13}
REGISTER_NAMES |= {"r" + name: index for name, index in REGISTER_NAMES.items()}
# Written together: ИП5, STOA.
_JOINED = {
    stem + register: code + index
    for stem, code in OPCODES.items()
    if TAKES_REGISTER[code]
    for register, index in REGISTER_NAMES.items()
}
# A B3-34's ↑ key stands where the MK-61 has E. The letter O is a common misprint for R0.
_THROUGH_ARROW = {fold("КИП↑"): op.KRCL + 0xE, fold("КП↑"): op.KSTO + 0xE}
_JOINED |= _THROUGH_ARROW | {fold(f"{stem}О"): OPCODES[fold(stem)] for stem in ("Пx", "xП", "ИП")}
_COMPLETE = _JOINED | {name: code for name, code in OPCODES.items() if not TAKES_REGISTER[code]}


def match(words: Sequence[str], at: int, registers: dict[str, int]) -> tuple[int, int] | None:
    """The opcode that starts at words[at], and how many words it takes: [F|K] name [register].

    Nothing else is joined, or `1 / x` would be one instruction and not three.
    """
    name, used = fold(words[at]), 1
    if name in ("f", "k") and at + 1 < len(words):
        name, used = name + fold(words[at + 1]), 2
    if name in _COMPLETE:
        return _COMPLETE[name], used
    if name in OPCODES and at + used < len(words):
        register = words[at + used]
        if register.casefold() in registers:
            return OPCODES[name] + registers[register.casefold()], used + 1
        if name + fold(register) in _JOINED:
            return _JOINED[name + fold(register)], used + 1
    return None


def needs_register(spelling: str) -> bool:
    return TAKES_REGISTER[OPCODES.get(fold(spelling), op.NOP)]


def doubt(spelling: str, model: Model) -> str:
    """What to tell the reader about a spelling that we accept, if anything."""
    name = fold("".join(spelling.split()))
    if "x>0" in name:
        return tr("the calculator has no x>0; this is read as x≥0")
    if name in _THROUGH_ARROW and model.still_pointer < 0:
        return tr("a B3-34 sends this through R0, but the MK-61 through RE")
    if name == "inv":
        return tr("INV is read as the logical NOT; in some assemblers it means 1/x")
    return ""


def name_of(code: int, legend: bool = False, registers: dict[str, int] | None = None) -> str | None:
    """None for an opcode that no key gives."""
    stem, register = TABLE[code].code, register_digit(code)
    if stem not in _NAMES or register >= MK61.registers:
        return None
    name = _NAMES[stem][1 if legend else 0]
    if legend and _prefix(stem):
        name = f"{_prefix(stem).replace('K', 'К')} {name.removeprefix('K')}"
    if not TAKES_REGISTER[code]:
        return name
    named = (key for key, index in (registers or {}).items() if index == register)
    return f"{name} {next(named, f'{register:X}')}"


_NUMBER = re.compile(r"([-+]?)(?=[.,]?[0-9])([0-9]*)(?:([.,])([0-9]*))?(?:e([-+]?)([0-9]{1,2}))?")


def number_opcodes(word: str) -> list[int] | None:
    """The keystrokes that type a number; each is its own opcode and its own key."""
    parts = _NUMBER.fullmatch(fold(word))
    if not parts:
        return None
    sign, whole, point, fraction, exponent_sign, exponent = parts.groups("")
    keys = [*map(int, whole or "0"), *([op.POINT] if point else []), *map(int, fraction)]
    if sign == "-":
        keys.append(op.CHS)
    if exponent:
        keys += [op.EE, *map(int, exponent)]
    if exponent_sign == "-":
        keys.append(op.CHS)
    return keys


@lru_cache(maxsize=4096)
def hex_byte(word: str) -> int | None:
    pair = fold(word).replace("д", "d")
    return int(pair, 16) if re.fullmatch("[0-9a-f]{2}", pair) else None


@lru_cache(maxsize=4096)
def address_of(word: str) -> int | None:
    """07, 7, A4, -4, .4, 104 or any pair of hexadecimal digits."""
    name = fold(word)
    if re.fullmatch(r"[-.][0-9]", name):
        return 0xA0 + int(name[1])
    if re.fullmatch("[0-9]{1,4}", name) and int(name) < len(ADDRESS):
        return ADDRESS[int(name)]
    return hex_byte(word)
