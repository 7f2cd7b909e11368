"""The paper's model names: `MLP`, `<layer>` and `<layer>-dDGM[*]-<signature>`. Imports no torch."""

import re
from dataclasses import dataclass

from lgi.errors import located, unknown
from lgi.geometry.signature import check_signature

LAYERS = ("GCN", "GAT", "GATv2")
_NAME = re.compile(r"MLP|(?P<layer>GCN|GATV2|GAT)(-DDGM(?P<star>\*?)-(?P<signature>[EHS]+))?")


@dataclass(frozen=True)
class Model:
    layer: str | None = None  # None for the MLP
    signature: str | None = None  # None without a latent graph
    star: bool = False  # dDGM*, which is not given the dataset's graph

    @property
    def name(self) -> str:
        if self.signature is None:
            return self.layer or "MLP"
        return f"{self.layer}-dDGM{'*' * self.star}-{self.signature}"

    @property
    def slug(self) -> str:
        """The name in a form that is safe in paths and shells."""
        return self.name.replace("*", "star")

    @property
    def needs_graph(self) -> bool:
        return self.layer is not None and not self.star


def parse_model(name: str) -> Model:
    """Read a name in any letter case."""
    match = _NAME.fullmatch(name.strip().upper())
    if match is None:
        raise unknown("model", name, _names_like(name))
    if match["signature"]:
        with located(f"model {name!r}"):
            check_signature(match["signature"])
    layer = next((layer for layer in LAYERS if layer.upper() == match["layer"]), None)
    return Model(layer, match["signature"], bool(match["star"]))


def _names_like(name: str) -> list[str]:
    typed = re.sub("[^EHS]", "", re.split("[-_* ]", name.upper())[-1])
    signature = typed if typed and typed.count("E") < 2 else "EHS"
    return ["MLP", *LAYERS, *(Model(layer, signature, star).name for layer in LAYERS for star in (False, True))]
