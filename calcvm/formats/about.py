"""What a text tells its user: a source's opening comment, or the story around a listing."""

import re
from itertools import takewhile

from ..asm.program import Program
from ..asm.tree import Span, Statement

FULL = 60  # characters: a line so long was broken only for want of room
_MARK = re.compile(r"^\s*(;+|#+|//) ?")
_SENTENCE = re.compile(r"[^\W\d]{4}")
_FURNITURE = re.compile(r"\s*([|│]|```|kbd |run\b|reinit\b)|.*[|│].*[|│]|[\W_]*$")


def about_in(lines: list[Span], program: Program) -> str:
    """A paragraph to a line."""
    if program.statements:
        remarks = [each.remark for each in takewhile(is_only_remark, program.statements)]
        return in_paragraphs(
            [_MARK.sub("", each.text).rstrip() if each else "" for each in remarks]
        )
    code = [place.line for place in program.places] or [0]
    used = {*range(min(code), max(code) + 1), *(each.place.line for each in program.setup)}
    story = [_MARK.sub("", line.text).rstrip() for line in lines if line.line.line not in used]
    story = [text for text in story if not text or not _FURNITURE.match(text)]
    return in_paragraphs(story) if any(map(_SENTENCE.search, story)) else ""


def is_only_remark(statement: Statement) -> bool:
    return not (statement.labels or statement.items or statement.directive)


def in_paragraphs(texts: list[str]) -> str:
    result = ""
    for before, text in zip(["", *texts], texts, strict=False):
        goes_on = len(before) >= FULL and before[0] != " " and text[:1].strip()
        result += (" " if goes_on else "\n") + text
    return re.sub(r"\n{3,}", "\n\n", result).strip("\n")
