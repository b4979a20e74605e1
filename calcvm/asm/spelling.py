"""Every accepted name of a key, an instruction or a register, for reading and for writing.

Every lookup table here is keyed by folded text (see `fold`). The opcode of an instruction that
takes a register is its *base opcode* plus the register's index. The readers of single words that
are numbers or addresses come last.
"""

import re
from decimal import Decimal
from functools import lru_cache

from ..language import tr
from ..machine import opcodes as op
from ..machine.keyboard import (
    AFTER_F,
    AFTER_K,
    DIGIT_KEYS,
    KEY_F,
    KEY_K,
    NO_OPCODE,
    PLAIN,
)
from ..machine.models import ADDRESS_AT, MK61, Model
from ..machine.opcodes import TABLE, TAKES_REGISTER, register_digit

# One instruction to a line: our name, the device's legend, then other spellings. F and K may be
# written or left out, except where a spelling is listed with its prefix.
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
ROLL ↻ → ⟳ ↺ ⟲ ⥁ ⥀ ⭮ ⭯ 🗘 🔃 🔄 🔁 ѻ Fo FR reverse круг rot F, F.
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
XOR ⊕ ⨁ ⊻ (+)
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

# Our name and the device's legend for each of the thirty keys, by key number.
KEY_NAMES = [*"0123456789.", "CHS", "EE", "CX", "ENTER", *"+-*/", "SWAP"]
KEY_NAMES += ["RS", "GTO", "RTN", "GSB", "STO", "SST", "RCL", "BST", "K", "F"]
KEY_LEGENDS = [*"0123456789.", "/−/", "ВП", "Сx", "В↑", *"+−×÷↔"]
KEY_LEGENDS += ["С/П", "БП", "В/О", "ПП", "x→П", "ШГ→", "П→x", "←ШГ", "К", "F"]

REGISTER_E = 0xE  # the last register, which a B3-34 lacks

# Further names for keys, and for pairs of keys, that are no instruction.
_KEY_ALIASES = {
    "ШГ→": "SST",
    "→ШГ": "SST",
    "ШГ←": "BST",
    "←ШГ": "BST",
    "CF": "F CX",
    "ПРГ": "F EE",
    "PRG": "F EE",
    "АВТ": "F CHS",
    "AUTO": "F CHS",
}


_FOLDED_CHARACTERS = str.maketrans(
    dict(zip("кхсваеом", "kxcbaeom", strict=True))  # Cyrillic letters that look like Latin ones
    | dict.fromkeys("−–—ᐨ⁻", "-")
    | {"∣": "|", "′": "'", "’": "'", "″": '"', "º": "°"}
    | {"→": "->", "←": "<-", "↔": "<->", "↑": "^"}
    | {"≠": "!=", "#": "!=", "≥": ">=", "⩾": ">="}
    | {"²": "^2", "ˣ": "^x", "ʸ": "^y", "¹": "1"}
    | dict.fromkeys("\ufe0e\ufe0f", "")  # these only choose between a sign's text and emoji forms
)
_LETTER_O_FOR_ZERO = re.compile(r"(?<=[=<>])o(?!')")  # the o of x=o, but not the degree of ->o'


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """Return the canonical form of a word, under which its variant spellings compare equal.

    Letter case is dropped; dashes, arrows, superscripts and Cyrillic look-alikes become ASCII.
    """
    word = word.casefold().translate(_FOLDED_CHARACTERS)
    word = word.replace("^-1", "-1").replace("<>", "!=").replace("''", '"')
    return _LETTER_O_FOR_ZERO.sub("0", word)


# Opcodes to keys and names.


def _prefix_of(code: int) -> str:
    """Return the shift key that an opcode is keyed with: "F", "K", or "" for none."""
    if code in AFTER_F:
        return "F"
    return "K" if code in AFTER_K else ""


def keys_for_opcode(code: int) -> list[int] | None:
    """Return the numbers of the keys that enter an opcode, or None if no keys give it."""
    if register_digit(code) >= MK61.registers:  # the register digit F has no key
        return None
    base_opcode = TABLE[code].code
    register_key = [register_digit(code)] if TAKES_REGISTER[code] else []
    if base_opcode in PLAIN:
        return [PLAIN.index(base_opcode), *register_key]
    if base_opcode in AFTER_F:
        return [KEY_F, AFTER_F.index(base_opcode), *register_key]
    if base_opcode in AFTER_K:
        return [KEY_K, AFTER_K.index(base_opcode), *register_key]
    return None


def name_of_opcode(
    code: int, legend: bool = False, registers: dict[str, int] | None = None
) -> str | None:
    """Return an opcode's name with its register, as in "STO 5", or None if no keys give it.

    With `legend`, use the device's legend in place of our name. A register that has a name in
    `registers` goes by that name.
    """
    base_opcode = TABLE[code].code
    register = register_digit(code)
    if base_opcode not in ALL_SPELLINGS or register >= MK61.registers:
        return None
    our_name, *_ = ALL_SPELLINGS[base_opcode]
    name = _legend_of(base_opcode) if legend else our_name
    if not TAKES_REGISTER[code]:
        return name
    for register_name, index in (registers or {}).items():
        if index == register:
            return f"{name} {register_name}"
    return f"{name} {register:X}"


def _legend_of(base_opcode: int) -> str:
    """Return the device's legend for an instruction, after its F or К if it has one."""
    _, legend, *_ = ALL_SPELLINGS[base_opcode]
    prefix = _prefix_of(base_opcode).replace("K", "К")  # the device's К is Cyrillic
    if not prefix:
        return legend
    return f"{prefix} {legend.removeprefix('K')}"  # some are listed with their K, as KБП is


# The lookup tables.

_SPELLINGS_BY_NAME = {row[0]: row for row in map(str.split, SPELLINGS.strip().splitlines())}


def _spellings_of(name: str) -> list[str]:
    """Return every spelling of the instruction that we call `name`: name, legend, then others."""
    if name.isdigit():
        return [name, name]  # a digit is its own legend
    if name in _SPELLINGS_BY_NAME:
        return _SPELLINGS_BY_NAME[name]
    # An indirect instruction is K and any spelling of the direct one.
    return ["K" + direct for direct in _SPELLINGS_BY_NAME[name.removeprefix("K")]]


def _index_opcodes() -> dict[str, int]:
    """Return a map from each folded spelling, with and without its F or K, to its base opcode."""
    opcodes = {}
    for code, spellings in ALL_SPELLINGS.items():
        prefix = _prefix_of(code)
        for spelling in spellings:
            opcodes[fold(spelling)] = code
            opcodes[fold(prefix + spelling)] = code
    # SPELLINGS cannot hold these two. KGSB's spellings are made from GSB's, but SUB alone is minus.
    # Opcode 3E has no name of ours; the Android emulator writes it x←y.
    opcodes["ksub"] = op.KGSB
    opcodes[fold("x←y")] = op.COPY_Y
    return opcodes


def _index_joined_spellings() -> dict[str, int]:
    """Return a map from an instruction and its register in one word, like ИП5, to the opcode."""
    joined = {}
    for name, base_opcode in _TAKING_REGISTER.items():
        for register_name, index in REGISTER_NAMES.items():
            joined[name + register_name] = base_opcode + index
    joined |= _THROUGH_ARROW_KEY
    for name in map(fold, ("Пx", "xП", "ИП")):
        joined[name + "o"] = OPCODES[name]  # the letter O is a common misprint for R0
    for name in ("m", "rm", "km", "krm"):
        for index in range(10, MK61.registers):  # the MK-152's assembler writes RA-RE as 10-14
            joined[f"{name}{index}"] = OPCODES[name] + index
    return joined


def _index_bare_keys() -> dict[str, tuple[int, ...]]:
    """Return a map from folded names to key numbers, for pressing what is no whole instruction.

    It has each single key, each alias such as ПРГ, and each instruction without its register.
    """
    bare_keys = {}
    for name, base_opcode in _TAKING_REGISTER.items():
        keys_with_register = keys_for_opcode(base_opcode) or []
        keys_without_register = keys_with_register[:-1]
        bare_keys[name] = tuple(keys_without_register)
    for key, name in enumerate(KEY_NAMES):
        bare_keys[fold(name)] = (key,)
    for alias, key_names in _KEY_ALIASES.items():
        keys = tuple(map(KEY_NAMES.index, key_names.split()))
        bare_keys[fold(alias)] = keys
        if keys[0] == KEY_F:  # ПРГ may also be written F ПРГ
            bare_keys[fold("F" + alias)] = keys
    return bare_keys


def _index_shifted_keys() -> dict[tuple[str, str], int]:
    """Return a map from (shift, key name) to the opcode that those two keys give.

    The shift is "f" or "k", and the key goes by its unshifted name: ("f", "×") gives x².
    """
    shifted = {}
    for prefix, opcode_by_key in (("f", AFTER_F), ("k", AFTER_K)):
        for name, key in _KEY_BY_NAME.items():
            is_shift_key = key in (KEY_K, KEY_F)
            if not is_shift_key and opcode_by_key[key] != NO_OPCODE:
                shifted[prefix, name] = opcode_by_key[key]
    return shifted


ALL_SPELLINGS = {row.code: _spellings_of(row.name) for row in TABLE if row.name}  # by base opcode
# Our names and the legends, for suggestions and completion.
KNOWN_NAMES = [name for spellings in ALL_SPELLINGS.values() for name in spellings[:2]]
# 0-9 and a-e, with or without an r before them, to the register's index.
REGISTER_NAMES = {f"{index:x}": index for index in range(MK61.registers)} | {"д": 0xD}
REGISTER_NAMES |= {"r" + name: index for name, index in REGISTER_NAMES.items()}

OPCODES = _index_opcodes()
_TAKING_REGISTER = {name: code for name, code in OPCODES.items() if TAKES_REGISTER[code]}
# A B3-34's ↑ key stands where the MK-61 has E.
_THROUGH_ARROW_KEY = {fold("КИП↑"): op.KRCL + REGISTER_E, fold("КП↑"): op.KSTO + REGISTER_E}
_JOINED = _index_joined_spellings()
# Every spelling that is a whole instruction in one word.
_COMPLETE = _JOINED | {name: code for name, code in OPCODES.items() if not TAKES_REGISTER[code]}

BARE_KEYS = _index_bare_keys()
# Every spelling of a single key, to the key's number.
_KEY_BY_NAME = {name: PLAIN.index(code) for name, code in OPCODES.items() if code in PLAIN}
_KEY_BY_NAME |= {name: keys[0] for name, keys in BARE_KEYS.items() if len(keys) == 1}
_SHIFTED = _index_shifted_keys()


# Names to opcodes. In all of these, a `name` is one word, or F or K and one word.


def is_prefix(word: str) -> bool:
    """Return whether the word is the shift key F or K."""
    return fold(word) in ("f", "k")


@lru_cache(maxsize=4096)
def _find_opcode(name: str) -> int | None:
    """Return the opcode for a name such as `SIN`, `ИП5` or `F ×`, or None if it is unknown.

    For a name that still needs a register, such as `STO`, return the opcode for R0.
    """
    first_word, _, second_word = fold(name).partition(" ")
    if second_word and not is_prefix(first_word):
        return None
    as_one_word = first_word + second_word
    if as_one_word in _COMPLETE:
        return _COMPLETE[as_one_word]
    if as_one_word in OPCODES:
        return OPCODES[as_one_word]
    return _SHIFTED.get((first_word, second_word))


def needs_register(name: str) -> bool:
    """Return whether the name is an instruction that lacks its register: `STO`, but not `STO5`."""
    code = _find_opcode(name)
    if code is None or not TAKES_REGISTER[code]:
        return False
    has_register = fold(name).replace(" ", "") in _JOINED
    return not has_register


def opcode_named(name: str) -> int | None:
    """Return the opcode of a whole instruction, or None if it is unknown or lacks its register."""
    return None if needs_register(name) else _find_opcode(name)


def base_opcode_named(name: str) -> int | None:
    """Return the opcode for R0 if the name still needs a register, as `STO` does, or else None."""
    return _find_opcode(name) if needs_register(name) else None


def is_keyword(name: str) -> bool:
    """Return whether the name is any spelling of an instruction or a key."""
    return _find_opcode(name) is not None or fold(name).replace(" ", "") in BARE_KEYS


def split_off_last_word(text: str) -> tuple[str, str]:
    """Split at the last space: "K STO 5" gives ("K STO", "5"), and "SIN" gives ("", "SIN")."""
    leading_words, _, last_word = text.rpartition(" ")
    return leading_words, last_word


def operand_register(word: str, instruction_name: str) -> int | None:
    """Return the index of the register that `word` names after an instruction, or None.

    The word may be 5, A or RA, or a key's name: `STO ENTER` stores in RE. The instruction matters
    because a few spellings hold only after some instructions, such as 12 in `RM 12`.
    """
    name = fold(word)
    joined = fold(instruction_name).replace(" ", "") + name
    if joined in _JOINED:
        return register_digit(_JOINED[joined])
    if name in REGISTER_NAMES:
        return REGISTER_NAMES[name]
    key = _KEY_BY_NAME.get(name)
    if key is not None and key < MK61.registers:  # the first fifteen keys stand for R0-RE
        return key
    return None


def spelling_warning(spelling: str, model: Model) -> str:
    """Return a warning if an accepted spelling may not do what its author meant, or else "".

    Those are x>0, INV, КИП↑ and КП↑ (except on a B3-34), and a register named by its key.
    """
    name = fold("".join(spelling.split()))
    if "x>0" in name:
        return tr("the calculator has no x>0; this is read as x≥0")
    if name in _THROUGH_ARROW_KEY:
        acts_like_b3_34 = model.still_pointer == REGISTER_E
        if acts_like_b3_34:
            return ""
        return tr("a B3-34 sends this through R0, but the MK-61 through RE")
    if name == "inv":
        return tr("INV is read as the logical NOT; in some assemblers it means 1/x")
    instruction, operand = split_off_last_word(spelling)
    key = _KEY_BY_NAME.get(fold(operand))
    is_key_other_than_digit = key is not None and key not in DIGIT_KEYS  # as in STO ENTER
    if is_key_other_than_digit and needs_register(instruction):
        return tr("{word} is read as the register R{key:X}, whose key it is", word=operand, key=key)
    return ""


# Numbers and addresses. The patterns match folded text.

# A number that can be keyed, such as -2,5e-3. Its groups are named in `number_opcodes`.
_KEYABLE_NUMBER = re.compile(
    r"([-+]?)(?=[.,]?[0-9])([0-9]*)(?:([.,])([0-9]*))?(?:e([-+]?)([0-9]{1,2}))?"
)
_DECIMAL_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,3})?")  # -2.5e100
_ADDRESS_PAST_99 = re.compile(r"[-.][0-9]")  # A4 written as -4 or .4


def number_opcodes(word: str) -> list[int] | None:
    """Return the keystrokes that type a number such as -2.5e3, or None if the word is no number.

    Each keystroke is both an opcode and a key number, since the two agree for these keys.
    """
    parts = _KEYABLE_NUMBER.fullmatch(fold(word))
    if not parts:
        return None
    sign, whole, point, fraction, exponent_sign, exponent = parts.groups("")
    keys = list(map(int, whole or "0"))  # .5 is typed as 0.5
    if point:
        keys += [op.POINT, *map(int, fraction)]
    if sign == "-":
        keys.append(op.CHS)
    if exponent:
        keys += [op.EE, *map(int, exponent)]
    if exponent_sign == "-":
        keys.append(op.CHS)
    return keys


def parse_decimal(word: str) -> Decimal | None:
    """Return the value of a number of any length, with a point or a decimal comma, or None."""
    text = fold(word).replace(",", ".")
    return Decimal(text) if _DECIMAL_NUMBER.fullmatch(text) else None


@lru_cache(maxsize=4096)
def hex_byte(word: str) -> int | None:
    """Return the value of exactly two hexadecimal digits, Latin or Cyrillic, or else None."""
    digits = fold(word).replace("д", "d")
    return int(digits, 16) if re.fullmatch("[0-9a-f]{2}", digits) else None


@lru_cache(maxsize=4096)
def parse_address_byte(word: str) -> int | None:
    """Return the address byte that a word stands for after a jump, or None if it is no address.

    It may be a step (7, 07, 104), the address A4 written as -4 or .4, or two hexadecimal digits.
    """
    text = fold(word)
    if _ADDRESS_PAST_99.fullmatch(text):
        last_digit = int(text[1])
        return 0xA0 + last_digit
    is_step_number = re.fullmatch("[0-9]{1,4}", text) and int(text) < len(ADDRESS_AT)
    if is_step_number:
        return ADDRESS_AT[int(text)]
    return hex_byte(word)


def letter_address(word: str) -> int | None:
    """Return the address 0A-0F for a lone letter A-F, and None for any other word.

    The Android emulator writes a jump to 0A as `БП A`.
    """
    is_one_letter = len(word) == 1 and word.isalpha()
    return hex_byte(f"0{word}") if is_one_letter else None
