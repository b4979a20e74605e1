"""The choice of a layout: each rule's sample, ambiguous texts, and files that are no program."""

import json
from pathlib import Path

import pytest

from calcvm.asm.parser import split_into_lines
from calcvm.formats.evidence import Evidence
from calcvm.formats.numbering import NUMBERING_RULES, match_numbering_rule
from calcvm.formats.rules import RULES, match_layout_rule


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_layout_rule_takes_its_sample(rule):
    name = "sample" + rule.sample_suffix
    evidence = Evidence(split_into_lines(rule.sample, name), name, None)
    assert match_layout_rule(evidence) is rule


@pytest.mark.parametrize("rule", NUMBERING_RULES, ids=lambda rule: rule.name)
def test_each_numbering_rule_takes_its_sample(rule):
    evidence = Evidence(split_into_lines(rule.sample, "sample.txt"), "sample.txt", None)
    assert match_numbering_rule(evidence.table) is rule
    assert evidence.numbering is rule.numbering


@pytest.mark.parametrize(
    ("name", "text", "code", "advice"),
    [
        ("a.calc", "0 STO 1\n1 STO 2", "00 41 01 42", None),
        ("a.txt", "0 STO 1\n1 STO 2", "41 42", "--from source"),
        ("a.txt", "5 +\n6 *", "05 10 06 12", "--from listing"),
        ("a.calc", "00 STO 1\n01 STO 2", "41 42", "--from source"),
        ("a.calc", "10 20", "01 00 02 00", "--from hex"),
        ("a.txt", "10 20", "10 20", "--from source"),
        ("a.calc", "47 0D 50", "47 0D 50", None),
    ],
)
def test_an_ambiguous_text_gets_advice_on_the_other_layout(cli, name, text, code, advice):
    Path(name).write_text(text)
    status, out, err = cli("asm", name)
    assert status == 0
    assert out.strip() == code
    if advice is None:
        assert "--from" not in err
    else:
        assert advice in err
        assert cli("asm", name, *advice.split()).out.strip() != code


def table_of_numbers(rows):
    return "".join(f"{n},{n * 37 % 1000}.5,{n * n % 9973}\n" for n in range(rows))


NO_PROGRAMS = {
    "numbers": table_of_numbers(50_000),
    "a few numbers": table_of_numbers(30),
    "pairs": "10 20 30 40\n" * 80_000,
    "json": json.dumps([{"step": n} for n in range(40_000)], indent=1)[:999_000],
    "xml": "<?xml version='1.0'?>\n" + "<row step='1'>12</row>\n" * 40_000,
    "prose": "It was a dark night, and nobody had a calculator to hand.\n" * 15_000,
    "a page of prose": "It was a dark night, and nobody had a calculator to hand.\n" * 30,
    "one line": "word " * 190_000,
}


@pytest.mark.parametrize("suffix", [".txt", ".calc"])
@pytest.mark.parametrize("kind", NO_PROGRAMS)
@pytest.mark.slow
def test_what_is_no_program_is_refused_in_a_screenful(cli, kind, suffix):
    Path("data" + suffix).write_text(NO_PROGRAMS[kind])
    status, out, err = cli("asm", "data" + suffix)
    assert status == 2
    assert out == ""
    assert len(err.splitlines()) <= 20, err
