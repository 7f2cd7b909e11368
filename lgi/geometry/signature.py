"""Signatures such as "EHS": one letter per component. Imports no torch, so that studies can check names."""

from lgi.errors import InputError


def check_signature(signature: str) -> None:
    if not isinstance(signature, str) or not signature or set(signature) - set("EHS"):
        raise InputError(f"a signature is made of the capital letters E, H and S, as in 'EHS'; got {signature!r}")
    if signature.count("E") > 1:
        raise InputError(
            f"signature {signature!r} has more than one E; flat spaces multiply to one flat space, so raise dim instead"
        )
