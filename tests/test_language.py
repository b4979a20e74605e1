"""Messages, help and commands in Russian."""

import ast
import io
import re
import string
from pathlib import Path

import polib
import pytest
from helpers import ROOT, Repl

from calcvm.cli import dispatch
from calcvm.language import locale_language, singular_and_plural, tr, using_language
from calcvm.logika.rules import score
from calcvm.output import format_duration
from calcvm.repl.commands import COMMANDS

CALLS = [
    (path.name, node)
    for path in ROOT.glob("calcvm/**/*.py")
    for node in ast.walk(ast.parse(path.read_bytes()))
    if isinstance(node, ast.Call)
]
# The functions and classes that are given a message for the user.
MESSAGE_TAKERS = {
    *("say", "complain", "announce", "error", "warn", "pause"),
    *("print_to_stderr", "print_warning", "print_error", "add_flag", "add_number", "add_text"),
    *("CalcError", "MoveError", "BadValueError", "LeftAloneError", "Trap"),
}


def called(node):
    """Return the name of the function or method that a call node calls."""
    return ast.unparse(node.func).rpartition(".")[2]


def test_every_message_has_a_russian_form():
    def fields(phrase):
        return {field for _, field, _, _ in string.Formatter().parse(phrase) if field}

    marked = (node.args[0] for _, node in CALLS if called(node) in ("tr", "phrase"))
    keys = {singular_and_plural(key.value)[0] for key in marked if isinstance(key, ast.Constant)}
    entries = [each for each in polib.pofile(str(ROOT / "calcvm/ru.po")) if not each.comment]
    assert keys == {entry.msgid for entry in entries}
    for entry in entries:
        forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
        assert len(forms) == (3 if entry.msgid_plural else 1)
        for text in forms:
            assert fields(entry.msgid) == fields(text), entry.msgid
            assert re.search("[а-яА-Я]", text) or not re.search("[a-z]{4}(?![^{]*})", text)


def test_no_message_bypasses_the_catalogue():
    assert MESSAGE_TAKERS - {called(node) for _, node in CALLS} == set()  # none has been renamed
    found = []
    for file, node in CALLS:
        if called(node) in MESSAGE_TAKERS:
            for argument in node.args:
                parts = argument.values if isinstance(argument, ast.JoinedStr) else [argument]
                texts = [part.value for part in parts if isinstance(part, ast.Constant)]
                if re.search(r"[a-z]{2} [a-z]{2}", " | ".join(map(str, texts))):
                    found.append(f"{file}:{node.lineno}")
    assert found == []


def test_plurals():
    with using_language("ru"):
        forms = [tr("{count:step|steps}", count=n).split()[-1] for n in (1, 2, 5, 11, 21, 22, 112)]
    assert forms == ["шаг", "шага", "шагов", "шагов", "шаг", "шага", "шагов"]
    assert [tr("{count:step|steps}", count=n) for n in (1, 2000)] == ["1 step", "2,000 steps"]


def test_a_session_leaves_the_language_as_it_was(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("list"))
    assert "Память пуста" in cli("--lang", "ru").out
    assert tr("Memory is empty.") == "Memory is empty."


def test_a_whole_russian_game_shows_no_english_word():
    repl = Repl("ru")
    out = repl(
        "игра логика", "тренер вкл", "правила", "помощь", "11223", "11223", "намёк", "остаток"
    )
    out += repl(
        "В/О С/П", "1122", "подсказак", "подсказка", "красный красный синий синий белый", "отмена"
    )
    out += repl(
        repl.host.round.secret, "разбор", "статистика", "имена Аня Боря", "матч друг", "87654"
    )
    out += repl(
        "подсмотреть",
        "заново",
        "нет",
        "87654",
        "12121",
        "сдаюсь",
        "разбор",
        "матч решатель быки-коровы",
    )
    out += repl(
        "сдаюсь",
        "0",
        "исправить 1 0.0",
        "код 1234",
        "игра отгадчик",
        "1.0",
        "0.0",
        "88888",
        "исправить 1 -",
    )
    while repl.host.is_unfinished:
        out += repl(str(score("88888", repl.host.round.guess)))
    assert "Победитель: Аня" in out
    assert "Аня — 1 ход (1 подсказка). Боря — 15 ходов." in out
    assert re.findall("[A-Za-z]+", out) == []


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["игра отгадчик", "0.1"], "Такой ответ на ход 1 невозможен."),
        (["игра", "заново 1984", "тренер вкл", "11111", "11112"], "с ответом на ход 1."),
        (["открыть посадка", "следить height"], "Отслеживается height"),
        (["открыть посадка"], "Загружено: посадка,"),
        (["открыть пасадка"], "посадка"),
        (["открыть ффф"], "кошка, круг"),
        (["матч калькулятор", "сдаюсь"], "Вы — 15 ходов. Калькулятор — 0 ходов."),
        (["матч калькулятор", "сдаюсь"], "Отгадывает калькулятор."),
        (["матч друг"], "Загадывает игрок 2.\nОтгадайте"),
        (["матч друг"], "Игрок 2, введите"),
        (["игра", "11111", "сдаюсь", "разбор"], "остаток   эталон   норма"),
    ],
)
def test_russian_grammar_and_names(lines, expected):
    assert expected in Repl("ru")(*lines)


def test_the_debugger_and_the_assembler_speak_russian(cli):
    repl = Repl("ru")
    out = repl(
        "П1 П2\nFx² С/П",
        "останов строка 2 если X > 0",
        "5 В/О С/П",
        "кто 1",
        "шаг",
        "назад",
        "текст",
    )
    assert "место записи — шаг 00 (<вставка>:1): x→П 1" in out
    assert repl("продолжить").endswith("[ 25.         ]")
    assert cli("asm", "circle", "--to", "keys", "--lang", "ru").out.startswith("В/О F ПРГ\n")
    assert "нет ни такого файла" in cli("asm", "lost", "--lang", "ru").err


@pytest.mark.parametrize("name", ["logika", "breaker", "cat"])
def test_keys_in_russian_enter_the_program(cli, calculator, name):
    calculator.press(cli("asm", name, "--to", "keys", "--lang", "ru").out)
    assert calculator.as_dict()["memory"].split() == cli("asm", name).out.split()


@pytest.mark.parametrize("command", ["", *dispatch.COMMANDS])
def test_help_and_usage_errors_are_russian(cli, command):
    """What is left in Latin letters is what one types: options, their values and names."""
    words = [*command.split(), "--lang", "ru"]
    slips = [["--help"], ["--zzz"], ["--lang"], ["--lang", "xx"]]
    printed = "".join("".join(cli(*words, *slip)[1:]) for slip in slips)
    english = (
        r"\b(usage|options?|arguments?|show|this|invalid|choose|expected one|error|the|FILE)\b"
    )
    assert re.findall(english, printed) == []
    assert "вызов:" in printed


def test_the_systems_reasons_are_russian():
    Path("file").touch()
    out = Repl("ru")("сохранить нет/а", "сохранить file/а", "восстановить нет", "модель б3-34")
    assert re.findall("[A-Za-z]+", out) == ["file"]


def test_both_words_for_loading_take_a_program_or_a_session():
    repl = Repl("ru")
    assert "Загружено" in repl("загрузить cat")
    assert "Загружено" in repl("открыть посадка")
    assert "восстановлен" in repl("сохранить с", "загрузить с")
    assert "56 шагов" in repl("открыть с")
    assert "Партия 1 из 2" in repl("матч с другом быки и коровы")


def test_figures_have_a_decimal_comma():
    with using_language("ru"):
        assert format_duration(2.2) == "2,2 с"


def test_no_two_commands_share_a_name():
    names = [name for each in COMMANDS for name in each.names + each.russian]
    assert len(names) == len(set(names))


def test_the_locale_chooses_the_language(monkeypatch):
    assert locale_language() == "en"
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    assert locale_language() == "ru"


def test_there_is_help_on_every_name_of_every_command(repl):
    for command in COMMANDS:
        for name in command.all_names:
            assert command.name in repl(f"help {name}")
