"""Whatever can be painted, as a PNG or SVG file."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from gaapp.gui.theme import theme
from gaapp.storage.writing import write_file


def picture_density(path: Path) -> int:
    """Pixels of the file for each of the screen."""
    return 1 if _is_svg(path) else 2


def _is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def save_picture(path: Path, widget: QWidget, paint: Callable[[QPainter], object]) -> None:
    """Save a painting. `paint` draws at the size of `widget`. The suffix chooses the format."""
    area, buffer = QRect(0, 0, widget.width(), widget.height()), QBuffer()
    device: QSvgGenerator | QImage
    if _is_svg(path):
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        device.setOutputDevice(buffer)
        device.setSize(area.size())
        device.setViewBox(area)
        device.setResolution(widget.logicalDpiX())
        device.setTitle(widget.accessibleName())
        device.setDescription("")
    else:
        device = QImage(area.size() * picture_density(path), QImage.Format.Format_RGB32)
        device.setDevicePixelRatio(picture_density(path))
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(widget.font())
        painter.fillRect(area, theme.colour("surface"))
        paint(painter)
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    write_file(path, bytes(buffer.data().data()), overwrite=True)
