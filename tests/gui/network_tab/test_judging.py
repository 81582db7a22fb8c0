"""Numbers, the threshold, the front and renamed columns in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import gaapp
from gaapp.api.project import Project
from gaapp.gui.network_tab.state import KEPT, PICKED
from gaapp.gui.network_tab.threshold import THRESHOLDS


@pytest.fixture
def example(tab, user):
    def example(name):
        tab.open_example(name)
        user.wait_for(tab)

    return example


@pytest.mark.parametrize("method", ["grow", "hybrid"])
def test_every_page_works_for_a_number(tab, window, user, example, train, visit, method):
    example("heating")
    run = train(method=method, generations=6)
    results, report = tab.results, run.result().report
    assert f"R² is {report.test.r2:.3f}" in results.headline.message.text
    visit("Progress")
    assert results.live.answers.plot.rows.x.tolist() == run.dataset.targets[run.split.train].tolist()
    assert results.live.validation.kept.y.tolist() == [run.progress.history.snapshots[-1].kept.r2]
    for page in results.pages:
        visit(page)
        assert (window.width(), window.height()) == (1280, 720)
    assert len(results.report.answers.rows.x) == len(results.errors.plot.rows.x) == report.test.rows
    first = results.importance.bars.ranking[0]
    assert (first.name, first.effect.words) == ("outside (°C)", "lowers it")
    visit("Classify").classify.grid.go_to(0, 0)
    user.type("0\n100\n6\n2\nno\n")
    user.wait_for(tab)
    assert results.classify.found.labels[0] == pytest.approx(6 + 17 * 100 * 0.03 * 1.2, rel=0.2)


def test_the_task_is_shown_and_can_be_changed(tab, user, example, train, tmp_path):
    example("iris")
    rng, path = np.random.default_rng(0), tmp_path / "marks.csv"
    path.write_text("hours,mark\n" + "".join(f"{hours:.2f},{hours:.0f}\n" for hours in rng.uniform(1, 6, 100)))
    user.drop(tab, path)
    user.wait_for(tab)
    tab.form.change(metric="accuracy")
    field = tab.editor.summary.target.fields["task"]
    assert field.currentText() == "classification"
    field.activated.emit(field.findText("regression"))
    assert not tab.form.fields["metric"].isVisible()
    run = train(generations=5)
    curve = tab.results.map.plot.marks[0]
    assert curve.y == pytest.approx(run.result().predict(curve.x), abs=1e-3)


def test_the_slider_moves_the_threshold_of_what_is_reported_and_saved(tab, user, example, train, visit, tmp_path):
    example("breast-cancer")
    run = train(method="hybrid")
    slider = visit("Insights").roc.threshold
    slider.slider.setValue(THRESHOLDS.index(0.02))
    user.wait_for(tab)
    test = run.split.test
    called, is_ill = run.result().predict_proba(run.dataset.values[test])[:, 1] > 0.02, run.dataset.codes[test] == 1
    assert f"Catches {sum(called & is_ill)} of 'malignant'" in slider.words.text()
    assert f"at {sum(called & ~is_ill)} false alarms" in slider.words.text()
    results = visit("Overview")
    assert f"{sum(called == is_ill)} of {len(test)} test rows right" in results.headline.message.text
    assert len(results.map.plot.marks[0].x) == sum(called != is_ill)
    tab.exports()[0].write(tmp_path / "net.json")
    assert gaapp.load_network(tmp_path / "net.json").model.threshold == 0.02


def test_a_click_on_the_front_picks_a_network(tab, user, example, train, visit, tmp_path):
    example("xor")
    run = train(method="grow")
    plot, front = tab.results.front.plot, run.progress.history.snapshots[-1].front
    point = plot.mapFromScene(plot.view.mapViewToScene(QPointF(front[0].size, np.log10(front[0].error))))
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.wait_for(tab)
    assert (tab.state.choice, plot.current) == (PICKED, 0)
    assert tab.results.diagram.diagram.network.size == run.result().front[0].size < run.result().size
    assert "not clearly better than guessing" in tab.results.headline.message.text
    Project(tab.project_part()).save(tmp_path / "run.gaapp")
    tab.window().show_project(gaapp.load_project(tmp_path / "run.gaapp"))
    user.wait_for(tab)
    tab.results.choice.setCurrentText(PICKED)
    user.wait_for(tab)
    assert plot.current == 0
    plot.setFocus()
    for _ in range(tab.state.answer_on_front):
        user.press("Right")
        user.wait_for(tab)
    assert tab.state.choice == KEPT
    visit("Equations").evolution.fronts[1].plot.picked.emit(1)
    user.wait_for(tab)
    assert tab.results.equations.text.toPlainText() == run.result().front[1].equations.rstrip()


def test_a_column_is_renamed_and_keeps_its_use(tab, user, example, visit):
    example("iris")
    visit("Data")
    rows = tab.editor.table
    tab.editor.set_use(0, "left out")
    user.click(rows.rename)
    user.type("length\n")
    rows.grid.horizontalHeader().sectionDoubleClicked.emit(4)
    user.type("kind\n")
    assert (tab.state.dataset.label, list(tab.state.dataset.ignored)) == ("kind", ["length"])
    user.click(rows.rename)
    user.type("length\n")
    assert "there is a column 'length' already" in rows.message.text.lower()
    user.click(rows.rename)
    user.type("other")
    user.press("Esc")
    assert tab.state.dataset.label == "kind"
