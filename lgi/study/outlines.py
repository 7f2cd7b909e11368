"""What the planner needs to know about the data that a user's function returns."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import lgi
from lgi.datasets.catalogue import Dataset
from lgi.errors import InputError


def outline_of(dataset: Dataset) -> dict[str, Any]:
    """Return the data's task, whether it has a graph, its number of splits and, for whole graphs, its metric.

    The user's function must be called to find these. That needs torch, so it is done once, in another process, and the
    answer is cached.
    """
    kept, path, options = dataset.data_path.with_suffix("") / "outline.json", dataset.own_files["file"], dataset.options
    if not kept.is_file():
        arguments = [path, options["build"], options.get("label", "y"), options.get("task", ""), kept]
        imports = os.pathsep.join(filter(None, [str(Path(lgi.__file__).parents[1]), os.environ.get("PYTHONPATH")]))
        done = subprocess.run(
            [sys.executable, "-m", "lgi.readers.pyg_objects", "--", *arguments],
            env=os.environ | {"PYTHONPATH": imports},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="backslashreplace",
        )
        if not kept.is_file():
            said = done.stderr.strip().splitlines() or [f"its process ended with code {done.returncode}"]
            raise InputError(f"{path.name}: {said[-1].removeprefix('Error: ')}")
    return json.loads(kept.read_bytes())
