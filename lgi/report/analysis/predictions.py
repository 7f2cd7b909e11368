"""Classes or values for the nodes that have no label."""

from pathlib import Path

import numpy as np
import pandas as pd

from lgi.data.kinds import LINKS
from lgi.data.prepared.nodes import NodeData
from lgi.errors import InputError
from lgi.methods.lgi import LGI
from lgi.methods.lgi.inference.stored_model import StoredModel
from lgi.pipeline.runs.setups import record_path
from lgi.report.analysis.prediction_table import prediction_table
from lgi.report.analysis.selection import best_within_folds
from lgi.training.runs.records import read_history


def answers_of_model(path: Path) -> pd.DataFrame:
    """Tabulate a saved model's answers for the unlabelled nodes that it was fitted with."""
    model = StoredModel.load(path)
    if (fitted := model.fitted) is None or fitted.labelled is None:
        raise InputError(f"{path} was saved by an earlier release; move it away, and it is fitted again")
    unlabelled = ~fitted.labelled
    return prediction_table(model.arrays["ids"][unlabelled], model.arrays["classes"], fitted.answers[unlabelled])


def predict_unlabelled(data: NodeData, runs: pd.DataFrame) -> pd.DataFrame:
    """Predict the unlabelled nodes without a saved model, by averaging the runs that validate best on each fold."""
    assert data.ids is not None
    finished = runs[(runs["status"] == "ok") & (runs["protocol"] != LINKS)]
    finished = finished[finished["data_hash"].isin(data.hashes)]  # Runs on another reading have other rows.
    if finished.empty or data.labelled.all():
        return prediction_table(data.ids[:0], data.class_names, np.empty((0, len(data.class_names) or 1)))
    chosen = best_within_folds(finished, [])["run_id"]
    outputs = [read_history(record_path(run_id)).probabilities for run_id in chosen]
    probabilities = np.mean([output for output in outputs if output is not None], axis=0, dtype=float)
    return prediction_table(data.ids[~data.labelled], data.class_names, probabilities)


def best_setup(runs: pd.DataFrame) -> pd.Series:
    """Return a run of the LGI setup whose mean validation score is best. Setups without an ablation are preferred.

    Scores of different splits cannot be compared, so only the first protocol counts, and only the seeds that all share.
    """
    finished = runs[(runs["status"] == "ok") & (runs["model"] == LGI.name)]
    if finished.empty:
        raise InputError("every LGI run diverged, so there is no model to keep; lower lr")
    for word in ("no_latent_graph", '"ablation"'):
        if not (has_word := finished["settings"].str.contains(word)).all():
            finished = finished[~has_word]
    finished = finished[finished["protocol"] == finished["protocol"].iloc[0]]
    scores = finished.pivot_table(index="seed", columns="settings", values="val_score")
    best = (scores if scores.dropna().empty else scores.dropna()).mean().idxmax()
    return finished[finished["settings"] == best].iloc[0]
