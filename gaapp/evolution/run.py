"""The one loop that the API, the command line and the window all drain."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from gaapp.evolution import clock
from gaapp.evolution.history import History
from gaapp.evolution.streams import Purpose, stream
from gaapp.evolution.threads import one_blas_thread
from gaapp.phrases import counted
from gaapp.settings.search import SearchSettings

State = TypeVar("State")
Snapshot = TypeVar("Snapshot")

Checkpoint = Callable[[], None]
"""Called between blocks of work, from any thread. It raises when the step has to be given up."""


class Stop(StrEnum):
    """Why a run ended. The values are what saved files and `--json` hold."""

    GENERATIONS = "generations"
    SECONDS = "seconds"
    USER = "user"
    NO_PROGRESS = "no_progress"
    CONVERGED = "converged"
    MATCH = "match"

    @property
    def explanation(self) -> str:
        return {
            Stop.GENERATIONS: "the generation limit was reached",
            Stop.SECONDS: "the time limit was reached",
            Stop.USER: "you stopped it",
            Stop.NO_PROGRESS: "its best answer had stopped improving",
            Stop.CONVERGED: "the outputs reached their targets",
            Stop.MATCH: "a formula reproduces every pair",
        }[self]


class Search(Protocol[State, Snapshot]):
    """A method, bound to its data and settings. Its course depends on neither the limits nor the clock."""

    def step(self, state: State | None, rng: np.random.Generator, checkpoint: Checkpoint) -> State:
        """The next generation, or the first. `state` is left as it is, so a step can be given up."""

    def snapshot(self, state: State) -> Snapshot: ...

    def restore(self, snapshot: Snapshot, checkpoint: Checkpoint) -> State:
        """A state to go on from, made of the snapshot's networks or formulas, for a run that has lost its own."""

    def finished(self, state: State, since: int) -> Stop | None:
        """The method's own reason to end. Generations up to `since` do not count: the user asked for more."""


@dataclass(frozen=True)
class Progress(Generic[State, Snapshot]):
    """All that a run needs to go on. Generations count from one; before the first there is no state."""

    history: History[Snapshot]
    generation_limit: int | None
    time_limit: float | None
    state: State | None = None
    generation: int = 0
    seconds: float = 0.0
    since: int = 0
    stop: Stop | None = None

    @property
    def shortcuts(self) -> int:
        """The steps that were algebra. They count towards the limit, but are not shown as generations."""
        return getattr(self.history.snapshots[-1], "shortcuts", 0) if self.history.snapshots else 0

    @property
    def work_done(self) -> str:
        """Such as "12 generations", "3 shortcuts" or "3 shortcuts, 12 generations"."""
        bred = self.generation - self.shortcuts
        counts = [counted(self.shortcuts, "shortcut")] if self.shortcuts else []
        return ", ".join([*counts, counted(bred, "generation")] if bred or not counts else counts)

    @property
    def share_done(self) -> float | None:
        """How much of the nearest limit is used, if there is one."""
        limits = ((self.generation, self.generation_limit), (self.seconds, self.time_limit))
        return max((done / limit for done, limit in limits if limit), default=None)

    @property
    def explanation(self) -> str:
        """Why it ended. Fitness may climb on while the score that a search goes by does not, so that one is named."""
        if self.stop is Stop.NO_PROGRESS and (score := getattr(self.history.snapshots[-1], "watched_score", "")):
            return f"{score} had stopped improving"
        if self.stop is Stop.GENERATIONS and self.shortcuts:
            return f"the limit of {self.generation:,} on shortcuts and generations together was reached"
        return self.stop.explanation if self.stop else ""

    @property
    def ended_by_itself(self) -> bool:
        return self.stop not in (None, Stop.GENERATIONS, Stop.SECONDS, Stop.USER)


class _Interrupted(Exception):
    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Run(Generic[State, Snapshot]):
    """A search under limits: an iterator of one snapshot a generation. Pausing is not asking for the next one.

    `progress` is replaced whole after each generation, so another thread may read it at any time.
    """

    def __init__(
        self,
        search: Search[State, Snapshot],
        settings: SearchSettings,
        progress: Progress[State, Snapshot] | None = None,
        history_capacity: int = 1000,
    ) -> None:
        self.search = search
        self.progress = progress or Progress(History(history_capacity), settings.generations, settings.seconds)
        self.project: Any = None  # the one that it was opened from, whose other work is saved with it again
        self._settings = settings
        self._stop_asked = threading.Event()

    def __iter__(self) -> Iterator[Snapshot]:
        while self.progress.stop is None:
            try:
                self.progress = self._advanced(self.progress)
            except _Interrupted as interruption:
                self.progress = self._cut_short(self.progress, interruption.stop)
            else:
                yield self.progress.history.snapshots[-1]

    def finish(self) -> Self:
        """Run to the end."""
        for _ in self:
            pass
        return self

    def stop(self) -> None:
        """End at the next checkpoint, keeping the last whole generation. Safe from any thread."""
        self._stop_asked.set()

    def resume(self, generations: int | None = None, seconds: float | None = None) -> None:
        """Let a run go on for that much more. By default, a limit that was reached starts again from its setting."""
        now, asked = self.progress, SearchSettings.of(generations=generations, seconds=seconds)
        generation_limit, time_limit = now.generation_limit, now.time_limit
        if asked.generations or now.generation == generation_limit:
            generations = asked.generations or self._settings.generations
            generation_limit = generations and now.generation + generations
        if asked.seconds or now.stop is Stop.SECONDS:
            seconds = asked.seconds or self._settings.seconds
            time_limit = seconds and now.seconds + seconds
        self._stop_asked.clear()
        self.progress = replace(
            now,
            generation_limit=generation_limit,
            time_limit=time_limit,
            since=now.generation if now.ended_by_itself else now.since,
            stop=None,
        )

    def _advanced(self, now: Progress[State, Snapshot]) -> Progress[State, Snapshot]:
        clock_zero = clock.now() - now.seconds
        time_limit = now.time_limit if now.generation else None  # the first generation is needed for any result

        def checkpoint() -> None:
            if self._stop_asked.is_set():
                raise _Interrupted(Stop.USER)
            if time_limit and clock.now() - clock_zero >= time_limit:
                raise _Interrupted(Stop.SECONDS)

        checkpoint()
        generation = now.generation + 1
        with one_blas_thread():
            state = now.state
            if state is None and now.generation:  # its saved checkpoint was stale
                state = self.search.restore(now.history.snapshots[-1], checkpoint)
            state = self.search.step(state, stream(self._settings.seed, Purpose.GENERATION, generation), checkpoint)
            history = now.history.with_snapshot(self.search.snapshot(state))
        stop = self.search.finished(state, now.since)
        if stop is None and generation == now.generation_limit:
            stop = Stop.GENERATIONS
        seconds = clock.now() - clock_zero
        return Progress(history, now.generation_limit, now.time_limit, state, generation, seconds, now.since, stop)

    @staticmethod
    def _cut_short(now: Progress[State, Snapshot], stop: Stop) -> Progress[State, Snapshot]:
        spent = now.time_limit if stop is Stop.SECONDS and now.time_limit else 0.0
        return replace(now, stop=stop, seconds=max(now.seconds, spent))
