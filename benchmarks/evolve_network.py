"""A generation of the `evolve` method beside one of evosax's SimpleGA on JAX.

Both breed 100 networks of the same layers, and score every one by its mean squared error on all the same rows, in
float32 and on as many cores as they like. evosax's generation is compiled whole, and compiling is not timed. gaapp's is
timed through the public API, so it also holds the snapshot and the choice of the network to keep.
"""

import statistics
import time
from collections.abc import Callable
from itertools import pairwise, product

import jax
import jax.numpy as jnp
import numpy as np
from evosax.algorithms import SimpleGA

import gaapp

POPULATION = 100
SIZES = [(285, (30, 8, 1)), (2_300, (57, 16, 1)), (9_500, (10, 16, 8, 1)), (100_000, (20, 16, 1))]
ACTIVATIONS = ("relu", "tanh")  # the default, and the dearest
ROUNDS = 3
SECONDS_A_ROUND = 0.4

Generation = Callable[[], object]


def gaapp_generation(rows: np.ndarray, labels: np.ndarray, layers: tuple[int, ...], activation: str) -> Generation:
    endless = {"generations": None, "patience": 10**9}
    on_all_rows = {"batch": len(rows), "validation_share": 0, "balance": False, "scaling": "none"}
    network = {"hidden": layers[1:-1], "activation": activation}
    run = gaapp.evolve_network(
        rows, labels, method="evolve", population=POPULATION, **network, **endless, **on_all_rows
    )
    return iter(run).__next__


def evosax_generation(rows: np.ndarray, labels: np.ndarray, layers: tuple[int, ...], activation: str) -> Generation:
    def error(network, inputs, targets):
        for weights, biases in network[:-1]:
            inputs = getattr(jax.nn, activation)(inputs @ weights + biases)
        weights, biases = network[-1]
        return jnp.mean((jax.nn.sigmoid(inputs @ weights + biases)[:, 0] - targets) ** 2)

    errors = jax.vmap(error, in_axes=(0, None, None))
    data = jnp.asarray(rows, jnp.float32), jnp.asarray(labels, jnp.float32)
    key = jax.random.key(0)
    founders = [
        (0.1 * jax.random.normal(key, (POPULATION, senders, neurons)), jnp.zeros((POPULATION, neurons)))
        for senders, neurons in pairwise(layers)
    ]
    strategy = SimpleGA(POPULATION, jax.tree.map(lambda genes: genes[0], founders), std_schedule=lambda _: 0.05)
    parameters = strategy.default_params.replace(crossover_rate=0.5)
    state = strategy.init(key, founders, errors(founders, *data), parameters)

    @jax.jit
    def advanced(key, state, inputs, targets):
        key, ask_key, tell_key = jax.random.split(key, 3)
        population, state = strategy.ask(ask_key, state, parameters)
        state, _ = strategy.tell(tell_key, population, errors(population, inputs, targets), state, parameters)
        return key, state

    def generation() -> None:
        nonlocal key, state
        key, state = jax.block_until_ready(advanced(key, state, *data))

    return generation


def durations(generation: Generation) -> list[float]:
    found: list[float] = []
    while sum(found) < SECONDS_A_ROUND:
        start = time.perf_counter()
        generation()
        found.append(time.perf_counter() - start)
    return found


def median_milliseconds(generations: list[Generation]) -> list[float]:
    """They take turns, so that a busy spell of the machine falls on both."""
    for generation in generations * 2:
        generation()
    rounds = [[durations(generation) for generation in generations] for _ in range(ROUNDS)]
    return [1000 * statistics.median(np.concatenate(turns)) for turns in zip(*rounds, strict=True)]


def main() -> None:
    print("| rows | network | activation | gaapp, ms | evosax, ms | times as fast |\n|---|---|---|---|---|---|")
    for activation, (count, layers) in product(ACTIVATIONS, SIZES):
        rows = np.random.default_rng(0).standard_normal((count, layers[0]), np.float32)
        labels = (rows[:, 0] * rows[:, 1] + rows[:, 2] > 0).astype(int)
        makers = (gaapp_generation, evosax_generation)
        ours, theirs = median_milliseconds([make(rows, labels, layers, activation) for make in makers])
        network = "-".join(map(str, layers))
        print(f"| {count:,} | {network} | {activation} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
