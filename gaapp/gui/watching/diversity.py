"""How varied the population is, and which kinds of mutation have paid off."""

from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gaapp.evolution.census import Census, by_lot
from gaapp.gui.theme import theme
from gaapp.gui.watching.scene import Picturer, Scene, SceneView
from gaapp.gui.watching.species import Species
from gaapp.gui.widgets.basics import RIGHT
from gaapp.gui.widgets.layout import column, row
from gaapp.gui.widgets.painting import Painting, write
from gaapp.gui.widgets.plot import GENERATION, Plot

_COMPARED = 24  # individuals of each generation

Payoffs = Mapping[str, Sequence[int]]


class PayoffBars(Painting):
    def __init__(self) -> None:
        super().__init__("What paid off", least=(220, 120))
        self.rows: list[tuple[str, int, int]] = []

    def show_payoffs(self, payoffs: Payoffs) -> None:
        self.rows = sorted(
            ((kind, births, better) for kind, (births, better) in payoffs.items()), key=lambda row: -row[2] / row[1]
        )
        self.setAccessibleDescription("; ".join(f"{kind}: {better} of {births}" for kind, births, better in self.rows))
        self.update()

    def paint(self, painter: QPainter, exposed: QRectF) -> None:
        self.paint_title(painter, "children that beat their first parent")
        if not self.rows:
            return
        top = self.line_height + 10
        commonest = sorted(self.rows, key=lambda row: -row[1])[: (self.height() - top - 4) // (self.line_height - 4)]
        rows = [row for row in self.rows if row in commonest] or self.rows[:1]
        height, most = min((self.height() - top - 4) / len(rows), 1.6 * self.line_height), rows[0][2] / rows[0][1] or 1
        counts = [f"{better:,} of {births:,}" for _, births, better in rows]
        names = min(max(self.text_width(kind) for kind, _, _ in rows), 0.45 * self.width()) + 8
        room = max(self.width() - names - max(map(self.text_width, counts)) - 28, 0)
        for place, ((kind, births, better), count) in enumerate(zip(rows, counts, strict=True)):
            line = QRectF(8, top + place * height, names - 8, height)
            bar = QRectF(names + 8, line.top() + 0.2 * height, max(room * better / births / most, 1), 0.6 * height)
            write(painter, line, kind, "text", RIGHT)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(0, 0.85))
            painter.drawRoundedRect(bar, 2, 2)
            write(painter, QRectF(bar.right() + 6, line.top(), self.width() - bar.right() - 6, height), count)


class DiversityView(SceneView):
    def __init__(self) -> None:
        super().__init__("How varied the population is, and which mutations pay off, will appear here.")
        self.plot, self.payoffs = Plot("Diversity", GENERATION, "%"), PayoffBars()
        self.unlike = self.plot.line("how much answers differ", "accent", remembered=True)
        self._latest = self.plot.dots("", "accent", 6)
        self._known: WeakKeyDictionary[Census, float] = WeakKeyDictionary()
        column(row(self.plot, self.payoffs, stretch=(1, 1)), on=self.contents)

    def work_out(self, species: Species, census: Census, scene: Scene, picture: Picturer) -> object:
        for each in (censuses := scene.censuses):
            if each not in self._known:
                ids = np.array([one.id for one in each.individuals])
                looks = [picture(each.individuals[place])[1] for place in by_lot(ids, None)[:_COMPARED]]
                pairs = zip(looks, looks[1:] + looks[:1], strict=True)
                self._known[each] = sum(species.portraits.difference(*pair) for pair in pairs) / max(len(looks), 1)
        return [each.generation for each in censuses], [100 * self._known[each] for each in censuses], census.payoffs

    def present(self, species: Species, result: tuple[list[int], list[float], Payoffs]) -> None:
        generations, diversity, payoffs = result
        self.unlike.set(generations, diversity)
        self._latest.set(generations[-1:], diversity[-1:])
        self.plot.set_limits((1, max([5, *generations])), (0, 10 * (1 + max(diversity, default=0) // 10)))
        self.payoffs.show_payoffs(payoffs)
