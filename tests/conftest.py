import gc
import os
from importlib.util import find_spec
from pathlib import Path

import pytest
import torch
from threadpoolctl import threadpool_limits

INTERPRETED = [("triton", "cpu")] if os.environ.get("TRITON_INTERPRET") == "1" else []
# Workers take whole files, so these go first, lest one be left alone with them at the end.
LONG_FILES = ["compare_geometries", "manual_commands", "methods", "paper", "survival", "workflow_data"]

gc.set_threshold(200_000)  # Python would otherwise search the many objects of the large imports again and again

if "PYTEST_XDIST_WORKER" in os.environ:  # idle threads spin, and starve the other worker
    torch.set_num_threads(1)
    os.environ["OMP_WAIT_POLICY"] = "passive"
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for SciPy's BLAS, which loads later, and for child processes
    threadpool_limits(1, "blas")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in LONG_FILES)
    for item in items:
        if "gpu" in item.keywords and not torch.cuda.is_available():
            item.add_marker(pytest.mark.skip(reason="no CUDA device"))


@pytest.fixture(
    params=[
        *((backend, "cpu") for backend in ("tree", "dense")),
        pytest.param(("keops", "cpu"), marks=pytest.mark.slow),  # it compiles each formula for many seconds
        *(pytest.param((backend, "cuda"), marks=pytest.mark.gpu) for backend in ("dense", "keops", "triton")),
        *INTERPRETED,
    ],
    ids="-".join,
)
def target(request):
    """A backend and the device to run it on."""
    package = {"keops": "pykeops", "triton": "triton"}.get(request.param[0])
    if package and find_spec(package) is None:
        pytest.skip(f"{package} is not installed")
    return request.param


@pytest.fixture
def mirror():
    if not os.environ.get("LGI_MIRROR"):
        pytest.skip("needs real data: set LGI_MIRROR")
    return Path(os.environ["LGI_MIRROR"]).resolve()
