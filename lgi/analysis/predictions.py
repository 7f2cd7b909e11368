"""Classes for the nodes that have no label."""

import numpy as np
import pandas as pd

from lgi.datasets.nodes import NodeData
from lgi.records import read_history
from lgi.runs import record_path
from lgi.settings import LINKS


def predict_unlabelled(data: NodeData, runs: pd.DataFrame) -> pd.DataFrame:
    """For each seed the run with the best validation score votes, with its class probabilities."""
    assert data.ids is not None
    columns = [f"p({name})" for name in data.class_names]
    finished = runs[(runs["status"] == "ok") & (runs["protocol"] != LINKS)]
    if finished.empty:
        return pd.DataFrame(columns=["id", "prediction", *columns])
    chosen = finished.loc[finished.groupby(["protocol", "seed"])["val_score"].idxmax(), "run_id"]
    votes = [read_history(record_path(run_id)).probabilities for run_id in chosen]
    probabilities = np.mean([vote for vote in votes if vote is not None], axis=0, dtype=float)
    keys = pd.DataFrame({"id": data.ids[~data.labelled], "prediction": data.class_names[probabilities.argmax(axis=1)]})
    return keys.join(pd.DataFrame(probabilities.round(4), columns=columns))
