"""The guided formula method: three small puzzles, breeding on two workers, and what evolution adds."""

import statistics
import time

import numpy as np

import gaapp
from gaapp.api.formula import compile_kernels
from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.operators import ADD, DIVIDE, INPUT, MULTIPLY, REMAINDER, SUBTRACT, Arithmetic
from gaapp.formula.expression.trees import Formula, Node, constant, operation
from gaapp.formula.search.subsearch import EVOLUTION

KNOWN = [([1, 2, 3, 10], [3, 5, 7, 21]), ([1, 2, 3], [11, 12, 13]), ([1, 2, 3, 4, 11, 12], [1, 4, 3, 8, 11, 24])]
PROBLEMS, LEAVES, INPUTS, GIVEN, SECONDS = 10, 9, 3, 40, 3


def known_puzzles() -> None:
    print("| answer | verdict | seconds |\n|---|---|---|")
    for x, y in KNOWN:
        start = time.perf_counter()
        found = gaapp.find_formula(x, y)
        print(f"| `{found.text}` | {found.verdict} | {time.perf_counter() - start:.3f} |")


def breeding_rate(arithmetic: str, workers: int) -> float:
    """Formulas a second in the median generation of evolution, on outputs that no formula fits."""
    outputs = np.random.default_rng(0).integers(0, 10_000, 64)
    settings = {"arithmetic": arithmetic, "patience": None, "workers": workers, "generations": 90, "seconds": None}
    run, rates, tried = gaapp.evolve_formula(range(0, 192, 3), outputs, **settings), [], 0
    start = time.perf_counter()
    for snapshot in run:
        if snapshot.stage == EVOLUTION:
            rates.append((snapshot.formulas_tried - tried) / (time.perf_counter() - start))
        start, tried = time.perf_counter(), snapshot.formulas_tried
    return statistics.median(rates)


def scaling() -> None:
    print("\n| arithmetic | one worker, formulas a second | two workers | ratio |\n|---|---|---|---|")
    for arithmetic in ("whole", "real"):
        one, two = breeding_rate(arithmetic, 1), breeding_rate(arithmetic, 2)
        print(f"| {arithmetic} | {one:,.0f} | {two:,.0f} | {two / one:.2f}× |")


def random_tree(leaves: int, rng: np.random.Generator, inputs: int = INPUTS) -> Node:
    if leaves == 1:
        return Node(INPUT + int(rng.integers(inputs))) if rng.random() < 0.65 else constant(int(rng.integers(2, 13)))
    left, code = int(rng.integers(1, leaves)), rng.choice([ADD, ADD, SUBTRACT, MULTIPLY, MULTIPLY, DIVIDE, REMAINDER])
    return operation(int(code), random_tree(left, rng, inputs), random_tree(leaves - left, rng, inputs))


def random_problem(rng: np.random.Generator) -> tuple[np.ndarray, list]:
    """One that drops remainders at least twice, since linear algebra finds polynomials outright."""
    while True:
        formula = Formula.of(random_tree(LEAVES, rng), Arithmetic.WHOLE, ("a", "b", "c"))
        inputs = rng.integers(1, 60, (2 * GIVEN, INPUTS))
        outputs = answers(formula, inputs)
        roundings = formula.codes.count(DIVIDE) + formula.codes.count(REMAINDER)
        if roundings >= 2 and None not in outputs and len(set(outputs)) > GIVEN:
            return inputs, outputs


def what_evolution_adds() -> None:
    rng = np.random.default_rng(0)
    problems = [random_problem(rng) for _ in range(PROBLEMS)]
    print(f"\n| {PROBLEMS} random formulas of {LEAVES} leaves, {SECONDS} s each | right on unseen inputs |\n|---|---|")
    for name, evolution in (("shortcuts alone", False), ("with evolution", True)):
        solved = 0
        for inputs, outputs in problems:
            settings = {"arithmetic": "whole", "evolution": evolution, "seconds": SECONDS}
            found = gaapp.find_formula(inputs[:GIVEN], outputs[:GIVEN], **settings)
            solved += found.predict(inputs[GIVEN:]) == outputs[GIVEN:]
        print(f"| {name} | {solved} |")


if __name__ == "__main__":
    compile_kernels()  # compiling is not what is timed
    known_puzzles()
    scaling()
    what_evolution_adds()
