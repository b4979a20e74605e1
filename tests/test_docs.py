"""Every session in the manual is run, and must print what is shown.

In a `console` block, `$` starts a command and `>` is a line typed at the REPL, which stays open
from block to block. `...` stands for any text. A block after <!-- file: NAME --> is that file.
"""

import contextlib
import doctest
import io
import re
import shlex
from pathlib import Path

import pytest
from helpers import ROOT, Repl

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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_true(page):
    reader, text = Reader(), page.read_text("utf-8")
    for name, language, body in BLOCK.findall(text):
        if name:
            Path(name).write_text(body, "utf-8")
            if name.startswith("test_"):
                assert pytest.main(["-q", "-p", "no:cacheprovider", name]) == 0
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(body, {}, page.name, None, 0)
            assert doctest.DocTestRunner().run(example).failed == 0
        for prompt, line, shown in EXCHANGE.findall(body) if language == "console" else []:
            printed = tidy(reader.type(prompt, line))
            pattern = ".*".join(map(re.escape, tidy(shown).split("...")))
            assert re.fullmatch(pattern, printed, re.S), f"{prompt} {line}\n{printed}"
    for link in re.findall(r"\]\(([\w./-]+)[#)]", text):
        assert (page.parent / link).exists()


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [each.name for each in COMMANDS if f"`{each.name}" not in manual] == []
    assert [name for name in dispatch.COMMANDS if f"calcvm {name}" not in manual] == []
