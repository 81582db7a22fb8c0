"""What a census tells is true, is bounded, and changes no result."""

import pickle
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import gaapp
from gaapp.evolution import census as module
from gaapp.evolution.census import SAMPLE, Brood, BroodTable, Census, Individual
from gaapp.formula.expression.kinship import difference, places
from gaapp.formula.snapshot import FormulaSnapshot

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, (90, 2))
Y = (np.hypot(*X.T) < 0.75).astype(int)
RIDDLE = list(range(1, 16)), [(x * x * 7 + 3) % 23 + x for x in range(1, 16)]
TIMES = np.linspace(0, 9, 60)
SWINGS = np.exp(-TIMES / 4) * np.sin(3 * TIMES) + TIMES / 9 + RNG.normal(0, 0.02, 60)

RUNS = {
    "classic": lambda: gaapp.evolve_network(X, Y, method="classic", population=15, generations=30, mutation=2, seed=1),
    "evolve": lambda: gaapp.evolve_network(X, Y, method="evolve", population=20, generations=30, seed=1),
    "hybrid": lambda: gaapp.evolve_network(X, Y, method="hybrid", generations=4, seed=1),
    "grow": lambda: gaapp.evolve_network(X, Y, method="grow", generations=5, seed=1),
    "classic formulas": lambda: gaapp.evolve_formula(*RIDDLE, method="classic", population=40, generations=30, seed=1),
    "islands": lambda: gaapp.evolve_formula(
        *RIDDLE, arithmetic="whole", shortcuts=False, population=160, generations=25, seconds=600, seed=1
    ),
    "forms": lambda: gaapp.evolve_formula(TIMES, SWINGS, shortcuts=False, population=800, generations=6, seed=1),
}


@pytest.fixture(scope="module", params=RUNS)
def watched(request):
    """A run, and each generation's snapshot. Its censuses are cleared out every few generations."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_MOST_BROODS", 4)
        run = RUNS[request.param]()
        return request.param, run, list(run)


def facts(one):
    return one.id, one.parents, one.generation, one.size, one.error, one.mutation, one.change, one.island


def test_every_childs_parents_were_alive_before_it(watched):
    _, _, snapshots = watched
    children = 0
    for before, now in pairwise(snapshots):
        alive = set(before.census.living.tolist())
        assert len(set(now.census.living.tolist())) == len(now.census.living)
        for one in now.individuals:
            if one.id not in alive and one.parents and one.parents[0] in alive:
                children += 1
                assert alive.issuperset(one.parents) and one.generation == now.census.generation
            elif one.id not in alive and one.parents:  # its parent came in the same generation
                assert now.census.find(one.parents[0]).generation == one.generation
    assert children > 5


def test_the_ancestry_leads_from_a_founder_to_the_answer(watched):
    _, _, snapshots = watched
    last = snapshots[-1]
    line = last.ancestry
    assert line and not line[0].parents
    assert all(child.parents[0] == parent.id for parent, child in pairwise(line))
    if isinstance(last, FormulaSnapshot):
        assert line[-1].error == pytest.approx(last.best.error)
    else:
        np.testing.assert_array_equal(line[-1].genome.weights, last.kept.network.weights)
    for one in line:  # each is as it was when it was born
        assert facts(snapshots[one.generation - 1].census.find(one.id)) == facts(one)


def replay_layered(child, first, second=None):
    own, mother, father = (one.genome.weights for one in (child, first, second or first))
    if "mutation" not in child.mutation:  # every weight lies between its parents'
        assert (np.minimum(mother, father) - 1e-5 <= own).all() and (own <= np.maximum(mother, father) + 1e-5).all()
    elif second is None:
        assert 0 < np.mean(own != mother) < 0.7


def replay_grown(child, first, second=None):
    """Do to the parent's counts of neurons and connections what the words say."""
    words, graph = re.sub(r"\ban? (\S+ neuron)", r"1 \1", child.change), child.genome

    def total(pattern):
        return sum(map(int, re.findall(pattern, words)))

    gained, lost = (total(rf"(?:{verbs}) (\d+) (?:\S+ )?neuron") for verbs in ("added|took", "removed|cut off"))
    assert len(graph.functions) == len(first.genome.functions) + gained - lost, child.change
    if not (gained or lost or "dropped" in words or "turned" in words):  # a new function may need a bias
        assert child.size == first.size + total(r"(?:added|took) (\d+)") - total(r"removed (\d+)"), child.change
    if "dropped an input" in words and not second:
        assert set(graph.used_inputs) < set(first.genome.used_inputs)
    if turned := re.fullmatch(r"turned an? (\S+) into an? (\S+)", words):
        assert Counter([*graph.functions, turned[1]]) == Counter([*first.genome.functions, turned[2]])
    assert ("second parent" in words) == bool(second)


def replay_formula(child, first, second=None):
    """Graft the branch that the window names into the parent, in place of the other that it names."""
    old, new = difference(first.genome.tree, child.genome.tree)

    def grafted(node, place):
        if not place:
            return new
        operands = [grafted(each, place[1:]) if at == place[0] else each for at, each in enumerate(node.operands)]
        return node._replace(operands=tuple(operands))

    sites = [place for place, node in places(first.genome.tree).items() if node == old]
    assert child.genome.tree in [grafted(first.genome.tree, place) for place in sites]


REPLAYS = {
    "evolve": replay_layered,
    "grow": replay_grown,
    "classic formulas": replay_formula,
    "islands": replay_formula,
}


@pytest.mark.parametrize("name", REPLAYS)
def test_each_recorded_change_leads_from_the_parent_to_the_child(name):
    snapshots = list(RUNS[name]())
    births = [(each.census, one) for each in snapshots for one in (*each.individuals, *each.ancestry) if one.parents]
    assert len({one.id for _, one in births}) > 20 and snapshots[-1].ancestry
    for census, one in births:
        REPLAYS[name](one, *map(census.find, one.parents))


def test_forms_grow_and_shrink_as_their_births_say():
    """They are fitted and tidied after their birth, which now and then undoes it."""
    births = {
        one.id: (each.census.find(one.parents[0]), one)
        for each in RUNS["forms"]()
        for one in each.individuals
        if one.parents
    }
    for words, sign in ((("added", "took a"), 1), ("lost", -1)):
        signs = [
            np.sign(child.size - parent.size) for parent, child in births.values() if child.change.startswith(words)
        ]
        assert len(signs) > 10 and signs.count(sign) > 0.8 * len(signs)


@pytest.mark.parametrize("shortcuts", [True, False])
def test_both_arithmetics_share_one_count_of_generations_and_shortcuts_are_none(shortcuts):
    run = gaapp.evolve_formula(*RIDDLE, shortcuts=shortcuts, population=160, generations=24, seconds=600, workers=1)
    bred = 0
    for snapshot in run:
        bred += snapshot.stage == "Evolution"
        dates = [part.census.generation for part in run.progress.state.parts if part.census]
        assert snapshot.generations_bred == bred == max(dates, default=0)
    assert (bred < 24) == shortcuts and (shortcuts or len(dates) == 2)
    assert run.progress.work_done == (f"{24 - bred} shortcuts, " * shortcuts + f"{bred} generations")


def test_the_birth_on_show_is_one_that_improved_if_any_did():
    def census(*errors):
        parents = [Individual(id, (), 1, None, 5, 0.5 + id) for id in (0, 1)]
        children = [Individual(2, (0, 1), 2, None, 5, errors[0]), Individual(3, (1,), 2, None, 5, errors[1])]
        return Census().after([0, 1], Brood.of(parents), 0).after([0, 1, 2, 3], Brood.of(children), 0)

    assert [census(*errors).family[0].id for errors in ((0.9, 1.2), (0.4, 1.2), (2, 2))] == [3, 2, 2]


def test_a_classic_child_has_its_parents_genes_unless_it_was_mutated():
    run, kinds = RUNS["classic"](), set()
    for snapshot in run:
        assert snapshot.individuals[0].error == pytest.approx(1 / snapshot.fittest_fitness)
        for one in snapshot.individuals:
            if one.parents:
                kinds.add(one.mutation)
                is_copy = np.array_equal(one.genome.weights, snapshot.census.find(one.parents[0]).genome.weights)
                assert is_copy or one.mutation != "copying"
                assert not is_copy or one.mutation != "mutation"
    assert {"copying", "mutation", "crossover"} <= kinds


def test_watching_changes_no_result(watched):
    name, run, _ = watched
    unwatched = RUNS[name]().finish()
    if isinstance(run.progress.history.snapshots[-1], FormulaSnapshot):
        assert unwatched.result().formula == run.result().formula
    else:
        np.testing.assert_array_equal(unwatched.result().predict_proba(X), run.result().predict_proba(X))


def test_a_project_keeps_the_population_and_the_ancestry(watched, tmp_path):
    _, run, snapshots = watched
    gaapp.Project.of(run).save(tmp_path / "run.gaapp")
    history = gaapp.load_project(tmp_path / "run.gaapp").run().progress.history.snapshots
    for copy in (history[-1], pickle.loads(pickle.dumps(snapshots[-1]))):
        assert list(map(facts, copy.individuals)) == list(map(facts, snapshots[-1].individuals))
        assert list(map(facts, copy.ancestry)) == list(map(facts, snapshots[-1].ancestry))
    assert list(map(facts, history[1].individuals)) == list(map(facts, snapshots[1].individuals))


def drifting(generations, size, as_table):
    """Censuses of a population that is replaced in each generation. Errors fall only in every hundredth."""

    def record(id, parents):
        return Individual(id, parents, id // size, None, 1, 1 / (1 + id // size // 100))

    census, rng = Census(), np.random.default_rng(0)
    for generation in range(generations):
        ids = generation * size + np.arange(size)
        parents = rng.choice(census.living, (2, size)) if generation else np.full((2, size), module.NOBODY)
        table = BroodTable(ids, parents, record)
        yield (census := census.after(ids, table if as_table else Brood.of(map(table.record, ids.tolist())), ids[0]))


@pytest.mark.parametrize("as_table", [True, False])
def test_a_long_line_is_thinned_to_the_steps_that_gained(as_table):
    most = 0
    for census in drifting(1500, 10, as_table):
        most = max(most, len(census.records) + 10 * len(census.broods))
    line = census.ancestry(census.winner)
    assert most < 2500 and len(line) < 400
    assert line[0].generation == 0 and line[-1].id == census.winner
    assert {one.generation for one in line} >= set(range(0, 1500, 100))
    assert all(census.find(parent) for one in line for parent in one.parents)


def test_a_large_population_is_sampled_fairly_and_its_members_stay_in_sight():
    (census,) = drifting(1, 6000, as_table=True)
    ids = [one.id for one in census.individuals]
    assert len(ids) == SAMPLE and ids[0] == 0
    assert np.histogram(ids, 4, (0, 6000))[0].min() >= 10
    culled = census.after(census.living[:3000], Brood.of([]), 0)
    assert {one.id for one in culled.individuals} >= {id for id in ids if id < 3000}
