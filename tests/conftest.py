import os
from importlib.util import find_spec
from pathlib import Path

import pytest
import torch

INTERPRETED = [("triton", "cpu")] if os.environ.get("TRITON_INTERPRET") == "1" else []
THOROUGH = bool(os.environ.get("LGI_THOROUGH"))
# KeOps on a CPU compiles each formula for many seconds and then visits every pair. Its other tests always run.
SLOW_ON_KEOPS = ("deep_tree[keops-cpu-0.0", "deep_tree[keops-cpu-1.0", "deep_tree[keops-cpu-40.0", "nodes[keops-cpu]")

if "PYTEST_XDIST_WORKER" in os.environ:  # idle threads spin, and starve the other worker
    torch.set_num_threads(1)
    os.environ["OMP_WAIT_POLICY"] = "passive"


def pytest_collection_modifyitems(items):
    for item in items:
        if "gpu" in item.keywords and not torch.cuda.is_available():
            item.add_marker(pytest.mark.skip(reason="no CUDA device"))
        elif item.path.name == "test_sampling_law.py" and any(map(item.name.count, SLOW_ON_KEOPS)) and not THOROUGH:
            item.add_marker(pytest.mark.skip(reason="slow: set LGI_THOROUGH=1"))


@pytest.fixture(
    params=[
        *((backend, "cpu") for backend in ("tree", "dense", "keops")),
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
