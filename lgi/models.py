"""Model names, as docs/library.md lists them. Imports no torch."""

import re
from dataclasses import dataclass, replace

from lgi.errors import InputError, located, unknown
from lgi.geometry.signature import check_signature
from lgi.methods import GATED, METHODS, WORKSPACE, Method

LAYERS = ("GCN", "GAT", "GATv2")
FIXED_GRAPHS = {name.upper(): name for name in ("Jaccard", "kNN", "random", "loops")}
_WORKSPACE_LAYERS = ("GCNII", "SGC")  # beside LAYERS
_METHODS = [name for name in METHODS if name != WORKSPACE]
_NAME = re.compile(
    rf"MLP|(?P<layer>GCN|GATV2|GAT)(-DDGM(?P<star>\*?)-(?P<signature>[EHS]+)|-(?P<fixed>{'|'.join(FIXED_GRAPHS)}))?"
)


@dataclass(frozen=True)
class Model:
    layer: str | None = None  # None for the MLP, and for a method with layers of its own
    signature: str | None = None  # None without a latent graph
    star: bool = False  # dDGM*, which is not given the dataset's graph
    fixed_graph: str | None = None  # a control's graph, made before training
    method: str | None = None  # None for the paper's models

    @property
    def name(self) -> str:
        if self.method == WORKSPACE:
            return f"{replace(self, method=None).name}-{WORKSPACE}"
        if self.fixed_graph:
            return f"{self.layer}-{self.fixed_graph}"
        if self.signature is None:
            return self.method or self.layer or "MLP"
        return f"{self.layer}-dDGM{'*' * self.star}-{self.signature}"

    @property
    def companion(self) -> Method | None:
        return METHODS.get(self.method or "")

    @property
    def slug(self) -> str:
        """The name in a form that is safe in paths and shells."""
        return self.name.replace("*", "star")

    @property
    def needs_graph(self) -> bool:
        """Whether the dataset must have one."""
        if self.companion:
            return self.companion.needs_graph
        return self.takes_graph and self.fixed_graph in (None, "Jaccard")

    @property
    def takes_graph(self) -> bool:
        """Whether its network is given one."""
        return self.method is not None or (self.layer is not None and not self.star)

    @property
    def has_k(self) -> bool:
        return self.signature is not None or self.fixed_graph in ("kNN", "random") or self.method == GATED

    @property
    def is_baseline(self) -> bool:
        """Whether it is an MLP or a GNN on a fixed graph, which may take another paper's backbone."""
        return self.method is None and self.signature is None


def parse_model(name: str) -> Model:
    """Read a name in any letter case."""
    text = name.strip().upper()
    if text in _METHODS:
        return Model(method=text)
    backbone = text.removesuffix(f"-{WORKSPACE}")
    if backbone != text and backbone in _WORKSPACE_LAYERS:
        return Model(backbone, method=WORKSPACE)
    match = _NAME.fullmatch(backbone)
    if match is None:
        raise unknown("model", name, _names_like(name))
    if match["signature"]:
        with located(f"model {name!r}"):
            check_signature(match["signature"])
    layer = next((layer for layer in LAYERS if layer.upper() == match["layer"]), None)
    model = Model(layer, match["signature"], bool(match["star"]), FIXED_GRAPHS.get(match["fixed"]))
    if backbone != text and (model.fixed_graph or not model.needs_graph):
        raise InputError(f"model {name!r}: the workspace needs a backbone on the dataset's graph, as in GCN-GW")
    return model if backbone == text else replace(model, method=WORKSPACE)


def _names_like(name: str) -> list[str]:
    typed = re.sub("[^EHS]", "", re.split("[-_* ]", name.upper())[-1])
    signature = typed if typed and typed.count("E") < 2 else "EHS"
    latent = [Model(layer, signature, star).name for layer in LAYERS for star in (False, True)]
    with_workspace = [f"{layer}-{WORKSPACE}" for layer in (*LAYERS, *_WORKSPACE_LAYERS)]
    return ["MLP", *LAYERS, *latent, *(f"GCN-{name}" for name in FIXED_GRAPHS.values()), *_METHODS, *with_workspace]
