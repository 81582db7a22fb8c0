"""What the views of evolution show, and the base that makes them draw only while they can be seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent

from gaapp.evolution.census import Census, Individual
from gaapp.gui.calculation import Calculation
from gaapp.gui.threads import Reporter
from gaapp.gui.watching.species import Species
from gaapp.gui.widgets.page import Page

Pictured = tuple[Individual, np.ndarray]  # with its look
Picturer = Callable[[Individual], Pictured]

REST_SECONDS = 0.3  # between populations: the eye follows no more, and pictures of all would slow the run


@dataclass(frozen=True)
class Scene:
    species: Species | None = None
    snapshots: Sequence[Any] = ()  # the run's history
    snapshot: Any = None  # the one on show
    running: bool = False
    picked: int | None = None  # the id of the individual that the user has put on show

    @property
    def censuses(self) -> list[Census]:
        """Those that the history holds, up to the generation on show, with their own generations rising."""
        last = self.snapshot.generation if self.snapshot else 0
        kept: list[Census] = []
        for each in reversed(self.snapshots):
            if each.census and each.generation <= last and (not kept or each.census.generation < kept[-1].generation):
                kept.append(each.census)
        return kept[::-1]

    @property
    def census(self) -> Census | None:
        """That of the generation on show, or else of the nearest before it."""
        return (self.snapshot and self.snapshot.census) or next(reversed(self.censuses), None)

    @property
    def latest(self) -> Census | None:
        """The latest census, which alone has the ancestors."""
        return self.snapshots[-1].census if self.snapshots else None


class SceneView(Page):
    """The base of the views of evolution. `work_out` runs on a thread, and `present` gets its result."""

    def __init__(self, hint: str) -> None:
        super().__init__(hint)
        self.scene = Scene()
        self._calculation = Calculation(self, self._done, lambda: self.scene.running, REST_SECONDS)

    def census(self) -> Census | None:
        return self.scene.census

    def subject(self, census: Census) -> object:
        """What the view depends on. It is worked out again when that changes."""
        return census, self.scene.picked

    def work_out(self, species: Species, census: Census, scene: Scene, picture: Picturer) -> Any:
        """None if there is nothing to show."""
        raise NotImplementedError

    def present(self, species: Species, result: Any) -> None:
        raise NotImplementedError

    def nothing_to_show(self) -> str:
        return self.usual_hint

    def show_scene(self, scene: Scene) -> None:
        if scene.species is not self.scene.species:
            self._say(self.usual_hint)
        self.scene = scene
        if not self.isVisible():
            return
        species, census = scene.species, self.census()
        if not (species and census):
            self._say(species.without_evolution(not scene.running) if species and scene.snapshot else self.usual_hint)
            return

        def work(report: Reporter) -> Any:
            def picture(one: Individual) -> Pictured:
                report()
                return one, species.look(one)

            return self.work_out(species, census, scene, picture)

        self._calculation.request(self.subject(census), work)

    def work_out_again(self) -> None:
        self._calculation.forget()
        self.show_scene(self.scene)

    def showEvent(self, event: QShowEvent) -> None:
        self.show_scene(self.scene)

    def hideEvent(self, event: QHideEvent) -> None:
        self._calculation.abandon()

    def _say(self, text: str) -> None:
        self._calculation.forget()
        self.show_hint(text)

    def _done(self, result: Any) -> None:
        self.show_hint("" if result else self.nothing_to_show())
        if result and self.scene.species:
            self.present(self.scene.species, result)
