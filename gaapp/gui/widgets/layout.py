"""Cards, folds and the rows and columns that hold them."""

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from gaapp.gui.theme import STYLE_FOLDER
from gaapp.gui.widgets.basics import button, describe, label

GAP = 8
_TITLE_WIDTH = 128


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


class Pages(Views):
    """Pages in groups, each group under one tab. `pages` has them all by their titles."""

    def __init__(self, groups: dict[str, dict[str, QWidget]]) -> None:
        super().__init__({title: _group(title, pages) for title, pages in groups.items()})
        self.pages = {title: page for pages in groups.values() for title, page in pages.items()}
        self._ways = {title: self._way_to(page) for title, page in self.pages.items()}

    def bring_forward(self, title: str) -> None:
        for tabs, place in self._ways[title]:
            tabs.setCurrentIndex(place)

    def retitle(self, title: str, new: str) -> None:
        tabs, place = self._ways[title][-1]
        tabs.setTabText(place, new)

    def _way_to(self, page: QWidget) -> list[tuple[QTabWidget, int]]:
        every = ((tabs, place) for tabs in self.findChildren(QTabWidget) for place in range(tabs.count()))
        return [(tabs, place) for tabs, place in every if (own := tabs.widget(place)) and own.isAncestorOf(page)]


def _group(title: str, pages: dict[str, QWidget]) -> QWidget:
    if len(pages) == 1:
        return next(iter(pages.values()))
    tabs = QTabWidget()
    tabs.tabBar().setObjectName("pills")
    tabs.tabBar().setAccessibleName(title)
    for name, page in pages.items():
        tabs.addTab(page, name)
    return tabs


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
        column(self.toggle, contents, spacing=4, on=self)
        contents.hide()


def row(*items: QWidget | QLayout | None, stretch: tuple[int, ...] = (), spacing: int = -1) -> QHBoxLayout:
    """Widgets side by side, with None for a gap that takes the spare room."""
    _fill(layout := QHBoxLayout(), items, stretch, spacing)
    return layout


def column(
    *items: QWidget | QLayout | None,
    stretch: tuple[int, ...] = (),
    spacing: int = 6,
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
    on: QWidget | None = None,
) -> QWidget:
    """Widgets or rows one above another, `on` a widget or else on a new one."""
    _fill(layout := QVBoxLayout(whole := on or QWidget()), items, stretch, spacing)
    layout.setContentsMargins(*margins)
    return whole


def titled(title: str, field: QWidget, purpose: str, below: bool = False) -> QWidget:
    """A line of a form: the field beside its title, or `below` it."""
    describe(field, title, purpose)
    words = label(title, wrap=True)
    words.setToolTip(field.toolTip())
    words.setFixedWidth(_TITLE_WIDTH)
    words.setMinimumHeight(22)
    return column(words, field, spacing=3) if below else column(row(words, field, stretch=(0, 1), spacing=3))


def _fill(layout: QBoxLayout, items: Sequence[QWidget | QLayout | None], stretch: Sequence[int], spacing: int) -> None:
    layout.setSpacing(spacing)
    for item, share in zip_longest(items, stretch, fillvalue=0):
        if isinstance(item, QWidget):
            layout.addWidget(item, share)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addStretch(1)


def refill(layout: QLayout | None, widgets: Sequence[QWidget]) -> None:
    """Put these in place of the layout's widgets, which are deleted."""
    assert layout is not None
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)


def scrolling_column(widgets: Sequence[QWidget]) -> QScrollArea:
    """A column that scrolls. Spare height goes to the widgets that can use it, or else below the last."""
    shares = tuple(widget.sizePolicy().verticalStretch() for widget in widgets)
    inside = column(*widgets, *[None] * (not any(shares)), stretch=shares, spacing=GAP)
    inside.setObjectName("scrolled")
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
