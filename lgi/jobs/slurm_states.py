"""Lets Snakemake's Slurm plugin see that a job was cancelled.

sacct reports "CANCELLED by <user>". Version 2.8 of the plugin knows only "CANCELLED", and would wait for ever.
"""

import sys
from typing import Any


def recognize_cancelled_jobs() -> None:
    plugin: Any = sys.modules.get("snakemake_executor_plugin_slurm")
    query = getattr(plugin, "query_job_status", None)
    if query is None:
        return

    async def first_words(*arguments: Any, **options: Any) -> tuple[dict[str, str] | None, float | None]:
        states, seconds = await query(*arguments, **options)
        return states and {job: state.partition(" ")[0] for job, state in states.items()}, seconds

    plugin.query_job_status = first_words
