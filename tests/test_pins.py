"""What users have stored goes by these ids and numbers. tests/pins.py says how to renew them."""

import numpy as np
import pytest
from pins import CURVES, RUN_IDS, STUDIES, curves_of, read, run_ids_of


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_the_studies_of_the_first_release_keep_their_run_ids(path):
    """Where a recipe has changed since, the copy names the earlier settings, as the manual tells users to."""
    pinned = {name: ids for name, ids in read(RUN_IDS).items() if name.startswith(f"{path.stem}/")}
    assert run_ids_of(path) == pinned


@pytest.mark.parametrize("path", CURVES, ids=lambda path: path.stem)
def test_a_method_trains_as_it_did(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    case = read(path)
    curves = curves_of(case)
    assert curves.pop("revision") == case.get("revision", ""), "run: python tests/pins.py curves"
    for name, curve in curves.items():
        np.testing.assert_allclose(
            curve,
            case[name],
            rtol=1e-3,
            atol=1e-3 * max(map(abs, case[name])),
            err_msg=f"{name} has changed; if that is meant, raise the method's revision",
        )
