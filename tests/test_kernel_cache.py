import os
import subprocess
import sys

PROGRAM = """
import torch
from numba.core import event
from lgi import DDGM

torch.manual_seed(0)
with event.install_recorder("numba:compile") as compilations:
    graph = DDGM(4)(torch.randn(300, 4))
    graph.log_prob.sum().backward()
print(bool(compilations.buffer), graph.neighbors.sum().item())
"""


def test_two_jobs_on_an_empty_cache_leave_one_that_spares_the_next_any_compilation(tmp_path):
    def start():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "OMP_NUM_THREADS": "1"}
        return subprocess.Popen([sys.executable, "-c", PROGRAM], env=environment, stdout=subprocess.PIPE, text=True)

    first, second = (job.communicate()[0].split() for job in [start(), start()])
    third = start().communicate()[0].split()
    assert "True" in (first[0], second[0])
    assert third[0] == "False"
    assert first[1] == second[1] == third[1]
