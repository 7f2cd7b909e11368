"""The tutorials whose Python blocks are the cells of one notebook."""

import os
import subprocess
import sys

import anndata
import numpy as np
import pandas as pd
import pytest
from manual import NOTEBOOKS, ROOT, program_of

from lgi import load_model

pytestmark = pytest.mark.slow


def run(name, folder, last_cell=""):
    """Run it in a process of its own, as it may set options for all of pandas."""
    program = program_of(NOTEBOOKS[name]) + last_cell
    subprocess.run([sys.executable, "-c", program], cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)


def test_the_anndata_is_written_with_predictions_an_embedding_and_a_graph_in_its_order(tmp_path):
    run("label-cells", tmp_path)
    adata = anndata.read_h5ad(tmp_path / "labelled.h5ad")
    truth, predicted = (adata.obs[name].to_numpy(str) for name in ("truth", "predicted"))
    assert adata.obs["label"].notna().sum() == 20
    assert (predicted == truth).mean() > 0.9
    cells, neighbors = adata.obsp["lgi"].nonzero()
    assert (truth[cells] == truth[neighbors]).mean() > 0.7  # In another order it would be 0.25.
    model = load_model(tmp_path / "cells.npz")
    np.testing.assert_array_equal(model.predict(adata.X), predicted)
    np.testing.assert_allclose(model.transform(adata.X[::-1])[::-1], adata.obsm["X_lgi"], atol=1e-5)


def test_the_three_loaders_give_results_under_the_rows_names(tmp_path):
    last_cell = """
wines.assign(of_run=logits.argmax(1).numpy(), of_model=model.predict(wines)).join(embedding).to_csv("found.csv")
edges.to_csv("edges.csv", index=False)
"""
    run("results-in-python", tmp_path, last_cell)
    found, edges = pd.read_csv(tmp_path / "found.csv", index_col=0), pd.read_csv(tmp_path / "edges.csv")
    assert found.notna().all(axis=None)
    for name in ("of_run", "of_model"):
        assert (found[name] == found["target"]).mean() > 0.9
    assert (edges["neighbor"].map(found["target"]) == edges["node"].map(found["target"])).mean() > 0.6
