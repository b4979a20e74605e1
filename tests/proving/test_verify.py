"""`calcvm verify`: the faults that it catches, and its options."""

import json
import re
import sys
import textwrap
from pathlib import Path

import pexpect
import pytest
from helpers import DATA, ROOT, arguments_of

from calcvm import read_program
from calcvm.files import bundled_programs

# How repeats-fault.calc is played.
FAULT_OPTIONS = [
    *("--secret-keys", "{1} STO 1 {2} STO 2 {3} STO 3 {4} STO 4 {5} STO 5"),
    *("--guess-keys", "{1} STO A {2} STO B {3} STO C {4} STO D {5} STO E RTN RS"),
    *("--digits", "0-7", "--answer", "21"),
]


def broken(old, new, name="logika"):
    """Write a bundled program with its first `old` changed to `new`; return the file's name."""
    text = bundled_programs()[name].read_text("utf-8")
    assert old in text
    Path("broken.calc").write_text(text.replace(old, new, 1), "utf-8")
    return "broken.calc"


@pytest.mark.slow
def test_a_broken_breaker_is_caught(cli):
    status, out, _ = cli("verify", broken("0.9 /", "1.8 /", "breaker"), "--breaker")
    assert status == 1
    assert "MISMATCH" in out


def test_a_mismatch_comes_with_a_command_that_reproduces_it(cli):
    status, out, _ = cli("verify", broken("-  STO unused", "-  NOP"), "--pairs", 400, "--json")
    mismatch = json.loads(out)["mismatch"]
    assert status == 1
    assert mismatch["secret"] == "11112"
    assert mismatch["guess"] == "11111"
    assert mismatch["expected"] == "4"
    assert mismatch["actual"] == "4.1"
    assert cli(*arguments_of(mismatch["reproduce"])).out.strip() == "4.1"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "actual"),
    [
        ("CX STO turns", "CX NOP", r"-\d+"),  # only a second game shows it
        ("KJNEG ten", "NOP", "0"),  # only an invalid guess does: it is scored, not refused
        ("GTO show", "GTO total", "no stop"),
        ("KRCL hits", "ERROR", "EГГ0Г"),
        ("8 STO offset", "9 STO offset", r"[\d.]+"),  # a seed can give a peg of colour 0
        ("LN x^2", "CX LN", "EГГ0Г"),
    ],
)
def test_faults_beyond_scoring_are_mismatches(cli, old, new, actual):
    status, out, _ = cli("verify", broken(old, new), "--pairs", 100, "--json")
    assert status == 1
    assert re.fullmatch(actual, json.loads(out)["mismatch"]["actual"])


def test_every_failed_game_is_counted(cli):
    result = json.loads(cli("verify", broken("CX  GTO show", "1  GTO show"), "--json").out)
    assert result["games"] == 48
    assert result["failed_games"] == 48


@pytest.mark.slow
def test_a_secret_that_hardly_varies_fails(cli):
    source = Path(read_program("logika").name).read_text("utf-8")
    assert "63 different from 64 seeds" in cli("verify", "--pairs", 20).out
    Path("same.calc").write_text(source.replace("LN x^2 x^2", "PI x^2 x^2"), "utf-8")
    status, out, _ = cli("verify", "same.calc", "--pairs", 20)
    assert status == 1
    assert "1 different from 64 seeds" in out
    assert "--no-input" not in out


@pytest.mark.slow
def test_the_option_is_named_when_only_invalid_guesses_fail(cli):
    words = ["verify", DATA / "dialogues/logika-plain.calc", "--model", "draft", "--pairs", 20]
    status, out, _ = cli(*words)
    assert status == 1
    assert "--no-input-check leaves them out" in out


def test_no_seed_is_played_with_other_digits(cli):
    status, out, _ = cli("verify", "--digits", "1-4", "--pairs", 100, "--json")
    assert status == 0
    assert json.loads(out)["games"] == 36


def test_the_fault_of_1989_is_caught_through_the_options(cli):
    status, out, _ = cli("verify", DATA / "repeats-fault.calc", *FAULT_OPTIONS, "--pairs", 400)
    assert status == 1
    assert "secret 00001, guess 00000\nreference     40\ncalculator    41" in out
    assert "--debug" in out


def test_the_options_pass_a_program_where_it_is_right(cli):
    keys = [
        option.replace(" {5}", " 9").replace("9 STO E", "8 STO E") for option in FAULT_OPTIONS[:4]
    ]
    options = [*keys, "--answer", "21", "--game", "bulls-cows", "--digits", "0-7", "--pairs", 400]
    assert cli("verify", DATA / "repeats-fault.calc", *options).status == 0


@pytest.mark.parametrize("name", ["logika", "mastermind", "logika-fast"])
@pytest.mark.slow
def test_a_renamed_copy_is_verified_as_the_original_is(cli, name):
    labels = "|".join(set(read_program(name).labels) - set(read_program(name).registers))
    for file, copy in ((f"{name}.calc", "mine.calc"), ("codemaker.inc", "codemaker.inc")):
        text = (ROOT / "programs" / file).read_text("utf-8")
        Path(copy).write_text(re.sub(rf"(?<![.\w])({labels})\b", r"my_\1", text), "utf-8")
    original_report = cli("verify", name, "--pairs", 50).out
    copy_report = cli("verify", "mine.calc", "--pairs", 50).out
    assert "mine.calc" in copy_report
    name_or_time = re.compile(r"^program +\S+|\S+ seconds|my_")
    assert name_or_time.sub("", copy_report) == name_or_time.sub("", original_report)


def cows_with_totals():
    """Write a game that shows bulls, then bulls plus cows, or 1 for a win; return its arguments."""
    text = (
        bundled_programs()["bulls-cows"].read_text("utf-8").split(".test")[0].replace(".game", ";")
    )
    old_scoring = text[text.index("score:") : text.index("; Get ready")]
    scoring = "RCL blacks 4 - JZ won  RCL blacks 10 * RCL hits + GTO show\nwon: 1 GTO show\n"
    Path("cows.calc").write_text(text.replace(old_scoring, scoring), "utf-8")
    return ["cows.calc", "--game", "bulls-cows", "--pairs", 500]


@pytest.mark.slow
def test_an_answer_is_a_template_and_a_win_may_show_anything(cli):
    options = [*cows_with_totals(), "--answer", "{b}{b+w}"]
    assert cli("verify", *options).status == 0
    assert cli("verify", *options, "--win", "1").status == 0
    assert "reference     44\ncalculator    1" in cli("verify", *options, "--win", "{b}{b+w}").out


def test_when_every_pair_fails_the_template_is_suspected(cli):
    out = cli("verify", *cows_with_totals(), "--answer", "9{b}.{w}", "--win", "0").out
    assert "the keys or the template are the likely cause" in out


def verify_a_drawn_secret(cli, registers):
    """Verify a game that draws its secret into R9, R7, R5 and R3, reading it from `registers`."""
    draw = "  ".join(f"RANDOM 6 * INT 1 + STO {register}" for register in "9753")
    count = "  ".join(f"RCL {a} RCL {b} GSB same" for a, b in zip("9753", "ABCD", strict=True))
    same = "same: - JNZ other  RCL 8 1 + STO 8\nother: RTN"
    Path("drawn.calc").write_text(f"{draw}\nask: STOP  CX STO 8  {count}  RCL 8 GTO ask\n{same}")
    keys = "{1} STO A {2} STO B {3} STO C {4} STO D RS"
    options = ["--secret-from", registers, "--guess-keys", keys, "--answer", "{b}", "--json"]
    return cli("verify", "drawn.calc", "--game", "mastermind", "--pairs", 300, *options)


@pytest.mark.parametrize(("registers", "status"), [("R9,R7,R5,R3", 0), ("R7,R9,R5,R3", 1)])
def test_a_drawn_secret_is_read_from_the_named_registers(cli, registers, status):
    run = verify_a_drawn_secret(cli, registers)
    assert run.status == status
    assert json.loads(run.out)["pairs"] == 300


def test_a_mismatch_with_a_drawn_secret_is_reproduced(cli):
    mismatch = json.loads(verify_a_drawn_secret(cli, "R7,R9,R5,R3").out)["mismatch"]
    assert cli(*arguments_of(mismatch["reproduce"])).out.strip() == mismatch["actual"] + "."


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--guess-keys", "{9} RS"], "unknown field {9}"),
        (["--guess-keys", "{1} RS"], "leave out digits"),
        (["--secret-keys", "{code} RSS"], "'RSS' is not a key"),
        (["--digits", "x"], "write it like 0-7"),
        (["--pairs", "0"], "from 1 up"),
        (["--pairs", "5", "--exhaustive"], "not both"),
    ],
)
def test_a_bad_option_is_named(cli, words, message):
    status, _, err = cli("verify", *words)
    assert status == 2
    assert message in err


@pytest.mark.slow
def test_several_processes_give_the_same_figures(cli, monkeypatch):
    monkeypatch.setattr("calcvm.batch.runner.PROCESSES_FROM", 0)
    one, two = (
        json.loads(cli("verify", "--pairs", 500, "--jobs", n, "--json").out) for n in (1, 2)
    )
    assert one | {"seconds": 0} == two | {"seconds": 0}


@pytest.mark.compiled
def test_ctrl_c_is_heard_while_the_compiler_is_busy():
    script = """
        import signal, time, calcvm.cli, calcvm.batch.engines
        def deaf(engine):
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            print("busy", flush=True)
            time.sleep(60)
        calcvm.batch.engines.Engine.prepare = deaf
        calcvm.cli.main(["verify", "--engine", "numba"])
    """
    child = pexpect.spawn(sys.executable, ["-c", textwrap.dedent(script)])
    child.expect("busy")
    child.sendintr()
    child.expect(pexpect.EOF)
    assert child.wait() == 130


def test_without_numba_a_long_job_says_how_long(cli, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("calcvm.batch.engines.find_spec", lambda name: None)
    monkeypatch.setattr("calcvm.cli.verify.verify_codemaker", stop)
    run = cli("verify", "--exhaustive", "--jobs", 2)
    assert re.search(r"takes about [\d.]+ hours.*pipx inject", run.err)
