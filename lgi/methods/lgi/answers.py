"""The members' answers, and their weighted sum."""

from typing import NamedTuple

import numpy as np

# The names of the answers, in records and saved models.
SCORES, ENCODER, SOFT_KNN, TREES = "scores", "encoder", "votes", "trees"
NEAREST, LEARNED, LINEAR, COUNTS = "nearest diffusion", "learned diffusion", "smoothed linear", "word counts"
ALONG_EDGES = {LINEAR: "linear along edges", COUNTS: "word counts along edges"}  # the same two on the input graph

Answers = dict[str, np.ndarray]  # by name: logits or standardised values [rows, outputs]


class Mixture(NamedTuple):
    names: list[str]
    weights: np.ndarray  # [members], none negative
    offsets: np.ndarray  # [outputs]
    fits_offsets: bool = True

    def __call__(self, answers: Answers) -> np.ndarray:
        return self.offsets + sum(weight * answers[name] for name, weight in zip(self.names, self.weights, strict=True))
