"""The `setup` command presses a description's set-up, and says what it leaves."""

import random
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import DATA, Repl, run_process

from calcvm import CalcError, Calculator
from calcvm.asm.keys import read_key_line

PAGE = str(DATA / "listings/setup/page.txt")
LISTING = "00 ИП1\n01 С/П\n"


def loaded_with(description):
    """Return a session that has loaded a listing with this description."""
    Path("game.txt").write_text(LISTING, "utf-8")
    Path("game.md").write_text(description, "utf-8")
    repl = Repl()
    repl("load game.txt")
    return repl


def registers_of(calc):
    """Return the memory registers that are not zero, like "R1=12 R2=40"."""
    names = [f"R{index:X}" for index in range(15)]
    return " ".join(f"{name}={calc[name].normalize():f}" for name in names if calc[name])


def test_the_page_is_set_up_through_a_pipe():
    out = run_process(PAGE, text="setup\n0.5\nregisters\nangle\n").stdout
    assert "Караван идёт через пустыню" in out
    assert "**" not in out
    assert "Set: R1 = 12, R2 = 40, R6 = 0.5, RA = C.AAA8CC0e+06." in out
    assert out.count("The angle switch is at deg.") == 2


@pytest.mark.slow
def test_the_page_is_set_up_in_a_terminal(open_terminal):
    terminal = open_terminal(PAGE).wait_for_pane("Караван")
    terminal.type("setup", then="число от 0 до 1 хП6': type")
    terminal.type("0.5", then="R1 = 12, R2 = 40, R6 = 0.5, RA = C.AAA8CC0e+06")
    terminal.wait_for("▸Г◂")


def test_the_page_is_set_up_by_mouse(open_screen):
    screen = open_screen(PAGE).wait_for_pane("Караван")
    screen.choose("setup")
    screen.wait_for("type the number")
    screen.press("5 ВП 1 /−/ С/П")
    screen.wait_for("R6 = 0.5, RA = C.AAA8CC0e+06")
    screen.wait_for("▸Г◂")


@pytest.mark.parametrize(
    ("description", "registers"),
    [
        ("Регистры: 5 хП1, 6 хП2. Потом 7 хП3.", "R1=5 R2=6 R3=7"),
        ("## Регистры\n1. Топливо: 400 хПД\n2. вода - 3 хП1", "R1=3 RD=400"),
        ("- 5 хП1 - топливо, 6 хП2 - вода", "R1=5 R2=6"),
        ("Введите 2 хП1 хП2; Fx² хП3", "R1=2 R2=2 R3=4"),
        ("### Исходные данные\nR1=5, Р2 = -0,5; 7 → RG3", "R1=5 R2=-0.5 R3=7"),
        ("- 4,5·10<sup>3</sup> хП1; 2.5-01 хП2; 25 → хП3", "R1=4500 R2=0.25 R3=25"),
        ("5 хП1 В/О С/П", "R1=5"),
        ("5 хП1\n\nХод: 3 хП2 С/П\n\nПример: 9 хП1", "R1=5"),
        ("Например, 9 хП4.\n\n## Регистры\n- 5 хП1\n\nЧтобы сдаться, 1 хП1.", "R1=5"),
        ("## Регистры\n- R1 - счёт\n\n## Игра\nПеред игрой: 5 хП1", "R1=5"),
        ("5 П1 F x²; П2 sqrt; П3", "R1=5 R2=25 R3=5"),
        ("Registers: R1 = 5 * 10^3; R2=5,R3=6; П4 = 100 000", "R1=5000 R2=5 R3=6 R4=100000"),
        ("Switch to radians, then type 7 П3; БП 01", "R3=7"),
        ("5 П1\n\n6 П2, С/П", "R1=5"),
        ("5 — П1; 6 в П2; П3 = 7; П4 — 8, хП5: 9; R6 ← 1", "R1=5 R2=6 R3=7 R4=8 R5=9 R6=1"),
        ("| Что | Ввод |\n|-|-|\n| вес | 9,5 хП1 |\n| R2 | 3 |", "R1=9.5 R2=3"),
        ("Перед началом игры введите 15 хП1, 400\nхП2 и 8 хП3.", "R1=15 R2=400 R3=8"),
        ("**Регистры**\n5 хП1\nа) 6 хП2; высота = 10 хП3", "R1=5 R2=6 R3=10"),
        ("- 5 хП1\n\nЧтобы сдаться, наберите 99 хП7 БП 50 С/П.", "R1=5"),
        ("Set-up: 5 STO 1; then 6 STO 2", "R1=5 R2=6"),
    ],
)
def test_plain_numbers_are_stored_with_no_question(description, registers):
    repl = loaded_with(description)
    repl("setup")
    assert repl.question is None
    assert registers_of(repl.calc) == registers
    assert repl.calc.state.steps == 0
    assert repl.calc.state.pc == 0


@pytest.mark.parametrize(
    ("clause", "registers"),
    [
        ("число от 0 до 1 хП2", "R2=3"),
        ("(любое число) хП2", "R2=3"),
        ("ваше число: хП2", "R2=3"),
        ("число, не равное 0 хП2", "R2=3"),
        ("0 или 1 хП2", "R2=3"),
        ("1-9 хП2", "R2=3"),
        ("0,ХХХХ хП2", "R2=3"),
        ("0,XXXX П2", "R2=3"),
        ("0,... (любые цифры) хП2", "R2=3"),
        ("10 - 50 (ставка) хП2", "R2=3"),
        ("1 ÷ 9 хП2", "R2=3"),
        ("5 - хП2", "R2=3"),
        ("уровень: 1, 2, 3 хП2", "R2=3"),
        ("(число от 0 до 1) В↑ 10 × хП2", "R2=30"),
        ("N хП2", "R2=3"),
        ("x хП2", "R2=3"),
        ("возраст Fx² хП2", "R2=9"),
        ("10 В↑ ваше число - хП2", "R2=7"),
        ("10 В↑ ваше число × хП2", "R2=30"),
    ],
)
def test_words_in_place_of_a_number_are_asked_about(clause, registers):
    repl = loaded_with(f"- 1 хП1; {clause}; 4 хП4")
    assert f"'{clause}': type the number" in repl("setup")
    repl("3")
    assert registers_of(repl.calc) == f"R1=1 {registers} R4=4"


@pytest.mark.parametrize(
    "clause",
    [
        "5 Fsim хП2",
        "4О хП2",
        "5 хПЖ",
        "5 хП2 6 хПЖ",
        "5 С/П хП2",
        "5 ПП хП2",
        "3 хП2 - хП3",
        "хП2 это 5",
        "R2=R3=3",
        "K хП2",
        "F ПРГ 5 хП2",
    ],
)
def test_a_clause_that_cannot_be_read_is_named_and_no_part_is_pressed(clause):
    repl = loaded_with(f"- 1 хП1; {clause}; 4 хП4")
    assert f"Not read: '{clause}'" in repl("setup")
    assert registers_of(repl.calc) == "R1=1 R4=4"
    assert bytes(repl.calc.state.memory).rstrip(b"\0") == b"\x61\x50"


@pytest.mark.parametrize("answer", ["no", "", "quit"])
def test_what_depends_on_a_skipped_number_is_skipped_too(answer):
    repl = loaded_with("- 1 хП1; число хП2; 2 + хП3; 4 хП4; Пх2 Fx² хП5")
    said = repl("setup", answer)
    assert registers_of(repl.calc) == "R1=1 R4=4"
    assert said.count("Not pressed") == 3


@pytest.mark.parametrize("clauses", ["5 Fsim хП3; ИП3 хП2", "7 хЛ8; В/О; хП2"])
def test_what_depends_on_an_unreadable_clause_is_skipped(clauses):
    repl = loaded_with(f"- 1 хП1; {clauses}")
    assert "since it needs what was skipped" in repl("setup")
    assert registers_of(repl.calc) == "R1=1"


@pytest.mark.parametrize(
    "answer", ["много", "5 С/П", "5 хП7", "5 # mine", "STO", "RTN", "5 K", "+"]
)
def test_an_answer_that_is_no_number_is_asked_for_again(answer):
    repl = loaded_with("число хП2")
    assert "is not a number" in repl("setup", answer)
    repl("0,5")
    assert registers_of(repl.calc) == "R2=0.5"


@pytest.mark.parametrize("keys", ["F ПРГ", "F", "x→П", "БП 1", "12", "1 ВП 2", "К-"])
def test_setup_works_from_any_state_of_the_keyboard(keys):
    repl = loaded_with("5 хП1")
    repl(keys, "setup")
    assert registers_of(repl.calc) == "R1=5"
    assert bytes(repl.calc.state.memory).rstrip(b"\0") == b"\x61\x50"


@pytest.mark.parametrize(
    ("text", "angle"),
    [
        ('**Р-ГРД-Г** ⇒ "Г".', "deg"),
        ("P–ГРД–Г: ГРД", "grad"),
        ("5 хП1; переключатель в положение «Г».", "deg"),
        ("Set the switch to degrees.", "deg"),
        ("5 хП1\n\nПереключатель Р-ГРД-Г: Г - вверх; ГРД - вниз.", "rad"),
        ("5 хП1\n\nР-ГРД-Г в любом положении. Автор Г. Иванов", "rad"),
        ("5 П1\n\nНе ставьте переключатель в положение Г!", "rad"),
        ("5 П1 переключатель в крайнем правом\nположении", "deg"),
        ("Р-ГРД-Г в положение Г, 5 П1", "deg"),
    ],
)
def test_the_switch_is_set_if_one_position_is_named(text, angle):
    repl = loaded_with(text)
    repl("setup")
    assert repl.calc.angle == angle


def test_a_line_that_names_no_clear_position_is_reported():
    said = loaded_with("- 5 хП1\n\nПереключатель на «Г» (не на «Р»!).")("setup")
    assert "Not read: 'Переключатель на «Г»" in said


def test_a_number_in_groups_of_digits_gets_no_warning():
    said = loaded_with("- капитал: 10 000 П1")("setup")
    assert "R1 = 10000" in said
    assert "warning" not in said


def test_a_description_cannot_run_a_command():
    repl = loaded_with("## Регистры\n- 1 хП1; save x.json; quit\n- reset\n- export table хП2")
    repl("setup", "2")
    assert not repl.is_over
    assert registers_of(repl.calc) == "R1=1 R2=2"
    assert sorted(path.name for path in Path().iterdir()) == ["game.md", "game.txt"]


def test_setup_names_the_lines_that_it_leaves():
    said = loaded_with("5 хП1 В/О С/П\n\nПример: 9 хП1")("setup")
    assert "Not pressed: 'В/О С/П'" in said
    assert "Not taken for the set-up: 'Пример: 9 хП1'" in said


def test_setup_says_when_there_is_none(repl):
    assert "no program is loaded" in repl("setup")
    assert "no line of the description fills" in repl("load circle", "setup")


# Random set-up lines.

WORDS = ["любое число", "число от 0 до 1", "ваш возраст", "any number", "своё счастливое число"]
ASIDES = ["", "", " (запас воды)", " (от 1 до 9)", " (fuel; in litres)"]
REMARKS = ["", ".", "; вот и всё", "; store it", " # 5 хП0"]
STORES = ["хП{}", "П{}", "x→П {}", "STO {}"]
ANSWER = 7


def random_value(rng):
    """Return keys that give a number, in one of the ways of print, and that number."""
    n = rng.randint(2, 9)
    return rng.choice(
        [
            (f"{n}1", Decimal(f"{n}1")),
            (f"-{n},5", Decimal(f"-{n}.5")),
            (f"{n} /-/", Decimal(-n)),
            (f"{n},5·10^3", Decimal(f"{n}500")),
            (f"{n}×10⁻²", Decimal(f"0.0{n}")),
            (f"{n}.5-01", Decimal(f"0.{n}5")),
            (f"{n} ВП 2", Decimal(100 * n)),
            (f"{n} В↑ 3 +", Decimal(n + 3)),
            (f"{n} Fx²", Decimal(n * n)),
            (f"{n}0 ->", Decimal(10 * n)),
            (rng.choice(WORDS), Decimal(ANSWER)),
        ]
    )


def misprint(clause, rng):
    """Return the clause with a wrong letter in one word that is outside its aside."""
    words = clause.split(" ")
    last_of_aside = max((i for i, word in enumerate(words) if ")" in word), default=0)
    first_of_aside = min((i for i, word in enumerate(words) if "(" in word), default=1)
    index = rng.choice([i for i in range(len(words)) if not first_of_aside <= i <= last_of_aside])
    place = rng.randrange(len(words[index]))
    words[index] = words[index][:place] + rng.choice("ЖЩQ") + words[index][place + 1 :]
    return " ".join(words)


def random_line(rng, misprint_chance=0.5):
    """Return a set-up line, and for each of its clauses the text, the register and the value."""
    stores = []
    for register in rng.sample("123456789AB", rng.randint(1, 5)):
        keys, value = random_value(rng)
        store = rng.choice(STORES).format(register)
        stores.append([f"{keys}{rng.choice(ASIDES)} {store}", f"R{register}", value])
    if rng.random() < misprint_chance:
        damaged = rng.choice(stores)
        damaged[0] = misprint(damaged[0], rng)
    return "; ".join(text for text, _, _ in stores) + rng.choice(REMARKS), stores


def test_a_random_line_of_keys_makes_every_store_or_has_a_message():
    rng = random.Random(1)
    clean_lines = 0
    for _ in range(500):
        line, stores = random_line(rng)
        try:
            key_line = read_key_line(line)
        except CalcError:
            continue
        calc = Calculator()
        calc.line_up(key_line.keys)
        calc.resume()
        clean_lines += not key_line.warnings
        for text, register, value in stores:
            is_named = any(text in warning for warning in key_line.warnings)
            assert calc[register] == value or (is_named and calc[register] == 0), line
    assert clean_lines > 150


def test_a_random_line_with_numbers_and_no_misprint_gives_no_message():
    rng = random.Random(3)
    lines = [random_line(rng, misprint_chance=0)[0] for _ in range(300)]
    for line in lines:
        if not any(words in line for words in WORDS):
            assert read_key_line(line).warnings == (), line


@pytest.mark.slow
def test_a_random_setup_makes_every_store_or_names_it():
    rng = random.Random(2)
    made = 0
    for _ in range(150):
        line, stores = random_line(rng)
        repl = loaded_with(f"### Регистры\n- 1 хПЕ; {line.partition(' #')[0]}")
        said = repl("setup")
        while repl.question:
            said += "\n" + repl(str(ANSWER))
        messages = said.partition("\n")[2]  # the first line only shows the set-up
        for text, register, value in stores:
            is_named = text in messages
            assert repl.calc[register] == value or is_named, line
            made += repl.calc[register] == value
    assert made > 300
