"""`class_weight` and `sample_weight`."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.utils.class_weight import compute_sample_weight

from lgi import LGIClassifier, LGIRegressor


def with_a_rare_class(count, seed):
    generator = np.random.default_rng(seed)
    y = (generator.random(count) < 0.04).astype(int)
    return generator.normal(size=(count, 6)) + 1.5 * np.eye(6)[0] * y[:, None], y


def test_balanced_weights_find_a_rare_class_as_a_logistic_regression_does():
    (x, y), (new, truth) = with_a_rare_class(1000, 0), with_a_rare_class(3000, 1)
    model = LGIClassifier(epochs=10, random_state=0, class_weight="balanced").fit(x, y)
    rival = LogisticRegression(class_weight="balanced").fit(x, y).predict(new)
    assert recall_score(truth, model.predict(new)) > 0.5
    assert balanced_accuracy_score(truth, model.predict(new)) > balanced_accuracy_score(truth, rival) - 0.05
    assert model.validation_score_ == pytest.approx(balanced_accuracy_score(truth, model.predict(new)), abs=0.15)


def test_a_class_weight_multiplies_the_odds_and_equals_those_sample_weights():
    x, y = with_a_rare_class(200, 0)

    def odds(class_weight=None, **given):
        chances = LGIClassifier(epochs=1, random_state=0, class_weight=class_weight).fit(x, y, **given).predict_proba(x)
        return chances[:, 1] / chances[:, 0]

    np.testing.assert_allclose(odds({1: 7}), 7 * odds(), rtol=1e-4)
    np.testing.assert_allclose(odds("balanced"), odds(sample_weight=compute_sample_weight("balanced", y)), rtol=1e-4)


def test_a_row_without_weight_is_unlabelled():
    x, y = with_a_rare_class(200, 0)
    counts = np.arange(200) % 3 > 0
    weighed = LGIClassifier(epochs=1, random_state=0).fit(x, np.where(counts, y, 1 - y), sample_weight=2.5 * counts)
    unlabelled = LGIClassifier(epochs=1, random_state=0).fit(x, np.where(counts, y, np.nan))
    np.testing.assert_array_equal(weighed.predict_proba(x), unlabelled.predict_proba(x))


@pytest.mark.parametrize("labels", [120, 400], ids=["few labels", "many labels"])
@pytest.mark.parametrize("kind", [LGIClassifier, LGIRegressor])
def test_the_heavier_of_two_contrary_halves_is_followed(kind, labels):
    x = np.random.default_rng(0).normal(size=(900, 2))
    truth, is_true = (x[:, 0] > 0).astype(int), np.arange(labels) % 2 == 0
    y = np.append(np.where(is_true, truth[:labels], 1 - truth[:labels]), np.full(400 - labels, np.nan))
    for heavy, followed in ((is_true, truth), (~is_true, 1 - truth)):
        weights = np.append(np.where(heavy, 100, 1), np.ones(400 - labels))
        model = kind(epochs=5, random_state=0).fit(x[:400], y, sample_weight=weights)
        assert (model.predict(x[400:]).round() == followed[400:]).mean() > 0.9
