"""The teacher: `hybrid`'s ensemble, trained again without the columns that are only noise if that makes it better."""

from dataclasses import dataclass, replace

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.evolution.streams import Purpose, stream
from gaapp.network.calibration import Calibration
from gaapp.network.hybrid.search import HybridSearch, HybridState
from gaapp.network.model import Network
from gaapp.network.problem import Examples, Problem

FEWEST_SCREENED = 10  # inputs: among fewer, none can be told to stand out
ROWS_THAT_DROWN_NOISE = 200  # for each input
OUTSTANDING = 6  # median absolute deviations above the median sensitivity, which pure noise hardly reaches
FAINT = 0.3  # of the usual sensitivity
LUCK = 0.7  # over the root of the rows: by that share, the errors of two trainings differ anyway

_ROWS_ASKED, _ROWS_CORRELATED = 256, 4000


@dataclass(frozen=True, eq=False)
class Teacher:
    """The trained ensemble whose answers the graphs learn."""

    network: Network
    unseen: Network | None  # its member that did not learn from the validation rows
    calibration: Calibration
    error: float  # out of fold
    inputs: np.ndarray  # the indices of those that it reads


def train_teacher(problem: Problem, checkpoint: Checkpoint) -> Teacher:
    rows, count = problem.train.inputs.shape
    teacher = _hybrid(problem, np.arange(count), checkpoint)
    if teacher.unseen is None or rows > ROWS_THAT_DROWN_NOISE * count:
        return teacher
    asked = problem.train.inputs[:: max(rows // _ROWS_ASKED, 1)]

    def better(than: Teacher, is_kept: np.ndarray) -> Teacher:
        if is_kept.all() or not is_kept.any():
            return than
        screened = _hybrid(problem, than.inputs[is_kept], checkpoint)
        return screened if screened.error < than.error * (1 - LUCK / rows**0.5) else than

    if count >= FEWEST_SCREENED:  # most may be noise, and so many that the teacher has missed the rest
        teacher = better(teacher, _stand_out(_sensitivities(teacher, asked)) | _stand_out(_correlations(problem)))
    sensitivities = _sensitivities(teacher, asked)
    return better(teacher, sensitivities > FAINT * np.sqrt(np.mean(sensitivities**2)))


def _stand_out(figures: np.ndarray) -> np.ndarray:
    excess = figures - np.median(figures)
    return excess > OUTSTANDING * np.median(np.abs(excess))


def _correlations(problem: Problem) -> np.ndarray:
    """For each input, how much it and its square go with the wanted outputs."""
    rows = problem.train[np.arange(0, len(problem.train), max(len(problem.train) // _ROWS_CORRELATED, 1))]
    wanted, centred = problem.objective.wanted_outputs()(rows.targets), rows.inputs - rows.inputs.mean(axis=0)
    wanted = wanted - wanted.mean(axis=1, keepdims=True)
    shares = (np.square(wanted @ power).sum(axis=0) / (power.var(axis=0) + 1e-12) for power in (centred, centred**2))
    return np.sqrt(np.add(*shares))


def _hybrid(problem: Problem, inputs: np.ndarray, checkpoint: Checkpoint) -> Teacher:
    """What `hybrid` gives with the same seed and the same wishes for the decision."""
    shared = problem.settings.model_dump(include={"seed", "metric", "threshold", "balance"})
    settings = problem.settings.of(method="hybrid", **shared)
    if len(inputs) < problem.train.inputs.shape[1]:
        train, validation = (
            Examples(rows.inputs[:, inputs], rows.targets) for rows in (problem.train, problem.validation)
        )
        problem = replace(problem, train=train, validation=validation)
    search, generation = HybridSearch(replace(problem, settings=settings)), 0
    state: HybridState | None = None
    while state is None or not search.finished(state, 0):
        generation += 1
        state = search.step(state, stream(settings.seed, Purpose.GENERATION, generation), checkpoint)
    network, unseen = state.stopping.best.network, state.stopping.best.unseen
    assert isinstance(network, Network) and network.calibration and isinstance(unseen, Network | None)
    return Teacher(network, unseen, network.calibration, state.stopping.error, inputs)


def _sensitivities(teacher: Teacher, rows: np.ndarray) -> np.ndarray:
    """For each of its inputs, the root mean square of the logits' derivatives, times the input's spread."""
    *hidden, last = (matrix.astype(np.float32) for matrix in teacher.network.matrices)
    rows = rows[:, teacher.inputs]
    signals, gates = rows, []
    for matrix in hidden:
        signals = np.maximum(signals @ matrix[:, 1:].T + matrix[:, 0], 0)
        gates.append(signals > 0)
    derivatives = last[np.arange(len(rows)) % len(last), 1:]  # each row asks for one output
    for matrix, gate in zip(hidden[::-1], gates[::-1], strict=True):
        derivatives = (derivatives * gate) @ matrix[:, 1:]
    return np.sqrt(np.square(derivatives).mean(axis=0)) * rows.std(axis=0)
