"""The options, commands and members that the releases promised. None may ever be dropped.

test_docs.py runs the examples of the released manuals, and continues the sessions that they saved.
"""

import inspect
import json
from pathlib import Path

import pytest
from helpers import DATA

import calcvm
from calcvm.cli import dispatch
from calcvm.logika import rules, solver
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
    "lander --resume --plain --model draft --from source",
    "play mine.calc --resume --restore f --plain --rows 8 --names Ann,Bob --model draft",
    "play --challenge 6mclahmb --by-message --secret",
    "run lander --seed device --model b3-34 --from listing",
    "asm lander --salvage -o f --to keys",
    "test a --watch --json",
    "compare a --with b --keys c --for n=1 --then d --turns 3 --read X,Y --within 1% --cases 5",
    "compare a --with b --keys c --seed 1 --max-steps 9 --jobs 1 --engine plain --json",
    "squeeze a --keys c --for n=1 --then d --allow stack --no-presets --pairs 9 -o f --json",
    "verify a --win b --secret-from R1,R2 --model draft",
    "syntax vim --into f",
]
WORDS = """help ? помощь load reload paste list registers regs reset angle speed save restore
сохранить
загрузить quit exit выход step next over continue back break watch unwatch delete trace who returns
stack profile test hint подсказка left остаток coach тренер review разбор board доска fix исправить
peek подсмотреть giveup give-up сдаюсь new заново play игра match матч
открыть programs программы about описание перечитать вставить текст регистры set задать сброс model
модель угол скорость export экспорт восстановить шаг далее finish довести продолжить назад останов
удалить следить кто трасса возвраты профиль тест rules правила nudge намёк undo отмена stats
статистика names challenge code"""
# Each line is a function, a class or a member, and then the names of its parameters.
MEMBERS = (DATA / "members-0.3.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", OPTIONS)
def test_options(line):
    words = line.split()
    command, _ = dispatch.parse(words)
    name = "repl" if words[0] == "lander" else words[0]
    assert command.__name__ == f"calcvm.cli.{name}"


def test_commands():
    words = [*WORDS.split(), "give up", "step over", "new game", "не следить"]
    assert [word for word in words if not find_command(word, COMMANDS)] == []


def released_objects():
    """Return each released function, and an instance of each released class, by name."""
    calc = calcvm.Calculator()
    game = rules.GAMES["mastermind"]
    with pytest.raises(calcvm.SourceError) as raised:
        calcvm.assemble("oops")
    instances = [
        calc,
        calc.state,
        calc.model,
        calcvm.assemble("STOP"),
        calcvm.compare("circle", "circle", "{r} RTN RS", r=[1]),
        raised.value,
        raised.value.diagnostics[0],
        game,
        rules.score("1122", "1234"),
        solver.solve(game, []),
    ]
    functions = [calcvm.assemble, calcvm.read_program, calcvm.compare, rules.score, solver.solve]
    objects = {type(instance).__name__: instance for instance in instances}
    return objects | {function.__name__: function for function in functions}


def test_every_released_member_keeps_its_name_and_its_parameters():
    objects = released_objects()
    for line in MEMBERS:
        name, *parameters = line.split()
        owner, _, member = name.partition(".")
        value = (
            getattr(objects[owner], member) if member else getattr(calcvm, owner, objects[owner])
        )
        if parameters:
            present = inspect.signature(value).parameters
            assert [each for each in present if each in parameters] == parameters, name


def test_a_program_and_a_calculator_held_at_its_limit():
    program = calcvm.assemble("top: STO 1\nend: GTO top", "name")
    assert program.name == "name"
    assert program.code == b"\x41\x51\x00"
    assert program.labels == {"top": 0, "end": 1}
    assert program.registers == {}
    assert program.setup == []
    assert program.tests == []
    assert program.warnings == []
    assert program.label_before(2) == "end"
    assert program.where(1) == "step 01 (end, name:2)"
    assert program.places[1].line == 2
    calc = calcvm.Calculator("deg", 1, 10)
    calc.load(program)
    with pytest.raises(calcvm.StepLimitError):
        calc.press("7 RS 5")
    assert calc.max_steps == 10
    assert list(calc.waiting) == [5]
    assert calc.where == "step 00 (top, name:1)"
    calc.run(11)
    calc.key(13)
    assert calc.state.steps == 11
    assert calc.program == program
    assert calc.error is False
    assert calc.angle == "deg"


@pytest.mark.slow
def test_a_game_with_no_game_line_goes_by_its_file_and_its_label(cli):
    for name, games in (("logika", 48), ("mastermind", 36)):
        source = cli("asm", name, "--to", "source").out.replace(".game", ";")
        Path(f"{name}.calc").write_text(source)
        result = json.loads(cli("verify", f"{name}.calc", "--pairs", 50, "--json").out)
        assert result["game"] == name
        assert result["games"] == games
        assert result["mismatches"] == 0
