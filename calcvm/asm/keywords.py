"""The lexer for code: it gives each word its type, for the grammar and for listings.

An instruction may take several words (`K RCL 5`), and print puts brackets, commas and a closing
full stop round keys (`[F] [√], С/П.`). `WordQueue` takes that punctuation off. On top of it,
`ProgramLexer` reads source, `KeyLineLexer` a line of keys, and `group_into_cells` a listing.
"""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ..machine.opcodes import TAKES_ADDRESS
from .spelling import (
    BARE_KEYS,
    base_opcode_named,
    fold,
    is_keyword,
    is_prefix,
    letter_address,
    needs_register,
    number_opcodes,
    opcode_named,
    operand_register,
    parse_address_byte,
)
from .tree import Span

# Matches a whole word, except that it finds the two keys of [F][√] one by one.
_KEY_IN_WORD = re.compile(r"[^\]]*\](?=\[)|.+")


class CodeToken(NamedTuple):
    """One or more words of code, with the type that the grammar knows them by."""

    terminal: str  # a terminal of grammar.lark, such as "JUMP"
    span: Span
    code: tuple[int, ...] = ()  # the opcode, the address byte, or key numbers


class Cell(NamedTuple):
    """What a listing prints for one instruction or one address."""

    span: Span
    op: int | None  # its opcode, or None if it names no instruction

    @property
    def address(self) -> int | None:
        """The byte that the cell means after a jump: its text as an address, or else its opcode."""
        address = parse_address_byte(self.span.text)
        return self.op if address is None else address


def split_into_words(span: Span) -> list[Span]:
    """Split a span at its whitespace."""
    return [span.part(*word.span()) for word in re.finditer(r"\S+", span.text)]


def join_words(*words: Span) -> Span:
    """Return one span at the first word's place, with the words' texts joined by spaces."""
    return words[0]._replace(text=" ".join(word.text for word in words))


def strip_brackets(word: Span) -> Span:
    """Return the word without the brackets that draw a key: `[F]`, or either half of `[F x²]`.

    A word whose brackets are part of a legend, as in `[x]`, is returned as it is.
    """
    text = word.text
    if len(text) < 2 or is_keyword(text):
        return word
    if text.startswith("[") and text.endswith("]"):
        return word.part(1, -1)
    if text.startswith("[") and "]" not in text:
        return word.part(1)
    if text.endswith("]") and "[" not in text:
        return word.without_last_character()
    return word


def split_at_commas(word: Span) -> list[Span]:
    """Split a word such as `В/О,С/П` into its keys.

    If a part would be empty the word is left whole, so that it is reported as an error.
    """
    if "," not in word.text or "" in word.text.split(","):
        return [word]
    return [word.part(*part.span()) for part in re.finditer("[^,]+", word.text)]


def is_keyword_or_number(text: str) -> bool:
    """Return whether the text spells an instruction, a key, or a number that can be typed."""
    return is_keyword(text) or number_opcodes(text) is not None


class WordQueue:
    """The words of one line, which are cleaned of punctuation and taken from the left."""

    def __init__(self, words: Iterable[Span]) -> None:
        """Queue the words, with touching keys such as `[F][√]` split apart.

        Also note whether this line uses commas to separate its keys.
        """
        self.remaining: deque[Span] = deque()
        for word in words:
            for key in _KEY_IN_WORD.finditer(word.text):
                self.remaining.append(word.part(*key.span()))
        # In `1, 0, П1, С/П` the comma after П1 shows that none of them is a decimal comma.
        self.commas_separate = any(
            word.text.endswith(",") and not is_keyword_or_number(word.text)
            for word in self.remaining
        )

    def clean_and_peek(self, *, as_number: bool = False, as_cell: bool = False) -> Span:
        """Strip brackets and punctuation from the next word, in place, and return it untaken.

        A word such as `В/О,С/П` is split in the queue, and its first part returned. The flags say
        that a number may stand here. With either, `2,5` is not split at its decimal comma. With
        `as_number`, `5.` also keeps its final point; with `as_cell` (for a listing) it does not.
        """
        word = strip_brackets(self.remaining.popleft())
        if len(word.text) > 1 and not is_keyword(word.text):
            if self.ends_in_punctuation(word.text, as_number):
                word = strip_brackets(word.without_last_character())
            is_number = (as_number or as_cell) and number_opcodes(word.text)
            if not is_number:
                word, *later_parts = split_at_commas(word)
                self.remaining.extendleft(reversed(later_parts))
        word = strip_brackets(word)
        self.remaining.appendleft(word)
        return word

    def ends_in_punctuation(self, text: str, may_be_number: bool) -> bool:
        """Return whether a word just popped ends in a separating comma or the line's full stop.

        With `may_be_number`, the last character of `5.` is a decimal point instead. So is that of
        `5,`, unless this line uses commas to separate its keys.
        """
        is_last_word = not self.remaining
        if text.endswith(","):
            may_be_point = may_be_number and not self.commas_separate
        elif text.endswith(".") and is_last_word:
            may_be_point = may_be_number
        else:
            return False
        is_decimal_point = may_be_point and number_opcodes(text)
        return not is_decimal_point

    def take(self) -> Span:
        """Remove and return the next word, without cleaning it."""
        return self.remaining.popleft()

    def take_key_name(self) -> Span:
        """Remove and return the next word, joined to the one after if they name a key: `F √`."""
        word = self.take()
        if is_prefix(word.text) and self.remaining:
            following = self.clean_and_peek()
            if is_keyword(f"{word.text} {following.text}"):
                return join_words(word, self.take())
        return word

    def take_cell(self) -> Cell:
        """Remove and return one cell of a listing: an optional F or K, a name, and any register.

        Its opcode is None if the words name no whole instruction. No other words are joined,
        because `1 / x` would then be read as the one instruction 1/x.
        """
        self.clean_and_peek(as_cell=True)
        name = self.take_key_name()
        if is_prefix(name.text) and self.remaining:
            # Keep a broken instruction in one piece, so that it gives one error.
            name = join_words(name, self.take())
        base_opcode = base_opcode_named(name.text)
        if base_opcode is None or not self.remaining:  # it needs no register, or none follows
            return Cell(name, opcode_named(name.text))
        register = operand_register(self.clean_and_peek().text, name.text)
        opcode = None if register is None else base_opcode + register
        return Cell(join_words(name, self.take()), opcode)


def group_into_cells(spans: Iterable[Span]) -> list[Cell]:
    """Group the words of a listing into cells, each for one instruction or one address."""
    words = WordQueue(spans)
    cells = []
    while words.remaining:
        cells.append(words.take_cell())
    return cells


class ProgramLexer:
    """The lexer for the code of a source. One instance reads all the lines, in order.

    `names` are the program's labels, constants and arrays, and `register_names` come from `.reg`;
    all are case-folded. After a jump, a name wins over whatever else its word could start.
    """

    def __init__(self, names: Collection[str] = (), register_names: Collection[str] = ()) -> None:
        self.names = names
        self.register_names = register_names
        self.expects_address = False  # lasts between lines: a jump's address may be on the next

    def tokenize(self, spans: Iterable[Span]) -> Iterator[CodeToken]:
        """Yield the tokens for the words of one line, reading an address after each jump."""
        words = WordQueue(spans)
        while words.remaining:
            if self.expects_address:
                self.expects_address = False
                yield from self.read_address(words)
            else:
                yield from self.read_instruction(words)

    def read_address(self, words: WordQueue) -> Iterator[CodeToken]:
        """Consume the name or the cell after a jump, and yield it as one ADDRESS token.

        The token's `code` holds the address byte. It is empty for one of the program's own names,
        and for a word that cannot be read.
        """
        if words.clean_and_peek().name in self.names:
            yield CodeToken("ADDRESS", words.take())
            return
        cell = words.take_cell()
        code = () if cell.address is None else (cell.address,)
        yield CodeToken("ADDRESS", cell.span, code)

    def read_instruction(self, words: WordQueue) -> Iterator[CodeToken]:
        """Consume one number, instruction or other word, and yield its token.

        A register written as a word of its own is a second token. A jump sets `expects_address`.
        """
        keystrokes = number_opcodes(words.clean_and_peek(as_number=True).text)
        if keystrokes:
            yield CodeToken("NUMBER", words.take(), tuple(keystrokes))
            return
        name = words.take_key_name()
        opcode = opcode_named(name.text)
        if opcode is not None:
            is_jump = TAKES_ADDRESS[opcode]
            self.expects_address = is_jump
            yield CodeToken("JUMP" if is_jump else "PLAIN", name, (opcode,))
            return
        base_opcode = base_opcode_named(name.text)
        if base_opcode is not None and self.register_follows(name, words):
            yield CodeToken("USES_REGISTER", name, (base_opcode,))
            yield CodeToken("REGISTER", words.take())
        else:
            yield self.token_for_other_word(name, words)

    def register_follows(self, instruction: Span, words: WordQueue) -> bool:
        """Return whether the next word names a register for `instruction`, without taking it."""
        if not words.remaining:
            return False
        word = words.clean_and_peek()
        if word.name in self.register_names:
            return True
        return operand_register(word.text, instruction.text) is not None

    def token_for_other_word(self, word: Span, words: WordQueue) -> CodeToken:
        """Return a WORD token for a word, already taken, that is no number or whole instruction.

        If the word starts a broken instruction, such as `STO totl`, the next word is consumed
        and joined to it, so that the two give one error.
        """
        starts_instruction = is_prefix(word.text) or needs_register(word.text)
        if starts_instruction and word.name not in self.names and words.remaining:
            word = join_words(word, words.take())
        return CodeToken("WORD", word)


class KeyLineLexer(ProgramLexer):
    """The lexer for a line of keys: what is no whole instruction is pressed key by key."""

    def read_address(self, words: WordQueue) -> Iterator[CodeToken]:
        """Consume the word after a jump and yield an ADDRESS, if it is a label or a whole address.

        Otherwise consume and yield nothing, so that the words are pressed as separate keys:
        `GTO 2 5` then goes to step 25. An address with the digit F is not accepted.
        """
        word = words.clean_and_peek()
        if word.name in self.names:
            yield CodeToken("ADDRESS", words.take())
            return
        address = None if is_keyword(word.text) else parse_address_byte(word.text)
        if address is None:
            address = letter_address(word.text)
        if address is None:
            return
        can_be_keyed = "F" not in f"{address:02X}"  # there are keys only for the digits 0-E
        if can_be_keyed:
            yield CodeToken("ADDRESS", words.take(), (address,))

    def token_for_other_word(self, word: Span, words: WordQueue) -> CodeToken:
        """Return a KEY token if the word names keys, as `F` or `ПРГ` does, and else a WORD token.

        No further word is consumed.
        """
        keys = BARE_KEYS.get(fold(word.text.replace(" ", "")))
        return CodeToken("KEY", word, keys) if keys else CodeToken("WORD", word)
