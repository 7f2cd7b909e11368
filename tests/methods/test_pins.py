"""What users have stored goes by these ids and numbers. tests/helpers/pins.py says how to renew them."""

import os
import subprocess
import sys

import numpy as np
import pytest
from pins import CURVES, RUN_IDS, STUDIES, curves_of, read, run_ids_of


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_each_setting_keeps_its_run_ids(path):
    pinned = {name: ids for name, ids in read(RUN_IDS).items() if name.startswith(f"{path.stem}/")}
    assert run_ids_of(path) == pinned


@pytest.mark.parametrize("path", CURVES, ids=lambda path: path.stem)
def test_a_method_trains_as_it_did(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case = read(path)
    curves = curves_of(case)
    assert curves.pop("revision") == case.get("revision", ""), "run: python tests/helpers/pins.py curves"
    for name, curve in curves.items():
        np.testing.assert_allclose(
            curve,
            case[name],
            rtol=1e-3,
            atol=1e-3 * max(map(abs, case[name])),
            err_msg=f"{name} has changed; if that is meant, raise the method's revision",
        )


@pytest.mark.slow
def test_the_curves_hold_on_a_processor_that_rounds_otherwise():
    """A case that amplifies rounding would pass on the kind of processor that wrote it, and fail on others.

    GATv2 is the known risk: some of its gradients are zero but for rounding, and Adam makes full steps of them
    once a large graph loss lifts them above its epsilon. So its case has a small `graph_loss_weight`.
    A bias before a batch normalisation has such a gradient too, so the networks for sets have weight decay.
    """
    plain_instructions = {"ATEN_CPU_CAPABILITY": "default", "MKL_CBWR": "COMPATIBLE"}
    command = [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_a_method_trains_as_it_did"]
    ended = subprocess.run(command, env=os.environ | plain_instructions, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout
