"""Crossover and the mutations. Chance picks what happens, and the parent's gradients suggest where."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from gaapp.caching import cached_property
from gaapp.network.graph import BIAS, Function
from gaapp.network.grow.batch import EMPTY, FUNCTIONS, Batch, Propagation
from gaapp.network.grow.training import MOST_WEIGHTS_IN_HESSIAN
from gaapp.network.grow.transfer_set import TransferSet
from gaapp.phrases import counted

CANDIDATES = 48  # random neurons, of which a mutation keeps the best
RIDGE = 2e-6  # added to a Hessian, so that no weight moves far to make up for another
SEED = 1e-6  # a new connection's weight, since 0 means that there is none
_TINY = 1e-12


class Sensitivity:
    """What one pass over the transfer set tells of a batch of parents."""

    @np.errstate(all="ignore")
    def __init__(self, batch: Batch, transfer: TransferSet) -> None:
        transfer = transfer.enough_for(np.median(batch.sizes))
        self.batch, self.transfer, self.propagation = batch, transfer, Propagation(batch)
        propagation = self.propagation
        outputs = propagation.forward(transfer)
        self.deltas = propagation.backward(transfer.residuals(outputs))
        self.roots = propagation.backward(transfer.curvature_roots(outputs))
        self.curvatures = np.square(self.roots)
        gradient = propagation.correlate(self.deltas)
        means, self.diagonal = (propagation.correlate(self.curvatures, power) for power in (1, 2))
        has_bias = batch.weights[..., :1] != 0  # which takes up the mean of any signal
        self.shifts = has_bias * means / (means[..., :1] + _TINY)
        self.shifts[..., BIAS] = 0
        self.diagonal = np.maximum(self.diagonal - means * self.shifts, 1e-4 * self.diagonal) + _TINY
        self.gains = np.square(gradient - gradient[..., :1] * self.shifts) / self.diagonal / 2
        self.gains[:, : batch.front, batch.first :] = 0
        self.gains[:, : batch.hidden, batch.first + batch.front :] = 0
        self.gains[:, batch.hidden, BIAS] = 0  # the first output has its bias, or as a softmax needs none
        self._covariances: dict[int, np.ndarray] = {}

    def covariance(self, parent: int) -> np.ndarray:
        """The inverse of the Hessian of a parent's weights."""
        if parent not in self._covariances:
            connections = self.batch.weights[parent].nonzero()
            hessian = self.propagation.hessian(parent, self.roots[parent], *connections).astype(float)
            self._covariances[parent] = np.linalg.inv(hessian + np.diag(RIDGE + 1e-5 * hessian.diagonal()))
        return self._covariances[parent]


@dataclass
class Child:
    """A copy of a parent, which crossover and mutation change in place."""

    weights: np.ndarray
    functions: np.ndarray
    sensitivity: Sensitivity
    parent: int
    price: float  # the error that one weight is worth
    rng: Generator
    blur: float = 0.5  # the deviation of the logarithm of the noise on saliencies and gains

    @cached_property
    def signals(self) -> np.ndarray:
        """What each of the parent's nodes sends."""
        return np.concatenate([self.sensitivity.transfer.inputs, self.sensitivity.propagation.signals[self.parent]])

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.weights))

    def some(self, count: int, share: float) -> int:
        """From 1 to about that share of `count`, with every order of magnitude as likely."""
        return int((2 + share * count) ** self.rng.random())

    def blurred(self, figures: np.ndarray) -> np.ndarray:
        return figures * np.exp(self.blur * self.rng.standard_normal(figures.shape))


def remove_connections(child: Child, count: int = 0) -> str:
    """Those that cost least to lose: so many, or else some and then all that are not worth their price."""
    worth = 0 if count else child.price * np.exp(child.rng.normal(-0.5, 1))
    count = count or child.some(child.size, 0.2)
    return f"removed {counted(_prune(child, count, worth), 'connection')}"


def _prune(child: Child, count: int, worth: float = 0, among: np.ndarray | None = None) -> int:
    """Optimal Brain Surgeon (Hassibi and Stork, 1993), or for a large graph Optimal Brain Damage (LeCun, 1990)."""
    sensitivity, matrix = child.sensitivity, child.weights
    neurons, senders = present = sensitivity.batch.weights[child.parent].nonzero()
    weights = matrix[present].astype(float)
    is_free = (weights != 0) & ((senders != BIAS) | (neurons < sensitivity.batch.hidden))  # outputs keep their biases
    is_free &= True if among is None else among[senders]
    blur = np.where(is_free, child.blurred(np.full(len(weights), 0.5)), np.nan)
    if len(weights) > MOST_WEIGHTS_IN_HESSIAN:
        costs = blur * weights**2 * sensitivity.diagonal[child.parent][present]
        count = min(max(count, min(int(np.count_nonzero(costs < worth)), len(weights) // 2)), int(is_free.sum()))
        removed = costs.argsort()[:count]
        taken_up = weights[removed] * sensitivity.shifts[child.parent][present][removed]
        matrix[neurons[removed], senders[removed]] = 0
        matrix[:, BIAS] += np.bincount(neurons[removed], taken_up, len(matrix)) * (matrix[:, BIAS] != 0)
        return count
    covariance, done = sensitivity.covariance(child.parent).copy(), 0
    while is_free.any():
        costs = np.divide(blur * weights**2, covariance.diagonal(), out=np.full(len(blur), np.inf), where=is_free)
        if costs[cheapest := costs.argmin()] >= worth and done >= count:
            break
        column = covariance[cheapest] / covariance[cheapest, cheapest]
        weights -= weights[cheapest] * column
        covariance -= column[:, None] * covariance[cheapest]
        covariance[:, cheapest], is_free[cheapest], done = 0, False, done + 1
    matrix[present] = weights * (matrix[present] != 0)
    return done


def add_connections(child: Child) -> str:
    added = _connect(child)
    return f"added {counted(added, 'connection')}" if added else "found no connection to add"


def _connect(child: Child, count: int = 0) -> int:
    """Where the gradient promises most. Returns how many are new."""
    sensitivity, gains, size = child.sensitivity, child.sensitivity.gains[child.parent], child.size
    open_places = np.flatnonzero((sensitivity.batch.weights[child.parent] == 0) & (gains > 0))
    chosen = open_places[(-child.blurred(gains.take(open_places))).argsort()[: count or child.some(size, 0.3)]]
    child.weights.put(chosen, SEED)
    return child.size - size


def rewire(child: Child) -> str:
    removed = _prune(child, child.some(child.size, 0.15))
    if removed == (added := _connect(child, max(removed, 1))):
        return f"moved {counted(added, 'connection')}"
    return f"removed {counted(removed, 'connection')}" + f" and added {added:,}" * bool(added)


def remove_node(child: Child) -> str:
    """A neuron or an input, most likely one that does little."""
    sensitivity, first = child.sensitivity, child.sensitivity.batch.first
    work = (child.weights**2 * sensitivity.diagonal[child.parent]).sum(axis=0)
    work[BIAS] = 0
    if not len(nodes := np.flatnonzero(work * sensitivity.batch.weights[child.parent].any(axis=0))):
        return "removed nothing"
    node = nodes[child.blurred(work[nodes] ** 0.25).argmin()]
    removed = _prune(child, len(child.weights), among=np.arange(len(work)) == node)
    if child.weights[:, node].any():  # a part from the second parent still reads it
        return f"removed {counted(removed, 'connection')}"
    if node < first:
        return "dropped an input"
    name, child.functions[node - first] = _named(child.functions[node - first]), EMPTY
    return f"removed {name} neuron"


def add_neurons(child: Child) -> str:
    """The most promising of some random neurons, as in cascade-correlation (Fahlman and Lebiere, 1990)."""
    rng, batch, signals = child.rng, child.sensitivity.batch, child.signals
    is_live = child.functions != EMPTY
    is_deep = is_live[: batch.front].any() and rng.random() < 0.25
    heard = np.count_nonzero(child.weights[:, : batch.first + is_deep * batch.front], axis=0)
    usual = np.count_nonzero(child.weights[: batch.hidden, 1:]) // max(is_live.sum(), 1)
    fan_in = max(int(rng.integers(1, 4)), int(usual * rng.random() * 1.5), 8 * (rng.random() < 0.15))

    # Each looks along the line from a row that the parent gets wrong to another row, through a few nodes.
    mistakes = np.abs(child.sensitivity.deltas[child.parent, batch.hidden :]).sum(axis=0).cumsum()
    wrong = mistakes.searchsorted(rng.random(CANDIDATES) * mistakes[-1]).clip(max=len(mistakes) - 1)
    senders = signals[: len(heard)]
    directions = (senders[:, wrong] - senders[:, rng.integers(len(mistakes), size=CANDIDATES)]).T
    appeal = np.abs(directions) * rng.random(directions.shape) * np.where(heard, 3, 1)
    directions *= appeal >= np.sort(appeal, axis=1)[:, -min(fan_in, len(heard)), None]
    sums = directions @ senders
    functions = rng.integers(len(FUNCTIONS), size=CANDIDATES)
    sharpness = np.exp(
        rng.uniform(-0.5, 1, CANDIDATES) + (functions == FUNCTIONS.index(Function.WAVE)) * rng.random(CANDIDATES) * 1.2
    )
    directions[:, BIAS] = -sums[np.arange(CANDIDATES), wrong]
    directions *= (sharpness / (sums[:, ::4].std(axis=1) + 1e-6))[:, None]
    added = _adopt(child, directions, functions, child.some(int(is_live.sum()), 0.3), is_deep)
    return f"added {added}"


def _adopt(child: Child, incoming: np.ndarray, functions: np.ndarray, count: int, is_deep: bool = False) -> str:
    """Connect the best of these neurons to those that would gain most by them, and say which they were."""
    sensitivity, batch, parent = child.sensitivity, child.sensitivity.batch, child.parent
    values = incoming @ child.signals[: incoming.shape[1]]
    for index, function in enumerate(FUNCTIONS):
        values[functions == index] = function(values[functions == index])
    later = batch.hidden if is_deep else batch.front
    deltas, curvatures = sensitivity.deltas[parent, later:], sensitivity.curvatures[parent, later:]
    totals = curvatures.sum(axis=1) + _TINY
    means = values @ curvatures.T / totals
    derivatives = values @ deltas.T - means * deltas.sum(axis=1)
    spreads = np.maximum(np.square(values) @ curvatures.T - means**2 * totals, 1e-3 * totals)
    gains = derivatives**2 / spreads

    places = np.flatnonzero(child.functions[is_deep * batch.front : later] == EMPTY) + is_deep * batch.front
    chosen = (-gains.sum(axis=1)).argsort()[: min(count, len(places))]
    for place, candidate in zip(places, chosen, strict=False):
        is_heard = gains[candidate] >= gains[candidate].max() * child.rng.random()
        outgoing = -derivatives[candidate] / spreads[candidate] * is_heard / (len(chosen) * max(is_heard.sum(), 1))
        child.weights[place, : incoming.shape[1]] = incoming[candidate]
        child.weights[later:, batch.first + place] = outgoing
        child.weights[later:, BIAS] -= outgoing * means[candidate] * (child.weights[later:, BIAS] != 0)
        child.functions[place] = functions[candidate]
    return f"{_named(functions[chosen[0]])} neuron" if len(chosen) == 1 else counted(len(chosen), "neuron")


def change_function(child: Child) -> str:
    """Give a neuron another function, stretched and shifted to send nearly what the old one did."""
    sensitivity, rng, batch = child.sensitivity, child.rng, child.sensitivity.batch
    if not len(live := np.flatnonzero(batch.functions[child.parent] != EMPTY)):
        return add_neurons(child)
    neuron = live[rng.integers(len(live))]
    old = child.functions[neuron]
    new = child.functions[neuron] = (old + rng.integers(1, len(FUNCTIONS))) % len(FUNCTIONS)
    sums, sent = (
        part[child.parent, neuron, ::4] for part in (sensitivity.propagation.sums, sensitivity.propagation.signals)
    )
    stretches = np.exp(rng.normal(0, 0.7, (CANDIDATES, 1))) * rng.choice([-1, 1], (CANDIDATES, 1))
    shifts = rng.normal(0, 1.2, (CANDIDATES, 1)) * (rng.random((CANDIDATES, 1)) < 0.7)
    values = FUNCTIONS[new]((stretches * sums + shifts).astype(np.float32))
    means = values.mean(axis=1)
    values -= means[:, None]
    slopes = (products := values @ sent) / (np.square(values).sum(axis=1) + 1e-3)
    best = (slopes * products).argmax()
    child.weights[neuron] *= stretches[best]
    child.weights[neuron, BIAS] += shifts[best, 0]
    outgoing = child.weights[:, batch.first + neuron]
    child.weights[:, BIAS] += outgoing * (sent.mean() - slopes[best] * means[best]) * (child.weights[:, BIAS] != 0)
    outgoing *= slopes[best]
    return f"turned {_named(old)} into {_named(new)}"


def cross(child: Child, mate: int) -> str:
    """The mate's first-layer neurons that the child most lacks, or if it has none, its connections to the outputs."""
    batch = child.sensitivity.batch
    theirs, functions = batch.weights[mate, :, : batch.first], batch.functions[mate]
    if len(live := np.flatnonzero(functions[: batch.front] != EMPTY)):
        return f"took {_adopt(child, theirs[live], functions[live], child.some(len(live), 0.3))}"
    own = child.weights[batch.hidden :, : batch.first]
    is_taken = (own == 0) & (theirs[batch.hidden :] != 0) & (child.rng.random(own.shape) < 0.5)
    own[is_taken] = SEED
    return f"took {counted(int(is_taken.sum()), 'connection')}" if is_taken.any() else ""


def _named(function: int) -> str:
    return f"{'an' if FUNCTIONS[function] is Function.S_CURVE else 'a'} {FUNCTIONS[function]}"


MUTATIONS: dict[Callable[[Child], str], float] = {
    remove_connections: 5,
    add_connections: 2,
    rewire: 2,
    remove_node: 1.5,
    add_neurons: 3,
    change_function: 1.5,
}
