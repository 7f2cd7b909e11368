"""The config key `side_by_side` in the workflow, when its jobs are stopped, killed or crash."""

import os
import signal

import psutil
import pytest
from workflow import SCORES, TO_THE_TABLE, Workflow, wait_for

from lgi.pipeline.jobs.job_logs import failure_in, read_log, was_stopped

STUDY = """
geometry: false
experiments:
  main: {datasets: wine, models: GCN-dDGM*-E, seeds: 3, epochs: 1500, patience: null, dropout: 0.2, draw: []}
"""
TOGETHER = ["side_by_side=3", "checkpoint_seconds=0.05", *TO_THE_TABLE]
LOGS = "results/logs/train/**/*.log"
# A model that keeps its generator in its module.
NETS = """
import torch

noise = torch.Generator()


class Noisy(torch.nn.Linear):
    def __init__(self, in_channels, out_channels):
        super().__init__(in_channels, out_channels)
        noise.manual_seed(torch.initial_seed())

    def forward(self, x, edge_index):
        assert noise.initial_seed() == torch.initial_seed()
        return super().forward(x + torch.randn(x.shape, generator=noise))
"""


def checkpoints(workflow):
    return list(workflow.folder.glob("results/runs/*/*/*/seed?.checkpoint.npz"))


def job_log(workflow):
    return "".join(log.read_text() for log in workflow.folder.glob(LOGS))


def launch(workflow, resumed):
    """Start the workflow, and wait until its three runs are all in training."""
    for log in workflow.folder.glob(LOGS):
        log.unlink()
    process = workflow.start(STUDY, *TOGETHER)
    wait_for(lambda: len(checkpoints(workflow)) == 3 and job_log(workflow).count("Resuming") == resumed, process)
    return process


def training_process(process):
    """It is forked, and so is known only as the parent of its watchdog."""
    children = psutil.Process(process.pid).children(recursive=True)
    (found,) = [each.parent() for each in children if any(word.endswith("watchdog.py") for word in each.cmdline())]
    return found


@pytest.mark.slow
def test_seeds_that_are_killed_stopped_and_crash_together_end_as_they_do_alone(tmp_path):
    alone, together = Workflow(tmp_path / "alone"), Workflow(tmp_path / "together")
    alone.folder.mkdir()
    together.folder.mkdir()
    alone.run(STUDY, *TO_THE_TABLE)

    process = launch(together, resumed=0)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()

    process = launch(together, resumed=3)
    os.killpg(process.pid, signal.SIGTERM)
    process.communicate()
    assert was_stopped(job_log(together))
    assert "one at a time" not in job_log(together)
    assert not together.record_times()

    process = launch(together, resumed=3)
    training_process(process).kill()
    output = process.communicate()[0]
    assert process.returncode == 0, output
    assert job_log(together).count("Going on one at a time") == 1
    assert together.runs[SCORES].equals(alone.runs[SCORES])
    assert not checkpoints(together)


@pytest.mark.slow
def test_a_users_model_trains_one_seed_at_a_time(tmp_path):
    (tmp_path / "nets.py").write_text(NETS)
    workflow = Workflow(tmp_path)
    study = STUDY.replace("GCN-dDGM*-E", "Mine").replace("1500", "3").replace("dropout: 0.2, ", "")
    workflow.run(study + "models: {Mine: {file: nets.py, build: Noisy}}", *TOGETHER)
    assert list(workflow.runs["status"]) == ["ok"] * 3


def test_an_error_side_by_side_is_no_failure_of_the_job_that_goes_on(tmp_path):
    log = tmp_path / "job.log"
    log.write_text(
        "Traceback (most recent call last):\ntorch.OutOfMemoryError: CUDA out of memory\n\n"
        "Seeds side by side ended with exit code 1. Going on one at a time.\nepoch 3\n"
    )
    assert failure_in(read_log(log)) == ""
