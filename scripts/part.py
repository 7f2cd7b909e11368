from pathlib import Path

from lgi.analysis.evidence import Evidence
from lgi.jobs.environment import launched_study
from lgi.report.outputs import write_everything
from lgi.scripting import run_script
from lgi.storage.files import atomic


def main(study: Path, name: str, folder: Path, *, device: str = "auto") -> None:
    """Write the report of one table or figure."""
    with atomic(folder) as draft:
        write_everything(Evidence.at_hand(launched_study(study).reduced_to(name), device), draft, workers=1)
    print(f"{name} is {folder.resolve() / 'index.html'}")


if __name__ == "__main__":
    run_script(main)
