"""The one decorator for kernels, and their cache on disk.

numba's own cache goes by the date of a kernel's file: it misses a change to a helper in another file, and needs
sources and a folder beside them. This one names each entry after all the code and constants that went into it.
"""

import hashlib
import os
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import IndexDataCacheFile, NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

_KEPT_UNUSED = 90 * 24 * 3600  # seconds
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "boundscheck": None}


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a function on its first call: serial, free of the GIL, and cached. Options are those of `numba.njit`."""
    if function is None:
        return partial(kernel, **options)
    return _Kernel(function, _OPTIONS | options)


def cache_folder() -> Path:
    return user_cache_path("gaapp", appauthor=False) / "kernels"


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options)
        self.options = dict(options)
        self._cache = _DiskCache(self)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # numba would compile a helper again for every literal number that it is called with.
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


class _DiskCache(NullCache):
    """Where the cache cannot be read or written, kernels are simply compiled."""

    def __init__(self, owner: _Kernel) -> None:
        self._owner = owner

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that compiled code needs; numba's own cache loads the whole compiler here
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            name = self._name(signature, context.codegen())
            if saved := _entry(name).load("code"):
                with suppress(OSError):
                    os.utime(cache_folder() / f"{name}.nbi")  # the date of its last use
                return CompileResult._rebuild(context, *saved)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses that are valid in this process alone
            return
        with suppress(OSError):
            cache_folder().mkdir(parents=True, exist_ok=True)
            _prune(cache_folder())
            entry = _entry(self._name(signature, compiled.codegen))
            entry.flush()
            entry.save("code", compiled._reduce())

    def _name(self, signature: Any, generator: Any) -> str:
        machine = (numba.__version__, np.__version__, os.environ.get("NUMBA_BOUNDSCHECK"), generator.magic_tuple())
        ingredients = repr((machine, str(signature), *_ingredients(self._owner, set())))
        return f"{self._owner.py_func.__name__}-{hashlib.sha256(ingredients.encode()).hexdigest()[:24]}"


def _entry(name: str) -> IndexDataCacheFile:
    return IndexDataCacheFile(str(cache_folder()), name, source_stamp=0)


@cache
def _prune(folder: Path) -> None:
    """Every upgrade of gaapp or numba leaves entries that nothing will load again."""
    for index in folder.glob("*.nbi"):
        with suppress(OSError):
            if index.stat().st_mtime < time.time() - _KEPT_UNUSED:
                for path in (index, index.with_suffix(".1.nbc")):
                    path.unlink()


def _ingredients(value: Any, seen: set[int]) -> Iterator[object]:
    """All that compiled code depends on, in terms that are the same in every process."""
    match value:
        case _Kernel():
            yield value.options
            yield from _ingredients(value.py_func, seen)
        case FunctionType() if id(value) not in seen and not value.__module__.startswith(("numba.", "numpy.")):
            seen.add(id(value))
            names = _names_in(value.__code__)
            used = [value.__globals__[name] for name in names if name in value.__globals__]
            modules = [
                vars(each) for each in used if isinstance(each, ModuleType) and each.__name__.startswith("gaapp")
            ]
            used += [module[name] for module in modules for name in names if name in module]
            used += [cell.cell_contents for cell in value.__closure__ or ()]
            yield value.__module__, value.__qualname__
            yield from _ingredients((value.__code__, value.__defaults__, *used), seen)
        case CodeType():
            yield value.co_code, value.co_names
            yield from _ingredients(value.co_consts, seen)
        case tuple():
            for item in value:
                yield from _ingredients(item, seen)
        case np.ndarray():
            yield value.dtype.str, value.shape, value.tobytes()
        case None | int() | float() | str() | np.generic() | frozenset():
            yield value
        case _ if hasattr(value, "__wrapped__"):  # an intrinsic
            yield from _ingredients(value.__wrapped__, seen)
        case _:
            yield getattr(value, "__name__", type(value).__name__), getattr(value, "_fields", ())


def _names_in(code: CodeType) -> list[str]:
    inner = [name for each in code.co_consts if isinstance(each, CodeType) for name in _names_in(each)]
    return [*code.co_names, *inner]
