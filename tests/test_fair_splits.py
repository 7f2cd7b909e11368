"""Groups, a user's own split, and the warnings about data whose scores would mislead."""

import numpy as np
import pandas as pd
import pytest
from own_files import noise, read_entry, read_frame, warnings_of

from lgi.datasets.description import describe
from lgi.datasets.preparation import prepare
from lgi.datasets.splits import make_split
from lgi.errors import InputError
from lgi.report.cautions import data_cautions
from lgi.study.plan import load_study

PATIENTS = np.repeat(np.arange(40), np.arange(40) % 7 + 1)
VISITS = noise(len(PATIENTS)).assign(patient=PATIENTS, kind=PATIENTS % 2)


@pytest.mark.parametrize("protocol", ["cv10", "random"])
def test_a_group_is_never_divided(tmp_path, protocol):
    data = read_frame(tmp_path, VISITS, group="patient")
    splits = [make_split(data, protocol, index) for index in range(10)]
    for split in splits:
        assert sum(len(set(PATIENTS[part])) for part in split) == 40
        assert abs(len(split.test) - len(PATIENTS) / (10 if protocol == "cv10" else 5)) <= 7
    assert len({tuple(split.test) for split in splits}) == 10
    assert data.x.shape[1] == 3


def test_too_few_groups_for_ten_folds_are_refused(tmp_path):
    with pytest.raises(InputError, match="form 5 groups"):
        read_frame(tmp_path, VISITS.assign(patient=PATIENTS % 5), group="patient")


def test_an_ignored_column_that_holds_groups_is_pointed_out(tmp_path):
    assert "set group: patient" in warnings_of(read_frame(tmp_path, VISITS, ignore="patient"))
    assert warnings_of(read_frame(tmp_path, VISITS, group="patient")) == ""


def test_repeated_rows_are_warned_of_until_they_are_kept_together(tmp_path):
    table = pd.concat([noise(40)] * 3)
    assert "repeated in another fold" in warnings_of(read_frame(tmp_path, table))
    data = read_frame(tmp_path, table.assign(ward=np.arange(120) % 40 // 2), group="ward", group_copies=True)
    assert warnings_of(data) == warnings_of(read_frame(tmp_path, table, group_copies=True)) == ""
    assert len(set(data.groups)) == 20


def test_a_split_column_is_the_split(tmp_path):
    parts = np.array(["train", "Train", "valid", "test", ""] * 12)
    split = make_split(read_frame(tmp_path, noise().assign(part=parts), split="part"), "official", 0)
    assert [sorted({row % 5 for row in part}) for part in split] == [[0, 1], [2], [3]]
    with pytest.raises(InputError, match="line 2, column 'part': 'trian' is not train, val or test"):
        read_frame(tmp_path, noise().assign(part=["trian", *parts[1:]]), split="part")


def test_without_validation_rows_whole_groups_of_the_training_rows_validate(tmp_path):
    table = VISITS.assign(part=np.where(PATIENTS < 30, "train", "test"))
    train, validation, test = make_split(read_frame(tmp_path, table, split="part", group="patient"), "official", 0)
    assert test.tolist() == np.flatnonzero(PATIENTS >= 30).tolist()
    assert len(validation) > 0
    assert not set(PATIENTS[train]) & set(PATIENTS[validation])


def test_a_given_split_that_divides_groups_is_warned_of(tmp_path):
    table = VISITS.assign(part=np.resize(["train", "val", "test"], len(VISITS)))
    assert "groups with both training and test" in warnings_of(
        read_frame(tmp_path, table, split="part", group="patient")
    )


@pytest.mark.parametrize("protocol", ["cv10", "official"])
def test_masks_are_the_official_splits_and_are_otherwise_said_to_be_unused(tmp_path, protocol):
    roles = (np.arange(60)[:, None] + np.arange(2)) % 3
    masks = {f"{name}_mask": roles == at for at, name in enumerate(["train", "val", "test"])}
    np.savez(tmp_path / "nodes.npz", x=noise().iloc[:, :3], y=np.arange(60) % 2, **masks)
    (tmp_path / "mine.yaml").write_text(
        f"datasets: {{d: {{nodes: nodes.npz}}}}\nexperiments: {{a: {{datasets: d, models: MLP, protocol: {protocol}}}}}"
    )
    study = load_study(tmp_path / "mine.yaml")
    data = prepare(dataset := study.datasets["d"], tmp_path)
    assert dataset.official_splits == 2
    assert make_split(data, "official", 1).train.tolist() == list(range(2, 60, 3))
    assert ("masks are unused" in " ".join(data_cautions(study, dataset, describe(data)))) == (protocol == "cv10")


def test_masks_that_overlap_are_no_split(tmp_path):
    masks = {"train_mask": np.arange(60) < 40, "test_mask": np.arange(60) > 30}
    np.savez(tmp_path / "nodes.npz", x=noise().iloc[:, :3], y=np.arange(60) % 2, **masks)
    data = read_entry(tmp_path, nodes="nodes.npz")
    assert data.official_splits is None
    assert "test_mask shares 9 items" in warnings_of(data)


@pytest.mark.parametrize(
    ("column", "entry", "warning"),
    [
        (lambda table: np.arange(200) + 1, {}, "only counts the rows is among the features: 'extra'"),
        (lambda table: np.random.default_rng(0).permutation(200), {}, "only counts the rows"),
        (lambda table: table["kind"].map({"a": 7, "b": 1, "c": 3}) + table["f0"] / 9, {}, "label away: 'extra'"),
        (lambda table: table["kind"] + (table["f0"] > 0).astype(str), {"categorical": "extra"}, "label away: 'extra'"),
        (lambda table: (table["f0"] * 9).round(), {"label": "extra", "ignore": "kind"}, "set task: regression"),
    ],
)
def test_a_column_that_misleads_is_warned_of(tmp_path, column, entry, warning):
    table = noise(200, classes=3)
    assert warning in warnings_of(read_frame(tmp_path, table.assign(extra=column(table)), **entry))


@pytest.mark.parametrize("name", ["wine", "iris", "breast_cancer", "digits"])
def test_sound_data_gets_no_warning_about_its_columns(tmp_path, name):
    from sklearn import datasets

    table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    assert describe(read_frame(tmp_path, table, label="target"))["warnings"] == []
