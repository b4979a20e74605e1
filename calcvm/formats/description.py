"""Reads the description that stands beside a listing: NAME.md for NAME.txt, as plain text."""

import html
import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ..asm.program import Program
from ..asm.prose import has_store, split_into_parts
from ..errors import CalcError, Diagnostic, Place
from ..files import read_file
from ..language import tr

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

SUFFIXES = (".md", ".MD")
MAX_DESCRIPTION_LENGTH = 50_000  # characters, some 25 pages; more would be slow to lay out
MAX_HEADING_WORDS = 2
MAX_TITLE_WORDS = 6
BULLET = "• "
HARD_BREAK = "\n\n"  # inside a paragraph, a line break that must be kept
BREAKS = {"softbreak": "\n", "hardbreak": HARD_BREAK}

# Markdown would swallow two signs that are keys here: the * of 2*3*4, and the \ of К\/. While it
# is parsed, characters of private use stand in for them.
_KEY_LIKE_MARKUP = re.compile(r"(?<=[0-9])\*(?=[0-9])|\\(?=/)")
_STAND_INS = {"*": "\ue000", "\\": "\ue001"}
_FROM_STAND_INS = str.maketrans({stand_in: sign for sign, stand_in in _STAND_INS.items()})
_LINE_BREAK_TAG = re.compile(r"<(br|/p|/li|/tr|/div|/h[1-6])\s*/?>", re.IGNORECASE)
_END_OF_CELL_TAG = re.compile("</t[dh]>", re.IGNORECASE)
_SUPERSCRIPT_TAG = re.compile("<sup>", re.IGNORECASE)
# Only these are taken for markup, since a description may also write <число>.
_TAG = re.compile(
    r"</?(a|b|i|u|s|p|em|strong|sub|sup|small|big|span|div|font|center|code|kbd|tt|pre|img|hr|h[1-6]"
    r"|ul|ol|li|table|thead|tbody|tr|td|th|details|summary|blockquote)(\s+\w+=[^<>]*)?\s*/?>"
    r"|<!--[^<>]*-->",
    re.IGNORECASE,
)


def add_description(program: Program) -> None:
    """Set `program.about` from the .md file beside the program's own file, if there is one.

    A program with a story of its own is left alone, but a mere title only goes on top. A
    description that cannot be read adds one warning to the program instead.
    """
    path = find_description(Path(program.name))
    if path is None or not is_at_most_title(program.about):
        return
    try:
        description = read_description(path)
    except CalcError as error:
        message = tr("the description is not shown: {cause}", cause=error.message)
        program.warnings.append(Diagnostic.at(Place(str(path), 1), message, "", "warning"))
        return
    repeats_title = description.startswith(program.about)
    program.about = description if repeats_title else f"{program.about}\n\n{description}".strip()


def is_at_most_title(story: str) -> bool:
    """Return whether a story is empty, or one short line that is no sentence."""
    is_one_short_line = "\n" not in story and len(story.split()) <= MAX_TITLE_WORDS
    return is_one_short_line and not story.endswith(tuple(".!?"))


def find_description(listing: Path) -> Path | None:
    """Return the path of the description beside a listing, or None if nothing has that name."""
    if listing.suffix in SUFFIXES:
        return None
    paths = [listing.with_suffix(suffix) for suffix in SUFFIXES]
    return next(filter(os.path.lexists, paths), None)


def read_description(path: Path) -> str:
    """Return a Markdown file as plain text. Raise CalcError if it is unreadable or too long."""
    if not os.path.isfile(path):  # reading a named pipe would wait for ever
        raise CalcError(tr("it is not an ordinary file"))
    markdown = read_file(path)
    if len(markdown) > MAX_DESCRIPTION_LENGTH:
        raise CalcError(tr("it has more than {count:,} characters", count=MAX_DESCRIPTION_LENGTH))
    return markdown_to_text(markdown)


def markdown_to_text(markdown: str) -> str:
    """Return the text without its markup, with a line for each paragraph, heading or list item."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    # HTML is left as text, for `strip_tags`.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    tokens = parser.parse(_KEY_LIKE_MARKUP.sub(lambda sign: _STAND_INS[sign[0]], markdown))
    blocks = ["\n".join(block_lines(block)) for block in SyntaxTreeNode(tokens).children]
    return "\n\n".join(block for block in blocks if block.strip()).translate(_FROM_STAND_INS)


def block_lines(block: "SyntaxTreeNode") -> Iterator[str]:
    """Yield the lines of text in a block of Markdown, such as a paragraph, a list or a table."""
    if block.type == "inline":
        for wrapped in inline_text(block).split(HARD_BREAK):
            yield from unwrap([line.strip() for line in wrapped.splitlines() if line.strip()])
    elif block.type in ("fence", "code_block"):
        yield from block.content.splitlines()
    elif block.type == "tr":
        yield " — ".join(inner_lines(block))
    elif block.type == "list_item":
        yield from list_item_lines(block)
    else:
        yield from inner_lines(block)


def inner_lines(block: "SyntaxTreeNode") -> list[str]:
    """Return the lines of all the blocks that are inside this one."""
    return [line for child in block.children for line in block_lines(child)]


def list_item_lines(item: "SyntaxTreeNode") -> list[str]:
    """Return the lines of a list's item, with its number or a bullet before the first."""
    lines = inner_lines(item)
    number = item.info  # empty in a list of bullets
    if lines:
        lines[0] = (f"{number}. " if number else BULLET) + lines[0]
    return lines


def unwrap(lines: list[str]) -> list[str]:
    """Join a paragraph's lines, except after a sentence, a store or what may be a heading."""
    joined = "".join(lines[:1])
    for previous, line in pairwise(lines):
        words = previous.split()
        may_be_heading = len(words) <= MAX_HEADING_WORDS and words[-1].isalpha()
        is_complete = previous.endswith(tuple(".:!?")) or has_store(split_into_parts(words[-1]))
        keeps_break = is_complete or (may_be_heading and not line[0].islower())
        joined += ("\n" if keeps_break else " ") + line
    return joined.splitlines()


def inline_text(inline: "SyntaxTreeNode") -> str:
    """Return the text of a paragraph, with its line breaks. A picture gives its caption."""
    assert inline.token
    pieces = []
    for token in inline.token.children or []:
        pieces.append(BREAKS.get(token.type, token.content))
    return strip_tags("".join(pieces))


def strip_tags(text: str) -> str:
    """Return the text without HTML. A superscript gets a ^, so 10<sup>3</sup> stays a power."""
    text = _LINE_BREAK_TAG.sub(HARD_BREAK, text)
    text = _END_OF_CELL_TAG.sub("  ", text)
    text = _SUPERSCRIPT_TAG.sub("^", text)
    return html.unescape(_TAG.sub("", text))
