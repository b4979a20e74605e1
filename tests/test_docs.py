"""Every session in the manual is run, and must print what is shown.

In a `console` block, `$` starts a command and `>` is a line typed at the REPL, which stays open
from block to block. `...` stands for any text. A block after <!-- file: NAME --> is that file.
"""

import contextlib
import doctest
import io
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from helpers import DATA, ROOT, Repl

from calcvm import cli
from calcvm.cli import dispatch
from calcvm.cli.repl import set_up_session
from calcvm.language import using_language
from calcvm.repl.autosave import Autosaver
from calcvm.repl.commands import COMMANDS

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
EXCHANGE = re.compile(r"^([$>]) (.*)\n((?:(?![$>] ).*\n)*)", re.M)
# Each drawing of a progress bar starts with a carriage return, and the last one ends its line.
PROGRESS_BAR = re.compile(r"\r.*\n")


class Console:
    """Runs the lines of a page's console blocks, and keeps the REPL open between them."""

    def type(self, prompt, line):
        """Run a line at the shell's prompt ($) or the REPL's (>), and return what it prints."""
        if prompt == ">":
            return self.repl(line)
        program, *words = shlex.split(line)
        assert program == "calcvm"
        command, options = dispatch.parse(words)
        if hasattr(command, "begin"):
            self.repl = Repl(options.lang or "en")
            with using_language(self.repl.language):
                self.repl.run_to_end(
                    set_up_session(self.repl, Autosaver(self.repl), options, command.begin)
                )
            return "\n".join(self.repl.lines)
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            cli.main(words)
        # A bar appears only if the work takes over a second, so it depends on the machine.
        return PROGRESS_BAR.sub("", printed.getvalue())


def tidy(text):
    return "\n".join(line.rstrip() for line in text.rstrip().split("\n"))


def exchanges(text):
    """Run a page, and yield each typed line with what the page shows and what it prints now."""
    console = Console()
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
            yield line, tidy(shown), tidy(console.type(prompt, line))


def recorded_pages(path):
    """Return the pages of a file of recorded examples as test parameters, named by their titles."""
    pages = path.read_text("utf-8").removeprefix("# ").split("\n\n# ")
    return [pytest.param(page, id=f"{path.stem}-{page.split()[0]}") for page in pages]


RELEASED_PAGES = [*recorded_pages(DATA / "manual-0.2.md"), *recorded_pages(DATA / "manual-0.3.md")]
# What a later release must still print: displays, answers, counts, and the places of errors.
RESULT = re.compile(
    r"\[.{13}\]|\A[ -]\d.*\Z|\A\{.*|^mismatches .*|\d+ passed, \d+ failed|\S+:\d+:\d+: \w+"
    r"|--challenge \w+|\d\.\d  [10-]+$|^total .*|^reference .*",
    re.M,
)


def assert_same_results(page):
    """Run a recorded page. Its wording may have changed, but none of its results."""
    for line, shown, printed in exchanges(page):
        assert [result for result in RESULT.findall(shown) if result not in printed] == [], line
        assert "calcvm: " not in printed


@pytest.mark.slow
@pytest.mark.parametrize("page", RELEASED_PAGES)
def test_the_released_manuals_give_the_same_results(page):
    assert_same_results(page)


@pytest.mark.parametrize("page", recorded_pages(DATA / "sessions-0.3/continued.md"))
def test_a_released_session_goes_on_as_it_did(page):
    name = page.split()[0]
    shutil.copy(DATA / f"sessions-0.3/{name}.json", ".")
    assert_same_results(page)


def slow_if_long(page):
    is_long = page.stem in ("tutorial", "proof", "compare")
    return pytest.param(page, marks=pytest.mark.slow) if is_long else page


@pytest.mark.parametrize("page", [*map(slow_if_long, PAGES)], ids=lambda page: page.name)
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
