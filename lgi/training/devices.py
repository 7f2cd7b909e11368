"""Choosing a run's device, and saying what to do when torch cannot use a GPU."""

import os
import subprocess
import warnings
from typing import NamedTuple

import torch

from lgi.errors import InputError

# For each major version of CUDA, the oldest driver that runs it.
_OLDEST_DRIVER = {12: 525, 13: 580}
# torch's default build is for CUDA 13, from Turing on. That for CUDA 12.6 covers Maxwell to Hopper.
_TURING, _BLACKWELL = 7.5, 10.0


class Card(NamedTuple):
    name: str
    driver: str
    capability: float | None  # Drivers older than 510 do not report it.


def choose_device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if obstacle := cuda_obstacle():
        raise InputError(f"{obstacle}, or use device=cpu")
    return torch.device("cuda")


def device_name(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "cpu"


def cuda_obstacle() -> str | None:
    """Return why torch cannot compute on a GPU here and what to do about it, or None if it can."""
    try:
        with warnings.catch_warnings(action="ignore"):  # The message below says all that they do.
            torch.ones(1, device="cuda").add_(1).item()
    except (AssertionError, RuntimeError) as error:  # A build without CUDA raises the first.
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
    else:
        return None
    card = first_card()
    found = f"the GPU {card.name} with driver {card.driver}" if card else "a GPU"
    built = f"built for CUDA {torch.version.cuda}" if torch.version.cuda else "built without CUDA"
    return f"torch {torch.__version__}, {built}, cannot use {found} ({cause}). {_remedy(card)}"


def first_card() -> Card | None:
    """Return the first GPU that NVIDIA's driver lists."""
    name, _, driver = _query("name,driver_version").rpartition(", ")
    capability = _query("compute_cap")
    return Card(name, driver, float(capability) if capability[:1].isdigit() else None) if name else None


def _query(fields: str) -> str:
    command = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"]
    try:
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, timeout=30).partition("\n")[0]
    except (OSError, subprocess.SubprocessError):
        return ""


def _remedy(card: Card | None) -> str:
    if card is None:
        return "nvidia-smi lists no GPU on this machine. Install NVIDIA's driver or choose another partition"
    driver, capability = int(card.driver.partition(".")[0]), card.capability or _TURING
    needed = 13 if capability >= _BLACKWELL else 12
    if driver < _OLDEST_DRIVER[needed]:
        return f"Have the driver updated to {_OLDEST_DRIVER[needed]} or later"
    fitting = 13 if driver >= _OLDEST_DRIVER[13] and capability >= _TURING else 12
    if (torch.version.cuda or "").startswith(f"{fitting}."):
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", "not set")
        return f"The build fits, so check that the GPU is free and visible (CUDA_VISIBLE_DEVICES is {visible})"
    install = f"pip install --force-reinstall torch=={torch.__version__.partition('+')[0]}"
    if fitting == 13:
        return f"Install the CUDA 13 build with `{install}`"
    return f"Install the CUDA 12.6 build with `{install} --index-url https://download.pytorch.org/whl/cu126`"
