"""scikit-learn's random forest and gradient boosting, as yardsticks in Compare."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from gaapp.errors import InputError
from gaapp.evolution.threads import one_blas_thread
from gaapp.network.class_figures import area_under_curve
from gaapp.network.number_figures import NumberFigures
from gaapp.network.search import NetworkSearch


def check_has_sklearn(method: str) -> None:
    if find_spec("sklearn") is None:
        remedy = 'In gaapp\'s folder, run: pip install ".[sklearn]"\n'
        raise InputError(f"{method} needs scikit-learn", "methods", remedy, field="methods")


def peer_figures(method: str, search: NetworkSearch) -> dict[str, Any]:
    """The test figures of a peer, with its own defaults, that learns from the rows and inputs that a network does."""
    from sklearn import ensemble  # it is optional, and slow to load

    dataset, split, settings = search.dataset, search.split, search.settings
    family = {"forest": "RandomForest", "boosting": "HistGradientBoosting"}[method]
    peer = getattr(ensemble, family + ("Classifier" if dataset.classes else "Regressor"))(random_state=settings.seed)
    if dataset.classes and settings.balance:
        peer.set_params(class_weight="balanced")
    known, test = search.examples(np.append(split.train, split.validation)), search.examples(split.test)
    with threadpool_limits(1, "openmp"), one_blas_thread():  # the trials already share out the cores
        answers = peer.fit(known.inputs, known.targets).predict(test.inputs)
        probabilities = peer.predict_proba(test.inputs).T if dataset.classes else ()
    if search.scale:
        return vars(NumberFigures.of(search.scale.numbers(answers), dataset.targets[split.test]))
    hits, tested = answers == test.targets, np.unique(test.targets)
    by_class = dict(zip(peer.classes_, probabilities, strict=True))
    return {
        "accuracy": hits.mean(),
        "balanced_accuracy": np.mean([hits[test.targets == code].mean() for code in tested]),
        "auc": np.mean([area_under_curve(by_class.get(code, 0 * hits), test.targets == code) for code in tested]),
    }
