"""A default may improve without changing what a run id or a stored file means."""

from dataclasses import dataclass, fields, replace

from lgi.data.catalogue import catalogue
from lgi.files import short_hash
from lgi.methods import all_methods
from lgi.methods.common.settings import BackboneSettings
from lgi.methods.names import parse_model
from lgi.pipeline.study.experiments import make_setup
from lgi.training.runs.frozen_defaults import FROZEN_DEFAULTS
from lgi.training.runs.settings import setting


@dataclass(frozen=True, kw_only=True)
class Improved(BackboneSettings):
    """The settings of a later release, which prefers another rate and another k."""

    lr: float = setting(0.003, "")
    k: int = setting(9, "")


def setups_of_both_releases(**given):
    model = parse_model("MLP")
    later = replace(model, method=replace(model.method, settings=Improved))
    dataset = replace(catalogue()["texas"], recipes={})
    return make_setup(dataset, model, given), make_setup(dataset, later, given)


def test_every_setting_has_a_frozen_default():
    for kind in {each for method in all_methods() for each in method.settings.__mro__[:-1]}:
        own = {each.name for each in fields(kind) if each.metadata and each.name in vars(kind)}
        assert own == FROZEN_DEFAULTS.get(kind.__name__, {}).keys(), kind


def test_no_frozen_default_has_changed():
    """The hash never changes. A new class goes at the table's end, and a new setting of an old class in `later`."""
    later = {"weight_init", "graph_gradient", "reward"}
    groups = list(FROZEN_DEFAULTS.values())[: list(FROZEN_DEFAULTS).index("SlapsSettings") + 1]
    values = [[name, value] for group in groups for name, value in group.items() if name not in later]
    assert short_hash(sorted(values, key=str)) == "6c9cd79af6d1"


def test_a_better_default_makes_new_runs():
    before, after = setups_of_both_releases()
    assert (before.settings.lr, after.settings.lr) == (0.01, 0.003)
    assert before.key != after.key


def test_naming_the_former_default_finds_the_former_runs():
    """The MLP does not read k, so its new default is no part of the id either."""
    before, after = setups_of_both_releases(lr=0.01)
    assert before.key == after.key == setups_of_both_releases()[0].key


def test_stored_settings_keep_their_meaning():
    before, after = setups_of_both_releases(width=8)
    assert after.model.make_settings(before.settings.changed()).values() == before.settings.values()
    assert after.model.make_settings(after.settings.changed()) == after.settings
