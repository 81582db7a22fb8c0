import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import gaapp
from gaapp.storage.records import Packer

NOISE = np.random.default_rng(0).integers(0, 1000, 14)


def past_its_own_ends(run):
    while run.finish().progress.generation < run.progress.generation_limit:
        run.resume()
    return run


def assert_halves_equal_the_whole(start, path):
    gaapp.save_run(past_its_own_ends(start(generations=50)), path)
    halves = gaapp.load_project(path).run()
    halves.resume(generations=50)
    ends = [past_its_own_ends(run).progress for run in (halves, start(generations=100))]
    assert [end.generation for end in ends] == [100, 100]
    saved, whole = (Packer().pack((end.state, end.history)) for end in ends)
    assert saved == whole


@pytest.mark.parametrize("method", ["classic", "evolve", "hybrid", "backprop"])
def test_a_network_run_goes_on_where_it_stopped(tmp_path, method):
    iris = gaapp.load_dataset(example="iris")
    assert_halves_equal_the_whole(
        lambda **limit: gaapp.evolve_network(iris, method=method, hidden=4, **limit), tmp_path / "run.gaapp"
    )


@pytest.mark.parametrize(("method", "outputs"), [("classic", NOISE), ("guided", NOISE), ("guided", NOISE / 7)])
def test_a_formula_run_goes_on_where_it_stopped(tmp_path, method, outputs):
    settings = {"method": method, "population": 200, "seconds": None}
    assert_halves_equal_the_whole(
        lambda **limit: gaapp.evolve_formula(range(14), outputs, **settings, **limit), tmp_path / "run.gaapp"
    )


def test_a_project_without_that_run_says_so(tmp_path):
    gaapp.Project().save(tmp_path / "empty.gaapp")
    with pytest.raises(gaapp.InputError, match="holds no formula run"):
        gaapp.load_project(tmp_path / "empty.gaapp").formula_run()


def holds(whole, part):
    """Whether `whole` has all of `part`. It may have more: fields that were added since."""
    if isinstance(part, dict):
        return part.keys() == {"array"} or all(name in whole and holds(whole[name], part[name]) for name in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("method", ["classic", "evolve", "hybrid", "backprop"])
def test_a_project_of_version_1_opens_whole_and_goes_on(method):
    path = Path(__file__).parents[1] / "fixtures" / f"project_version_1_{method}.gaapp"
    project = gaapp.load_project(path)
    with zipfile.ZipFile(path) as archive:
        assert holds(Packer(inline=False).pack(project), json.loads(archive.read("document.json"))["project"])
    assert project.network.draft.dataset().class_sizes == {"big": 20, "small": 20}
    for run in (project.network_run(), project.formula_run()):
        reached = run.progress.generation
        run.resume(generations=1)
        assert [snapshot.generation for snapshot in run] == [reached + 1]
