"""Opening a saved model as an estimator."""

from os import PathLike
from pathlib import Path

from lgi.errors import InputError
from lgi.methods.lgi.inference.estimator import LGIClassifier, LGIRegressor
from lgi.methods.lgi.inference.stored_model import StoredModel


def load_model(path: str | PathLike[str]) -> LGIClassifier | LGIRegressor:
    """Open a model that a study, a run or an estimator saved, as a fitted estimator.

    A study's classes are text, as in its files. Its model reads a DataFrame as `lgi predict` reads a table: it finds
    the columns by name, encodes the categorical ones, and leaves others out.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    model = StoredModel.load(path)
    return (LGIRegressor if "target.mean" in model.arrays else LGIClassifier)._of(model)
