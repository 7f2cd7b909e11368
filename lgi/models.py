"""Model names: `MLP`, `<layer>`, `<layer>-dDGM[*]-<signature>` and `<layer>-<fixed graph>`. Imports no torch."""

import re
from dataclasses import dataclass

from lgi.errors import located, unknown
from lgi.geometry.signature import check_signature

LAYERS = ("GCN", "GAT", "GATv2")
FIXED_GRAPHS = {name.upper(): name for name in ("Jaccard", "kNN", "random", "loops")}
_NAME = re.compile(
    rf"MLP|(?P<layer>GCN|GATV2|GAT)(-DDGM(?P<star>\*?)-(?P<signature>[EHS]+)|-(?P<fixed>{'|'.join(FIXED_GRAPHS)}))?"
)


@dataclass(frozen=True)
class Model:
    layer: str | None = None  # None for the MLP
    signature: str | None = None  # None without a latent graph
    star: bool = False  # dDGM*, which is not given the dataset's graph
    fixed_graph: str | None = None  # a control's graph, made before training

    @property
    def name(self) -> str:
        if self.fixed_graph:
            return f"{self.layer}-{self.fixed_graph}"
        if self.signature is None:
            return self.layer or "MLP"
        return f"{self.layer}-dDGM{'*' * self.star}-{self.signature}"

    @property
    def slug(self) -> str:
        """The name in a form that is safe in paths and shells."""
        return self.name.replace("*", "star")

    @property
    def needs_graph(self) -> bool:
        """Whether the dataset must have one."""
        return self.takes_graph and self.fixed_graph in (None, "Jaccard")

    @property
    def takes_graph(self) -> bool:
        """Whether its network is given one."""
        return self.layer is not None and not self.star

    @property
    def has_k(self) -> bool:
        return self.signature is not None or self.fixed_graph in ("kNN", "random")


def parse_model(name: str) -> Model:
    """Read a name in any letter case."""
    match = _NAME.fullmatch(name.strip().upper())
    if match is None:
        raise unknown("model", name, _names_like(name))
    if match["signature"]:
        with located(f"model {name!r}"):
            check_signature(match["signature"])
    layer = next((layer for layer in LAYERS if layer.upper() == match["layer"]), None)
    return Model(layer, match["signature"], bool(match["star"]), FIXED_GRAPHS.get(match["fixed"]))


def _names_like(name: str) -> list[str]:
    typed = re.sub("[^EHS]", "", re.split("[-_* ]", name.upper())[-1])
    signature = typed if typed and typed.count("E") < 2 else "EHS"
    latent = [Model(layer, signature, star).name for layer in LAYERS for star in (False, True)]
    return ["MLP", *LAYERS, *latent, *(f"GCN-{name}" for name in FIXED_GRAPHS.values())]
