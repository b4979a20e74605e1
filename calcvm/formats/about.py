"""Finds the text that tells a user how to use a program, which becomes `Program.about`."""

import re
from itertools import pairwise, takewhile

from ..asm.program import Program
from ..asm.tree import Span, Statement

MIN_WRAPPED_LENGTH = 60  # characters; a line this long was broken only for lack of room

_REMARK_SIGN = re.compile(r"^\s*(;+|#+|//) ?")  # the `;; ` of `;; Adds two numbers`
_LONG_WORD = re.compile(r"[^\W\d]{4}")  # four letters in a row
_NOT_PROSE = re.compile(
    r"\s*([|│]|```)"  # a table's edge, or a Markdown fence
    r"|\s*(kbd |(run|reinit|ret)\s*($|[;#/]))"  # a script's command
    r"|.*[|│].*[|│]"  # a table's row: `Step | Key | Code`
    r"|[\W_]*$"  # nothing but punctuation: `-----`
)
_BLANK_LINES = re.compile(r"\n{3,}")  # two or more in a row


def extract_about(lines: list[Span], program: Program) -> str:
    """Return the instructions for the user of `program`, one paragraph to a line, or "".

    For source, these are the remarks at the top. For any other layout, they are the prose around
    the code in `lines`, the text from which the program was read. Prose without a single word of
    four letters counts as none.
    """
    if program.statements:
        return join_wrapped_lines(opening_remarks(program.statements))
    story = story_lines(lines, program)
    has_words = any(_LONG_WORD.search(text) for text in story)
    return join_wrapped_lines(story) if has_words else ""


def opening_remarks(statements: list[Statement]) -> list[str]:
    """Return the text of each remark above the first label, instruction or directive.

    A blank line gives "".
    """
    remarks = [statement.remark for statement in takewhile(is_blank_or_remark, statements)]
    return [strip_remark_sign(remark.text) if remark else "" for remark in remarks]


def is_blank_or_remark(statement: Statement) -> bool:
    """Return whether the line has no label, no code and no directive."""
    return not (statement.labels or statement.items or statement.directive)


def story_lines(lines: list[Span], program: Program) -> list[str]:
    """Return the prose and blank lines above and below the program's code, without remark signs.

    Set-up lines, such as presets, and the headings and rules of tables are left out.
    """
    code_line_numbers = [place.line for place in program.places]
    code_block = range(0)  # a program with no code occupies no lines
    if code_line_numbers:
        code_block = range(min(code_line_numbers), max(code_line_numbers) + 1)
    setup_line_numbers = {action.place.line for action in program.setup}
    story = []
    for line in lines:
        line_number = line.place.line
        if line_number in code_block or line_number in setup_line_numbers:
            continue
        text = strip_remark_sign(line.text)
        if not text or not _NOT_PROSE.match(text):
            story.append(text)
    return story


def strip_remark_sign(text: str) -> str:
    """Return `text` without a leading `;`, `#` or `//`, and without trailing spaces."""
    return _REMARK_SIGN.sub("", text).rstrip()


def join_wrapped_lines(texts: list[str]) -> str:
    """Join the lines into one text, with each word-wrapped paragraph on a single line.

    A line continues the one above if that one is long and neither is indented. Several blank
    lines in a row become one.
    """
    joined = ""
    for previous, text in pairwise(["", *texts]):
        previous_was_wrapped = len(previous) >= MIN_WRAPPED_LENGTH and not previous.startswith(" ")
        starts_at_margin = bool(text[:1].strip())
        joined += " " if previous_was_wrapped and starts_at_margin else "\n"
        joined += text
    return _BLANK_LINES.sub("\n\n", joined).strip("\n")
