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
from calcvm.terminal.command import begin
from calcvm.terminal.commands import COMMANDS
from helpers import ROOT, Repl

from calcvm import arguments, cli

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
EXCHANGE = re.compile(r"^([$>]) (.*)\n((?:(?![$>] ).*\n)*)", re.M)


class Reader:
    """Someone who follows a page."""

    def type(self, prompt, line):
        if prompt == ">":
            return self.repl(line)
        program, *words = shlex.split(line)
        assert program == "calcvm"
        options = arguments.parse(words)
        if options.command in ("repl", "play"):
            self.repl = Repl(options.lang or "en")
            begin(self.repl, options)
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
            if language == "python":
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
    assert [name for name, *_ in COMMANDS.values() if f"`{name}" not in manual] == []
