"""Knowledge distillation (Hinton and others, 2015): a teacher's answers give a fitness without noise."""

from dataclasses import dataclass, replace

import numpy as np

from gaapp.network.forward import Activation, activate, with_bias_input

ROWS_FOR_WEIGHT, FEWEST_ROWS = 20, 400
JITTER = 3.1  # with which a row moves about as far as its nearest neighbour is
MIXUP = 0.3  # the part of a move that leads straight to another row, where new rows are likely to lie

_NEIGHBOURS, _ASKED = 4000, 100
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class TransferSet:
    """Rows, on the last axis of each array, with the outputs that are wanted for them."""

    activation: Activation
    inputs: np.ndarray  # (1 + inputs, rows), with the bias's ones first
    wanted: np.ndarray  # (outputs, rows)
    weights: np.ndarray  # whose mean is 1
    signs: np.ndarray  # random, like `wanted`: one direction a row stands for the curvature of all outputs

    @classmethod
    def of(
        cls, activation: Activation, rows: np.ndarray, logits: np.ndarray, rng: np.random.Generator
    ) -> "TransferSet":
        """From (rows, inputs) and the teacher's logits for them."""
        ones, signs = np.ones(len(rows), np.float32), rng.choice(np.array([-1, 1], np.float32), logits.shape)
        inputs = np.ascontiguousarray(with_bias_input(rows, ones.dtype).T)
        return cls(activation, inputs, np.nan_to_num(activate(activation, logits)), ones, signs)

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, rows: np.ndarray | slice) -> "TransferSet":
        parts = (self.inputs, self.wanted, self.weights, self.signs)
        return TransferSet(self.activation, *(part[..., rows] for part in parts))

    def enough_for(self, weights: float) -> "TransferSet":
        """As many of the first rows as it takes to fit so many weights."""
        return self[: max(int(ROWS_FOR_WEIGHT * weights), FEWEST_ROWS)]

    def narrowed(self, inputs: np.ndarray) -> "TransferSet":
        return replace(self, inputs=self.inputs[inputs])

    def errors(self, outputs: np.ndarray) -> np.ndarray:
        """For (organisms, outputs, rows), the Kullback-Leibler divergence from the wanted ones. NaN is infinite."""
        wanted = self.wanted
        if self.activation is Activation.LINEAR:
            terms = np.square(outputs - wanted) / 2
        else:
            terms = wanted * np.log((wanted + _TINY) / (outputs + _TINY))
            if self.activation is Activation.SIGMOID:
                terms += (1 - wanted) * np.log((1 - wanted + _TINY) / (1 - outputs + _TINY))
        return np.fmin((terms @ self.weights).sum(axis=1, dtype=float) / len(self), np.inf)

    def residuals(self, outputs: np.ndarray) -> np.ndarray:
        """The gradient of the error with respect to the logits."""
        return (outputs - self.wanted) * (self.weights / len(self))

    def curvature_roots(self, outputs: np.ndarray) -> np.ndarray:
        """For each row, a vector whose outer product is on average the Hessian with respect to the logits."""
        between = (outputs + self.wanted) / 2  # a confident mistake has no curvature of its own
        match self.activation:
            case Activation.SOFTMAX:
                roots = np.sqrt(between) * self.signs
                roots -= between * roots.sum(axis=1, keepdims=True)
            case Activation.SIGMOID:
                roots = np.sqrt(between * (1 - between))
            case _:
                roots = np.ones_like(outputs)
        return roots * np.sqrt(self.weights / len(self))


def jitter(rows: np.ndarray, known: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """`rows`, moved about as far as the `known` rows lie from their nearest neighbours."""
    points = known[rng.choice(len(known), min(len(known), _NEIGHBOURS), replace=False)]
    points -= points.mean(axis=0)
    asked, squares = np.arange(min(len(points), _ASKED)), np.square(points).sum(axis=1)
    distances = np.maximum(squares[asked, None] + squares - 2 * points[asked] @ points.T, 0)
    usual = distances.mean()
    distances[asked, asked] = usual
    reach = JITTER * float(np.sqrt(distances.min(axis=1) / (usual + _TINY)).mean())

    # Each cell moves by a share of its difference from another row's, so that each input keeps its own scale.
    shares = rng.random(rows.shape, np.float32) - 0.5 + MIXUP * rng.random((len(rows), 1), np.float32)
    moved = rows + reach * shares * (rows[rng.permutation(len(rows))] - rows)
    return np.where(np.isfinite(moved), moved, rows)


def importance_sample(transfer: TransferSet, count: int, rng: np.random.Generator) -> TransferSet:
    """An importance sample, with more of the rows about which the teacher is in doubt, or that have a rare input."""
    uncertainty = np.ones(len(transfer))
    if transfer.activation is not Activation.LINEAR:
        uncertainty = np.sqrt((transfer.wanted * (1 - transfer.wanted)).sum(axis=0, dtype=float))
    deviations = transfer.inputs - transfer.inputs.mean(axis=1, keepdims=True)
    deviations *= deviations
    rarity = np.nan_to_num(deviations / (deviations.mean(axis=1, keepdims=True) + _TINY)).max(axis=0)
    importance = 0.5 + uncertainty / (uncertainty.mean() + _TINY) + rarity / (rarity.mean() + _TINY)
    ends = importance.cumsum()
    rows = ends.searchsorted((rng.permutation(count) + rng.random()) * (ends[-1] / count)).clip(max=len(transfer) - 1)
    weights = 1 / importance[rows]
    inputs, wanted, signs = (part.take(rows, axis=1) for part in (transfer.inputs, transfer.wanted, transfer.signs))
    return TransferSet(transfer.activation, inputs, wanted, (weights / weights.mean()).astype(np.float32), signs)
