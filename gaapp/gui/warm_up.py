"""Getting the formula search ready while the user does something else."""

import gc
import multiprocessing
import sys
from importlib import import_module
from multiprocessing.process import BaseProcess

from gaapp import __version__
from gaapp.gui.preferences import preferences
from gaapp.gui.threads import Reporter, Task

_COMPILED = "compiled"


def start_compiler() -> BaseProcess | None:
    """The process that fills the kernels' cache at a first launch. A bundle brings its own kernels, and needs none.

    The compiler is Python, and on a thread it would hold back the window and any run.
    """
    if preferences().value(_COMPILED) == __version__ or getattr(sys, "frozen", False):
        return None
    process = multiprocessing.get_context("spawn").Process(target=_fill_cache, daemon=True)
    process.start()
    return process


def _fill_cache() -> None:
    gc.set_threshold(50_000)  # compiling makes many objects, and little garbage
    import_module("gaapp.api.formula").compile_kernels()


def warm_up(task: Task, compiler: BaseProcess | None = None) -> None:
    """Load the kernels, once the compiler has finished."""

    def work(report: Reporter) -> None:
        import_module("gaapp.formula.search.guided")  # later, this would delete what the compiler has yet to vouch for
        while compiler and compiler.is_alive():
            report()
            compiler.join(0.05)
        import_module("gaapp.api.formula").compile_kernels()
        import_module("ziamath")

    if compiler:
        task.start(
            work, lambda _: preferences().setValue(_COMPILED, __version__), "Compiling the formula search, this once…"
        )
    else:
        task.start(work)
