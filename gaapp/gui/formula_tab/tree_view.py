"""A formula drawn as the tree that evolution works on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen, QResizeEvent, QTransform

from gaapp.formula.expression.kinship import Place, places
from gaapp.formula.expression.operators import CONSTANT
from gaapp.formula.expression.printer import node_label
from gaapp.formula.expression.trees import Formula, Node
from gaapp.gui.formula_tab.brief import brief_formula_text
from gaapp.gui.theme import Hue, theme
from gaapp.gui.widgets.painting import Painting

_NODE_HEIGHT, _LEVEL_HEIGHT, _SPACE, _LONGEST_LABEL = 1.5, 2.2, 0.5, 10.0  # in lines of text
_LEAST_SCALE, _MOST_SCALE = 0.7, 1.15
_SIGNS = {"*": "×", "/": "÷", "-": "−", "trunc": "trunc ÷"}


@dataclass
class _Bubble:
    node: Node
    place: Place
    text: str
    box: QRectF
    below: list["_Bubble"]

    def all(self) -> list["_Bubble"]:
        return [self, *(bubble for child in self.below for bubble in child.all())]


class TreeView(Painting):
    """A tree that would be too small to read has branches folded into their text."""

    def __init__(self, title: str = "Tree") -> None:
        super().__init__(title, least=(120, 0))
        self.formula: Formula | None = None
        self.tints: Mapping[Place, Hue] = {}
        self._bubbles: list[_Bubble] | None = None

    def show_formula(self, formula: Formula | None, tints: Mapping[Place, Hue] | None = None) -> None:
        """Draw a formula. Nodes have the colours of their kinds, unless they have `tints`."""
        self.formula, self.tints, self._bubbles = formula, tints or {}, None
        self.update()

    @property
    def bubbles(self) -> list[_Bubble]:
        if self._bubbles is None:
            self._bubbles = self._readable(self.formula) if self.formula else []
        return self._bubbles

    @property
    def scale(self) -> float:
        return self._into_view(self.bubbles).m11()

    def sizeHint(self) -> QSize:
        return QSize(280, 120)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._bubbles = None

    def changeEvent(self, event: QEvent) -> None:
        self._bubbles = None

    def reading(self, point: QPointF) -> str:
        if not self.formula:
            return ""
        into = self._into_view(self.bubbles)
        under = (each.node for each in self.bubbles if into.mapRect(each.box).contains(point))
        return next((_branch_text(self.formula, node) for node in under), "")

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        if not self.bubbles:
            return
        font = self.font()
        painter.setTransform(self._into_view(self.bubbles), True)
        painter.setPen(QPen(theme.colour("outline"), 1.3))
        for bubble in self.bubbles:
            for child in bubble.below:
                painter.drawLine(bubble.box.center(), child.box.center())
        for bubble in self.bubbles:
            kind = "accent" if bubble.node.operands else "warning" if bubble.node.code == CONSTANT else "success"
            painter.setPen(QPen(theme.colour(kind, 0.7), 1))
            painter.setBrush(theme.colour(f"{kind}_wash"))
            if (tint := self.tints.get(bubble.place)) is not None:
                painter.setPen(QPen(theme.colour(tint), 1.6))
                painter.setBrush(theme.wash(tint))
            radius = bubble.box.height() / 2 if bubble.below else 5
            painter.drawRoundedRect(bubble.box, radius, radius)
            painter.setPen(theme.colour("text"))
            font.setItalic(kind == "success")  # or the input x looks like a times sign
            painter.setFont(font)
            painter.drawText(bubble.box, Qt.AlignmentFlag.AlignCenter, bubble.text)

    def _readable(self, formula: Formula) -> list[_Bubble]:
        """The fullest tree that can be read. Deep branches fold first, and none that has several colours."""
        nodes, tried = places(formula.tree), []
        mixed = {
            place[:depth]
            for place in nodes
            if place and self.tints.get(place) != self.tints.get(place[:-1])
            for depth in range(len(place))
        }
        for depth in range(max(map(len, nodes)), -1, -1):
            folded = {place for place in nodes if len(place) >= max(depth, 1)} - mixed
            tried.append(self._placed(formula.tree, (), formula, folded, 0, 0)[0].all())
            if self._into_view(tried[-1]).m11() >= _LEAST_SCALE:
                break
        return max(tried, key=lambda bubbles: self._into_view(bubbles).m11())

    def _into_view(self, bubbles: list[_Bubble]) -> QTransform:
        whole = QRectF()
        for bubble in bubbles:
            whole |= bubble.box.adjusted(-3, -3, 3, 3)
        scale = min(_MOST_SCALE, self.width() / whole.width(), self.height() / whole.height())
        middle = QPointF(self.width(), self.height()) / 2 - whole.center() * scale
        return QTransform(scale, 0, 0, scale, middle.x(), middle.y())

    def _placed(
        self, node: Node, place: Place, formula: Formula, folded: set[Place], left: float, top: float
    ) -> tuple[_Bubble, float]:
        """The node above the middle of its operands, and where the next subtree may begin."""
        metrics = QFontMetricsF(self.font())
        line, operands = metrics.height(), [(1, node.negated)] if node.negated else list(enumerate(node.operands))
        if node.code == CONSTANT or (operands and place in folded):
            text, operands = _branch_text(formula, node), []
        else:
            text = node_label(node, formula)
            text = _SIGNS.get(text, text) if operands else text
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, _LONGEST_LABEL * line)
        width = max(metrics.horizontalAdvance(text) + 0.8 * line, _NODE_HEIGHT * line)
        below, right = [], left
        for index, operand in operands:
            child, right = self._placed(operand, (*place, index), formula, folded, right, top + _LEVEL_HEIGHT * line)
            below.append(child)
        middle = sum(child.box.center().x() for child in below) / len(below) if below else left
        box = QRectF(max(middle - width / 2, left), top, width, _NODE_HEIGHT * line)
        return _Bubble(node, place, text, box, below), max(right, box.right() + _SPACE * line)


def _branch_text(formula: Formula, node: Node) -> str:
    """One part of a formula, without a recurrence's start values."""
    return brief_formula_text(replace(formula, starts=()).with_tree(node))
