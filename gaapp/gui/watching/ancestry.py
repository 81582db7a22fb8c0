"""The winner's line from its founder on, as a list of steps and as a film."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from gaapp.evolution.census import Census, Individual, milestones
from gaapp.gui.theme import theme
from gaapp.gui.watching.close_up import Portrait
from gaapp.gui.watching.scene import Picturer, Scene, SceneView
from gaapp.gui.watching.species import Species, error_words
from gaapp.gui.widgets.basics import Paragraph, button
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.painting import Painting, write

MOST_STEPS, _FEWEST_STEPS = 10, 4
_CLEARLY = 0.9  # an error under this share of another is clearly the lower
_FRAME_MILLISECONDS = 1100
_PLAY, _PAUSE = "Play the film", "Pause the film"


class Step(NamedTuple):
    one: Individual
    look: np.ndarray
    story: str
    figures: str


class Line(Painting):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__("Ancestry", least=(240, 200))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.steps: Sequence[Step] = ()
        self.current = 0
        self.species: Species | None = None
        self.remark = ""

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        self.paint_title(painter, self.remark)
        if not (species := self.species):
            return
        for place, step in enumerate(self.steps):
            area, is_last = self._area(place), place == len(self.steps) - 1
            if place == self.current:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent_wash"))
                painter.drawRoundedRect(area, 5, 5)
            stop = QPointF(area.left() + 11, area.center().y())
            painter.setPen(QPen(theme.colour("outline"), 2))
            painter.drawLine(
                stop - QPointF(0, area.height() / 2 * bool(place)), stop + QPointF(0, area.height() / 2 * (not is_last))
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("success" if is_last else "accent"))
            painter.drawEllipse(stop, 4.5, 4.5)
            height = round(area.height() - 6)
            picture = QRectF(area.left() + 24, round(area.top() + 3), round(height * species.tile_shape[1]), height)
            species.paint(painter, picture, step.one, step.look)
            line = min(self.line_height - 2, area.height() / 2)
            words = QRectF(picture.right() + 10, area.center().y() - line, area.right() - picture.right() - 14, line)
            write(painter, words, step.story, "text")
            write(painter, words.adjusted(self.text_width(step.story) + 12, 0, 0, 0), species.caption(step.one))
            write(painter, words.translated(0, line), step.figures)

    def reading(self, point: QPointF) -> str:
        step = self.steps[place] if (place := self._place_at(point)) is not None else None
        return f"{step.story}\n{step.figures}" if step else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._place_at(event.position())) is not None:
            self.chosen.emit(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))) and self.steps:
            self.chosen.emit(min(max(self.current + step, 0), len(self.steps) - 1))
        else:
            event.ignore()

    def _area(self, place: int) -> QRectF:
        top = self.line_height + 8
        height = min((self.height() - top - 4) / len(self.steps), 3.6 * self.line_height)
        return QRectF(4, top + place * height, self.width() - 8, height)

    def _place_at(self, point: QPointF) -> int | None:
        return next((place for place in range(len(self.steps)) if self._area(place).contains(point)), None)


def _against_rivals(winner: Individual, living: Sequence[Individual]) -> str:
    """How the smaller and the larger ones compare with it."""
    words = ""
    smaller = [one.error for one in living if one.size < winner.size]
    if smaller and _CLEARLY * min(smaller) > winner.error:
        words += (
            f" The best smaller one has error {error_words(min(smaller))}, against its {error_words(winner.error)}."
        )
    larger = [one.error for one in living if one.size > winner.size]
    closer = {error_words(error) for error in larger if error < _CLEARLY * winner.error}
    if closer - {error_words(winner.error)}:
        words += " Larger ones come closer, but their size counts against them."
    return words


class AncestryView(SceneView):
    def __init__(self, figure: QWidget) -> None:
        super().__init__("The winner's ancestors will appear here, with what each step changed and gained.")
        self.line, self.portrait, self.figure = Line(), Portrait("Ancestor"), figure
        self.verdict, self._room = Paragraph(), MOST_STEPS
        self.play = button(_PLAY, self._play_or_pause, "Show the ancestors one after another, from the founder on.")
        self.film = QTimer(self, interval=_FRAME_MILLISECONDS)
        self.film.timeout.connect(lambda: self._go_to(self.line.current + 1))
        self.line.chosen.connect(self._choose)
        stage = column(self.portrait, figure, stretch=(1, 1))
        above = column(row(self.verdict, self.play, stretch=(1,), spacing=12), margins=(8, 4, 8, 0))
        column(above, row(self.line, stage, stretch=(4, 3)), stretch=(0, 1), on=self.contents)

    def census(self) -> Census | None:
        return self.scene.latest

    def subject(self, census: Census) -> object:
        return super().subject(census), self.scene.running

    def work_out(self, species: Species, census: Census, scene: Scene, picture: Picturer) -> object:
        line, answer = census.ancestry(scene.picked), None
        whose, verdict = "of the one that you picked", "Each step is one birth that selection let through."
        if not line and (line := census.ancestry(census.winner)):
            why = species.why_it_won(scene.snapshots[-1])
            answer = None if scene.running else species.tidied(line[-1], scene.snapshots[-1])  # it would slow a run
            whose, verdict = "of the winner", f"It {'leads' if scene.running else 'won'} with {why}."
            verdict += _against_rivals(answer or line[-1], census.individuals)
        if not line and census.individuals:
            line = census.ancestry(census.individuals[0].id)
            whose, verdict = "of the fittest", "The answer was worked out directly. This is how far evolution has come."
        shown, steps = milestones(line, self._room - bool(answer)), list[Step]()
        for one in [*shown, *filter(None, [answer])]:
            before, parent = steps[-1].one if steps else None, census.find(one.parents[0]) if one.parents else None
            story = species.story(one, parent) if one.parents else f"began as {species.story(one, None)}"
            story = story if not before or one.parents[0] == before.id else f"after other changes, {story}"
            when = "by algebra" if one is answer else f"generation {one.generation:,}"
            steps.append(Step(*picture(one), story, f"{when}  ·  {species.figures(one, before)}"))
        whose += ", in its main steps" * (len(shown) < len(line))
        return steps and (steps, whose, f"{verdict} {species.error_means}".strip())

    def present(self, species: Species, result: tuple[list[Step], str, str]) -> None:
        line, was_at_end = self.line, self.line.current >= len(self.line.steps) - 1
        is_new_run, line.species = species is not line.species, species
        line.steps, line.remark, verdict = result
        self.verdict.setText(verdict)
        self._go_to(len(line.steps) if was_at_end or is_new_run else line.current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Each step takes two lines of text, and the words above them five."""
        room = min(max((self.height() // self.fontMetrics().height() - 5) // 2, _FEWEST_STEPS), MOST_STEPS)
        if room != self._room:
            self._room = room
            self.work_out_again()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._pause()

    def _go_to(self, place: int) -> None:
        line = self.line
        line.current = min(place, len(line.steps) - 1)
        step = line.steps[line.current]
        if line.current == len(line.steps) - 1:
            self._pause()
        assert line.species
        self.portrait.show_individual(line.species, step[:2], f"{line.current + 1} of {len(line.steps)}")
        line.species.show_in(self.figure, step.one)
        line.setAccessibleDescription(f"{step.story}. {step.figures}")
        line.update()

    def _choose(self, place: int) -> None:
        self._pause()
        self._go_to(place)

    def _pause(self) -> None:
        self.film.stop()
        self.play.setText(_PLAY)

    def _play_or_pause(self) -> None:
        if self.film.isActive():
            self._pause()
        elif steps := self.line.steps:
            self.film.start()
            self.play.setText(_PAUSE)
            self._go_to((self.line.current + 1) % len(steps))
