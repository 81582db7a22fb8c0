"""Cards, folds and the rows and columns that hold them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QScrollArea, QSplitter, QTabWidget, QVBoxLayout, QWidget

from gaapp.gui.theme import STYLE_FOLDER
from gaapp.gui.widgets.basics import button, label

GAP = 8


class Card(QFrame):
    """A titled panel. Add to `body`, or to the right end of `header`."""

    def __init__(self, title: str = "", *contents: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(title)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(*((12, 9, 12, 10) if title else (5, 4, 5, 4)))
        self.body.setSpacing(6)
        self.header = QHBoxLayout()
        if title:
            self.header.addWidget(label(title, "heading"))
            self.header.addStretch()
            self.body.addLayout(self.header)
        for widget in contents:
            self.body.addWidget(widget)


class Views(Card):
    """A card with pages, of which `tabs` shows one."""

    def __init__(self, pages: dict[str, QWidget]) -> None:
        super().__init__()
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Views")
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self.body.addWidget(self.tabs)


class Fold(QWidget):
    """Hides what is rarely needed behind a line of text."""

    def __init__(self, title: str, contents: QWidget) -> None:
        super().__init__()
        self.toggle = button(title, role="fold")
        self.toggle.setCheckable(True)
        arrow = QIcon(str(STYLE_FOLDER / "right.svg"))
        arrow.addFile(str(STYLE_FOLDER / "down.svg"), state=QIcon.State.On)
        self.toggle.setIcon(arrow)
        self.toggle.toggled.connect(contents.setVisible)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.toggle)
        layout.addWidget(contents)
        contents.hide()


def row(*widgets: QWidget | None, stretch: tuple[int, ...] = ()) -> QHBoxLayout:
    """Widgets side by side, with None for a gap that takes the spare room."""
    layout = QHBoxLayout()
    for widget in widgets:
        if widget is None:
            layout.addStretch(1)
        else:
            layout.addWidget(widget)
    for place, share in enumerate(stretch):
        layout.setStretch(place, share)
    return layout


def column(*widgets: QWidget, spacing: int = 6) -> QWidget:
    """Widgets one above another, with no margin around them."""
    whole = QWidget()
    layout = QVBoxLayout(whole)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget)
    return whole


def refill(layout: QLayout | None, widgets: Sequence[QWidget]) -> None:
    """Put these in place of the layout's widgets, which are deleted."""
    assert layout is not None
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


def scrolling_column(widgets: Sequence[QWidget]) -> QScrollArea:
    """Spare height goes to the widgets that can use it, or else below the last."""
    inside = QWidget()
    inside.setObjectName("scrolled")
    layout = QVBoxLayout(inside)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(GAP)
    for widget in widgets:
        layout.addWidget(widget, widget.sizePolicy().verticalStretch())
    if not any(widget.sizePolicy().verticalStretch() for widget in widgets):
        layout.addStretch()
    area = QScrollArea(widgetResizable=True)
    area.setMinimumWidth(260)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(inside)
    return area


def split(name: str, orientation: Qt.Orientation, shares: dict[QWidget, int]) -> QSplitter:
    """Widgets with a handle between them. The window remembers its position under `name`."""
    splitter = QSplitter(orientation, handleWidth=GAP, childrenCollapsible=False)
    splitter.setObjectName(name)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([1000 * share for share in shares.values()])
    return splitter
