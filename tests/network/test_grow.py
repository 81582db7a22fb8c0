import pickle

import numpy as np
import pytest

import gaapp
from gaapp.errors import InputError
from gaapp.network.forward import Activation
from gaapp.network.graph import Function, Graph
from gaapp.network.grow.batch import Batch, Propagation
from gaapp.network.grow.transfer_set import TransferSet
from gaapp.network.grow.variation import Child, Sensitivity, remove_connections


def rings(count, seed, noise_columns=0):
    rng = np.random.default_rng(seed)
    y, angles = np.arange(count) % 2, rng.uniform(0, 2 * np.pi, count)
    radii = 1 + y + rng.normal(0, 0.12, count)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), rng.normal(size=(count, noise_columns))]), y


def xor(count, seed):
    rng = np.random.default_rng(seed)
    corners = rng.integers(2, size=(count, 2))
    return corners + rng.normal(0, 0.13, corners.shape), corners[:, 0] ^ corners[:, 1]


def grow(*data, **settings):
    return gaapp.train_network(*data, method="grow", seed=0, **settings)


def handmade(output=Activation.LINEAR):
    """Nodes: the bias, two inputs, four neurons, one neuron that hears those, and two outputs."""
    matrix = np.random.default_rng(0).normal(0, 0.7, (7, 8))
    matrix[:4, 3:] = matrix[4, 7] = matrix[1, 0] = matrix[6, 2] = 0
    return Graph.of((2, 4, 1, 2), tuple(Function), output, matrix)


@pytest.fixture(scope="module")
def run():
    return gaapp.evolve_network(*rings(400, 0), method="grow", seed=0).finish()


def test_a_graph_gives_what_its_neurons_give_one_by_one():
    graph, rows = handmade(), np.random.default_rng(1).normal(size=(5, 2))
    functions = [lambda s: max(s, 0), np.tanh, lambda s: np.exp(-s * s), lambda s: s * s, np.sin]
    for row, logits in zip(rows, graph.logits(rows).T, strict=True):
        signals = [1, *row]
        for function, weights in zip(functions, graph.matrix, strict=False):
            signals.append(function(weights[: len(signals)] @ signals))
        assert logits == pytest.approx(graph.matrix[5:] @ signals)


@pytest.mark.parametrize(("senders", "receivers"), [([3], [3]), ([3], [1]), ([1], [5]), ([-1], [3]), ([1, 1], [3, 3])])
def test_a_graph_that_is_not_feed_forward_is_refused(senders, receivers):
    ends = np.array(senders), np.array(receivers)
    with pytest.raises(ValueError, match="connection"):
        Graph((2, 1, 1), (Function.RAMP,), Activation.SIGMOID, *ends, np.ones(len(senders))).check()


@pytest.mark.parametrize("output", [Activation.LINEAR, Activation.SOFTMAX])
def test_a_padded_batch_has_the_gradient_of_finite_differences(output):
    rng, graph = np.random.default_rng(2), handmade(output)
    transfer = TransferSet.of(output, rng.normal(size=(50, 2)), rng.normal(size=(2, 50)).astype(np.float32), rng)
    batch = Batch.of([graph], room=2)
    propagation = Propagation(batch)
    gradient = propagation.correlate(propagation.backward(transfer.residuals(propagation.forward(transfer))))
    assert batch.tidy().graph(0).matrix == pytest.approx(graph.matrix, rel=1e-6)
    for place in zip(*batch.weights.nonzero(), strict=True):
        weight, errors = batch.weights[place], []
        for step in (0.003, -0.003):
            batch.weights[place] = weight + step
            errors.append(transfer.errors(propagation.forward(transfer))[0])
        batch.weights[place] = weight
        assert gradient[place] == pytest.approx((errors[0] - errors[1]) / 0.006, abs=0.005)


def test_a_removed_connection_leaves_its_work_to_its_twin():
    rng = np.random.default_rng(3)
    rows = rng.normal(size=(200, 2))[:, [0, 0, 1]]
    graph = Graph.of((3, 1), (), Activation.LINEAR, np.array([[0.5, 2, 1, 0.3]]))
    transfer = TransferSet.of(Activation.LINEAR, rows, graph.logits(rows).astype(np.float32), rng)
    sensitivity = Sensitivity(Batch.of([graph]), transfer)
    child = Child(sensitivity.batch.weights[0].copy(), sensitivity.batch.functions[0], sensitivity, 0, 0, rng, blur=0)
    remove_connections(child, 1)
    assert child.weights[0] == pytest.approx([0.5, 3, 0, 0.3], abs=1e-3)


@pytest.mark.parametrize("problem", [xor, rings])
def test_a_dozen_weights_solve_a_toy_that_no_line_does(problem):
    network, (x, y) = grow(*problem(400, 0)), problem(1000, 1)
    assert network.size <= 12
    assert np.mean(network.predict(x) == y) > 0.98


def test_columns_of_noise_are_dropped():
    network, (x, y) = grow(*rings(600, 0, noise_columns=50)), rings(1000, 1, noise_columns=50)
    assert network.model.network.used_inputs.tolist() == [0, 1]
    assert np.mean(network.predict(x) == y) > 0.98


def test_a_number_is_predicted_by_a_few_weights():
    x = np.random.default_rng(0).uniform(-2, 2, (1000, 3))
    y = 50 + 3 * x[:, 0] ** 2 - 2 * x[:, 1]
    network = grow(x[:600], y[:600])
    assert network.size <= 20
    assert np.mean((network.predict(x[600:]) - y[600:]) ** 2) < 0.005 * y.var()


def test_the_front_trades_size_for_error_and_each_member_predicts(run):
    network, snapshot, (x, y) = run.result(), run.progress.history.snapshots[-1], rings(1000, 1)
    sizes = [member.size for member in network.front]
    assert network in network.front
    assert sizes == sorted(set(sizes)) == [member.size for member in snapshot.front]
    assert np.all(np.diff([member.error for member in snapshot.front]) < 0)
    accuracies = [np.mean(member.predict(x) == y) for member in network.front]
    assert accuracies[0] < 0.9 < 0.98 < accuracies[-1]
    assert [member.size for member in pickle.loads(pickle.dumps(network)).front] == sizes


@pytest.mark.parametrize("selection", [True, False])
def test_a_saved_run_goes_on_bit_for_bit(selection, tmp_path):
    x, y = rings(200, 0)
    whole = grow(x, y, generations=7, patience=20, selection=selection)
    half = gaapp.evolve_network(x, y, method="grow", seed=0, generations=3, patience=20, selection=selection).finish()
    gaapp.Project.of(half).save(tmp_path / "half.gaapp")
    opened = gaapp.load_project(tmp_path / "half.gaapp").network_run()
    opened.resume(generations=4)
    assert opened.finish().result().predict_proba(x).tobytes() == whole.predict_proba(x).tobytes()


@pytest.mark.parametrize("selection", [True, False])
@pytest.mark.parametrize("generations", [1, None])
def test_a_budget_holds_from_the_first_generation(selection, generations):
    x, y = rings(200, 0, noise_columns=5)
    network = grow(x, y + (x[:, 2] > 1), max_size=5, selection=selection, generations=generations)
    assert max(member.size for member in network.front) <= 5


def test_a_budget_that_no_network_meets_is_refused():
    x, y = rings(60, 0)
    with pytest.raises(InputError, match=r"max_size.*has 4 weights, not 3.*Allow at least 4"):
        grow(x, np.arange(60) % 4, max_size=3)
    with pytest.raises(InputError, match=r"hybrid's 2-5-1 network has 21 weights, not 20.*grow"):
        gaapp.train_network(x, y, method="hybrid", hidden=5, max_size=20)
    with pytest.raises(InputError, match=r"hybrid's networks may grow past any budget.*grow"):
        gaapp.train_network(x, y, method="hybrid", max_size=2000)


def test_a_run_that_ends_by_itself_does_not_credit_the_validation_rows():
    run = gaapp.evolve_network(*rings(60, 0), patience=1).finish()
    assert run.progress.explanation == "the best balance of size and error had stopped improving"


def test_random_labels_earn_no_validation_score():
    rng = np.random.default_rng(0)
    network = grow(rng.normal(size=(1200, 30)), rng.integers(2, size=1200))
    assert network.report.validation.accuracy < 0.57
