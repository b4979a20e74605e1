"""Interrupting and resuming an exhaustive `calcvm verify`."""

import json
from pathlib import Path

import pytest
from helpers import DATA

from calcvm.proving.pairs import PairsJob

SMALL_EXHAUSTIVE = ["--game", "mastermind", "--digits", "1-3", "--exhaustive", "--json"]  # 81 codes


@pytest.mark.slow
def test_an_interrupted_run_resumes_for_the_same_bytes_only(cli, monkeypatch):
    choose_guesses = PairsJob.choose_guesses
    secrets_started = []

    def interrupt_once(job, secret_index, scores):
        secrets_started.append(secret_index)
        if len(secrets_started) == 30:
            raise KeyboardInterrupt
        return choose_guesses(job, secret_index, scores)

    monkeypatch.setattr(PairsJob, "choose_guesses", interrupt_once)
    options = [*SMALL_EXHAUSTIVE, "--progress", "kept.json", "--jobs", 1]
    assert cli("verify", *options).status == 130

    status, _, err = cli("verify", "logika4", *options)
    assert status == 2
    assert "made for other bytes" in err

    status, out, err = cli("verify", *options)
    assert "Resuming after 2,349 pairs" in err
    assert status == 0
    assert json.loads(out)["pairs"] == 81 * 81
    assert json.loads(out)["exhaustive"] is True
    assert secrets_started == [*range(30), *range(29, 81)]
    assert not Path("kept.json").exists()


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.slow
def test_progress_of_each_version_resumes(cli, version):
    Path("kept.json").write_bytes((DATA / f"progress-v{version}.json").read_bytes())
    status, out, err = cli("verify", *SMALL_EXHAUSTIVE, "--progress", "kept.json")
    assert "Resuming after 2,349 pairs" in err
    assert status == 0
    assert json.loads(out)["pairs"] == 81 * 81


def test_damaged_progress_is_refused(cli):
    Path("kept.json").write_text((DATA / "progress-v1.json").read_text()[:150])
    run = cli("verify", *SMALL_EXHAUSTIVE, "--progress", "kept.json")
    assert "is damaged; use --restart" in run.err
