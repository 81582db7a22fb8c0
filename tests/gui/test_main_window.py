import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QStyleHints
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QMenu,
    QProgressBar,
    QScrollArea,
    QSplitter,
    QTextBrowser,
    QWidget,
)

import gaapp
from gaapp.gui import projects
from gaapp.gui.application import fill, show_fault
from gaapp.gui.main_window import MainWindow
from gaapp.gui.pace import FULL_SPEED
from gaapp.gui.preferences import preferences
from gaapp.gui.runner import Phase
from gaapp.gui.theme import DARK, theme
from gaapp.gui.threads import threads

NO_RULE = "1=17 2=-3 3=940 4=8 5=61 6=-200 7=33 8=5"


def formula_tab(window, user, **settings):
    tab = window.show_tab("formula")
    tab.runner.set_pace(FULL_SPEED)
    tab.pairs.grid.go_to(0, 0)
    user.paste(NO_RULE)
    tab.form.change(method="classic", population=100, seconds=None, **settings)
    return tab


def settle(window, user):
    user.wait_until(lambda: not window.projects.opening.busy and not window.projects.saving.busy)
    user.wait_for(window.front)


def crash(window):
    """What is left when the process dies: the recovery file, with no living owner."""
    window.projects.autosave.copy.release()
    window.projects.autosave.copy = None
    window.projects.autosave.discard()  # or a write that was still due would make another


def test_it_opens_on_an_example_with_nothing_to_save(window, user):
    fill(window, [])
    user.wait_for(window.front)
    assert window.front_name == "network"
    assert window.tab("formula").state.sheet.rows()[-1] == ("5.0", "3.3811")
    asked = user.will_answer("Cancel")
    assert window.close()
    assert not asked


def test_a_saved_project_opens_and_continues_as_if_it_had_never_stopped(window, user, tmp_path):
    tab = formula_tab(window, user, generations=10)
    user.press("F5")
    user.wait_for(tab)
    assert window.isWindowModified()
    user.will_save_as(tmp_path / "work.gaapp")
    user.press("Ctrl+S")
    settle(window, user)
    assert not window.isWindowModified()

    other = user.show(MainWindow())
    other.show_tab("network")
    user.menu(other, "File", "Recent", "work.gaapp").trigger()
    settle(other, user)
    assert (other.front_name, other.front.snapshot.generation, other.isWindowModified()) == ("formula", 10, False)
    other.front.runner.set_pace(FULL_SPEED)
    user.press("F9")
    user.wait_for(other.front)
    in_one_go = gaapp.evolve_formula(tab.state.pairs, **tab.form.settings.changed(generations=20).differences())
    assert other.front.snapshot == list(in_one_go)[-1]


def test_a_project_keeps_faulty_cells_and_a_run_that_is_out_of_date(window, user, tmp_path):
    tab = formula_tab(window, user, generations=2)
    user.press("F5")
    user.wait_for(tab)
    user.type("oops\n")
    user.will_save_as(tmp_path / "work.gaapp")
    user.press("Ctrl+S")
    settle(window, user)
    window.open_example("kepler")
    user.drop(window, tmp_path / "work.gaapp")
    settle(window, user)
    assert tab.state.sheet.text(0, 0) == "oops"
    assert tab.out_of_date
    assert "withdrawn" in tab.results.answer.verdict.text


def test_a_damaged_project_or_a_failed_save_leaves_the_open_work_whole(window, user, tmp_path):
    tab = formula_tab(window, user)
    (tmp_path / "cut.gaapp").write_bytes(b"PK\x03\x04 cut short")
    user.will_open(tmp_path / "cut.gaapp")
    user.press("Ctrl+O")
    settle(window, user)
    assert "cut.gaapp" in window.message.text
    user.will_answer("Save")
    user.will_save_as(tmp_path / "nowhere" / "work.gaapp")
    window.close()
    settle(window, user)
    assert "folder does not exist" in window.message.text
    assert window.isVisible()
    assert len(tab.state.sheet) == 8
    user.will_answer("Discard")


def test_closing_asks_about_unsaved_work_and_is_safe_in_mid_run(window, user, tmp_path):
    tab = formula_tab(window, user)
    user.press("F5")
    user.wait_until(lambda: tab.snapshot)
    user.will_answer("Cancel")
    assert not window.close()
    assert tab.runner.phase is Phase.RUNNING
    user.will_answer("Save")
    user.will_save_as(tmp_path / "work.gaapp")
    window.close()
    user.wait_until(lambda: not window.isVisible())
    assert threads.wait(10_000)
    assert gaapp.load_project(tmp_path / "work.gaapp").formula_run().progress.generation > 0


def test_unsaved_work_is_offered_after_a_crash_but_not_while_its_window_lives(window, user, monkeypatch, own_folders):
    monkeypatch.setattr(projects, "AFTER_EDIT_SECONDS", 0.01)
    typed = formula_tab(window, user).state.sheet
    autosave = window.projects.autosave
    user.wait_until(lambda: autosave.copy and autosave.copy.path.exists() and not autosave.task.busy)
    other = user.show(MainWindow())
    other.show_tab("formula")
    other.projects.offer_recovery()
    assert not other.recovery_offer.isVisible()

    crash(window)
    other.projects.offer_recovery()
    user.click(next(each for each in other.recovery_offer.findChildren(QAbstractButton) if each.text() == "Restore it"))
    settle(other, user)
    assert other.front.state.sheet.rows() == typed.rows()
    assert other.isWindowModified()
    other.close()
    assert threads.wait(10_000)
    assert not list((own_folders / "recovery").iterdir())


def test_the_theme_the_tab_and_the_layout_are_remembered(window, user):
    splitter = window.show_tab("formula").findChild(QSplitter, "sidebar")
    splitter.moveSplitter(450, 1)
    user.menu(window, "View", "Dark").trigger()
    assert theme.colours is DARK
    window.close()
    other = user.show(MainWindow())
    fill(other, [])
    QApplication.processEvents()
    assert (preferences().value("theme"), other.front_name) == ("dark", "formula")
    np.testing.assert_allclose(other.front.findChild(QSplitter, "sidebar").sizes()[0], 450, atol=8)


def test_a_tab_that_is_built_without_the_style_sheet_does_not_widen_the_window(window, user):
    with theme.lifted():
        tab = window.show_tab("network")
        assert window.minimumSizeHint().width() <= 1280
    user.wait_for(tab)


@pytest.mark.parametrize("name", ["network", "formula"])
def test_each_tab_fits_a_small_screen_and_everything_with_a_focus_has_a_name(window, user, name):
    tab = window.show_tab(name)
    user.wait_for(tab)
    QApplication.processEvents()
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 660
    assert not tab.findChild(QScrollArea).horizontalScrollBar().isVisible()
    nameless = [
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if not widget.accessibleName() and not (isinstance(widget, QAbstractButton) and widget.text())
    ]
    assert not nameless


def test_tab_goes_from_the_controls_through_what_goes_in_to_what_comes_out(window, user):
    tab = window.show_tab("formula")
    tab.controls.pace.setFocus()
    names = []
    for _ in range(70):
        user.press("Tab")
        names.append(QApplication.focusWidget().accessibleName())
    order = [names.index(name) for name in ("Pairs", "Your guess", "Method", "New input", "Start")]
    assert order == sorted(order)


def test_help_opens_on_the_tour_of_the_tab_in_front(window, user):
    window.show_tab("formula")
    user.press("F1")
    page = window.menus.help.views.tabs.currentWidget()
    assert isinstance(page, QTextBrowser)
    assert "evolves a formula" in page.toPlainText()


def test_an_unexpected_exception_is_shown_and_the_window_goes_on(window, capsys):
    try:
        raise KeyError("<b>lost")
    except KeyError:
        show_fault(window, *sys.exc_info())
    assert "KeyError: '<b>lost'" in window.message.text
    assert "Traceback" in capsys.readouterr().err
    assert window.isVisible()


def test_the_theme_follows_the_system_unless_one_is_chosen(window, monkeypatch):
    def system_turns(scheme):
        monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: scheme)
        QApplication.styleHints().colorSchemeChanged.emit(scheme)
        return QApplication.palette().window().color().lightness() < 128

    theme.choose("system")
    assert system_turns(Qt.ColorScheme.Dark)
    assert not system_turns(Qt.ColorScheme.Light)
    theme.choose("light")
    assert not system_turns(Qt.ColorScheme.Dark)


def test_a_paused_run_without_limits_does_not_look_busy(window, user):
    window.open_example("xor")
    user.press("F7")
    user.wait_for(window.front)
    assert window.front.runner.phase is Phase.PAUSED
    assert not window.status.findChild(QProgressBar).isVisible()


def test_no_menu_starts_empty_since_macos_would_hide_it(window):
    assert [menu.title() for menu in window.menuBar().findChildren(QMenu) if menu.isEmpty()] == []


def test_files_from_the_finder_are_asked_for_together():
    program = """
from PySide6.QtGui import QFileOpenEvent
from gaapp.gui.application import Application
application = Application()
application.files_asked.connect(lambda: print(*application.take_files()))
for name in ("low.txt", "high.txt"):
    application.sendEvent(application, QFileOpenEvent(name))
application.processEvents()
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True, text=True).stdout
    assert printed.strip() == "low.txt high.txt"
