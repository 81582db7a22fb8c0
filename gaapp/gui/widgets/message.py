"""Messages and progress, shown in place. Each takes no room while it has nothing to say."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QProgressBar, QSizePolicy, QWidget

from gaapp.errors import InputError
from gaapp.gui.theme import theme
from gaapp.gui.threads import Task
from gaapp.gui.widgets.basics import Paragraph, button, label, restyle
from gaapp.gui.widgets.icons import icon
from gaapp.gui.widgets.layout import column, refill, row

Actions = dict[str, Callable[[], object]]
"""Buttons beside a message, by their text."""

_KEYWORD = re.compile(r"(?<!\S)[a-z]+(?:_[a-z]+)+(?=[,.:]?(?:\s|$))")  # a user's names are in quotes
_COLOURS = {"note": "accent", "success": "success", "warning": "warning", "problem": "danger"}


class Message(QFrame):
    def __init__(self, closable: bool = False, narrow: bool = False) -> None:
        """A `narrow` one has its buttons under its words."""
        super().__init__()
        self.setObjectName("message")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.kind = "note"
        self._sign = QLabel()
        self._words = Paragraph()
        self._buttons = QHBoxLayout()
        self._close = button("", self.clear, role="quiet")
        self._close.setAccessibleName("Dismiss")
        line = row(self._sign, self._words, *[self._buttons] * (not narrow), self._close, stretch=(0, 1))
        column(line, *[self._buttons] * narrow, margins=(9, 6, 7, 6), on=self)
        self._close.setVisible(closable)
        theme.changed.connect(self._draw_icons)
        self.hide()

    @property
    def text(self) -> str:
        return self._words.text()

    def show_note(self, text: str, actions: Actions | None = None) -> None:
        self.say("note", text, actions)

    def show_warning(self, text: str, actions: Actions | None = None) -> None:
        self.say("warning", text, actions)

    def show_problem(self, problem: InputError | str, actions: Actions | None = None) -> None:
        self.say("problem", problem if isinstance(problem, str) else sentence(problem), actions)

    def clear(self) -> None:
        self._words.clear()
        refill(self._buttons, [])
        self.hide()

    def say(self, kind: str, text: str, actions: Actions | None = None) -> None:
        """Show a note, success, warning or problem. With no text, the message is hidden."""
        if kind != self.kind or self._sign.pixmap().isNull():
            self.kind = kind
            restyle(self, "kind", kind)
            self._draw_icons()
        self._words.setText(text)
        refill(self._buttons, [button(title, action) for title, action in (actions or {}).items()])
        self.setVisible(bool(text))

    def add_widgets(self, widgets: Sequence[QWidget]) -> None:
        """Before its buttons, until it says something else."""
        for place, widget in enumerate(widgets):
            self._buttons.insertWidget(place, widget)

    def _draw_icons(self) -> None:
        self._sign.setPixmap(icon(self.kind, theme.colour(_COLOURS[self.kind]).name()).pixmap(16))
        self._close.setIcon(icon("close", theme.colours.muted))


def sentence(error: InputError) -> str:
    """The error, with settings under their labels. A place may be a file's name, whose case must stay."""
    from gaapp.settings.words import labels  # too slow to load before the window shows

    def labelled(text: str) -> str:
        return _KEYWORD.sub(lambda word: f"“{labels()[word[0]]}”" if word[0] in labels() else word[0], text)

    place = labels().get(error.place, error.place)
    text = str(InputError(labelled(error.cause), place, labelled(error.remedy)))
    return text if place else text[:1].upper() + text[1:]


class TaskBar(QFrame):
    """A task's text, its progress and Cancel."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.setObjectName("message")
        self._task = task
        self._words = label(wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", task.cancel)
        column(row(self._words, self._bar, self.cancel, stretch=(1, 1)), margins=(9, 4, 5, 4), on=self)
        task.changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        self.setVisible(self._task.busy and bool(self._task.text))
        self._words.setText(self._task.text)
        show_share(self._bar, self._task.share)


def show_share(bar: QProgressBar, share: float | None) -> None:
    """With no share, the bar only shows that work goes on."""
    bar.setMaximum(0 if share is None else 1000)
    if (value := round(1000 * min(share or 0, 1))) != bar.value():
        bar.setUpdatesEnabled(False)  # or Qt paints the whole window at once, half way through a frame
        bar.setValue(value)
        bar.setUpdatesEnabled(True)
