"""A page that shows a line of text while it has nothing to draw."""

from PySide6.QtWidgets import QWidget

from gaapp.gui.widgets.basics import CENTRE, label
from gaapp.gui.widgets.layout import column


class Page(QWidget):
    """A page whose widgets go on `contents`, with a hint that can stand in their place."""

    def __init__(self, hint: str) -> None:
        super().__init__()
        self.hint, self.contents, self.usual_hint = label(role="muted", wrap=True), QWidget(), hint
        self.hint.setAlignment(CENTRE)
        self.hint.setContentsMargins(24, 0, 24, 0)
        column(self.hint, self.contents, on=self)
        self.show_hint(hint)

    def show_hint(self, text: str) -> None:
        self.hint.setText(text)
        self.hint.setVisible(bool(text))
        self.contents.setVisible(not text)

    def show_contents(self) -> None:
        self.show_hint("")
