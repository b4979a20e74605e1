"""The names of instructions, registers, numbers and addresses. One table reads and writes."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ..machine.keyboard import AFTER_F, AFTER_K, takes_register
from ..machine.state import ADDRESS

# Opcode, our name, the device's legend, other spellings. F and K may be written or left out,
# except where a name is listed with its K. Opcodes 40 and 60-E0 take a register.
TABLE = r"""
0A . , • ·
0B CHS /-/ +/- ±
0C EE ВП
0D CX Сx
0E ENTER В↑ ↑ ENT
0F LASTX Вx ANS
10 + + ADD
11 - - SUB
12 * × x MUL
13 / ÷ : DIV
14 SWAP ↔ XY X↔Y ⟷ ⇄
15 10^x 10^x 10x
16 e^x e^x Fe EXP
17 LG lg
18 LN ln
19 ASIN sin⁻¹ arcsin sin-1
1A ACOS cos⁻¹ arccos cos-1
1B ATAN tg⁻¹ arctg tg-1
1C SIN sin
1D COS cos
1E TAN tg
20 PI π пи
21 SQRT √ КвКор
22 x^2 x² Fx2 SQR
23 1/x 1/x
24 x^y x^y Fxy POW
25 ROLL ↻ → ⟳ ѻ Fo FR reverse круг rot
26 FROMDM МГ K+ °→' →o' M→D
27 ERROR K-
28 K* K× Kx
29 K/ K÷
2A FROMDMS МЧ K↔ °→'" →o'"
30 TODMS ЧМ °←'" ←o'"
31 ABS |x|
32 SIGN ЗН
33 TODM ГМ °←' ←o' D→M
34 INT [x] []
35 FRAC {x} {}
36 MAX max
37 AND ∧ Λ /\
38 OR ∨ KV \/
39 XOR ⊕ (+)
3A NOT ИНВ INV
3B RANDOM СЧ RND
40 STO x→П П xП x-П M x→M
50 STOP С/П RS R/S СП С\П HALT
51 GTO БП GOTO JMP
52 RTN В/О ВО В/0 RET
53 GSB ПП CALL
54 NOP НОП K0
55 K1 K1
56 K2 K2
57 JZ x≠0
58 L2 L2 LOOP2
59 JNEG x≥0 x>/=0 x>0
5A L3 L3 LOOP3
5B L1 L1 LOOP1
5C JNONNEG x<0
5D L0 L0 LO LOOP0
5E JNZ x=0
60 RCL П→x ИП Пx П-x RM M→x
"""
# The indirect instructions are K and the name of a direct one.
INDIRECT = {0x70: 0x57, 0x80: 0x51, 0x90: 0x59, 0xA0: 0x53, 0xB0: 0x40, 0xC0: 0x5C, 0xD0: 0x60}
INDIRECT[0xE0] = 0x5E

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


def _prefix(op: int) -> str:
    return "F" if op in AFTER_F else "K" if op in AFTER_K else ""


_NAMES = {int(op, 16): names for op, *names in map(str.split, TABLE.strip().splitlines())}
_NAMES |= {digit: [str(digit)] * 2 for digit in range(10)}
_NAMES |= {op: ["K" + name for name in _NAMES[direct]] for op, direct in INDIRECT.items()}

OPCODES = {
    fold(prefix + name): op
    for op, names in _NAMES.items()
    for name in names
    for prefix in ("", _prefix(op))
}
KNOWN_NAMES = [name for names in _NAMES.values() for name in names[:2]]
REGISTER_NAMES = {f"{index:x}": index for index in range(15)} | {"д": 13}
REGISTER_NAMES |= {"r" + name: index for name, index in REGISTER_NAMES.items()}
# Written together: ИП5, STOA.
_JOINED = {
    stem + register: op + index
    for stem, op in OPCODES.items()
    if takes_register(op)
    for register, index in REGISTER_NAMES.items()
}
_JOINED |= {fold("КИП↑"): 0xDE, fold("КП↑"): 0xBE}
_COMPLETE = _JOINED | {name: op for name, op in OPCODES.items() if not takes_register(op)}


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


def doubt(spelling: str) -> str:
    """What to tell the reader about a spelling that we accept, if anything."""
    name = fold("".join(spelling.split()))
    if "x>0" in name:
        return "the MK-61 has no x>0; this is read as x≥0"
    if name in (fold("КИП↑"), fold("КП↑")):
        return "a B3-34 sends this through R0, but the MK-61 through RE"
    return ""


def name_of(op: int, russian: bool = False, registers: dict[str, int] | None = None) -> str | None:
    """None for an opcode that no key gives."""
    stem, register = (op & 0xF0, op & 15) if takes_register(op) else (op, None)
    if stem not in _NAMES or register == 15:
        return None
    name = _NAMES[stem][russian]
    if russian and _prefix(stem):
        name = f"{_prefix(stem).replace('K', 'К')} {name.removeprefix('K')}"
    if register is None:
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
    keys = [*map(int, whole or "0"), *[0x0A] * len(point), *map(int, fraction)]
    keys += [0x0B] * (sign == "-")
    if exponent:
        keys += [0x0C, *map(int, exponent), *[0x0B] * (exponent_sign == "-")]
    return keys


def hex_byte(word: str) -> int | None:
    pair = fold(word).replace("д", "d")
    return int(pair, 16) if re.fullmatch("[0-9a-f]{2}", pair) else None


def address_of(word: str) -> int | None:
    """07, 7, A4, -4, .4, 104 or any pair of hexadecimal digits."""
    name = fold(word)
    if re.fullmatch(r"[-.][0-9]", name):
        return 0xA0 + int(name[1])
    if re.fullmatch("[0-9]{1,3}", name) and int(name) < len(ADDRESS):
        return ADDRESS[int(name)]
    return hex_byte(word)
