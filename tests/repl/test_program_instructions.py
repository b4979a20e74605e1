"""The commands `about` and `rules`, which show a program's instructions."""

import pytest
from helpers import Repl, run_process

from calcvm.files import bundled_programs

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("language", "start_keys"), [("en", "RTN RS"), ("ru", "В/О С/П")])
def test_every_bundled_program_has_instructions(language, start_keys):
    repl = Repl(language)
    assert len(repl("programs").split("\n")) > len(bundled_programs())
    for name in bundled_programs():
        repl(f"load {name}")
        assert repl("rules") == repl("about")
        assert start_keys in " ".join(repl("about").split())


def test_rules_outside_a_game_are_the_programs():
    assert "Cat and mouse" in run_process("cat", text="rules").stdout
