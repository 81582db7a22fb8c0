"""Drives the real window, off screen, and writes the README's pictures beside this file."""

import os
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gaapp.gui.application import new_application
from gaapp.gui.main_window import MainWindow
from gaapp.gui.threads import threads

FOLDER = Path(__file__).parent
PICTURE_SIZE, FILM_SIZE = (1440, 900), (1280, 720)
TYPED_PAIRS = ((1, 1), (2, 5), (3, 14), (4, 30), (5, 55), (6, 91), (7, 140), (8, 204))


def settle(window):
    """Run the event loop until the tab has been idle twice in a row, so that all of it is drawn."""
    idle_turns = 0
    while idle_turns < 2:
        loop = QEventLoop()
        QTimer.singleShot(120, loop.quit)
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


def network_scene(window):
    """Frames, each with its milliseconds on show."""
    tab = open_example(window, "spirals")
    yield picture(window), 1000
    while not (tab.runner.progress and tab.runner.progress.stop):
        tab.step()
        yield picture(window), 110
    yield picture(window), 2000


def formula_scene(window):
    tab = open_example(window, "odd-numbers")
    tab.pairs.clear.click()
    for pair in TYPED_PAIRS:
        for number in pair:
            for key in (*str(number), Qt.Key.Key_Return):
                QTest.keyClick(QApplication.focusWidget(), key)
                QApplication.processEvents()
        yield picture(window), 350
    tab.start()
    yield picture(window), 1500
    tab.results.answer.input.setFocus()
    for digit in "100":
        QTest.keyClick(tab.results.answer.input, digit)
        yield picture(window), 400
    yield picture(window), 2500


def film(window):
    """The frames share one palette, so that only what changes between them is stored."""
    window.resize(*FILM_SIZE)
    frames, durations = zip(*network_scene(window), *formula_scene(window), strict=True)
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(frames)))
    for place, frame in enumerate(frames):
        strip.paste(frame, (0, height * place))
    strip = strip.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *others = (strip.crop((0, top, width, top + height)) for top in range(0, strip.height, height))
    first.save(FOLDER / "tour.gif", save_all=True, append_images=others, duration=durations, loop=0)


def take_pictures(window):
    """The Formula tab is as the film left it."""
    window.resize(*PICTURE_SIZE)
    picture(window).save(FOLDER / "formula-tab.png", optimize=True)
    open_example(window, "iris-classic").start()
    picture(window).save(FOLDER / "network-tab.png", optimize=True)


def main():
    with tempfile.TemporaryDirectory() as state:
        os.environ.update(GAAPP_STATE=state, QT_QPA_PLATFORM="offscreen")
        new_application()
        window = MainWindow()
        window.show()
        film(window)
        take_pictures(window)
        for part in (*window.tabs.values(), window.projects):
            part.shut_down()
        threads.wait(10_000)


if __name__ == "__main__":
    main()
