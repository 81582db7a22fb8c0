"""A form made from the definitions of the settings."""

from collections.abc import Container, Iterable
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from gaapp.errors import InputError
from gaapp.gui.widgets.basics import label, restyle
from gaapp.gui.widgets.fields import ChipsField, Field, field_for
from gaapp.gui.widgets.layout import Fold, column, titled
from gaapp.gui.widgets.message import sentence
from gaapp.settings.base import Setting, Settings


class SettingsForm(QObject):
    """A form of settings.

    `settings` are the last that were valid. What cannot be used stays in its field, with the reason below it.
    """

    changed = Signal()

    def __init__(self, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.settings: Any = settings
        self.fields: dict[str, Field] = {}
        self.problems: dict[str, InputError] = {}
        self._described = settings.described()
        self._rows: dict[str, tuple[QWidget, QLabel]] = {}  # the whole, and its remark
        self._folds: dict[Fold, list[str]] = {}
        self._refused: dict[str, Any] = {}
        self._remarks: dict[str, str] = {}
        self._left_out: tuple[str, ...] = ()

    def section(
        self,
        names: Iterable[str],
        editors: dict[str, Any] | None = None,
        rare: Container[str] = (),
        wide: bool = False,
        more: str = "More settings",
    ) -> QWidget:
        """Fields for these settings, with the rare ones and those in `rare` folded away under `more`.

        `wide` ones are below their titles. An editor of one's own has `edited`, `value()` and `set_value(value)`.
        """
        settings = [self._described[name] for name in names]
        hidden = [setting for setting in settings if setting.about.rare or setting.name in rare]
        lines = [self._add_row(setting, editors, wide) for setting in settings if setting not in hidden]
        if hidden:
            fold = Fold(more, column(*(self._add_row(setting, editors) for setting in hidden), spacing=4))
            self._folds[fold] = [setting.name for setting in hidden]
            lines.append(fold)
        section = column(*lines, spacing=4)
        self._mirror()
        return section

    def remaining(self) -> list[str]:
        """The settings that have no field yet."""
        return [name for name in self._described if name not in self.fields]

    def checked(self) -> Any:
        """The settings, unless a field holds something that cannot be used."""
        for name in self._refused:
            raise self.problems[name]
        return self.settings

    def set_settings(self, settings: Settings) -> None:
        self.settings, self._refused, self.problems = settings, {}, {}
        self._mirror()
        self.changed.emit()

    def change(self, **values: Any) -> None:
        self._take(values)
        self._mirror()
        self.changed.emit()

    def leave_out(self, names: tuple[str, ...]) -> None:
        """Hide these settings, which go back to their defaults, and show any that were left out before."""
        if names != self._left_out:
            self._left_out = names
            kept = {name: value for name, value in self.settings.differences().items() if name not in names}
            self.settings = self.settings.of(**kept)
            self.change()

    def remark(self, name: str, remark: str | InputError) -> None:
        """Say something below a field without taking the focus, as while it is typed in."""
        if isinstance(remark, InputError):
            self.problems[name] = remark
        else:
            self.problems.pop(name, None)
            self._remarks[name] = remark
        self._show_rows()

    def show_problem(self, error: InputError) -> bool:
        """Whether the problem belongs to one of the fields."""
        name = next((name for name, problem in self.problems.items() if problem is error), error.field)
        if name not in self._rows or not self._in_use(name):
            return False
        self.problems[name] = error
        self._show_rows()
        self.fields[name].setFocus()
        holder = self.fields[name].parentWidget()
        while holder and not isinstance(holder, QScrollArea):
            holder = holder.parentWidget()
        if isinstance(holder, QScrollArea):
            holder.ensureWidgetVisible(self.fields[name], 0, 80)
        return True

    def _add_row(self, setting: Setting, editors: dict[str, Any] | None, wide: bool = False) -> QWidget:
        field, remark = (editors or {}).get(setting.name) or field_for(setting), label(wrap=True)
        line = titled(setting.about.label, field, setting.about.help, below=wide or isinstance(field, ChipsField))
        whole = column(line, remark, spacing=3)
        field.setObjectName(setting.name)
        field.edited.connect(self._field_edited)
        self.fields[setting.name], self._rows[setting.name] = field, (whole, remark)
        return whole

    def _field_edited(self) -> None:
        name = self.sender().objectName()
        self._take({name: self.fields[name].value()})
        self._mirror(typing_in=name)
        self.changed.emit()

    def _take(self, values: dict[str, Any]) -> None:
        """Apply new values. Values refused before are tried again, since one setting can make room for another."""
        trying = {name: value for name, value in self._refused.items() if name not in values} | values
        self._refused, self.problems = {}, {}
        while trying:
            try:
                self.settings = self.settings.changed(**trying)
                break
            except InputError as error:
                name = error.field if error.field in trying else list(trying)[-1]
                self._refused[name], self.problems[name] = trying.pop(name), error
        for name in [name for name in self._refused if not self._in_use(name)]:
            del self._refused[name], self.problems[name]

    def _in_use(self, name: str) -> bool:
        return name not in self._left_out and self._described[name].used_by(getattr(self.settings, "method", ""))

    def _mirror(self, typing_in: str = "") -> None:
        for name, field in self.fields.items():
            if name != typing_in and name not in self._refused:
                with QSignalBlocker(field):
                    field.set_value(getattr(self.settings, name))
        self._show_rows()

    def _show_rows(self) -> None:
        for name, (whole, remark) in self._rows.items():
            error = self.problems.get(name)
            whole.setVisible(self._in_use(name))
            remark.setText(_beside_field(error, name) if error else self._remarks.get(name, ""))
            remark.setVisible(bool(remark.text()))
            restyle(remark, "role", "problem" if error else "muted")
            restyle(self.fields[name], "faulty", error is not None)
        for fold, names in self._folds.items():
            fold.setVisible(any(map(self._in_use, names)))
            if self.problems.keys() & names:
                fold.toggle.setChecked(True)


def _beside_field(error: InputError, name: str) -> str:
    return sentence(InputError(error.cause, remedy=error.remedy) if error.place == name else error)
