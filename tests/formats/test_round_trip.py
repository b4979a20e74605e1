"""Whatever a program declares survives `export`, a saved session and `--to source`."""

import random
from dataclasses import fields
from pathlib import Path

import pytest
from helpers import Repl

from calcvm import Program, read_program
from calcvm.asm.parser import DIRECTIVE_EXAMPLES
from calcvm.files import bundled_programs

# These hold only where things stood in the text, what it parsed to, and the warnings about it.
FIELDS_OF_THE_TEXT = {"name", "places", "items", "lines", "statements", "warnings"}
DECLARED_FIELDS = [each.name for each in fields(Program) if each.name not in FIELDS_OF_THE_TEXT]
WORDS = ["a", "peg", "ход", "counts", "twice;", "С/П", "indicator.", "2.5"]
PLAIN_CODE = ["SIN", "+", "SWAP", "RCL total", "STO 3", "ENTER 12 *", "RCL 2 limit +"]


def random_paragraph(rng):
    """Return comment lines that read as one paragraph, since all but the last are long."""
    lengths = [*[30] * rng.randrange(3), rng.randrange(1, 4)]
    return ["; " + " ".join(rng.choices(WORDS, k=length)) for length in lengths]


def random_source(rng):
    """Return a source with every directive, and write the file that it includes."""
    Path("part.inc").write_text(f".const limit = {rng.randrange(1, 999)}\n.reg spare = 5\n")
    lines = [*random_paragraph(rng), *random_paragraph(rng), ";", ";   RTN RS  starts it"]
    lines += [
        f".model {rng.choice(['b3-34', 'draft'])}",
        f".game {rng.choice(['logika', 'mastermind'])} draw ; allow invalid",
        f".speed {rng.choice(['real', '2.5', '1234.5678'])}",
        '.include "part.inc"',
        f".const half = {rng.randrange(99)} / 2",
        f".reg total = {rng.randrange(4)}",
        ".reg other = 5 ; allow shared",
        f".array cells = {rng.choice('89A')}..C",
        ".keep routine",
        f".set R6 = {rng.choice(['0', '-2.5e3', 'half', '8.CE00000e+00'])}",
        f".set R7 = {rng.randrange(1, 10**8)}",
        "NOP NOP",
        ".at 02",
        "top: again: " + " ".join(rng.choices(PLAIN_CODE, k=rng.randrange(1, 8))),
        "KRCL 7 ; allow array",
        f".byte {rng.choice(['4F', '1F', '2B'])}",
        "GSB routine JZ top STOP",
        "draw: 1 NOP . 2 STOP ; allow x2 and merge",
        "routine: COS RTN",
        "last:",
        '.test "it counts; twice"',
        f".for n = 1..{rng.randrange(2, 9)}",
        ".angle deg",
        f".seed {rng.randrange(99)}",
        ".limit 5000",
        ".press {n} STO total GTO again RS",
        ".expect total = n * half within 0.5",
    ]
    return "\n".join(lines)


def declarations(program):
    """Return the declared fields, without the places in them or any label that a writer made up."""
    found = {name: getattr(program, name) for name in DECLARED_FIELDS}
    found["setup"] = program.presets
    found["tests"] = [(test.name, len(test.lines), test.ranges) for test in program.tests]
    found["labels"] = {name: step for name, step in program.labels.items() if name != "start"}
    return found


def by_export(path, cli):
    Repl()(f"load {path}", "export copy.calc")
    return "copy.calc"


def by_session(path, cli):
    Repl()(f"load {path}", "save copy.json")
    return "copy.json"


def by_source(path, cli):
    assert cli("asm", path, "--to", "source", "-o", "copy.calc").status == 0
    return "copy.calc"


def by_all_three(path, cli):
    Repl()(f"restore {by_session(path, cli)}", "export exported.calc")
    return by_source("exported.calc", cli)


WAYS = [by_export, by_session, by_source, by_all_three]


def test_the_random_programs_have_every_directive_and_fill_every_field():
    source = random_source(random.Random(0))
    Path("mine.calc").write_text(source, "utf-8")
    assert [word for word in DIRECTIVE_EXAMPLES if f"\n{word} " not in source] == []
    found, defaults = declarations(read_program("mine.calc")), declarations(Program())
    assert [name for name in DECLARED_FIELDS if found[name] == defaults[name]] == []


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("seed", range(8))
def test_every_declaration_and_byte_comes_back(cli, way, seed):
    Path("mine.calc").write_text(random_source(random.Random(seed)), "utf-8")
    original = read_program("mine.calc")
    copy = read_program(way("mine.calc", cli))
    copy.pinned_steps &= original.pinned_steps  # the writer may find more that must not move
    assert declarations(copy) == declarations(original)


@pytest.mark.parametrize("name", bundled_programs())
@pytest.mark.slow
def test_a_bundled_program_comes_back_and_passes_its_tests(cli, name):
    path = by_all_three(name, cli)
    original, copy = read_program(name), read_program(path)
    assert copy.code == original.code
    assert copy.about == original.about
    assert copy.warnings == []
    assert cli("test", path).status == 0


@pytest.mark.slow
def test_an_exported_game_passes_verify(cli):
    assert cli("verify", by_export("logika-fast", cli), "--pairs", "50").status == 0


def test_a_table_warns_that_it_loses_directives(repl):
    assert "only a .calc file keeps" in repl("load cat", "export cat.txt")


@pytest.mark.parametrize("word", ["word", "слово", '"\\\\'])
@pytest.mark.slow
def test_a_game_with_a_huge_description_is_saved_exported_and_opened(repl, word):
    comment = f"; {' '.join([word] * 15)}\n" * (900_000 // (15 * len(word) + 17))
    source = comment + bundled_programs()["logika"].read_text("utf-8")
    Path("mine.calc").write_bytes(source.encode("cp1251", "replace"))
    repl("play mine.calc", "11223", "save game.json", "peek", "export copy.calc")
    assert "Restored" in Repl()("restore game.json")
    assert read_program("game.json").about == read_program("mine.calc").about
    assert read_program("copy.calc").code == read_program("logika").code


def test_a_session_that_could_not_be_opened_is_not_saved(repl, monkeypatch):
    monkeypatch.setattr("calcvm.files.MAX_SESSION_BYTES", 5_000)
    assert "too large" in repl("load logika", "save work.json")
    assert not Path("work.json").exists()


@pytest.mark.parametrize(
    "source",
    [
        ".const start = 3\n.const start_ = 4\nPI STOP",
        ".array at03 = 7..9\nPI JZ stop\nstop: STOP",
        '.keep in\nGTO in\n.byte 53\nin: PI STOP\n.test "t"\n.press GTO in RS\n.expect X > 3',
        'CX 1\na1: 2 STOP\n.test "t"\n.press GTO a1 RS\n.expect X = 2',
    ],
)
@pytest.mark.parametrize("way", [by_export, by_source])
def test_awkward_names_and_labels_come_back(cli, way, source):
    Path("mine.calc").write_text(source)
    original = read_program("mine.calc")
    copy = read_program(way("mine.calc", cli))
    assert copy.code == original.code
    assert copy.test_lines == original.test_lines


@pytest.mark.parametrize("command", ["export copy.calc", "save copy.json"])
@pytest.mark.parametrize("seed", range(8))
def test_every_declaration_survives_a_keyed_edit(repl, command, seed):
    rng = random.Random(seed)
    Path("mine.calc").write_text(random_source(rng), "utf-8")
    original = read_program("mine.calc")
    step = rng.randrange(len(original.code) + 2)
    keys = rng.choice(["TAN", "7", "GTO 03", "RTN"])
    assert "warning" not in repl("load mine.calc", f"GTO {step:02} F EE {keys} F CHS", command)
    copy = read_program(command.split()[1])
    assert copy.code.rstrip(b"\0") == repl.code_in_memory
    found, wanted = declarations(copy), declarations(original)
    assert wanted.pop("labels").items() <= found["labels"].items()
    for name in wanted.keys() - {"code", "pinned_steps", "allow_remarks", "free_steps"}:
        assert found[name] == wanted[name]


@pytest.mark.parametrize("start", [".speed 5", ".model b3-34\n.reg n = 1", "; Mine.", "top:"])
def test_export_warns_when_another_program_has_been_keyed_over_the_loaded_one(repl, start):
    Path("mine.calc").write_text(f"{start}\nSIN COS STOP")
    assert "another program" in repl("load mine.calc", "F EE 1 2 + F CHS", "export copy.calc")
    assert read_program("copy.calc").speed is None


@pytest.mark.parametrize("address", ["03", "99", "A4"])
@pytest.mark.parametrize("step", range(8))
def test_a_jump_may_be_keyed_over_any_step(repl, step, address):
    Path("mine.calc").write_text("SIN\none: 12\ntwo: 3 +\nthree: 45 *\nfour: 6 COS STOP")
    repl("load mine.calc", f"GTO {step:02} F EE GTO {address} F CHS", "export copy.calc")
    assert read_program("copy.calc").code == repl.code_in_memory


def test_export_warns_of_a_preset_that_has_changed(repl):
    Path("mine.calc").write_text(".set R1 = 5\n.set R2 = 6\nRCL 1 STOP")
    assert "warning: R1: the file has" in repl("load mine.calc", "7 STO 1", "export copy.calc")


def test_source_that_could_not_be_read_again_is_not_written(cli):
    long_test = f'.test "{"t" * 600_000}"\n.press RS\n.expect X = 0\n'
    Path("part.inc").write_text(long_test.replace("tt", "uu"))
    Path("mine.calc").write_text(f'STOP\n{long_test}.include "part.inc"')
    run = cli("asm", "mine.calc", "--to", "source", "-o", "copy.calc")
    assert "the source is too large" in run.err
    assert not Path("copy.calc").exists()


@pytest.mark.parametrize(
    ("declaration", "is_kept"),
    [
        (".reg n = 1", True),
        (".reg n = E", False),
        (".array cells = C..E", False),
        ('.test "t"\n.press RS\n.expect RE = 0', False),
    ],
)
@pytest.mark.parametrize("command", ["export copy.calc", "save copy.json"])
def test_a_program_that_is_moved_to_a_b3_34_is_written_so_that_it_loads(
    repl, cli, command, declaration, is_kept
):
    Path("mine.calc").write_text(f"; Mine.\nSIN STOP\n{declaration}")
    output = repl("load mine.calc", "5 STO E", "model b3-34", command)
    assert cli("asm", command.split()[1], "--to", "source", "-o", "last.calc").status == 0
    copy = read_program("last.calc")
    assert copy.code == repl.code_in_memory
    assert (copy.about == "Mine.") == is_kept
    assert ("names RE" in output) == (command.startswith("export") and not is_kept)
