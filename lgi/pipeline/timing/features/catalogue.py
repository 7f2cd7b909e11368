"""The benchmark's features, by group. One entry here adds a feature to the study `speed`."""

from dataclasses import replace
from typing import Any

from lgi.errors import unknown
from lgi.pipeline.timing.features.entries import OURS, Call, Feature

_MODULES = f"{__package__}.modules"


def _search(
    cloud: int | None, dim: int, k: int, *, filled: bool = False, queries: bool = False, gpu: int | None = None
) -> Feature:
    """Make the entry for exact neighbours in clouds of one size, or in one cloud of all points."""
    given = {"cloud": cloud, "dim": dim, "k": k, "filled": filled, "queries": queries}
    calls = {
        "pykdtree": Call("searches:by_pykdtree", given, "cpu", "pykdtree"),
        "faiss": Call("searches:by_faiss", given, "cpu", "faiss"),
        "torch": Call("searches:by_top_k", given, None if cloud else "cuda"),
        "keops-knn": Call("searches:by_keops", given, "cuda", "pykeops"),
        OURS: Call("searches:by_lgi", given),
    }
    # These would take minutes, and pykdtree refuses 128 dimensions.
    if dim >= (64 if cloud else 16):
        del calls["pykdtree"]
    elif cloud is None:
        del calls["faiss"]
    function, clouds = "knn" if queries else "knn_graph", f"clouds of {cloud:,} points" if cloud else "one cloud"
    name = f"{function}-{cloud or 'all'}x{dim}{'-filled' if filled else ''}"
    description = f"{function} with k = {k} on {clouds} in {dim} dimensions{', all filled' if filled else ''}"
    return Feature(name, description, 8 * max(cloud or 0, 1250), calls, usual_on_gpu=gpu)


def _draw(only_on: str | None = None, **given: Any) -> Call:
    return Call("searches:draw", given, only_on)


def _layer(path: str, *arguments: Any, takes: str, cloud: int | None = None) -> Call:
    """Time a module's forward and backward pass. It `takes` some of x, which is 64 wide, edge_index, batch and pos."""
    return Call("layers:step", {"path": path, "arguments": arguments, "takes": takes.split(), "cloud": cloud})


# The peers of a layer that finds neighbours in one cloud.
_EDGE_CONVS = {
    "torch": _layer(f"{_MODULES}:DynamicEdgeConv", 64, 64, "torch", takes="x"),
    "keops-knn": replace(
        _layer(f"{_MODULES}:DynamicEdgeConv", 64, 64, "keops", takes="x"), only_on="cuda", needs="pykeops"
    ),
}


def _epoch(model: str, usual: int, *, gpu: int | None = None, needs: str | None = None) -> Feature:
    call = Call("epochs:on_graph", {"model": model}, needs=needs)
    return Feature(model, f"an epoch of {model} on a graph like Cora", usual, {OURS: call}, usual_on_gpu=gpu)


def _subgraph_step(name: str, usual: int, **given: Any) -> Feature:
    calls = {
        "textbook": Call("epochs:on_subgraph", given | {"by_peer": True}),
        OURS: Call("epochs:on_subgraph", given),
    }
    description = f"a step of GATv2-dDGM-EH on 1,000 nodes and their neighbours, in a graph with the degrees of {name}"
    return Feature(f"step-{name}", description, usual, calls, usual_on_gpu=usual)


def _command(line: str, *before: str, files: str = "table", cold: bool = False) -> Call:
    """Time a command line, in a folder in which the lines `before` have run. If `cold`, it finds no compiled kernel."""
    return Call("commands:command", {"line": line, "before": before, "files": files, "cold": cold})


_RUN = "lgi run study.yaml --cores 1 --config device={device}"
_RUNS_ALONE = "lgi run study.yaml results/study/runs.csv --cores 1 --config device={device}"
_FIT = (
    "python -c \"import lgi, pandas; t = pandas.read_csv('table.csv'); y = t.pop('label'); "
    "lgi.LGIClassifier(epochs=2, random_state=0).fit(t, y).save('model.npz')\""
)
_PREDICT = "lgi predict model.npz new.csv"
_PASS = 'python -c "import lgi, torch; lgi.DDGM(16)(torch.randn({size}, 16))"'
_LOAD = "python -c \"import lgi; lgi.load_run(lgi.load_study('study').run_id.iloc[-1]).network()\""

GROUPS: dict[str, list[Feature]] = {
    "neighbors": [
        _search(18, 3, 4),
        _search(18, 128, 8),
        _search(50, 16, 8),
        _search(128, 3, 16),
        _search(128, 128, 16, filled=True),
        _search(1000, 3, 20, gpu=10_000),
        _search(1000, 64, 20),
        _search(1000, 3, 3, queries=True),
        _search(2500, 128, 8),
        _search(None, 3, 16, gpu=10_000),
        _search(None, 32, 10, filled=True, gpu=10_000),
    ],
    "draws": [
        Feature(
            "draw",
            "sample_neighbors on clustered points in EHS. On a GPU, tree draws on the host, as it does for old cards",
            2000,
            {
                "textbook": _draw(backend="textbook"),
                "dense": _draw("cuda", backend="dense"),
                "tree": _draw("cuda", backend="tree"),
                OURS: _draw(),
            },
            usual_on_gpu=10_000,
        ),
        Feature(
            "draw-equal",
            "sample_neighbors with every second point at the origin, against distinct points",
            2000,
            {"distinct": _draw(), OURS: _draw(half_equal=True)},
        ),
        Feature("draw-batched", "sample_neighbors in graphs of 18 nodes", 9000, {OURS: _draw(cloud=18)}),
        Feature("draw-own", "sample_neighbors under a subclass's distance", 1000, {OURS: _draw(own_distance=True)}),
    ],
    "layers": [
        Feature(
            "DDGM",
            "DDGM and PyG's GCNConv, trained through edge_weight",
            2500,
            {OURS: _layer(f"{_MODULES}:WeightedConv", 64, takes="x")},
            usual_on_gpu=10_000,
        ),
        Feature(
            "DDGM-batched",
            "DDGM and GCNConv in graphs of 18 nodes",
            2500,
            {OURS: _layer(f"{_MODULES}:WeightedConv", 64, takes="x batch", cloud=18)},
        ),
        Feature(
            "build_network",
            "the paper's GCN-dDGM-EHS with RunningReward and graph_loss",
            2000,
            {
                "textbook": _layer(f"{_MODULES}:TextbookNetwork", 64, takes="x edge_index"),
                OURS: _layer(f"{_MODULES}:RewardedNetwork", 64, takes="x edge_index"),
            },
        ),
        Feature(
            "EdgeConv",
            "PyG's EdgeConv on the knn_graph of its input, against the same on other searches",
            2500,
            _EDGE_CONVS | {OURS: _layer(f"{_MODULES}:DynamicEdgeConv", 64, 64, OURS, takes="x")},
            usual_on_gpu=10_000,
        ),
        Feature(
            "LatentConv",
            "that layer on one cloud, against dynamic EdgeConv",
            2500,
            _EDGE_CONVS | {OURS: _layer("lgi:LatentConv", 64, 64, takes="x")},
            usual_on_gpu=10_000,
        ),
        Feature(
            "PRATConv",
            "that layer, against PyG's GATv2Conv",
            2500,
            {
                "GATv2Conv": _layer("torch_geometric.nn:GATv2Conv", 64, 64, takes="x edge_index"),
                OURS: _layer("lgi:PRATConv", 64, 64, [1.0, -1.0, 0.5], takes="x edge_index"),
            },
        ),
        Feature("Workspace", "that layer", 2500, {OURS: _layer("lgi:Workspace", 64, takes="x")}),
    ],
    "estimators": [
        Feature(
            "fit-few-labels",
            "three epochs of LGIClassifier with 100 labels",
            2000,
            {OURS: Call("estimators:fit", {"labels": 100})},
            further=(39_000, 41_000),
        ),
        Feature("fit", "three epochs of LGIClassifier", 1000, {OURS: Call("estimators:fit")}),
        Feature(
            "fit-regressor", "three epochs of LGIRegressor", 1000, {OURS: Call("estimators:fit", {"values": True})}
        ),
        *(
            Feature(name, f"{name} of a model of 1,000 rows", 2000, {OURS: Call("estimators:use", {"method": name})})
            for name in ("predict_proba", "transform")
        ),
        Feature("find_geometry", "that function on a table", 300, {OURS: Call("estimators:geometry", {}, "cpu")}),
        *(
            Feature(name, "that function on a graph", 2500, {OURS: Call("estimators:measure", {"name": name}, "cpu")})
            for name in ("ollivier_ricci", "signature_index")
        ),
    ],
    "epochs": [
        _epoch("GCN-dDGM-EHS", 2700, gpu=2700),
        _epoch("LGI", 2700, gpu=2700),
        Feature(
            "ten-epochs",
            "an epoch of each of ten runs of GCN-dDGM-EHS side by side, without the start of a job or of a run",
            270,
            {
                "one-at-a-time": Call("epochs:of_ten_runs", {"together": False}),
                OURS: Call("epochs:of_ten_runs", {"together": True}),
            },
            usual_on_gpu=270,
        ),
        *(_epoch(model, 2700) for model in ("MLP", "GCN", "GATv2-dDGM-EHS", "PRAT", "CUSP", "GPRGNN")),
        _epoch("GCN-GW", 300, needs="gensim"),
        *(_epoch(model, 300) for model in ("SLAPS", "IDGL", "IDGL-ANCH", "LDS", "Pro-GNN")),
        *(
            Feature(
                f"molecules-{model}",
                f"an epoch of {model} on graphs of 18 nodes",
                18_000,
                {OURS: Call("epochs:on_molecules", {"model": model})},
            )
            for model in ("GCN-dDGM-EHS", "GIL", "LatentConv")
        ),
        Feature(
            "own-MLP",
            "an epoch of a user's MLP that accepts sparse features, against one that does not and the built-in MLP",
            2000,
            {
                "built-in": Call("epochs:on_graph", {"model": "MLP"}),
                "densified": Call("epochs:of_own_mlp", {"accepts_sparse": False}),
                OURS: Call("epochs:of_own_mlp", {"accepts_sparse": True}),
            },
        ),
        _subgraph_step("ogbn-arxiv", 17_000, degree=14, features=128, fanout=1000),
        _subgraph_step("ogbn-products", 24_000, degree=50, features=100, fanout=200),
    ],
    "commands": [
        Feature(
            "first-pass",
            "a program with one pass of DDGM after installing, against its next start",
            1000,
            {"compiled": _command(_PASS), OURS: _command(_PASS, cold=True)},
        ),
        Feature("init", "lgi init on a table", 2000, {OURS: _command("lgi init table.csv")}),
        Feature("plan", "lgi plan on a study of a table", 2000, {OURS: _command("lgi plan study.yaml")}),
        Feature("run", "lgi run on a table, with two short runs and the report", 2000, {OURS: _command(_RUN)}),
        Feature("report", "lgi report on two runs", 2000, {OURS: _command("lgi report study.yaml", _RUNS_ALONE)}),
        Feature("load_run", "a program that calls load_study and load_run", 2000, {OURS: _command(_LOAD, _RUNS_ALONE)}),
        Feature(
            "categories",
            "lgi folds, which reads a table with three columns of 1,000 categories",
            20_000,
            {OURS: _command("lgi folds table --config study=study.yaml", files="categories")},
        ),
        Feature("predict", "lgi predict on 8 rows; the nodes are the model's", 2000, {OURS: _command(_PREDICT, _FIT)}),
        Feature(
            "first-predict", "the first lgi predict after installing", 2000, {OURS: _command(_PREDICT, _FIT, cold=True)}
        ),
        Feature("geometry", "lgi geometry on a table", 300, {OURS: _command("lgi geometry table.csv")}),
        Feature(
            "seeds",
            "lgi run of ten seeds of GCN-dDGM-EHS side by side, for 300 epochs at about the sizes of Texas and Cora",
            270,
            {
                "one-at-a-time": _command(_RUNS_ALONE, files="graph"),
                OURS: _command(f"{_RUNS_ALONE} side_by_side=10", files="graph"),
            },
            usual_on_gpu=270,
        ),
    ],
}
FEATURES = {feature.name: feature for group in GROUPS.values() for feature in group}


def features_named(names: list[str]) -> list[Feature]:
    """Find features by their own names or by those of their groups."""
    if others := [name for name in names if name not in GROUPS | FEATURES]:
        raise unknown("feature", others[0], [*GROUPS, *FEATURES])
    return [feature for name in names for feature in GROUPS.get(name) or [FEATURES[name]]]
