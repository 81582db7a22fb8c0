"""Every individual as a dot of size against error, under the best of each size."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal

from gaapp.evolution.census import Census, Individual, by_lot, front_of
from gaapp.gui.watching.scene import Picturer, Scene, SceneView
from gaapp.gui.watching.species import Species
from gaapp.gui.widgets.front_plot import FrontPlot, FrontPoint
from gaapp.gui.widgets.layout import column
from gaapp.gui.widgets.series import MOST_DOTS

_EARLIER_FRONTS = 4


class _Picture(NamedTuple):
    front: list[Individual]
    everyone: list[Individual]
    earlier: list[list[Individual]]
    census: Census
    picked: int | None


class FrontView(SceneView):
    picked = Signal(object)  # an Individual

    def __init__(self, title: str, size_label: str) -> None:
        super().__init__("Each individual will appear here by its size and error, with the best of each size.")
        self.plot = FrontPlot(title, size_label, earlier=_EARLIER_FRONTS)
        self.members: Sequence[Individual] = ()
        self._drawn: tuple[Species | None, dict[int, Individual]] = None, {}  # survivors need not be scored again
        self.plot.picked.connect(lambda place: self.picked.emit(self.members[place]))
        column(self.plot, on=self.contents)

    def work_out(self, species: Species, census: Census, scene: Scene, picture: Picturer) -> object:
        known = self._drawn[1] if species is self._drawn[0] else {}
        ids = census.living[by_lot(census.living, census.winner)[:MOST_DOTS]].tolist()
        everyone = [one for id in ids if (one := known.get(id) or census.find(id))]
        winner, earlier = census.find(census.winner), scene.censuses[:-1]
        front = list(getattr(scene.snapshot, "front", ())) or front_of(everyone)
        if winner and winner.id not in [one.id for one in front]:
            front = sorted([winner, *front], key=lambda one: one.size)
        fronts = [front_of(each.individuals) for each in earlier[:: max(-(-len(earlier) // _EARLIER_FRONTS), 1)]]
        return front and _Picture(front, everyone, fronts, census, scene.picked)

    def present(self, species: Species, result: _Picture) -> None:
        self.members, everyone, fronts, census, picked = result
        self._drawn = species, {one.id: one for one in everyone}
        places: dict[int | None, int] = {one.id: place for place, one in enumerate(self.members)}
        members = [FrontPoint(one.size, one.error, f"{species.name(one)}. Click to pick it.") for one in self.members]
        others, *earlier = ([FrontPoint(one.size, one.error) for one in each] for each in (everyone, *fronts))
        self.plot.name_errors(species.error_name)
        self.plot.show_population(others, census.population, earlier)
        self.plot.show_front(
            members, places.get(census.winner), places.get(census.winner if picked is None else picked)
        )
