"""Two parents and their child, neuron by neuron, and one of their genes close up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from gaapp.gui.theme import Hue, theme
from gaapp.gui.widgets.basics import CENTRE, RIGHT
from gaapp.gui.widgets.painting import Painting, write
from gaapp.network.forward import Shape
from gaapp.network.snapshot import Birth, Inheritance

FAMILY = ("Parent A", "Parent B", "Child")
CHILD = 2
MOST_GENES = 20_000
SOURCE_COLOURS: dict[int, Hue] = {Inheritance.FIRST: 0, Inheritance.SECOND: 1, Inheritance.BOTH: 2}
MUTATED = "danger"

_MOST_NUMBERED = 160  # genes; beyond that, cells shrink to patches of colour
_MARGIN = 76
_GAP = 14


@dataclass(frozen=True)
class _Piece:
    """Genes of one neuron that stand side by side. A long neuron takes several pieces."""

    genes: range
    title: str
    left: float
    line: int


def neuron_name(shape: Shape, neuron: int) -> str:
    layer = int(np.searchsorted(np.cumsum(shape.layers[1:]), neuron, "right")) + 1
    number = neuron - sum(shape.layers[1:layer]) + 1
    return f"output {number}" if layer == len(shape.layers) - 1 else f"neuron {layer}.{number}"


def gene_name(shape: Shape, gene: int) -> str:
    ends = shape.neuron_sizes.cumsum()
    neuron = int(np.searchsorted(ends, gene, "right"))
    place = gene - (ends[neuron - 1] if neuron else 0)
    return f"{f'Weight {place}' if place else 'Bias'} of {neuron_name(shape, neuron)}"


@lru_cache(maxsize=2)
def _flowed(shape: Shape, width: int, cell_width: int) -> list[_Piece]:
    across = max((width - _MARGIN - 4) // cell_width, 1)
    pieces, left, line, start = [], _MARGIN, 0, 0
    for neuron, size in enumerate(shape.neuron_sizes[:MOST_GENES].tolist()):
        for first in range(start, min(start + size, MOST_GENES), across):
            genes = range(first, min(first + across, start + size))
            if left > _MARGIN and left + len(genes) * cell_width > width - 4:
                left, line = _MARGIN, line + 1
            pieces.append(_Piece(genes, neuron_name(shape, neuron) if first == start else "", left, line))
            left += max(len(genes) * cell_width, 76) + _GAP
        start += size
    return pieces


class Genomes(Painting):
    """A drawing of three genomes.

    A child's gene has the colour of the parent that it came from. Click a gene, or use the arrow keys.
    """

    gene_chosen = Signal()

    def __init__(self) -> None:
        super().__init__("Parents and child")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.birth: Birth | None = None
        self.gene = 0

    def show_birth(self, birth: Birth) -> None:
        """Show a birth, and choose a mutated gene or else one that crossed."""
        self.birth, self._weights, self._cuts = birth, birth.weights, set(birth.cuts.tolist())
        self._numbered = birth.shape.gene_count <= _MOST_NUMBERED
        self._cell_width = self.text_width("−0.000") + 6 if self._numbered else 6
        self._cell_height = self.line_height + 1 if self._numbered else self.line_height - 5
        self.gene = int(np.argmax((2 * birth.mutated + (birth.sources != Inheritance.FIRST))[:MOST_GENES]))
        self._fit_height()
        self.update()

    def area_of(self, gene: int) -> QRectF:
        piece = next(piece for piece in self._pieces() if gene in piece.genes)
        return self._cell(piece, gene, 0).united(self._cell(piece, gene, CHILD))

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        if self.birth is None:
            return
        lines = range(int(exposed.top() // self._pitch), int(exposed.bottom() // self._pitch) + 1)
        for piece in self._pieces():
            if piece.line in lines:
                self._paint_piece(painter, self.birth, piece)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(theme.colour("text" if self.hasFocus() else "muted"), 1.2))
        painter.drawRoundedRect(self.area_of(self.gene).adjusted(-1, -2, 1, 2), 3, 3)

    def reading(self, point: QPointF) -> str:
        if self.birth is None or (gene := self._gene_at(point)) is None:
            return ""
        values = (f"{name}: {weight:.6g}" for name, weight in zip(FAMILY, self._weights[:, gene], strict=True))
        return "\n".join([gene_name(self.birth.shape, gene), *values])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (gene := self._gene_at(event.position())) is not None:
            self._choose(gene)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        pieces = self._pieces()
        here = next((place for place, piece in enumerate(pieces) if self.gene in piece.genes), None)
        if here is not None and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._choose(min(max(self.gene + (1 if event.key() == Qt.Key.Key_Right else -1), 0), pieces[-1].genes[-1]))
        elif here is not None and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._choose(pieces[(here + (1 if event.key() == Qt.Key.Key_Down else -1)) % len(pieces)].genes[0])
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    @property
    def _pitch(self) -> int:
        return self.line_height + 3 * self._cell_height + 10

    def _pieces(self) -> list[_Piece]:
        return _flowed(self.birth.shape, self.width(), self._cell_width) if self.birth else []

    def _fit_height(self) -> None:
        if pieces := self._pieces():
            self.setMinimumHeight((pieces[-1].line + 1) * self._pitch)

    def _cell(self, piece: _Piece, gene: int, member: int) -> QRectF:
        left = piece.left + (gene - piece.genes.start) * self._cell_width
        top = piece.line * self._pitch + self.line_height + member * self._cell_height + 4 * (member == CHILD)
        return QRectF(left, top, self._cell_width, self._cell_height)

    def _gene_at(self, point: QPointF) -> int | None:
        for piece in self._pieces():
            gene = piece.genes.start + int((point.x() - piece.left) // self._cell_width)
            if piece.line == point.y() // self._pitch and gene in piece.genes:
                return gene
        return None

    def _choose(self, gene: int) -> None:
        self.gene = gene
        self.update()
        self.gene_chosen.emit()

    def _stretches(self, birth: Birth, genes: range) -> Iterator[tuple[int, int]]:
        """The runs of genes that look alike and have no number on them, to be painted together."""
        part = slice(genes.start, genes.stop)
        breaks = self._numbered | (np.diff(birth.sources[part]) != 0) | np.diff(birth.mutations[part] != 0)
        return pairwise([genes.start, *(genes.start + 1 + np.flatnonzero(breaks)).tolist(), genes.stop])

    def _paint_piece(self, painter: QPainter, birth: Birth, piece: _Piece) -> None:
        width = max(len(piece.genes) * self._cell_width, 86)
        write(painter, QRectF(piece.left, piece.line * self._pitch - 1, width, self.line_height), piece.title)
        for member, name in enumerate(FAMILY if piece.left == _MARGIN else ()):
            middle = self._cell(piece, piece.genes.start, member).center().y()
            write(painter, QRectF(0, middle - 10, _MARGIN - 8, 20), name, "text", RIGHT)
        for first, end in self._stretches(birth, piece.genes):
            for member in range(len(FAMILY)):
                cell = self._cell(piece, first, member)
                cell.setWidth((end - first) * self._cell_width)
                _paint_cell(painter, cell, member, birth.sources[first], birth.mutations[first] != 0)
                if self._numbered:
                    write(painter, cell, _short(self._weights[member, first]), "text", CENTRE)
        painter.setPen(QPen(theme.colour("text"), 2))
        for gene in self._cuts.intersection(piece.genes):
            top, bottom = self._cell(piece, gene, 0).topLeft(), self._cell(piece, gene, CHILD).bottomLeft()
            painter.drawLine(QLineF(top - QPointF(0, 3), bottom + QPointF(0, 4)))


class CloseUp(Painting):
    """One gene of all three: its bits where it has any, and the weight that it stands for."""

    def __init__(self) -> None:
        super().__init__("One gene")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.birth: Birth | None = None

    def sizeHint(self) -> QSize:
        return QSize(0, 4 * self.line_height + 8)

    def show_gene(self, birth: Birth, gene: int) -> None:
        self.birth, self.gene = birth, gene
        self.title = gene_name(birth.shape, gene)
        self.setAccessibleDescription(f"{self.title}: {self.history}")
        self.update()

    @property
    def history(self) -> str:
        assert self.birth
        origin = ("from parent A", "from parent B", "mixed from both parents")[self.birth.sources[self.gene]]
        change = "mutated" if self.birth.bits is None else "one bit flipped"
        return f"{origin}, then {change}" if self.birth.mutations[self.gene] else origin

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        if self.birth is None:
            return
        self.paint_title(painter, self.history)
        for member, (name, weight) in enumerate(zip(FAMILY, self.birth.weights[:, self.gene], strict=True)):
            row = QRectF(_MARGIN, 6 + (member + 1) * self.line_height, self.width() - _MARGIN, self.line_height)
            write(painter, QRectF(0, row.top(), _MARGIN - 8, row.height()), name, "text", RIGHT)
            if self.birth.bits is None:
                cell = QRectF(row.left(), row.top(), 130, row.height())
                _paint_cell(painter, cell, member, self.birth.sources[self.gene], self.birth.mutated[self.gene])
                write(painter, cell, _signed(f"{weight:.6g}"), "text", CENTRE)
            else:
                self._paint_bits(painter, self.birth, row, member, weight)

    def _paint_bits(self, painter: QPainter, birth: Birth, row: QRectF, member: int, weight: float) -> None:
        genes, flipped = birth.genes[:, self.gene].tolist(), int(birth.mutations[self.gene])
        width = min((row.width() - self.text_width("−32768 ÷ −32768 = −0.000000") - 30) / 32, 20)
        for place in range(32):
            bit = 1 << (31 - place)
            source = birth.sources[self.gene]
            if source == Inheritance.BOTH and (genes[0] ^ genes[1]) & bit:
                source = Inheritance.SECOND if (genes[CHILD] ^ flipped ^ genes[0]) & bit else Inheritance.FIRST
            cell = QRectF(row.left() + place * width + 10 * (place >= 16), row.top(), width, row.height())
            _paint_cell(painter, cell, member, source, bool(flipped & bit))
            write(painter, cell, "1" if genes[member] & bit else "0", "text", CENTRE)
        upper, lower = np.array(divmod(genes[member], 1 << 16), np.uint16).view(np.int16)
        write(painter, row.adjusted(32 * width + 24, 0, 0, 0), _signed(f"{upper} ÷ {lower} = {weight:.5g}"), "text")


def _paint_cell(painter: QPainter, cell: QRectF, member: int, source: int, mutated: bool) -> None:
    """What a parent did not pass on is pale."""
    passed_on = member in (CHILD, source) or source == Inheritance.BOTH
    colour = SOURCE_COLOURS[source if member == CHILD else member]
    inside = cell.adjusted(0.5, 0.5, -0.5, -0.5)
    if member == CHILD and mutated:
        painter.setBrush(theme.colour(MUTATED, 0.35))
        painter.setPen(QPen(theme.colour(MUTATED), 1.5))
        painter.drawRect(inside.adjusted(0.5, 0.5, -0.5, -0.5))
    else:
        painter.fillRect(inside, theme.colour(colour, 0.36 if passed_on else 0.1))


def _short(weight: float) -> str:
    return _signed(f"{weight:.{0 if abs(weight) >= 100 else 1 if abs(weight) >= 10 else 2}f}")


def _signed(text: str) -> str:
    return text.replace("-", "−")
