"""The controls for how files are read. Each shows what was worked out until the user chooses otherwise."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from gaapp.api.loading import Loaded
from gaapp.data.table import Source
from gaapp.gui.widgets.basics import Choice, restyle
from gaapp.gui.widgets.layout import column, titled
from gaapp.settings.reading import SEPARATORS, ReadSettings

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gbk", "big5", "shift_jis", "euc-kr")
_WORDS = {".": "point", ",": "comma", 0: "none"}


class ReadingForm(QWidget):
    chosen = Signal(str, object)  # a setting's name and its value

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        about = {name: ReadSettings.described()[name].about for name in names}
        self.fields: dict[str, Any] = {name: self._field(name) for name in names}
        self._lines = {name: titled(about[name].label, self.fields[name], about[name].help) for name in names}
        self._values: dict[str, Sequence[Any]] = {}
        column(*self._lines.values(), spacing=4, on=self)

    def offer(self, name: str, values: Sequence[Any], current: Any, found: Any = None) -> None:
        """With no values, the row is hidden. None among them stands for what was `found`."""
        field, self._values[name] = self.fields[name], values
        self._lines[name].setVisible(bool(values))
        automatic = "automatic" if found is None else f"{_WORDS.get(found, found)} (auto)"
        texts = [automatic if value is None else str(value) for value in values]
        if name in ("decimal", "header_row"):
            texts = [_WORDS.get(value, text) for value, text in zip(values, texts, strict=True)]
        field.offer(texts, values.index(current) if current in values else -1)

    def show_reading(self, loaded: Loaded) -> None:
        """Show the controls that the format has, or all of them where reading failed."""
        reading = loaded.origin.reading
        unread = Source("", "workbook" if loaded.sheets else "text table")
        source = loaded.draft.table.sources[0] if loaded.draft else unread
        from_files, is_text = bool(loaded.origin.paths), source.format == "text table"
        is_table = is_text or source.format == "workbook"
        choices = {
            "separator": SEPARATORS if is_text else (),
            "decimal": (".", ",") if is_table else (),
            "header_row": range(51) if is_table else (),
            "sheet": loaded.sheets or source.sheets,
            "encoding": _ENCODINGS if source.format != "workbook" else (),
        }
        for name, values in choices.items():
            current = getattr(reading, name)
            offered = list(dict.fromkeys([None, *values, current])) if values and from_files else []
            self.offer(name, offered, current, getattr(source, name) if current is None else None)
        self.fields["missing"].setText(" ".join(reading.missing))

    def mark_faulty(self, name: str | None) -> None:
        for own, field in self.fields.items():
            restyle(field, "faulty", own == name)

    def _field(self, name: str) -> QWidget:
        if name == "missing":
            words = QLineEdit(placeholderText="such as -999")
            words.editingFinished.connect(self._take_missing)
            return words
        choice = Choice()
        choice.activated.connect(lambda index: self.chosen.emit(name, self._values[name][index]))
        return choice

    def _take_missing(self) -> None:
        if (words := self.fields["missing"]).isModified():
            words.setModified(False)
            self.chosen.emit("missing", [word.strip(",;") for word in words.text().split()])
