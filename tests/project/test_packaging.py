import ast
import os
import shutil
import subprocess
import sys
import tomllib
from functools import partial
from importlib.metadata import distribution, packages_distributions

import pytest
from manual import NOTEBOOKS, program_of
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from user_files import copy_example
from workflow import ROOT

from lgi import __version__
from lgi.report.analysis.spreadsheet import read_csv
from lgi.training.cards import TESTED_TORCH
from lgi.yaml_files import read_yaml

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
AT_RUN_TIME = [*PROJECT["dependencies"], *(line for name, extra in EXTRAS.items() if name != "dev" for line in extra)]
PINS = [line.partition("#")[0].strip() for line in (ROOT / "envs/requirements.txt").read_text().splitlines()]
# Unpacking these again would take minutes and test nothing of ours. pip installs all the others.
LARGE = ["torch", "torch-geometric", "sympy", "llvmlite", "numba", "numpy", "scipy", "pandas", "scikit-learn"]
LARGE += ["matplotlib", "fonttools", "pillow", "networkx", "pulp"]
TINY = "experiments: {main: {datasets: breast-cancer, models: MLP, seeds: 1, epochs: 5}}"
CLUB = """
from torch_geometric.data import Data
from torch_geometric.datasets import KarateClub

def load():
    club = KarateClub()[0]
    return Data(x=club.x, y=club.y, edge_index=club.edge_index)
"""
ATTENTION = """
datasets: {club: {file: club.py, build: load}}
geometry: false
experiments: {main: {datasets: club, models: [GAT, GATv2-dDGM-EH], seeds: 4, epochs: 60}}
"""


def by_name(lines):
    return {canonicalize_name(each.name): each for each in map(Requirement, filter(None, lines))}


def copy_makefile(folder):
    for name in ("Makefile", "pyproject.toml", "envs/requirements.txt"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)


def test_the_pins_are_of_what_pyproject_asks_for():
    asked, pinned = (
        by_name([*PROJECT["dependencies"], *(line for extra in EXTRAS.values() for line in extra)]),
        by_name(PINS),
    )
    assert asked.keys() == pinned.keys()
    assert [
        name for name, pin in pinned.items() if next(iter(pin.specifier)).version not in asked[name].specifier
    ] == []


def test_the_version_is_the_same_everywhere():
    assert PROJECT["version"] == __version__ == read_yaml(ROOT / "CITATION.cff")["version"]


def test_the_advice_on_gpus_names_the_tested_torch():
    assert by_name(PINS)["torch"].specifier == f"=={TESTED_TORCH}"
    assert f"torch=={TESTED_TORCH} --index-url" in (ROOT / "docs/installing.md").read_text()


def test_make_refuses_the_pythons_that_pyproject_does(tmp_path):
    """A stand-in for each Python answers the check, and fails where it would make the environment."""
    copy_makefile(tmp_path)
    for minor in range(10, 17):
        pretend = f"import sys; sys.version_info = (3, {minor}, 0); exec(sys.argv[2])"
        (tmp_path / "python").write_text(
            f'#!/bin/sh\n[ $1 = -c ] && exec "{sys.executable}" -c "{pretend}" "$@"\nfalse'
        )
        (tmp_path / "python").chmod(0o755)
        done = subprocess.run(["make", "PYTHON=./python"], cwd=tmp_path, capture_output=True, text=True)
        assert ("Installing lgi" in done.stdout) == (f"3.{minor}" in SpecifierSet(PROJECT["requires-python"]))


@pytest.mark.parametrize("is_the_users", [False, True])
def test_make_starts_its_own_failed_environment_anew_and_keeps_any_other(is_the_users, tmp_path):
    copy_makefile(tmp_path)
    if is_the_users:
        (tmp_path / ".venv").mkdir()
    fail = partial(subprocess.run, ["make", "PYTHON=true"], cwd=tmp_path, capture_output=True)  # It makes no pip.
    assert fail().returncode != 0
    (tmp_path / ".venv/left").touch()
    fail()
    assert (tmp_path / ".venv/left").exists() == is_the_users


def test_the_conda_environment_has_the_same_pins():
    environment = read_yaml(ROOT / "envs/lgi.yaml")
    needed = by_name(AT_RUN_TIME)
    of_jobs = {name: pin for name, pin in by_name(PINS).items() if name in needed and not name.startswith("snakemake")}
    assert by_name(environment["dependencies"][-1]["pip"]) == of_jobs
    assert {tuple(read_yaml(path)["channels"]) for path in ROOT.glob("envs/*.yaml")} == {("conda-forge",)}


def test_every_import_is_a_declared_dependency():
    modules = set()
    for path in [*ROOT.glob("lgi/**/*.py"), *ROOT.glob("scripts/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [node.module] if isinstance(node, ast.ImportFrom) else []
            names += [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            modules |= {name.partition(".")[0] for name in names}
    declared, owners = by_name(AT_RUN_TIME), packages_distributions()
    others = modules - sys.stdlib_module_names - {"lgi", "llvmlite", "referencing"}  # of numba, and of jsonschema
    assert [
        name for name in others if not declared.keys() & set(map(canonicalize_name, owners.get(name, [name])))
    ] == []


def test_the_layer_works_without_snakemake():
    program = (
        "import sys, torch, lgi; lgi.DDGM(3, backend='dense')(torch.rand(9, 3)); sys.exit('snakemake' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.fixture
def run(tmp_path):
    """Run a command outside the checkout, and return what it printed."""
    if not os.environ.get("LGI_TEST_INSTALL"):
        pytest.skip("takes minutes and a package index: make test-install test-newest")

    def run(*command, folder=tmp_path):
        dropped = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "LGI_MIRROR", "UV_CONSTRAINT")
        variables = {name: value for name, value in os.environ.items() if name not in dropped}
        done = subprocess.run(
            command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    return run


def test_an_unconstrained_install_runs_the_default_study_and_trains_attention_on_a_pyg_dataset(run, tmp_path):
    run(sys.executable, "-m", "uv", "venv", "--python", sys.executable, "env")
    run(sys.executable, "-m", "uv", "pip", "install", "--python", "env", f"git+{ROOT.as_uri()}")
    lgi = tmp_path / "env/bin/lgi"
    run(lgi, "doctor", "--device", "cpu")
    run(lgi, "run")
    for table in ("runs", "timings"):
        assert set(read_csv(tmp_path / f"results/quickstart/{table}.csv")["status"]) == {"ok"}
    (tmp_path / "club.py").write_text(CLUB)
    (tmp_path / "club.yaml").write_text(ATTENTION)
    run(lgi, "run", "club.yaml")
    runs = read_csv(tmp_path / "results/club/runs.csv")
    assert set(runs["status"]) == {"ok"}
    # The largest class has 38 % of the members.
    assert (runs.groupby("model")["val_score"].mean() > 0.6).tolist() == [True, True]


def test_a_wheel_and_a_git_url_give_the_command_in_a_fresh_environment(run, tmp_path):
    run(sys.executable, "-m", "venv", "env")
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    for installed in map(distribution, LARGE):
        for name in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
            (packages / name).symlink_to(installed.locate_file(name))
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT)
    pip, lgi = (tmp_path / "env/bin" / name for name in ("pip", "lgi"))
    for number, source in enumerate([next(tmp_path.glob("lgi-*.whl")), f"git+{ROOT.as_uri()}"]):
        run(pip, "install", "--no-compile", "--constraint", ROOT / "envs/requirements.txt", source)
        folder = tmp_path / f"my study {number}"
        folder.mkdir()
        assert "reports/quickstart/index.html" in run(lgi, "run", "--dry-run", folder=folder)
        (folder / "mine.yaml").write_text(TINY if number else copy_example(folder))
        run(lgi, "run", "--config", "study=mine.yaml", folder=folder)
        page = (folder / "reports/mine/index.html").read_text()
        assert ("1 of 1 runs finished" if number else "Mine against GCN-dDGM*-EHS") in page
        assert number or "{Mine} &" in (folder / "reports/mine/tables/table1.tex").read_text()
        run(lgi, "profile", "cluster", folder=folder)
        if not number:
            run(pip, "install", "--no-compile", "--constraint", ROOT / "envs/requirements.txt", f"{source}[h5ad]")
            for page in NOTEBOOKS.values():
                run(tmp_path / "env/bin/python", "-c", program_of(page), folder=folder)
        run(pip, "uninstall", "--yes", "lgi")
