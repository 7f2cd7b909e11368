# Checks the config and the study before any job exists, and holds the rules' input functions.

import atexit
import os
import sys
import time
from pathlib import Path

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT))

import lgi
from lgi.cli.status import announce_retraining, fail_for_failed_runs
from lgi.errors import InputError, one_line_errors
from lgi.pipeline.launcher.start import KEEP_MEMORY, launch_jobs_by_forking
from lgi.pipeline.recorded.reuse import awaited_files, find_reusable_runs, reuse_runs
from lgi.training.runs.records import source_fingerprint
from lgi.pipeline.study.config import load_config
from lgi.pipeline.workflow.environment import inherited_config, job_environment, launched_study
from lgi.pipeline.study.geometries import geometry_paths
from lgi.pipeline.jobs.planning import layers_path, plan_derivations, plan_jobs, plan_subgraphs, plan_timings
from lgi.pipeline.jobs.planning import RECEIPT_SUFFIX, missing_packages, timing_path, remove_stale_receipts
from lgi.pipeline.study.prerequisites import missing_prerequisites
from lgi.pipeline.study.plan import load_study
from lgi.pipeline.workflow.events import forward_log_events
from lgi.pipeline.workflow.execution import guard_execution, note_where_jobs_run, report_despite_failures
from lgi.pipeline.jobs.run_states import note_stopped_jobs
from lgi.pipeline.jobs.stopping import stop_jobs_with_the_workflow
from lgi.pipeline.workflow.study_outputs import claim_outputs, refuse_other_study

# Snakemake has already entered any --directory, so only the shell knows where the command was typed.
launch_folder = os.environ.get("PWD", ".") if workflow.overwrite_workdir else "."
with one_line_errors():
    CONFIG = load_config(config if workflow.is_main_process else config | inherited_config(), Path(launch_folder))
    STUDY = (load_study if workflow.is_main_process else launched_study)(CONFIG.study_path)
REDO = CONFIG.redo == "other-code"
JOBS = plan_jobs(STUDY)
TIMINGS = plan_timings(STUDY, CONFIG.device, only_this_code=REDO)
SUBGRAPH_SETS = plan_subgraphs(JOBS)
PARTS = {item.name: STUDY.reduced_to(item.name) for item in STUDY.report_items}
PART_JOBS = {name: plan_jobs(part) for name, part in PARTS.items()}
ALL_JOBS = {receipt: job for jobs in (JOBS, *PART_JOBS.values()) for receipt, job in jobs.items()}
DERIVED = plan_derivations(JOBS)
LAYER_TABLES = {item.digest: item for item in STUDY.report_items if item.show == "layers"}

RESULTS = f"results/{STUDY.name}"
REPORTS = f"reports/{STUDY.name}"
RECEIPT = f"results/jobs/{{dataset}}/{{model}}/{{digest}}/{{block}}{RECEIPT_SUFFIX}"

USES_CONDA = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
if workflow.is_main_process:
    with one_line_errors():
        refuse_other_study(STUDY, CONFIG.study_path)
    for warning in STUDY.warnings + ([] if USES_CONDA else missing_packages(JOBS)):
        print(f"Warning: {warning}", file=sys.stderr)
    remove_stale_receipts(ALL_JOBS)
    os.environ.update(job_environment(CONFIG, STUDY, len(SUBGRAPH_SETS), uses_conda=USES_CONDA))
    forward_log_events()
    guard_execution(workflow, before=lambda: claim_outputs(STUDY, CONFIG.study_path, is_launch=True))

with one_line_errors():
    REUSABLE = find_reusable_runs(STUDY, ALL_JOBS.values(), CONFIG.reuse)
AWAITED = awaited_files(JOBS, REUSABLE) if workflow.is_main_process else []  # A cluster job need not read all records.

NEEDS = missing_prerequisites(STUDY, CONFIG, conda_supplies_programs=USES_CONDA)
if workflow.output_settings.dryrun:
    announce_retraining(STUDY, JOBS.values(), REUSABLE)
    for need in NEEDS:
        print(f"Missing: {need.message}", file=sys.stderr)
TRAINING = []  # The jobs that this launch runs, which are known once it starts.


onstart:
    stop_jobs_with_the_workflow(are_local=workflow.local_exec)
    TRAINING.extend(job_for(job.wildcards) for job in workflow.dag.needrun_jobs() if job.rule.name == "train")
    note_where_jobs_run(workflow)
    planned = {(job.rule.name, job.wildcards.get("dataset")) for job in workflow.dag.needrun_jobs()}
    with one_line_errors():
        if blocking := [need.message for need in NEEDS if (need.rule, need.dataset) in planned]:
            raise InputError("\n       ".join(blocking))
        announce_retraining(STUDY, TRAINING, REUSABLE)
        assign_devices(needed={rule for rule, _ in planned} & {"train", "time"})
        if CONFIG.reuse:
            reuse_runs(STUDY, REUSABLE)
    atexit.register(note_stopped_jobs, ALL_JOBS.values(), Path.cwd(), time.time())
    if workflow.local_exec and not USES_CONDA:
        launch_jobs_by_forking()


onsuccess:
    with one_line_errors():
        fail_for_failed_runs(TRAINING)


onerror:
    report_despite_failures(workflow, CONFIG, JOBS.values())


wildcard_constraints:
    dataset="[^/.][^/]*",
    identity=r"\w+",
    model=r"[\w-]+",
    digest="[0-9a-f]+",
    edges="symmetrized|as-listed",
    size=r"[\d.]+",
    case="(_[0-9a-f]+)?",
    timing=r"[\w-]+",
    block=r"seeds[\w-]+",


def command(script, arguments, wrapper=""):
    """Return the shell line that runs scripts/<script>.py, with its output on the screen and in the log."""
    imports = 'PYTHONPATH="$LGI_IMPORTS" ' if USES_CONDA else ""  # Snakemake drops it from a conda job's environment
    return f'{imports}{wrapper}"$LGI_PYTHON" -u "$LGI_ROOT/scripts/{script}.py" {arguments} 2>&1 | tee {{log:q}}'


def raw_files(wildcards):
    """List a dataset's raw files. A user's files are not inputs, as their content is in the dataset's identity."""
    dataset = STUDY.datasets[wildcards.dataset]
    return [str(dataset.raw_path)] if dataset.raw_path else []


def downloads():
    return sorted({str(dataset.raw_path) for dataset in STUDY.datasets.values() if dataset.files})


def prepared_datasets():
    return [str(dataset.data_path) for dataset in STUDY.datasets.values()]


def descriptions(study):
    return [str(dataset.description_path) for dataset in study.datasets.values()]


def layer_lists(study):
    return [str(layers_path(item)) for item in study.report_items if item.show == "layers"]


def sized_by_their_data(item):
    """List the prepared datasets whose width the catalogue does not give."""
    datasets = [STUDY.datasets[setup.dataset] for setup in item.setups]
    return sorted({str(dataset.data_path) for dataset in datasets if "features" not in dataset.counts})


def needs_of_part(wildcards):
    part = PARTS[wildcards.part]
    timings = map(timing_path, plan_timings(part, CONFIG.device, only_this_code=REDO))
    awaited = awaited_files(PART_JOBS[wildcards.part], REUSABLE)
    return layer_lists(part) or [*awaited, *map(str, timings), *descriptions(part)]


def prediction_tables():
    return [f"{RESULTS}/predictions/{name}.csv" for name, dataset in STUDY.datasets.items() if dataset.has_ids]


def kept_models():
    names = {job.setup.dataset for job in JOBS.values() if job.setup.model.method.runs.saves_model}
    return [f"{RESULTS}/models/{name}.npz" for name in sorted(names) if STUDY.datasets[name].has_ids]


def kept_model_of(wildcards):
    return [path for path in kept_models() if path == f"{RESULTS}/models/{wildcards.dataset}.npz"]


def receipt_for(wildcards):
    return RECEIPT.format(**wildcards)


def job_for(wildcards):
    if not workflow.is_main_process and receipt_for(wildcards) not in ALL_JOBS:
        with one_line_errors():
            launched_study(CONFIG.study_path, unchanged=True)
    return ALL_JOBS[receipt_for(wildcards)]


def user_data_description(wildcards):
    """List the description of a user's data. By its hash, a job tells whether a record is of the present reading."""
    dataset = STUDY.datasets[wildcards.dataset]
    return [str(dataset.description_path)] if dataset.has_ids else []


def timed_data(wildcards):
    return [ancient(str(path)) for path in {case.path for case in TIMINGS[wildcards.timing].cases} - {None}]


def timing_tables():
    return [str(timing_path(name)) for name in TIMINGS]


def report_sources():
    """List the files that make the report. It is cheap, so unlike the runs it follows every edit to them."""
    package = Path(lgi.__file__).parent
    texts = [*ROOT.glob("reports/templates/*.*"), ROOT / "reports/published.csv", *package.glob("methods/*/*.yaml")]
    texts += [*package.glob("methods/*/__init__.py")]
    return sorted([*package.glob("report/**/*.py"), *texts])
