"""Signatures such as "EHS": one letter per component. Imports no torch, so that studies can check names."""

import re

from lgi.errors import InputError


def check_signature(signature: str) -> None:
    if not isinstance(signature, str) or not signature or set(signature) - set("EHS"):
        raise InputError(f"a signature is made of the capital letters E, H and S, as in 'EHS'; got {signature!r}")
    if signature.count("E") > 1:
        raise InputError(
            f"signature {signature!r} has more than one E; flat spaces multiply to one flat space, so raise dim instead"
        )


def parse_components(text: str) -> list[tuple[str, int]]:
    """Each component's kind and dimension, from a text such as "H16 S16 E16"."""
    if not re.fullmatch(r"\s*([EHS][1-9]\d{0,3}[\s,x×]*)+", text, re.IGNORECASE):
        raise InputError(
            f"components: give each one's letter and dimension, as in 'H16 S16 E16', or auto; got {text!r}"
        )
    return [(kind, int(dim)) for kind, dim in re.findall(r"([EHS])(\d+)", text.upper())]
