"""What `lgi run` prints, and how it stops."""

import html
import os
import re
import shlex
import signal
import subprocess
import sys
import tomllib

import pytest
from folders import lgi
from workflow import ROOT, wait_for

from lgi.cli.progress import LaunchProgress, Lines
from lgi.cli.run import snakemake_command
from lgi.cli.run_arguments import parse, wants_snakemake_output
from lgi.errors import InputError

QUICK = "geometry: false\nexperiments: {main: {datasets: wine, models: [Laplace, Poisson], seeds: 4}}\ntables: {table1: {experiments: main}}"  # noqa: E501
ENDLESS = "geometry: false\nexperiments: {main: {datasets: wine, models: MLP, epochs: 1000000, patience: 1000000}}"


def start(folder, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "lgi", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background shell has it ignored.
    )


@pytest.mark.parametrize(
    ("typed", "config", "targets"),
    [
        ("mine.yaml --cores 2", ["study=mine.yaml"], []),
        ("--cores 2 mine", ["study=mine"], []),
        ("laptop table2 --config device=cpu", ["device=cpu", "study=laptop"], ["table2"]),
        ("--config device=cpu mine.yaml", ["device=cpu", "study=mine.yaml"], []),
        ("--configfile mine.yaml -- small", ["study=small"], []),
        ("fetch --config study=mine.yaml", ["study=mine.yaml"], ["fetch"]),
    ],
)
def test_a_study_may_stand_by_itself(typed, config, targets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("mine.yaml", "fetch.yaml"):
        (tmp_path / name).touch()
    options = parse(typed.split())[1]
    assert (options.config, [*options.targets], wants_snakemake_output(options)) == (config, targets, False)


def test_two_studies_are_refused_and_a_dry_run_is_shown():
    with pytest.raises(InputError, match="name one study"):
        parse(["small", "--config", "study=laptop"])
    assert all(wants_snakemake_output(parse([flag])[1]) for flag in ("-n", "--dag", "--unlock", "--quiet", "--summary"))


@pytest.mark.parametrize(
    ("typed", "profile", "cores"),
    [("", "", "all"), ("-kc7", "", 7), ("", "cores: 7", 7), ("", "retries: 1", "all"), ("", "executor: slurm", None)],
)
def test_all_cores_are_taken_unless_an_argument_or_a_profile_has_a_say(typed, profile, cores, tmp_path, monkeypatch):
    (tmp_path / "config.yaml").write_text(profile)
    if profile:
        monkeypatch.setenv("SNAKEMAKE_PROFILE", str(tmp_path))
    every = parse(["--cores", "all"])[1].cores
    assert parse(snakemake_command(typed.split())[3:])[1].cores == (every if cores == "all" else cores)


def test_the_default_profile_joins_the_users_in_silence(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("retries: 3")
    options = parse(snakemake_command(["--profile", str(tmp_path)])[3:])[1]
    assert (options.retries, options.keep_going, options.scheduler) == (3, True, "greedy")
    assert parse(snakemake_command(["--scheduler", "ilp"])[3:])[1].scheduler == "ilp"
    assert capsys.readouterr().err == ""
    with pytest.raises(SystemExit):
        snakemake_command(["--no-such-flag"])
    assert "--no-such-flag" in capsys.readouterr().err


@pytest.mark.slow
def test_a_launch_needs_no_home(tmp_path, monkeypatch):
    (tmp_path / "mine.yaml").write_text(QUICK)
    monkeypatch.setenv("HOME", str(tmp_path / "mine.yaml"))  # A file, as root may write to any folder.
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    process = start(tmp_path, "run", "mine.yaml", "datasets")
    assert (process.communicate()[0].splitlines()[-1], process.returncode) == ("Done. The outputs are in results.", 0)


def test_the_snakefile_asks_for_the_snakemake_that_the_package_does():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (floor,) = re.findall(r"^snakemake(?:\[\w+\])?>=([\d.]+)", "\n".join(needs), re.MULTILINE)
    assert f'min_version("{floor}")' in (ROOT / "Snakefile").read_text()


def test_progress_in_a_file_takes_ten_lines(capsys):
    display = Lines()
    for done in range(1001):
        display.show(LaunchProgress(done, 0, 1000, 1000 - done, done / 1000))
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 10
    assert lines[0] == "0 of 1,000 runs done, 0 failed, about 17 minutes left"
    assert lines[-1].startswith("1,000 of 1,000 runs done")


@pytest.mark.slow
def test_a_launch_ends_with_its_findings_and_the_pages_command_works(tmp_path):
    (tmp_path / "my studies").mkdir()
    (tmp_path / "my studies/mine.yaml").write_text(QUICK)
    process = start(tmp_path, "run", "my studies/mine.yaml", "--cores", "1")
    shown = process.communicate()[0]
    assert process.returncode == 0, shown
    assert 2 <= shown.count("runs done") <= 10
    assert re.search(r"8 of 8 runs done, 0 failed.*Findings\n- Wine: .*\n  Laplace +\d+\.\d \[", shown, re.DOTALL)
    assert shown.endswith(f"The report is {tmp_path / 'reports/mine/index.html'}\n")
    assert not re.search("rule |jobid|nanobind", shown)
    (log,) = tmp_path.glob("results/logs/launches/*.log")
    assert "rule train:" in log.read_text()
    assert "nanobind" not in log.read_text()

    command = html.unescape(re.search("<code>(.*?)</code>", (tmp_path / "reports/mine/index.html").read_text())[1])
    program, *arguments = shlex.split(command)
    shown = start(tmp_path, *arguments).communicate()[0]
    assert program == "lgi"
    assert re.search(r"Test score: (\S+), and \1 before\n$", shown)


@pytest.mark.slow
def test_ctrl_c_says_how_to_carry_on_and_leaves_nothing_running(tmp_path):
    (tmp_path / "mine.yaml").write_text(ENDLESS)
    process = start(tmp_path, "run", "mine", "--cores", "1")
    try:
        wait_for(
            lambda: any("chose" in log.read_text() for log in tmp_path.glob("results/logs/train/**/*.log")), process
        )
        assert "1 running" in lgi(tmp_path, "status")
    finally:
        os.killpg(process.pid, signal.SIGINT)
    shown = process.communicate()[0]
    assert process.returncode == 130
    assert shown.endswith("To carry on, repeat the command:\n  lgi run mine --cores 1\n")
    assert "Traceback" not in shown
    assert "0 done, 0 running, 0 failed, 10 left" in lgi(tmp_path, "status")
