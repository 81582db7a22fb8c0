from collections import Counter

import numpy as np
import pytest

import gaapp
from gaapp.formula.expression.operators import CONSTANT, Arithmetic, operator_codes
from gaapp.formula.expression.parser import parse
from gaapp.formula.expression.printer import formula_text
from gaapp.formula.expression.trees import Trees
from gaapp.formula.search.classic import breeding
from gaapp.formula.search.classic.search import rank_keys

WHOLE = Arithmetic.WHOLE
NO_RULE = [1, 2, 3, 4, 5, 6, 7, 8], [731, -52, 9004, 17, 388, -6120, 45, 2777]


def children(parents, count, constant_chance=0.0, restructure_chance=0.0):
    trees = Trees.empty(len(parents))
    for place, text in enumerate(parents):
        trees.put(place, parse(text, WHOLE))
    ranking = np.arange(count) % len(parents)
    rules = breeding.Rules(
        operator_codes(tuple("+-*"), WHOLE), np.array([77]), constant_chance, 0.1, restructure_chance
    )
    born = Trees.empty(count)
    breeding.breed(trees.arrays, ranking, born.arrays, rules, np.random.default_rng(0))
    return formulas(born)


def formulas(trees):
    return [trees.formula(index, ("x",)) for index in range(len(trees))]


def states(**settings):
    run = gaapp.evolve_formula(*NO_RULE, method="classic", seconds=None, **settings)
    return [run.progress.state for _ in run]


def test_ranking():
    x_plus_9, x_times_6 = rank_keys(0, 0, 3, 3), rank_keys(1, 0, 10, 3)
    assert x_plus_9 < x_times_6
    assert rank_keys(2, 1, 1000, 9) < x_plus_9 < rank_keys(0, 1, 0, 1)
    assert rank_keys(0, 0, 4, 1) == rank_keys(0, 0, 2, 5)


def test_the_first_generation():
    (state,) = states(generations=1)
    first = formulas(state.trees)
    used = {value for each in first for code, value in zip(each.codes, each.constants, strict=True) if code == CONSTANT}
    assert len(first) == 5700 and used == {1, 2, 3, 10, *NO_RULE[0], *NO_RULE[1]}
    assert 0.8 < np.mean([bool(each.tree.operands) for each in first]) < 1


def test_each_of_the_better_half_has_two_children():
    first, second = states(generations=2, population=100, constant_chance=0, restructure_chance=0)
    better_half = formulas(first.trees[first.ranking[:50]])
    assert Counter(formulas(second.trees)) == Counter(better_half * 2)


def test_constants_change_two_times_in_eleven_by_up_to_a_tenth():
    born = np.array([child.constants[:2] for child in children(["1000 + 3"], 11_000, constant_chance=2 / 11)])
    assert np.mean(born != [1000, 3]) == pytest.approx(2 / 11, abs=0.01)
    assert 900 <= born[:, 0].min() < 905 and 1095 < born[:, 0].max() <= 1100
    assert set(born[:, 1]) == {2, 3, 4}


def test_an_operator_restructures_in_four_ways():
    def change(child):
        parent, tree = parse("55 / 66", WHOLE).tree, child.tree
        if tree in parent.operands:
            return f"shrinks to {tree.value}"
        if tree.operands == parent.operands:
            return "stays" if tree == parent else "changes"
        if parent in tree.operands:
            return f"grows {tree.operands.index(parent)}"
        assert tree.code == parent.code and (tree.operands[0].value == 55) != (tree.operands[1].value == 66)
        return f"new side {tree.operands[0].value == 55}"

    counts = Counter(map(change, children(["55 / 66"], 3200, restructure_chance=0.5)))
    halves = ["shrinks to 55", "shrinks to 66", "grows 0", "grows 1", "new side True", "new side False"]
    assert counts == pytest.approx({"stays": 1600, "changes": 400} | dict.fromkeys(halves, 200), rel=0.2)


def test_trees_stay_sound_however_much_they_restructure():
    for child in children(["(x+1)*(x-2)" + "+x*3" * 13], 500, constant_chance=1.0, restructure_chance=0.4):
        child.check()
        assert formula_text(child)


def test_upkeep_replaces_duplicates_and_large_trees():
    *_, tenth, eleventh = states(generations=11, population=1000, most_leaves=4, restructure_chance=0.1)
    assert tenth.trees.lengths.max() > 7 >= eleventh.trees.lengths.max()
    assert max(Counter(each for each in formulas(eleventh.trees) if len(each.codes) > 5).values()) == 1
    assert max(Counter(each for each in formulas(tenth.trees) if len(each.codes) > 5).values()) > 1


def test_everything_is_replaced_at_a_restart_but_the_best_is_remembered():
    run = states(generations=7, population=200, restart_interval=6)
    assert [state.snapshot.stage for state in run] == ["Random trees", *["Evolution"] * 5, "Random trees"]
    assert run[-1].snapshot.best == run[-2].snapshot.best


@pytest.mark.parametrize(
    ("x", "y", "rule"),
    [
        ([1, 2, 3, 10], [3, 5, 7, 21], lambda x: 2 * x + 1),
        ([1, 2, 3], [11, 12, 13], lambda x: x + 10),
        ([1, 2, 3, 4, 11, 12], [1, 4, 3, 8, 11, 24], lambda x: x if x % 2 else 2 * x),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_the_known_puzzles(x, y, rule, seed):
    found = gaapp.find_formula(x, y, method="classic", seed=seed, seconds=None, generations=2000)
    assert (found.verdict, found.stop) == ("match", "match")
    assert found.predict(range(1, 60)) == [rule(x) for x in range(1, 60)]


def test_too_few_pairs_end_the_run_unconfirmed():
    found = gaapp.find_formula([1, 2], [2, 3], method="classic", population=500, seconds=None, generations=500)
    assert (found.text, found.verdict, found.stop) == ("x + 1", "unconfirmed", "match")


def test_a_guess_joins_the_population():
    x = np.arange(1, 13)
    found = gaapp.find_formula(
        x, x**3 % 97 + 500, method="classic", guess="x^3 % 97 + 498", population=50, generations=99
    )
    assert found.text == "x^3 % 97 + 500"
