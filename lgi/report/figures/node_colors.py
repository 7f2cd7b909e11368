"""The colours of a run's nodes: their labels, and the run's predictions for those that have none."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lgi.data.prepared.nodes import NodeData
from lgi.plot_style import class_colors


@dataclass(frozen=True)
class NodeColors:
    classes: np.ndarray  # [nodes]; -1 for a node with neither a label nor a prediction
    names: np.ndarray  # of the classes
    is_predicted: np.ndarray  # [nodes]

    @classmethod
    def of(cls, data: NodeData, answers: np.ndarray | None) -> "NodeColors":
        """Colour by the labels, and by a run's `answers` for the other nodes. Values are cut as the labels are."""
        y, labelled = data.y.copy(), data.labelled
        if answers is not None:
            y[~labelled] = answers[:, 0] if data.is_regression else answers.argmax(axis=1)
        filled = replace(data, y=y).with_classes(np.flatnonzero(labelled))
        return cls(filled.y, filled.class_names, filled.labelled & ~labelled)

    def marks(self, order: np.ndarray, opacity: np.ndarray | float = 1.0) -> dict[str, Any]:
        """The arguments of `scatter` for the nodes in this order."""
        colors = class_colors(len(self.names))[self.classes]
        return {
            "c": np.column_stack([colors, np.broadcast_to(opacity, len(colors))])[order],
            "linewidths": 0.6 * self._is_outlined[order] if self.is_predicted.any() else 0,
            "edgecolors": "black",
        }

    @property
    def about_predictions(self) -> str:
        """A sentence to append to a caption, or nothing if no node is predicted."""
        if not (count := self.is_predicted.sum()):
            return ""
        return f" Unlabelled nodes, {count:,} of {len(self.classes):,}, have the colour of the run's prediction."

    @property
    def about_outlines(self) -> str:
        if not self.is_predicted.any():
            return ""
        return f" Outlines mark the {'unlabelled' if self.is_predicted[self._is_outlined].any() else 'labelled'} nodes."

    @property
    def _is_outlined(self) -> np.ndarray:
        """Mark the predicted nodes or the labelled ones, whichever are fewer."""
        return self.is_predicted if self.is_predicted.mean() <= 0.5 else ~self.is_predicted
