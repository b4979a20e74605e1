"""The keyword table: the names of keys, instructions and registers. It both reads and writes."""

import html
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from ..language import tr
from ..machine import opcodes as op
from ..machine.keyboard import AFTER_F, AFTER_K, KEY_F, KEY_K, KEY_POINT, KEY_RS, NONE, PLAIN
from ..machine.models import ADDRESS, MK61, Model
from ..machine.opcodes import TABLE, TAKES_REGISTER, register_digit

# Our name, the device's legend, other spellings. F and K may be written or left out, except where
# a spelling is listed with its prefix.
SPELLINGS = r"""
. , • · ∙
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
SQRT √ КвКор √x √‾
x^2 x² Fx2 SQR
1/x 1/x
x^y x^y Fxy POW
ROLL ↻ → ⟳ ѻ Fo FR reverse круг rot F, F.
FROMDM МГ K+ °→' →o' →°' M→D М→Г
ERROR K-
K* K× Kx
K/ K÷
FROMDMS МЧ K↔ °→'" →o'" →°'" MS→D М→Ч
TODMS ЧМ °←'" ←o'" ←°'" D→MS Ч→М
ABS |x|
SIGN ЗН SGN
TODM ГМ °←' ←o' ←°' D→M Г→М
INT [x] []
FRAC {x} {}
MAX max
AND ∧ ⋀ Λ Ʌ /\
OR ∨ ⋁ KV \/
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

KEY_NAMES = [*"0123456789.", "CHS", "EE", "CX", "ENTER", *"+-*/", "SWAP"]
KEY_NAMES += ["RS", "GTO", "RTN", "GSB", "STO", "SST", "RCL", "BST", "K", "F"]
KEY_LEGENDS = [*"0123456789.", "/−/", "ВП", "Сx", "В↑", *"+−×÷↔"]
KEY_LEGENDS += ["С/П", "БП", "В/О", "ПП", "x→П", "ШГ→", "П→x", "←ШГ", "К", "F"]

_FOLDS = str.maketrans(
    dict(zip("кхсваеом−–—ᐨ∣′’″º", "kxcbaeom----|''\"°", strict=True))
    | {"→": "->", "←": "<-", "↔": "<->", "↑": "^", "≠": "!=", "#": "!=", "≥": ">=", "⩾": ">="}
    | {"²": "^2", "ˣ": "^x", "ʸ": "^y", "⁻": "-", "¹": "1"}
)


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """Make case, dashes, arrows and Cyrillic look-alikes all one."""
    word = word.casefold().translate(_FOLDS).replace("^-1", "-1").replace("<>", "!=")
    word = word.replace("''", '"')
    return re.sub(r"(?<=[=<>])o(?!')", "0", word)


def unescape(text: str) -> str:
    """Web pages write √ as &radic; and that starts no comment. Some editors split ≠ in two."""

    def character(entity: re.Match[str]) -> str:
        known = html.unescape(entity[0])
        known = known if len(known) == 1 else html.unescape(entity[0].lower())
        return " " if known in "\r\n" else known

    return re.sub(r"&#?\w{1,8};", character, unicodedata.normalize("NFC", text))


def _prefix(code: int) -> str:
    return "F" if code in AFTER_F else "K" if code in AFTER_K else ""


def _spellings(name: str) -> list[str]:
    if name.isdigit():
        return [name, name]
    # An indirect instruction is K and any spelling of a direct one.
    return _LISTED.get(name) or ["K" + direct for direct in _LISTED[name.removeprefix("K")]]


_LISTED = {row[0]: row for row in map(str.split, SPELLINGS.strip().splitlines())}
ALL_SPELLINGS = {row.code: _spellings(row.name) for row in TABLE if row.name}
OPCODES = {
    fold(prefix + name): code
    for code, names in ALL_SPELLINGS.items()
    for name in names
    for prefix in ("", _prefix(code))
}
OPCODES |= {"ksub": op.KGSB, fold("x←y"): op.COPY_Y}
KNOWN_NAMES = [name for names in ALL_SPELLINGS.values() for name in names[:2]]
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
# The MK-152's assembler numbers its registers.
_JOINED |= {
    f"{stem}{n}": OPCODES[stem] + n for stem in ("m", "rm", "km", "krm") for n in range(10, 15)
}
_COMPLETE = _JOINED | {name: code for name, code in OPCODES.items() if not TAKES_REGISTER[code]}


def keys_of(code: int) -> list[int] | None:
    """None for an opcode that no key gives."""
    stem = TABLE[code].code
    register = [register_digit(code)] if TAKES_REGISTER[code] else []
    for prefix, table in (([], PLAIN), ([KEY_F], AFTER_F), ([KEY_K], AFTER_K)):
        if stem in table and register_digit(code) < MK61.registers:
            return [*prefix, table.index(stem), *register]
    return None


# Keys that are no whole instruction. STO alone waits for its register.
_OTHER_NAMES = {"ШГ→": "SST", "→ШГ": "SST", "ШГ←": "BST", "←ШГ": "BST", "CF": "F CX"}
_OTHER_NAMES |= {"ПРГ": "F EE", "PRG": "F EE", "АВТ": "F CHS", "AUTO": "F CHS"}
_OTHER_NAMES |= {"F" + name: keys for name, keys in _OTHER_NAMES.items() if keys.startswith("F")}
BARE_KEYS: dict[str, tuple[int, ...]] = {
    **{
        name: (*(keys_of(code) or [])[:-1],)
        for name, code in OPCODES.items()
        if TAKES_REGISTER[code]
    },
    **{fold(name): (key,) for key, name in enumerate(KEY_NAMES)},
    **{fold(name): (*map(KEY_NAMES.index, keys.split()),) for name, keys in _OTHER_NAMES.items()},
}
_KEY_NAMED = {name: PLAIN.index(code) for name, code in OPCODES.items() if code in PLAIN}
_KEY_NAMED |= {name: keys[0] for name, keys in BARE_KEYS.items() if len(keys) == 1}
# A shifted key by its base key: F × is x².
_SHIFTED = {
    (prefix, name): table[key]
    for prefix, table in (("f", AFTER_F), ("k", AFTER_K))
    for name, key in _KEY_NAMED.items()
    if key < KEY_K and table[key] != NONE
}


def is_prefix(word: str) -> bool:
    return fold(word) in ("f", "k")


@lru_cache(maxsize=4096)
def _looked_up(name: str) -> int | None:
    """`name` is one word, or F or K and one word."""
    prefix, _, rest = fold(name).partition(" ")
    if rest and not is_prefix(prefix):
        return None
    return _COMPLETE.get(prefix + rest, OPCODES.get(prefix + rest, _SHIFTED.get((prefix, rest))))


def needs_register(name: str) -> bool:
    code = _looked_up(name)
    is_joined = fold(name).replace(" ", "") in _JOINED
    return code is not None and TAKES_REGISTER[code] and not is_joined


def opcode_named(name: str) -> int | None:
    """Of a whole instruction."""
    return None if needs_register(name) else _looked_up(name)


def stem_named(name: str) -> int | None:
    """Of an instruction that waits for its register."""
    return _looked_up(name) if needs_register(name) else None


def is_keyword(name: str) -> bool:
    return _looked_up(name) is not None or fold(name).replace(" ", "") in BARE_KEYS


def register_in(word: str, stem: str) -> int | None:
    """The register that a word names after this instruction, by itself or by its key."""
    name = fold(word)
    if (code := _JOINED.get(fold(stem).replace(" ", "") + name)) is not None:
        return register_digit(code)
    key = _KEY_NAMED.get(name, KEY_RS)
    return REGISTER_NAMES.get(name, key if key < MK61.registers else None)


def doubt(spelling: str, model: Model) -> str:
    """What to tell the reader about a spelling that we accept, if anything."""
    stem, _, last = spelling.rpartition(" ")
    name = fold("".join(spelling.split()))
    if "x>0" in name:
        return tr("the calculator has no x>0; this is read as x≥0")
    if name in _THROUGH_ARROW:
        is_usual = model.still_pointer >= 0
        return "" if is_usual else tr("a B3-34 sends this through R0, but the MK-61 through RE")
    if name == "inv":
        return tr("INV is read as the logical NOT; in some assemblers it means 1/x")
    if needs_register(stem) and (key := _KEY_NAMED.get(fold(last), 0)) >= KEY_POINT:
        return tr("{word} is read as the register R{key:X}, whose key it is", word=last, key=key)
    return ""


def name_of(code: int, legend: bool = False, registers: dict[str, int] | None = None) -> str | None:
    """None for an opcode that no key gives."""
    stem, register = TABLE[code].code, register_digit(code)
    if stem not in ALL_SPELLINGS or register >= MK61.registers:
        return None
    name = ALL_SPELLINGS[stem][1 if legend else 0]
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


def letter_address(word: str) -> int | None:
    """The Android emulator writes a jump to 0A as БП A."""
    return hex_byte(f"0{word}") if len(word) == 1 and word.isalpha() else None


def decimal_in(word: str) -> Decimal | None:
    """A number of any length, with a point or a decimal comma."""
    name = fold(word).replace(",", ".")
    is_number = re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,3})?", name)
    return Decimal(name) if is_number else None
