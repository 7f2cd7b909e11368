# Checks the config and the study before any job exists, and holds the rules' input functions.

import os
import sys
from pathlib import Path

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT))

from lgi.errors import InputError, one_line_errors
from lgi.records import source_fingerprint
from lgi.study.config import load_config
from lgi.study.jobs import plan_jobs, plan_subgraphs, plan_timings, void_stale_receipts
from lgi.study.needs import unmet_needs
from lgi.study.plan import load_study

# Snakemake has already entered any --directory, so only the shell knows where the command was typed.
launch_folder = os.environ.get("PWD", ".") if workflow.overwrite_workdir else "."
with one_line_errors():
    CONFIG = load_config(config, Path(launch_folder))
    STUDY = load_study(CONFIG.study_path)
JOBS = plan_jobs(STUDY, only_this_code=CONFIG.redo == "other-code")
TIMINGS = plan_timings(STUDY, CONFIG.device, only_this_code=CONFIG.redo == "other-code")
SUBGRAPH_SETS = plan_subgraphs(JOBS)
if workflow.is_main_process:
    void_stale_receipts(JOBS)

RESULTS = f"results/{STUDY.name}"
REPORTS = f"reports/{STUDY.name}"

# What says where things are, and decides no result, goes by environment: as a param, a change would rerun jobs.
uses_conda = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
os.environ.update(
    LGI_PYTHON="python" if uses_conda else sys.executable,
    LGI_STUDY=str(CONFIG.study_path),
    LGI_MIRROR=str(CONFIG.mirror or ""),
    LGI_DEVICE=CONFIG.device,
    LGI_SUBGRAPH_BYTES=str(CONFIG.subgraph_gb * 1e9 / max(1, len(SUBGRAPH_SETS))),
    LGI_ROOT=str(ROOT),
    PATH=os.pathsep.join([os.environ.get("PATH", ""), str(ROOT / ".cfd" / "bin")]),
    PYTHONPATH=os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])),
)

NEEDS = unmet_needs(STUDY, CONFIG, conda_supplies_programs=uses_conda)
if workflow.output_settings.dryrun:
    for need in NEEDS:
        print(f"Missing: {need.message}", file=sys.stderr)


onstart:
    planned = {(job.rule.name, job.wildcards.get("dataset")) for job in workflow.dag.needrun_jobs()}
    if blocking := [need.message for need in NEEDS if (need.rule, need.dataset) in planned]:
        with one_line_errors():
            raise InputError("\n       ".join(blocking))


wildcard_constraints:
    dataset="[^/.][^/]*",
    identity=r"\w+",
    model=r"[\w-]+",
    digest="[0-9a-f]+",
    edges="symmetrized|as-listed",
    size=r"[\d.]+",
    timing=r"[\w-]+",
    block=r"seeds[\w-]+",


def command(script, arguments):
    """The shell line that runs scripts/<script>.py, with its output on the screen and in the log."""
    return f'"$LGI_PYTHON" -u "$LGI_ROOT/scripts/{script}.py" {arguments} 2>&1 | tee {{log:q}}'


def raw_files(wildcards):
    """A user's own files are not inputs: their content is in the dataset's identity."""
    path = STUDY.datasets[wildcards.dataset].raw_path
    return [str(path)] if path else []


def downloads():
    return sorted({str(dataset.raw_path) for dataset in STUDY.datasets.values() if dataset.files})


def prepared_datasets():
    return [str(dataset.data_path) for dataset in STUDY.datasets.values()]


def descriptions():
    return [str(dataset.description_path) for dataset in STUDY.datasets.values()]


def prediction_tables():
    return [f"{RESULTS}/predictions/{name}.csv" for name, dataset in STUDY.datasets.items() if dataset.has_ids]


def job_for(wildcards):
    return JOBS["results/jobs/{dataset}/{model}/{digest}/{block}.done".format(**wildcards)]


def timed_data(wildcards):
    return [ancient(str(path)) for path in {case.path for case in TIMINGS[wildcards.timing].cases} - {None}]


def timing_tables():
    return [f"results/timings/{name}.csv" for name in TIMINGS]


def report_sources():
    """The report is cheap, so unlike the runs it follows every edit to the code that makes it."""
    return sorted([*ROOT.glob("lgi/report/*.py"), *ROOT.glob("lgi/analysis/*.py"), *ROOT.glob("reports/templates/*")])
