"""A trained LGI model with the bank of its nodes, and its file of plain arrays."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from lgi import formats
from lgi.datasets.arrays import pack_texts, unpack_texts
from lgi.datasets.edges import symmetrized
from lgi.datasets.features import Scaler
from lgi.datasets.sketch import Rows, Sketch
from lgi.errors import InputError
from lgi.files import atomic
from lgi.methods.gated import GatedSettings
from lgi.methods.gated.network import GatedNetwork
from lgi.nn.graphs import StaticGraph
from lgi.nn.sparse import SparseMatrix

if TYPE_CHECKING:
    from lgi.methods.gated.learner import GatedLearner

_REMEDY = "give a .npz that an LGI run saved"
_LARGEST_INPUT = 1e9  # Once scaled; more would overflow inside the network.


class Answer(NamedTuple):
    probabilities: np.ndarray  # [rows, classes]
    neighbors: np.ndarray  # [rows, k]: places among the stored nodes, nearest first; -1 once those run out
    weights: np.ndarray  # [rows, k]


@dataclass(frozen=True)
class StoredModel:
    """It holds no features and no labels: only the nodes' ids, embeddings, logits and edges."""

    arrays: dict[str, np.ndarray]

    @classmethod
    @torch.no_grad()
    def of(cls, learner: "GatedLearner") -> "StoredModel":
        task, network, bank = learner.task, learner.network, learner.at_best()[1]
        parts: dict[str, dict[str, Any]] = {
            "network": network.state_dict(),
            "scaler": vars(task.scaler),
            "sketch": vars(learner.sketcher),
            "bank": {} if bank is None else bank._asdict(),
        }
        found = {f"{part}.{name}": value for part, values in parts.items() for name, value in values.items()}
        ids = np.arange(len(task.y)).astype(str) if task.data.ids is None else task.data.ids
        found |= {"ids": ids, "classes": task.data.class_names, "columns": task.data.feature_names}
        found |= {"settings": json.dumps(learner.settings.changed()), "reading": task.data.reading}
        if task.edges is not None:
            with learner.evaluating():
                found |= {"edges": task.edges, "voices": network.voices(task.x).along_edges}
        known = {name: value for name, value in found.items() if value is not None}
        return cls({name: np.array(v.numpy(force=True) if isinstance(v, Tensor) else v) for name, v in known.items()})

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
    def how_read(self) -> dict[str, Any]:
        """How the training data was read. Older models do not say."""
        return json.loads(self.arrays["reading"].item()) if "reading" in self.arrays else {}

    def far_columns(self, x: Rows) -> np.ndarray:
        """For each row, the first column in which it lies far outside the training rows, or -1."""
        return Scaler(**self._part("scaler")).far_columns(x)

    @torch.no_grad()
    def predict(self, x: Rows, edges: np.ndarray | None = None) -> Answer:
        """In `edges`, the new rows follow the stored nodes. Without them, no row's answer depends on another row."""
        rows = self._scaled(x)
        sketch = torch.from_numpy(Sketch(**self._part("sketch"))(rows))
        settings, network = self._build()
        cpu, heard = torch.device("cpu"), []
        voices = network.voices(SparseMatrix(rows, cpu) if sparse.issparse(rows) else torch.tensor(rows))
        if "edges" in self.arrays:
            everyone = torch.cat([torch.tensor(self.arrays["voices"]), voices.along_edges])
            graph = self._joined_graph(edges, len(everyone), settings)
            heard.append(network.spread(everyone, graph)[-len(sketch) :])
        elif edges is not None:
            raise InputError("this model was trained without a graph, so it cannot use edges")
        drawn, weights = torch.empty(len(sketch), 0, dtype=torch.int64), torch.empty(len(sketch), 0)
        if (latent := network.latent) is not None:
            embedding, hops = (torch.tensor(self.arrays[f"bank.{name}"]) for name in ("embedding", "hops"))
            drawn = latent.draw(latent.embed(sketch)[0], embedding).indices
            weights = latent.weigh(sketch, drawn, embedding).weights
            heard.append(network.listen(hops[:, drawn], weights))
        return Answer(network.mix(voices.own, heard).softmax(dim=1).numpy(), drawn.numpy(), weights.numpy())

    def _scaled(self, x: Rows) -> Rows:
        scaler = Scaler(**self._part("scaler"))
        with np.errstate(over="ignore"):
            rows = scaler(x if scaler.mean is not None or sparse.issparse(x) else np.nan_to_num(x))
        is_bounded = scaler.method != "standardize" or scaler.low is not None
        return rows if is_bounded else np.clip(rows, -_LARGEST_INPUT, _LARGEST_INPUT)

    def _part(self, prefix: str) -> dict[str, Any]:
        own = {name.partition(".")[2]: value for name, value in self.arrays.items() if name.startswith(f"{prefix}.")}
        return {name: value if value.ndim else value.item() for name, value in own.items()}

    def _build(self) -> tuple[GatedSettings, GatedNetwork]:
        settings = GatedSettings(**json.loads(self.arrays["settings"].item()) | {"backend": "auto"})
        sizes = *self.arrays["sketch.axes"].shape, len(self.arrays["classes"])
        with torch.random.fork_rng(devices=[]):
            network = GatedNetwork(sizes[0], sizes[1], sizes[2], settings, has_graph="edges" in self.arrays)
        network.load_state_dict({name: torch.tensor(value) for name, value in self._part("network").items()})
        return settings, network.eval()

    def _joined_graph(self, edges: np.ndarray | None, count: int, settings: GatedSettings) -> StaticGraph:
        joined = self.arrays["edges"].astype(np.int64)
        if edges is not None:
            joined = np.unique(np.hstack([joined, symmetrized(edges, count) if settings.symmetrize else edges]), axis=1)
        return StaticGraph(torch.tensor(joined), count, settings.self_loops)
