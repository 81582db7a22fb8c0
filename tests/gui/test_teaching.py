"""Experiments, the legend of earlier runs, and presentation mode."""

import pytest
from PySide6.QtWidgets import QApplication, QTabBar

import gaapp
from gaapp.api.project import Project
from gaapp.gui.experiment import typed_values
from gaapp.settings.network import NetworkSettings


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("mutation", "10,100,1000", ["10", "100", "1000"]),
        ("mutation", " 10, 1,000; 5 ", ["10", "1000", "5"]),
        ("rate", "0,1 0,5", ["0.1", "0.5"]),
        ("hidden", "4, 8 8, chosen from the data", ["4", "8 8", "auto"]),
    ],
)
def test_values_are_read_as_people_list_them(name, text, values):
    assert typed_values(NetworkSettings.described()[name], text) == values


def test_an_experiment_is_drawn_and_saved_with_the_project(window, user, tmp_path):
    tab = window.show_tab("network")
    window.open_example("iris-classic")
    tab.form.change(generations=4, workers=1)
    user.menu(window, "Run", "Experiment").trigger()
    panel = tab.experiment
    panel.propose("mutation", [])
    user.fill(panel.values, "1, never\n")
    user.wait_for(tab)
    assert "'never'" in panel.message.text and panel.experiment is None

    user.fill(panel.values, "1, 50\n")
    user.wait_for(tab)
    lines = {series.key.name: series.y.tolist() for series in panel.plot.series if series.key.name}
    assert lines == {f"mutation 1 in {name}": band.median.tolist() for name, band in panel.experiment.bands().items()}
    table = panel.table.lines
    Project(tab.project_part()).save(tmp_path / "lesson.gaapp")
    tab.editor.model.setData(tab.editor.model.index(0, 0), "60")
    assert panel.message.text.startswith("Out of date")

    window.open_example("wine")
    assert panel.experiment is None
    window.show_project(gaapp.load_project(tmp_path / "lesson.gaapp"))
    user.wait_for(tab)
    assert panel.table.lines == table and not panel.experiment.on_earlier_data


def test_the_legend_says_how_earlier_runs_differed(window, user):
    window.open_example("iris-classic")
    tab = window.front
    for change in ({"generations": 2, "mutation": 7}, {"mutation": 100}, {"seed": 4}):
        tab.form.change(**change)
        tab.start()
        user.wait_for(tab)
    heading = next(plot.heading for plot in tab.plots() if plot.heading.earlier)
    assert [key.name for key in heading.earlier] == ["before: seed 0, mutation 1 in 7", "before: seed 0"]
    assert len({key.colour for key in heading.earlier}) == 2
    tab.forget_earlier_runs()
    assert not heading.earlier


def test_a_presentation_has_larger_text_and_no_forms_and_fits_a_projector(window, user):
    network = window.show_tab("network")
    usual = QApplication.font().pointSizeF()
    user.menu(window, "View", "Presentation").trigger()
    for name in ("formula", "network"):
        tab = window.show_tab(name)
        assert window.isFullScreen() and not tab.form.fields["method"].isVisible()
        assert tab.controls.pace.font().pointSizeF() > 1.3 * usual
        assert all(bar.fontInfo().pointSizeF() > 1.25 * usual for bar in window.findChildren(QTabBar))
        least = window.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 720
    window.activateWindow()
    user.wait_until(window.isActiveWindow)
    user.press("Esc")
    assert not window.isFullScreen() and network.form.fields["method"].isVisible()
    assert {each.font().pointSizeF() for each in (network.controls.pace, *window.findChildren(QTabBar))} == {usual}
    grid = window.show_tab("formula").pairs.grid
    QApplication.processEvents()
    assert grid.horizontalHeader().length() == pytest.approx(grid.viewport().width(), abs=2)


def test_the_first_formula_example_evolves_alone_and_ones_own_pairs_get_the_shortcuts_back(window, user):
    tab = window.show_tab("formula")
    switch = tab.search.shortcuts
    assert switch.isVisible() and not (switch.isChecked() or tab.form.settings.shortcuts)
    assert tab.lesson.isVisible() and tab.runner.pace == 3
    tab.form.change(seed=5)
    tab.pairs.model.setData(tab.pairs.model.index(0, 1), "7")
    assert not switch.isChecked()
    user.click(tab.pairs.clear)
    assert switch.isChecked() and tab.form.settings.differences() == {"seed": 5}
    assert not tab.lesson.isVisible() and tab.controls.pace.currentText() == "Automatic"
    switch.click()
    assert not tab.form.settings.shortcuts
