"""What each stage of the guided method adds: python benchmarks/ablation.py whole|real|noisy [SEED]

Each problem is run until its answer is right on unseen inputs, and then again without the stage that gave it. Two
stages can cover for each other, so try a set together before deleting it: --off "One stage" "Another stage".
No problem here has a word or a choice, so this says nothing of the stages for those.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from guided_formula import random_tree

import gaapp
from gaapp.formula.expression.evaluation import answers
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Formula
from gaapp.formula.search.integer.search import IntegerSearch
from gaapp.formula.search.real.search import RealSearch
from gaapp.formula.search.stages import Stage

NAMES = ("a", "b", "c", "d", "e")
GENERATIONS = {Arithmetic.WHOLE: 75, Arithmetic.REAL: 28}  # every stage, and some evolution after the last
RANDOM_PROBLEMS, WHOLE_ROWS, REAL_ROWS, NOISE = 60, 20, 100, 0.01

# Each law with the range of each of its inputs.
LAWS = {
    "a*exp(-0.3*b)*cos(2.1*b)": [(1, 5), (0, 8)],
    "5*exp(-0.25*a)*sin(1.8*a)": [(0, 12)],
    "2.5*exp(-(a - 3.2)^2/1.7)": [(0, 7)],
    "12/(1 + exp(-0.9*(a - 4)))": [(0, 10)],
    "3*exp(-0.2*a) + 7*exp(-1.5*a)": [(0, 10)],
    "a*b/(0.8 + b)": [(1, 9), (0.1, 6)],
    "a*b/(1.3 + b + b^2/7)": [(1, 9), (0.1, 9)],
    "1/sqrt((1 - a^2)^2 + (0.3*a)^2)": [(0.1, 3)],
    "a*sin(b)/sin(c)": [(1, 2), (0.2, 1.2), (0.3, 1.2)],
    "a^2*sin(2*b)/9.81": [(5, 30), (0.1, 1.4)],
    "a*b - 0.5*9.81*b^2 + c": [(5, 30), (0, 3), (1, 9)],
    "8.314*a/(b - 0.04) - 3.6/b^2": [(2, 5), (0.2, 2)],
    "a*(1 + b/12)^(12*c)": [(1, 9), (0.01, 0.1), (1, 10)],
    "a*b/(1 - (1 + b)^-c)": [(1, 9), (0.01, 0.1), (5, 30)],
    "sqrt(a^2 + (b*c - 1/(b*d))^2)": [(1, 3), (1, 3), (1, 3), (1, 3)],
    "a*(1 - exp(-b/(c*d)))": [(1, 9), (0.1, 5), (1, 3), (1, 2)],
    "a*log(b/c) - 9.81*d": [(20, 40), (5, 9), (1, 4), (0, 3)],
    "4*a*((b/c)^12 - (b/c)^6)": [(1, 3), (0.9, 1.1), (1, 2)],
    "sqrt(9.81*a*tanh(a*b))": [(0.2, 3), (0.2, 2)],
    "a*b*c/(b + c) + d": [(1, 5), (1, 5), (1, 5), (1, 5)],
    "13.12 + 0.6215*a - 11.37*b^0.16 + 0.3965*a*b^0.16": [(-30, 5), (5, 60)],
    "6.112*exp(17.67*a/(a + 243.5))": [(-10, 40)],
    "0.007184*a^0.425*b^0.725": [(40, 120), (140, 200)],
    "a*b^2/c - log(a) + 2*sin(c)": [(1, 3), (1, 3), (1, 3)],
    "3*cos(1.2*a)*sin(0.7*b)": [(0, 4), (0, 4)],
    "1.7*a^4 - 2*a*b + b^3 - 4": [(-2, 2), (-2, 2)],
    "(a^3 + 2)/(a^2 + a + 1)": [(-2, 2)],
    "0.3*a^5 - 1.1*a^4 + 2*a^2 - 0.7*a + 3": [(-2, 3)],
    "(2.1*a + 0.4)/(a^2 + 1.3*a + 4.2)": [(0, 8)],
    "a*exp(-(b - c)^2/(4*d*e))": [(1, 5), (1, 4), (1, 4), (1, 2), (1, 2)],
    "a*log(1 + b/(c*d))": [(1, 5), (1, 9), (1, 3), (1, 3)],
    "(a - b)/(1 - a*c/9)": [(1, 2), (0, 1), (1, 2)],
    "a*b/(c - d) - e/c^2": [(1, 5), (1, 5), (4, 8), (1, 3), (1, 5)],
    "a*b + c*d + e*a/b + sqrt(c)": [(1, 5), (1, 5), (1, 5), (1, 5), (1, 5)],
    "0.5*a*b^2 + 9.81*a*c + 0.5*d*e^2": [(1, 5), (1, 5), (1, 5), (1, 5), (1, 5)],
    "exp(-0.4*a)*sin(1.3*b)": [(0, 4), (0, 6)],
    "a^3/(exp(a/b) - 1)": [(0.5, 6), (1, 3)],
    "20*log(a/b)/log(10)": [(1, 9), (1, 9)],
    "2*sin(1.3*a) + 0.5*a + 1": [(0, 12)],
    "a/(1 + (b/2.5)^3)": [(1, 9), (0.1, 8)],
    "sqrt(a^2 + b^2 - 2*a*b*cos(c))": [(1, 5), (1, 5), (0.2, 3)],
    "a*b/sqrt(c^2 + (b*d)^2)": [(1, 5), (1, 5), (1, 5), (1, 5)],
    "(a*c + b*d)/(a + b)": [(1, 5), (1, 5), (1, 5), (1, 5)],
    "a*(1 - exp(-0.7*(b - 2)))^2": [(1, 5), (1, 6)],
    "sin(a)^2*cos(b/2)^2*c": [(0, 3), (0, 3), (1, 4)],
    "1.4*a*exp(-0.6*a) + 0.3": [(0, 9)],
}


class Problem(NamedTuple):
    truth: Formula
    inputs: np.ndarray
    outputs: np.ndarray
    unseen: np.ndarray
    tolerance: float

    def is_solved_by(self, formula: Formula) -> bool:
        got, wanted = (np.array(answers(each, self.unseen, strict=False), float) for each in (formula, self.truth))
        return bool(np.mean(abs(got - wanted) <= self.tolerance * abs(wanted)) >= (0.9 if self.tolerance else 1))


def whole_problems(rng: np.random.Generator) -> Iterator[Problem]:
    """Random formulas of 6 to 11 leaves, half of them of one input. Inputs up to 10 are always given."""
    made = 0
    while made < RANDOM_PROBLEMS:
        count = (1, 1, 2, 3)[made % 4]
        truth = Formula.of(random_tree(6 + made % 6, rng, count), Arithmetic.WHOLE, NAMES[:count])
        inputs = np.column_stack([np.r_[rng.permutation(10), 10 + rng.permutation(50)] + 1 for _ in range(count)])
        outputs = answers(truth, inputs)
        if None not in outputs and len(set(outputs)) > WHOLE_ROWS:
            made += 1
            yield Problem(truth, inputs[:WHOLE_ROWS], np.array(outputs[:WHOLE_ROWS]), inputs[WHOLE_ROWS:], 0)


def real_problems(rng: np.random.Generator, noise: float) -> Iterator[Problem]:
    for text, ranges in LAWS.items():
        truth, (low, high) = parse(text, Arithmetic.REAL, NAMES[: len(ranges)]), np.array(ranges).T
        inputs = rng.uniform(low, high, (REAL_ROWS, len(ranges)))
        outputs = np.array(answers(truth, inputs)) * rng.normal(1, noise, REAL_ROWS)
        unseen = rng.uniform(low, high + (high - low) / 4, (500, len(ranges)))
        yield Problem(truth, inputs, outputs, unseen, noise or 1e-4)


def solving_stage(problem: Problem, off: Collection[str]) -> str | None:
    """The stage after which the answer is first right, with the stages in `off` proposing nothing."""
    arithmetic = problem.truth.arithmetic
    search = IntegerSearch if problem.truth.is_whole else RealSearch
    usual = search.stage_at

    def stage_at(self, turn: int) -> Stage:
        stage = usual(self, turn)
        return Stage(stage.name, lambda _: []) if stage.name in off else stage

    settings = {"arithmetic": arithmetic.value, "generations": GENERATIONS[arithmetic], "seconds": None, "workers": 1}
    with patch.object(search, "stage_at", stage_at):
        run = gaapp.evolve_formula(problem.inputs, problem.outputs, seed=0, **settings)
        return next((each.stage for each in run if problem.is_solved_by(each.best.formula)), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("whole", "real", "noisy"))
    parser.add_argument("seed", type=int, nargs="?", default=0)
    parser.add_argument("--off", nargs="+", default=[], metavar="STAGE")
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    problems = whole_problems(rng) if options.kind == "whole" else real_problems(rng, NOISE * (options.kind == "noisy"))
    firsts, lost = Counter(), defaultdict(list)
    for problem in problems:
        firsts[stage := solving_stage(problem, options.off)] += 1
        if stage not in (None, "Evolution") and not solving_stage(problem, [stage, *options.off]):
            lost[stage].append(f"`{formula_text(problem.truth)}`")
    print("| stage | first to solve | lost without it |\n|---|---|---|")
    for stage, count in firsts.most_common():
        print(f"| {stage or 'Unsolved'} | {count} | {', '.join(lost[stage])} |")


if __name__ == "__main__":
    main()
