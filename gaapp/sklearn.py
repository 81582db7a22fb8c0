"""gaapp as scikit-learn estimators. Each of gaapp's settings is a parameter, and None means its default."""

from inspect import Parameter, Signature
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gaapp.api.formula import find_formula
from gaapp.api.network import train_network
from gaapp.settings.base import Settings
from gaapp.settings.formula import FormulaSettings
from gaapp.settings.network import NetworkSettings


def _initialiser(settings: type[Settings]) -> Any:
    """An `__init__` with the settings in its signature, from which scikit-learn reads the parameters."""
    names = [*settings.described(), "random_state"]
    keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in names]
    signature = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *keywords])

    def __init__(self: BaseEstimator, **values: Any) -> None:
        signature.bind(self, **values)
        vars(self).update(dict.fromkeys(names) | values)

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    return __init__


def _chosen(estimator: BaseEstimator) -> dict[str, Any]:
    """The settings that were given. `random_state` is scikit-learn's name for the seed, and `seed` overrules it."""
    chosen = {name: value for name, value in estimator.get_params().items() if value is not None}
    if (state := chosen.pop("random_state", None)) is not None:
        chosen.setdefault(
            "seed", state if isinstance(state, int | np.integer) else check_random_state(state).randint(2**31 - 1)
        )
    return chosen


class _NetworkEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _rows(self, X: Any, fitting: bool = False, least: int = 1) -> Any:
        """`X`, checked, with its text as text, and with the names of the columns that `fit` was given."""
        if not fitting:
            check_is_fitted(self)
        if hasattr(X, "columns"):
            validate_data(self, X, reset=fitting, skip_check_array=True)
            return X if hasattr(self, "feature_names_in_") else np.asarray(X)
        cells = np.empty(0) if hasattr(X, "toarray") else np.asarray(X)  # a sparse matrix is refused below
        has_text = cells.dtype.kind in "OU" and any(isinstance(cell, str) for cell in cells.flat)
        checks = {"dtype": object if has_text else "numeric", "ensure_min_samples": least}
        rows = validate_data(self, X, reset=fitting, ensure_all_finite="allow-nan", **checks)
        return dict(zip(self.feature_names_in_, rows.T, strict=True)) if hasattr(self, "feature_names_in_") else rows


class NetworkClassifier(ClassifierMixin, _NetworkEstimator):
    """`gaapp.train_network` as a classifier. After `fit`, `network_` is the trained network."""

    __init__ = _initialiser(NetworkSettings)

    def fit(self, X: Any, y: Any) -> Self:
        y, X = validate_data(self, y=y), self._rows(X, fitting=True)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        self.network_ = train_network(X, y, task="classification", **_chosen(self))
        return self

    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.network_.predict(rows).astype(self.classes_.dtype)

    def predict_proba(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.network_.predict_proba(rows)


class NetworkRegressor(RegressorMixin, _NetworkEstimator):
    """`gaapp.train_network` as a regressor. After `fit`, `network_` is the trained network."""

    __init__ = _initialiser(NetworkSettings)

    def fit(self, X: Any, y: Any) -> Self:
        y, X = validate_data(self, y=y, y_numeric=True), self._rows(X, fitting=True, least=2)
        self.network_ = train_network(X, y, task="regression", **_chosen(self))
        return self

    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.network_.predict(rows)


class FormulaRegressor(RegressorMixin, BaseEstimator):
    """`gaapp.find_formula` as a regressor. After `fit`, `formula_` is the formula that was found.

    Arithmetic is real unless told otherwise, as a regressor's users expect.
    """

    __init__ = _initialiser(FormulaSettings)

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, y_numeric=True)
        defaults = {} if self.method == "classic" else {"arithmetic": "real"}
        self.formula_ = find_formula(X, y, names=getattr(self, "feature_names_in_", None), **defaults | _chosen(self))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """NaN where the formula has no value."""
        check_is_fitted(self)
        return np.array(self.formula_.predict(validate_data(self, X, reset=False)), float)
