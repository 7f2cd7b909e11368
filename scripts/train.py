from lgi.records import is_recorded, read_record, source_fingerprint
from lgi.runs import Setup
from lgi.scripting import run_script


def main(setup: str, seeds: list[int], *, redo_other_code: bool, device: str = "auto", threads: int = 1) -> None:
    """Train those of the seeds that have no record yet."""
    parsed = Setup.from_json(setup)

    def is_done(seed: int) -> bool:
        path = parsed.record_path(seed)
        return is_recorded(path) and not (redo_other_code and read_record(path).source != source_fingerprint())

    missing = [seed for seed in seeds if not is_done(seed)]
    print(f"{parsed.dataset} {parsed.model.name}: {len(missing)} of {len(seeds)} seeds to train")
    if missing:  # only then is torch worth importing
        import torch

        from lgi.training.job import choose_device, run_seeds

        torch.set_num_threads(threads)
        run_seeds(parsed, missing, choose_device(device))


if __name__ == "__main__":
    run_script(main)
