"""Classes or values for the nodes that have no label."""

from pathlib import Path

import numpy as np
import pandas as pd

from lgi.analysis.selection import best_within_folds, lots
from lgi.datasets.nodes import NodeData
from lgi.errors import InputError
from lgi.methods.gated import LGI
from lgi.records import read_history
from lgi.runs import model_path, record_path
from lgi.settings import LINKS


def predict_unlabelled(data: NodeData, runs: pd.DataFrame) -> pd.DataFrame:
    """On each fold the runs that validate best vote, with their class probabilities."""
    assert data.ids is not None
    finished = runs[(runs["status"] == "ok") & (runs["protocol"] != LINKS)]
    finished = finished[finished["data_hash"].isin(data.hashes)]  # Runs on another reading have other rows.
    if finished.empty or data.labelled.all():
        return prediction_table(data.ids[:0], data.class_names, np.empty((0, len(data.class_names) or 1)))
    chosen = best_within_folds(finished, [])["run_id"]
    votes = [read_history(record_path(run_id)).probabilities for run_id in chosen]
    probabilities = np.mean([vote for vote in votes if vote is not None], axis=0, dtype=float)
    return prediction_table(data.ids[~data.labelled], data.class_names, probabilities)


def prediction_table(ids: np.ndarray, classes: np.ndarray, probabilities: np.ndarray) -> pd.DataFrame:
    """Without classes, the one column of `probabilities` holds values in the target's unit."""
    if not len(classes):
        return pd.DataFrame({"id": ids, "prediction": probabilities[:, 0]})
    keys = pd.DataFrame({"id": ids, "prediction": classes[probabilities.argmax(axis=1)]})
    return keys.join(pd.DataFrame(probabilities.astype(float).round(4), columns=[f"p({name})" for name in classes]))


def best_model(runs: pd.DataFrame) -> Path:
    """The file of the LGI run with the best validation score, and with a latent graph if any has one."""
    finished = runs[(runs["status"] == "ok") & (runs["model"] == LGI.name)]
    if finished.empty:
        raise InputError("every LGI run diverged, so there is no model to keep; lower lr")
    ranked = finished.assign(ablated=finished["settings"].str.contains("no_latent_graph"), lot=lots(finished["run_id"]))
    run_id = ranked.sort_values(["ablated", "val_score", "lot"], ascending=[True, False, True])["run_id"].iloc[0]
    if not model_path(run_id).exists():
        raise InputError(f"{model_path(run_id)} is missing; make it with: lgi rerun {run_id}")
    return model_path(run_id)
