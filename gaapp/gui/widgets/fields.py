"""The editor for each kind of setting."""

import re
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from gaapp.gui.widgets.basics import Choice, button
from gaapp.settings.base import Setting

_GROUPED = re.compile(r"[1-9]\d{0,2}([, ]\d{3})+")


def number_text(typed: str) -> str:
    """A number as Python reads it, from one that may have grouped thousands or a decimal comma."""
    return re.sub("[, ]", "", typed) if _GROUPED.fullmatch(typed) else typed.replace(",", ".").replace("−", "-")


class TextField(QLineEdit):
    """A field that gives what was typed, for the settings to check."""

    edited = Signal()

    def __init__(self, setting: Setting) -> None:
        super().__init__(placeholderText=setting.about.unset if setting.optional else "")
        self._setting = setting
        self.textEdited.connect(self.edited)

    def value(self) -> Any:
        setting, text = self._setting, self.text().strip()
        if not text and setting.optional:
            return None
        if setting.many:
            return tuple(re.findall(r"[^\s,;]+", text))
        return number_text(text) if setting.kind in (int, float) else text

    def set_value(self, value: Any) -> None:
        values = value if isinstance(value, tuple) else () if value is None else (value,)
        digits = 4 if value == self._setting.default else 15  # a default such as 2/11 counts in full until it is edited
        self.setText(" ".join(f"{item:.{digits}g}" if isinstance(item, float) else str(item) for item in values))
        if not self.hasFocus():
            self.setCursorPosition(0)  # a long text shows its start


class ChoiceField(Choice):
    edited = Signal()

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self._values = [None] * setting.optional + list(setting.choices or (True, False))
        words = {"None": setting.about.unset, "True": "on", "False": "off"}
        self.addItems([words.get(str(value), str(value).replace("_", " ")) for value in self._values])
        self.currentIndexChanged.connect(self.edited)

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value))


class SwitchField(QCheckBox):
    edited = Signal()

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.toggled.connect(self.edited)

    def value(self) -> Any:
        return self.isChecked()

    def set_value(self, value: Any) -> None:
        self.setChecked(value)


class ChipsField(QWidget):
    """Any number of the choices. Where the setting may be unset, that shows as all of them."""

    edited = Signal()
    _LETTERS_A_ROW = 42
    _FEW_CHOICES = 16  # among more, the long ones take several columns

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self._optional = setting.optional
        self.chips = {choice: button(str(choice).replace("_", " "), role="chip") for choice in setting.choices}
        lengths = sorted(2 + len(str(choice)) for choice in setting.choices)
        width = lengths[-1] if len(lengths) <= self._FEW_CHOICES else lengths[len(lengths) // 2]
        across = max(self._LETTERS_A_ROW // width, 2)
        across = 2 if len(self.chips) == 4 and across == 3 else across
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        place = 0
        for chip in self.chips.values():
            span = min(-(-(2 + len(chip.text())) // width), across)
            place += -place % across if place % across + span > across else 0
            chip.setCheckable(True)
            chip.toggled.connect(self.edited)
            grid.addWidget(chip, *divmod(place, across), 1, span)
            place += span

    def value(self) -> Any:
        chosen = tuple(choice for choice, chip in self.chips.items() if chip.isChecked())
        return None if self._optional and len(chosen) == len(self.chips) else chosen

    def set_value(self, value: Any) -> None:
        for choice, chip in self.chips.items():
            chip.setChecked(value is None or choice in value)


Field = TextField | ChoiceField | SwitchField | ChipsField


def field_for(setting: Setting) -> Field:
    if setting.choices:
        return ChipsField(setting) if setting.many else ChoiceField(setting)
    if setting.kind is bool:
        return ChoiceField(setting) if setting.optional else SwitchField(setting)
    return TextField(setting)
