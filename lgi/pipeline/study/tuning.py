"""The values that an experiment gives its settings: every combination of its lists, or random trials."""

import math
import random
from itertools import product
from typing import Any

from lgi.errors import InputError, located, unknown
from lgi.methods import settings_schema
from lgi.pipeline.study.entries import listed, lower_keys
from lgi.pipeline.study.user_models import check_arguments
from lgi.training.method import Model
from lgi.training.runs.settings import schema_of
from lgi.yaml_files import validate, validate_against

_DIGITS = 2  # significant ones, of a drawn value


class Sweep:
    """The settings that an experiment varies. `chosen` names those that each fold picks by validation score."""

    def __init__(self, given: dict[str, Any], choose: list[str], trials: int | None, models: list[Model]) -> None:
        ranged = [key for key, value in given.items() if isinstance(value, dict)]
        self._ranges = {key: _checked_range(key, given[key], models) for key in ranged}
        self._lists = {key: _checked_list(key, value, models) for key, value in given.items() if key not in ranged}
        self._whole = {key for key, ends in self._ranges.items() if _is_whole(key, ends, models)}
        self.names, self._trials = list(given), trials
        if others := set(choose) - set(given):
            raise unknown("swept setting", min(others), given) if given else InputError("choose: no setting is swept")
        self.chosen = list(dict.fromkeys([*choose, *self._ranges]))
        if "protocol" in choose:
            raise InputError("choose: protocols have different folds, so none can be chosen within a fold")
        if self._ranges and trials is None:
            raise InputError(f"{next(iter(self._ranges))} is a range, so say how many trials to draw, as in trials: 20")
        if trials and not self.chosen:
            raise InputError("trials: there is nothing to try; give a setting a range, or name lists under choose")
        self._grid = {key: values for key, values in self._lists.items() if not (trials and key in self.chosen)}

    @property
    def size(self) -> int:
        return (self._trials or 1) * math.prod(map(len, self._grid.values()))

    @property
    def varied(self) -> list[str]:
        return [key for key in self.names if key in self._ranges or len(self._lists[key]) > 1]

    @property
    def searched(self) -> dict[str, Any]:
        return {key: (self._lists | self._ranges)[key] for key in self.chosen}

    def combinations(self) -> list[dict[str, Any]]:
        drawn = [{key: self._draw(key, trial) for key in self.chosen} for trial in range(self._trials or 0)]
        points = [dict(zip(self._grid, values, strict=True)) for values in product(*self._grid.values())]
        return [point | trial for point in points for trial in drawn or [{}]]

    def _draw(self, key: str, trial: int) -> Any:
        """Draw one setting's value for one trial.

        The draw depends only on the setting's name and the trial's number, so adding trials or other ranges keeps the
        earlier values.
        """
        place = random.Random(f"{key} {trial}").random()
        if key in self._lists:
            return self._lists[key][int(place * len(self._lists[key]))]
        given, whole = self._ranges[key], key in self._whole
        low, high = given["from"], given["to"] + whole
        value = low * (high / low) ** place if given.get("log") else low + (high - low) * place
        return min(max(int(value) if whole else float(f"{value:.{_DIGITS}g}"), low), given["to"])


def _schemas(key: str, models: list[Model]) -> list[dict[str, Any]]:
    """List the schemas that a setting must meet for these models. An argument of a user's model takes any value."""
    methods = list(dict.fromkeys(model.method for model in models))
    others = [method for method in methods if key in method.declared and key not in method.arguments]
    if any(key in method.arguments for method in methods):
        return [schema_of(each.declared[key]) for each in others if key in (*each.reads, *each.own_settings)]
    return [schema_of(each.declared[key]) for each in others] or [settings_schema()["properties"][key]]


def _is_whole(key: str, ends: dict[str, Any], models: list[Model]) -> bool:
    """Whether a range draws integers. For a user's setting, the default and both ends must be integers."""
    if schemas := _schemas(key, models):
        return any("integer" in listed(each.get("type")) for each in schemas)
    defaults = [model.method.arguments[key] for model in models if key in model.method.arguments]
    return all(type(value) is int for value in (*defaults, ends["from"], ends["to"]))


def _checked_list(key: str, given: Any, models: list[Model]) -> list[Any]:
    if not listed(given):
        raise InputError(f"{key}: an empty list leaves nothing to run")
    rules = {"properties": {key: {"allOf": [{}, *_schemas(key, models)]}}}
    for value in listed(given):
        validate_against({key: value}, rules)
        check_arguments({key: value})
    return listed(given)


def _checked_range(key: str, given: dict[str, Any], models: list[Model]) -> dict[str, Any]:
    with located(key):
        given = lower_keys(given)
        validate(given, "ranges")
        if given["from"] >= given["to"] or (given.get("log") and given["from"] <= 0):
            raise InputError("a range runs from a smaller number to a larger one, and with log both are positive")
    _checked_list(key, [given["from"], given["to"]], models)
    return given
