"""Threads that share out the parts of a step."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")


class Workers:
    """A pool of threads.

    The threads last as long as this object, since new ones take milliseconds to reach cores of their own.
    """

    def __init__(self, count: int | None = 1) -> None:
        count = count or os.cpu_count() or 1
        self._pool = ThreadPoolExecutor(count, "gaapp") if count > 1 else None

    def map(self, function: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
        """The results in order. Even if a part raises, none is still running afterwards."""
        if self._pool is None:
            return list(map(function, parts))
        futures = [self._pool.submit(function, part) for part in parts]
        wait(futures)
        return [future.result() for future in futures]
