"""Each example shows what it tells people to watch for."""

import numpy as np
import pytest

import gaapp
from gaapp.api.formula import example_pairs
from gaapp.assets.examples import FORMULA_EXAMPLES, NETWORK_EXAMPLES
from gaapp.settings.network import NetworkSettings
from gaapp.settings.variants import variants


def network_run(name, **changes):
    settings = NetworkSettings.of(**NETWORK_EXAMPLES[name].settings | changes)
    return gaapp.evolve_network(gaapp.load_dataset(example=name), **settings.model_dump()).finish()


def formula_run(name):
    return gaapp.evolve_formula(example_pairs(name), **FORMULA_EXAMPLES[name].settings | {"seconds": 600}).finish()


def scores_in_the_experiment(name):
    example = NETWORK_EXAMPLES[name]
    tried = variants(NetworkSettings.of(**example.settings), *example.experiment)
    return [network_run(name, **each.model_dump()).progress.history.snapshots[-1] for each in tried.values()]


def test_only_with_selection_does_the_population_improve():
    selected, by_lot = scores_in_the_experiment("selection")
    assert selected.mean_fitness > 10 * by_lot.mean_fitness and selected.validation_accuracy > 0.95


def test_too_much_mutation_is_as_bad_as_too_little():
    little, usual, much = (snapshot.validation_score for snapshot in scores_in_the_experiment("mutation"))
    assert usual > 0.9 and max(little, much) < 0.7


def test_four_networks_do_not_find_the_ring_and_many_do():
    few, _, many = (snapshot.validation_score for snapshot in scores_in_the_experiment("few"))
    assert few < 0.8 and many > 0.9


def test_the_ring_closes_with_the_second_neuron():
    first, *_, last = network_run("rings").progress.history.snapshots
    assert (len(first.fittest.functions), len(last.fittest.functions)) == (1, 2)
    assert first.validation_accuracy < 0.92 and last.validation_accuracy > 0.98


def test_shoe_size_drops_out():
    for seed in range(3):
        assert list(network_run("noise", seed=seed).result().ignored) == ["shoe size"]


def test_a_dozen_weights_predict_the_heating_without_the_people():
    for seed in range(3):
        network = (run := network_run("heating", seed=seed)).result()
        census = run.progress.history.snapshots[-1].census
        assert census.living[0] == census.winner  # and not one that is too large
        assert list(network.ignored) == ["people"] and network.size <= 12 and network.report.test.r2 > 0.95


def test_the_spirals_gain_neurons_and_then_shed_connections():
    snapshots = network_run("spirals").progress.history.snapshots
    sizes = [snapshot.fittest.size for snapshot in snapshots]
    assert sizes[0] < sizes[-1] < np.max(sizes) and snapshots[-1].validation_accuracy > 0.95


def test_formulas_improve_step_by_step_until_one_matches():
    run = formula_run("peak")
    assert len({round(snapshot.best.error, 2) for snapshot in run.progress.history.snapshots}) >= 3
    assert run.result().verdict == "match" and run.progress.generation > 5
    assert run.result().predict(7) == pytest.approx(3.5 + 6 / 50 + np.sin(21), abs=1e-3)


def test_the_tea_cools_to_the_room():
    found = formula_run("tea").result()
    assert found.verdict == "approximate" and found.predict(1000) == pytest.approx(21, abs=0.5)


def test_the_riddle_is_solved():
    found = formula_run("riddle").result()
    assert (found.verdict, found.predict([[9, 7]])) == ("match", [144])
