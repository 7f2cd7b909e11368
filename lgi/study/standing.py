"""Where each run of a study stands, read from its record, its checkpoint and its job's log."""

import time
from dataclasses import dataclass
from pathlib import Path

from lgi.errors import InputError
from lgi.records import Record, is_recorded, read_record
from lgi.runs import Setup
from lgi.study.jobs import Job, plan_jobs
from lgi.study.plan import Study

JOB_FAILED = "Failed with exit code"  # the train rule's last line then
JOB_STOPPED = "Stopped by SIGTERM"
_SILENT_SECONDS = 180  # a job that is training writes a line every half minute


@dataclass(frozen=True)
class Standing:
    setup: Setup
    seed: int
    state: str  # done, failed, running or left
    record: Record | None = None
    cause: str = ""
    log: Path | None = None


def stand_of_runs(study: Study) -> dict[str, Standing]:
    """By run id. A run that diverged is done: it has a record, and is never drawn again."""
    jobs = plan_jobs(study, only_this_code=False).values()
    return {job.setup.run_id(standing.seed): standing for job in jobs for standing in _of_job(job)}


def _of_job(job: Job) -> list[Standing]:
    standings, waiting = [], []
    for seed in job.seeds:
        path = job.setup.record_path(seed)
        if not is_recorded(path):
            waiting.append(seed)
            continue
        try:
            standings.append(Standing(job.setup, seed, "done", read_record(path)))
        except InputError as error:
            standings.append(Standing(job.setup, seed, "failed", cause=str(error)))
    logs = job.log.parent.glob(f"{job.log.stem}-code*.log") if waiting else ()  # those of redo=other-code
    log = max(filter(Path.exists, [job.log, *logs]), key=lambda log: log.stat().st_mtime, default=None)
    if waiting and log:
        if cause := failure_in(log):  # the job of a user's model has a receipt even then
            return standings + [Standing(job.setup, seed, "failed", cause=cause, log=log) for seed in waiting]
        is_recent = time.time() - log.stat().st_mtime < _SILENT_SECONDS
        if is_recent and not job.receipt.exists() and JOB_STOPPED not in _text(log):
            standings.append(Standing(job.setup, waiting.pop(0), "running", log=log))
    return standings + [Standing(job.setup, seed, "left") for seed in waiting]


def failure_in(log: Path) -> str:
    """Why the log's job failed, or nothing if it did not."""
    text = _text(log)
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines or JOB_STOPPED in text:
        return ""
    code = lines.pop() if lines[-1].startswith(JOB_FAILED) else ""
    if lines and (lines[-1].startswith("Error: ") or "Traceback (most recent call last)" in text):
        return lines[-1].removeprefix("Error: ")
    return "killed, as happens when memory runs out" if code.endswith(" 137") else code.lower()


def _text(log: Path) -> str:
    return log.read_text(errors="replace")
