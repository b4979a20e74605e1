"""A line of the story that starts with a zero is no step, but a second step 00 is an error."""

import pytest

from calcvm import SourceError
from calcvm.formats.reader import read_text

KEYS = ["П3", "Fx2", "ИП3", "+", "С/П"]
CODE = bytes.fromhex("43 22 63 10 50")


def one_to_a_line(row_format):
    return "\n".join(row_format.format(*row) for row in enumerate(zip(KEYS, CODE, strict=True)))


LISTINGS = [
    one_to_a_line("{0:02}\t{1[0]}"),
    one_to_a_line("{0} {1[0]}"),
    one_to_a_line("{0}\t{1[0]}"),
    one_to_a_line("{0:03}. {1[0]}"),
    one_to_a_line("{0:02} {1[1]:02X}"),
    one_to_a_line("{0:02}  {1[0]}    does a part of the work"),
    one_to_a_line("| {0:02} | {1[1]:02X} | {1[0]} | a remark |"),
    one_to_a_line("{0};{1[0]};a remark"),
    one_to_a_line("{0:02},{1[0]},a remark"),
    one_to_a_line("{1[0]},{0:02}"),
    "00.П3  01.Fx2  02.ИП3  03.+  04.С/П",
    "00.П3  02.ИП3  04.С/П\n01.Fx2  03.+",
    "00: П3 Fx2 ИП3 + С/П",
    "00: П3 Fx2 ИП3\n03: + С/П",
    "00 | П3 | 03 | +\n01 | Fx2 | 04 | С/П\n02 | ИП3",
]
STORIES = [
    "Чтобы начать заново, нажмите\n0 С/П\nи подождите немного.",
    "Сначала наберите\n0 П1\n0 П2\n0 П4\n0 П5\n0 П6\n0 П7\nи начинайте игру.",
    "На индикаторе:\n0 - конец игры\n1 - можно играть дальше\nВот и всё.",
    "На часах будет\n00 минут\nи столько же секунд.",
    "Наберите БП и\n00 С/П\nдля новой игры.",
    "Наберите\n0,5 П1\nи затем\n0 С/П\nдля новой игры.",
]


@pytest.mark.parametrize("listing", LISTINGS)
@pytest.mark.parametrize("story", STORIES)
@pytest.mark.slow
def test_a_story_above_or_below_any_layout(listing, story):
    for parts in ((story, listing), (listing, story), (story, listing, story)):
        assert read_text("\n\n".join(parts)).code == CODE, parts


@pytest.mark.parametrize("listing", LISTINGS)
@pytest.mark.parametrize("line", ["0 С/П", "00 минут"])
def test_a_blank_line_sets_off_a_zero_and_it_gets_a_warning(listing, line):
    for text in (f"Затем\n{line}\n\n{listing}", f"{listing}\n\n{line}"):
        program = read_text(text)
        assert program.code == CODE
        assert any(warning.source == line for warning in program.warnings)


@pytest.mark.parametrize(
    "text",
    [
        "0 С/П\n00 П1\n01 С/П",
        "00 П1\n01 С/П\n0 С/П",
        "00 минут\n00 П1\n01 С/П",
        "00 С/П\n000 П1\n001 С/П",
        "0 П1\n01 С/П",
        "00 | П2 | keep it for a while\nStep | Key | Remark\n00 | П1 | keep\n01 | С/П | stop",
        "00 П1\n01 С/П\nAnother way is\n00. П2 01. П3 02. С/П",
        "00: П1 С/П\nThen\n1. В/О С/П\nand\n0 С/П",
    ],
)
def test_the_listing_is_found_right_beside_other_numbers(text):
    assert read_text(text).code == bytes.fromhex("41 50")


@pytest.mark.parametrize("story", ["", "Нажмите\n0 С/П\nи ждите.\n"])
@pytest.mark.parametrize(
    ("listing", "message"),
    [
        ("00 П1\n00 П2\n01 +\n02 С/П", "step 00 is repeated"),
        ("00 П1\n\n00 П2\n\n01 +\n\n02 С/П", "step 00 is repeated"),
        ("0. П1\n0. П2\n1. +\n2. -\n3. С/П", "step 00 is repeated"),
        ("00 П1\n01 +\n00 С/П", "step 00 is repeated"),
        ("00 П1\n01 +\n\n00 П2\n01 -\n02 С/П", "step 00 is repeated"),
        ("00 Fx?\n00 П2\n01 +\n02 С/П", "step 00 is repeated"),
        ("00 Fx?\n01 +\n02 С/П", "unknown instruction 'Fx\\?'"),
        ("00.Fx? 01.+ 02.С/П", "unknown instruction"),
        ("00 минут\n01 +\n02 С/П", "unknown instruction 'минут'"),
        ("O0 П1\n01 +\n02 С/П", "step 00 is missing"),
        ("01 +\n02 С/П", "step 00 is missing"),
    ],
)
def test_a_damaged_step_zero_is_an_error(story, listing, message):
    if "\n\n01" in listing:  # a blank line after every line
        story = story.replace("\n", "\n\n")
    for text in (story + listing, f"{listing}\n\n{story}"):
        with pytest.raises(SourceError, match=message):
            read_text(text)


def test_source_keeps_its_lines_that_start_with_zero():
    text = "0 STO 1\n0 STO 4\n\n0 STO 2\n1 STO 3"
    assert read_text(text).code == bytes.fromhex("00 41 00 44 00 42 01 43")
