"""All that the graphs of one run learn from and are judged on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gaapp.evolution.census import Individual
from gaapp.evolution.run import Checkpoint
from gaapp.evolution.streams import Purpose, stream
from gaapp.network.forward import Activation, activate
from gaapp.network.graph import Graph
from gaapp.network.grow.batch import Batch, Propagation
from gaapp.network.grow.teacher import train_teacher
from gaapp.network.grow.training import train
from gaapp.network.grow.transfer_set import TransferSet, importance_sample, jitter
from gaapp.network.model import Network
from gaapp.network.problem import Examples, Problem
from gaapp.network.sampling import StratifiedSampler, rows_to_score
from gaapp.network.snapshot import ScoredNetwork

# The error that is too small to show on new rows, for a table of a thousand. For classes it goes with the root of what
# there is to learn, for numbers with the root of what the teacher leaves unexplained. It falls slowly with the rows.
CLASS_NOISE, NUMBER_NOISE, LEAST_NOISE = 0.01, 0.003, 1e-4
NOISE_POWER = -0.15

JITTERED_FOR_INPUT, FEWEST_JITTERED, MOST_JITTERED = 400, 9000, 60_000
MOST_IN_TRANSFER, MOST_HELD_OUT = 3000, 2000
JITTERED_CELLS, TRANSFER_OUTPUTS = 20_000_000, 50_000  # at most, so that very many columns or classes fit in memory

# A number is also asked for on rows with a few cells far out. To miss the teacher's by over WILD deviations there is
# wild, and costs so many doublings of size if it happens on all. Learning those rows instead would double the size.
FAR_ROWS, FAR_STRETCH, WILD, WILD_COST = 300, 15, 2, 5

ROWS_SHOWN = 120  # real ones, on which the plots' mean outputs are taken


class Trainer:
    """Distils the teacher into graphs, and scores them on rows that are held out.

    Small graphs learn from the `transfer` set, and large ones from the pool that it is drawn from.
    """

    @np.errstate(all="ignore")  # unscaled inputs may overflow
    def __init__(self, problem: Problem, checkpoint: Checkpoint) -> None:
        self._objective = objective = problem.objective
        rng, activation = stream(problem.settings.seed, Purpose.SETUP, 3), objective.activation
        self.teacher = teacher = train_teacher(problem, checkpoint)
        parts = (problem.train, problem.validation)
        known = Examples(*map(np.concatenate, zip(*((part.inputs, part.targets) for part in parts), strict=True)))
        strata, has_classes = objective.strata(known.targets), activation is not Activation.LINEAR
        sampler = StratifiedSampler(np.arange(len(known)), strata)

        # Classes are distilled with their true probabilities, so a teacher that only guesses has nothing to teach.
        confidence = teacher.calibration.scale
        self._calibration = replace(teacher.calibration, scale=1.0)

        def teacher_logits(network: Network, rows: np.ndarray) -> np.ndarray:
            return network.logits(rows[:, teacher.inputs], checkpoint) * np.float32(confidence)

        count = JITTERED_FOR_INPUT * len(teacher.inputs) * objective.outputs**0.5 + 2 * len(known)
        affordable = max(JITTERED_CELLS // (known.inputs.shape[1] + objective.outputs), 900)
        count = min(max(count, FEWEST_JITTERED), MOST_JITTERED, affordable)
        rows = np.zeros((int(count), known.inputs.shape[1]), np.float32)
        read = known.inputs.take(teacher.inputs, axis=1)
        rows[:, teacher.inputs] = jitter(read[sampler.draw(len(rows), rng)], read, rng)
        everything, third = TransferSet.of(activation, rows, teacher_logits(teacher.network, rows), rng), len(rows) // 3
        most = max(TRANSFER_OUTPUTS // objective.outputs, 300)
        self._pool = everything[third:]
        self._held_out = importance_sample(everything[:third], min(third // 3, MOST_HELD_OUT, most), rng)
        self.transfer = importance_sample(self._pool, min(third, MOST_IN_TRANSFER, most), rng)

        guessing = float(self.transfer.errors(self._pool.wanted.mean(axis=1)[None, :, None])[0])
        noise = CLASS_NOISE * np.clip(guessing, 0, 1) ** 0.5 if has_classes else NUMBER_NOISE * teacher.error**0.5
        self.noise = max(float(noise) * (len(known) / 1000) ** NOISE_POWER, LEAST_NOISE)

        self._far: TransferSet | None = None
        if not has_classes:
            far = rows[:FAR_ROWS] * np.where(
                rng.random(rows[:FAR_ROWS].shape) < 2 / len(teacher.inputs), FAR_STRETCH, 1
            )
            self._far, self._range = (
                TransferSet.of(activation, far, teacher_logits(teacher.network, far), rng),
                (known.targets.min(), known.targets.max()),
            )

        shown = known[sampler.draw(ROWS_SHOWN + 2 * strata.max(), rng)]
        self._shown = TransferSet.of(activation, shown.inputs, np.zeros((1, len(shown))), rng), shown.targets
        self._validation: tuple[TransferSet, Examples] | None = None
        if teacher.unseen and len(held_out := problem.validation):
            wanted = activate(activation, teacher_logits(teacher.unseen, self.transfer.inputs[1:].T))
            scored = held_out[rows_to_score(objective.strata(held_out.targets))]
            self._validation = replace(self.transfer, wanted=wanted), scored

    @np.errstate(all="ignore")
    def train_and_score(self, batch: Batch, rng: np.random.Generator, checkpoint: Checkpoint) -> np.ndarray:
        """Train the graphs in place, and return their errors on rows that they did not learn from."""
        train(batch, self.transfer, self._pool, rng, checkpoint)
        propagation = Propagation(batch)
        errors = self._held_out.errors(propagation.forward(self._held_out))
        if self._far:
            misses = propagation.forward(self._far).clip(*self._range) - self._far.wanted.clip(*self._range)
            errors += WILD_COST * self.noise * (np.abs(misses) > WILD).mean(axis=(1, 2))
        return errors

    def score(self, answer: Individual, rng: np.random.Generator, checkpoint: Checkpoint) -> ScoredNetwork:
        """The validation figures are a twin's, distilled again from the teacher's member that never saw those rows."""
        network = replace(answer.genome, calibration=self._calibration)
        if self._validation is None:
            return ScoredNetwork(network, answer.generation, dict.fromkeys(self._objective.figure_names))
        batch, (transfer, rows) = Batch.of([network]), self._validation
        train(batch, transfer, transfer, rng, checkpoint)
        twin = replace(batch.graph(0), calibration=self._calibration)
        totals = self._objective.totals_of(twin.logits(rows.inputs, checkpoint)[None], rows.targets, self._calibration)
        return ScoredNetwork(network, answer.generation, totals.figures(), float(totals.score[0]), twin)

    @np.errstate(all="ignore")
    def mean_outputs(self, graphs: Sequence[Graph]) -> np.ndarray:
        """(graphs, strata), on some of the real rows."""
        propagation, (rows, targets) = Propagation(Batch.of(graphs)), self._shown
        propagation.forward(rows)
        return self._objective.totals_of(propagation.sums[:, propagation.batch.hidden :], targets).mean_outputs
