"""The network on show, written out as equations."""

from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import CalculatingView
from gaapp.gui.widgets.basics import button, label
from gaapp.gui.widgets.layout import column, row

_INDENT = 28
_MOST_WEIGHTS = 3000  # more are no use on a screen, and slow to lay out


class EquationsView(CalculatingView):
    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state, "A small network will appear here as equations in your columns' own names and units.")
        self.text = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setFrameShape(QTextEdit.Shape.NoFrame)
        self.text.setAccessibleName("Equations")
        font = QFont()  # with a family alone, so that its size follows the window's
        font.setFamilies(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).families())
        font.setStyleHint(QFont.StyleHint.Monospace)
        self.text.setFont(font)
        self.copy = button("Copy", lambda: QGuiApplication.clipboard().setText(self.text.toPlainText()), role="quiet")
        heading = row(label("Equations", "heading"), None, self.copy)
        column(heading, self.text, stretch=(0, 1), spacing=2, margins=(8, 2, 0, 4), on=self.contents)

    def draw(self) -> None:
        network = self.state.network
        if network and network.size <= _MOST_WEIGHTS:
            self.calculate((network.model.network, network.model.threshold), lambda _: network.equations)
            return
        self.clear()
        if network:
            self.show_hint(f"{network.size:,} weights are too many to read. The method grow finds small networks.")

    def show_result(self, equations: str) -> None:
        place = self.text.verticalScrollBar().value()
        self.text.setPlainText(equations.rstrip())
        hanging, everything = QTextBlockFormat(), self.text.textCursor()  # so that each equation's start stands out
        hanging.setLeftMargin(_INDENT)
        hanging.setTextIndent(-_INDENT)
        hanging.setBottomMargin(3)
        everything.select(QTextCursor.SelectionType.Document)
        everything.mergeBlockFormat(hanging)
        self.text.verticalScrollBar().setValue(place)
