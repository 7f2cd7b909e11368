"""Drives the real Snakemake workflow in a scratch folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

from lgi.analysis.spreadsheet import read_csv

ROOT = Path(__file__).parent.parent


class Workflow:
    def __init__(self, folder, typed_in=None):
        self.folder, self.typed_in = folder, typed_in or folder

    def call(self, study, *arguments):
        (self.typed_in / "mine.yaml").write_text(study)
        command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-d", self.folder, "--cores", "2"]
        environment = {name: value for name, value in os.environ.items() if name != "LGI_MIRROR"}
        return subprocess.run(
            [*command, "--config", "study=mine.yaml", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=self.typed_in,
            env=environment | {"PWD": str(self.typed_in)},
        )

    def run(self, study, *arguments):
        done = self.call(study, *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def plan(self, study, *arguments):
        """The rule of each job that would run."""
        return re.findall(r"^(?:local)?rule (\w+):", self.run(study, "--dry-run", *arguments), re.MULTILINE)

    @property
    def runs(self):
        return read_csv(self.folder / "results" / "mine" / "runs.csv")

    @property
    def page(self):
        return (self.folder / "reports" / "mine" / "index.html").read_text()

    def record_times(self):
        return {path: path.stat().st_mtime_ns for path in (self.folder / "results" / "runs").rglob("*.json")}
