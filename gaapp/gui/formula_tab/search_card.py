"""The Search card: the settings, and the user's own guess with its score."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from gaapp.api.formula import MODELS
from gaapp.errors import InputError
from gaapp.formula.measured.laws import suited_text
from gaapp.formula.measured.wording import r2_text
from gaapp.formula.pairs import Pairs
from gaapp.gui.formula_tab.candidates import error_text
from gaapp.gui.formula_tab.state import Answer, answer_for_guess
from gaapp.gui.threads import Task
from gaapp.gui.widgets.basics import Choice, button, describe
from gaapp.gui.widgets.layout import Card, row
from gaapp.gui.widgets.settings_form import SettingsForm
from gaapp.settings.formula import FormulaSettings

_FIRST = ("method", "arithmetic", "population", "seconds", "seed")
_SHORTCUTS = FormulaSettings.described()["shortcuts"]


class SearchCard(Card):
    guess_scored = Signal()
    fit_wanted = Signal()

    def __init__(self) -> None:
        super().__init__("Search")
        self.form = SettingsForm(FormulaSettings.of(), self)
        others = [name for name in self.form.remaining() if name not in (*_FIRST, "guess", "shortcuts", "operators")]
        purpose = "Put one of the usual models in your guess. Its constants are fitted at once."
        self.models = Choice("Usual models", purpose)
        self.models.setPlaceholderText("Usual models")
        self.models.offer([model.title for model in MODELS.values()], -1)
        self.models.activated.connect(self._take_model)
        self.only_fit = button(
            "Fit only", self.fit_wanted.emit, "Make your guess the answer, with no search for others."
        )
        self.body.addWidget(self.form.section(["guess"], wide=True))
        self.body.addLayout(row(self.models, self.only_fit, stretch=(1,)))
        self.body.addWidget(self.form.section(_FIRST))
        self.body.addWidget(self.form.section(["operators"], rare=["operators"], more="Choose the operators"))
        self.body.addWidget(self.form.section(others, rare=others))
        self.shortcuts = QCheckBox("Algebra shortcuts")  # the tab puts it where it is always in sight
        describe(self.shortcuts, self.shortcuts.text(), _SHORTCUTS.about.help)
        self.shortcuts.setChecked(self.form.settings.shortcuts)
        self.shortcuts.clicked.connect(lambda on: self.form.change(shortcuts=on))
        self.form.changed.connect(self._show_shortcuts)
        self._pairs: Pairs | None = None
        self.guess: Answer | None = None
        self._scoring = Task(self)
        self._scoring.failed.connect(self._show_fault)

    def score_guess(self, pairs: Pairs | None) -> None:
        settings = self.form.settings
        self._pairs = pairs
        self.only_fit.setEnabled(bool(settings.guess))
        self._scoring.cancel()
        if settings.guess and pairs is not None:
            self._scoring.start(lambda _: answer_for_guess(pairs, settings), self._show_score)
        else:
            self._show_score(None)

    def _show_shortcuts(self) -> None:
        is_used = _SHORTCUTS.used_by(self.form.settings.method)
        self.shortcuts.setChecked(self.form.settings.shortcuts and is_used)
        self.shortcuts.setEnabled(is_used)

    def _take_model(self, place: int) -> None:
        """For the first input, if there are several."""
        name, inputs = (self._pairs.names[0], self._pairs.inputs[:, 0]) if self._pairs else ("x", np.zeros(1))
        self.models.setCurrentIndex(-1)
        self.form.change(guess=suited_text(list(MODELS.values())[place], name, inputs))

    def _show_score(self, guess: Answer | None) -> None:
        self.guess, score = guess, ""
        if guess:
            found = guess.found
            score = f"Hits {found.hits:,} of {found.pair_count:,}  ·  error {error_text(found.error)}"
            if found.is_measured:
                score = f"R² {r2_text(found.r2)}  ·  typical error {error_text(found.typical_error or 0)}"
            score += f"  ·  size {found.size}"
        self.form.remark("guess", score)
        self.guess_scored.emit()

    def _show_fault(self, error: InputError) -> None:
        self._show_score(None)
        self.form.remark(error.field or "guess", error)
