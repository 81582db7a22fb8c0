"""A run's networks, as the views of evolution draw and describe them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from gaapp.api.network import NetworkRun
from gaapp.evolution.census import Census, Individual
from gaapp.gui.network_tab.decision_map import middles_of, nearest_of, shades_of
from gaapp.gui.network_tab.diagram import Diagram, Tints, paint_neuron
from gaapp.gui.network_tab.state import goes_by_error
from gaapp.gui.theme import Hue
from gaapp.gui.watching.portraits import Curves, Maps, Portraits
from gaapp.gui.watching.species import FIRST, LOST, MUTATED, SECOND, Species
from gaapp.network.decision_map import DecisionMap
from gaapp.network.evolve import parent_count
from gaapp.network.graph import BIAS, Graph
from gaapp.network.kinship import connections, counterparts, shared_connections
from gaapp.network.model import Network, output_names
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.phrases import counted, listed

_CELLS = 44  # along a portrait's side, at most
_ALIKE = 0.3  # a neuron taken from the second parent still points much the same way


class Networks(Species):
    noun, size_name, tile_shape = "network", "weights", (4.2, 1.1)

    def __init__(self, run: NetworkRun) -> None:
        super().__init__()
        self._run, settings = run, run.settings
        self._is_curve = not run.dataset.classes and len(run.dataset.columns) == 1
        self.pictures = "its answer at each point, under the rows"
        if settings.method == "grow":
            self.selected_for = "having few weights, yet copying a big trained network"
            self.best_means = f"of those with up to {counted(settings.max_size, 'weight')}" if settings.max_size else ""
            self.error_name = "copying error"
            self.error_means = "Error is the distance from the answers of a big network that learned the data first."
        else:
            self.selected_for = "a small error" if goes_by_error(settings) else f"a high {settings.metric}"
            self.error_name = "error" if settings.is_cross_validated else "training error"
            self.best_means = f"top {'validation' if len(run.split.validation) else 'training'} score so far"
        if settings.method == "classic":
            self.selected_for += f": about {settings.population:,} parents, and as many children"
        if not settings.selection and settings.described()["selection"].used_by(settings.method):
            self.selected_for = "nothing: selection is off"

    def make_portraits(self) -> Portraits:
        run, dataset = self._run, self._run.dataset
        model = run.search.model(self._finite(run.progress.history.snapshots[0].fittest))
        self._plane = plane = DecisionMap.of(model, dataset, np.arange(len(dataset)), (), run.split.test).coarser(
            _CELLS
        )
        targets = dataset.targets[plane.rows]
        if self._is_curve:
            return Curves(plane.points[:, 0], targets, plane.x)
        points = (plane.points - plane.bounds[:2]) / plane.bounds[2:]
        if dataset.classes:
            return Maps(points, range(len(dataset.classes)), targets.astype(int))
        self._middles = middles_of(targets)
        return Maps(points, shades_of(self._middles), nearest_of(self._middles, targets))

    def look_of(self, genome: Network | Graph) -> np.ndarray:
        answers, *sureness = self._plane.painted(self._run.search.model(self._finite(genome)))
        if self._is_curve:
            return answers[0]
        return answers + 0.999 * sureness[1] if sureness else nearest_of(self._middles, answers) + 0.7

    def name(self, one: Individual) -> str:
        return f"A network with {counted(sum(one.genome.shape.layers[1:-1]), 'hidden neuron')}"

    def sized(self, size: str) -> str:
        return f"{size} weights"

    def story(self, one: Individual, parent: Individual | None) -> str:
        """A grown network's, with the columns that its new neurons read, and those that it has dropped."""
        if not (parent and isinstance(graph := one.genome, Graph)):
            return one.change
        names, paired = self._run.search.preparation().input_names, counterparts(graph, parent.genome)
        read = sorted(
            {sender - 1 for sender, to in connections(graph) if to not in paired and BIAS < sender <= len(names)}
        )
        dropped = np.setdiff1d(parent.genome.used_inputs, graph.used_inputs)
        words = f" on {listed([names[each] for each in read], 3)}" if read and one.mutation == "add neurons" else ""
        words += f" (dropping {listed([names[each] for each in dropped], 3)})" if len(dropped) else ""
        return one.change + words

    def breeders(self, census: Census) -> Collection[int]:
        settings, is_whole = self._run.settings, len(census.living) == census.population
        is_by_rank = settings.method == "evolve" and settings.selection and is_whole
        return set(census.living[: parent_count(census.population)].tolist()) if is_by_rank else ()

    def decorate(self, painter: QPainter, area: QRectF, one: Individual) -> None:
        """A grown network's hidden neurons, if there is room for all."""
        functions, radius = one.genome.functions if isinstance(one.genome, Graph) else (), min(area.height() / 8, 9)
        pitch = min(2.1 * radius, (area.width() - 2 * radius - 4) / max(len(functions) - 1, 1))
        for place, function in enumerate(functions if pitch > radius / 2 else ()):
            centre = area.bottomLeft() + QPointF(2 + radius + place * pitch, -2 - radius)
            paint_neuron(painter, centre, radius, function, "outline", 1)

    def show_in(self, figure: Diagram, one: Individual, tints: Tints | None = None) -> None:
        dataset = self._run.dataset
        names = (
            self._run.search.preparation().input_names,
            output_names(dataset.classes, dataset.positive, dataset.label),
        )
        figure.show_network(one.genome, *names, tints=tints)

    def show_family(self, figures: Sequence[Diagram], family: Sequence[Individual]) -> None:
        child, *parents = family
        tints: list[Tints | None] = [None] * len(family)
        if isinstance(child.genome, Graph):
            tints = [*_tints(child.genome, [each.genome for each in parents])]
        for figure, one, own in zip(figures, family, tints, strict=False):
            self.show_in(figure, one, own)

    def why_it_won(self, snapshot: NetworkSnapshot) -> str:
        if snapshot.front:
            return "the best balance of a small error and few weights"
        if snapshot.kept.score is None or snapshot.validation_score is None:
            return "the best training score of any generation"
        return "the best validation score of any generation, which need not go with the least error below"

    def without_evolution(self, is_over: bool) -> str:
        if self._run.settings.method == "backprop":
            return "Nothing evolves in backprop: it trains a single network. Choose another method."
        return "This run was saved without its population. Continue it, or start again."

    @staticmethod
    def _finite(network: Network | Graph) -> Network | Graph:
        return replace(network, weights=np.nan_to_num(network.weights), calibration=None)


def _tints(child: Graph, parents: Sequence[Graph]) -> list[Tints]:
    """For the child and each parent, the colour of every hidden neuron and connection."""
    own: Tints = {}
    theirs: list[Tints] = []
    for parent, colour, least in zip(parents, (FIRST, SECOND), (-1, _ALIKE), strict=False):
        paired = counterparts(child, parent, least, [node for node in _neurons(child) if node in own])
        neurons = [node for node in _neurons(child) if node in paired]
        passed = shared_connections(child, parent, paired) - own.keys()
        own |= dict.fromkeys([*neurons, *passed], colour)
        given: list[int | tuple[int, int]] = [
            *(paired[node] for node in neurons),
            *((paired[start], paired[end]) for start, end in passed),
        ]
        theirs.append(_all(parent, LOST) | dict.fromkeys(given, colour))
    return [_all(child, MUTATED) | own, *theirs]


def _neurons(graph: Graph) -> range:
    return range(1 + graph.layers[0], 1 + graph.layers[0] + len(graph.functions))


def _all(graph: Graph, colour: Hue) -> Tints:
    return dict.fromkeys([*_neurons(graph), *connections(graph)], colour)
