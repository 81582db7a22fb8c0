"""One real birth: the parents, and the child with each part in the colour of its source."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from gaapp.evolution.census import Census, Individual, beats
from gaapp.gui.theme import Hue, theme
from gaapp.gui.watching.close_up import Portrait
from gaapp.gui.watching.scene import Pictured, Picturer, Scene, SceneView
from gaapp.gui.watching.species import FIRST, LOST, MUTATED, SECOND, Species
from gaapp.gui.widgets.basics import Paragraph, label
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.painting import write

_KEY: dict[str, Hue] = {
    "from the first parent": FIRST,
    "from the second": SECOND,
    "new": MUTATED,
    "not passed on": LOST,
}


class _ColourKey(QWidget):
    def __init__(self) -> None:
        super().__init__(minimumHeight=22)

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            left = 8.0
            for name, colour in _KEY.items():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour(colour))
                painter.drawEllipse(QPointF(left + 4, self.height() / 2), 4, 4)
                width = self.fontMetrics().horizontalAdvance(name) + 18
                write(painter, QRectF(left + 13, 0, width, self.height()), name)
                left += 13 + width


def _sign(text: str) -> QWidget:
    sign = label(text, "muted")
    sign.setStyleSheet("font-size: 22pt")
    return sign


def outcome(child: Individual, parents: Sequence[Individual]) -> str:
    """How the child compares with its parents, in a sentence."""
    whom = "both parents" if len(parents) > 1 else "its parent"
    if all(beats(child, each) for each in parents):
        is_larger = all(child.size > each.size for each in parents)
        return f"It fits better than {whom}, but is larger." if is_larger else f"It improves on {whom}."
    if all(each.error * 1.001 < child.error for each in parents):
        is_smaller = all(child.size < each.size for each in parents)
        return f"It fits worse than {whom}{', but is smaller' * is_smaller}."
    is_between = any(beats(child, each) for each in parents)
    return (
        "It lies between its parents." if is_between else f"It is no better than its parent{'s' * (len(parents) > 1)}."
    )


class FamilyView(SceneView):
    def __init__(self, new_figure: Callable[[str], QWidget]) -> None:
        super().__init__("Press Step to see parents and their child, one generation at a time.")
        self.story = Paragraph()
        self.portraits = [Portrait(title) for title in ("Child", "First parent", "Second parent")]
        self.figures = [new_figure(f"{each.title}'s parts") for each in self.portraits]
        child, first, self._second = (
            column(*each, stretch=(4, 5)) for each in zip(self.portraits, self.figures, strict=True)
        )
        self._plus = _sign("+")
        line = row(first, self._plus, self._second, _sign("→"), child, stretch=(1, 0, 1, 0, 1))
        column(column(self.story, margins=(8, 8, 8, 0)), line, _ColourKey(), stretch=(0, 1), on=self.contents)

    def nothing_to_show(self) -> str:
        return "These are founders, and have no parents. Press Step, or move the history slider."

    def work_out(self, species: Species, census: Census, scene: Scene, picture: Picturer) -> object:
        return [picture(one) for one in census.family]

    def present(self, species: Species, result: list[Pictured]) -> None:
        child, first, *others = family = [one for one, _ in result]
        story = f"In generation {child.generation:,}, this child {species.story(child, first)}."
        self.story.setText(f"{story} {outcome(child, family[1:])}")
        for widget in (self._plus, self._second):
            widget.setVisible(bool(others))
        for portrait, pictured in zip(self.portraits, result, strict=False):
            portrait.show_individual(species, pictured)
        species.show_family(self.figures, family)
