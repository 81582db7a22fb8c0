import numpy as np
import pytest

from gaapp.formula.expression.kernels import arity
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse
from gaapp.formula.expression.trees import WIDTH
from gaapp.formula.given import given_pairs
from gaapp.formula.judging.cost import formula_bits
from gaapp.formula.judging.scores import outcome, score_formula
from gaapp.formula.prices import miss_bits
from gaapp.formula.search.integer import evaluator as whole_evaluator
from gaapp.formula.search.integer.islands import ISLANDS, evolve
from gaapp.formula.search.integer.variation import LONGEST, MUTATIONS, breed
from gaapp.formula.search.stages import Context
from gaapp.formula.search.state import Population, SubSearchState
from gaapp.settings.formula import FormulaSettings

INPUTS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 14, 23, 31, 38, 45, 59])


def context_for(outputs, inputs=INPUTS, population=2000):
    settings = FormulaSettings.of(population=population)
    return Context(given_pairs(inputs, outputs), settings, (), np.random.default_rng(0), lambda: None)


def best_child(evaluator, text, arithmetic, place):
    formula, population = parse(text, arithmetic, ("x",)), Population.empty(40, WIDTH)
    length = population.lengths[:] = len(formula.codes)
    population.codes[:, :length], population.constants[:, :length] = formula.codes, formula.constants
    evaluator.evaluate(population, np.full(40, place), np.random.default_rng(0))
    best = population.losses.argmin()
    return evaluator.formula(*(array[best, : population.lengths[best]] for array in population.trees[:2]))


@pytest.mark.parametrize("island", [0, 2], ids=["plain", "with choices"])
def test_children_are_whole_trees_however_long_their_parents_grow(island):
    context = context_for(INPUTS**2 % 13)
    evaluator, rng = whole_evaluator.evaluators(context)[island], context.rng
    parents, births = evaluator.blocks.draw(100, rng), np.empty((100, 4), np.int64)
    chances, longest = np.arange(1.0, MUTATIONS + 1), 0
    for _ in range(40):
        children = Population.empty(100, WIDTH)
        breed(
            parents.trees,
            children.trees,
            evaluator.blocks.trees,
            evaluator.tests,
            evaluator.operators,
            chances,
            rng,
            births,
        )
        evaluator.evaluate(children, births[:, 2].copy(), rng)
        for codes, length in zip(children.codes.tolist(), children.lengths, strict=True):
            depths = np.cumsum([1 - arity.py_func(code) for code in codes[:length]])
            assert depths.min() == depths[-1] == 1
        parents, longest = children[np.argsort(-children.lengths)], max(longest, children.lengths.max())
    assert LONGEST - 2 <= longest <= LONGEST


@pytest.mark.parametrize(
    ("outputs", "text", "place"),
    [
        (INPUTS * (INPUTS % 7) - 5, "x * 1 - 5", 1),
        (1000 // (INPUTS % 5 + 37), "1000 / 1", 1),
        (2 ** (INPUTS % 6) + INPUTS, "2^1 + x", 1),
        (np.where(INPUTS % 3, INPUTS**2, 40 - INPUTS), "if x % 3 == 0 then 1 else x^2", 4),
        (np.where(INPUTS < 11, INPUTS, INPUTS % 9) * 2, "2 * (if x < 11 then x else 1)", 4),
        ((INPUTS // 4) ** 3, "1^3", 0),
    ],
)
def test_the_closest_whole_block_is_the_one_that_the_place_needs(outputs, text, place):
    context = context_for(outputs)
    formula = best_child(whole_evaluator.evaluators(context)[0], text, Arithmetic.WHOLE, place)
    assert score_formula(formula, context.pairs).hits == len(INPUTS)


def test_islands_score_as_the_judge_does_and_find_a_formula_unaided():
    context = context_for(INPUTS * (11 % INPUTS - INPUTS * (INPUTS // 4)))
    evaluators, state, reported = whole_evaluator.evaluators(context), SubSearchState(), []
    for _ in range(15):
        state, formulas = evolve(state, evaluators, [], context, lambda formula: formula.size)
        reported += formulas
    assert len(state.islands) == ISLANDS
    assert max(score_formula(formula, context.pairs).hits for formula in reported) == len(INPUTS)
    population = state.islands[0].population
    for codes, constants, length, loss in zip(*population.trees, population.losses, strict=True):
        formula = evaluators[0].formula(codes[:length], constants[:length])
        assert loss == pytest.approx(
            formula_bits(formula) + miss_bits(outcome(formula, context.pairs).difference, True)
        )
