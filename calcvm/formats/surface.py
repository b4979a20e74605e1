"""The facts that a text's raw lines show at a glance.

They are enough to recognise declared source, which is then read without importing any layout.
evidence.py adds the facts that tell the layouts apart.
"""

import re
from functools import cached_property

from ..asm.parser import DIRECTIVE_EXAMPLES, MAX_CODE_WORDS, leading_directive
from ..asm.tree import Span

MKL_DIRECTIVES = {".charset", ".org", ".db", ".end"}
MAX_LINES = 2 * MAX_CODE_WORDS  # more than any program has, even with a long story
MARKUP_SAMPLE_LINES = 20  # JSON and XML show what they are at their start
# A guess looks only at the start of a text or a line, so that a huge file is refused quickly.
MAX_SAMPLED_LINES = 2_000
MAX_SAMPLED_CHARACTERS = 400

_MARKUP_START = re.compile(
    r"<[?!a-zA-Z]"  # `<?xml`, `<!DOCTYPE` or `<html`
    r'|\{\s*"'  # `{"steps"`
    r'|\[\s*[{\["]*\s*("|-?[0-9.]+\s*,)'  # `[{"step"`, `["a"` or `[1,`
)
_STARTS_WITH_NUMBER = re.compile(r'[\s|"]*[-0-9]')  # `07 ИП0`, `| 07` or `"07"`
_GAP = re.compile(r"[\s,;|]+")


class Surface:
    """Lazily computed facts about a text's raw lines."""

    def __init__(self, lines: list[Span]) -> None:
        self.lines = lines

    @property
    def is_declared_source(self) -> bool:
        """Whether the text has calcvm's directives, and no earlier rule of rules.py claims it."""
        is_something_else = self.is_markup or self.is_far_too_long or self.has_mkl_directives
        return self.has_calc_directives and not is_something_else

    @cached_property
    def directives(self) -> set[str]:
        """The directives that start lines, such as `.reg`; "" may stand for a line with none."""
        return {leading_directive(line.text) for line in self.lines if "." in line.text}

    @property
    def has_mkl_directives(self) -> bool:
        """Whether a line starts with a directive of the MK-152/161 assembler, such as `.ORG`."""
        return bool(self.directives & MKL_DIRECTIVES)

    @property
    def has_calc_directives(self) -> bool:
        """Whether a line starts with a directive of calcvm's own language, such as `.reg`."""
        return bool(self.directives & DIRECTIVE_EXAMPLES.keys())

    @property
    def is_markup(self) -> bool:
        """Whether the text starts like JSON, XML or HTML. The keys `[F]`, `{x}`, `<->` do not."""
        start = "".join(line.text for line in self.lines[:MARKUP_SAMPLE_LINES])
        return bool(_MARKUP_START.match(start[:MAX_SAMPLED_CHARACTERS].lstrip()))

    @property
    def is_far_too_long(self) -> bool:
        """Whether the text has more lines, or more words on numbered lines, than any program.

        Words on other lines are not counted, since they may be a long story.
        """
        if len(self.lines) > MAX_LINES:
            return True
        numbered_lines = (line for line in self.lines if _STARTS_WITH_NUMBER.match(line.text))
        word_count = sum(len(_GAP.split(line.text)) for line in numbered_lines)
        return word_count > MAX_CODE_WORDS
