"""Tasks on which a search for small networks could settle for a wrong one."""

import numpy as np
import pytest

import gaapp
from gaapp.network.forward import Activation, Shape
from gaapp.network.graph import Function, Graph
from gaapp.network.grow.batch import Batch
from gaapp.network.grow.breeding import immigrant
from gaapp.network.grow.transfer_set import TransferSet
from gaapp.network.model import Network
from tests.network.test_grow import grow


def test_a_rare_category_that_decides_is_kept():
    rng = np.random.default_rng(2)
    kinds, z = rng.choice(list("abcd"), 2000, p=[0.5, 0.3, 0.19, 0.01]), rng.normal(size=2000)
    network = grow({"z": z, "kind": kinds}, (kinds == "d") | (z > 0))
    assert network.predict({"z": [-1, -1], "kind": ["d", "a"]}).tolist() == [True, False]


def test_a_task_at_which_no_small_network_begins_to_succeed_is_still_learned():
    bits = np.random.default_rng(0).integers(2, size=(800, 6))
    network = grow(bits, bits.sum(axis=1) % 2)
    assert np.mean(network.predict(bits) == bits.sum(axis=1) % 2) > 0.95


@pytest.mark.parametrize("hidden", [(4,), (4, 3)])
def test_a_teacher_that_joins_the_population_gives_what_it_gave(hidden):
    rng, shape = np.random.default_rng(0), Shape((2, *hidden, 1), Activation.RELU)
    teacher, rows = Network(shape, rng.normal(size=shape.gene_count)), rng.normal(size=(30, 3))
    transfer = TransferSet.of(shape.output, rows, np.zeros((1, 30)), rng)
    graph = immigrant(teacher, np.array([0, 2]), transfer).batch.tidy().graph(0)
    assert graph.logits(rows) == pytest.approx(teacher.logits(rows[:, [0, 2]]), abs=1e-5)


def test_of_two_graphs_that_fit_alike_the_one_that_goes_wild_far_out_has_more_error():
    x = np.random.default_rng(0).uniform(-1, 1, (200, 1))
    trainer = gaapp.evolve_network(x, 3 * x[:, 0], method="grow", seed=0).search.method().trainer()
    line, wave = (
        Graph.of((1, 1, 1), (function,), Activation.LINEAR, np.array([[0, 0.2, 0], [0, 0, 5]]))
        for function in (Function.S_CURVE, Function.WAVE)
    )
    errors = trainer.train_and_score(Batch.of([line, wave]), np.random.default_rng(0), lambda: None)
    assert errors[0] < trainer.noise < errors[1]
