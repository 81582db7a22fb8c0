import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import gaapp
from gaapp.api.project import Project


def stroke(canvas, *points):
    """Through these points of the plane, with the left button held."""
    first, *others = (canvas.mapFromScene(canvas.view.mapViewToScene(QPointF(*point))) for point in points)
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=first)
    for spot in others:
        QTest.mouseMove(canvas.viewport(), spot)
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton, pos=[first, *others][-1])


def drawing_on(window, user, example):
    window.open_example(example)
    user.menu(window, "File", "Draw data").trigger()
    user.wait_for(window.front)
    QTest.qWait(20)
    return window.front, window.front.drawing


def test_drawn_classes_are_ordinary_data(window, user, tmp_path):
    tab, panel = drawing_on(window, user, "iris")
    assert len(tab.state.dataset) == 150  # until the first stroke
    stroke(panel.canvas, (-0.6, -0.8), (-0.6, 0.8))
    user.click(panel.brushes[1])
    stroke(panel.canvas, (0.6, -0.8), (0.6, 0.8))
    dataset = tab.state.dataset
    assert dataset.classes == ("A", "B")
    assert np.allclose(dataset.values[:, 0], np.where(dataset.labels == "A", -0.6, 0.6), atol=0.15)

    user.click(panel.eraser)
    stroke(panel.canvas, (0.6, 0.8))
    assert 0 < len(dataset) - len(tab.state.dataset) < 6
    user.press("Ctrl+Z")
    assert np.array_equal(tab.state.dataset.values, dataset.values)
    user.click(panel.clear)
    assert tab.state.dataset is None
    user.click(panel.undo)

    tab.form.change(generations=3)
    user.press("F5")
    user.wait_for(tab)
    assert not panel.isVisible()
    assert list(tab.runner.run.result().predict([[-0.6, 0], [0.6, 0]])) == ["A", "B"]
    Project(tab.project_part()).save(tmp_path / "drawn.gaapp")
    assert np.array_equal(gaapp.load_project(tmp_path / "drawn.gaapp").network.dataset.values, dataset.values)


def test_the_lesson_on_mutation_can_be_given_on_a_drawing(window, user):
    tab, panel = drawing_on(window, user, "mutation")
    tab.controls.pace.setCurrentText("Full speed")
    stroke(panel.canvas, (-0.7, -0.7), (-0.7, 0.7), (0.7, 0.7), (0.7, -0.7), (-0.7, -0.7))
    user.click(panel.brushes[1])
    stroke(panel.canvas, (-0.2, -0.2), (0.2, 0.2), (-0.2, 0.2), (0.2, -0.2))
    assert (tab.state.dataset.label, set(tab.state.dataset.targets)) == ("height", {0, 1})
    scores = {}
    for value in ("30", "1"):
        user.click(tab.lesson.values[value])
        user.wait_for(tab)
        assert [name for name, chip in tab.lesson.values.items() if chip.isChecked()] == [value]
        scores[value] = tab.runner.run.result().report.test.r2
    assert scores["1"] > 0.8 > 0.6 > scores["30"]

    tab, panel = drawing_on(window, user, "noise")  # a lesson about its data ends with that data
    stroke(panel.canvas, (0, 0))
    assert not tab.lesson.isVisible() and not tab.form.settings.differences()


def test_a_flat_table_is_drawn_on(window, user):
    tab, panel = drawing_on(window, user, "xor")
    stroke(panel.canvas, (0.5, 0.5))
    dataset = tab.state.dataset
    assert (len(dataset), dataset.labels[-1]) == (301, "different")
    assert dataset.values[-1] == pytest.approx([0.5, 0.5], abs=0.01)


def test_a_stroke_replaces_the_part_of_the_curve_that_it_passes(window, user):
    tab, panel = drawing_on(window, user, "odd-numbers")
    user.click(panel.clear)
    stroke(panel.canvas, (9, 9), (1, 1))
    pairs = tab.state.pairs
    assert len(pairs) > 40 and np.allclose(pairs.outputs, pairs.inputs[:, 0], atol=0.06)
    stroke(panel.canvas, (5, 2), (9.2, 2))
    across, up = tab.state.pairs.inputs[:, 0], tab.state.pairs.outputs
    assert np.allclose(up[across > 5.1], 2, atol=0.05) and np.allclose(
        up[across < 4.9], across[across < 4.9], atol=0.06
    )
    assert (np.diff(across) > 0).all()
    user.press("Ctrl+Z")
    assert tab.state.pairs == pairs
