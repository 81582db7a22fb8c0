"""A run on a thread of its own, and the timer that brings what is new to the window."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gaapp.errors import InputError
from gaapp.evolution.run import Progress, Run
from gaapp.gui.pace import AUTOMATIC, FULL_SPEED, Gate
from gaapp.gui.threads import FRAME_MILLISECONDS, Thread, threads

Build = Callable[[], Run[Any, Any]]
"""Makes a run. It is called on the worker's thread, so it must not touch a widget."""


class Phase(Enum):
    IDLE = auto()
    PREPARING = auto()
    RUNNING = auto()
    PAUSED = auto()
    ENDED = auto()


class _Worker:
    """Builds a run and drains it."""

    def __init__(self, build: Build, gate: Gate) -> None:
        self.gate = gate
        self.run: Run[Any, Any] | None = None
        self._build = build
        self._stopped = False

    def __call__(self) -> None:
        run = self.run = self._build()
        if self._stopped:
            run.stop()
        generations = iter(run)
        while (now := run.progress).stop is None:
            self.gate.wait_turn(now.generation_limit and now.generation_limit - now.generation)
            next(generations, None)

    def stop(self) -> None:
        self._stopped = True
        if self.run:
            self.run.stop()
        self.gate.set_pace(FULL_SPEED)
        self.gate.allow(math.inf)


class Runner(QObject):
    began = Signal()  # `run` is a new one
    advanced = Signal()  # `progress` has more generations
    phase_changed = Signal()
    failed = Signal(InputError)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.phase = Phase.IDLE
        self.pace = AUTOMATIC
        self.run: Any = None
        self.progress: Progress[Any, Any] | None = None  # as last drawn
        self._worker: _Worker | None = None
        self._thread: Thread | None = None
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._look)

    @property
    def active(self) -> bool:
        return self.phase in (Phase.PREPARING, Phase.RUNNING, Phase.PAUSED)

    @property
    def is_working(self) -> bool:
        """Whether a generation is under way or has yet to be drawn. A quick step never leaves the phase PAUSED."""
        if not (worker := self._worker):
            return False
        return not (self.phase is Phase.PAUSED and worker.gate.holding and self.run.progress is self.progress)

    def start(self, build: Build, steps: float = math.inf) -> None:
        """Pause after `steps` generations. The run before stays in `run` until the new one is built."""
        self._launch(build, steps)
        self._enter(Phase.PREPARING)

    def set_pace(self, pace: float) -> None:
        self.pace = pace
        if self._worker:
            self._worker.gate.set_pace(pace)

    def pause(self) -> None:
        if self._worker:
            self._worker.gate.allow(0)

    def step(self) -> None:
        if self._worker:
            self._worker.gate.allow_one_more()
        else:
            self._resume(1)

    def carry_on(self) -> None:
        if self._worker:
            self._worker.gate.allow(math.inf)
        else:
            self._resume(math.inf)

    def stop(self) -> None:
        if self.phase is Phase.PREPARING:  # compiling cannot be interrupted, so it is left to end unwatched
            if self._worker and self._worker.run is self.run:
                self.run = self.progress = None
            self._let_go()
            self._enter(Phase.ENDED if self.run else Phase.IDLE)
        elif self._worker:
            self._worker.stop()

    def clear(self) -> None:
        """Drop the run at once. Nothing more is heard of it."""
        self._let_go()
        self.run = self.progress = None
        self._enter(Phase.IDLE)

    def _resume(self, steps: float) -> None:
        if run := self.run:
            run.resume()
            self._launch(lambda: run, steps)
            self._enter(Phase.RUNNING)

    def _launch(self, build: Build, steps: float) -> None:
        self._let_go()
        self._worker = _Worker(build, Gate(self.pace, steps))
        self._thread = Thread(self._worker)
        self._thread.finished.connect(self._look)
        threads.start(self._thread)
        self._timer.start()

    def _let_go(self) -> None:
        worker, self._worker, self._thread = self._worker, None, None
        self._timer.stop()
        if worker:
            worker.stop()

    def _look(self) -> None:
        worker, thread = self._worker, self._thread
        if worker is None or thread is None:
            return
        done, holding = thread.done, worker.gate.holding  # read first: the progress below is then at least as new
        if done:
            self._worker = self._thread = None
            self._timer.stop()
        if worker.run and worker.run is not self.run:
            self.run, self.progress = worker.run, None
            self.began.emit()
            if not (done or holding):
                return  # clearing the last run and drawing this one in a single turn would stall the window
        if worker.run:
            self._catch_up(worker.run)
        if not done:
            if worker.run and worker is self._worker and (holding or worker.run.progress.generation):
                self._enter(Phase.PAUSED if holding else Phase.RUNNING)
            return
        self._enter(Phase.ENDED if self.run else Phase.IDLE)
        if isinstance(thread.error, InputError):
            self.failed.emit(thread.error)
        elif thread.error:
            raise thread.error

    def _catch_up(self, run: Run[Any, Any]) -> None:
        drawn = self.progress.generation if self.progress else 0
        self.progress = run.progress
        if self.progress.generation != drawn:
            self.advanced.emit()

    def _enter(self, phase: Phase) -> None:
        if phase is not self.phase:
            self.phase = phase
            self.phase_changed.emit()
