"""What the first release's manual promised, by its own names. Nothing here may be changed."""

import json
from pathlib import Path

import pytest

import calcvm
from calcvm.cli import dispatch
from calcvm.repl.commands import COMMANDS
from calcvm.repl.vocabulary import find_command

OPTIONS = [
    "lander --angle deg --debug RS --restore f --lang ru --real-speed",
    "play logika4 --seed 2 --secret 1234 --match friend --rounds 4 --coach --real-speed",
    "run lander --keys RS --angle grad --max-steps 9 --seed 0 --real-speed --profile --json",
    "asm lander --to m61",
    "test a b --tests c",
    "verify a --game logika --pairs 1 --exhaustive --seed 0 --jobs 1 --engine plain --progress f",
    "verify --restart --secret-keys a --guess-keys b --digits 0-7 --answer 21 --max-steps 9",
    "verify --no-input-check --breaker --json",
    "solve logika 11223=1.1 --all --opening 11223 --strategy entropy --json",
]
WORDS = """help ? помощь load reload paste list registers regs reset angle speed save restore
сохранить
загрузить quit exit выход step next over continue back break watch unwatch delete trace who returns
stack profile test hint подсказка left остаток coach тренер review разбор board доска fix исправить
peek подсмотреть giveup give-up сдаюсь new заново play игра match матч"""


@pytest.mark.parametrize("line", OPTIONS)
def test_options(line):
    assert callable(dispatch.parse(line.split())[0].main)


def test_commands():
    words = [*WORDS.split(), "give up", "step over", "new game"]
    assert [word for word in words if not find_command(word, COMMANDS)] == []


def test_members():
    program = calcvm.assemble("top: STO 1\nend: GTO top", "name")
    assert (program.name, program.code, program.labels) == (
        "name",
        b"\x41\x51\x00",
        {"top": 0, "end": 1},
    )
    assert (program.registers, program.setup, program.tests, program.warnings) == ({}, [], [], [])
    assert (program.label_before(2), program.where(1), program.places[1].line) == (
        "end",
        "step 01 (end, name:2)",
        2,
    )
    calc = calcvm.Calculator("deg", 1, 10)
    calc.load(program)
    with pytest.raises(calcvm.StepLimitError):
        calc.press("7 RS 5")
    assert (calc.max_steps, list(calc.waiting), calc.where) == (10, [5], "step 00 (top, name:1)")
    calc.run(11)
    calc.key(13)
    assert (calc.state.steps, calc.program, calc.error, calc.angle) == (11, program, False, "deg")


def test_a_game_with_no_game_line_goes_by_its_file_and_its_label(cli):
    for name, games in (("logika", 48), ("mastermind", 36)):
        source = cli("asm", name, "--to", "source").out.replace(".game", ";")
        Path(f"{name}.calc").write_text(source)
        result = json.loads(cli("verify", f"{name}.calc", "--pairs", 50, "--json").out)
        assert (result["game"], result["games"], result["mismatches"]) == (name, games, 0)
