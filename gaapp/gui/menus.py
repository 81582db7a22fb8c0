"""The menu bar. Menus that depend on the moment are filled as they open."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from gaapp.assets.examples import FORMULA_EXAMPLES, NETWORK_EXAMPLES
from gaapp.gui import dialogs
from gaapp.gui.help import TOPICS, Help
from gaapp.gui.preferences import preferences, recent_files
from gaapp.gui.theme import CHOICES, theme
from gaapp.gui.widgets.basics import command, menu_text, tooltip

if TYPE_CHECKING:
    from gaapp.gui.export import Export
    from gaapp.gui.main_window import MainWindow


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self.help: Help | None = None
        titles = ("&File", "E&xamples", "&Run", "&Export", "&View", "&Help")
        file, examples, self._run, self._export, view, help = map(window.menuBar().addMenu, titles)

        _add(file, "&Open…", self._open, "Ctrl+O")
        _add(file, "&Draw data", lambda: window.front.toggle(window.front.drawing), "Ctrl+D")
        self._recent = file.addMenu("&Recent")
        self._recent.aboutToShow.connect(self._fill_recent)
        file.addSeparator()
        _add(file, "&Save project", window.projects.save, "Ctrl+S")
        _add(file, "Save project &as…", window.projects.save_as, "Ctrl+Shift+S")
        _add(file, "&Copy as command line", lambda: window.front.copy_command_line(), "Ctrl+Shift+C")
        file.addSeparator()
        _add(file, "&Quit", window.close, "Ctrl+Q")

        for title, group in (("Networks", NETWORK_EXAMPLES), ("Formulas", FORMULA_EXAMPLES)):
            examples.addSeparator()
            examples.addAction(title).setEnabled(False)
            more = QMenu(f"More {title.lower()}", examples)  # one list of all would not fit a projector
            for name, example in group.items():
                menu = examples if example.watch else more
                _add(menu, example.title, partial(window.open_example, name), purpose=example.description)
            examples.addMenu(more)

        self._experiment = _add(
            self._run, "E&xperiment", lambda: window.front.toggle(window.front.experiment), "Ctrl+E"
        )
        self._export.aboutToShow.connect(self._fill_export)
        for menu in (self._recent, self._run, self._export):  # macOS hides a menu that is empty, so it never opens
            menu.addAction("Nothing yet").setEnabled(False)
        self._fill_view(view)
        _add(help, "&Tour of this tab", lambda: self._show_help(f"{window.front_name.title()} tour"), "F1")
        help.addSeparator()
        for topic in TOPICS:
            _add(help, topic, partial(self._show_help, topic))

    def follow_tab(self) -> None:
        for action in self._run.actions():
            self._run.removeAction(action)
        self._run.addActions([*self._window.front.controls.actions(), self._experiment])

    def _fill_view(self, view: QMenu) -> None:
        _add(view, "&Network", partial(self._window.go_to_tab, "network"), "Ctrl+1")
        _add(view, "&Formula", partial(self._window.go_to_tab, "formula"), "Ctrl+2")
        view.addAction(self._window.presentation.action)
        view.addSeparator()
        themes = QActionGroup(self)
        for choice, title in zip(CHOICES, ("Follow the &system", "&Light", "&Dark"), strict=True):
            action = themes.addAction(_add(view, title, partial(_choose_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == theme.choice)
        view.addSeparator()
        _add(view, "&Clear earlier runs from the plots", lambda: self._window.front.forget_earlier_runs())

    def _fill_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            _add(self._recent, menu_text(path.name), partial(self._window.open_paths, [path]), purpose=str(path))
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)

    def _fill_export(self) -> None:
        tab = self._window.front
        self._export.clear()
        for export in (*tab.exports(), tab.experiment.export()):
            add_export(self._export, export, tab.export)
        self._export.addSeparator()
        for old in self._export.findChildren(QMenu):
            old.deleteLater()
        for suffix in ("png", "svg"):
            pictures = self._export.addMenu(f"Plot as {suffix.upper()}")
            for export in tab.plot_exports(suffix):
                add_export(pictures, export, tab.export)

    def _open(self) -> None:
        self._window.open_paths(dialogs.ask_open_paths(self._window, "Open data, a network, a formula or a project"))

    def _show_help(self, topic: str) -> None:
        self.help = self.help or Help(self._window)
        self.help.show_topic(topic)


def _add(menu: QMenu, title: str, run: Callable[[], object], *keys: str, purpose: str = "") -> QAction:
    action = command(menu, title, run, *keys)
    if purpose:
        action.setToolTip(tooltip(purpose))
        menu.setToolTipsVisible(True)
    return action


def _choose_theme(choice: str) -> None:
    preferences().setValue("theme", choice)
    theme.choose(choice)


def add_export(menu: QMenu, export: "Export", save: Callable[["Export"], None]) -> None:
    reason = "" if export.write else export.reason
    _add(menu, f"{menu_text(export.title)}…", partial(save, export), purpose=reason).setEnabled(bool(export.write))
