"""The estimators, and the functions that measure a table or a graph."""

from functools import partial

from lgi.data.measures.curvature import ollivier_ricci
from lgi.data.measures.signature_index import signature_index
from lgi.methods.geometry_finder.comparison import find_geometry
from lgi.methods.lgi.inference.estimator import LGIClassifier, LGIRegressor
from lgi.pipeline.timing.features import generated
from lgi.pipeline.timing.features.entries import Trial, Work

_FITTED_ROWS = 1000


def fit(trial: Trial, labels: int | None = None, values: bool = False) -> Work:
    x, y = generated.table(trial.size)
    model = (LGIRegressor if values else LGIClassifier)(epochs=3, patience=None, random_state=0, device=trial.device)
    return partial(model.fit, x[:labels], (y if values else y > 0)[:labels], unlabelled=x[labels:] if labels else None)


def use(trial: Trial, method: str) -> Work:
    model = fit(trial._replace(size=_FITTED_ROWS))()
    return partial(getattr(model, method), generated.table(trial.size, seed=1)[0])


def geometry(trial: Trial) -> Work:
    return partial(find_geometry, generated.points(trial.size, 20))


def measure(trial: Trial, name: str) -> Work:
    data = generated.graph(trial.size, 1)
    assert data.edge_index is not None
    if name == "ollivier_ricci":
        return partial(ollivier_ricci, data.edge_index, trial.size)
    return partial(signature_index, data.edge_index, data.y)
