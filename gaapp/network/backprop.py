"""The `backprop` method: one network and gradient descent with momentum, as a yardstick for the others."""

import time
from dataclasses import dataclass

import numpy as np

from gaapp.evolution.run import Checkpoint, Stop
from gaapp.network.classic import GENERATIONS_ON_TARGET
from gaapp.network.forward import with_bias_input
from gaapp.network.gradients import Backpropagation
from gaapp.network.model import Network
from gaapp.network.problem import Problem
from gaapp.network.real_genes import random_genes
from gaapp.network.real_search import RealValuedSearch, RealValuedState
from gaapp.network.sampling import StratifiedSampler, rows_to_score
from gaapp.network.scoring import Scorer
from gaapp.network.snapshot import NetworkSnapshot

ROWS_IN_BATCH = 16
MOST_STEPS = 500  # in one generation, however many rows there are
PATIENCE = 100

_STEPS_A_TURN = 8


@dataclass(frozen=True, eq=False)
class BackpropState(RealValuedState):
    velocity: np.ndarray
    on_target: int  # for how many generations running


class BackpropSearch(RealValuedSearch):
    """Minibatch gradient descent. A generation is an epoch."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.sampler = StratifiedSampler(np.arange(len(problem.train)), problem.strata)
        self.scorer = Scorer(problem, problem.train[rows_to_score(problem.strata)])

    def step(self, state: BackpropState | None, rng: np.random.Generator, checkpoint: Checkpoint) -> BackpropState:
        weights = state.snapshot.fittest.weights if state else random_genes(self.shape, 1, rng)[0]
        weights, velocity = self._descend(weights, state.velocity if state else 0 * weights, rng, checkpoint)
        network = Network(self.shape, weights)
        totals, ages = self.scorer(weights[None], checkpoint), np.array([state.snapshot.generation if state else 0])
        stopping, snapshot = self.conclude(state, network, self.validate(network, checkpoint), totals, ages)
        on_target = (1 + (state.on_target if state else 0)) * self.problem.is_on_target(snapshot.mean_outputs)
        return BackpropState(stopping, snapshot, velocity, on_target)

    def restore(self, snapshot: NetworkSnapshot, checkpoint: Checkpoint) -> BackpropState:
        return BackpropState(self.restore_stopping(snapshot, checkpoint), snapshot, 0 * snapshot.fittest.weights, 0)

    def finished(self, state: BackpropState, since: int) -> Stop | None:
        if min(state.on_target, state.snapshot.generation - since) >= GENERATIONS_ON_TARGET:
            return Stop.CONVERGED
        return self.out_of_patience(state, since, PATIENCE)

    def _descend(
        self, start: np.ndarray, velocity: np.ndarray, rng: np.random.Generator, checkpoint: Checkpoint
    ) -> tuple[np.ndarray, np.ndarray]:
        """New weights and velocity. A descent that overflows is undone."""
        settings, train = self.settings, self.problem.train
        rows = min(settings.batch or ROWS_IN_BATCH, len(train))
        steps = min(-(-len(train) // rows), MOST_STEPS)
        weights, velocity = start.copy(), velocity.copy()
        backpropagation, wanted = Backpropagation(self.shape, weights), self.objective.wanted_outputs()
        with np.errstate(all="ignore"):
            for step, batch in enumerate(self.sampler.draw(steps * rows, rng).reshape(steps, rows), 1):
                checkpoint()
                if step % _STEPS_A_TURN == 0:
                    time.sleep(0)  # tiny products let go of the GIL too briefly for any other thread to take it
                inputs = with_bias_input(train.inputs[batch], weights.dtype)
                gradient = backpropagation.gradient(inputs, wanted(train.targets[batch]))
                velocity *= settings.momentum
                velocity -= settings.rate / rows * gradient
                weights += velocity
        return (weights, velocity) if np.isfinite(weights).all() else (start, np.zeros_like(start))
