"""Working folders as earlier releases left them: status, report and a further launch lose nothing.

Each folder of tests/released_folders is named after the commit whose `lgi run` wrote it, and is never edited. For size,
it lacks the logs, the report, the built-in data, the geometry and each run's own model.
"""

import re
import shutil
from pathlib import Path
from threading import Event

import pytest
from folders import contents, lgi, records
from workflow import Workflow

from lgi.methods.lgi.inference.stored_model import StoredModel
from lgi.report.analysis.spreadsheet import read_csv
from lgi.training.checkpoints import Checkpoint
from lgi.training.runs.records import read_history, read_record

TESTS = Path(__file__).parents[1]
# By release, the models whose runs on built-in data still count. LGI has been revised since both.
STANDING = {"77217ce": ["MLP", "GCN-dDGM*-E"], "021b097": ["MLP", "GCN-dDGM*-E"]}


@pytest.fixture(params=STANDING)
def folder(request, tmp_path):
    return shutil.copytree(TESTS / "released_folders" / request.param, tmp_path / request.param)


def scores(folder):
    runs = read_csv(folder / "results/mine/runs.csv")
    return runs[runs["status"] == "ok"].set_index("run_id")["test_score"].to_dict()


def lost_since(before, folder):
    kept = set(contents(folder).values())
    return [path for path, content in before.items() if content not in kept]


def test_status_and_report_show_the_runs_that_stand_and_explain_the_others(folder):
    before, earlier, standing = contents(folder), scores(folder), len(STANDING[folder.name])
    status = lgi(folder, "status")
    assert f"5 runs; {standing} done, 0 running, 0 failed, {5 - standing} left" in status
    assert re.search(f"To train again: {5 - standing} runs.* 2 because this version of lgi reads rows", status)
    assert "1 because this version of lgi has revised LGI" in status
    assert contents(folder) == before
    assert f"The report of {standing} of 5 runs" in lgi(folder, "report")
    assert list(scores(folder).items()) == list(earlier.items())[:standing]
    assert lost_since(before, folder) == []
    assert (folder / "results/mine/models/rows.npz").exists()


@pytest.mark.slow
def test_a_further_launch_trains_only_what_changed_and_all_that_was_there_opens(folder):
    before, earlier, standing = contents(folder), scores(folder), len(STANDING[folder.name])
    said = Workflow(folder).run((folder / "mine.yaml").read_text(), "--until", "predict")
    assert said.count("seeds to train") == said.count(" on cpu: ok") == 5 - standing
    assert len(scores(folder)) == 5
    assert list(scores(folder).items())[:standing] == list(earlier.items())[:standing]
    assert lost_since(before, folder) == []
    assert len(records(folder)) == 10 - standing
    for path in records(folder):
        assert len(read_history(path).curves["val_score"]) >= read_record(path).result.best_epoch
    assert StoredModel.load(folder / "results/mine/earlier/1/models/rows.npz").features == 2


def test_a_checkpoint_of_lgis_first_revision_is_kept_and_not_carried_on(tmp_path):
    sample, states = TESTS / "samples/checkpoint-1/lgi.npz", []
    (tmp_path / "setup").mkdir()
    Checkpoint(Path(shutil.copy(sample, tmp_path / "setup")), 0, Event(), revision="method 3").resume(states.append)
    assert (states, (tmp_path / "setup-outdated1/lgi.npz").read_bytes()) == ([], sample.read_bytes())
