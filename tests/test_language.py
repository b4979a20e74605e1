import ast
import re
import string

import polib
import pytest
from helpers import ROOT, Repl

from calcvm.language import from_locale, singular_and_plural, speaking, tr
from calcvm.logika.rules import score
from calcvm.repl.commands import COMMANDS

CALLS = [
    (path.name, node)
    for path in ROOT.glob("calcvm/**/*.py")
    for node in ast.walk(ast.parse(path.read_bytes()))
    if isinstance(node, ast.Call)
]


def called(node):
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
    tellers = ("say", "complain", "announce", "error", "warn", "caution", "pause", "flag", "number")
    found = []
    for file, node in CALLS:
        if called(node) in tellers or re.fullmatch(
            r"(Calc|Move|BadValue|LeftAlone)Error|Trap", called(node)
        ):
            for argument in node.args:
                parts = argument.values if isinstance(argument, ast.JoinedStr) else [argument]
                texts = [part.value for part in parts if isinstance(part, ast.Constant)]
                if re.search(r"[a-z]{2} [a-z]{2}", " | ".join(map(str, texts))):
                    found.append(f"{file}:{node.lineno}")
    assert found == []


def test_plurals():
    with speaking("ru"):
        forms = [tr("{count:step|steps}", count=n).split()[-1] for n in (1, 2, 5, 11, 21, 22, 112)]
    assert forms == ["шаг", "шага", "шагов", "шагов", "шаг", "шага", "шагов"]
    assert [tr("{count:step|steps}", count=n) for n in (1, 2000)] == ["1 step", "2,000 steps"]


def test_a_session_leaves_the_language_as_it_was():
    assert "Память пуста" in Repl("ru")("list")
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
    assert "Аня — 1 ход (с помощью 1 раз). Боря — 15 ходов." in out
    assert re.findall("[A-Za-z]+", out) == []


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
    assert "записал шаг 00 (<paste>:1): x→П 1" in out
    assert repl("продолжить").endswith("[ 25.         ]")
    assert cli("asm", "circle", "--to", "keys", "--lang", "ru").out.startswith("В/О F ПРГ\n")
    assert "нет ни такого файла" in cli("asm", "lost", "--lang", "ru").err


@pytest.mark.parametrize("name", ["logika", "breaker", "cat"])
def test_keys_in_russian_enter_the_program(cli, calculator, name):
    calculator.press(cli("asm", name, "--to", "keys", "--lang", "ru").out)
    assert calculator.as_dict()["memory"].split() == cli("asm", name).out.split()


def test_no_two_commands_share_a_name():
    names = [name for each in COMMANDS for name in each.names + each.russian]
    assert len(names) == len(set(names))


def test_the_locale_chooses_the_language(monkeypatch):
    assert from_locale() == "en"
    monkeypatch.setenv("LC_ALL", "ru_RU.UTF-8")
    assert from_locale() == "ru"
