"""The rules of docs/architecture.md."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from lgi.methods import FOLDERS, all_methods

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "lgi"
# A part may import only those of earlier rows. `runs` and the methods' declarations are open to all above nn.
ORDER = [
    ("errors", "scripting", "garbage"),
    ("kernels",),
    ("geometry", "sampling", "gpu"),
    ("nn",),
    ("datasets", "readers"),
    ("training",),
    ("study",),
    ("jobs",),
    ("analysis", "recorded", "report"),
    ("benchmark", "commands"),
]
RANKS = {part: rank for rank, parts in enumerate(ORDER) for part in parts}
# These say what a timing is and how a file is written, and import nothing of lgi but its errors.
OPEN_TO_ALL = {"lgi.benchmark.cases", "lgi.storage.files"}
SHARED = ["training", "nn", "study", "datasets", "report", "recorded", "runs", "jobs", "methods/names.py"]
# These have a method as their subject: the paper's figure and timings, and a footer that credits it.
ABOUT_A_METHOD = {"study/timings.py", "report/diagram.py", "report/timing_tables.py"}


def sources(*parts):
    return [path for part in parts for path in ([part] if part.is_file() else sorted(part.rglob("*.py")))]


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text()))


def imports_of(path):
    return [
        node.module for node in nodes_of(path) if isinstance(node, ast.ImportFrom) and node.module.startswith("lgi.")
    ]


def test_imports_point_one_way():
    wrong = [
        f"{path.relative_to(PACKAGE)} imports {module}"
        for part in RANKS.keys() & {each.name for each in PACKAGE.iterdir()}
        for path in sources(PACKAGE / part)
        for module in set(imports_of(path)) - OPEN_TO_ALL
        if RANKS.get(module.split(".")[1], len(ORDER) if RANKS[part] <= RANKS["nn"] else 0) > RANKS[part]
    ]
    assert wrong == []


def test_every_import_and_every_declared_function_has_a_module():
    """mypy is told to pass over missing modules, for the sake of libraries without types."""
    named = [module for path in sources(PACKAGE, ROOT / "scripts") for module in imports_of(path)]
    named += [text for path in sources(PACKAGE) for text in re.findall(r'"(lgi\.[\w.]+):\w+"', path.read_text())]
    places = {module: ROOT.joinpath(*module.split(".")) for module in named}
    assert [name for name, path in places.items() if not (path.is_dir() or path.with_suffix(".py").exists())] == []


@pytest.mark.parametrize("part", SHARED)
def test_shared_code_never_asks_which_method_it_serves(part):
    pieces = {piece for method in all_methods() for piece in re.split(r"-?\{\w+\}-?", method.name)} - {"", "random"}
    wrong = []
    for path in sources(PACKAGE / part):
        if path.relative_to(PACKAGE).as_posix() in ABOUT_A_METHOD:
            continue
        folders = {module.split(".")[2] for module in imports_of(path) if module.startswith("lgi.methods.")}
        texts = {node.value for node in nodes_of(path) if isinstance(node, ast.Constant)}
        wrong += [f"{path.name}: {each}" for each in (folders & set(FOLDERS)) | (texts & pieces)]
    assert wrong == []


def test_planning_and_the_report_import_no_torch():
    code = (
        "import sys, pkgutil, lgi.jobs.planning, lgi.study.config, lgi.report.outputs, lgi.report.figures;"
        "import lgi.methods as m;"
        "[pkgutil.resolve_name(kind.make) for kind in m.all_kinds()]; sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
