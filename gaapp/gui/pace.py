"""When the next generation may begin. Waiting happens between generations, so it never changes a result."""

import math
import threading
import time

AUTOMATIC = 0.0
FULL_SPEED = math.inf

PACES = {
    "Automatic": AUTOMATIC,
    "1 a second": 1.0,
    "3 a second": 3.0,
    "10 a second": 10.0,
    "30 a second": 30.0,
    "100 a second": 100.0,
    "Full speed": FULL_SPEED,
}

_PLAY_SECONDS = 4.0
_HALFWAY_GENERATION = 25


def automatic_time(generations: int, limit: int | None) -> float:
    """The earliest time at which that many generations are over.

    A run may end at any moment, so the first generations, where most happens, get most of the time. It never
    passes a few seconds, which a long run spends on its work anyway.
    """

    def share(count: int) -> float:
        return count / (count + _HALFWAY_GENERATION)

    return _PLAY_SECONDS * share(generations) / (share(limit) if limit else 1.0)


class Gate:
    """What sets a run's pace. The worker waits here before each generation; the window opens and closes it."""

    def __init__(self, pace: float, steps: float) -> None:
        self._condition = threading.Condition()
        self._pace = pace
        self._steps = steps  # generations still allowed; infinite unless paused or stepping
        self._restart_clock()
        self.holding = False

    @property
    def stepping(self) -> bool:
        return self._steps != math.inf

    def set_pace(self, pace: float) -> None:
        with self._condition:
            self._pace = pace
            self._restart_clock()
            self._condition.notify()

    def allow(self, steps: float) -> None:
        with self._condition:
            self._steps = steps
            self.holding &= not steps
            self._restart_clock()
            self._condition.notify()

    def allow_one_more(self) -> None:
        with self._condition:
            self.allow(self._steps + 1 if self.stepping else 1)

    def wait_turn(self, generations_left: int | None) -> None:
        with self._condition:
            while not self._steps or (delay := self._delay(generations_left)) > 0:
                self.holding = not self._steps
                self._condition.wait(None if self.holding else delay)
            now = time.monotonic()
            if not self._passed:
                self._first_turn = now
            self._last_turn = now
            self._steps -= 1
            self._passed += 1

    def _restart_clock(self) -> None:
        self._passed = 0
        self._first_turn = self._last_turn = 0.0

    def _delay(self, generations_left: int | None) -> float:
        if self.stepping or not self._passed:
            return 0.0
        if self._pace != AUTOMATIC:
            return self._last_turn + 1 / self._pace - time.monotonic()
        limit = self._passed + generations_left if generations_left else None
        return self._first_turn + automatic_time(self._passed, limit) - time.monotonic()
