"""One set of the views of evolution, for a tab to lay out."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from gaapp.gui.watching.ancestry import AncestryView
from gaapp.gui.watching.diversity import DiversityView
from gaapp.gui.watching.family import FamilyView
from gaapp.gui.watching.front import FrontView
from gaapp.gui.watching.scene import Scene
from gaapp.gui.watching.wall import WallView
from gaapp.gui.widgets.painting import Painting


class EvolutionViews(QObject):
    picked = Signal(object)  # an Individual, by the user

    def __init__(
        self,
        parent: QObject,
        new_figure: Callable[[str], Painting],
        size_label: str,
        fronts: Sequence[str] = ("Error by size",),
    ) -> None:
        """`new_figure` makes, from a title, the picture in which the tab's `Species` shows an individual's parts."""
        super().__init__(parent)
        self.population, self.diversity = WallView(), DiversityView()
        self.fronts = [FrontView(title, size_label) for title in fronts]
        self.ancestry, self.family = AncestryView(new_figure("Ancestor's parts")), FamilyView(new_figure)
        self.population.wall.picked.connect(self.picked)
        for front in self.fronts:
            front.picked.connect(self.picked)

    def show_scene(self, scene: Scene) -> None:
        for view in (self.population, *self.fronts, self.diversity, self.ancestry, self.family):
            view.show_scene(scene)
