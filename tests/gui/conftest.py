"""Every test of the window fails on a Qt warning, and on a thread or a window that it leaves behind."""

import gc

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from gaapp.gui import dialogs
from gaapp.gui.main_window import MainWindow
from gaapp.gui.theme import theme
from gaapp.gui.threads import threads

PATIENCE = 240_000  # milliseconds: a first run compiles
OFFSCREEN_NOISE = "This plugin does not support"
ZIAMATH_NOISE = r"ignore:\w+ is deprecated. Use files:DeprecationWarning"  # how it finds its fonts


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.qt_log_ignore(OFFSCREEN_NOISE))
        item.add_marker(pytest.mark.filterwarnings(ZIAMATH_NOISE))


@pytest.fixture(scope="session")
def themed(qapp):
    theme.install("light")


@pytest.fixture(autouse=True)
def nothing_left_behind(themed, qtbot, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_about_unsaved", lambda _: QMessageBox.StandardButton.Discard)
    yield
    ended = threads.wait(PATIENCE)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    left_open = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    for widget in left_open:
        widget.hide()
    if theme.choice != "light":
        theme.choose("light")
    assert ended, "a thread is still running"
    assert not [widget for widget in left_open if widget.windowType() != Qt.WindowType.ToolTip]


class User:
    """Does what a person does, through real events."""

    def __init__(self, qtbot, monkeypatch):
        self._qtbot, self._monkeypatch = qtbot, monkeypatch

    def show(self, widget):
        self._qtbot.addWidget(widget)
        widget.resize(1280, 720)
        with self._qtbot.waitActive(widget):
            widget.show()
            widget.activateWindow()
        return widget

    def wait_until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait_for(self, tab):
        """Until its run has ended or paused, and its background work is done."""
        self.wait_until(lambda: not tab.busy)

    def type(self, text):
        """Into whatever has the focus. A tab is Tab and a newline is Enter."""
        for letter in text:
            key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(letter, letter)
            QTest.keyClick(QApplication.focusWidget() or QApplication.activeWindow(), key)
            QApplication.processEvents()

    def fill(self, field, text):
        field.setFocus()
        field.selectAll()
        self.press("Backspace")
        self.type(text)

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or QApplication.activeWindow(), QKeySequence(keys))
        QApplication.processEvents()

    def click(self, widget):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def drop(self, widget, *paths, actions=Qt.DropAction.CopyAction, keys=Qt.KeyboardModifier.NoModifier):
        """On the window that holds `widget`, over its middle. Returns the action that the source is told of."""
        QApplication.processEvents()  # so that all is laid out
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        point = QPointF(widget.mapTo(widget.window(), widget.rect().center()))
        how = (actions, files, Qt.MouseButton.LeftButton, keys)
        for event in (QDragEnterEvent(point, *how), QDropEvent(point, *how)):
            QApplication.sendEvent(widget.window().windowHandle(), event)
        return event.dropAction() if event.isAccepted() else Qt.DropAction.IgnoreAction

    def menu(self, window, *titles):
        """The action that those titles lead to. Call its `trigger`."""
        menu = window.menuBar()
        for title in titles:
            if menu is not window.menuBar():
                menu.aboutToShow.emit()
            action = next(action for action in menu.actions() if action.text().replace("&", "").startswith(title))
            menu = next((child for child in menu.findChildren(QMenu) if child.menuAction() is action), None)
        return action

    def will_answer(self, answer):
        """Save, Discard or Cancel, about unsaved work. Returns a list that grows with each question."""
        asked = []
        button = QMessageBox.StandardButton[answer]
        self._monkeypatch.setattr(dialogs, "ask_about_unsaved", lambda _: asked.append(answer) or button)
        return asked

    def will_save_as(self, path):
        self._monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: path)

    def will_open(self, *paths):
        self._monkeypatch.setattr(dialogs, "ask_open_paths", lambda *_: list(paths))


@pytest.fixture
def user(qtbot, monkeypatch):
    return User(qtbot, monkeypatch)


@pytest.fixture
def window(user):
    """The main window, before any tab is built: see `show_tab`."""
    return user.show(MainWindow())
