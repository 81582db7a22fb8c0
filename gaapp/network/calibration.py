"""Temperature scaling with a bias for each class, which for two classes is Platt scaling."""

from dataclasses import dataclass

import numpy as np

_PRIOR_PRECISION = 4.0  # of a normal prior about "no correction", which is what a few rows should lead to
_SMALLEST_SCALE = 0.05  # above 0, so that rows keep their order
_LARGEST_GAP = 30.0  # between a row's logits: one wild row must not flatten every probability
_MOST_STEPS = 25
_TOLERANCE = 0.3  # in log-likelihood: a step that gains less is the last


@dataclass(frozen=True, eq=False)
class Calibration:
    """A correction of the logits.

    The true probabilities are those of the logits `scale` × logits + `offsets`, with an offset for each output.
    The decision is the class whose probability, times its entry in `class_weights`, is largest.
    """

    scale: float
    offsets: np.ndarray
    class_weights: np.ndarray

    def output_threshold(self, positive: int) -> float:
        """The value of a single uncalibrated output above which the decision is `positive`."""
        logit = np.log(self.class_weights[1 - positive] / self.class_weights[positive]) - self.offsets[0]
        return float(1 + np.tanh(logit / self.scale / 2)) / 2


def fit_scaling(logits: np.ndarray, labels: np.ndarray, shares: np.ndarray) -> tuple[float, np.ndarray]:
    """The most probable scale and offsets, by Newton's method.

    `logits` are (classes, rows), from a network that learned as if the classes were equally common. `shares` says how
    common they are. A class with no rows here is corrected for its share alone.
    """
    offsets, sizes = np.log(shares), np.bincount(labels, minlength=len(shares))
    present = sizes > 0
    if np.count_nonzero(present) < 2 or not np.isfinite(logits).all():
        return 1.0, offsets
    logits = logits[present].astype(float)
    logits = np.maximum(logits - logits.max(axis=0), -_LARGEST_GAP)
    row_weights = (shares / shares[present].sum() * len(labels) / np.maximum(sizes, 1))[labels]
    labels = present.cumsum()[labels] - 1
    observed = np.append(logits[labels, np.arange(len(labels))] @ row_weights, np.bincount(labels, row_weights))
    parameters = prior = np.append(1.0, offsets[present])  # the scale, and then the offsets

    def evaluate(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative logarithm of the posterior, and the probabilities."""
        scaled = parameters[0] * logits + parameters[1:, None]
        largest = scaled.max(axis=0)
        odds = np.exp(scaled - largest)
        totals, moved = odds.sum(axis=0), parameters - prior
        loss = (np.log(totals) + largest) @ row_weights - parameters @ observed
        return loss + _PRIOR_PRECISION * (moved @ moved) / 2, odds / totals

    loss, probabilities = evaluate(parameters)
    for _ in range(_MOST_STEPS):
        expected, hessian = _moments(logits, probabilities, row_weights)
        gradient = expected - observed + _PRIOR_PRECISION * (parameters - prior)
        step = np.linalg.solve(hessian, gradient)
        if step[0] > (room := parameters[0] - _SMALLEST_SCALE):
            step = np.append(room, np.linalg.solve(hessian[1:, 1:], gradient[1:] - room * hessian[0, 1:]))
        while (is_far := gradient @ step / 2 > _TOLERANCE) and (tried := evaluate(parameters - step))[0] > loss:
            step /= 2
        parameters = parameters - step
        if not is_far:
            break
        loss, probabilities = tried
    scale, *offsets[present] = parameters
    return float(scale), offsets


def _moments(logits: np.ndarray, probabilities: np.ndarray, row_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The expected sum of the rows' own logits and count of each class, and the Hessian of the loss."""
    weighted, mean_logits = probabilities * row_weights, (probabilities * logits).sum(axis=0)
    centred, counts = logits - mean_logits, weighted.sum(axis=1)
    hessian = np.diag(np.append(np.vdot(weighted * centred, centred), counts) + _PRIOR_PRECISION)
    hessian[0, 1:] = hessian[1:, 0] = (weighted * centred).sum(axis=1)
    hessian[1:, 1:] -= weighted @ probabilities.T
    return np.append(mean_logits @ row_weights, counts), hessian
