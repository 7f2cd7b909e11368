"""The one way in to the ogb package."""

import sys
from importlib import import_module
from types import ModuleType


def import_ogb(module: str) -> ModuleType:
    """Importing ogb asks the package index for its latest version, unless `outdated` cannot be imported."""
    sys.modules["outdated"] = None  # type: ignore[assignment]
    return import_module(f"ogb.{module}")
