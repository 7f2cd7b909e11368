"""A trained LGI model with the bank of its nodes, and its file of plain arrays."""

import json
import zipfile
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from lgi import formats
from lgi.data.prepared.arrays import pack_texts, unpack_texts
from lgi.data.prepared.edges import symmetrized
from lgi.data.prepared.matrices import Matrix
from lgi.data.scaling.scaler import Scaler
from lgi.errors import InputError
from lgi.files import atomic
from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.answers import ALONG_EDGES, SCORES, TREES, Answers, Mixture
from lgi.methods.lgi.inference.fitted_nodes import FittedNodes
from lgi.methods.lgi.inference.stored_members import (
    StoredScores,
    StoredVotes,
    Weighed,
    extend_along_edges,
    extend_diffusion,
)
from lgi.methods.lgi.inference.value_ranges import ValueRanges
from lgi.methods.lgi.members.feature_space import FeatureSpace, neighbor_count
from lgi.methods.lgi.members.page_rank import PageRank
from lgi.methods.lgi.members.trees import Trees
from lgi.methods.lgi.sketch import Sketch

_REMEDY = "give a .npz that an LGI run saved"
_LARGEST_INPUT = 1e9  # Once scaled; more would overflow inside the network.


class Answer(NamedTuple):
    probabilities: np.ndarray  # [rows, classes]; for regression, one column of values in the target's unit
    neighbors: np.ndarray  # [rows, k]: places among the stored nodes, nearest first; -1 once those run out
    weights: np.ndarray  # [rows, k]


@dataclass(frozen=True)
class StoredModel:
    """A trained model as named arrays.

    It holds the nodes' ids, embeddings, logits and edges, the training labels, and for diffusion their features. The
    key `voices` has the logits that nodes send along the input graph. `votes` and `voters` have the soft k-NN's weights
    and its support set. `fitted` has the answers for the nodes themselves.

    A file of format 1 has the score network alone, whose answer is then the model's. One of format 2 has no mixture
    for rows without edges, and no ranges.
    """

    arrays: dict[str, np.ndarray]

    def save(self, path: Path) -> None:
        with atomic(path) as draft:
            np.savez(draft, allow_pickle=False, format_version=formats.MODEL, **pack_texts(self.arrays))

    @classmethod
    def load(cls, path: Path) -> "StoredModel":
        if not zipfile.is_zipfile(path):
            raise InputError(f"{path} is not a model, or is damaged; {_REMEDY}")
        arrays = unpack_texts(formats.read_npz(path, _REMEDY, formats.MODEL))
        if "sketch.axes" not in arrays:
            raise InputError(f"{path} is not a model; {_REMEDY}")
        return cls(arrays)

    @property
    def features(self) -> int:
        return len(self.arrays["sketch.axes"])

    @property
    def tangent_dim(self) -> int:
        return self.settings.dim * len(self.settings.spaces)

    @property
    def feature_names(self) -> list[str]:
        """The columns' names, or their numbers if the model was trained on a plain array."""
        return self.arrays.get("columns", np.arange(self.features).astype(str)).tolist()

    @property
    def how_read(self) -> dict[str, Any]:
        """How the training data was read. Older models do not say."""
        return json.loads(self.arrays["reading"].item()) if "reading" in self.arrays else {}

    def far_columns(self, x: Matrix) -> np.ndarray:
        """For each row, the first column in which it lies far outside the training rows, or -1."""
        return Scaler(**self._section("scaler")).far_columns(x)

    def other_scale(self, x: Matrix) -> str | None:
        """Say how the rows as a whole differ in scale from the training rows, if they do."""
        ranges = self._section("ranges")
        return ValueRanges(**ranges).mismatch(x, self.feature_names) if ranges else None

    @property
    def settings(self) -> LGISettings:
        return LGISettings.from_changed(json.loads(self.arrays["settings"].item()))

    @property
    def signature(self) -> str:
        """The spaces that are switched on."""
        scores, spaces = self._scores, self.settings.spaces
        return "".join(compress(spaces, scores.active)) if scores.has_latent_graph else spaces

    @property
    def fitted(self) -> FittedNodes | None:
        """The stored nodes with their answers. A run's own model lacks them, as does one of format 2 or earlier."""
        section = self._section("fitted")
        return FittedNodes(section.pop("digests", None), **section) if section else None

    def with_section(self, prefix: str, values: dict[str, Any]) -> "StoredModel":
        added = {f"{prefix}.{name}": np.asarray(value) for name, value in values.items() if value is not None}
        return StoredModel(self.arrays | added)

    def predict(self, x: Matrix, edges: np.ndarray | None = None) -> Answer:
        """Predict for new rows.

        In `edges`, the new rows follow the stored nodes. Without them, no row's answer depends on another row.
        """
        rows, count = self.scaled(x), x.shape[0]
        joined = self._joined_edges(edges, count)
        scores, neighbors = self._scored(rows, joined)
        answers = {SCORES: scores} | self._diffused(rows) | self._along_edges(rows, joined)
        if trees := self._section("trees"):
            answers[TREES] = Trees(**trees)(rows)
        if voters := self._section("voters"):
            z, own = self._votes.embed(rows)
            answers |= self._votes.answers(z, own, voters, has_classes="target.mean" not in self.arrays)
            if "nodes.embedding" in self.arrays:
                neighbors = self._votes.neighbors(z, self.arrays["nodes.embedding"], self.settings.k)
        mixed = self.mixed(answers)
        if "edgeless_mixture.names" in self.arrays:
            mixed = np.where(self._has_edge(edges, count)[:, None], mixed, self.mixed(answers, "edgeless_mixture"))
        return Answer(mixed, neighbors.places, neighbors.weights.astype(np.float32))

    def recognise(self, x: Matrix, edges: np.ndarray | None = None) -> np.ndarray:
        """Find the node of the input graph that each row is, or -1 for a new row.

        `edges` join the rows to each other. If one joins two such nodes and the input graph lacks it, the rows are of
        another graph, and all are new.
        """
        fitted, new = self.fitted, np.full(x.shape[0], -1)
        if fitted is None or fitted.digests is None:
            return new
        places = fitted.find(self.scaled(x.astype(np.float32) if fitted.is_rounded else x))
        if edges is None:
            return places
        ends, shape = places[edges], (len(fitted.answers),) * 2
        ends = ends[:, (ends >= 0).all(axis=0) & (ends[0] != ends[1])]
        listed, known = (np.ravel_multi_index(tuple(each), shape) for each in (ends, self.arrays["edges"]))
        return places if np.isin(listed, known).all() else new

    def mixed(self, answers: Answers, section: str = "mixture") -> np.ndarray:
        """Probabilities, or values in the target's unit, from the members' answers."""
        mixture, target = self._section(section), self._section("target")
        outputs = Mixture(**mixture)(answers) if mixture else answers[SCORES]
        return outputs * target["deviation"] + target["mean"] if target else softmax(outputs, 1).astype(np.float32)

    def embed(self, x: Matrix) -> np.ndarray:
        """The rows' tangent vectors, in the geometry in which `predict` finds their neighbours."""
        rows, scores = self.scaled(x), self._scores
        z, _ = scores.embed(self._sketched(rows)) if scores.has_latent_graph else self._votes.embed(rows)
        return z.astype(np.float32)

    def graph(self) -> sparse.csr_array:
        """Build the learned graph, whose row i has the weights of stored node i's k nearest other nodes."""
        if "nodes.embedding" in self.arrays:
            neighbors, weights = self._votes.graph(self.arrays["nodes.embedding"])
        elif stored := self._section("graph"):
            neighbors, weights = stored["neighbors"], stored["weights"]
        else:
            raise AttributeError("this model was saved without its graph; fit it again")
        rows, ranks = np.nonzero(neighbors >= 0)
        ends = rows.astype(np.int32), neighbors[rows, ranks].astype(np.int32)
        return sparse.csr_array((weights[rows, ranks].astype(np.float64), ends), shape=(len(neighbors),) * 2)

    def scaled(self, x: Matrix) -> Matrix:
        scaler = Scaler(**self._section("scaler"))
        with np.errstate(over="ignore"):
            rows = scaler(x if scaler.mean is not None or sparse.issparse(x) else np.nan_to_num(x))
        is_bounded = scaler.method != "standardize" or scaler.low is not None
        return rows if is_bounded else np.clip(rows, -_LARGEST_INPUT, _LARGEST_INPUT)

    def _scored(self, rows: Matrix, joined: np.ndarray | None) -> tuple[np.ndarray, Weighed]:
        """The score network's outputs, and the stored nodes that it drew."""
        network, count, messages = self._scores, rows.shape[0], []
        own, along_edges, _ = network.class_scores(rows)
        if joined is not None:
            everyone = np.concatenate([self.arrays["voices"], along_edges])
            messages.append(network.propagate(everyone, joined)[-count:])
        neighbors = Weighed(np.empty((count, 0), dtype=np.int64), np.empty((count, 0)))
        if network.has_latent_graph:
            neighbors = network.neighbors(self._sketched(rows), self.arrays["bank.embedding"])
            messages.append(network.aggregate(self.arrays["bank.hops"], neighbors))
        return network.mix(own, messages), neighbors

    def _diffused(self, rows: Matrix) -> Answers:
        if not (stored := self._section("references")):
            return {}
        space = FeatureSpace(**self._section("space"))
        if space.has_words:
            shape = len(stored["indptr"]) - 1, self.features
            stored["points"] = sparse.csr_array((stored["data"], stored["indices"], stored["indptr"]), shape=shape)
        names = [name.removesuffix(".values") for name in self.arrays if name.endswith(".values")]
        count = neighbor_count(self.settings, has_words=space.has_words)
        return extend_diffusion({name: self._section(name) for name in names}, space(rows), stored["points"], count)

    def _along_edges(self, rows: Matrix, joined: np.ndarray | None) -> Answers:
        diffused = {name: section for name in ALONG_EDGES.values() if (section := self._section(name))}
        if joined is None or not diffused:
            return {}
        smooth = PageRank.along(joined, len(self.arrays["ids"]) + rows.shape[0])
        return extend_along_edges(diffused, FeatureSpace(**self._section("space"))(rows), smooth)

    def _sketched(self, rows: Matrix) -> np.ndarray:
        return Sketch(**self._section("sketch"))(rows)

    def _section(self, prefix: str) -> dict[str, Any]:
        own = {name.partition(".")[2]: value for name, value in self.arrays.items() if name.startswith(f"{prefix}.")}
        return {name: value if value.ndim else value.item() for name, value in own.items()}

    @property
    def _scores(self) -> StoredScores:
        return StoredScores(self._section("network"), self.settings)

    @property
    def _votes(self) -> StoredVotes:
        return StoredVotes(self._section("votes"), self.settings)

    def _has_edge(self, edges: np.ndarray | None, count: int) -> np.ndarray:
        """Whether each new row hears from another row along the input graph."""
        if edges is None:
            return np.zeros(count, dtype=bool)
        joining = edges[:, edges[0] != edges[1]]
        return np.isin(len(self.arrays["ids"]) + np.arange(count), joining if self.settings.symmetrize else joining[1])

    def _joined_edges(self, edges: np.ndarray | None, new_rows: int) -> np.ndarray | None:
        """The input graph with the new rows' edges, or None if the model has none."""
        if "edges" not in self.arrays:
            if edges is not None:
                raise InputError("this model was trained without a graph, so it cannot use edges")
            return None
        stored, count = self.arrays["edges"].astype(np.int64), len(self.arrays["voices"]) + new_rows
        if edges is None:
            return stored
        return np.unique(np.hstack([stored, symmetrized(edges, count) if self.settings.symmetrize else edges]), axis=1)
