"""Turning a fitted ensemble into the arrays of a `StoredModel`."""

import json
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from lgi.methods.lgi.answers import Mixture
from lgi.methods.lgi.ensemble import Ensemble
from lgi.methods.lgi.inference.stored_model import StoredModel
from lgi.methods.lgi.inference.value_ranges import ValueRanges
from lgi.training.tasks.objectives import Regression


@torch.no_grad()
def stored_model(ensemble: Ensemble, mixture: Mixture, edgeless_mixture: Mixture | None) -> StoredModel:
    learner = ensemble.scores
    task, network, (draw, bank) = learner.task, learner.network, learner.at_best()
    sections: dict[str, dict[str, Any]] = {
        "network": network.state_dict(),
        "scaler": vars(task.scaler),
        "sketch": vars(learner.sketcher),
        "bank": {} if bank is None else bank._asdict(),
        "mixture": mixture._asdict(),
        "edgeless_mixture": {} if edgeless_mixture is None else edgeless_mixture._asdict(),
        "ranges": ValueRanges.of(task.data.x)._asdict() if task.data.is_user_data else {},
    }
    if network.latent is not None and draw.neighbors is not None:
        weights = network.latent.weigh(learner.sketch, draw.neighbors).weights
        sections["graph"] = {"neighbors": draw.neighbors.int(), "weights": weights}
    if isinstance(task.objective, Regression):
        sections["target"] = {"mean": task.objective.mean, "deviation": task.objective.deviation}
    if (soft_knn := ensemble.soft_knn) is not None:
        sections |= {"votes": soft_knn.network.state_dict(), "voters": soft_knn.support()._asdict()}
        if bank is None:
            sections["nodes"] = {"embedding": soft_knn.network.embed(soft_knn.x)[0]}
    if ensemble.trees is not None:
        sections["trees"] = ensemble.trees._asdict()
    if (graphs := ensemble.graphs) is not None:
        sections["space"] = vars(graphs.space)
        sections |= {name: each._asdict() | {"values": None} for name, each in ensemble.along_edges.items()}
    if graphs is not None and ensemble.diffused:
        points = graphs.points[graphs.references]
        arrays = ("data", "indices", "indptr") if sparse.issparse(points) else ()
        sections["references"] = {name: getattr(points, name) for name in arrays} or {"points": points}
        for name, each in ensemble.diffused.items():
            sections[name] = each._replace(values=each.values[graphs.references], sources=None)._asdict()
    found = {f"{prefix}.{name}": value for prefix, values in sections.items() for name, value in values.items()}
    found |= {"ids": task.data.names, "classes": task.data.class_names, "columns": task.data.feature_names}
    found |= {"settings": json.dumps(learner.settings.changed()), "reading": task.data.reading}
    if task.edges is not None:
        with learner.evaluating():
            found |= {"edges": task.edges, "voices": network.class_scores(task.x).along_edges}
    known = {name: value for name, value in found.items() if value is not None}
    return StoredModel(
        {name: np.array(v.numpy(force=True) if isinstance(v, Tensor) else v) for name, v in known.items()}
    )
