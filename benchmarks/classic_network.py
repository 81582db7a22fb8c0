"""A generation of the classic method on Iris, beside PyGAD's `gann` with the same network, rows and population."""

import time

import numpy as np
import pygad
import pygad.gann
import pygad.nn

import gaapp

HIDDEN = (3, 2)
POPULATION = 50
REPEATS = 9
SPLITS = ({"validation_share": 0.25, "test_share": 0.35}, {"validation_share": 0, "test_share": 0})


def gaapp_generation(dataset, shares, seed):
    """Seconds for one generation of the example's 200, validation and snapshot included."""
    settings = {"method": "classic", "hidden": HIDDEN, "population": POPULATION, "mutation": 100, "tolerance": 0}
    run = gaapp.evolve_network(dataset, generations=200, seed=seed, **shares, **settings)
    start = time.process_time()
    generations = sum(1 for _ in run)
    return (time.process_time() - start) / generations, run


def pygad_generation(run, seed):
    """Seconds for one generation on the run's training rows, with no validation."""
    train = run.split.train
    inputs, labels = run.result().model.preparation.apply(run.dataset.values, train), run.dataset.codes[train]
    targets = np.where(labels == run.dataset.positive, 0.9, 0.1)
    networks = pygad.gann.GANN(POPULATION, inputs.shape[1], 1, list(HIDDEN), "sigmoid", "sigmoid")
    ends = []

    def fitness(search, solution, index):
        outputs = pygad.nn.predict(networks.population_networks[index], inputs, problem_type="regression")
        return 1 / np.mean((np.ravel(outputs) - targets) ** 2)

    def on_generation(search):
        matrices = pygad.gann.population_as_matrices(networks.population_networks, search.population)
        networks.update_population_trained_weights(matrices)
        ends.append(time.process_time())

    pygad.GA(
        num_generations=11,
        num_parents_mating=POPULATION // 2,
        initial_population=pygad.gann.population_as_vectors(networks.population_networks),
        fitness_func=fitness,
        on_generation=on_generation,
        parent_selection_type="rws",
        random_seed=seed,
        suppress_warnings=True,
    ).run()
    return (ends[-1] - ends[0]) / (len(ends) - 1)


def main():
    dataset = gaapp.load_dataset(example="iris-classic")
    print(f"Iris, a 4-3-2-1 network, population {POPULATION}; milliseconds a generation\n")
    print("| training rows | validation rows | PyGAD `gann` | gaapp `classic` | times as fast |\n|---|---|---|---|---|")
    for shares in SPLITS:
        timings = []
        for seed in range(REPEATS):
            seconds, run = gaapp_generation(dataset, shares, seed)
            timings.append((seconds, pygad_generation(run, seed)))
        ours, theirs = 1000 * np.median(timings, axis=0)
        rows = f"{len(run.split.train)} | {len(run.split.validation)}"
        print(f"| {rows} | {theirs:.1f} | {ours:.3f} | {theirs / ours:.0f} |")


if __name__ == "__main__":
    main()
