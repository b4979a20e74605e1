"""A line of keys reads the notation of print, and never loses a key in silence."""

from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calcvm import CalcError, Calculator, assemble, compare
from calcvm.asm.keys import parse_keys, read_key_line
from calcvm.asm.program import Program
from calcvm.asm.template import Template


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("12 (запас воды) хП1; 3 (попытки) хП4", "12 П1 3 П4"),
        ("12 хП1 (запас), 3 хП4 (попытки).", "12 П1 3 П4"),
        ("12 хП1 (запас); 3 хП4", "12 П1 3 П4"),
        ("12(запас)хП1", "12 П1"),
        ("1 (0 - легко; 1 - трудно (очень)) хП1", "1 П1"),
        ("К- (ЕГГОГ) ВП хПА", "К- ВП ПА"),
        ("3 В↑ 5 К(+) 6 (+)", "3 ENTER 5 XOR 6 XOR"),
        ("4,5·10^3 хП2", "4.5e3 П2"),
        ("4,5*10^-3 хП2", "4.5e-3 П2"),
        ("−4,5×10⁻³ хП2", "-4.5e-3 П2"),
        ("1 П1 4,5 × 10^(-3) хП2", "1 П1 4.5e-3 П2"),
        ("2х10¹².", "2e12"),
        ("10^7 хП2", "1e7 П2"),
        ("2 В↑ 3 × 10^2 +", "2 ENTER 3 * 1e2 +"),
        ("2.5-01 хП1", "2.5e-01 П1"),
        ("-2,5 -12 хП1", "-2.5e-12 П1"),
        ("1-03 хП1", "1e-03 П1"),
        ("2.5 03 хП1", "2.5e03 П1"),
        ("2.5       12 хП1", "2.5e12 П1"),
        ("1.2345678 12 хП1", "1.2345678e12 П1"),
        ("25 -> хП5", "25 П5"),
        ("1 П1 25→хП5; 3 => STO 6", "1 П1 25 П5 3 П6"),
        ("25 (вода) → x→П 5", "25 П5"),
        ("1 В↑ 2 F → П5", "1 ENTER 2 ROLL П5"),
        ("1 В↑ 2 → +", "1 ENTER 2 ROLL +"),
        ("1 0 STO 1 GTO 2 5", "10 STO 1 GTO 25"),
    ],
)
def test_the_notation_of_print_gives_the_plain_keys_and_no_warning(printed, plain):
    line = read_key_line(printed)
    assert list(line.keys) == parse_keys(plain)
    assert line.warnings == ()


@pytest.mark.parametrize(
    "remark",
    [
        "store it",
        "STORE IT",
        "store in x",
        "ok",
        "да",
        "то же",
        "my total",
        "x is 5",
        "x=5",
        "10%",
        "e.g. 5",
        "the first term; see above",
        "(first term)",
        "sin of the angle",
        "...",
    ],
)
def test_a_plain_remark_after_a_semicolon_is_skipped_with_no_warning(remark):
    for keys in ("5 STO 1", "4 STO 0; 5 STO 1"):
        assert read_key_line(f"{keys}; {remark}") == read_key_line(keys)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("15 хП2; любое число хП5; 42 хП8", "любое число хП5"),
        ("15 хп2; любое число хпа.", "любое число хпа"),
        ("15 STO 2; any number STO 5", "any number STO 5"),
        ("15 хП2; 1 хП3 ; любое число хП5", "любое число хП5"),
        ("15 хП2; первый ход; 42 хП8", "первый ход"),
        ("15 хП2; (любое число) хП5", "(любое число)"),
        ("15 хП2; 42 хЛ8", "хЛ8"),
        ("15 хП2; 42 хпж", "хпж"),
        ("15 хП2; 42 STQ 8", "STQ"),
        ("15 хП2; 4О хП8", "4О"),
        ("1-10 хП1", "1-10"),
        ("12 (запас хП1", "(запас"),
        ("K(x) ВП", "K(x)"),
    ],
)
def test_a_line_that_would_lose_a_store_is_refused_whole(line, named):
    calc = Calculator()
    with pytest.raises(CalcError) as error:
        calc.press(line)
    assert named in str(error.value)
    assert calc.state == Calculator().state


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("1 П1 ; 2 П2", "'2 П2' is skipped"),
        ("1 П1; потом В/О С/П", "'потом В/О С/П' is skipped"),
        ("1 П1; любое число хПЖ", "'любое число хПЖ' is skipped"),
        ("1 П1; 5 points", "'5 points' is skipped"),
        ("12 (или 15 хП2) хП1", "'(или 15 хП2)' is taken for an aside"),
        ("2 В↑ (3) +", "'(3)' is taken for an aside"),
        ("0 хП1 (любое число) хП2", "'(любое число)' is taken for an aside"),
        ("0 хП1; (любое число) В↑ 2 × хП2", "'(любое число)' is taken for an aside"),
        ("5 П1; R2=10", "'R2=10' is skipped"),
        ("Fπ -> хП5", "'->' rolls the stack"),
        ("123456789 хП1", "ignores every digit after the eighth"),
        ("12 34 хП1", "will merge '12' and '34'"),
        ("12; 3 хП1", "will merge '12' and '3'"),
        ("2 3 +", "will merge '2' and '3'"),
    ],
)
def test_a_doubtful_line_is_pressed_with_one_warning(line, warning):
    (given,) = read_key_line(line).warnings
    assert warning in given


def test_a_semicolon_with_a_space_before_it_starts_a_remark_even_before_a_store():
    assert parse_keys("1 П1 ; 2 П2") == parse_keys("1 П1")


def test_every_way_in_shows_the_warning(cli, repl):
    keys = "12 34 RTN RS"
    Path("same.calc").write_text("STOP")
    outputs = [
        repl(keys),
        cli("run", "circle", "--keys", keys).err,
        cli("compare", "circle", "--with", "circle", "--keys", keys).out,
        cli("squeeze", "same.calc", "--keys", keys).err,
        cli("verify", "--pairs", 1, "--secret-keys", "{code} 12 RTN RS").err,
        str(assemble(f'STOP\n.test "t"\n.press {keys}\n.expect X = 1').warnings[0]),
    ]
    for output in outputs:
        assert output.count("will merge") == 1, output
    with pytest.warns(UserWarning, match="will merge"):
        Calculator().press("12 34")
    with pytest.warns(UserWarning, match="will merge"):
        compare("circle", "circle", keys)


def test_a_source_whose_remark_has_a_store_still_opens_but_its_test_fails(cli):
    Path("old.calc").write_text('STOP\n.test "t"\n.press 1 RS; then STO 1 has it\n.expect X = 1')
    assert cli("run", "old.calc").status == 0
    assert cli("test", "old.calc").status == 1


@pytest.mark.parametrize("text", ["{n} (speed) STO 1", "{n} -> STO 1", "{n} STO 1; 2 STO 2"])
def test_a_template_in_pieces_gives_the_keys_of_the_whole_line(text):
    before, _, after = Template(text).split_at_fields(["n"], Program())
    assert [*before, 7, *after] == parse_keys(text.format(n=7))


@pytest.mark.parametrize(
    ("value", "number"),
    [("2.5-01", "0.25"), ("-2,5 -03", "-0.0025"), ("1-02", "0.01"), ("2.5 - 1", "1.5")],
)
def test_a_preset_reads_the_indicators_number(repl, value, number):
    repl(f"set R2 = {value}")
    program = assemble(f".set R1 = {value}\nSTOP")
    repl.calc.load(program)
    assert repl.calc["R1"] == Decimal(number)
    assert repl.calc["R2"] == Decimal(number)
    assert program.warnings == []


def test_a_preset_that_may_be_a_difference_subtracts_with_a_warning(repl):
    assert "write 2.5e-10" in repl("set R1 = 2.5-10")
    assert repl.calc["R1"] == Decimal("-7.5")
    assert "write 2.5e-10" in str(assemble(".set R1 = 2.5-10\nSTOP").warnings[0])


@given(
    st.text("0123456789", min_size=1, max_size=9),
    st.sampled_from(["RS", "RTN", "GTO"]),
    st.lists(
        st.sampled_from(["RS", "RTN", "75", "7", "STO", "A", "F", "12", "123456789"]), max_size=4
    ),
)
@settings(max_examples=200)
def test_the_short_cut_for_a_number_and_keys_reads_as_the_parser_does(number, key, words):
    def read(line):
        try:
            return read_key_line(line)
        except CalcError as error:
            return str(error)

    rest = " ".join([key, *words])
    assert read(f"{number} {rest}") == read(
        f" {number} {rest}"
    )  # the space rules out the short cut


def test_two_constants_that_run_together_get_a_warning():
    program = assemble(".const price = 20\n.const count = 30")
    [warning] = read_key_line("price count +", program).warnings
    assert "will merge 'price' and 'count'" in warning


def test_a_label_whose_address_has_no_keys_is_refused():
    program = assemble("NOP " * 152 + "\nfar: 7 STOP", model="draft")
    with pytest.raises(CalcError, match="no keys give the address F2"):
        parse_keys("GTO far", program)
