import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea, QWidget

from gaapp.gui.network_tab.breeding import story
from gaapp.gui.network_tab.genomes import gene_name
from gaapp.gui.theme import theme
from gaapp.network.forward import Shape
from gaapp.network.snapshot import Birth
from gaapp.settings.network import METHODS


def test_the_live_plots_hold_the_history(tab, train, visit):
    visit("Progress")
    snapshots = train(generations=40).progress.history.snapshots
    live, kept = tab.results.live, snapshots[-1].kept
    assert live.fitness.mean.y.tolist() == [snapshot.mean_fitness for snapshot in snapshots]
    assert live.outputs.fittest[1].y.tolist() == [snapshot.fittest_outputs[1] for snapshot in snapshots]
    assert [mark.value() for mark in (*live.outputs.targets, live.outputs.threshold)] == [0.1, 0.9, 0.5]
    assert (*live.validation.kept.x, *live.validation.kept.y) == (kept.generation, 100 * kept.accuracy)
    assert f"population {snapshots[6].mean_outputs[0]:.3f}" in live.outputs.reading(QPointF(7.2, 0.5))
    live.fitness.view.setXRange(10, 20, padding=0)
    assert live.validation.view.viewRange()[0] == pytest.approx([10, 20])


def test_an_earlier_run_stays_on_the_plots(tab, train):
    first = [snapshot.mean_fitness for snapshot in train(generations=30).progress.history.snapshots]
    train(generations=10, seed=1)
    ((faint,),) = tab.results.live.fitness.earlier_runs
    assert faint.y.tolist() == first
    assert tab.results.live.fitness.view.viewRange()[0][1] >= 30


def test_the_history_slider_moves_everything(tab, user, train, visit):
    run = train(generations=40, mutation=2, tolerance=0)
    results, early = tab.results, run.progress.history.snapshots[2]
    last_map = results.map.plot.picture.answers[1]
    results.choice.setCurrentText("Fittest organism")
    tab.controls.history.setValue(2)
    user.wait_for(tab)
    assert results.diagram.diagram.network is early.fittest.calibrated
    assert not np.array_equal(results.map.plot.picture.answers[1], last_map)
    assert results.live.outputs.cursor_line.value() == 3
    assert visit("Breeding").breeding.genomes.birth is early.birth
    assert visit("Report").report.confusion.counts.tolist() == run.network_at(early).report.test.confusion.tolist()
    table = visit("Log").log.table
    assert table.lines[1 + table.currentIndex().row()][0] == "3"


def test_the_report_counts_what_the_network_predicts(tab, train, visit):
    run = train(generations=20)
    test = run.split.test
    right = int((run.result().predict(run.dataset.values[test]) == run.dataset.labels[test]).sum())
    assert tab.results.headline.message.text.startswith(
        f"{right} of 39 test rows right: {right / 39:.1%} "
        f"(95% interval {run.result().report.test.spelled_interval()}). Always guessing the largest class gets 66.7%."
    )
    report = visit("Report").report
    assert report.table.lines[1][::3] == ["Accuracy", f"{right / 39:.2%}"]
    assert report.confusion.counts.trace() == right
    report.part.setCurrentText("Training")
    assert report.confusion.counts.sum(axis=1).tolist() == [49, 25]


def test_the_column_that_separates_the_classes_matters_most(tab, window, user, train, visit, class_files):
    user.drop(window, *class_files)
    user.wait_for(tab)
    train()
    results = visit("Insights")
    assert results.importance.bars.ranking[0].name == "x3"
    assert results.roc.plot.series[-1].key.name.endswith(": 1.000")


def test_the_map_shows_two_chosen_columns(tab, user, train):
    run = train(generations=3)
    view = tab.results.map
    view.across.setCurrentText("petal length")
    user.wait_for(tab)
    assert (view.plot.x_label, view.plot.y_label) == ("petal length", "petal width")
    assert view.plot.picture.plane.points.tolist() == run.dataset.values[:, 2:].tolist()
    view.up.setCurrentIndex(0)
    assert view.columns == ()


def test_a_birth_is_told_as_it_happened():
    shape = Shape((2, 2, 1))
    sources, mutations = np.array([1, 0, 0, 0, 0, 0, 1, 1, 0]), np.array([0, 0, 0, 0, 8, 0, 0, 0, 0])
    genes = np.full((3, 9), 0x10001, np.uint32)
    birth = Birth(shape, genes, np.array([4.0, 5.5, 6.0]), "one-point", sources, mutations)
    assert "alike where they crossed" in story(birth, 7)
    genes[1] += 1
    assert story(birth, 7) == (
        "In generation 7, parents of fitness 4 and 5.5 had a child of fitness 6: fitter than both. "
        "One-point crossover changed 2 of its 3 neurons, at the bars. Mutation changed 1 gene, in red."
    )
    assert [gene_name(shape, gene) for gene in (0, 4, 8)] == [
        "Bias of neuron 1.1",
        "Weight 1 of neuron 1.2",
        "Weight 2 of output 1",
    ]


def test_genes_are_chosen_with_the_mouse_and_the_keys(tab, user, train, visit):
    train(generations=3, mutation=1)
    breeding = visit("Breeding").breeding
    genomes = breeding.genomes
    assert genomes.birth.mutated[breeding.close_up.gene]
    QTest.mouseClick(genomes, Qt.MouseButton.LeftButton, pos=genomes.area_of(6).center().toPoint())
    assert breeding.close_up.title == "Weight 1 of neuron 1.2"
    user.press("Down")
    user.press("Right")
    assert breeding.close_up.title == "Weight 1 of neuron 1.3"


def test_views_out_of_sight_do_no_work(tab, train):
    train(generations=3)
    assert (tab.results.breeding.genomes.birth, tab.results.importance.bars.ranking) == (None, [])


@pytest.mark.parametrize("method", METHODS)
def test_every_page_fits_and_saves_its_pictures(tab, window, user, train, visit, shop, tmp_path, method):
    if method == "evolve":
        theme.choose("dark")
    user.drop(window, shop)
    user.wait_for(tab)
    train(method=method, generations=4)
    saved = set()
    for page in tab.results.pages:
        visit(page)
        assert (window.width(), window.height()) == (1280, 720)
        assert not any(
            area.horizontalScrollBar().maximum() for area in tab.findChildren(QScrollArea) if area.isVisible()
        )
        for export in tab.plot_exports("png"):
            if export.write and export.title not in saved:
                export.write(tmp_path / export.file_name)
                saved.add(export.title)
                assert not QImage(tmp_path / export.file_name).isGrayscale()
    assert {"Network", "Decision map", "Confusion matrix", "ROC curve", "Which columns matter", "Age"} <= saved
    assert ("Parents and child" in saved) == (method not in ("backprop", "grow"))


def test_names_that_look_like_markup_stay_text(tab, window, user, train, visit, shop, tmp_path):
    user.drop(window, shop)
    user.wait_for(tab)
    train(generations=2)
    results = tab.results
    for picture in (results.diagram.diagram, results.map.plot):
        picture.save(tmp_path / "picture.svg")
        drawn = (tmp_path / "picture.svg").read_text()
        assert "&lt;i&gt;size&lt;/i&gt;" in drawn and "&lt;b&gt;big&lt;/b&gt;" in drawn
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in tab.findChildren(QLabel) if label.text())


def test_whatever_takes_the_focus_has_a_name(tab, train, visit):
    train(generations=2)
    unnamed = set()
    for page in tab.results.pages:
        visit(page)
        for widget in tab.findChildren(QWidget):
            takes_focus = (
                widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
            )
            if takes_focus and not (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())):
                unnamed.add((page, type(widget).__name__))
    assert not unnamed


def test_breeding_says_when_it_shows_only_one_member_of_a_committee(tab, train, visit):
    train(generations=3)
    assert "committee" not in visit("Breeding").breeding.story.text()
    tab.open_example("xor")
    train(generations=3, method="hybrid")
    assert "committee" in visit("Breeding").breeding.story.text()
