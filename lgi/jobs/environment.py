"""The variables through which the workflow tells its jobs where things are.

They decide no result. As rule parameters, a change in one would rerun jobs.
"""

import os
import sys
from pathlib import Path

import lgi
from lgi.storage.yaml_files import WORKFLOW_ROOT
from lgi.study.config import Config


def job_environment(config: Config, subgraph_sets: int, *, uses_conda: bool) -> dict[str, str]:
    imports = str(_import_folder(uses_conda))
    return {
        "LGI_IMPORTS": imports,
        "LGI_PYTHON": "python" if uses_conda else sys.executable,
        "LGI_STUDY": str(config.study_path),
        "LGI_MIRROR": str(config.mirror or ""),
        "LGI_DEVICE": config.device,
        "LGI_CHECKPOINT_SECONDS": str(config.checkpoint_seconds),
        "LGI_SUBGRAPH_BYTES": str(config.subgraph_gb * 1e9 / max(1, subgraph_sets)),
        "LGI_ROOT": str(WORKFLOW_ROOT),
        "PATH": os.pathsep.join([os.environ.get("PATH", ""), str(WORKFLOW_ROOT / ".cfd" / "bin")]),
        "PYTHONPATH": os.pathsep.join(filter(None, [imports, os.environ.get("PYTHONPATH")])),
    }


def inherited_config() -> dict[str, str | None]:
    """For the Snakemake inside a cluster job, which does not know where the command was typed."""
    return {"study": os.environ["LGI_STUDY"], "mirror": os.environ["LGI_MIRROR"] or None, "reuse": "nothing"}


def inherited_gpus() -> int:
    return int(os.environ["LGI_GPUS"])


def _import_folder(uses_conda: bool) -> Path:
    """Where jobs find this package. A conda environment must not be shown the packages installed beside it."""
    package = Path(lgi.__file__).resolve().parent
    if not uses_conda or package.parent == WORKFLOW_ROOT.resolve():
        return WORKFLOW_ROOT
    link = Path(".snakemake", "import", "lgi").absolute()
    link.parent.mkdir(parents=True, exist_ok=True)
    if link.resolve() != package:
        link.unlink(missing_ok=True)
        link.symlink_to(package)
    return link.parent
