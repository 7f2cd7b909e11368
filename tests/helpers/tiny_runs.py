"""Runs on tiny generated datasets, planned and trained as a study's are. They write under the current folder."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from graphs import CPU, communities, motifs
from layouts import chains

from lgi.data.catalogue import Dataset
from lgi.data.kinds import MOLECULES, SUBGRAPHS
from lgi.data.prepared.arrays import save_arrays
from lgi.data.subgraphs import write_mapped_graph
from lgi.methods import all_derivers
from lgi.methods.derivations import derive
from lgi.methods.names import parse_model
from lgi.pipeline.runs.training import run_seeds
from lgi.pipeline.study.experiments import make_setup
from lgi.training.runs.records import read_history, read_record


def _without_ties(data):
    return replace(data, x=data.x + np.random.default_rng(0).normal(scale=0.3, size=data.x.shape).astype(np.float32))


def _directed():
    """With one-way edges, self-loops and zeros, so that the settings for those have something to change.

    The edges are stored, because networkx draws another graph from the same seed in some of its releases.
    """
    data, one_way = communities(20), np.loadtxt(Path(__file__).parents[1] / "pinned/edges.txt", np.int64)
    edges = np.hstack([one_way, [[0, 1, 2], [0, 1, 2]]])
    return replace(data, edge_index=edges, x=np.where(abs(data.x) < 0.3, 0, data.x))


_KINDS = {
    "graph": (_directed, {}),
    "table": (lambda: replace(communities(20), edge_index=None), {"has_graph": False}),
    "subgraphs": (_directed, {"task": SUBGRAPHS}),
    "molecules": (lambda: _without_ties(chains(60)), {"task": MOLECULES, "metric": "r2"}),
    "motifs": (lambda: _without_ties(motifs(4)), {"task": MOLECULES, "reader": "motifs"}),
}


@cache
def tiny(kind):
    """A dataset's entry and its data."""
    make, fields = _KINDS[kind]
    data = make()
    return Dataset(**{"name": kind, "title": kind, "credit": "", "reader": "", "counts": data.counts} | fields), data


def tiny_setup(kind, model, **given):
    model = parse_model(model) if isinstance(model, str) else model
    return make_setup(tiny(kind)[0], model, {"epochs": 3} | given)


def prepare_tiny(setup, split=0):
    data = tiny(setup.dataset)[1]
    if not setup.data_path.exists():
        data.save(setup.data_path)
    if setup.task == SUBGRAPHS and not setup.mapped_path.exists():
        write_mapped_graph(data, setup.mapped_path, symmetrize=setup.settings.symmetrize)
    for derivation in setup.derivations(split):
        if message := all_derivers()[derivation.kind].missing_package():
            pytest.skip(message)
        if not derivation.path(setup.data_path).exists():
            save_arrays(derivation.path(setup.data_path), derive(data, derivation))


def train_tiny(setup, stop=None, device=CPU):
    """The record and the history of seed 0."""
    prepare_tiny(setup)
    run_seeds(type(setup).from_json(setup.to_json()), [0], device, 3600, stop or Event())
    return read_record(setup.record_path(0)), read_history(setup.record_path(0))
