"""A scientist's way from a file of replicates to a figure and a table."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from gaapp.api.formula import MODELS
from gaapp.formula.search.model import ConstantsEvolution
from gaapp.gui.pace import FULL_SPEED

DOSES = np.repeat([0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000], 3)


@pytest.fixture
def tab(window, user, tmp_path):
    """With a dose and response whose 14th row is far off."""
    response = (
        8 + 88 / (1 + (DOSES / 14) ** 1.3) + np.random.default_rng(0).normal(0, 2, 27) + 30 * (np.arange(27) == 13)
    )
    rows = "".join(f"{dose},{value:.1f},2\n" for dose, value in zip(DOSES, response, strict=True))
    (tmp_path / "dose.csv").write_text(f"dose (nM),alive (%),sd\n{rows}")
    tab = window.show_tab("formula")
    tab.runner.set_pace(FULL_SPEED)
    user.drop(window, tmp_path / "dose.csv")
    user.wait_for(tab)
    return tab


def choose_model(tab, user):
    tab.search.models.activated.emit(list(MODELS).index("dose-response"))
    user.wait_for(tab)
    return tab.results.answer


def test_a_model_is_fitted_once_for_the_preview_and_the_search(tab, user, monkeypatch):
    seeds, run = [], ConstantsEvolution.run

    def counted(self, seed=0, *others, **named):
        seeds.extend([seed] * ("top_" in self.model.formula.fitted))
        return run(self, seed, *others, **named)

    monkeypatch.setattr(ConstantsEvolution, "run", counted)
    for changes in ({"guess": "top_ / (1 + dose/half)", "seed": 5}, {"generations": 1}):
        tab.form.change(**changes)
        user.wait_for(tab)
    tab.start()
    user.wait_for(tab)
    assert seeds == [5] and any("top_" in each.formula.fitted for each in tab.snapshot.leaders)
    tab.form.change(seed=6)
    user.wait_for(tab)
    assert seeds == [5, 6]


def test_a_usual_model_is_fitted_drawn_and_taken_away(tab, user, tmp_path):
    answer, views = choose_model(tab, user), tab.results.views
    assert (
        answer.verdict.text.startswith("Dose–response (4PL). R² is") and "1 outlier (dose = 10)" in answer.verdict.text
    )
    name, words, _ = answer.constants.lines[3]
    value, _, error, unit = words.split()
    assert (name, unit) == ("EC50", "nM") and abs(float(value) - 14) < 3 * float(error)
    assert [row for row in range(27) if tab.pairs.model.mark(row, 1)] == [13]
    assert views.log_axes == "x" and views.curves.x_label == "dose (nM)"
    assert views.curves.given.item.getData()[0] == pytest.approx(np.log10(DOSES))
    assert np.diff(views.curves.bars.y[:2]) == pytest.approx(4) and not views.curves.band.path().isEmpty()
    assert views.residuals.outliers.x.tolist() == [10]
    user.click(views.logs[0])
    assert views.curves.given.item.getData()[0] == pytest.approx(DOSES)

    answer.copy_table.trigger()
    assert QApplication.clipboard().text().splitlines()[3].startswith(f"EC50\t{value}\t{error}\t")
    user.click(tab.search.only_fit)
    user.wait_for(tab)
    assert tab.runner.run.settings.method == "fit" and tab.results.leaders.lines[0][1] == "R²"
    user.will_save_as(tmp_path / "figure.svg")
    answer.paper_menu.aboutToShow.emit()
    next(each for each in answer.paper_menu.actions() if "SVG" in each.text()).trigger()
    user.wait_for(tab)
    assert f"EC50 = {value} ± {error} nM" in (tmp_path / "figure.svg").read_text()


def test_predictions_go_both_ways(tab, user, tmp_path):
    choose_model(tab, user)
    page = tab.results.views.predictions
    page.typed.setPlainText("20, 5")
    user.wait_for(tab)
    _, (_, value, low, high), _ = page.table.lines
    assert float(low) < float(value) < float(high)
    (tmp_path / "unknowns.csv").write_text(f"alive\n{value}\n150\n")
    page.direction.setCurrentIndex(1)
    user.will_open(tmp_path / "unknowns.csv")
    page.open.click()
    user.wait_for(tab)
    assert float(page.table.lines[1][1]) == pytest.approx(20, rel=1e-3) and page.table.lines[2][-1] == "no solution"
    page.typed.setPlainText("half")
    user.wait_for(tab)
    assert "'half' is not a number" in page.problem.text()


def test_a_faulty_model_stays_as_it_was_typed(tab, user):
    user.fill(field := tab.form.fields["guess"], "a/(1 + doze/b)")
    user.wait_for(tab)
    assert "Did you mean 'dose'" in str(tab.form.problems["guess"]) and field.text() == "a/(1 + doze/b)"


def test_replicates_get_error_bars_and_a_control_its_place_on_a_logarithmic_axis(tab, window, user, tmp_path):
    doses = [0, 1, 10, 100, 1000, 10000]
    rows = "".join(f"{dose},{(mean := round(5 + 90 / (1 + dose / 70)))},{mean - 2},{mean + 2}\n" for dose in doses)
    (tmp_path / "wide.csv").write_text(f"dose (nM),Alive rep 1 (%),Alive rep 2 (%),Alive rep 3 (%)\n{rows}")
    user.drop(window, tmp_path / "wide.csv")
    user.wait_for(tab)
    choose_model(tab, user)
    views = tab.results.views
    assert views.log_axes == "x" and views.curves.y_label == "Alive (%)"
    assert views.curves.given.item.getData()[0] == pytest.approx([-1, 0, 1, 2, 3, 4])
    assert views.curves.x_axis.tickStrings([-1, 0], 1, 1) == ["0", "1"]
    assert views.curves.bars.y[:2] == pytest.approx([93, 97])
