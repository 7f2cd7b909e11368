"""Nothing per patient reaches a report or another folder unless it is asked for. The patients here are generated."""

import json
import shutil
from contextlib import chdir

import numpy as np
import pytest
from folders import contents, lgi, new_folder, records, train
from workflow import Workflow

from lgi.data.catalogue import catalogue
from lgi.data.prepared.nodes import NodeData
from lgi.data.splits import FOLDS, fold_roles
from lgi.methods.geometry_finder.stored import store_geometries
from lgi.training.runs.records import read_history

PATIENTS = 97
ACCEPTED, INCLUDED = "accept_terms=tadpole", "include_restricted=tadpole"
STUDY = """
geometry: true
experiments:
  main: {datasets: tadpole, models: [GCN-dDGM*-EH], seeds: 1, epochs: 3}
  unexhibited: {datasets: tadpole, models: [GCN-dDGM*-E, LGI], seeds: 1, epochs: 3}
figures:
  figure1: {experiments: main, show: graphs}
  figure2: {experiments: main, show: evolution}
  figure3: {experiments: main, show: embedding}
  figure4: {experiments: main, show: curves}
"""


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, dataset = new_folder(tmp_path_factory.mktemp("patients"), STUDY), catalogue()["tadpole"]
    y, folds = np.arange(PATIENTS) % 3, np.arange(PATIENTS) % FOLDS
    x = (np.random.default_rng(0).normal(size=(PATIENTS, 30)) + y[:, None]).astype(np.float32)
    roles = np.stack([fold_roles(folds, fold) for fold in range(FOLDS)]).astype(np.int8)
    with chdir(folder):
        dataset.raw_path.mkdir(parents=True)
        names = np.array(["0", "1", "2"])
        NodeData(x=x, y=y, class_names=names, official_splits=roles, folds=folds).save(dataset.data_path)
        store_geometries(dataset)
    train(folder)
    np.savez(records(folder)[0].with_name("seed5.checkpoint.npz"), reward=np.zeros(PATIENTS))
    return folder


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "copy")


def drawings_in(report):
    """The figures' files, but for those of the training curves and of the models' scores."""
    index = json.loads((report / "figures/index.json").read_text())
    curves = [index["figure4"][0]["file"], index["experiment unexhibited"][-1]["file"]]
    return {path.name for path in (report / "figures").glob("[!.]*") if path.stem not in ["index", "models", *curves]}


def arrays_per_patient(folder):
    return {
        f"{path.name}: {name}"
        for path in folder.rglob("*.npz")
        for name, array in np.load(path).items()
        if PATIENTS in array.shape
    }


@pytest.mark.slow
def test_a_report_shows_patients_only_while_that_is_asked_for(folder):
    report = folder / "reports/mine"
    lgi(folder, "report", config=[INCLUDED])
    drawn = {"figure1.graphml", "figure2.json", "figure2.edges.csv", "figure3.png", "geometry_tadpole.pdf"}
    assert drawings_in(report) > drawn | {"experiment_unexhibited-1.graphml"}
    assert '"neighbors"' in (report / "index.html").read_text()

    lgi(folder, "report", config=[ACCEPTED])
    page = (report / "index.html").read_text()
    assert drawings_in(report) == set()
    assert ('"neighbors"' in page, page.count("data:image/png")) == (False, 2)
    for name in ("index.html", "report.md", "report.tex"):
        assert (report / name).read_text().count("shows single patients, and is left out") == 5

    lgi(folder, "record", config=[INCLUDED])
    lgi(folder, "report", "--recorded", config=[INCLUDED])
    assert drawings_in(folder / "reports/recorded/mine") == drawings_in(report / "recorded") == set()
    assert arrays_per_patient(folder / "results/recorded") == set()


@pytest.mark.slow
def test_the_workflow_draws_patients_only_while_that_is_asked_for(folder):
    report = folder / "reports/mine"
    for key, is_drawn in ((INCLUDED, True), (ACCEPTED, False)):
        Workflow(folder).run(STUDY, key, "--", "all", "figure1")
        assert bool(drawings_in(report)) == is_drawn
        assert (report / "parts/figure1/figures/figure1.graphml").exists() == is_drawn
        assert ('"neighbors"' in (report / "index.html").read_text()) == is_drawn


@pytest.mark.parametrize("config", [[], [ACCEPTED]])
def test_a_merge_copies_only_scores_and_curves(config, trained, tmp_path):
    assert "only scores and curves were copied" in lgi(new_folder(tmp_path, STUDY), "merge", trained, config=config)
    assert {name.partition(":")[0] for name in arrays_per_patient(trained)} > {"seed0.npz", "seed0.model.npz"}
    assert arrays_per_patient(tmp_path) == set()
    assert {path.name for path in tmp_path.rglob("*.npz")} == {"seed0.npz"}
    for ours, theirs in zip(records(tmp_path), records(trained), strict=True):
        assert ours.read_bytes() == theirs.read_bytes()
        np.testing.assert_equal(read_history(ours).curves, read_history(theirs).curves)
    assert "Took in 0 runs" in lgi(tmp_path, "merge", trained)


def test_a_merge_that_names_the_dataset_and_accepts_its_terms_completes_the_runs(trained, tmp_path, capsys):
    lgi(new_folder(tmp_path, STUDY), "merge", trained)
    with pytest.raises(SystemExit):
        lgi(tmp_path, "merge", trained, config=[INCLUDED])
    assert ACCEPTED in capsys.readouterr().err
    assert arrays_per_patient(tmp_path) == set()
    lgi(tmp_path, "merge", trained, config=[INCLUDED, ACCEPTED])
    assert contents(tmp_path / "results/runs") == contents(trained / "results/runs")
