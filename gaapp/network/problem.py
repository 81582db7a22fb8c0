"""What a method is given. Test rows are not among it."""

from dataclasses import dataclass

import numpy as np

from gaapp.caching import cached_property
from gaapp.network.forward import Shape
from gaapp.network.objective import Objective
from gaapp.network.sizing import first_shape
from gaapp.settings.network import NetworkSettings


@dataclass(frozen=True, eq=False)
class Examples:
    """Prepared rows, in the dataset's order, which may well be sorted by class."""

    inputs: np.ndarray  # float32, rows by inputs
    targets: np.ndarray

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: np.ndarray) -> "Examples":
        return Examples(self.inputs.take(rows, axis=0), self.targets[rows])


@dataclass(frozen=True, eq=False)
class Problem:
    """The prepared rows, the objective and the settings."""

    train: Examples
    validation: Examples  # it may be empty, or lack a class
    objective: Objective
    settings: NetworkSettings
    groups: np.ndarray | None = None  # of the training and then the validation rows, where some are related

    @cached_property
    def shape(self) -> Shape:
        return first_shape(self.settings, self.train.inputs.shape[1], self.objective)

    @cached_property
    def strata(self) -> np.ndarray:
        """Of the training rows."""
        return self.objective.strata(self.train.targets)

    def is_on_target(self, mean_outputs: np.ndarray) -> bool:
        """Whether each stratum's mean output is within the tolerance."""
        return self.holds_for_all(abs(mean_outputs - self.objective.ideal_outputs) <= self.settings.tolerance)

    def holds_for_all(self, by_stratum: np.ndarray) -> bool:
        """Of the strata that have training rows."""
        return all(by_stratum[self._trained_strata].tolist())

    @cached_property
    def _trained_strata(self) -> np.ndarray:
        return np.unique(self.strata)
