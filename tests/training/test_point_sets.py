"""Sets of points, with positions and with a target for each point."""

from pathlib import Path

import numpy as np
import pytest
import torch
from graphs import CPU
from sklearn.linear_model import LinearRegression
from torch_geometric.data import Data

from lgi.data.catalogue import catalogue
from lgi.data.readers.builtin.point_sets import read_hidden_clusters, read_hidden_field
from lgi.data.readers.user.pyg_graphs import graph_metric, join_graphs
from lgi.errors import InputError
from lgi.methods.names import parse_model
from lgi.pipeline.study.user_models import define_model
from lgi.training.tasks.molecules import MoleculeTask
from lgi.training.trainer import train

READS_POS = """
from torch import nn

class Net(nn.Module):
    def __init__(self, in_channels, out_channels):
        super().__init__()
        self.linear = nn.Linear(2, out_channels)

    def forward(self, x, edge_index, batch, pos):
        return self.linear(pos)
"""


def clouds(**more):
    """Sets of unequal sizes, in which a point's class is the side that it lies on."""
    torch.manual_seed(0)
    places = [torch.randn(5 + at % 4, 2) for at in range(60)]
    return [Data(x=torch.randn(len(pos), 3), pos=pos, y=(pos[:, 0] > 0).long(), **more) for pos in places]


def trained(data, model, **given):
    settings = model.settings_for({"epochs": 15, "batch_size": 8, "lr": 0.03} | given, "molecules")
    return train(MoleculeTask(data, 0, settings, CPU, graph_metric(data)), model, settings, 0)[0]


def test_a_users_clouds_keep_their_positions_and_each_points_target():
    given = clouds()
    data = join_graphs(given, {}).take(np.array([7, 2]))
    np.testing.assert_array_equal(data.pos, torch.cat([given[7].pos, given[2].pos]))
    np.testing.assert_array_equal(data.y[:, 0], torch.cat([given[7].y, given[2].y]))


@pytest.mark.parametrize(
    ("name", "given"), [("MLP", {}), ("GCN-dDGM*-E", {"k": 1}), ("GCN-dDGM*-E", {"k": 1, "graph_gradient": "task"})]
)
def test_models_learn_a_target_for_each_point(name, given):
    assert trained(join_graphs(clouds(), {}), parse_model(name), **given).val_score > 0.75


def test_a_users_module_is_given_the_positions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reads_pos.py").write_text(READS_POS)
    model = define_model("Mine", {"file": "reads_pos.py", "build": "Net"}, Path())
    assert trained(join_graphs(clouds(), {}), model).val_score > 0.9


def test_a_model_of_whole_graphs_refuses_targets_of_points():
    with pytest.raises(InputError, match="a target for each node"):
        trained(join_graphs(clouds(), {}), parse_model("GIN"))


def test_masks_of_points_are_not_taken_for_masks_of_sets():
    given = [each.update({"train_mask": each.y > 0, "test_mask": each.y == 0}) for each in clouds()]
    with pytest.raises(InputError, match="splits nodes"):
        join_graphs(given, {})


@pytest.mark.parametrize("name", ["hidden-clusters", "hidden-circle", "hidden-sphere", "hidden-tree"])
def test_a_generated_point_alone_tells_half_of_its_targets_variance(name):
    dataset = catalogue()[name]
    data = (read_hidden_field if dataset.options else read_hidden_clusters)(dataset, None)
    assert dataset.counts.items() <= data.counts.items()
    assert LinearRegression().fit(data.x, data.y).score(data.x, data.y) == pytest.approx(0.5, abs=0.02)
