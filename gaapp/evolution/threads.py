"""Keeping BLAS on one thread while a generation or a prediction is worked out.

How BLAS shares a product between its threads changes the rounding, and the products here are too small to gain by it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import LibController, ThreadpoolController

_lock = threading.Lock()
_usual_threads: list[tuple[LibController, int]] = []
_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread.

    The limit holds for the whole process, so the first run to enter sets it and the last to leave lifts it.
    """
    global _users
    with _lock:
        if not _users:
            _usual_threads[:] = [(library, count) for library in _blas() if (count := library.num_threads) != 1]
            for library, _ in _usual_threads:
                _set_threads(library, 1)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                for library, count in _usual_threads:
                    _set_threads(library, count)


def _set_threads(library: LibController, count: int) -> None:
    library.set_num_threads(count)
    if hasattr(library, "clear_controlling_thread"):  # or OpenBLAS would ignore every other thread from now on
        library.clear_controlling_thread()


@cache
def _blas() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers
