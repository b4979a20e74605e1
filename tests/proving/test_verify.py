import itertools
import json
import math
import random
import re
import shlex
import sys
import textwrap
from pathlib import Path

import pexpect
import pytest
from helpers import DATA, ROOT

from calcvm import read_program
from calcvm.files import bundled
from calcvm.games.protocol import answer_keys
from calcvm.games.start import bundled_games
from calcvm.logika.rules import GAMES, score
from calcvm.proving.pairs import Job
from calcvm.proving.progress import fingerprint

FAULT_OPTIONS = [
    *("--secret-keys", "{1} STO 1 {2} STO 2 {3} STO 3 {4} STO 4 {5} STO 5"),
    *("--guess-keys", "{1} STO A {2} STO B {3} STO C {4} STO D {5} STO E RTN RS"),
    *("--digits", "0-7", "--answer", "21"),
]
SMALL = ["--game", "mastermind", "--digits", "1-3", "--exhaustive", "--json"]


def broken(old, new, name="logika"):
    text = bundled()[name].read_text("utf-8")
    assert old in text
    Path("broken.calc").write_text(text.replace(old, new, 1), "utf-8")
    return "broken.calc"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_each_game_matches_on_a_sample(cli, game):
    status, out, _ = cli("verify", "--game", game, "--pairs", 500, "--json")
    result = json.loads(out)
    assert (status, result["pairs"], result["mismatches"]) == (0, 500, 0)
    assert (result["exhaustive"], result["engine"]) == (False, "plain")
    if game == "logika":
        assert result["most_instructions"] <= 180


@pytest.mark.parametrize("name", bundled_games())
def test_the_bytes_are_those_that_were_proved(name):
    row = re.search(
        rf"^\| {name} \| `(\w+)` \|$", (ROOT / "docs/proof.md").read_text("utf-8"), re.M
    )
    assert row[1] == fingerprint(read_program(name).code)


def test_no_guess_takes_more_than_180_instructions(calculator):
    """The path depends only on which pegs are valid, black and hits, so try the longest."""
    calculator.load(read_program("logika"))
    calculator.press("12345 RTN RS")
    for guess in ("12354", "12345.5", "12348", "12349", "12345"):
        before = calculator.state.steps
        calculator.press(f"{guess} RS")
        assert calculator.state.steps - before <= 180


def secret_from(calc, seed):
    calc.press(f"{seed} GTO random RS")
    assert calc["X"] == 0
    return "".join(str(9 + calc[f"peg{place}"].adjusted()) for place in range(1, 6))


def test_seeds_that_people_type_give_varied_secrets(calculator):
    calculator.load(read_program("logika"))
    secrets = [secret_from(calculator, seed) for seed in range(2, 1002)]
    assert len(set(secrets)) > 950
    for place in zip(*secrets, strict=True):
        assert all(95 < place.count(colour) < 155 for colour in "12345678")
    assert sum(a[0] == b[0] for a, b in itertools.pairwise(secrets)) < 150
    assert len({secret_from(calculator, seed) for seed in (2, 3, 100, 1984, 37.45, 25122026)}) == 6


@pytest.mark.proof
def test_every_code_has_a_seed(calculator):
    calculator.load(read_program("logika"))
    seeds = (f"{math.exp((1 + (n + 0.5) / 8**5) ** 0.25):.7f}" for n in range(8**5))
    assert [secret_from(calculator, seed) for seed in seeds] == list(GAMES["logika"].codes())


@pytest.mark.proof
def test_the_breaker_wins_every_game(cli):
    result = json.loads(cli("verify", "breaker", "--json").out)
    assert (sum(result["by_length"]), result["mismatches"]) == (32768, 0)
    assert result["mean"] <= 8.7
    assert result["worst"] <= 14
    assert result["most_instructions"] <= 100


@pytest.mark.slow
@pytest.mark.parametrize(("name", "mean"), [("breaker", 9.2), ("breaker-strong", 8.2)])
def test_a_breaker_wins_a_sample_of_games(calculator, name, mean):
    """All of them take minutes: docs/proof.md has that run."""
    chance, lengths = random.Random(3), []
    calculator.load(read_program(name))
    for secret in (GAMES["logika"].draw(chance) for _ in range(60)):
        calculator.press("RTN RS")
        while calculator["X"] > 0:
            calculator.press(answer_keys(score(secret, str(int(calculator["X"])))))
        lengths.append(-calculator["X"])
    assert (max(lengths) <= 14, sum(lengths) < mean * 60) == (True, True)


@pytest.mark.slow
def test_a_broken_breaker_is_caught(cli):
    status, out, _ = cli("verify", broken("0.9 /", "1.8 /", "breaker"), "--breaker")
    assert status == 1
    assert "MISMATCH" in out


def test_a_mismatch_comes_with_a_command_that_reproduces_it(cli):
    status, out, _ = cli("verify", broken("-  STO unused", "-  NOP"), "--pairs", 400, "--json")
    mismatch = json.loads(out)["mismatch"]
    assert status == 1
    assert (mismatch["secret"], mismatch["guess"]) == ("11112", "11111")
    assert (mismatch["expected"], mismatch["actual"]) == ("4", "4.1")
    assert cli(*shlex.split(mismatch["reproduce"])[1:]).out.strip() == "4.1"


@pytest.mark.parametrize(
    ("old", "new", "actual"),
    [
        ("CX STO turns", "CX NOP", r"-\d+"),  # only a second game shows it
        ("KJNEG ten", "NOP", ".*"),  # only an invalid guess does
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


def test_no_seed_is_played_with_other_digits(cli):
    status, out, _ = cli("verify", "--digits", "1-4", "--pairs", 100, "--json")
    assert (status, json.loads(out)["games"]) == (0, 36)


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


@pytest.mark.slow
def test_several_processes_give_the_same_figures(cli, monkeypatch):
    monkeypatch.setattr("calcvm.batch.runner.PROCESSES_FROM", 0)
    one, two = (
        json.loads(cli("verify", "--pairs", 500, "--jobs", n, "--json").out) for n in (1, 2)
    )
    assert one | {"seconds": 0} == two | {"seconds": 0}


def test_an_interrupted_run_resumes_for_the_same_bytes_only(cli, monkeypatch):
    check, played = Job.check, []

    def interrupt_once(job, number):
        played.append(number)
        if len(played) == 30:
            raise KeyboardInterrupt
        return check(job, number)

    monkeypatch.setattr(Job, "check", interrupt_once)
    options = [*SMALL, "--progress", "kept.json", "--jobs", 1]
    assert cli("verify", *options).status == 130
    status, _, err = cli("verify", "logika4", *options)
    assert status == 2
    assert "made for other bytes" in err
    status, out, err = cli("verify", *options)
    assert "Resuming after 2,349 pairs" in err
    assert (status, json.loads(out)["pairs"], json.loads(out)["exhaustive"]) == (0, 81 * 81, True)
    assert played == [*range(30), *range(29, 81)]
    assert not Path("kept.json").exists()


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


def test_damaged_progress_is_refused(cli):
    Path("kept.json").write_text((DATA / "progress-v1.json").read_text()[:150])
    assert "is damaged; use --restart" in cli("verify", *SMALL, "--progress", "kept.json").err


def test_without_numba_a_long_job_says_how_long(cli, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("calcvm.batch.engines.find_spec", lambda name: None)
    monkeypatch.setattr("calcvm.cli.verify.verify_codemaker", stop)
    assert re.search(
        r"takes about [\d.]+ hours.*\[fast\]", cli("verify", "--exhaustive", "--jobs", 2).err
    )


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
def test_bad_options(cli, words, message):
    status, _, err = cli("verify", *words)
    assert status == 2
    assert message in err


@pytest.mark.parametrize("version", [1, 2])
def test_progress_of_each_version_resumes(cli, version):
    Path("kept.json").write_bytes((DATA / f"progress-v{version}.json").read_bytes())
    status, out, err = cli("verify", *SMALL, "--progress", "kept.json")
    assert "Resuming after 2,349 pairs" in err
    assert (status, json.loads(out)["pairs"]) == (0, 81 * 81)


@pytest.mark.parametrize("name", ["logika", "mastermind", "logika-fast"])
@pytest.mark.slow
def test_a_renamed_copy_is_verified_as_the_original_is(cli, name):
    labels = "|".join(set(read_program(name).labels) - set(read_program(name).registers))
    for file, copy in ((f"{name}.calc", "mine.calc"), ("codemaker.inc", "codemaker.inc")):
        text = (ROOT / "programs" / file).read_text("utf-8")
        Path(copy).write_text(re.sub(rf"(?<![.\w])({labels})\b", r"my_\1", text), "utf-8")
    ours, theirs = (cli("verify", each, "--pairs", 50).out for each in (name, "mine.calc"))
    assert "mine.calc" in theirs
    assert re.sub(r"^program +\S+|\S+ seconds", "", ours) == re.sub(
        r"^program +\S+|\S+ seconds", "", theirs
    )


def test_every_failed_game_is_counted(cli):
    result = json.loads(cli("verify", broken("CX  GTO show", "1  GTO show"), "--json").out)
    assert result["failed_games"] == result["games"] == 48


def cows_with_totals():
    """Shows bulls, then bulls plus cows; and 1 for a win."""
    text = bundled()["bulls-cows"].read_text("utf-8").split(".test")[0].replace(".game", ";")
    score = text[text.index("score:") : text.index("; Get ready")]
    mine = "RCL blacks 4 - JZ won  RCL blacks 10 * RCL hits + GTO show\nwon: 1 GTO show\n"
    Path("cows.calc").write_text(text.replace(score, mine), "utf-8")
    return ["cows.calc", "--game", "bulls-cows", "--pairs", 500]


def test_an_answer_is_a_template_and_a_win_may_show_anything(cli):
    options = [*cows_with_totals(), "--answer", "{b}{b+w}"]
    assert cli("verify", *options).status == 0
    assert cli("verify", *options, "--win", "1").status == 0
    assert "reference     44\ncalculator    1" in cli("verify", *options, "--win", "{b}{b+w}").out


def test_when_every_pair_fails_the_template_is_suspected(cli):
    out = cli("verify", *cows_with_totals(), "--answer", "9{b}.{w}", "--win", "0").out
    assert "the keys or the template are the likely cause" in out


@pytest.mark.parametrize(("registers", "status"), [("R9,R7,R5,R3", 0), ("R7,R9,R5,R3", 1)])
def test_a_secret_that_the_program_draws(cli, registers, status):
    draw = "  ".join(f"RANDOM 6 * INT 1 + STO {register}" for register in "9753")
    count = "  ".join(f"RCL {a} RCL {b} GSB same" for a, b in zip("9753", "ABCD", strict=True))
    same = "same: - JNZ other  RCL 8 1 + STO 8\nother: RTN"
    Path("drawn.calc").write_text(f"{draw}\nask: STOP  CX STO 8  {count}  RCL 8 GTO ask\n{same}")
    keys = "{1} STO A {2} STO B {3} STO C {4} STO D RS"
    options = ["--secret-from", registers, "--guess-keys", keys, "--answer", "{b}", "--json"]
    run = cli("verify", "drawn.calc", "--game", "mastermind", "--pairs", 300, *options)
    assert (run.status, json.loads(run.out)["pairs"]) == (status, 300)
    if mismatch := json.loads(run.out).get("mismatch"):
        assert cli(*shlex.split(mismatch["reproduce"])[1:]).out.strip() == mismatch["actual"] + "."
