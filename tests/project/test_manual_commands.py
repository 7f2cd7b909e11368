"""The manual's commands, typed as they stand and in their order, and its examples of users' data."""

import gzip
import os
import shutil
import subprocess
import sys
import warnings
from contextlib import chdir

import anndata
import meshio
import numpy as np
import pandas as pd
import pytest
from manual import ROOT, blocks, commands
from ruamel.yaml import YAML

from lgi.cli.main import main
from lgi.data.preparation import prepare
from lgi.pipeline.study.plan import load_study

pytestmark = pytest.mark.slow
DOCS = ROOT / "docs"
FOLLOWED = [
    "../README.md",
    *(f"tutorials/{page.name}" for page in sorted(DOCS.glob("tutorials/*.md")) if commands(page)),
]
FOLLOWED += ["studies.md", "recording.md", "own-models.md", "geometry.md", "verdicts.md"]
MINE = """
datasets: {cells: {nodes: cells.csv, label: kind, id: name}}
experiments: {main: {datasets: cells, models: [Laplace, Poisson], seeds: 4}}
tables: {table1: {experiments: main}}
geometry: false
"""
# These studies download data and train for long, so Snakemake only plans their jobs.
ONLY_PLANNED = {"laptop", "paper", "overnight", "small", "study=small", "study=laptop", "docs/examples/mine.yaml"}
# CI runs make's targets in the checkout, test_geometry_command.py runs `--runs`, and test_slurm.py the profile.
RUN_ELSEWHERE = {"make", ".", "--runs", "--profile"}
# The simulation's result is not checked here.
CHEAPER = {"4000": "20"}


def cells(rows=60):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 3)), columns=list("abc"))
    return table.assign(kind=np.where(table["a"] > 0, "sick", "well"), name=[f"c{row}" for row in range(rows)])


def write_cells(folder):
    cells().to_csv(folder / "cells.csv", index=False)
    links = {"source": [f"c{row // 2}" for row in range(59)], "target": [f"c{row + 1}" for row in range(59)]}
    pd.DataFrame(links).to_csv(folder / "links.csv", index=False)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A folder with what the pages take the reader to have, and the commands that were already typed in it."""
    folder = tmp_path_factory.mktemp("manual") / "clone"
    shutil.copytree(DOCS / "examples", folder / "docs/examples")
    (folder / "results/recorded").mkdir(parents=True)
    (folder / "downloads").mkdir()
    shutil.copy(ROOT / "results/recorded/overnight.csv", folder / "results/recorded")
    (folder.parent / "other/results/runs").mkdir(parents=True)
    write_cells(folder)
    (folder / "mine.yaml").write_text(MINE)
    (folder / "first.yaml").write_text(*blocks(DOCS / "tutorials/first-report.md", "yaml"))
    return folder, []


def type_in(words, monkeypatch):
    program, *arguments = (CHEAPER.get(word, word) for word in words)
    is_launch = program == "snakemake" or arguments[0] == "run"
    if program == "lgi" and not is_launch:
        monkeypatch.setattr(sys, "argv", [program, *arguments])
        main()
        return
    arguments += ["--dry-run", "--quiet", "rules"] * bool(is_launch and ONLY_PLANNED.intersection(words))
    start = {"lgi": ["-m", "lgi"], "snakemake": ["-m", "snakemake", "-s", ROOT / "Snakefile"], "python": []}[program]
    variables = os.environ | {"PYTHONPATH": str(ROOT), "PWD": os.getcwd()}
    done = subprocess.run([sys.executable, *start, *arguments], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("page", FOLLOWED)
def test_a_reader_can_follow_the_page(page, clone, monkeypatch):
    folder, typed = clone
    monkeypatch.chdir(folder)
    if page == "recording.md":  # It starts from a study that has run.
        type_in(["lgi", "run", "mine"], monkeypatch)
    assert commands(DOCS / page)
    for words in commands(DOCS / page):
        if words not in typed and not RUN_ELSEWHERE.intersection(words):
            type_in(words, monkeypatch)
            typed.append(words)
    if page == "tutorials/use-your-data.md":
        assert "".join(pd.read_csv("predictions.csv")["prediction"]) == "AABBCC"
        assert len(pd.read_csv("results/wines/predictions/wines.csv")) == 6


def write_users_files(folder):
    write_cells(folder)
    table, rows = cells().drop(columns="name"), np.arange(60)
    table.rename(columns={"kind": "sick"}).assign(patient=rows // 2).to_parquet(folder / "visits.parquet")
    with gzip.open(folder / "rows.csv.gz", "wt") as file:
        table.assign(part=np.array(["train", "val", "test"])[rows % 3]).to_csv(file, index=False)
    table.drop(columns="kind").rename(columns={"c": "price"}).to_excel(folder / "houses.xlsx", index=False)
    # anndata cannot write the strings of pandas 3.
    with warnings.catch_warnings(action="ignore"), pd.option_context("future.infer_string", False):
        matrix = anndata.AnnData(obs=pd.DataFrame({"bulk_labels": rows % 2}, index=rows.astype(str)))
        matrix.obsm["X_pca"], matrix.obsp["connectivities"] = table[list("abc")].to_numpy(), np.eye(60, k=1)
        matrix.write_h5ad(folder / "pbmc.h5ad")
    (folder / "my_data.py").write_text("from torch_geometric.datasets import KarateClub as load")
    points = np.random.default_rng(0).uniform([0, -0.5, 0], [1, 0.5, 0], size=(400, 3))
    fields = {"p": points[:, 0], "U": 800 * points}
    meshio.Mesh(points, [("vertex", np.arange(400)[:, None])], point_data=fields).write(folder / "flow.vtu")


@pytest.mark.parametrize("page", ["own-data.md", "scoring.md", "datasets.md"])
def test_the_examples_of_datasets_are_read(page, tmp_path):
    write_users_files(tmp_path)
    for text in blocks(DOCS / page, "yaml"):
        content = YAML(typ="safe").load(text)
        training = f"experiments: {{main: {{datasets: [{', '.join(content['datasets'])}], models: MLP}}}}"
        (tmp_path / "mine.yaml").write_text(text + training * ("experiments" not in content))
        with chdir(tmp_path):
            for dataset in load_study(tmp_path / "mine.yaml").datasets.values():
                assert not dataset.user_files or len(prepare(dataset, tmp_path).y) >= 34
