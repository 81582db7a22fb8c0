"""A network as circles and lines. Of a layer too wide to draw, the neurons that weigh most are shown."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from gaapp.gui.theme import Hue, theme
from gaapp.gui.widgets.basics import CENTRE, RIGHT
from gaapp.gui.widgets.motion import Motion
from gaapp.gui.widgets.painting import Painting, write
from gaapp.network.forward import Shape
from gaapp.network.graph import Function, Graph
from gaapp.network.kinship import counterparts
from gaapp.network.model import Network
from gaapp.phrases import counted, spelled_layers

Tints = dict[int | tuple[int, int], Hue]  # a graph's hidden neurons and its connections, by their nodes

POSITIVE, NEGATIVE = "accent", "danger"
_MOST_DRAWN = 9
_STRENGTHS = 5
_WEIGHTS_READ_OUT = 8
_GLYPH_SUMS = {Function.WAVE: 3.6, Function.BUMP: 2.4, Function.S_CURVE: 3.0}  # how far each side of 0 is drawn


@dataclass(frozen=True)
class _Layer:
    neurons: np.ndarray  # those that are drawn
    centres: list[QPointF]
    left_out: int


def anatomy(shape: Shape) -> str:
    """A network's size in genetic terms: a neuron is a chromosome, and its bias and weights are the genes."""
    counts = counted(sum(shape.layers[1:]), "chromosome"), counted(shape.gene_count, "gene")
    return " · ".join([*counts] if len(shape.layers) > 6 else [spelled_layers(shape.layers), *counts])


def _graph_anatomy(graph: Graph) -> str:
    kinds = (counted(graph.functions.count(kind), kind) for kind in Function if kind in graph.functions)
    return f"{counted(graph.size, 'weight')} · {', '.join(kinds) or 'no hidden neurons'}"


class Diagram(Painting):
    """A drawing of a network.

    Of a graph, only the inputs that it uses are shown, and each neuron has a picture of its function.
    """

    def __init__(self, title: str = "Network") -> None:
        super().__init__(title, least=(200, 130))
        self._motion = Motion(self)
        self._graph: Graph | None = None
        self._starts: dict[int, QPointF] = {}  # of a movement, by node
        self._leaving: list[tuple[QPointF, Function | None]] = []
        self.show_network(None)

    def show_network(
        self,
        network: Network | Graph | Shape | None,
        input_names: tuple[str, ...] = (),
        output_names: tuple[str, ...] = (),
        remark: str = "",
        tints: Tints | None = None,
    ) -> None:
        """A shape stands for a network that has no weights yet."""
        trained = None if isinstance(network, Shape) else network
        self._set_off(trained if isinstance(trained, Graph) and not tints else None)
        self._tints = tints or {}
        self.network, self.shape = trained, network.shape if isinstance(network, Network | Graph) else network
        self._graph = trained if isinstance(trained, Graph) else None
        self._matrices = trained.matrices if trained else []
        self._input_names, self._output_names = input_names, output_names
        self._remark = remark or (_graph_anatomy(self._graph) if self._graph else self.shape and anatomy(self.shape))
        self.setAccessibleDescription(self._remark or "")
        self.update()

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        self.paint_title(painter, self.accessibleDescription())
        if self.shape is None:
            return
        layers = self._layers(self.shape)
        for start, end in combinations(range(len(layers)), 2):
            if self._graph or end == start + 1:
                self._paint_connections(painter, layers, start, end)
        radius = np.clip(self._pitch(max(len(layer.neurons) for layer in layers)) * 0.3, 4, 10)
        for centre, function in self._leaving if (done := self._motion.done) < 1 else ():
            paint_neuron(painter, centre, 13 * (1 - done), function, "danger")
        for depth, layer in enumerate(layers):
            self._paint_neurons(painter, depth, layer, radius)
        self._paint_names(painter, layers, radius + 6)
        self._paint_sizes(painter, layers)

    def reading(self, point: QPointF) -> str:
        for depth, layer in enumerate(self._layers(self.shape) if self.shape else ()):
            for neuron, centre in zip(layer.neurons, layer.centres, strict=True):
                if QLineF(point, centre).length() < 12:
                    return self._about_neuron(depth, neuron)
        return "Blue weights are positive and red ones negative. The thicker, the stronger." * bool(self._matrices)

    def _set_off(self, graph: Graph | None) -> None:
        """Have the next graph's nodes slide from where their counterparts are now."""
        old = self._graph
        if (
            not (graph and old and self.isVisible())
            or graph.layers[:: len(graph.layers) - 1] != old.layers[:: len(old.layers) - 1]
        ):
            self._motion.stop()
            return
        nodes = {
            self._node(depth, neuron): (centre, self._function(depth, neuron))
            for depth, layer in enumerate(self._layers(old.shape))
            for neuron, centre in zip(layer.neurons, layer.centres, strict=True)
        }
        self._starts = {node: nodes.pop(twin)[0] for node, twin in counterparts(graph, old).items() if twin in nodes}
        self._leaving = [each for each in nodes.values() if each[1]]
        self._motion.begin()

    def _node(self, depth: int, neuron: int) -> int:
        assert self.shape
        return int(1 + sum(self.shape.layers[:depth]) + neuron)

    def _presence(self, *nodes: int) -> float:
        """Under 1 while any of these is still appearing."""
        return 1.0 if all(node in self._starts for node in nodes) else self._motion.done

    def _weights(self, start: int, end: int) -> np.ndarray:
        """(neurons of layer `end`, neurons of layer `start`), with 0 where there is no connection."""
        assert self.shape
        layers = self.shape.layers
        if not self._graph and end > start + 1:
            return np.zeros((layers[end], layers[start]))
        return self._matrices[end - 1][:, 1 + (sum(layers[:start]) if self._graph else 0) :][:, : layers[start]]

    def _function(self, depth: int, neuron: int) -> Function | None:
        graph = self._graph
        return (
            graph.functions[sum(graph.layers[1:depth]) + neuron]
            if graph and 0 < depth < len(graph.layers) - 1
            else None
        )

    def _about_neuron(self, depth: int, neuron: int) -> str:
        if not depth or not self._matrices:
            return self._name(depth, neuron)
        heard = [
            (start, source, weight)
            for start in range(depth)
            for source, weight in enumerate(self._weights(start, depth)[neuron])
            if weight
        ]
        strongest = sorted(sorted(heard, key=lambda one: -abs(one[2]))[:_WEIGHTS_READ_OUT])
        weights = [f"from {self._name(start, source)}: {weight:.4g}" for start, source, weight in strongest]
        return "\n".join([self._name(depth, neuron), f"bias: {self._matrices[depth - 1][neuron, 0]:.4g}", *weights])

    def _name(self, depth: int, neuron: int) -> str:
        assert self.shape
        names = {0: self._input_names, len(self.shape.layers) - 1: self._output_names}.get(depth)
        return names[neuron] if names else f"{self._function(depth, neuron) or 'neuron'} {depth}.{neuron + 1}"

    def _members(self, depth: int) -> np.ndarray:
        assert self.shape
        return self._graph.used_inputs if self._graph and not depth else np.arange(self.shape.layers[depth])

    def _field(self) -> QRectF:
        """Where the centres of the neurons lie."""
        inputs = [self._input_names[index] for index in self._members(0)[:100]] if self._input_names else []
        left, right = (
            min(max(map(self.text_width, names[:100]), default=0), self.width() * share) + 26
            for names, share in ((inputs, 0.3), (list(self._output_names), 0.26))
        )
        return QRectF(self.rect()).adjusted(left, self.line_height + 10, -right, -self.line_height - 8)

    def _pitch(self, neurons: int) -> float:
        return min((self.height() - 2 * self.line_height - 18) / neurons, 58)

    def _layers(self, shape: Shape) -> list[_Layer]:
        field = self._field()
        most = 2 * _MOST_DRAWN if self._graph else _MOST_DRAWN + 1  # a graph has few lines to cross
        room = int(np.clip(field.height() // (self.line_height - 3 - 2 * bool(self._graph)), 3, most))
        layers = []
        for depth in range(len(shape.layers)):
            size = len(members := self._members(depth))
            neurons = members if size <= room else self._weightiest(depth, room - 1)
            slots = min(max(size, 1), room)
            heights = field.center().y() + (np.arange(len(neurons)) - (slots - 1) / 2) * self._pitch(slots)
            across = field.left() + field.width() * depth / (len(shape.layers) - 1)
            ends = [QPointF(across, height) for height in heights]
            starts = [
                self._starts.get(self._node(depth, neuron), end) for neuron, end in zip(neurons, ends, strict=True)
            ]
            centres = [start + (end - start) * self._motion.done for start, end in zip(starts, ends, strict=True)]
            layers.append(_Layer(neurons, centres, size - len(neurons)))
        return layers

    def _weightiest(self, depth: int, count: int) -> np.ndarray:
        if depth >= len(self._matrices):
            return np.arange(count)
        later = range(depth + 1, len(self._matrices) + 1 if self._graph else depth + 2)
        return np.sort(np.argsort(-sum(abs(self._weights(depth, end)).sum(axis=0) for end in later))[:count])

    def _paint_connections(self, painter: QPainter, layers: list[_Layer], start: int, end: int) -> None:
        before, after = layers[start], layers[end]
        lines = [QLineF(sender, receiver) for receiver in after.centres for sender in before.centres]
        if not self._matrices:
            painter.setPen(theme.colour("outline", 0.8))
            painter.drawLines(lines)
            return
        weights = self._weights(start, end)[np.ix_(after.neurons, before.neurons)].ravel()
        peers = self._graph.weights if self._graph else weights
        levels, boldness = _levels(weights, peers), 1.0 if len(peers) <= 40 else 0.5
        groups: dict[tuple[int, Hue | None, float], list[QLineF]] = {}
        for index in sorted(np.flatnonzero(levels), key=lambda index: abs(levels[index])):
            receiver, sender = divmod(index, len(before.neurons))
            ends = self._node(start, before.neurons[sender]), self._node(end, after.neurons[receiver])
            groups.setdefault((levels[index], self._tints.get(ends), self._presence(*ends)), []).append(lines[index])
        for (level, tint, presence), own in groups.items():
            strength = abs(level) / _STRENGTHS
            colour = theme.colour(
                POSITIVE if level > 0 else NEGATIVE, 0.6 * boldness**2 + (0.95 - 0.6 * boldness**2) * strength**2
            )
            colour.setAlphaF(colour.alphaF() * presence)
            painter.setPen(
                QPen(colour, max(boldness**2 + 2.2 * boldness * strength, 1))
                if tint is None
                else QPen(theme.colour(tint), 1.8 * boldness)
            )
            if end == start + 1:
                painter.drawLines(own)
            else:
                painter.strokePath(_skips(own, layers[start + 1 : end]), painter.pen())

    def _paint_neurons(self, painter: QPainter, depth: int, layer: _Layer, radius: float) -> None:
        for neuron, centre in zip(layer.neurons, layer.centres, strict=True):
            function = self._function(depth, neuron)
            size = min(self._pitch(len(layer.neurons) + 1) * 0.45, 13) if function else radius
            node = self._node(depth, neuron)
            paint_neuron(painter, centre, size * self._presence(node), function, self._tints.get(node, "muted"))
        if layer.left_out:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("muted"))
            for dot in range(3):
                painter.drawEllipse(layer.centres[-1] + QPointF(0, radius + 6 + 4.5 * dot), 1.2, 1.2)

    def _paint_names(self, painter: QPainter, layers: list[_Layer], clearance: float) -> None:
        height = self.line_height
        for neuron, centre in zip(layers[0].neurons, layers[0].centres, strict=True):
            area = QRectF(6, centre.y() - height / 2, centre.x() - clearance - 6, height)
            write(painter, area, self._name(0, neuron), "text", RIGHT)
        for neuron, centre in zip(layers[-1].neurons, layers[-1].centres, strict=True):
            left = centre.x() + clearance
            area = QRectF(left, centre.y() - height / 2, self.width() - left, height)
            write(painter, area, self._name(len(layers) - 1, neuron), "text")

    def _paint_sizes(self, painter: QPainter, layers: list[_Layer]) -> None:
        field = self._field()
        width = min(field.width() / (len(layers) - 1), 120)
        for depth, layer in enumerate(layers):
            size = len(layer.neurons) + layer.left_out
            text = counted(size, {0: "input", len(layers) - 1: "output"}.get(depth, "neuron"))
            if self.shape and size < self.shape.layers[depth]:
                text = f"{size:,} of {self.shape.layers[depth]:,}" + " inputs" * (width > 105)
            left = field.left() + field.width() * depth / (len(layers) - 1) - width / 2
            area = QRectF(max(left, 0), self.height() - self.line_height - 4, width, self.line_height)
            write(painter, area, text if width >= self.text_width(text) else f"{size:,}", align=CENTRE)


def paint_neuron(
    painter: QPainter, centre: QPointF, radius: float, function: Function | None, colour: Hue, width: float = 1.3
) -> None:
    painter.setPen(QPen(theme.colour(colour), width))
    painter.setBrush(theme.colour("surface") if isinstance(colour, str) else theme.wash(colour))
    painter.drawEllipse(centre, radius, radius)
    if function:
        painter.setPen(QPen(theme.colour("text"), width))
        painter.drawPolyline([centre + point * float(radius) for point in _glyph(function)])


def _levels(weights: np.ndarray, peers: np.ndarray) -> np.ndarray:
    """Each weight's sign and strength. Nearly the largest peer sets the scale, so that one huge weight hides none."""
    sizes, usual = (np.nan_to_num(abs(own.astype(float)), posinf=0) for own in (weights, peers))
    scale = np.quantile(usual, 0.9, method="nearest") if len(usual) else 0
    strengths = np.clip(np.ceil(sizes / (scale or 1.0) * _STRENGTHS), 1, _STRENGTHS).astype(int)
    return np.where(weights > 0, 1, -1) * strengths * (weights != 0)


def _skips(lines: list[QLineF], skipped: list[_Layer]) -> QPainterPath:
    """The lines, each bent to pass between or around the neurons of the layers that it skips."""
    path = QPainterPath()
    for line in lines:
        path.moveTo(line.p1())
        stops = []
        for layer in skipped:
            across, heights = layer.centres[0].x(), np.array([centre.y() for centre in layer.centres])
            straight = line.y1() + line.dy() * (across - line.x1()) / (line.dx() or 1)
            gaps = [min(heights[0] - 22, straight), *(heights[1:] + heights[:-1]) / 2, max(heights[-1] + 22, straight)]
            stops.append(QPointF(across, min(gaps, key=lambda gap: abs(gap - straight))))
        for stop in (*stops, line.p2()):
            last, reach = path.currentPosition(), QPointF((stop.x() - path.currentPosition().x()) / 2, 0)
            path.cubicTo(last + reach * (last != line.p1()), stop - reach * (stop != line.p2()), stop)
    return path


@cache
def _glyph(function: Function) -> list[QPointF]:
    """The function's curve, to fit a circle of radius 1."""
    across = np.linspace(-1, 1, 21)
    values = function(across * _GLYPH_SUMS.get(function, 1))
    heights = (values - values.min()) / np.ptp(values)
    return [QPointF(0.62 * x, 0.42 - 0.84 * y) for x, y in zip(across, heights, strict=True)]
