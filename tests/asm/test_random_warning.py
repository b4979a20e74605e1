"""The warning that a program will draw the same few numbers for ever on the device."""

from collections import Counter

import pytest
from dice_programs import (
    FEW,
    MANY,
    SHAPES,
    DiceProgram,
    dice_program,
    generate,
    is_warned,
    long_play,
    outcome,
    variety,
)
from helpers import DATA, ROOT

from calcvm import Calculator, assemble

PIG = (DATA / "checks/pig.calc").read_text()
FACE = "6 * INT 1 + STO 1"
SHORT_PLAY = 240  # draws: enough to tell a few numbers from many

# A source, the keys that start it, and those that the player goes on with.
REPEATING = {
    "a typed number of faces": ("ENTER RANDOM * INT 1 + STOP", "100 RS", ["100 RTN RS"]),
    "a stored number of faces": ("STO 1 RANDOM RCL 1 * INT 1 + STOP", "6 RS", ["6 RTN RS"]),
    "a fixed stake": (
        "1000 STO 1\nbet: RCL 1 STOP STO 2 RANDOM 2 * INT JZ win RCL 1 RCL 2 - STO 1 GTO bet\n"
        "win: RCL 1 RCL 2 + STO 1 GTO bet",
        "RS",
        ["10 RS"],
    ),
    "pig": (PIG, "RTN RS", ["1 RS"]),
    "a coin by SIGN": ("top: RANDOM 0.5 - SIGN STOP GTO top", "RS", ["RS"]),
    "a preset": (f".set R2 = 0.1234567\ntop: RCL 2 ENTER RANDOM {FACE} STOP GTO top", "RS", ["RS"]),
    "a seed that never changes": (
        f"STO 9\ntop: RCL 9 ENTER RANDOM {FACE} STOP GTO top",
        "1984 RS",
        ["RS"],
    ),
    "the last face": (f"top: RCL 1 ENTER RANDOM {FACE} STOP GTO top", "RS", ["RS"]),
    "a counter only in X": (f"top: RCL 4 1 + STO 4 CX RCL 4 RANDOM {FACE} GTO top", "RS", []),
    "a loop's own counter": (
        f"10 STO 0\ntop: RCL 0 ENTER RANDOM {FACE} L0 top STOP",
        "RS",
        ["RTN RS"],
    ),
    "a stirring that is reset for each throw": (
        f"CX STO 4 STO 9 KRCL 4 RCL 4 RCL 9 + ENTER RANDOM STO 9 {FACE} STOP",
        "RS",
        ["RTN RS"],
    ),
    "a new secret after each win": (
        "new: RANDOM 3 * INT STO 1\nask: CX STOP RCL 1 - JNZ ask GTO new",
        "RS",
        ["0 RS", "1 RS", "2 RS"],
    ),
    "a long wait between throws": (
        f"top: RANDOM {FACE} 120 STO 0\nwait: L0 wait GTO top",
        "RS",
        [],
    ),
    "a move of many digits": (
        f"top: STOP ENTER 1234 - JNZ top RANDOM {FACE} GTO top",
        "RS",
        ["1234 RS"],
    ),
    "a return with no call": (f"NOP RANDOM {FACE} STOP RTN", "RS", ["RS"]),
    "an ending above the subroutine": (f"GSB die STOP\ndie: RANDOM {FACE} RTN", "RS", ["RTN RS"]),
    "a program too long for the device": (
        f".model draft\nGTO top {'NOP ' * 110}\ntop: RANDOM {FACE} STOP GTO top",
        "RS",
        ["RS"],
    ),
}
SEEDS = range(1000, 9999, 37)
VARIED = {
    "a counter beside a stake that is unlucky only if it is 6": (
        "top: RCL 3 STOP STO 7 RCL 4 1 + STO 4 RANDOM 6 * RCL 7 * STO 3 GTO top",
        "RS",
        ["10 RS"],
    ),
    "a seed at a prompt": (
        "CX STOP ENTER RANDOM 100 * INT STOP",
        "1984 GTO 02 RS",
        [f"{seed} GTO 02 RS" for seed in SEEDS],
    ),
    "a seed at another entry": (
        "RTN\nnew: ENTER RANDOM 100 * INT STOP",
        "1984 GTO new RS",
        [f"{seed} GTO new RS" for seed in SEEDS],
    ),
    "a seed for each throw": (
        "top: STOP ENTER RANDOM 6 * INT 1 + GTO top",
        "RS",
        [f"{seed} RS" for seed in SEEDS],
    ),
    "a seed that a subroutine asks for": (
        f"top: GSB ask RCL 9 ENTER RANDOM {FACE} GTO top\nask: STOP STO 9 RTN",
        "RS",
        [f"{seed} RS" for seed in SEEDS],
    ),
    "nothing overwrites the hidden number": ("top: CX ENTER RANDOM STOP GTO top", "RS", ["RS"]),
    "rounding by addition": ("top: RANDOM 6 * 1e7 + 1e7 - STOP GTO top", "RS", ["RS"]),
    "a seed for each game": (
        f"STO 9 RCL 9 ENTER RANDOM {FACE} STOP",
        "1984 RS",
        [f"{seed} RTN RS" for seed in SEEDS],
    ),
    "a seed straight from the keyboard": (
        f"ENTER RANDOM {FACE} STOP",
        "1984 RS",
        [f"{seed} RTN RS" for seed in SEEDS],
    ),
    "stirring far from the draw": (
        f"top: GSB stir {'NOP ' * 9} RANDOM STO 9 {FACE} STOP GTO top\n"
        "stir: KRCL 4 RCL 4 RCL 9 + ENTER RTN",
        "RS",
        ["RS"],
    ),
    "a set-up at another entry": (
        f"CX STO 4 STO 9 STOP GTO 00\nroll: KRCL 4 RCL 4 RCL 9 + ENTER RANDOM STO 9 {FACE} STOP",
        "RS",
        ["GTO roll RS"],
    ),
}


def least_variety(source, opening, moves):
    return min(map(variety, long_play(DiceProgram("", source, opening, moves), SHORT_PLAY)))


def cured(source):
    """Return the source with each RANDOM replaced by the code in the warning's hint."""
    hint = next(warning.hint for warning in assemble(source).warnings if "stir" in warning.hint)
    cure = hint.partition(": ")[2].partition(",")[0]
    names = "" if ".reg seed" in source else ".reg count = D\n.reg seed = E\n"
    return names + source.replace("RANDOM", cure)


@pytest.mark.parametrize("name", REPEATING)
@pytest.mark.slow
def test_a_program_that_repeats_on_the_device_is_warned(name):
    assert least_variety(*REPEATING[name]) <= FEW
    assert is_warned(REPEATING[name][0])


@pytest.mark.parametrize("name", VARIED)
@pytest.mark.slow
def test_a_program_that_varies_on_the_device_is_not_warned(name):
    assert least_variety(*VARIED[name]) >= MANY
    assert not is_warned(VARIED[name][0])


@pytest.mark.parametrize("name", ["dice", "cat"])
def test_the_bundled_games_of_chance_get_no_warning(name):
    assert assemble((ROOT / f"programs/{name}.calc").read_text()).warnings == []


def test_the_warning_is_at_the_draw():
    (warning,) = assemble(PIG).warnings
    assert "RANDOM" in PIG.splitlines()[warning.line - 1]


def test_the_warning_says_when_it_takes_a_repeated_move():
    (warning,) = assemble("ENTER RANDOM * INT 1 + STOP").warnings
    assert warning.message.endswith("if the user keeps typing the same one")


def test_only_the_draw_that_repeats_is_warned():
    stirred = "top: KRCL 4 RCL 4 RCL 9 + ENTER RANDOM STO 9 6 * 1 + INT STO 1\n"
    (warning,) = assemble(f"{stirred}RCL 1 ENTER RANDOM {FACE} STOP GTO top").warnings
    assert warning.line == 2


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.slow
def test_a_plain_die_is_warned_in_any_loop_and_the_hint_silences_that(shape):
    game = dice_program(shape, f"RANDOM {FACE}", f"RANDOM {FACE}")
    assert is_warned(game.source)
    assert not is_warned(cured(game.source))


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_the_hint_makes_a_fair_die_on_the_device_in_any_loop(shape):
    game = dice_program(shape, f"RANDOM {FACE}", f"RANDOM {FACE}")
    for draws in long_play(game._replace(source=cured(game.source)), draws=1200):
        faces = Counter(int(6 * draw) for draw in draws)
        assert min(faces[face] for face in range(6)) > len(draws) / 6 * 0.7


def test_the_hint_says_what_its_code_does_to_the_stack():
    (warning,) = assemble("top: RANDOM 6 * 1 + INT STOP GTO top").warnings
    assert "pushes X and Y up to Z and T" in warning.hint

    calc = Calculator()
    calc.load(assemble(cured("top: RANDOM STOP INT CX ENTER GTO top")))
    calc.press("22 ENTER 11 RTN RS")
    assert calc["Z"] == 11
    assert calc["T"] == 22


def test_the_hint_cures_pig_on_the_device():
    assert least_variety(cured(PIG), "RTN RS", ["1 RS"]) >= MANY
    assert assemble(cured(PIG)).warnings == []


@pytest.mark.parametrize(
    "source", ["RANDOM", "top: GTO top RANDOM", "RANDOM ERROR", "RANDOM JZ 99"]
)
def test_a_broken_program_with_a_draw_still_assembles(source):
    assert assemble(source).code


@pytest.mark.slow
def test_the_warning_agrees_with_long_play_of_generated_programs():
    results = [(outcome(game), game.shape) for game in map(generate, range(60))]
    outcomes = Counter(result for result, _ in results)
    assert outcomes["false alarm"] == 0
    # The trial's wrong passwords stir a key that right ones do not, and it types a seed at
    # `STOP ENTER RANDOM`, where this player only presses RS.
    assert [shape for result, shape in results if result == "missed"] == ["password", "stop before"]
    assert outcomes["caught"] >= 20
    assert outcomes["rightly quiet"] >= 20
