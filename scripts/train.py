import faulthandler
import os
from collections.abc import Iterator
from pathlib import Path

from lgi.errors import FullDiskError, UserModelError
from lgi.pipeline.jobs.worker import train_seeds
from lgi.pipeline.runs.outdated import missing_seeds
from lgi.pipeline.runs.setups import Setup
from lgi.scripting import run_script


def main(
    setup: str,
    seeds: list[int],
    *,
    after: int = -1,
    note: Path = Path(os.devnull),
    device: str = "auto",
    threads: int = 1,
    jobs_per_gpu: int = 0,
    checkpoint_seconds: float = 60,
    keep_networks: int = 1,
) -> None:
    """Train those of the seeds above AFTER that have no record, or an outdated one. NOTE names the seed in training."""
    parsed = Setup.from_json(setup)
    missing = missing_seeds(parsed, [seed for seed in seeds if seed > after])
    print(f"{parsed.dataset} {parsed.model.name}: {len(missing)} of {len(seeds)} seeds to train")
    if not missing:  # then torch is not worth importing
        return
    faulthandler.enable()
    # A user's model can keep state anywhere in the process, so its runs could change each other's numbers.
    wanted = 1 if parsed.model.method.definition else int(os.environ.get("LGI_SIDE_BY_SIDE", "1"))
    side_by_side = min(wanted, len(missing))
    try:
        train_seeds(
            parsed,
            _noted(missing, note, side_by_side),
            device=device,
            threads=threads,
            jobs_per_gpu=jobs_per_gpu,
            checkpoint_seconds=checkpoint_seconds,
            keep_networks=bool(keep_networks),
            side_by_side=side_by_side,
        )
    except UserModelError:
        pass  # The log names each failed seed. A failed job would also hold up the predictions and the saved models.
    except FullDiskError:
        note.write_text("")  # The later seeds would be trained in vain.
        raise
    note.write_text("")


def _noted(seeds: list[int], note: Path, side_by_side: int) -> Iterator[int]:
    for seed in seeds:
        note.write_text(str(seed) if side_by_side == 1 else "several")
        yield seed


if __name__ == "__main__":
    run_script(main)
