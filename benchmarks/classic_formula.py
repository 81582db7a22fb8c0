"""The classic formula method: formulas bred and scored a second beside gplearn, and three small puzzles."""

import statistics
import time

import numpy as np
from gplearn.genetic import SymbolicRegressor

import gaapp
from gaapp.formula.search.classic.search import compile_kernels

POPULATION = 5700
SEEDS = 20
PUZZLES = {
    "2*x + 1": ([1, 2, 3, 10], lambda x: 2 * x + 1),
    "x + 10": ([1, 2, 3], lambda x: x + 10),
    "x * (2 - x % 2)": ([1, 2, 3, 4, 11, 12], lambda x: x if x % 2 else 2 * x),
}


def gaapp_rate(x: np.ndarray, y: np.ndarray, generations: int = 200) -> float:
    start = time.perf_counter()
    found = gaapp.find_formula(x, y, method="classic", population=POPULATION, generations=generations, seconds=None)
    return POPULATION * found.generations / (time.perf_counter() - start)


def gplearn_rate(x: np.ndarray, y: np.ndarray, generations: int = 3) -> float:
    """With trees as small as gaapp's, which is faster for gplearn than its default."""
    model = SymbolicRegressor(population_size=POPULATION, generations=generations, init_depth=(1, 2), random_state=0)
    start = time.perf_counter()
    model.fit(x[:, None].astype(float), y.astype(float))
    return POPULATION * len(model.run_details_["generation"]) / (time.perf_counter() - start)


def compare_rates() -> None:
    print("| pairs | gaapp, formulas a second | gplearn | ratio |\n|---|---|---|---|")
    for count in (6, 60):
        x = np.arange(1, count + 1)
        y = np.random.default_rng(0).integers(0, 10_000, count)  # no formula matches, so neither stops early
        ours, theirs = gaapp_rate(x, y), gplearn_rate(x, y)
        print(f"| {count} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.0f}× |")


def solve_puzzles() -> None:
    print(f"\n| puzzle | right on unseen inputs, of {SEEDS} seeds | median seconds | slowest |\n|---|---|---|---|")
    unseen = range(13, 100)
    for name, (x, rule) in PUZZLES.items():
        runs = [gaapp.find_formula(x, map(rule, x), method="classic", seconds=10, seed=seed) for seed in range(SEEDS)]
        right = sum(found.predict(unseen) == [*map(rule, unseen)] for found in runs)
        seconds = [found.seconds for found in runs]
        print(f"| `{name}` | {right} | {statistics.median(seconds):.2f} | {max(seconds):.2f} |")


if __name__ == "__main__":
    compile_kernels()  # compiling is not what is timed
    compare_rates()
    solve_puzzles()
