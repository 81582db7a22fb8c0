"""The clock of runs, which stands still while kernels are loaded or compiled."""

import threading
import time
from collections.abc import Callable


class Activity:
    """Something that takes time. It may nest, and go on in several threads at once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._depth = 0
        self._times: tuple[float, float | None] = 0.0, None  # seconds before the present spell, and when that began

    @property
    def goes_on(self) -> bool:
        return self._depth > 0

    def time_without(self) -> float:
        """A clock that leaves this activity out."""
        spent, began = self._times
        return (began or time.perf_counter()) - spent

    def __enter__(self) -> None:
        with self._lock:
            self._depth += 1
            if self._depth == 1:
                self._times = self._times[0], time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self.end()

    def end(self, when_over: Callable[[], object] = lambda: None) -> None:
        """End one occurrence. `when_over` is called if nothing else goes on, before anything can begin again."""
        with self._lock:
            self._depth -= 1
            if not self._depth:
                when_over()
                self._times = time.perf_counter() - self.time_without(), None


loading = Activity()  # of kernels, from the cache or through the compiler
compiling = Activity()
now = loading.time_without
