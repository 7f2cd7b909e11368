from importlib.util import find_spec

import pytest
import torch


def pytest_collection_modifyitems(items):
    for item in items:
        if "gpu" in item.keywords and not torch.cuda.is_available():
            item.add_marker(pytest.mark.skip(reason="no CUDA device"))


@pytest.fixture(
    params=[
        ("tree", "cpu"),
        ("dense", "cpu"),
        ("keops", "cpu"),
        pytest.param(("dense", "cuda"), marks=pytest.mark.gpu),
        pytest.param(("keops", "cuda"), marks=pytest.mark.gpu),
    ],
    ids="-".join,
)
def target(request):
    """A backend and the device to run it on."""
    if request.param[0] == "keops" and find_spec("pykeops") is None:
        pytest.skip("pykeops is not installed")
    return request.param
