"""What the views need to know of one run's networks or formulas. Each tab has its own kind."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPainterPath

from gaapp.caching import cached_property
from gaapp.evolution.census import Census, Individual
from gaapp.gui.theme import Hue, theme
from gaapp.gui.watching.portraits import Portraits

FIRST: Hue = 0  # the colours of what a child has from each parent, and by mutation
SECOND: Hue = 2
MUTATED: Hue = 5
LOST: Hue = "disabled"  # a parent's part that the child lacks

_MOST_LOOKS = 400


class Species(ABC):
    noun: str  # "network" or "formula"
    selected_for: str  # what makes one fitter, to follow "Selected for"
    pictures: str  # what a portrait shows
    size_name: str
    error_name = "error"  # beside an axis or in a key
    best_means = ""  # a few words, if the winner need not be the fittest
    error_means = ""  # a sentence, if it is not the distance from the data
    tile_shape: tuple[float, float]  # the least width of a portrait, in lines of text, and its width by its height

    def __init__(self) -> None:
        self._looks: dict[tuple[int, float], np.ndarray] = {}

    @abstractmethod
    def make_portraits(self) -> Portraits:
        """Called on a thread, and perhaps on two at once: so each attribute is set only to its final value."""

    @abstractmethod
    def look_of(self, genome: Any) -> np.ndarray:
        """Called on a thread."""

    @abstractmethod
    def name(self, one: Individual) -> str:
        """What it is, in a few words."""

    @abstractmethod
    def sized(self, size: str) -> str:
        """A size with its unit."""

    @abstractmethod
    def show_in(self, figure: Any, one: Individual) -> None:
        """Show its parts in the tab's kind of figure."""

    @abstractmethod
    def show_family(self, figures: Sequence[Any], family: Sequence[Individual]) -> None:
        """Show a child and its parents, each in its figure, with every part in the colour of its source."""

    @abstractmethod
    def why_it_won(self, snapshot: Any) -> str:
        """What set the winner apart, to follow "It won with"."""

    @abstractmethod
    def without_evolution(self, is_over: bool) -> str:
        """Why there is no population."""

    def story(self, one: Individual, parent: Individual | None) -> str:
        """How it differs from its first parent, or where it came from."""
        return one.change

    def breeders(self, census: Census) -> Collection[int]:
        """The ids of the next generation's parents, where their rank alone decides it."""
        return ()

    def tidied(self, winner: Individual, snapshot: Any) -> Individual | None:
        """The answer as the winner's child, where it is not the winner as it lived."""
        return None

    def caption(self, one: Individual) -> str:
        """A line under its portrait, above its figures, if it has one."""
        return ""

    def decorate(self, painter: QPainter, area: QRectF, one: Individual) -> None:  # noqa: B027
        """Paint over its portrait."""

    @cached_property
    def portraits(self) -> Portraits:
        return self.make_portraits()

    def look(self, one: Individual) -> np.ndarray:
        """The same from any thread, and remembered for a while."""
        if (look := self._looks.get(key := (one.id, one.error))) is None:
            self.portraits  # noqa: B018 - made here, so that painting does not have to
            if len(self._looks) > _MOST_LOOKS:
                self._looks = {}
            with np.errstate(all="ignore"):
                look = self._looks[key] = self.look_of(one.genome)
        return look

    def paint(self, painter: QPainter, area: QRectF, one: Individual, look: np.ndarray) -> None:
        frame = QPainterPath()
        frame.addRoundedRect(area, 4, 4)
        painter.save()
        painter.fillPath(frame, theme.colour("window"))
        painter.setClipRect(area)
        self.portraits.paint(painter, area, look)
        self.decorate(painter, area, one)
        painter.restore()

    def figures(self, one: Individual, before: Individual | None = None) -> str:
        """Its error and size, or how they changed."""
        errors = dict.fromkeys(error_words(each.error) for each in (before, one) if each)
        sizes = dict.fromkeys(f"{each.size:,}" for each in (before, one) if each)
        return f"error {' → '.join(errors)}  ·  {self.sized(' → '.join(sizes))}"


def error_words(error: float) -> str:
    if not math.isfinite(error):
        return "∞"
    if error and not 0.0001 <= error < 1e5:
        return f"{error:.0e}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    return f"{error:,.0f}" if error >= 100 else f"{error:.{1 + (error >= 0.001) + (error >= 0.1)}g}"


def blank_image(width: float, height: float, density: float) -> QImage:
    image = QImage(math.ceil(width * density), math.ceil(height * density), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    return image
