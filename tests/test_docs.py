"""Every session in the manual is run, and must print what is shown.

In a `console` block, `$` starts a command and `>` is a line typed at the REPL, which stays open
from block to block. `...` stands for any text. A block after <!-- file: NAME --> is that file.
"""

import contextlib
import doctest
import io
import re
import shlex
import sys
from pathlib import Path

import pytest
from helpers import DATA, ROOT, Repl

from calcvm import cli
from calcvm.cli import dispatch
from calcvm.cli.repl import start
from calcvm.language import speaking
from calcvm.repl.commands import COMMANDS
from calcvm.repl.keeper import Keeper

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
EXCHANGE = re.compile(r"^([$>]) (.*)\n((?:(?![$>] ).*\n)*)", re.M)


class Reader:
    """Someone who follows a page."""

    def type(self, prompt, line):
        if prompt == ">":
            return self.repl(line)
        program, *words = shlex.split(line)
        assert program == "calcvm"
        command, options = dispatch.parse(words)
        if hasattr(command, "begin"):
            self.repl = Repl(options.lang or "en")
            with speaking(self.repl.language):
                self.repl.finish(start(self.repl, Keeper(self.repl), options, command.begin))
            return "\n".join(self.repl.lines)
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            cli.main(words)
        return printed.getvalue()


def tidy(text):
    return "\n".join(line.rstrip() for line in text.rstrip().split("\n"))


def exchanges(text):
    """Each line that is typed, what the page shows for it, and what is printed now."""
    reader = Reader()
    for name, language, body in BLOCK.findall(text):
        if name:
            Path(name).write_text(body, "utf-8")
            if name.startswith("test_"):
                assert pytest.main(["-q", "-p", "no:cacheprovider", name]) == 0
                del sys.modules[name.removesuffix(".py")]  # another page may have one of this name
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(body, {}, "page", None, 0)
            assert doctest.DocTestRunner().run(example).failed == 0
        for prompt, line, shown in EXCHANGE.findall(body) if language == "console" else []:
            yield line, tidy(shown), tidy(reader.type(prompt, line))


RELEASED = (DATA / "manual-0.2.md").read_text("utf-8").split("\n\n# ")
RESULT = re.compile(
    r"\[.{13}\]|\A[ -]\d.*\Z|\A\{.*|^mismatches .*|\d+ passed, \d+ failed|\S+:\d+:\d+: \w+"
    r"|--challenge \w+|\d\.\d  [10-]+$|^total .*|^reference .*",
    re.M,
)


@pytest.mark.slow
@pytest.mark.parametrize("page", RELEASED, ids=lambda page: page.lstrip("# ").split()[0])
def test_the_released_manual_gives_the_same_results(page):
    """The wording may change, but no display, answer, count or place of an error."""
    for line, shown, printed in exchanges(page):
        assert [each for each in RESULT.findall(shown) if each not in printed] == [], line
        assert "calcvm: " not in printed


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.slow] * (page.stem == "tutorial")) for page in PAGES],
    ids=lambda page: page.name,
)
def test_a_page_is_true(page):
    text = page.read_text("utf-8")
    for line, shown, printed in exchanges(text):
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, printed, re.S), f"{line}\n{printed}"
    for link in re.findall(r"\]\(([\w./-]+)[#)]", text):
        assert (page.parent / link).exists()


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [each.name for each in COMMANDS if f"`{each.name}" not in manual] == []
    assert [name for name in dispatch.COMMANDS if f"calcvm {name}" not in manual] == []
