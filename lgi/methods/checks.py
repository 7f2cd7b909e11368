"""Checks of settings that several methods share."""

from lgi.errors import InputError
from lgi.settings import Settings

ATTENTION_LAYERS = ("GAT", "GATv2")


def check_heads(settings: Settings) -> None:
    if settings.width % settings.heads:
        raise InputError(f"a width of {settings.width} does not divide among {settings.heads} heads")
