"""The window: two tabs under one header. A tab is built when it is first needed, so the window shows at once."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QSplitter, QStackedWidget, QTabBar, QWidget

from gaapp.assets.examples import FORMULA_EXAMPLES
from gaapp.errors import InputError
from gaapp.gui.dialogs import files_in
from gaapp.gui.menus import Menus
from gaapp.gui.preferences import preferences, remember_recent
from gaapp.gui.presentation import Presentation
from gaapp.gui.projects import Projects
from gaapp.gui.status_bar import StatusBar
from gaapp.gui.widgets.layout import GAP, column, row
from gaapp.gui.widgets.message import Message, TaskBar

if TYPE_CHECKING:
    from gaapp.api.project import Project
    from gaapp.gui.tab import Tab

FIRST_EXAMPLES = {"network": "rings", "formula": "peak"}
_NAMES = tuple(FIRST_EXAMPLES)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("gaapp[*]")
        self.setAcceptDrops(True)
        self.tabs: dict[str, Tab] = {}
        self.status = StatusBar()
        self.message = Message(closable=True)
        self.recovery_offer = Message(closable=True)
        self.projects = Projects(self)
        self.presentation = Presentation(self)
        self.menus = Menus(self)
        self._may_close = False
        self._tab_bar = QTabBar(usesScrollButtons=False)
        self._tab_bar.setObjectName("jobs")
        self._tab_bar.setAccessibleName("What to evolve")
        for name in _NAMES:
            self._tab_bar.addTab(name.title())
        self._tab_bar.currentChanged.connect(lambda: self.show_tab(self.front_name))
        self._controls, self._pages = QStackedWidget(), QStackedWidget()
        self._lay_out()
        if not self.restoreGeometry(_remembered("geometry")):
            self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize() - QSize(0, 30)))

    @property
    def front_name(self) -> str:
        return _NAMES[self._tab_bar.currentIndex()]

    @property
    def front(self) -> "Tab":
        return self.tab(self.front_name)

    def tab(self, name: str) -> "Tab":
        if name not in self.tabs:
            self._build(name).open_example(FIRST_EXAMPLES[name])
        return self.tabs[name]

    def show_tab(self, name: str) -> "Tab":
        tab = self.tab(name)
        with QSignalBlocker(self._tab_bar):
            self._tab_bar.setCurrentIndex(_NAMES.index(name))
        self._controls.setCurrentWidget(tab.controls)
        self._pages.setCurrentWidget(tab)
        self.menus.follow_tab()
        self._show_status()
        return tab

    def go_to_tab(self, name: str) -> None:
        """With the keyboard, which should then be where typing begins."""
        self.show_tab(name).setFocus()

    def open_example(self, example: str) -> None:
        name = "formula" if example in FORMULA_EXAMPLES else "network"
        tab = self.show_tab(name)
        self.projects.before_replacing(name, lambda: tab.open_example(example))

    def open_paths(self, paths: list[Path]) -> None:
        from gaapp.api.project import is_project  # too slow to load before the window shows

        self.message.clear()
        try:
            if any(map(is_project, paths)):
                self._open_project(paths)
            elif paths:
                self.show_tab(_tab_for(paths) or self.front_name).open_files(paths)
                if len(paths) == 1 and paths[0].is_file():
                    remember_recent(paths[0])
        except InputError as error:
            self.show_problem(error)

    def show_project(self, project: "Project") -> None:
        for name in _NAMES:
            if (part := getattr(project, name)) is not None:
                (self.tabs.get(name) or self._build(name)).open_part(part)
            elif name in self.tabs:
                self.tabs[name].open_example(FIRST_EXAMPLES[name])
        self.show_tab(project.front_tab)

    def show_problem(self, error: InputError) -> None:
        self.message.show_problem(error)

    def event(self, event: QEvent) -> bool:
        """Passing through Python, a repaint takes the GIL once, and not again for each cell or item that it draws."""
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take dragged files before a field under the pointer can: it would accept a move, and type their names."""
        return isinstance(event, QDropEvent) and bool(files_in(event.mimeData())) and self.event(event)

    def dragEnterEvent(self, event: QDropEvent) -> None:
        """Accept files as a copy, whatever key is held. After a move, their source would delete them."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(bool(files_in(event.mimeData())) and event.dropAction() == Qt.DropAction.CopyAction)

    dragMoveEvent = dragEnterEvent

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)
        paths = files_in(event.mimeData())
        if event.isAccepted() and not self.front.take_drop(paths, self.childAt(event.position().toPoint())):
            self.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        for tab in self.tabs.values():
            tab.finish_typing()
        if not self._may_close:
            self.projects.after_asking(self._allow_closing)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.presentation.leave()
            self._remember_layout()
            for tab in self.tabs.values():
                tab.shut_down()
            self.projects.shut_down()
            if self.menus.help:
                self.menus.help.close()

    def _allow_closing(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)  # saving first ends after the first attempt to close

    def _lay_out(self) -> None:
        header = QFrame()
        header.setObjectName("bar")
        column(row(self._tab_bar, self._controls, stretch=(0, 1)), margins=(GAP, 0, 0, 0), on=header)
        notices = self.message, self.recovery_offer, TaskBar(self.projects.opening)
        body = column(*notices, self._pages, stretch=(0, 0, 0, 1), spacing=GAP, margins=(GAP, GAP, GAP, GAP))
        self.setCentralWidget(column(header, body, stretch=(0, 1), spacing=0))
        self.setStatusBar(self.status)

    def _build(self, name: str) -> "Tab":
        tab = self.tabs[name] = getattr(import_module(f"gaapp.gui.{name}_tab.tab"), f"{name.title()}Tab")()
        self._controls.addWidget(tab.controls)
        self._pages.addWidget(tab)
        tab.status_changed.connect(self._show_status)
        tab.notified.connect(self.status.notify)
        tab.work_changed.connect(partial(self.projects.note_change, name))
        for key, splitter in _splitters(name, tab).items():
            splitter.restoreState(_remembered(key))
        tab.present(self.presentation.is_on)
        tab.forms_wanted.connect(self.presentation.leave)
        return tab

    def _show_status(self) -> None:
        if tab := self.tabs.get(self.front_name):
            self.status.follow(tab.runner, tab.status_detail(), tab.out_of_date)

    def _open_project(self, paths: list[Path]) -> None:
        if len(paths) > 1:
            raise InputError("a project holds all its data already", remedy="Open it alone")
        self.projects.open(paths[0])

    def _remember_layout(self) -> None:
        remembered = preferences()
        remembered.setValue("geometry", self.saveGeometry())
        remembered.setValue("tab", self.front_name)
        for name, tab in self.tabs.items():
            for key, splitter in _splitters(name, tab).items():
                remembered.setValue(key, splitter.saveState())


def _remembered(key: str) -> QByteArray:
    value = preferences().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def _splitters(name: str, tab: QWidget) -> dict[str, QSplitter]:
    return {f"{name}/{found.objectName()}": found for found in tab.findChildren(QSplitter) if found.objectName()}


def _tab_for(paths: list[Path]) -> str | None:
    """A saved network or formula belongs to one tab. Data may be meant for either."""
    from gaapp.storage.documents import document_kind

    for path in paths:
        if path.suffix.lower() == ".nn":
            return "network"
        if path.suffix.lower() == ".json":
            return document_kind(path)
    return None
