"""What comes out of a run: its pages, grouped by what people come for."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gaapp.data.dataset import Dataset
from gaapp.gui.network_tab.breeding import BirthPortraits, Breeding
from gaapp.gui.network_tab.classify import Classify
from gaapp.gui.network_tab.compare import Compare
from gaapp.gui.network_tab.decision_map import MapView
from gaapp.gui.network_tab.diagram import Diagram
from gaapp.gui.network_tab.diagram_view import DiagramView
from gaapp.gui.network_tab.equations import EquationsView
from gaapp.gui.network_tab.exports import Exports
from gaapp.gui.network_tab.headline import Headline
from gaapp.gui.network_tab.history_plots import FitnessPlot, HistoryView, LivePlots, PopulationPlots
from gaapp.gui.network_tab.insights import ErrorsView, ImportanceView, RocView
from gaapp.gui.network_tab.log import Log
from gaapp.gui.network_tab.report import ReportView
from gaapp.gui.network_tab.species import Networks
from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import View
from gaapp.gui.watching.scene import Scene
from gaapp.gui.watching.views import EvolutionViews
from gaapp.gui.widgets.basics import Choice
from gaapp.gui.widgets.layout import Pages, column, row


class NetworkResults(QObject):
    def __init__(
        self, state: NetworkTabState, rows: QWidget, check_inputs: Callable[[], Dataset], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._state = state
        self.live = LivePlots(state)
        self.headline, self.diagram, self.map = Headline(state), DiagramView(state), MapView(state)
        self.report = ReportView(state)
        self.roc, self.errors, self.importance = RocView(state), ErrorsView(state), ImportanceView(state)
        self.equations = EquationsView(state)
        self.evolution = EvolutionViews(self, Diagram, "weights", fronts=("Error by size", "Choose a size"))
        self._species: Networks | None = None
        self.breeding, self.birth = Breeding(state), BirthPortraits()
        self.population = PopulationPlots(state)
        self.log = Log(state)
        self.classify, self.exports, self.compare = Classify(state), Exports(state), Compare(state, check_inputs)
        evolution, self.front = self.evolution, self.evolution.fronts[0]
        self.fitness = HistoryView(state, {FitnessPlot("Fitness"): 1})
        answer = column(row(self.map, self.fitness, self.front, stretch=(6, 5, 5)), self.diagram, stretch=(4, 3))
        self.widget = Pages(
            {
                "Overview": {"Overview": _page(evolution.population, answer, above=[self.headline], shares=(3, 4))},
                "Evolution": {
                    "Ancestry": _page(evolution.ancestry),
                    "Breeding": column(row(self.breeding, self.birth, stretch=(4, 1)), evolution.family),
                    "Progress": column(self.live, self.population, stretch=(3, 2), margins=(4, 8, 4, 2)),
                    "Diversity": _page(evolution.diversity),
                    "Log": self.log,
                },
                "Data": {"Data": rows},
                "Results": {
                    "Report": _page(self.report, above=[Headline(state)]),
                    "Insights": _page(self.roc, self.errors, self.importance),
                    "Equations": _page(evolution.fronts[1], self.equations, above=[Headline(state)], shares=(1, 2)),
                    "Compare": self.compare,
                },
                "Use": {"Classify": self.classify, "Export": self.exports},
            }
        )
        self.pages, self.bring_forward = self.widget.pages, self.widget.bring_forward
        self.choice = Choice("Network on show", "The network that is drawn, reported on, used and exported.", 14)
        self.choice.currentTextChanged.connect(self._chosen)
        self.widget.tabs.setCornerWidget(self.choice)
        self.views = self.widget.findChildren(View)

    def clear(self) -> None:
        self._species = Networks(self._state.run) if self._state.run else None
        for view in self.views:
            view.clear()

    def refresh(self) -> None:
        state = self._state
        self.choice.offer(state.choices, state.choices.index(state.choice))
        for own in (*self.evolution.fronts, self.evolution.family):
            own.setVisible(state.grows)
        self.fitness.setVisible(not state.grows)
        self.breeding.setVisible(not state.grows)  # a layered network's birth is shown gene by gene
        self.birth.setVisible(state.run is not None and state.run.settings.method in ("evolve", "classic"))
        scene = Scene(self._species, state.snapshots, state.snapshot, state.running, state.picked_id)
        self.evolution.show_scene(scene)
        self.birth.show_scene(scene)
        self.roc.setVisible(state.run_has_classes)
        self.errors.setVisible(not state.run_has_classes)
        self.widget.retitle("Classify", state.use_title)
        for view in self.views:
            view.refresh()

    def _chosen(self, name: str) -> None:
        self._state.choice = name
        self.refresh()


def _page(*views: QWidget, above: Sequence[View] = (), shares: tuple[int, ...] = ()) -> QWidget:
    line = row(*views, stretch=shares or (1,) * len(views))
    return column(*above, line, stretch=(*[0] * len(above), 1), margins=(4, 8, 4, 2))
