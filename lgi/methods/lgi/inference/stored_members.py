"""The members of a saved model, on new rows. They compute in NumPy, so that `lgi predict` need not import torch.

All is in float64, so that rounding does not make a prediction depend on the number of rows.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, log_expit, softmax

from lgi.data.prepared.matrices import Matrix, dense
from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.answers import ALONG_EDGES, COUNTS, ENCODER, SOFT_KNN, Answers
from lgi.methods.lgi.inference.searches import Nearest, nearest_by_features, nearest_on_manifold
from lgi.methods.lgi.members import constants
from lgi.methods.lgi.members.feature_space import edge_weights, presence
from lgi.methods.lgi.members.page_rank import PageRank

Section = dict[str, Any]  # some arrays of a model's file, by the rest of their names


class Weighed(NamedTuple):
    places: np.ndarray  # [rows, k] among the stored nodes, nearest first; -1 once those run out
    weights: np.ndarray  # [rows, k]


@dataclass(frozen=True)
class StoredScores:
    """The state of a `ScoreNetwork`."""

    state: Section
    settings: LGISettings

    @property
    def has_latent_graph(self) -> bool:
        return "latent.linear" in self.state

    @property
    def active(self) -> np.ndarray:
        """Whether each space of the latent graph is switched on."""
        shares = self.state["latent.manifold.shares"]
        return shares >= min(constants.LEAST_SHARE, 1 / len(shares))

    def class_scores(self, rows: Matrix) -> list[np.ndarray]:
        """A row's own logits, those that it sends along the input graph, and those for the latent graph."""
        return np.split(_linear(self.state, "head", _linear(self.state, "encoder", rows).clip(0)), 3, axis=1)

    def propagate(self, logits: np.ndarray, edges: np.ndarray) -> np.ndarray:
        propagator, total = _propagator(edges, len(logits), self.settings.self_loops), np.zeros_like(logits)
        for weight in self.state["hop_weights"][0, ::-1]:
            total = propagator @ (total + weight * logits)
        return total

    def embed(self, sketch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Tangent vectors, and each row's degree."""
        state = self.state
        bent = _linear(state, "latent.hidden", sketch).clip(0) @ state["latent.bend"]
        share = expit(constants.DEGREE_SPEED * (bent[:, -1:] + state["latent.degree_logit"]))
        return sketch.astype(np.float64) @ state["latent.linear"] + bent[:, :-1], 1 + (self.settings.k - 1) * share

    def neighbors(self, sketch: np.ndarray, bank: np.ndarray) -> Weighed:
        (z, degrees), k = self.embed(sketch), self.settings.k
        scales = expit(constants.SCALE_SPEED * self.state["latent.manifold.scale_logits"]) * self.active
        nearest = nearest_on_manifold(z, bank, k, self.settings.spaces, scales)
        sharpness = constants.FIRST_SHARPNESS * np.exp(self.state["latent.log_sharpness"])
        return _weighed(nearest, log_expit(2 * (degrees - np.arange(k) - 0.5)) - sharpness * nearest.distances)

    def aggregate(self, hops: np.ndarray, neighbors: Weighed) -> np.ndarray:
        """The latent graph's message to each row, from the bank's `hops`."""
        return _weighted_sum(neighbors, np.tensordot(self.state["hop_weights"][1], hops, 1))

    def mix(self, own: np.ndarray, messages: list[np.ndarray]) -> np.ndarray:
        return np.tensordot(softmax(constants.GATE_SPEED * self.state["gate_logits"]), [own, *messages], 1)


@dataclass(frozen=True)
class StoredVotes:
    """The state of a `SoftKnnNetwork`."""

    state: Section
    settings: LGISettings

    def embed(self, rows: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """Tangent vectors, and the direct prediction."""
        starts = range(0, rows.shape[0], constants.BLOCK_ROWS)
        z, own = zip(*(self._forward(dense(rows[at : at + constants.BLOCK_ROWS])) for at in starts), strict=True)
        return np.concatenate(z), np.concatenate(own)

    def neighbors(self, z: np.ndarray, bank: np.ndarray | None, count: int) -> Weighed:
        scales = expit(self.state["manifold.scale_logits"])
        nearest = nearest_on_manifold(z, bank, count, self.settings.spaces, scales)
        temperature = constants.FIRST_VOTE_TEMPERATURE * np.exp(constants.GAIN_SPEED * self.state["log_temperature"])
        return _weighed(nearest, -temperature * nearest.distances)

    def graph(self, embedding: np.ndarray) -> Weighed:
        """Each stored node's k nearest other nodes."""
        return self.neighbors(embedding.astype(np.float64), None, self.settings.k)

    def answers(self, z: np.ndarray, own: np.ndarray, voters: Section, *, has_classes: bool) -> Answers:
        neighbors = self.neighbors(z, voters["embedding"], constants.VOTERS_PER_K * self.settings.k)
        if "weights" in voters:
            weights = neighbors.weights * voters["weights"][neighbors.places]
            neighbors = neighbors._replace(weights=weights / weights.sum(axis=1, keepdims=True))
        votes = _weighted_sum(neighbors, voters["targets"])
        if has_classes:
            shares = votes / votes.sum(axis=1, keepdims=True).clip(1e-12)
            votes = np.log(shares + constants.LEAST_PROBABILITY / shares.shape[1])
        return {ENCODER: own, SOFT_KNN: votes}

    def _forward(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        state, x = self.state, x.astype(np.float64)
        scaled, edges = (x - state["encoding.centre"]) / state["encoding.spread"], state["encoding.edges"]
        widths = np.diff(edges.astype(np.float64), axis=0)
        ramps = ((x[:, None] - edges[:-1]) / np.where(widths > 1e-12, widths, np.inf)).clip(0, 1)
        clipped = scaled / np.hypot(1, scaled / constants.SOFT_LIMIT)
        coded = np.concatenate([clipped[:, None], constants.BIN_SCALE * (ramps - state["encoding.means"])], axis=1)
        for shifts in ("column_shifts", "channel_shifts"):
            coded *= 1 + constants.GAIN_SPEED * state[shifts]
        hidden = coded.reshape(len(x), -1)
        for layer in ("first", "second"):
            hidden = _linear(state, layer, hidden)
            hidden *= expit(hidden)
        direct = _linear(state, "linear", coded[:, 0])
        bent, own = np.split(_linear(state, "head", hidden), [direct.shape[1]], axis=1)
        return constants.EMBEDDING_SCALE * (bent + direct), own


def extend_diffusion(diffused: dict[str, Section], points: Matrix, references: Matrix, count: int) -> Answers:
    """Answer new points from each `Diffused` at the references. A copy of a reference gets that one's answer."""
    distances, neighbors = nearest_by_features(points, references, count)
    weights = edge_weights(distances, has_words=sparse.issparse(points))
    weights /= weights.sum(axis=1, keepdims=True)
    is_copy = distances[:, :1] <= 1e-5 * distances[:, -1:]
    answers = {}
    for name, each in diffused.items():
        answer = each["kept"] * _weighted_sum(Weighed(neighbors, weights), each["values"])
        if "slopes" in each:
            answer += (1 - each["kept"]) * _sources(name, each, points)
        answers[name] = np.where(is_copy, each["values"][neighbors[:, 0]], answer)
    return answers


def extend_along_edges(diffused: dict[str, Section], points: Matrix, smooth: PageRank) -> Answers:
    """Answer new points, which follow the stored nodes in `smooth`, from each `Diffused` of the input graph."""
    return {
        name: smooth(np.vstack([each["sources"], _sources(name, each, points)]))[-points.shape[0] :]
        for name, each in diffused.items()
    }


def _sources(name: str, diffused: Section, points: Matrix) -> np.ndarray:
    counts_words = name in (COUNTS, ALONG_EDGES[COUNTS])
    return (presence(points) if counts_words else points) @ diffused["slopes"] + diffused["offset"]


def _linear(state: Section, layer: str, x: Matrix) -> np.ndarray:
    return x @ state[f"{layer}.weight"].T.astype(np.float64) + state[f"{layer}.bias"]


def _weighed(nearest: Nearest, logits: np.ndarray) -> Weighed:
    is_found = nearest.places >= 0
    return Weighed(nearest.places, softmax(np.where(is_found, logits, -1e9), axis=1) * is_found)


def _weighted_sum(neighbors: Weighed, values: np.ndarray) -> np.ndarray:
    return np.einsum("rk,rkc->rc", neighbors.weights, values[neighbors.places])


def _propagator(edges: np.ndarray, count: int, self_loops: str) -> sparse.csr_array:
    """The matrix of `EdgeList.propagate`."""
    if self_loops != "keep":
        edges = edges[:, edges[0] != edges[1]]
    if self_loops == "add":
        edges = np.hstack([edges, np.tile(np.arange(count), (2, 1))])
    degrees = np.bincount(edges[1], minlength=count)
    scales = (degrees > 0) / np.sqrt(degrees.clip(1))
    return sparse.csr_array((scales[edges].prod(axis=0), (edges[1], edges[0])), shape=(count, count))
