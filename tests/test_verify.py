import itertools
import json
import math
import re
import shlex
import signal
import sys
import textwrap
from pathlib import Path

import pexpect
import pytest
from helpers import DATA, ROOT

from calcvm import read_program
from calcvm.files import bundled
from calcvm.logika.rules import GAMES
from calcvm.verify.pairs import Job
from calcvm.verify.progress import fingerprint
from calcvm.verify.runner import workers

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
def test_each_game_matches_on_a_sample(cli, game):
    status, out, _ = cli("verify", "--game", game, "--pairs", 3000, "--json")
    result = json.loads(out)
    assert (status, result["pairs"], result["mismatches"]) == (0, 3000, 0)
    assert (result["exhaustive"], result["engine"]) == (False, "plain")
    if game == "logika":
        assert result["most_instructions"] <= 180


@pytest.mark.parametrize("name", [*GAMES, "breaker"])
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


def test_every_code_has_a_seed(calculator):
    calculator.load(read_program("logika"))
    seeds = (f"{math.exp((1 + (n + 0.5) / 8**5) ** 0.25):.7f}" for n in range(8**5))
    assert [secret_from(calculator, seed) for seed in seeds] == list(GAMES["logika"].codes())


def test_the_breaker_wins_every_game(cli):
    result = json.loads(cli("verify", "breaker", "--json").out)
    assert (sum(result["by_length"]), result["mismatches"]) == (32768, 0)
    assert result["mean"] <= 8.7
    assert result["worst"] <= 14
    assert result["most_instructions"] <= 100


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


def test_several_processes_give_the_same_figures(cli, monkeypatch):
    monkeypatch.setattr("calcvm.verify.runner.PROCESSES_FROM", 0)
    one, two = (
        json.loads(cli("verify", "--pairs", 500, "--jobs", n, "--json").out) for n in (1, 2)
    )
    assert one | {"seconds": 0} == two | {"seconds": 0}


def test_only_the_parent_process_hears_ctrl_c():
    with workers(Job(None, 1, 0, "plain"), 1) as pool:
        assert pool.apply(signal.getsignal, [signal.SIGINT]) == signal.SIG_IGN
    assert signal.getsignal(signal.SIGINT) != signal.SIG_IGN


def test_an_interrupted_run_resumes_for_the_same_bytes_only(cli, monkeypatch):
    check, played = Job.check, []

    def interrupt_once(job, number):
        played.append(number)
        if len(played) == 30:
            raise KeyboardInterrupt
        return check(job, number)

    monkeypatch.setattr(Job, "check", interrupt_once)
    options = [*SMALL, "--progress", "kept.json"]
    assert cli("verify", *options).status == 130
    status, _, err = cli("verify", "logika4", *options)
    assert status == 2
    assert "made for other bytes" in err
    status, out, err = cli("verify", *options)
    assert "Resuming after 2,349 pairs" in err
    assert (status, json.loads(out)["pairs"], json.loads(out)["exhaustive"]) == (0, 81 * 81, True)
    assert played == [*range(30), *range(29, 81)]
    assert not Path("kept.json").exists()


def test_ctrl_c_is_heard_while_the_compiler_is_busy():
    script = """
        import signal, time, calcvm.cli, calcvm.verify.pairs
        def deaf(job, number):
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            print("busy", flush=True)
            time.sleep(60)
        calcvm.verify.pairs.Job.check = deaf
        calcvm.cli.main(["verify", "--engine", "numba"])
    """
    child = pexpect.spawn(sys.executable, ["-c", textwrap.dedent(script)])
    child.expect("busy")
    child.sendintr()
    child.expect(pexpect.EOF)
    assert child.wait() == 130


def test_damaged_progress_is_refused(cli):
    Path("kept.json").write_text("{")
    assert "is damaged; use --restart" in cli("verify", *SMALL, "--progress", "kept.json").err


def test_without_numba_a_long_job_says_how_long(cli, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("calcvm.verify.engines.find_spec", lambda name: None)
    monkeypatch.setattr("calcvm.verify.command.verify", stop)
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
