"""What the methods with real-valued genes share: ranking, validation, early stopping and the snapshot."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gaapp.caching import cached_property
from gaapp.evolution.run import Checkpoint, Stop
from gaapp.network.model import Network
from gaapp.network.objective import Totals
from gaapp.network.problem import Examples, Problem
from gaapp.network.sampling import rows_to_score
from gaapp.network.snapshot import Birth, NetworkSnapshot, ScoredNetwork

SMALLEST_RELATIVE_GAIN = 0.01
SMALLEST_GAIN = 2e-4  # in the objective's unit of error: polishing a network that is already right is no progress


@dataclass(frozen=True, eq=False)
class EarlyStopping:
    """The best network so far by the validation metric, with the error deciding ties, and when it last improved."""

    best: ScoredNetwork
    score: float
    error: float
    error_to_beat: float
    last_progress: int  # a generation

    def is_beaten_by(self, totals: Totals) -> bool:
        return (totals.score[0], -_error(totals)) > (self.score, -self.error)

    def noting_progress(self, totals: Totals, generation: int, problem: Problem) -> "EarlyStopping":
        if (error := _error(totals)) < self.error_to_beat:
            to_beat = error * (1 - SMALLEST_RELATIVE_GAIN) - SMALLEST_GAIN * problem.objective.error_unit
            return replace(self, error_to_beat=to_beat, last_progress=generation)
        counts_more = problem.settings.metric != "1/mse" and totals.score[0] > self.score
        return replace(self, last_progress=generation) if counts_more else self


@dataclass(frozen=True, eq=False)
class RealValuedState:
    stopping: EarlyStopping
    snapshot: NetworkSnapshot

    @property
    def idle(self) -> int:
        """How many generations have passed without progress."""
        return self.snapshot.generation - self.stopping.last_progress


def rank(totals: Totals) -> tuple[np.ndarray, np.ndarray]:
    """The organisms' order, best first by the validation metric and then by error, and their fitness by that metric."""
    return np.lexsort((-totals.fitness, -totals.score)), np.maximum(totals.score, 0)


class RealValuedSearch:
    """The base of `hybrid`, `evolve` and `backprop`."""

    calibration_interval = 10  # in generations: on a small table, one costs a sixth of a generation

    def __init__(self, problem: Problem) -> None:
        self.problem, self.settings, self.objective = problem, problem.settings, problem.objective
        self.shape = problem.shape
        self.validates = len(problem.validation) > 0

    def out_of_patience(self, state: RealValuedState, since: int, patience: int) -> Stop | None:
        waited = min(state.idle, state.snapshot.generation - since)
        return Stop.NO_PROGRESS if waited >= (self.settings.patience or patience) else None

    def restore_stopping(self, snapshot: NetworkSnapshot, checkpoint: Checkpoint) -> EarlyStopping:
        """Early stopping with the snapshot's best network to beat, and all its patience ahead."""
        best = snapshot.kept
        assert isinstance(best.network, Network)
        _, totals = self._calibrate(best.network, *self.validate(best.network, checkpoint), None)
        score = float(totals.score[0]) if best.score is None else best.score
        return EarlyStopping(best, score, _error(totals), math.inf, snapshot.generation)

    def validate(self, network: Network, checkpoint: Checkpoint) -> tuple[np.ndarray, np.ndarray]:
        """A network's logits and the targets, for the validation rows, or else for the training rows."""
        return network.logits(self._validation.inputs, checkpoint), self._validation.targets

    def conclude(
        self,
        before: RealValuedState | None,
        fittest: Network,
        validated: tuple[np.ndarray, np.ndarray],
        population: Totals,
        ages: np.ndarray,
        birth: Birth | None = None,
        unseen: Network | None = None,
    ) -> tuple[EarlyStopping, NetworkSnapshot]:
        """Calibrate the fittest, keep it if it is the best so far, and describe the generation.

        `birth` is of the last organism, whose fitness it lacks. `unseen` is as in `ScoredNetwork`.
        """
        (best, *_), fitness = rank(population)
        generation = before.snapshot.generation + 1 if before else 1
        fittest, totals = self._calibrate(fittest, *validated, before)

        unscored = ScoredNetwork(fittest, generation, dict.fromkeys(self.objective.figure_names))
        stopping = before.stopping if before else EarlyStopping(unscored, -math.inf, math.inf, math.inf, generation)
        stopping = stopping.noting_progress(totals, generation, self.problem)
        if stopping.is_beaten_by(totals):
            score, unseen = float(totals.score[0]), unseen and replace(unseen, calibration=fittest.calibration)
            kept = ScoredNetwork(fittest, generation, totals.figures(), score, unseen) if self.validates else unscored
            stopping = replace(stopping, best=kept, score=score, error=_error(totals))

        outputs = population.mean_outputs
        sound = outputs[population.fitness > 0]
        return stopping, NetworkSnapshot(
            generation=generation,
            population=len(ages),
            mean_age=float(ages.sum() / len(ages)),
            mean_fitness=float(fitness.sum() / len(ages)),
            mean_outputs=sound.sum(axis=0) / len(sound) if len(sound) else outputs[best].copy(),
            fittest=fittest,
            fittest_outputs=outputs[best].copy(),
            fittest_fitness=float(fitness[best]),
            fittest_age=int(ages[best]),
            validation=totals.headline() if self.validates else {self.objective.figure_names[-1]: None},
            kept=stopping.best,
            birth=birth and replace(birth, fitness=np.append(birth.fitness, fitness[-1])),
        )

    def _calibrate(
        self, network: Network, logits: np.ndarray, targets: np.ndarray, before: RealValuedState | None
    ) -> tuple[Network, Totals]:
        """The network with a calibration, and its totals. One that is not to be kept may borrow its forerunner's."""
        if before and before.snapshot.generation % self.calibration_interval:
            borrowed = before.snapshot.fittest.calibration
            totals = self.objective.totals_of(logits[None], targets, borrowed)
            if borrowed and not before.stopping.is_beaten_by(totals):
                return replace(network, calibration=borrowed), totals
        calibration = self.objective.calibrate(logits, targets)
        return replace(network, calibration=calibration), self.objective.totals_of(logits[None], targets, calibration)

    @cached_property
    def _validation(self) -> Examples:
        rows = self.problem.validation if len(self.problem.validation) else self.problem.train
        return rows[rows_to_score(self.objective.strata(rows.targets))]


def _error(totals: Totals) -> float:
    """The first organism's mean squared error, or 1 if it overflowed."""
    return 1 / max(float(totals.fitness[0]), 1)
