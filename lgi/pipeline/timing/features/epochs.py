"""Training as a study does it."""

from functools import partial
from typing import Any

import numpy as np
import torch

from lgi.data.kinds import Batching
from lgi.data.prepared.edges import incoming
from lgi.data.subgraphs import Batches, MappedGraph
from lgi.methods.names import parse_model
from lgi.nn.graphs import EdgeList
from lgi.pipeline.study.user_models import define_model
from lgi.pipeline.timing.features import generated
from lgi.pipeline.timing.features.entries import Trial, Work
from lgi.pipeline.timing.stopwatch import late_epoch, network_epoch, settings_to_time
from lgi.training.learners.building import make_learner
from lgi.training.tasks.molecules import MoleculeTask
from lgi.training.tasks.subgraphs import SubgraphTask

_OWN_MLP = """
from torch import nn

class Mlp(nn.Sequential):
    def __init__(self, inputs, outputs, accepts_sparse):
        super().__init__(nn.Linear(inputs, 32), nn.ELU(), nn.Linear(32, 16), nn.ELU(), nn.Linear(16, outputs))
        self.accepts_sparse = accepts_sparse

    def forward(self, x, edge_index):
        return super().forward(x)
"""


def on_graph(trial: Trial, model: str) -> Work:
    parsed = parse_model(model)
    return network_epoch(generated.citations(trial.size), parsed, parsed.method.recipe, torch.device(trial.device))


def of_ten_runs(trial: Trial, together: bool) -> Work:
    data, model = generated.citations(trial.size), parse_model("GCN-dDGM-EHS")
    epochs = [network_epoch(data, model, model.method.recipe, torch.device(trial.device)) for _ in range(10)]

    def work() -> None:
        for group in [epochs] if together else [[epoch] for epoch in epochs]:
            for epoch in group:
                epoch.start()
            for epoch in group:
                epoch.finish()

    return work


def of_own_mlp(trial: Trial, **settings: Any) -> Work:
    (trial.folder / "mlp.py").write_text(_OWN_MLP)
    model = define_model("Mine", {"file": "mlp.py", "build": "Mlp", "settings": settings}, trial.folder)
    return network_epoch(generated.citations(trial.size), model, model.method.recipe, torch.device(trial.device))


def on_molecules(trial: Trial, model: str) -> Work:
    parsed = parse_model(model)
    settings = settings_to_time(parsed, {"protocol": "random", "batch_size": 128} | parsed.method.recipe)
    task = MoleculeTask(generated.molecules(trial.size), 0, settings, torch.device(trial.device), "accuracy")
    return late_epoch(task, parsed, settings)


def on_subgraph(trial: Trial, degree: int, features: int, fanout: int, by_peer: bool = False) -> Work:
    """Prepare a step on one subgraph, which is the same for lgi and for the peer."""
    data, model = generated.graph(trial.size, features, degree), parse_model("GATv2-dDGM-EH")
    assert isinstance(data.x, np.ndarray)
    assert data.edge_index is not None
    edges, settings = incoming(data.edge_index, trial.size, symmetrize=False), model.make_settings({"width": 128})
    labels = {"y": data.y, "class_names": data.class_names, "data_hash": np.array("")}
    graph = MappedGraph(x=data.x, row_starts=edges.indptr, senders=edges.indices, **labels)
    batching = Batching(protocol="random", split=0, batch_size=settings.batch_size, fanout=fanout, hops=settings.hops)
    batches = Batches(graph, batching, trial.folder)
    task = SubgraphTask(batches, settings, torch.device(trial.device), uses_graph=True)
    torch.manual_seed(0)
    whole = min(settings.batch_size, len(batches.split.train))
    batch = next(each for each in task.training_batches() if len(each.y) == whole)
    if by_peer:
        from lgi.pipeline.timing.peer_network import peer_step

        return peer_step(task, batch, model, settings, whole=False)
    learner: Any = make_learner(task, model, settings)  # Each learner for mini-batches has a `step`.
    assert batch.graph is not None
    listed = partial(EdgeList, batch.graph.edge_index, batch.graph.num_nodes)  # anew, as it keeps what it derives
    return lambda: learner.step(batch._replace(graph=listed()))
