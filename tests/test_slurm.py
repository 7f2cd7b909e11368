"""The Slurm profile on a real, one-node Slurm. `make test-slurm` starts one."""

import os
import re
import subprocess
from collections import Counter

import pytest
from workflow import ROOT, SCORES, TO_THE_TABLE, Workflow, wait_for

from lgi.runs.records import read_record
from lgi.runs.setups import record_path

pytestmark = pytest.mark.skipif(
    not os.environ.get("LGI_THROWAWAY_SLURM"), reason="needs the throwaway Slurm that `make test-slurm` starts"
)
STUDY = """
experiments:
  short: {datasets: breast-cancer, models: MLP, lr: [0.01, 0.02, 0.03, 0.04, 0.05, 0.06], seeds: 2, epochs: 10}
  long: {datasets: breast-cancer, models: GCN-dDGM*-EHS, seeds: 1, epochs: 20000, patience: 1200, draw: []}
timings:
  tiny: {measure: sampling, data: clustered, nodes: 300, methods: ckdtree, seconds: 0.1}
"""
HASTE = ["--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"]


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def accounted(folder):
    fields = ["JobID", "State", "Partition", "Timelimit", "ReqTRES", "AllocCPUS", "WorkDir"]
    lines = slurm("sacct", "--allocations", "--noheader", "--parsable2", f"--format={','.join(fields)}").splitlines()
    jobs = [dict(zip(fields, line.split("|"), strict=True)) for line in lines]
    logs = {job["JobID"]: next(folder.rglob(f"{job['JobID']}.log"), None) for job in jobs}
    return [job | {"log": log.read_text(), "path": str(log)} for job in jobs if (log := logs[job["JobID"]])]


def on_cluster(profile):
    return [
        "-m",
        "lgi",
        "run",
        "--verbose",
        "--profile",
        profile,
        "--jobs",
        "2",
        "--slurm-keep-successful-logs",
        *HASTE,
    ]


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """With the partitions filled in as the docs say, and the long job cancelled once."""
    workflow, profile = Workflow(tmp_path_factory.mktemp("on slurm")), tmp_path_factory.mktemp("profile")
    text = (ROOT / "config/profiles/slurm/config.yaml").read_text()
    (profile / "config.yaml").write_text(text.replace("# slurm_partition", "slurm_partition"))
    with (profile / "log").open("w") as log:
        process = workflow.start(STUDY, "checkpoint_seconds=1", program=on_cluster(profile), output=log)
    try:
        wait_for(lambda: any(workflow.folder.glob("results/runs/*/GCN*/*/seed0.checkpoint.npz")), process)
        slurm("scancel", next(workflow.folder.glob(".snakemake/slurm_logs/rule_train/**/*.log")).stem)
        assert process.wait(600) == 0, (profile / "log").read_text()
    finally:
        process.kill()
    return workflow, accounted(workflow.folder)


def test_more_jobs_than_the_limit_finish_and_short_ones_are_grouped(sweep):
    workflow, jobs = sweep
    assert set(workflow.runs["status"]) == {"ok"}
    assert len(jobs) > 2
    assert sorted(job["log"].count("seeds to train") for job in jobs if "MLP:" in job["log"]) == [1, 5]


def test_each_body_runs_once_and_sees_one_gpu(sweep):
    logs = "".join(job["log"] for job in sweep[1])
    assert Counter(re.findall(r"breast-cancer MLP seed (\d) on cpu: ok", logs)) == {"0": 6, "1": 6}
    seen = re.findall(r"CUDA_VISIBLE_DEVICES is (.*)", logs)
    assert len(seen) == 6 + 2
    assert set(seen) <= {"0", "1"}


def test_the_resources_asked_for_are_accounted(sweep):
    for job in sweep[1]:
        on_gpu = "seeds to train" in job["log"] or "rule_time" in job["path"]
        assert ("gres/gpu=1" in job["ReqTRES"], job["Partition"]) == (on_gpu, "gpu" if on_gpu else "cpu")
        assert (job["AllocCPUS"] == "4") == ("rule_time" in job["path"])
        assert ("mem=3" in job["ReqTRES"] or "mem=4" in job["ReqTRES"]) or not on_gpu


def test_a_cancelled_job_saves_its_work_and_is_retried_with_more(sweep):
    first, second = (job for job in sweep[1] if "rule_train" in job["path"])
    assert (first["State"].split()[0], second["State"]) == ("CANCELLED", "COMPLETED")
    assert "Stopped by SIGTERM" in first["log"]
    assert "Resuming from" in second["log"]
    memory = [int(re.search(r"mem=(\d+)M", job["ReqTRES"])[1]) for job in (first, second)]
    assert memory[1] == pytest.approx(1.5 * memory[0], abs=2)
    assert second["Timelimit"] > first["Timelimit"]


def test_scores_equal_a_local_runs(sweep, tmp_path):
    local = Workflow(tmp_path)
    local.run(STUDY, *TO_THE_TABLE)
    assert local.runs[SCORES].equals(sweep[0].runs[SCORES])
    assert {read_record(sweep[0].folder / record_path(run)).threads for run in local.runs["run_id"]} == {1}


def test_a_cluster_without_gpus_is_asked_for_none(tmp_path):
    workflow = Workflow(tmp_path)
    slurm("scontrol", "update", f"NodeName={slurm('sinfo', '-h', '-p', 'cpu', '-o', '%n').strip()}", "Gres=gpu:0")
    study = "experiments: {one: {datasets: breast-cancer, models: MLP, seeds: 1, epochs: 5}}"
    shown = workflow.run(study, "--until", "train", program=on_cluster(ROOT / "config/profiles/slurm"))
    assert "device=auto chose the CPU: Slurm lists no GPU" in shown
    assert [("gpu" in job["ReqTRES"], job["State"]) for job in accounted(tmp_path)] == [(False, "COMPLETED")] * 2
