"""The population as a wall of small live pictures, fittest first."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from gaapp.evolution.census import Census, Individual, by_lot
from gaapp.gui.theme import theme
from gaapp.gui.watching.scene import Pictured, Picturer, Scene, SceneView
from gaapp.gui.watching.species import Species
from gaapp.gui.watching.tile import WINNER, Marks, Style, Tile, paint_newborn_dot
from gaapp.gui.widgets.layout import column
from gaapp.gui.widgets.motion import Motion, between
from gaapp.gui.widgets.painting import Painting, write
from gaapp.phrases import counted

_GAP, _EDGE = 6, 8
_SQUEEZE, _STRETCH = 0.9, 1.1  # of a picture's usual height
_BREEDER = "accent"
_NEWBORN, _DOT_ROOM = "newborn", 12
_SMALL_TEXT = 0.88  # of the usual size


class Wall(Painting):
    """A grid of portraits. Survivors slide to their new ranks, the newborn appear, and the culled fade."""

    picked = Signal(object)  # an Individual

    def __init__(self) -> None:
        super().__init__("Population", least=(220, 150))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.is_titled = True  # unless a tab above it names it
        self.tiles: list[Tile] = []
        self.census: Census = Census()
        self._species: Species | None = None
        self._pictured: Sequence[Pictured] = ()
        self._picked: int | None = None
        self._leaving: list[Tile] = []
        self._breeders: Collection[int] = ()
        self._key: list[tuple[str, str]] = []
        self._style: Style | None = None
        self._motion = Motion(self, self._field)
        theme.changed.connect(self._arrange)

    def show_population(
        self, species: Species, census: Census, pictured: Sequence[Pictured], picked: int | None
    ) -> None:
        before = {tile.one.id: tile for tile in self.tiles} if species is self._species else {}
        has_moved_on = census.generation != self.census.generation
        self._species, self.census, self._pictured, self._picked = species, census, pictured, picked
        style = self._style
        self._arrange()
        for tile in self.tiles:
            if old := before.pop(tile.one.id, None):
                tile.came_from = old.area
                if old.look is tile.look and (old.marks, style) == (tile.marks, self._style):
                    tile.image = old.image
        self._leaving = list(before.values())
        if has_moved_on:
            self._motion.begin()
        self.setAccessibleDescription(self._remark())

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        if not ((species := self._species) and (style := self._style)):
            return
        if not self._field().contains(exposed):
            self._paint_words(painter, style)
        done = self._motion.done
        painter.setOpacity((1 - done) ** 2)
        for tile in self._leaving if done < 1 else ():
            if tile.image:
                painter.drawImage(tile.area.topLeft(), tile.image)
        for tile in self.tiles:
            tile.image = tile.image or tile.draw(species, style)
            painter.setOpacity(1 if tile.came_from else done)
            area = between(tile.came_from, tile.area, done) if tile.came_from else tile.area
            painter.drawImage(area.topLeft(), tile.image)

    def reading(self, point: QPointF) -> str:
        if not (species := self._species):
            return ""
        if not (tile := self._tile_at(point)):
            return f"Each picture is one {species.noun}: {species.pictures}. Selected for {species.selected_for}."
        one = tile.one
        story = species.story(one, self.census.find(one.parents[0]) if one.parents else None)
        island = f" on island {one.island + 1}" * bool(self._style and self._style.shows_islands)
        born = f"Born in generation {one.generation:,}{island}: {story}"
        return "\n".join([species.name(one), species.figures(one), born, "Click to put it on show."])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if tile := self._tile_at(event.position()):
            self.picked.emit(tile.one)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if not (step and self.tiles):
            event.ignore()
            return
        place = next((place for place, tile in enumerate(self.tiles) if tile.one.id == self._picked), 0)
        self.picked.emit(self.tiles[(place + step) % len(self.tiles)].one)

    @property
    def _text_height(self) -> float:
        return self.fontMetrics().height() * _SMALL_TEXT + 1

    @property
    def _shows_the_dead(self) -> bool:
        """Whether the first tile is a winner that has been kept after its death."""
        return bool(self.tiles) and self.tiles[0].one.id not in self.census.living

    def _small_font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(self.fontInfo().pointSizeF() * _SMALL_TEXT)
        return font

    def _remark(self) -> str:
        alive, shown = self.census.population, len(self.tiles) - self._shows_the_dead
        noun = self._species.noun if self._species else ""
        count = f"sample: {shown} of {alive:,}" if shown < alive else counted(alive, noun)
        return f"generation {self.census.generation:,}  ·  {count}, fittest first"

    def _tile_at(self, point: QPointF) -> Tile | None:
        return next((tile for tile in self.tiles if tile.area.contains(point)), None)

    def _field(self) -> QRectF:
        """Where the tiles lie, between the title and the key."""
        key = int(len(self._key) * self._text_height) + 4
        return QRectF(self.rect().adjusted(_EDGE, self.line_height + 8, _GAP - _EDGE, -key))

    def _arrange(self) -> None:
        """Lay out as many tiles as can be made out, as large as they can be."""
        if not (species := self._species):
            return
        everyone, self._breeders = [one for one, _ in self._pictured], species.breeders(self.census)
        has_islands, sizes_differ = any(one.island for one in everyone), len({one.size for one in everyone}) > 1
        self._key = self._key_lines(species, has_islands, sizes_differ)
        field = self._field()
        (least, shape), lines = species.tile_shape, 1 + bool(everyone and species.caption(everyone[0]))
        text = lines * self._text_height + _GAP
        grids = []
        for across in range(1, max(int(field.width() / (least * self._text_height + _GAP)), 1) + 1):
            down = max(round(field.height() / (_SQUEEZE * (field.width() / across - _GAP) / shape + text)), 1)
            grids.append((min(across * down, len(self._pictured)), -across, down))
        count, across, down = max(grids)
        across, width = -across, field.width() / -across
        step = QSizeF(width, min(field.height() / min(down, -(-count // across) or 1), _STRETCH * width / shape + text))
        size = QSizeF(math.floor(step.width()) - _GAP, math.floor(step.height()) - _GAP + 2)
        font, density = self._small_font(), self.devicePixelRatioF()
        self._style = Style(size, font, self._text_height, lines, density, has_islands, sizes_differ)
        drawn = np.sort(by_lot(np.array([one.id for one in everyone]), self.census.winner)[:count])
        self.tiles, self._leaving = [], []
        for place, (one, look) in enumerate(self._pictured[index] for index in drawn):
            corner = field.topLeft() + QPointF(place % across * step.width(), place // across * step.height())
            self.tiles.append(Tile(one, look, QRectF(QPointF(corner.toPoint()), size), self._marks(one, place)))
        self.update()

    def _marks(self, one: Individual, place: int) -> Marks:
        winner = self.census.winner
        frame = "text" if one.id == self._picked else WINNER if one.id == winner else None
        frame = frame or (_BREEDER if one.id in self._breeders else None)
        if one.id == winner:
            return Marks(frame, ("best" if winner in self.census.living else "best †", WINNER))
        if place == 0 and all(each.id != winner for each, _ in self._pictured):
            return Marks(frame, ("fittest", "accent"))
        return Marks(frame, is_newborn=one.generation == self.census.generation and bool(one.parents))

    def _paint_words(self, painter: QPainter, style: Style) -> None:
        """The title above the tiles, and the key below."""
        if self.is_titled:
            self.paint_title(painter, self._remark())
        else:
            write(painter, QRectF(_EDGE, 4, self.width() - _EDGE, self.line_height), self._remark().capitalize())
        painter.setFont(style.font)
        line = QRectF(_EDGE, self._field().bottom() + 1, self.width() - 2 * _EDGE, style.line_height)
        for colour, words in self._key:
            if is_dotted := words.startswith(_NEWBORN):
                paint_newborn_dot(painter, QPointF(line.left() + 4, line.center().y()))
            write(painter, line.adjusted(_DOT_ROOM * is_dotted, 0, 0, 0), words, colour)
            line.translate(0, style.line_height)

    def _key_lines(self, species: Species, has_islands: bool, sizes_differ: bool) -> list[tuple[str, str]]:
        """What is selected for and what the marks mean, in as many lines as they need, each with its colour."""
        marks = {
            _NEWBORN: True,
            "blue frame: will breed": self._breeders,
            "stripe: island, which breeds apart": has_islands,
            f"under each: {species.error_name}" + f", {species.size_name}" * sizes_differ: True,
            f"best: {species.best_means}": species.best_means,
            "† has died": self._pictured and self._pictured[0][0].id not in self.census.living,
        }
        metrics, room = QFontMetricsF(self._small_font()), self.width() - 2 * _EDGE - _DOT_ROOM
        lines: list[tuple[str, str]] = []
        for colour, joint, parts in (
            ("text", " ", f"Selected for {species.selected_for}.".split()),
            ("muted", "  ·  ", [mark for mark, is_used in marks.items() if is_used]),
        ):
            lines.append((colour, parts[0]))
            for part in parts[1:]:
                if metrics.horizontalAdvance(longer := lines[-1][1] + joint + part) <= room:
                    lines[-1] = colour, longer
                else:
                    lines.append((colour, part))
        return lines


class WallView(SceneView):
    def __init__(self) -> None:
        super().__init__("Press Start, and the population appears here: the fit breed, and the others die out.")
        self.wall = Wall()
        column(self.wall, on=self.contents)

    def work_out(self, species: Species, census: Census, scene: Scene, picture: Picturer) -> object:
        kept = [] if census.winner in census.living else filter(None, [census.find(census.winner)])
        return census.individuals and (census, [picture(one) for one in (*kept, *census.individuals)], scene.picked)

    def present(self, species: Species, result: tuple[Census, list[Pictured], int | None]) -> None:
        self.wall.show_population(species, *result)
