"""`python -m lgi.cli.settings_page docs/settings.md`: writes that page's tables from the settings' declarations."""

import re
from collections.abc import Iterable
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from lgi.files import write_text
from lgi.methods import all_methods
from lgi.scripting import run_script
from lgi.training.method import Method
from lgi.training.runs.settings import GROUPS, OptionalSettings, Settings

_GENERATED = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- end -->)", re.DOTALL)
_MOST_WITHOUT_A_SECTION = 2


def with_present_tables(page: str) -> str:
    return _GENERATED.sub(lambda _: _tables(), page)


def _tables() -> str:
    common = [
        _table(group.__doc__ or "", map(_row, fields(group))) for group in GROUPS if group is not OptionalSettings
    ]
    of_some = [[*_row(each), _names(_readers(each.name))] for each in fields(OptionalSettings)]
    of_one = []
    for readers, own in _own_settings().items():
        if len(own) > _MOST_WITHOUT_A_SECTION:
            of_one.append(_table(f"Settings of {readers}", map(_row, own)))
        else:
            of_some += [[*_row(each), readers] for each in own]
    return "\n".join([*common, _table(OptionalSettings.__doc__ or "", of_some, "Read by"), *of_one]) + "\n"


def _own_settings() -> dict[str, list[Field[Any]]]:
    """The settings that methods add, by the names of the methods that have them."""
    by_readers: dict[str, list[Field[Any]]] = {}
    for kind in dict.fromkeys(kind for method in all_methods() for kind in reversed(method.settings.__mro__)):
        if issubclass(kind, Settings) and kind is not Settings:
            readers = _names([method for method in all_methods() if issubclass(method.settings, kind)])
            by_readers.setdefault(readers, []).extend(each for each in fields(kind) if each.name in vars(kind))
    return by_readers


def _readers(setting: str) -> list[Method]:
    return [m for m in all_methods() if setting in m.reads or (setting == "ablation" and m.options.ablations)]


def _row(setting: Field[Any]) -> list[str]:
    return [f"`{setting.name}`", _shown(setting.default), setting.metadata["meaning"]]


def _table(title: str, rows: Iterable[list[str]], *further_columns: str) -> str:
    head = ["Setting", "Default", "Meaning", *further_columns]
    lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
    return "\n".join([f"\n## {title}\n", lines[0], "|---" * len(head) + "|", *lines[1:]])


def _names(methods: list[Method]) -> str:
    return ", ".join(f"`{method.name.format(layer='GCN', signature='EHS')}`" for method in methods)


def _shown(default: Any) -> str:
    if isinstance(default, str):
        return f"`{default}`"
    return str(default).lower() if default is None or isinstance(default, bool) else f"{default:g}"


def main(page: Path) -> None:
    """Rewrite the generated part of the page."""
    write_text(page, with_present_tables(page.read_text(encoding="utf-8")))


if __name__ == "__main__":
    run_script(main)
