"""The variables through which the workflow tells its jobs where things are.

They decide no result. As rule parameters, a change in one would rerun jobs.
"""

import json
import os
import sys
from pathlib import Path

import lgi
from lgi.errors import InputError
from lgi.pipeline.study.config import Config
from lgi.pipeline.study.plan import Study, load_study
from lgi.yaml_files import WORKFLOW_ROOT


def job_environment(config: Config, study: Study, subgraph_sets: int, *, uses_conda: bool) -> dict[str, str]:
    imports = str(_import_folder(uses_conda))
    return {
        "LGI_IMPORTS": imports,
        "LGI_PYTHON": "python" if uses_conda else sys.executable,
        "LGI_STUDY": str(config.study_path),
        "LGI_STUDY_DIGEST": study.digest,
        **planned_data(study),
        "LGI_MIRROR": str(config.mirror or ""),
        "LGI_DEVICE": config.device,
        "LGI_CHECKPOINT_SECONDS": str(config.checkpoint_seconds),
        "LGI_SIDE_BY_SIDE": str(config.side_by_side),
        "LGI_KEEP_NETWORKS": str(int(study.keep_networks)),
        "LGI_SUBGRAPH_BYTES": str(config.subgraph_gb * 1e9 / max(1, subgraph_sets)),
        "LGI_ROOT": str(WORKFLOW_ROOT),
        "PATH": os.pathsep.join([os.environ.get("PATH", ""), str(WORKFLOW_ROOT / ".cfd" / "bin")]),
        "PYTHONPATH": os.pathsep.join(filter(None, [imports, os.environ.get("PYTHONPATH")])),
    }


def planned_data(study: Study) -> dict[str, str]:
    """Return the variable that names the identity of each of the user's datasets, as the launch found it."""
    identities = {name: each.identity for name, each in study.datasets.items() if each.user_files}
    return {"LGI_IDENTITIES": json.dumps(identities)}


def launched_study(path: Path, *, unchanged: bool = False) -> Study:
    """Load the study for a job, and stop if its data is no longer what the workflow planned for.

    With `unchanged`, any other edit that would show in the run table stops it too.
    """
    study, again = load_study(path), "has changed since the workflow started; run the same command again"
    for name, identity in json.loads(os.environ.get("LGI_IDENTITIES", "{}")).items():
        if (dataset := study.datasets.get(name)) and dataset.identity != identity:
            files = " or ".join(file.name for file in dataset.user_files.values())
            raise InputError(f"the dataset {name} ({files}, or its entry in {path.name}) {again}")
    if unchanged and study.digest != os.environ.get("LGI_STUDY_DIGEST", study.digest):
        raise InputError(f"{path.name}, or the code of one of its models, {again}")
    return study


def inherited_config() -> dict[str, str | None]:
    """Return the config for the Snakemake inside a cluster job, which does not know where the command was typed."""
    return {"study": os.environ["LGI_STUDY"], "mirror": os.environ["LGI_MIRROR"] or None, "reuse": "nothing"}


def inherited_gpus() -> int:
    return int(os.environ["LGI_GPUS"])


def _import_folder(uses_conda: bool) -> Path:
    """Return where jobs find this package. A conda environment must not see the packages installed beside it."""
    package = Path(lgi.__file__).resolve().parent
    if not uses_conda or package.parent == WORKFLOW_ROOT.resolve():
        return WORKFLOW_ROOT
    link = Path(".snakemake", "import", "lgi").absolute()
    link.parent.mkdir(parents=True, exist_ok=True)
    if link.resolve() != package:
        link.unlink(missing_ok=True)
        link.symlink_to(package)
    return link.parent
