"""The Search card: the settings, and the user's own guess with its score."""

from PySide6.QtCore import Signal

from gaapp.errors import InputError
from gaapp.formula.pairs import Pairs
from gaapp.gui.formula_tab.candidates import error_text
from gaapp.gui.formula_tab.state import Answer, answer_for_guess
from gaapp.gui.threads import Task
from gaapp.gui.widgets.layout import Card
from gaapp.gui.widgets.settings_form import SettingsForm
from gaapp.settings.formula import FormulaSettings

_FIRST = ("method", "arithmetic", "operators", "population", "seconds", "seed", "guess")


class SearchCard(Card):
    guess_scored = Signal()

    def __init__(self) -> None:
        super().__init__("Search")
        self.form = SettingsForm(FormulaSettings.of(), self)
        others = [name for name in self.form.remaining() if name not in _FIRST]
        self.body.addWidget(self.form.section([*_FIRST, *others], rare=others))
        self.guess: Answer | None = None
        self._scoring = Task(self)
        self._scoring.failed.connect(self._show_fault)

    def score_guess(self, pairs: Pairs | None) -> None:
        settings = self.form.settings
        self._scoring.cancel()
        if settings.guess and pairs is not None:
            self._scoring.start(lambda _: answer_for_guess(pairs, settings), self._show_score)
        else:
            self._show_score(None)

    def _show_score(self, guess: Answer | None) -> None:
        self.guess, score = guess, ""
        if guess:
            found = guess.found
            score = (
                f"Hits {found.hits:,} of {found.pair_count:,}  ·  error {error_text(found.error)}  ·  size {found.size}"
            )
        self.form.remark("guess", score)
        self.guess_scored.emit()

    def _show_fault(self, error: InputError) -> None:
        self._show_score(None)
        self.form.remark(error.field or "guess", error)
