import numpy as np
import pytest


@pytest.fixture
def tab(window, user):
    """The Network tab with the classic Iris example, at full speed."""
    user.will_answer("Discard")
    tab = window.show_tab("network")
    tab.open_example("iris-classic")
    user.wait_for(tab)
    tab.controls.pace.setCurrentText("Full speed")
    user.wait_for(tab)
    return tab


@pytest.fixture
def train(tab, user):
    def train(**settings):
        tab.form.change(**settings)
        user.press("F5")
        user.wait_for(tab)
        return tab.runner.run

    return train


@pytest.fixture
def visit(tab, user):
    def visit(page):
        tab.results.bring_forward(page)
        user.wait_for(tab)
        return tab.results

    return visit


@pytest.fixture
def class_files(tmp_path):
    """Two clouds of named rows with four numbers each, which differ only in the third."""
    rng, paths = np.random.default_rng(0), [tmp_path / "low.txt", tmp_path / "high.txt"]
    for number, (path, count) in enumerate(zip(paths, (100, 50), strict=True), 1):
        rows = rng.normal(size=(count, 4)) + np.array([0, 0, 9 * number, 0])
        lines = (
            f"{path.stem}{row} {number}\n{' '.join(map('{:.3f}'.format, cells))}\n" for row, cells in enumerate(rows)
        )
        path.write_text("".join(lines))
    return paths


@pytest.fixture
def shop(tmp_path):
    """A table with a text column, three classes, and names that look like markup."""
    rng, path = np.random.default_rng(0), tmp_path / "shop.csv"
    classes = ("<b>big</b>", "=small", "a & b")
    rows = (
        f"{10 * (row % 3) + rng.normal():.2f},{rng.choice(['red', 'blue'])},{classes[row % 3]}\n" for row in range(90)
    )
    path.write_text("<i>size</i>,colour,class\n" + "".join(rows))
    return path
