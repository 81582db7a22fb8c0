"""A short movement from one picture to the next."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QRectF, QTimeLine
from PySide6.QtWidgets import QWidget

_MILLISECONDS, _FRAME = 280, 30


class Motion(QTimeLine):
    """Repaints its widget while it lasts, or only the `part` of it that moves."""

    def __init__(self, widget: QWidget, part: Callable[[], QRectF] | None = None) -> None:
        super().__init__(_MILLISECONDS, widget)
        self.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self.setUpdateInterval(_FRAME)
        self.valueChanged.connect(lambda _: widget.update(part().toRect() if part else widget.rect()))

    @property
    def done(self) -> float:
        """From 0 to 1, where it rests."""
        return self.currentValue() if self.state() is QTimeLine.State.Running else 1.0

    def begin(self) -> None:
        self.stop()
        self.start()


def between(start: QRectF, end: QRectF, share: float) -> QRectF:
    return QRectF(start.topLeft() + (end.topLeft() - start.topLeft()) * share, end.size())
