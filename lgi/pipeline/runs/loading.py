"""A stored run, as users open it in Python."""

from dataclasses import asdict
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from lgi.data.prepared.nodes import NodeData
from lgi.errors import InputError
from lgi.files import RESULTS
from lgi.pipeline.runs.rebuilding import rebuild_inputs, rebuild_network
from lgi.pipeline.runs.setups import Setup, record_path
from lgi.training.runs.records import ScoredEpoch, is_recorded, read_history, read_record


class LackingError(InputError, AttributeError):
    """A run does not have the part that was asked for."""


def load_run(run_id: str, directory: str | PathLike[str] = ".") -> "Run":
    """Open a run of this release or an earlier one, as a `Run`.

    Args:
        run_id: As in the column `run_id` of `load_study`.
        directory: The folder in which its study ran.
    """
    return Run(run_id, directory)


class Run:
    """A stored run. Asking for a part that it lacks raises an error that says why.

    Attributes:
        record: Its scores, settings and provenance, by name.
        curves: A DataFrame with a row for each epoch, counted from 1. A reused run has means over windows of epochs.
        graphs: The latent graphs that training drew at a few epochs, as an `edge_index` by epoch.
    """

    def __init__(self, run_id: str, directory: str | PathLike[str] = ".") -> None:
        self.run_id, self._directory = run_id, Path(directory).expanduser().resolve()
        path = self._directory / record_path(run_id)
        if not is_recorded(path):
            raise InputError(f"there is no run {run_id!r} in {self._directory / RESULTS / 'runs'}")
        fields, self._history = asdict(read_record(path)), read_history(path, with_scored=True)
        result = fields.pop("result")
        self.record: dict[str, Any] = result.pop("per_target") | {"run_id": run_id} | fields | result
        self.curves = pd.DataFrame(self._history.curves)
        self.curves.index = pd.RangeIndex(1, len(self.curves) + 1, name="epoch")
        self.graphs = {epoch: _edge_index(each) for epoch, each in sorted(self._history.graphs.items())}
        # A run that did not keep its scored epoch may still have what was stored of it for the figures.
        self._scored = self._history.scored or ScoredEpoch(
            {}, self._history.graphs.get(self.record["best_epoch"]), self._history.embedding
        )

    def __repr__(self) -> str:
        lacks = f"; it lacks {', '.join(self.lacks)}" if self.lacks else ""
        return f"<Run {self.run_id}: {self.record['status']}{lacks}>"

    @property
    def lacks(self) -> dict[str, str]:
        """The reason for each of `ids`, `edge_index`, `embedding`, `weights` and `network` that the run lacks."""
        reasons = {name: self._why_no(name) for name in ("ids", "edge_index", "embedding", "weights", "network")}
        return {name: reason for name, reason in reasons.items() if reason}

    @property
    def ids(self) -> np.ndarray:
        """The nodes' names, as text and in the order of the data's rows. Nodes without names have their numbers."""
        self._require("ids")
        assert self._ids is not None
        return self._ids

    @property
    def edge_index(self) -> Tensor:
        """The latent graph of the scored epoch, with edges from each neighbour to the node that drew it.

        Where the scores average several sampled graphs, this is the first.
        """
        self._require("edge_index")
        assert self._scored.neighbors is not None
        return _edge_index(self._scored.neighbors)

    @property
    def embedding(self) -> Tensor:
        """The tangent vectors [nodes, tangent_dim] from which that graph was drawn."""
        self._require("embedding")
        return torch.tensor(self._scored.embedding, dtype=torch.float32)

    @property
    def weights(self) -> dict[str, Tensor]:
        """The `state_dict` of `network()`. It needs neither the prepared data nor the model's code."""
        self._require("weights")
        wrapper = "module." if self._setup.model.method.user_code else ""
        return {name.removeprefix(wrapper): torch.tensor(value) for name, value in self._scored.weights.items()}

    def network(self) -> nn.Module:
        """Build the module with the weights of the scored epoch, on the CPU and in evaluation mode.

        For a model of your own, this runs its file and returns your module. For LGI it is only the score network.
        """
        self._require("network")
        return rebuild_network(self._setup, self.record["seed"], self._directory, self.weights)

    def inputs(self) -> tuple[Any, Any]:
        """Return the scaled features and the graph on which `network()` was scored, in the form that it takes."""
        self._require("network")
        return rebuild_inputs(self._setup, self.record["seed"], self._directory)

    def _require(self, part: str) -> None:
        if reason := self._why_no(part):
            raise LackingError(f"the run {self.run_id} has no {part}: {reason}")

    def _why_no(self, part: str) -> str | None:
        if part == "ids":
            return "its data is scored in mini-batches, or is not in results/data" if self._ids is None else None
        found = {"edge_index": self._scored.neighbors, "embedding": self._scored.embedding}
        if found.get(part, self._scored.weights or None) is not None:
            if part == "network" and not (self._directory / self._setup.data_path).exists():
                return f"its prepared data, {self._setup.data_path}, is missing"
            return None
        if self.record["status"] != "ok":
            return f"its status is {self.record['status']}"
        if self._history.scored is None:
            cause = "it was trained by an earlier release, or with keep_networks: false"
            if self.record["reused"]:
                cause = f"it was reused from the recorded study {self.record['reused']}"
            return f"{cause}. `lgi rerun` trains it again, and keeps all that its model has"
        if part in found:
            return f"{self.record['model']} gives no latent graph of this dataset as a whole"
        return f"{self.record['model']} is not a torch module"

    @cached_property
    def _setup(self) -> Setup:
        return Setup.from_json(str(self._scored.setup)).with_code_moved(Path(), self._directory)

    @cached_property
    def _ids(self) -> np.ndarray | None:
        if self._history.scored is not None:
            return self._scored.ids
        for path in sorted((self._directory / RESULTS / "data" / self.record["dataset"]).glob("[!.]*.npz")):
            with np.load(path) as stored:
                if "node_starts" in stored:  # molecules
                    return None
            if self.record["data_hash"] in (data := NodeData.load(path)).hashes:
                return data.names
        return None


def _edge_index(neighbors: np.ndarray) -> Tensor:
    nodes, ranks = np.nonzero(neighbors >= 0)
    return torch.tensor(np.stack([neighbors[nodes, ranks], nodes]), dtype=torch.int64)
