"""From a dataset to its method: the split, the preparation and the problem, each made when first needed."""

from typing import Any

import numpy as np
from numpy.random import Generator

from gaapp.caching import cached_property
from gaapp.data.dataset import Dataset, Numbers
from gaapp.data.preparation import Preparation
from gaapp.data.splits import Split, split_rows
from gaapp.data.target_scale import TargetScale
from gaapp.evolution.run import Checkpoint, Stop
from gaapp.evolution.streams import Purpose, stream
from gaapp.network.backprop import BackpropSearch, BackpropState
from gaapp.network.classic import ClassicSearch, ClassicState
from gaapp.network.classification import ClassObjective
from gaapp.network.evolve import EvolveSearch, EvolveState
from gaapp.network.forward import Shape
from gaapp.network.graph import Graph
from gaapp.network.grow.search import GrowSearch, GrowState
from gaapp.network.hybrid.search import HybridSearch, HybridState
from gaapp.network.linear import fit_linear
from gaapp.network.model import Model, Network
from gaapp.network.objective import Objective
from gaapp.network.problem import Examples, Problem
from gaapp.network.regression import NumberObjective
from gaapp.network.sampling import fair_sample
from gaapp.network.sizing import first_shape
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.settings.network import NetworkSettings

NetworkState = GrowState | HybridState | EvolveState | ClassicState | BackpropState

SEARCHES = {
    "grow": GrowSearch,
    "hybrid": HybridSearch,
    "evolve": EvolveSearch,
    "classic": ClassicSearch,
    "backprop": BackpropSearch,
}

_LINEAR_WORK, _FEWEST_LINEAR_ROWS = 1_000_000, 3000  # rows × weights: a baseline is to take seconds at most


def objective_of(dataset: Dataset, settings: NetworkSettings, rows: np.ndarray | slice = slice(None)) -> Objective:
    """The objective for a dataset's kind of target, which knows of `rows` alone."""
    if not dataset.classes:
        return NumberObjective()
    return ClassObjective(dataset.codes[rows], len(dataset.classes), dataset.positive, settings)


def planned_shape(dataset: Dataset, settings: NetworkSettings) -> Shape:
    """The organisms' shape before a run. It has fewer inputs if the training rows turn out to lack a category."""
    inputs = sum(1 if column.categories is None else len(column.categories) for column in dataset.columns)
    return first_shape(settings, inputs, objective_of(dataset, settings))


class NetworkSearch:
    """The search by any method. The rows are prepared in the first step, where the work can be given up."""

    def __init__(
        self, dataset: Dataset, settings: NetworkSettings, split: Split | None = None, ready: Preparation | None = None
    ) -> None:
        self.dataset, self.settings = dataset, settings
        self._split, self._preparation = split, ready  # a saved run brings its own
        self._method: Any = None

    @cached_property
    def split(self) -> Split:
        settings = self.settings
        rng = stream(settings.seed, Purpose.SPLIT)
        return self._split or split_rows(self.dataset, settings.validation_share, settings.test_share, rng)

    def step(self, state: NetworkState | None, rng: Generator, checkpoint: Checkpoint) -> NetworkState:
        return self.method(checkpoint).step(state, rng, checkpoint)

    def snapshot(self, state: NetworkState) -> NetworkSnapshot:
        return state.snapshot

    def restore(self, snapshot: NetworkSnapshot, checkpoint: Checkpoint) -> NetworkState:
        return self.method(checkpoint).restore(snapshot, checkpoint)

    def finished(self, state: NetworkState, since: int) -> Stop | None:
        return self.method().finished(state, since)

    def model(self, network: Network | Graph) -> Model:
        return Model.of(self.preparation(), network, self.dataset, self.settings.threshold, self.scale)

    @cached_property
    def scale(self) -> TargetScale | None:
        """Of a target of numbers."""
        target, known = self.dataset.target, np.append(self.split.train, self.split.validation)
        return (
            TargetScale.fit(target, known, self.settings.scaling == "robust") if isinstance(target, Numbers) else None
        )

    @cached_property
    def linear(self) -> Model:
        """The baseline, which learns from the same rows, or a sample of very many, and decides by the same rule."""
        settings, split, rng = self.settings, self.split, stream(self.settings.seed, Purpose.REPORT)
        deciding = NetworkSettings.of(threshold=settings.threshold, balance=settings.balance)
        objective = objective_of(self.dataset, deciding, split.train)
        most = max(_LINEAR_WORK // (self.preparation().inputs * (1 + objective.outputs)), _FEWEST_LINEAR_ROWS)
        parts = (fair_sample(self.dataset.strata, rows, most, rng) for rows in (split.train, split.validation))
        train, validation = (self.examples(rows) for rows in parts)
        return self.model(fit_linear(train, validation, objective))

    def examples(self, rows: np.ndarray, checkpoint: Checkpoint = lambda: None) -> Examples:
        inputs = self.preparation(checkpoint).apply(self.dataset.values, rows, np.float32, checkpoint)
        targets = self.dataset.targets[rows]
        return Examples(inputs, self.scale.standardise(targets) if self.scale else targets.astype(int))

    def preparation(self, checkpoint: Checkpoint = lambda: None) -> Preparation:
        if self._preparation is None:
            split, scaling = self.split, self.settings.scaling
            fitted = Preparation.fit(self.dataset, split.train, scaling, checkpoint, split.validation)
            self._preparation = fitted.with_ranges(self.dataset.values, np.append(split.train, split.validation))
        return self._preparation

    def method(self, checkpoint: Checkpoint = lambda: None) -> Any:
        """One of `SEARCHES`, which steps, restores and finishes as a `Search` does, on states of its own kind."""
        if self._method is None:
            self._method = SEARCHES[self.settings.method](self._problem(checkpoint))
        return self._method

    def _problem(self, checkpoint: Checkpoint) -> Problem:
        dataset, split = self.dataset, self.split
        train, validation = (self.examples(rows, checkpoint) for rows in (split.train, split.validation))
        known = np.concatenate([split.train, split.validation])
        groups = None if split.groups is None else split.groups[known]
        return Problem(train, validation, objective_of(dataset, self.settings, known), self.settings, groups)
