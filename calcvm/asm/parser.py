"""Parse text into the tree, by grammar.lark.

The meaning of a word of code depends on the program's names, and a name may be defined below its
use. Each line is therefore parsed in two phases, though it is lexed and parsed only once:

1. `PendingLine.start` parses the labels and any directive, and sets the words of code aside.
2. When every name is known, `PendingLine.finish` has keywords.py give those words their types,
   feeds them to the same parser, and builds the result.
"""

import html
import os
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedInput, UnexpectedToken
from lark.lexer import PatternRE, TerminalDef
from lark.parsers.lalr_interactive_parser import InteractiveParser

from ..errors import CalcError, Place, Problems, quoted, write_it_like
from ..files import read_file
from ..folders import cache_folder
from ..language import tr
from . import tree
from .builder import TreeBuilder
from .keywords import KeyLineLexer, ProgramLexer
from .tree import Item, Span, Statement

# Every directive, with an example for hints.
DIRECTIVE_EXAMPLES = {
    ".reg": ".reg total = 7",
    ".const": ".const pegs = 5",
    ".set": ".set R7 = 2.5",
    ".model": ".model b3-34",
    ".game": ".game mastermind",
    ".speed": ".speed real",
    ".for": ".for n = 1..20",
    ".byte": ".byte 4F 1F",
    ".at": ".at 10",
    ".include": '.include "shared.inc"',
    ".array": ".array counts = 9..E",
    ".keep": ".keep fn",
    ".test": '.test "what it shows"',
    ".press": ".press 12 RTN RS",
    ".expect": ".expect X = 1.41 within 0.01",
    ".angle": ".angle deg",
    ".seed": ".seed 1984",
    ".limit": ".limit 500000",
}
MAX_CODE_WORDS = 10_000  # of code; past this, counting the steps would only take time
MAX_OPERATORS = 100  # in one line, because the tree of a formula is walked by recursion
OPERATOR_TERMINALS = ("PLUS", "MINUS", "TIMES")
START_RULES = ["line", "keys", "assignment", "values", "breakpoint"]
DIRECTIVE_PRIORITY = 3  # above UNKNOWN_DIRECTIVE and WORD, which match a directive's word too

# For str.translate: delete the byte order mark, the zero-width space and the soft hyphen.
_DELETE_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad"))
_LINE_BREAK = re.compile(r"\r\n?|\n")
_HTML_ENTITY = re.compile(r"&#?\w{1,8};")  # &radic; or &#8730;
_LEADING_DIRECTIVE = re.compile(r"\s*(?:\w+:\s*)*(\.[a-z]{2,})", re.IGNORECASE)  # loop: .byte


# Text to lines.


def split_into_lines(text: str, name: str) -> list[Span]:
    """Split the text of the file `name` into lines that know their places.

    Invisible characters are removed and HTML entities decoded. A huge text also loses its blank
    lines and the lines that start with `;`, which matter only to the look of a rewritten source.
    """
    text = text.translate(_DELETE_INVISIBLE)
    text = unicodedata.normalize("NFC", text)  # some editors split ≠ into two characters
    text = _HTML_ENTITY.sub(decode_entity, text)  # or the `;` of &radic; would start a remark
    lines = _LINE_BREAK.split(text)
    numbered: Iterable[tuple[int, str]] = enumerate(lines, 1)
    is_huge = len(lines) > MAX_CODE_WORDS
    if is_huge:
        numbered = ((number, line) for number, line in numbered if not is_blank_or_remark(line))
    return [Span(line, Place(name, number, 1, line)) for number, line in numbered]


def decode_entity(entity: re.Match[str]) -> str:
    """Return the character for an HTML entity in any letter case.

    An entity for a line break, or for no character, gives a space. An unknown one stays as text.
    """
    decoded = html.unescape(entity[0])
    is_one_character = len(decoded) == 1
    if not is_one_character:  # an unknown entity comes back unchanged, as &RADIC; does
        decoded = html.unescape(entity[0].lower())
    is_break_or_nothing = decoded in ("\r", "\n", "")
    return " " if is_break_or_nothing else decoded


def is_blank_or_remark(line: str) -> bool:
    """Return whether the line is blank or starts with `;`."""
    text = line.lstrip()
    return not text or text.startswith(";")


def leading_directive(text: str) -> str:
    """Return the directive that starts a line after any labels, in lower case, or "" if none.

    The line is not parsed, so this serves for choosing a layout and for a line that is broken.
    """
    match = _LEADING_DIRECTIVE.match(text)
    return match[1].lower() if match else ""


# One line to its tree.


@cache
def load_grammar() -> Lark:
    """Return the LALR parser for grammar.lark, from the cache folder if it has been built before.

    lark builds it anew if the cache is damaged, or if the grammar or lark has changed. It does not
    notice a change in `promote_directive_word`, so change the grammar's text along with that.
    """
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    try:
        cache_path = str(cache_folder() / f"grammar-{sys.implementation.cache_tag}.pickle")
    except CalcError:
        cache_path = ""  # lark then keeps no cache
    return Lark(
        text,
        start=START_RULES,
        parser="lalr",
        edit_terminals=promote_directive_word,
        cache=cache_path,
    )


def promote_directive_word(terminal: TerminalDef) -> None:
    """Make a terminal such as ".reg" match only a whole word, and win over other terminals.

    Any other terminal is left alone. lark has no notation for either inside a rule.
    """
    word = terminal.pattern.value
    is_directive_word = word.startswith(".") and word[1:].isalpha()
    if is_directive_word:
        terminal.pattern = PatternRE(re.escape(word) + r"\b", terminal.pattern.flags)
        terminal.priority = DIRECTIVE_PRIORITY


class PendingLine(NamedTuple):
    """A line that is parsed up to its code, which must wait until all the names are known."""

    text: Span
    parser: InteractiveParser  # paused before the first word of code
    labels: list[str]  # case-folded, without their colons
    code_words: list[Span]
    trailing_tokens: list[Token]  # what follows the code, such as a remark

    @classmethod
    def start(cls, text: Span, rule: str) -> "PendingLine":
        """Parse `text` by the grammar's `rule` up to its first word of code.

        The words of code, and the tokens after them, are lexed and stored for `finish` to parse.
        Raise lark's UnexpectedInput if the text breaks the grammar or has too many operators.
        """
        parser = load_grammar().parse_interactive(text.text, rule)
        labels: list[str] = []
        code_words: list[Span] = []
        trailing_tokens: list[Token] = []
        operator_count = 0
        for token in parser.lexer_thread.lex(parser.parser_state):
            if token.type in OPERATOR_TERMINALS:
                operator_count += 1
                if operator_count > MAX_OPERATORS:
                    raise UnexpectedToken(token, expected=set())
            if token.type == "WORD" and not trailing_tokens:
                code_words.append(text.part(token.start_pos, token.end_pos))
            elif code_words:  # the token comes after the code
                trailing_tokens.append(token)
            else:  # the token comes before any code
                parser.feed_token(token)
                if token.type == "LABEL":
                    labels.append(token.removesuffix(":").casefold())
        return cls(text, parser, labels, code_words, trailing_tokens)

    def finish(self, lexer: ProgramLexer) -> Any:
        """Parse the rest of the line, with `lexer` for its code, and return the line's tree.

        The result's type depends on the rule: a Statement for "line", a list of items for "keys".
        """
        for code_token in lexer.tokenize(self.code_words):
            token = Token(code_token.terminal, code_token.span.text)
            token.value = code_token  # for TreeBuilder, which unwraps it
            self.parser.feed_token(token)
        for token in self.trailing_tokens:
            self.parser.feed_token(token)
        return TreeBuilder(self.text).transform(self.parser.feed_eof())


def parse_argument(text: str, rule: str, example: str) -> Any:
    """Parse an option's or a command's argument by the grammar's `rule`, and return its tree.

    Raise CalcError, with `example` in the hint, if the text cannot be parsed.
    """
    try:
        return PendingLine.start(Span(text), rule).finish(ProgramLexer())
    except UnexpectedInput:
        message = tr("cannot read {text}", text=quoted(text))
        raise CalcError(message, write_it_like(example)) from None


def parse_key_clauses(
    clauses: Iterable[Span], labels: Collection[str], registers: Collection[str]
) -> list[Item]:
    """Parse the parts of a line of keys, as cut at its semicolons, into one list of items.

    `labels` and `registers` are the names that the loaded program defines.
    """
    lexer = KeyLineLexer(labels, registers)
    items: list[Item] = []
    for clause in clauses:
        items += PendingLine.start(clause, "keys").finish(lexer)
    return items


# A whole source.

# A line after the first phase. One with no words of code is already a Statement.
StartedLine = PendingLine | Statement


def parse_source(
    lines: list[Span], problems: Problems, registers: Collection[str] = ()
) -> list[Statement]:
    """Return a statement for each line that can be parsed, and report the others to `problems`.

    An `.include` line is replaced by the statements of its file. `registers` are register names
    to accept besides those that the source defines. Raise SourceError at once if an `.include`
    fails, or if the source is far too long.
    """
    started_lines = list(expand_include(start_lines(lines, problems), problems))
    lexer = lexer_with_defined_names(started_lines, registers)
    statements = []
    for line in started_lines:
        if isinstance(line, Statement):
            statements.append(line)
            is_byte_line = bool(line.items)  # any other line with code is still a PendingLine
            if is_byte_line:  # its first byte serves as the address of a jump above it
                lexer.expects_address = False
            continue
        try:
            statements.append(line.finish(lexer))
        except UnexpectedInput as error:
            lexer.expects_address = False
            report_syntax_error(line.text, error, problems)
    return statements


def start_lines(lines: list[Span], problems: Problems) -> Iterator[StartedLine]:
    """Yield a PendingLine for each line with words of code, and a Statement for each other line.

    A line with a syntax error is reported and skipped. Raise SourceError as soon as there are
    far more words of code than any program has.
    """
    word_count = 0
    for text in lines:
        try:
            line = PendingLine.start(text, "line")
            word_count += len(line.code_words)
            yield line if line.code_words else line.finish(ProgramLexer())
        except UnexpectedInput as error:
            report_syntax_error(text, error, problems)
        if word_count > MAX_CODE_WORDS:
            message = tr("the program has over {count:step|steps}", count=MAX_CODE_WORDS)
            problems.error(text.place, message)
            problems.raise_if_errors()


def lexer_with_defined_names(
    lines: list[StartedLine], extra_registers: Collection[str]
) -> ProgramLexer:
    """Return a lexer that knows the labels, constants, arrays and registers that `lines` define."""
    names = set()
    register_names = set(extra_registers)
    for line in lines:
        if isinstance(line, PendingLine):
            names.update(line.labels)
            continue
        names.update(label.name for label in line.labels)
        match line.directive:
            case tree.ConstantLine(name=word) | tree.ArrayLine(name=word):
                names.add(word.name)
            case tree.RegisterLine(name=word):
                register_names.add(word.name)
    return ProgramLexer(names, register_names)


def report_syntax_error(line: Span, error: UnexpectedInput, problems: Problems) -> None:
    """Report the line at the error's column, with an example of its directive if it has one."""
    has_column = error.column is not None and error.column >= 1  # lark may give None or -1
    index = error.column - 1 if has_column else 0  # columns count from 1
    place = line.part(index).place
    directive = leading_directive(line.text)
    if directive in DIRECTIVE_EXAMPLES:
        message = tr("cannot read this {name}", name=directive)
        problems.error(place, message, write_it_like(DIRECTIVE_EXAMPLES[directive]))
    else:
        problems.error(place, tr("cannot read this line"), tr("a label starts its line"))


def expand_include(lines: Iterable[StartedLine], problems: Problems) -> Iterator[StartedLine]:
    """Yield the lines, with an `.include` line replaced by the lines of the file that it names.

    Its labels stay, on a line of their own. One file may be included, so that variants of a program
    can share their code. Raise SourceError at a second `.include`, or if the file cannot be read.
    """
    has_included = False
    for line in lines:
        if isinstance(line, PendingLine) or not isinstance(line.directive, tree.IncludeLine):
            yield line
            continue
        name = line.directive.file.text.strip('"')
        try:
            if has_included:
                raise cannot_include(name)
            included_lines = read_neighbouring_file(name, source_path=line.place.file)
        except CalcError as error:
            problems.error(line.place, str(error), tr("include one file, from the same folder"))
            # Stop here, or every name in the file would be reported as unknown.
            problems.raise_if_errors()
        has_included = True
        if line.labels:
            yield only_labels_of(line)
        yield from start_lines(included_lines, problems)


def only_labels_of(line: Statement) -> Statement:
    """Return a statement that has only the line's labels, in its text too.

    squeeze copies the text, in which a directive that is already expanded must not appear again.
    """
    last_label = line.labels[-1]
    after_colon = last_label.column + len(last_label.text)
    return Statement(replace(line.place, source=line.place.source[:after_colon]), line.labels)


def read_neighbouring_file(name: str, source_path: str) -> list[Span]:
    """Return the lines of the file `name` in the folder of `source_path`.

    Raise CalcError if the name leads to another folder, or to no readable regular file.
    """
    path = Path(source_path).parent / name
    is_bare_name = Path(name).name == name
    if not is_bare_name:
        raise cannot_include(name)
    if os.path.exists(path) and not os.path.isfile(path):
        raise cannot_include(name)
    return split_into_lines(read_file(path), str(path))


def cannot_include(name: str) -> CalcError:
    """Return the error that refuses to include the file `name`."""
    return CalcError(tr("cannot include {name}", name=quoted(name)))
