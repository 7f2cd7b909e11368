"""Sharing out a workstation's GPUs. Their names are enough for that, so no real one is needed."""

import os
import re
import subprocess
import sys
from collections import Counter

import pytest
import torch
from workflow import SNAKEMAKE, Workflow

from lgi.jobs.gpu_slots import visible_gpus

STUDY = "experiments: {main: {datasets: breast-cancer, models: MLP, lr: [0.01, 0.02], seeds: 1, epochs: 5}}"
HOLDER = """
import os, sys
from lgi.jobs.gpu_slots import own_gpu
with own_gpu(int(sys.argv[1]), alone=len(sys.argv) > 2):
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    input()
"""


@pytest.fixture
def hold(tmp_path):
    started = []

    def start(*arguments):
        variables = os.environ | {"CUDA_VISIBLE_DEVICES": "3,5", "TMPDIR": str(tmp_path)}
        command = [sys.executable, "-c", HOLDER, *arguments]
        started.append(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=variables)
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def gpu_of(process):
    process.stdout.readline()
    return process.stdout.readline().strip()


@pytest.mark.parametrize(
    ("given", "names"),
    [("2, 0", ["2", "0"]), ("", []), ("-1", []), ("1,-1,2", ["1"]), ("GPU-ab,MIG-cd", ["GPU-ab", "MIG-cd"])],
)
def test_the_users_devices_are_read_as_cuda_reads_them(given, names, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", given)
    assert visible_gpus() == names


def test_jobs_fill_every_gpu_before_any_shares_one(hold):
    assert [gpu_of(hold("2")) for _ in range(4)] == ["3", "5", "3", "5"]


def test_jobs_that_start_together_get_a_slot_each(hold):
    assert Counter(map(gpu_of, [hold("2") for _ in range(4)])) == {"3": 2, "5": 2}


def test_a_killed_job_frees_its_slot(hold):
    holders = {gpu_of(process): process for process in (hold("1"), hold("1"))}
    waiting = hold("1")
    holders["5"].kill()
    assert gpu_of(waiting) == "5"


def test_a_timing_gets_a_gpu_that_no_job_is_on(hold):
    assert [gpu_of(hold("2")), gpu_of(hold("2", "alone")), gpu_of(hold("2"))] == ["3", "5", "3"]


@pytest.mark.slow
@pytest.mark.parametrize(("visible", "taken", "at_once"), [("33,35", ["33", "35"], True), ("33", ["33", "33"], False)])
def test_the_workflow_gives_each_job_one_of_the_users_gpus(visible, taken, at_once, tmp_path):
    pretend = "import lgi.jobs.hardware as h, snakemake.cli as s; h._torch_is_built_for_gpus = lambda: True; s.main()"
    options = {"program": ["-c", pretend, *SNAKEMAKE[2:]], "CUDA_VISIBLE_DEVICES": visible, "TMPDIR": str(tmp_path)}
    done = Workflow(tmp_path).call(STUDY, "--until", "train", **options)
    shown = done.stdout
    assert f"device=auto chose one GPU per job: visible GPUs: {visible.replace(',', ', ')}\n" in shown
    assert sorted(re.findall(r"Took GPU (.*)", shown)) == taken
    assert ("Execute 2 jobs" in shown) == at_once
    # No such GPU exists, and a job must not carry on without the one that it was given.
    assert (done.returncode, len(re.findall("Error: torch .* cannot use", shown))) == (1, 2)
    assert not (tmp_path / "results/runs").exists()


@pytest.mark.slow
@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA device")
def test_asking_for_cuda_where_there_is_none_stops_before_any_job(tmp_path):
    done = Workflow(tmp_path).call(STUDY, "device=cuda")
    assert done.returncode == 1
    assert "Error: device=cuda was asked for, but" in done.stdout
    assert not (tmp_path / "results").exists()
