"""What a child learns: a few Levenberg-Marquardt steps if it is small, and otherwise many of Adam's."""

from dataclasses import replace

import numpy as np

from gaapp.evolution.run import Checkpoint
from gaapp.network.graph import BIAS
from gaapp.network.grow.batch import Batch, Propagation
from gaapp.network.grow.transfer_set import TransferSet

MOST_WEIGHTS_IN_HESSIAN = 100  # past this, Adam gets further for the same work
NEWTON_STEPS = 3
DAMPING = 0.1  # at first, as a multiple of the error, so that steps grow bold as the fit improves
ADAM_STEPS, ROWS_IN_STEP = 60, 64
WEIGHTS_FOR_STEPS = 600  # a larger graph takes more steps in proportion, up to five times as many
RATE, HIGHEST_RATE = 0.15, 0.03  # the first is a multiple of the root of the error, so that a good fit is not shaken
SHAKE = 0.8  # how far a step may move a sensitive weight, as the root of the share of the error that it risks
BETA_1, BETA_2 = 0.9, 0.99


@np.errstate(all="ignore")
def train(
    batch: Batch, transfer: TransferSet, pool: TransferSet, rng: np.random.Generator, checkpoint: Checkpoint
) -> None:
    """Change the weights that are not zero, in place."""
    sizes = batch.sizes
    is_small = sizes <= MOST_WEIGHTS_IN_HESSIAN
    for group in filter(len, (np.flatnonzero(is_small), np.flatnonzero(~is_small))):
        senders = np.asarray(batch.weights[group].any(axis=(0, 1)))
        senders[batch.first :] = senders[BIAS] = True
        inputs = senders[: batch.first]
        part = replace(batch[group], weights=batch.weights[group].compress(senders, axis=2))
        if is_small[group[0]]:
            _levenberg_marquardt(part, transfer.enough_for(np.median(sizes[group])).narrowed(inputs), checkpoint)
        else:
            _adam(part, pool, inputs, rng, checkpoint)
        batch.weights[np.ix_(group, np.arange(batch.weights.shape[1]), senders)] = part.weights


def _levenberg_marquardt(batch: Batch, transfer: TransferSet, checkpoint: Checkpoint) -> None:
    propagation, is_present = Propagation(batch), batch.weights != 0
    connections, sizes = [own.nonzero() for own in is_present], batch.sizes
    is_real = np.arange(sizes.max()) < sizes[:, None]  # the weights are padded to one length
    weights, gradient = np.zeros((2, *is_real.shape))
    hessian, identity = np.zeros((*is_real.shape, sizes.max())), np.eye(sizes.max())
    weights[is_real] = batch.weights[is_present]
    best, errors, damping = weights.copy(), np.full(len(batch), np.inf), np.full(len(batch), 3 * DAMPING)
    for step in range(NEWTON_STEPS + 1):
        checkpoint()
        outputs = propagation.forward(transfer)
        tried = transfer.errors(outputs)
        improved = tried < errors
        best[improved], errors[improved] = weights[improved], tried[improved]
        if step == NEWTON_STEPS:
            break
        damping *= np.where(improved, 1 / 3, 20)
        derivatives = propagation.correlate(propagation.backward(transfer.residuals(outputs)))
        roots = propagation.backward(transfer.curvature_roots(outputs))
        for organism in np.flatnonzero(improved).tolist():
            size, own = sizes[organism], connections[organism]
            gradient[organism, :size] = derivatives[organism][own]
            hessian[organism, :size, :size] = propagation.hessian(organism, roots[organism], *own)
        ridge = (damping * errors.clip(1e-7, 1e7))[:, None, None] + 1e-5 * hessian
        weights = best - np.linalg.solve(hessian + ridge * identity, gradient[..., None])[..., 0]
        batch.weights[is_present] = weights[is_real]
    batch.weights[is_present] = best[is_real]


def _adam(
    batch: Batch, pool: TransferSet, inputs: np.ndarray, rng: np.random.Generator, checkpoint: Checkpoint
) -> None:
    """The rate falls to nothing, so that the child ends at rest."""
    propagation, flat = Propagation(batch), batch.weights.reshape(-1)
    present = np.flatnonzero(flat)
    weights = flat[present]
    rows = pool[: 4 * ROWS_IN_STEP].narrowed(inputs)
    errors, sizes = rows.errors(propagation.forward(rows)), batch.sizes
    rates = np.minimum(RATE * errors**0.5, HIGHEST_RATE).astype(np.float32).repeat(sizes)
    stiffness = (np.sqrt(sizes * ROWS_IN_STEP) / errors / SHAKE).astype(np.float32).repeat(sizes) * rates
    first_moment, second_moment = np.zeros((2, len(present)), np.float32)
    steps = int(ADAM_STEPS * np.clip(np.median(sizes) / WEIGHTS_FOR_STEPS, 1, 5))
    for step, start in enumerate(rng.integers(len(pool) - ROWS_IN_STEP + 1, size=steps).tolist(), start=1):
        checkpoint()
        rows = pool[start : start + ROWS_IN_STEP].narrowed(inputs)
        deltas = propagation.backward(rows.residuals(propagation.forward(rows)))
        gradient = propagation.correlate(deltas).take(present)
        first_moment += (1 - BETA_1) * (gradient - first_moment)
        second_moment += (1 - BETA_2) * (gradient * gradient - second_moment)
        rate = rates * (1 - step / (steps + 1)) * (1 - BETA_2**step) ** 0.5
        weights -= (
            rate
            * first_moment
            / (np.sqrt(second_moment) + stiffness * second_moment / (1 - BETA_2**step) ** 0.5 + 1e-6)
        )
        flat[present] = weights
