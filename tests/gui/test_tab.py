"""The shared run controls, on a search that only counts."""

import threading
from dataclasses import dataclass

import pytest
from PySide6.QtCore import QThread

from gaapp.errors import InputError
from gaapp.evolution.census import Counted
from gaapp.evolution.run import Run, Stop
from gaapp.gui.drawing import DrawingPanel
from gaapp.gui.pace import FULL_SPEED, automatic_time
from gaapp.gui.runner import Phase
from gaapp.gui.status_bar import status_text
from gaapp.gui.tab import Tab
from gaapp.gui.threads import Task, threads
from gaapp.gui.widgets.layout import Card
from gaapp.gui.widgets.plot import Plot
from gaapp.gui.widgets.settings_form import SettingsForm
from gaapp.settings.search import SearchSettings


@dataclass(frozen=True)
class Count(Counted):
    generation: int


class Counting:
    def step(self, state, rng, checkpoint):
        self.thread = QThread.currentThread()
        return (state or 0) + 1

    def snapshot(self, state):
        return Count(state)

    def finished(self, state, since):
        return None


class CountingTab(Tab):
    def __init__(self):
        super().__init__()
        self.form = SettingsForm(SearchSettings.of(generations=40), self)
        self.form.changed.connect(self.edited)
        self.plot = Plot("Count")
        self.line = self.plot.line("count", 0, remembered=True)
        self.before_building = lambda: None
        self.drawing = DrawingPanel(None, False, lambda: None, lambda: None)
        self.arrange([Card("Count", self.form.section(self.form.remaining()))], self.plot)

    def prepare(self):
        settings, before = self.form.checked(), self.before_building

        def build():
            before()
            run = Run(Counting(), settings, history_capacity=100)
            run.settings, run.pairs = settings, None
            return run

        return build

    def is_current(self, run):
        return run.settings == self.form.settings

    def show_run(self, run):
        self.shown = None

    def show_progress(self, progress):
        generations = [snapshot.generation for snapshot in progress.history.snapshots]
        self.line.set(generations, generations)

    def show_generation(self, snapshot):
        self.shown = snapshot.generation


@pytest.fixture
def tab(user):
    tab = user.show(CountingTab())
    tab.controls.pace.setCurrentText("Full speed")
    return tab


def run_endlessly(tab, user):
    tab.form.change(generations=None)
    tab.controls.pace.setCurrentText("100 a second")
    user.press("F5")
    user.wait_until(lambda: tab.snapshot and tab.snapshot.generation > 2)


def enabled(tab):
    return {action.text() for action in tab.controls.actions() if action.isEnabled()}


def test_a_run_goes_to_its_limit_on_another_thread_and_continues_as_far_again(tab, user):
    assert enabled(tab) == {"Start", "Step"}
    user.press("F5")
    user.wait_for(tab)
    assert tab.shown == 40
    assert tab.runner.run.search.thread is not tab.thread()
    assert status_text(tab.runner.phase, tab.runner.progress).endswith("the generation limit was reached")
    assert enabled(tab) == {"Start", "Step", "Continue"}
    user.press("F9")
    user.wait_for(tab)
    assert tab.shown == 80


def test_pause_holds_step_breeds_one_and_stop_keeps_the_last(tab, user, qtbot):
    run_endlessly(tab, user)
    assert enabled(tab) == {"Pause", "Step", "Stop"}
    user.press("F6")
    user.wait_for(tab)
    held = tab.shown
    qtbot.wait(60)
    assert tab.runner.run.progress.generation == held
    user.press("F7")
    user.wait_until(lambda: tab.shown == held + 1 and tab.runner.phase is Phase.PAUSED)
    user.press("F8")
    user.wait_until(lambda: tab.runner.phase is Phase.ENDED)
    assert (tab.runner.progress.stop, tab.shown) == (Stop.USER, held + 1)


def test_step_begins_a_run_paused(tab, user):
    user.press("F7")
    user.wait_for(tab)
    assert (tab.runner.phase, tab.shown) == (Phase.PAUSED, 1)


def test_closing_in_mid_run_ends_the_thread(tab, user):
    run_endlessly(tab, user)
    tab.close()
    assert threads.wait(10_000)


def test_a_run_stopped_while_it_is_built_is_never_shown(tab, user, qtbot):
    built = threading.Event()
    tab.before_building = built.wait
    user.press("F5")
    user.press("F8")
    assert tab.runner.phase is Phase.IDLE
    built.set()
    assert threads.wait(10_000)
    qtbot.wait(50)
    assert tab.runner.run is None


def test_a_problem_on_the_worker_is_shown_in_place(tab, user):
    def refuse():
        raise InputError("one class only")

    tab.before_building = refuse
    user.press("F5")
    user.wait_for(tab)
    assert tab.message.text == "One class only."
    assert "Start" in enabled(tab)


def test_the_history_is_thinned_and_the_slider_shows_earlier_generations(tab, user):
    tab.form.change(generations=1000)
    user.press("F5")
    user.wait_for(tab)
    assert tab.controls.history.maximum() <= 100
    tab.controls.history.setFocus()
    user.press("Home")
    assert tab.shown == 1
    user.press("F9")
    user.wait_for(tab)
    assert (tab.shown, tab.runner.progress.generation) == (1, 2000)
    user.press("End")
    assert tab.shown == 2000


def test_an_edit_marks_the_result_out_of_date_until_it_is_taken_back(tab, user):
    user.press("F5")
    user.wait_for(tab)
    user.fill(tab.form.fields["seed"], "5")
    assert tab.out_of_date
    assert "Continue" not in enabled(tab)
    user.fill(tab.form.fields["seed"], "0")
    assert not tab.out_of_date


def test_the_last_three_runs_stay_on_the_plot(tab, user):
    for generations in range(1, 6):
        tab.form.change(generations=generations)
        user.press("F5")
        user.wait_for(tab)
    assert [len(run[0].x) for run in tab.plot.earlier_runs] == [2, 3, 4]


def test_the_pace_holds_a_run_back_without_using_up_its_time(tab, user, qtbot):
    tab.form.change(generations=None, seconds=0.1)
    tab.controls.pace.setCurrentText("1 a second")
    user.press("F5")
    user.wait_until(lambda: tab.snapshot and tab.snapshot.generation == 2)
    assert tab.runner.progress.stop is None
    tab.runner.set_pace(FULL_SPEED)
    user.wait_for(tab)
    assert tab.runner.progress.stop is Stop.SECONDS


@pytest.mark.parametrize("limit", [5, 200, 10**9])
def test_the_automatic_pace_spreads_any_run_over_the_same_few_seconds(limit):
    assert automatic_time(limit, limit) == pytest.approx(4)
    assert 0 < automatic_time(1, limit) < automatic_time(2, limit) < 4


def test_a_cancelled_task_stops_at_its_next_report_and_delivers_nothing(tab, user, qtbot):
    def work(report):
        while True:
            report(0.25)
            threading.Event().wait(0.002)

    delivered, task = [], Task(tab)
    task.start(work, delivered.append)
    user.wait_until(lambda: task.share == 0.25)
    task.start(lambda _: "second", delivered.append)
    user.wait_until(lambda: not task.busy)
    assert threads.wait(10_000)
    assert delivered == ["second"]
