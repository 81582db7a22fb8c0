from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from gaapp.gui.theme import DARK, LIGHT, theme
from gaapp.gui.widgets.axis import round_values
from gaapp.gui.widgets.plot import Plot


@pytest.fixture
def plot(user):
    plot = user.show(Plot("Fitness", "generation"))
    plot.line("<b>mean", 0).set([1, 2, 3], [10, 20, 40])
    plot.grab()
    return plot


def test_the_values_under_the_pointer_are_shown_as_plain_text(plot):
    QTest.mouseMove(plot.viewport(), plot.mapFromScene(plot.view.mapViewToScene(QPointF(2.1, 30))))
    assert plot.readout.isVisible()
    assert plot.readout.text() == "generation: 2\n<b>mean: 20"


def test_a_long_line_is_thinned_but_keeps_its_spike(plot):
    heights = np.zeros(100_000)
    heights[54_321] = 7
    plot.series[0].set(np.arange(len(heights)), heights)
    x, y = plot.series[0].item.getData()
    assert len(x) < 1500
    assert (x[y.argmax()], y.max()) == (54_321, 7)


def test_values_that_cannot_be_drawn_leave_gaps(user):
    plot = user.show(Plot("Error", floor=1e-9))
    line = plot.line("error", 0)
    line.set([1, 2, 3, 4], [100, np.inf, np.nan, 0])
    plot.grab()
    np.testing.assert_array_equal(line.item.getData()[1], [2, np.nan, np.nan, -9])


def test_a_plot_follows_a_change_of_theme(plot):
    assert plot.grab().toImage().pixelColor(2, 2).name() == LIGHT.surface
    theme.choose("dark")
    assert plot.grab().toImage().pixelColor(2, 2).name() == DARK.surface
    assert plot.series[0].item.opts["pen"].color().name() == DARK.series[0]


def test_png_and_svg_hold_the_line_and_the_legend(plot, tmp_path):
    plot.save(tmp_path / "plot.png")
    plot.save(tmp_path / "plot.svg")
    picture = QImage(str(tmp_path / "plot.png"))
    assert picture.width() == 2 * plot.width()
    assert LIGHT.series[0] in {picture.pixelColor(picture.width() // 3, y).name() for y in range(picture.height())}
    words = {element.text.strip() for element in ElementTree.parse(tmp_path / "plot.svg").iter() if element.text}
    assert {"Fitness", "<b>mean", "40"} <= words


def test_ticks_are_round():
    assert round_values(3, 97, 5) == [20, 40, 60, 80]
    assert round_values(0.5, 2.5, 10, whole=True) == [1, 2]
