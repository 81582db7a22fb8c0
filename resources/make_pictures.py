"""Drives the real window, off screen, and writes the README's pictures beside this file."""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtTest import QTest

from gaapp.gui.application import new_application
from gaapp.gui.main_window import MainWindow
from gaapp.gui.threads import threads

FOLDER = Path(__file__).parent
PICTURE_SIZE, SCREEN_SIZE, FILM_SIZE = (1440, 900), (1280, 720), (960, 540)


def settle(window):
    """Run the event loop until the tab has been idle twice in a row, so that all is drawn and at rest."""
    idle_turns = 0
    while idle_turns < 2:
        loop = QEventLoop()
        QTimer.singleShot(300, loop.quit)
        loop.exec()
        idle_turns = 0 if window.front.busy else idle_turns + 1


def picture(window):
    settle(window)
    return ImageQt.fromqpixmap(window.grab()).convert("RGB")


def open_example(window, name):
    window.setFocus()  # or it moves on to some field of the next tab
    window.open_example(name)
    settle(window)
    return window.front


def stroke(canvas, points):
    spots = [canvas.mapFromScene(canvas.view.mapViewToScene(QPointF(*point))) for point in points]
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=spots[0])
    for spot in spots[1:]:
        QTest.mouseMove(canvas.viewport(), spot)
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton, pos=spots[-1])


def evolution(window):
    """Frames with their milliseconds: each early generation, fewer of the later ones, and then the ancestry."""
    tab = window.front
    while not (tab.runner.run and tab.runner.progress.stop):
        tab.step()
        frame, progress = picture(window), tab.runner.progress
        if progress.stop or progress.generation % (1 + progress.generation // 8) == 0:
            yield frame, 2200 if progress.stop else 450
    tab.results.bring_forward("Ancestry")
    yield picture(window), 3500
    tab.results.bring_forward("Overview")


def network_scene(window):
    """Two spirals are drawn with the mouse, and networks evolve for them."""
    tab = window.show_tab("network")
    tab.toggle(tab.drawing)
    tab.drawing.clear.click()
    tab.message.clear()
    settle(window)
    radii = np.linspace(0.12, 0.95, 60)
    arm = radii[:, None] * np.column_stack([np.cos(9 * radii), np.sin(9 * radii)])
    for brush, side in zip(tab.drawing.brushes, (1, -1), strict=False):
        brush.click()
        for part in np.array_split(side * arm, 5):
            stroke(tab.drawing.canvas, part)
            yield picture(window), 200
    yield from evolution(window)


def formula_scene(window):
    open_example(window, "peak")
    yield from evolution(window)


def film(window):
    """In presentation mode, whose text can still be read at the film's size."""
    window.presentation.action.trigger()
    settle(window)
    window.setGeometry(0, 0, *SCREEN_SIZE)
    frames, durations = zip(*network_scene(window), *formula_scene(window), strict=True)
    window.presentation.leave()
    first, *others = (
        frame.resize(FILM_SIZE, Image.Resampling.LANCZOS).quantize(255, Image.Quantize.FASTOCTREE) for frame in frames
    )
    first.save(FOLDER / "tour.gif", save_all=True, append_images=others, duration=durations, loop=0)


def photograph(window, example, name):
    window.resize(*PICTURE_SIZE)
    open_example(window, example).start()
    picture(window).save(FOLDER / name, optimize=True)


def main():
    with tempfile.TemporaryDirectory() as state:
        os.environ.update(GAAPP_STATE=state, QT_QPA_PLATFORM="offscreen")
        new_application()
        window = MainWindow()
        window.show()
        photograph(window, "heating", "network-tab.png")
        photograph(window, "tea", "formula-tab.png")
        film(window)
        for part in (*window.tabs.values(), window.projects):
            part.shut_down()
        threads.wait(10_000)


if __name__ == "__main__":
    main()
