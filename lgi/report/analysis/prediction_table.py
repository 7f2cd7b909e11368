"""The table of predictions that a study and `lgi predict` both write."""

import numpy as np
import pandas as pd


def prediction_table(ids: np.ndarray, classes: np.ndarray, probabilities: np.ndarray) -> pd.DataFrame:
    """Tabulate predictions. For regression, `classes` is empty and `probabilities` is one column of values."""
    if not len(classes):
        return pd.DataFrame({"id": ids, "prediction": probabilities[:, 0]})
    keys = pd.DataFrame({"id": ids, "prediction": classes[probabilities.argmax(axis=1)]})
    return keys.join(pd.DataFrame(probabilities.astype(float).round(4), columns=[f"p({name})" for name in classes]))
