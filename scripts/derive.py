import json
from pathlib import Path

from lgi.datasets.arrays import save_arrays
from lgi.datasets.derived import derive
from lgi.datasets.nodes import NodeData
from lgi.runs.derivations import Derivation
from lgi.scripting import run_script


def main(data: Path, kind: str, options: str, output: Path) -> None:
    """Compute arrays from a dataset's graph that many runs share."""
    save_arrays(output, derive(NodeData.load(data), Derivation(kind, json.loads(options))))
    print(f"{output}: {kind} with {options}")


if __name__ == "__main__":
    run_script(main)
