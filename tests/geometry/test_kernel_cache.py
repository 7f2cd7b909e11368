import os
import subprocess
import sys

import pytest
import torch
from workflow import ROOT

from lgi import DDGM

pytestmark = pytest.mark.slow

PROGRAM = """
import sys, torch
from numba.core import event
from lgi import DDGM

torch.manual_seed(0)
with event.install_recorder("numba:compile") as compilations:
    graph = DDGM(4, backend=sys.argv[1])(torch.randn(300, 4))
    graph.log_prob.sum().backward()
print(bool(compilations.buffer), graph.log_prob.sum().item())
"""
AT_ONCE = """
import sys
from lgi.geometry.kernels.cpu.jit import kernel

@kernel
def double(x):
    return 2 * x

print("ready", flush=True)
sys.stdin.read()
print(double(21), len(double.stats.cache_misses))
"""


def start(backend, **variables):
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | variables
    command = [sys.executable, "-c", PROGRAM, backend]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def test_two_jobs_on_an_empty_cache_leave_one_that_spares_the_next_any_compilation(tmp_path):
    """On the kernels of edge lengths, which are cached as the tree's are and compile much sooner."""
    together = [start("dense", NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    first, second = (job.communicate()[0].split() for job in together)
    third = start("dense", NUMBA_CACHE_DIR=str(tmp_path)).communicate()[0].split()
    assert "True" in (first[0], second[0])
    assert third[0] == "False"
    assert first[1] == second[1] == third[1]


def test_the_trees_kernels_are_cached_too():
    DDGM(4)(torch.randn(300, 4)).log_prob.sum().backward()
    assert start("tree").communicate()[0].split()[0] == "False"


def test_jobs_that_need_a_kernel_at_once_compile_it_once_and_that_one_says_so(tmp_path):
    (tmp_path / "job.py").write_text(AT_ONCE)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    jobs = [subprocess.Popen([sys.executable, tmp_path / "job.py"], env=environment, **pipes) for _ in range(2)]
    assert [job.stdout.readline() for job in jobs] == ["ready\n"] * 2
    for job in jobs:
        job.stdin.close()
    heard = sorted((job.stdout.read(), job.stderr.read().count("lgi is compiling")) for job in jobs)
    assert heard == [("42 0\n", 0), ("42 1\n", 1)]
