"""The one decorator for kernels, and their cache on disk.

numba's cache misses a change to a helper or a constant in another file, and runs a damaged entry. So each module's
kernels go into a folder named by a hash of all that they are made from, where only files with a checksum are left.
Nothing ties that folder to where gaapp is installed, so a bundle can bring it along.
"""

import hashlib
import os
import pickle
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from numbers import Number
from pathlib import Path
from typing import Any, Self

import numba
import numpy as np
from numba.core import event
from numba.core.caching import UserProvidedCacheLocator
from numba.extending import is_jitted
from platformdirs import user_cache_path

from gaapp.evolution import clock

BUNDLED = Path(__file__).with_name("compiled")  # only a bundle has it
_KEPT_UNUSED = 90 * 24 * 3600  # seconds
_ROOM_NEEDED = 50 * 1024**2  # bytes; a write that fails would make numba give up compiling
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

_config: Any = numba.config  # its options are made as it loads, where mypy cannot see them
_cached: list[tuple[Any, Path]] = []  # each kernel, and its folder
_vouched: dict[Any, int] = {}  # how many of a kernel's signatures have their checksums
_choosing_folder = threading.Lock()


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a function on its first call: serial, free of the GIL, and cached. Options are those of `numba.njit`."""
    if function is None:
        return partial(kernel, **options)
    with _choosing_folder:
        folder, users_own = _checked_folder(function.__module__), (_config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES)
        _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES = str(folder), f"{__name__}.{_Locator.__name__}"
        try:
            compiled = numba.njit(function, cache=folder is not None, **_OPTIONS | options)
        finally:
            _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES = users_own
    if folder:
        _cached.append((compiled, folder))
    return compiled


class _Locator(UserProvidedCacheLocator):
    """Keeps the source's path and date out of the cache, since the folder's name already stands for the source."""

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> Self:
        return cls(py_func, py_file)  # numba's own asks that the file exist, and a bundle's paths lead nowhere

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return ""

    def get_source_stamp(self) -> int:
        return 0


def folders_in_use() -> set[Path]:
    return {folder for _, folder in _cached}


def _write_checksums() -> None:
    """Vouch for what this process has compiled, so that later ones load it."""
    for compiled, folder in _cached:
        if (count := len(compiled.stats.cache_misses)) > _vouched.get(compiled, 0):
            _vouched[compiled] = count
            for path in folder.glob(f"*.{compiled.__name__}-*.nb[ic]"):
                with suppress(OSError):
                    _checksum_file(path).touch()


class _Listener(event.Listener):
    """Tells the clock what numba is doing."""

    def __init__(self, activity: clock.Activity, when_over: Callable[[], object] = lambda: None) -> None:
        self._activity, self._when_over = activity, when_over

    def on_start(self, _: event.Event) -> None:
        self._activity.__enter__()

    def on_end(self, _: event.Event) -> None:
        self._activity.end(self._when_over)


event.register("numba:compiler_lock", _Listener(clock.loading, _write_checksums))
event.register("numba:compile", _Listener(clock.compiling))


def cache_folder() -> Path:
    return user_cache_path("gaapp", appauthor=False) / "kernels"


@cache
def _checked_folder(module: str) -> Path | None:
    """The folder for a module's kernels, cleared of damaged files. None where it cannot be written."""
    try:
        folder = cache_folder() / _source_hash(module)
        if not folder.exists():
            _delete_unused()
            _create(folder)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)  # the date of its last use
        for path in folder.glob("*.nb[ic]"):
            with suppress(FileNotFoundError):  # another process may be doing the same
                if not _checksum_file(path).exists():
                    path.unlink()
    except OSError:
        return None
    return folder if shutil.disk_usage(folder).free > _ROOM_NEEDED else None


def _create(folder: Path) -> None:
    """Make the folder in one step, with copies of the bundle's kernels: the bundle itself may be read-only."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
        for path in BUNDLED.glob(f"{folder.name}/*"):
            shutil.copyfile(path, Path(draft, path.name))
        with suppress(OSError):  # another process was first
            Path(draft).rename(folder)


def _checksum_file(path: Path) -> Path:
    """An empty file whose name is the checksum, so that processes need no lock to add one."""
    return path.with_name(hashlib.sha256(path.name.encode() + path.read_bytes()).hexdigest()[:32])


@cache
def _source_hash(name: str) -> str:
    """A hash of a module's source, and of the kernels and constants that it has imported."""
    module = sys.modules[name]
    parts: list[Any] = [Path(module.__file__ or "").read_bytes(), _OPTIONS]
    parts += [numba.__version__, _config.BOUNDSCHECK, _config.CPU_NAME]
    for value in vars(module).values():
        if is_jitted(value) and value.__module__ != name:
            parts.append(_source_hash(value.__module__))
        elif all(isinstance(each, Number | np.ndarray) for each in (value if type(value) is tuple else [value])):
            parts.append(value)
    return hashlib.sha256(b"".join(map(pickle.dumps, parts))).hexdigest()[:16]


def _delete_unused() -> None:
    """Delete old folders of kernels. Every upgrade of gaapp or numba leaves kernels that nothing will load again."""
    for path in cache_folder().glob("*"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _KEPT_UNUSED:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
