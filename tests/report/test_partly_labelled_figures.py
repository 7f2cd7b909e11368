"""Figures of data in which most nodes have no label."""

from contextlib import chdir
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from folders import new_folder, train
from graphs import communities

from lgi import load_run
from lgi.pipeline.study.plan import load_study
from lgi.plot_style import class_colors
from lgi.report.analysis.study_results import StudyResults
from lgi.report.figures.latent_graphs import evolution, final_graphs
from lgi.report.figures.node_colors import NodeColors
from lgi.report.figures.plots import by_dataset
from lgi.report.figures.surfaces import embeddings

STUDY = """
datasets: {cells: {nodes: cells.csv, label: kind}}
experiments: {main: {datasets: cells, models: GCN-dDGM*-E, seeds: 1, epochs: 40}}
"""
KINDS, IS_KNOWN = np.repeat([0, 1, 2], [60, 40, 20]), np.arange(120) % 3 == 0


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """The three kinds of figure, and the run that they show."""
    folder = new_folder(tmp_path_factory.mktemp("figures"), STUDY)
    x = 9 * np.eye(3)[KINDS] + np.random.default_rng(0).normal(size=(120, 3))
    table = pd.DataFrame(x, columns=list("abc")).assign(kind=np.where(IS_KNOWN, np.array(list("xyz"))[KINDS], ""))
    table.to_csv(folder / "cells.csv", index=False)
    with chdir(train(folder)):
        study = load_study(folder / "mine.yaml")
        ((dataset, runs),) = by_dataset(StudyResults.at_hand(study, "cpu"), study.experiments)
        figures = [*evolution(dataset, runs, [], []), *final_graphs(dataset, runs), *embeddings(dataset, runs)]
        return figures, load_run(runs["run_id"].item())


@pytest.mark.parametrize("kind", range(3), ids=["evolution", "graphs", "embedding"])
def test_unlabelled_nodes_have_their_predicted_colour_and_the_labelled_an_outline(drawn, kind):
    figure = drawn[0][kind]
    dots = figure.figure.axes[0].collections[-1]
    is_of_class = (dots.get_facecolors()[:, None, :3] == class_colors(3)).all(axis=2)
    assert is_of_class.sum(axis=0).tolist() == [60, 40, 20, 0]
    assert is_of_class[np.array(dots.get_linewidths()) > 0].sum(axis=0).tolist() == [20, 14, 6, 0]
    assert "80 of 120, have the colour of the run's prediction. Outlines mark the labelled" in figure.caption


def test_homophily_is_of_the_edges_between_labelled_nodes_and_says_so(drawn):
    (of_epochs, last, _), run = drawn
    edges = run.graphs[40].numpy()
    sources, targets = KINDS[edges[:, IS_KNOWN[edges[0]] & IS_KNOWN[edges[1]]]]
    expected = f"h = {(sources == targets).mean():.2f}\nover {len(sources)} of {edges.shape[1]} edges"
    assert last.figure.axes[0].get_title().endswith(expected)
    assert of_epochs.frames["frames"][-1]["title"].endswith(expected)
    assert of_epochs.frames["classes"] == KINDS.tolist()
    for text in (last.caption, of_epochs.caption, of_epochs.frames["note"]):
        assert "h counts only the edges between two labelled nodes" in text


def test_predicted_values_are_cut_at_the_labels_quintiles():
    y = np.append(np.arange(118.0), [np.nan, np.nan])
    data = replace(communities(), y=y, class_names=np.array([], dtype=str))
    colors = NodeColors.of(data, np.array([[1e6], [30]]))
    assert (colors.classes[-2:].tolist(), list(colors.names)) == ([4, 1], list(data.with_classes().class_names))
    assert colors.about_outlines == " Outlines mark the unlabelled nodes."
    assert NodeColors.of(data, None).classes[-2:].tolist() == [-1, -1]
