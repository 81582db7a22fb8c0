"""Starts the window, and ends the program when it closes."""

import gc
import multiprocessing
import os
import signal
import sys
import traceback
from functools import partial
from importlib.resources import files
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from gaapp import __version__
from gaapp.errors import InputError
from gaapp.gui.main_window import FIRST_EXAMPLES, MainWindow
from gaapp.gui.preferences import preferences
from gaapp.gui.theme import theme
from gaapp.gui.threads import Task, threads
from gaapp.gui.warm_up import warm_up

_FIRST_PAINT_MILLISECONDS = 30
_WARM_UP_MILLISECONDS = 300
_PARTING_MILLISECONDS = 400


class Application(QApplication):
    """The Qt application. On macOS, a file that is opened from the Finder comes as an event, and not as an argument."""

    files_asked = Signal()

    def __init__(self) -> None:
        super().__init__(["gaapp"])
        self._asked: list[Path] = []

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            if not self._asked:  # several files come one by one, but open together
                QTimer.singleShot(0, self, self.files_asked.emit)
            self._asked.append(Path(event.file()))
            return True
        return super().event(event)

    def take_files(self) -> list[Path]:
        asked, self._asked = self._asked, []
        return asked


def launch(paths: list[str], example: str | None, compiler: BaseProcess | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # unsaved work is offered at the next launch
    gc.disable()  # until the window is filled: there is nothing to collect yet
    application = new_application()
    window = MainWindow()
    sys.excepthook = partial(show_fault, window)
    window.show()

    warming = Task(window)
    warming.changed.connect(lambda: window.status.aside.setText(warming.text if warming.busy else ""))

    def begin() -> None:
        with theme.lifted():
            fill(window, [Path(path) for path in paths] or application.take_files(), example)
        application.take_files()  # macOS sends the arguments again
        application.files_asked.connect(lambda: window.open_paths(application.take_files()))
        gc.freeze()  # what there is by now stays for good, and looking through it would stall the window
        if not threads.alive:
            gc.enable()
        QTimer.singleShot(_WARM_UP_MILLISECONDS, window, lambda: warm_up(warming, compiler))

    QTimer.singleShot(_FIRST_PAINT_MILLISECONDS, window, begin)
    status = application.exec()
    sys.excepthook = sys.__excepthook__
    warming.cancel()
    if not threads.wait(_PARTING_MILLISECONDS):  # compiling cannot be interrupted, and nothing needs its result
        for helper in multiprocessing.active_children():  # a usual exit would end them
            helper.terminate()
        os._exit(status)
    return status


def new_application() -> Application:
    application = Application()
    application.setApplicationName("gaapp")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("gaapp")
    application.setWindowIcon(QIcon(str(files("gaapp.assets") / "icon.svg")))
    theme.install(str(preferences().value("theme")))
    return application


def fill(window: MainWindow, paths: list[Path], example: str | None = None) -> None:
    """Show what was asked for, or else the tab that was in front last time."""
    last = str(preferences().value("tab"))
    if example:
        window.open_example(example)
    else:
        window.show_tab(last if last in FIRST_EXAMPLES and not paths else "network")
    window.open_paths(paths)
    window.front.setFocus()
    window.projects.offer_recovery()


def show_fault(window: MainWindow, kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
    """An exception that nothing expected is shown, and the window goes on."""
    if isinstance(error, InputError):
        window.show_problem(error)
        return
    details = f"gaapp {__version__}\n{''.join(traceback.format_exception(error))}"
    print(details, file=sys.stderr)
    window.message.show_problem(
        f"Something went wrong inside gaapp ({kind.__name__}: {str(error)[:200]}). Your work is still here.",
        {"Copy details": lambda: QApplication.clipboard().setText(details)},
    )
