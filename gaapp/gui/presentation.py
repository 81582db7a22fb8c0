"""Presentation mode, for a projector: the whole screen, larger text and no forms."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QTabBar

from gaapp.gui.theme import theme
from gaapp.gui.widgets.basics import button, command

if TYPE_CHECKING:
    from gaapp.gui.main_window import MainWindow

ENLARGEMENT = 4 / 3  # with more, the pages would not fit 1280 by 720 pixels


class Presentation(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._usual = QApplication.font(), window.windowState()
        self.action = window.addAction("&Presentation")
        self.action.setShortcuts([QKeySequence("F11"), QKeySequence("Ctrl+Shift+F")])
        self.action.setCheckable(True)
        self.action.toggled.connect(self._switch)
        self._escape = command(window, "Leave the presentation", self.leave, "Esc")
        self._escape.setEnabled(False)
        self._way_out = button("Leave (Esc)", self.leave, "End the presentation.", "quiet")
        window.status.addPermanentWidget(self._way_out)
        self._way_out.hide()

    @property
    def is_on(self) -> bool:
        return self.action.isChecked()

    def leave(self) -> None:
        self.action.setChecked(False)

    def _switch(self, on: bool) -> None:
        window, font = self._window, QApplication.font()
        if on:
            self._usual = QApplication.font(), window.windowState()
            font.setPointSizeF(window.fontInfo().pointSizeF() * ENLARGEMENT)
        self._escape.setEnabled(on)
        self._way_out.setVisible(on)
        for tab in window.tabs.values():
            tab.present(on)
        with theme.lifted():  # under a style sheet, widgets keep the font that they have
            QApplication.setFont(font if on else self._usual[0])
        for bar in window.findChildren(QTabBar):  # now and then, the style sheet gives one its old font back
            own = bar.font()
            own.setPointSizeF(QApplication.font().pointSizeF())
            bar.setFont(own)
        if on:
            window.showFullScreen()
        else:
            window.setWindowState(self._usual[1])
