"""The line above an example's results: what to watch for, and the setting that it is about."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from gaapp.assets.examples import Example
from gaapp.gui.run_controls import RunControls
from gaapp.gui.widgets.basics import button, label
from gaapp.gui.widgets.message import Message
from gaapp.gui.widgets.settings_form import SettingsForm
from gaapp.settings.words import value_words

_USUAL_PACE = "Automatic"


class Lesson(Message):
    """Each value of the example's setting has a button that runs it, so that a presentation needs no forms."""

    def __init__(self, form: SettingsForm, controls: RunControls, start: Callable[[], object]) -> None:
        super().__init__(closable=True)
        self._form, self._controls, self._start = form, controls, start
        self._pace = self._setting = ""
        self.values: dict[str, QPushButton] = {}
        form.changed.connect(self._mark_value)

    @property
    def is_about_a_setting(self) -> bool:
        """Such a lesson can be given on any data."""
        return bool(self._setting)

    def begin(self, example: Example, experiment: Callable[[], object]) -> None:
        self.end()
        if self._controls.pace.currentText() == _USUAL_PACE:
            self._pace = example.pace
            self._controls.pace.setCurrentText(example.pace)
        self.show_note(example.watch, {"Experiment": experiment} if example.experiment else None)
        if example.experiment and example.experiment[0] in self._form.fields:
            self._setting, values = example.experiment
            name = self._form.settings.described()[self._setting].about.label
            for value in map(str, values):
                self.values[value] = button(value, partial(self._run, value), f"Run with {name.lower()} {value}.")
                self.values[value].setCheckable(True)
            self.add_widgets([label(name, "heading"), *self.values.values()])
            self._mark_value()

    def end(self) -> None:
        """An example's pace goes with it, but one that the user chose stays."""
        self.clear()
        if self._controls.pace.currentText() == self._pace:
            self._controls.pace.setCurrentText(_USUAL_PACE)
        self._pace = ""

    def clear(self) -> None:
        super().clear()
        self._setting, self.values = "", {}

    def _run(self, value: str) -> None:
        self._form.change(**{self._setting: value})
        self._start()

    def _mark_value(self) -> None:
        settings = self._form.settings
        for value, chip in self.values.items():
            chip.setChecked(value == value_words(settings.described()[self._setting], getattr(settings, self._setting)))
