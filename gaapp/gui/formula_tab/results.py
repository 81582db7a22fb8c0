"""The right side of the Formula tab: the answer beside the population, and the pages of its evolution."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gaapp.evolution.census import Individual
from gaapp.formula.judging.scores import score_formula
from gaapp.formula.snapshot import Candidate, FormulaSnapshot
from gaapp.gui.calculation import Calculation
from gaapp.gui.formula_tab.answer_card import AnswerCard
from gaapp.gui.formula_tab.candidates import CandidateTable
from gaapp.gui.formula_tab.fit_views import FitViews
from gaapp.gui.formula_tab.plots import ErrorPlot
from gaapp.gui.formula_tab.species import Formulas
from gaapp.gui.formula_tab.state import Answer, FormulaTabState, answer_for
from gaapp.gui.formula_tab.tree_view import TreeView
from gaapp.gui.run_controls import generation_words
from gaapp.gui.runner import Phase, Runner
from gaapp.gui.watching.scene import Scene
from gaapp.gui.watching.views import EvolutionViews
from gaapp.gui.widgets.layout import Pages, Views, column, row, split

_REST_SECONDS = 0.15  # judging and typesetting more often would slow a run
_WAITING = "Press Start, and the best formula so far appears here."
_PREPARING = "Preparing the search. The first one on a computer has to be compiled, which takes a while."


class FormulaResults(QWidget):
    answer_changed = Signal()

    def __init__(self, state: FormulaTabState, runner: Runner) -> None:
        super().__init__()
        self._state, self._runner = state, runner
        self._snapshot: FormulaSnapshot | None = None
        self._species: Formulas | None = None
        self._judging = Calculation(self, self.show_answer, lambda: runner.phase is Phase.RUNNING, _REST_SECONDS)
        runner.phase_changed.connect(self._judge)
        runner.phase_changed.connect(self._show_card)
        runner.phase_changed.connect(self.show_evolution)

        self.answer = AnswerCard()
        self.leaders = CandidateTable("Leading candidates", "The leading formulas of each generation appear here.")
        self.by_size = CandidateTable("Best of each size", "The best formula of each size appears here.")
        for table in (self.leaders, self.by_size):
            table.chosen.connect(self._choose)
        self.views, self.errors = FitViews(), ErrorPlot()
        self.curves = self.views.curves
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self.evolution = evolution = EvolutionViews(self, TreeView, "size")
        evolution.picked.connect(self._pick)
        evolution.population.wall.is_titled = False
        lists = {"Candidates": self.leaders, "Best of each size": self.by_size}
        self._population = Views({"Population": evolution.population, **lists})
        self._beside_wall = QVBoxLayout(beside_wall := QWidget())
        self._beside_wall.setContentsMargins(0, 0, 0, 0)
        self._beside_wall.addWidget(self.views, 1)
        below = split("plots", across, {self._population: 1, beside_wall: 1})
        self._overview = split("answer", down, {self.answer: 1, below: 2})
        self._usual_layout = self._overview.saveState()
        progress = row(self.errors, *evolution.fronts, stretch=(1, 1)), evolution.diversity
        pages = {
            "Overview": self._overview,
            "Ancestry": column(evolution.ancestry, margins=(4, 8, 4, 2)),
            "Breeding": evolution.family,
            "Progress": column(*progress, stretch=(1, 1), margins=(4, 8, 4, 2)),
        }
        card = Pages({title: {title: page} for title, page in pages.items()})
        self.pages, self.bring_forward = card.pages, card.bring_forward
        column(card, on=self)

    def present(self, on: bool) -> None:
        """With large text, the wall needs the page's whole height, and the answer goes beside it."""
        self.answer.narrow(on)
        if on:
            self._usual_layout = self._overview.saveState()
            self._beside_wall.insertWidget(0, self.answer)
        elif self._overview.indexOf(self.answer) < 0:
            self._overview.insertWidget(0, self.answer)
            self._overview.restoreState(self._usual_layout)

    def clear(self) -> None:
        self._judging.forget()
        self._snapshot = self._state.chosen = self._state.picked = None
        self._species = Formulas(self._runner.run) if self._runner.run else None
        self.show_evolution()
        self._show_tables()
        self.errors.clear()
        self.show_answer(None)

    def show_generation(self, snapshot: FormulaSnapshot) -> None:
        self._snapshot = snapshot
        self.errors.shown.setValue(snapshot.generations_bred)
        self.errors.shown.setVisible(not self._is_latest)
        self._show_tables()
        self._judge()
        self._show_card()
        self.show_evolution()

    def show_evolution(self) -> None:
        progress, picked = self._runner.progress, self._state.picked
        snapshots = progress.history.snapshots if progress and self._snapshot else ()
        running = self._runner.phase is Phase.RUNNING
        self.evolution.show_scene(Scene(self._species, snapshots, self._snapshot, running, picked))

    def show_answer(self, answer: Answer | None) -> None:
        self._state.answer = answer
        self._show_card()
        self.views.show_answer(answer, self._state.answer_holds)
        self._show_tables()
        self.answer_changed.emit()

    def show_pairs(self) -> None:
        if self._state.pairs is not None or not len(self._state.sheet):  # a half-typed row does not blank the plot
            self.views.show_pairs(self._state.pairs)
        self.show_answer(self._state.answer)

    @property
    def _is_latest(self) -> bool:
        progress = self._runner.progress
        return not (progress and self._snapshot) or self._snapshot.generation == progress.generation

    def _pick(self, one: Individual) -> None:
        if (snapshot := self._snapshot) and (run := self._runner.run):
            if snapshot.census and one.id == snapshot.census.winner:
                self._choose(snapshot.best)
            else:
                self._choose(score_formula(one.genome, run.complete_pairs), one.id)

    def _choose(self, candidate: Candidate, id: int | None = None) -> None:
        if self._snapshot:
            self._state.picked = id
            self._state.chosen = None if candidate == self._snapshot.best else candidate
            self.show_evolution()
            self._show_tables()
            self._judge()

    def _show_tables(self) -> None:
        snapshot = self._snapshot
        selected = self._state.candidate_in(snapshot) if snapshot else None
        is_measured = self._state.answer is not None and self._state.answer.found.is_measured
        self.leaders.show_candidates(snapshot.leaders if snapshot else (), selected, is_measured)
        self.by_size.show_candidates(snapshot.by_size if snapshot else (), selected, is_measured)

    def _judge(self) -> None:
        if (snapshot := self._snapshot) and (run := self._runner.run):
            candidate = self._state.candidate_in(snapshot)
            subject = (candidate, snapshot.leaders, snapshot.by_size)
            self._judging.request(subject, lambda _: answer_for(candidate, snapshot, run))

    def _show_card(self) -> None:
        answer = self._state.answer
        withdrawn = answer is not None and answer.pairs is not None and not self._state.answer_holds
        is_final = self._runner.phase is not Phase.RUNNING and self._is_latest and self._state.chosen is None
        self.answer.show_answer(answer, self._caption(), withdrawn, is_final)
        self.answer.offer(self._state.question if self._state.answer_holds else "")
        is_own_fit = answer is not None and answer.found.is_measured and self._runner.run is None
        self._population.setVisible(not is_own_fit)  # it is empty, and the curve needs the room

    def _caption(self) -> str:
        if self._state.answer is None:
            return _PREPARING if self._runner.phase is Phase.PREPARING else "" if self._snapshot else _WAITING
        if self._snapshot is None:
            return "as it was saved" if self._state.answer.pairs is None else "your guess"
        if self._state.candidate_in(self._snapshot) != self._snapshot.best:
            return "the candidate that you chose"
        if self._is_latest:
            return "the best found"
        return f"the best of {'generation ' * bool(self._snapshot.generations_bred)}{generation_words(self._snapshot)}"
