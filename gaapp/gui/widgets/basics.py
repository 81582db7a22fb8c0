"""Labels, tooltips and buttons. Qt guesses whether text is HTML; these never let it."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLabel, QPushButton, QSizePolicy, QWidget

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

_MOST_LINES_DEMANDED = 5


def label(text: str = "", role: str = "", wrap: bool = False, clip: bool = False) -> QLabel:
    """Plain text, in the role heading, muted or problem. With `clip`, it is cut short rather than widen its place."""
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(40)  # or one long word widens the window
    if clip:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


class Paragraph(QLabel):
    """Wrapped plain text that insists on the height of its lines, which a splitter would not ask about."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setMinimumWidth(40)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def setText(self, text: str) -> None:
        super().setText(text)
        self._fit()

    def _fit(self) -> None:
        metrics = self.fontMetrics()
        needed = metrics.boundingRect(self.rect(), Qt.TextFlag.TextWordWrap, self.text()).height()
        self.setMinimumHeight(min(needed, _MOST_LINES_DEMANDED * metrics.lineSpacing()))


def tooltip(text: str) -> str:
    """A tooltip that wraps, and shows `text` as it is."""
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>' if text else ""


def menu_text(text: str) -> str:
    """Text for a menu, tab or button, where a lone & would mark a shortcut."""
    return " ".join(text.replace("&", "&&").split())


def describe(widget: QWidget, name: str, purpose: str = "") -> None:
    """Name a widget for screen readers, and say in its tooltip what it does."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(purpose)
    widget.setToolTip(tooltip(purpose))


def button(text: str, clicked: Callable[[], object] | None = None, purpose: str = "", role: str = "") -> QPushButton:
    """A button, whose role may be primary or quiet."""
    widget = QPushButton(menu_text(text))
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(widget, text, purpose)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def command(owner: QWidget, title: str, run: Callable[[], object], *keys: str | QKeySequence.StandardKey) -> QAction:
    """A line of a menu. Its keys work anywhere in the window, or in a table or list only while that has the focus."""
    action = owner.addAction(title)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: run())
    if isinstance(owner, QAbstractItemView):
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    return action


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


class Choice(QComboBox):
    """A combo box that long items do not widen, and that scrolling past does not change."""

    def __init__(self, name: str = "", purpose: str = "", letters: int = 6) -> None:
        super().__init__()
        describe(self, name, purpose)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(16)

    def offer(self, texts: Sequence[str], current: int | None = None) -> bool:
        """List these, and choose `current` if given, without a signal. Whether the list was another before."""
        with QSignalBlocker(self):
            if is_new := list(texts) != [self.itemText(index) for index in range(self.count())]:
                self.clear()
                self.addItems(texts)
            if current is not None:
                self.setCurrentIndex(current)
        return is_new

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
