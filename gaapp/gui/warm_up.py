"""Getting the formula search ready while the user does something else."""

import multiprocessing
import sys
from collections.abc import Callable
from importlib import import_module

from gaapp import __version__
from gaapp.gui.preferences import preferences
from gaapp.gui.threads import Reporter, Task

_COMPILED = "compiled"
_COMPILING = "Compiling the formula search, this once…"


def warm_up(task: Task) -> None:
    must_compile = preferences().value(_COMPILED) != __version__ and not getattr(sys, "frozen", False)

    def work(report: Reporter) -> None:
        compile_kernels = import_module("gaapp.api.formula").compile_kernels
        if must_compile:
            _in_another_process(compile_kernels, report)
        compile_kernels()
        import_module("ziamath")

    if must_compile:
        task.start(work, lambda _: preferences().setValue(_COMPILED, __version__), _COMPILING)
    else:
        task.start(work)


def _in_another_process(work: Callable[[], object], report: Reporter) -> None:
    """The compiler is Python, and on a thread it would hold back the window and any run. Here it fills the cache."""
    process = multiprocessing.get_context("spawn").Process(target=work, daemon=True)
    process.start()
    try:
        while process.is_alive():
            report()
            process.join(0.05)
    finally:
        process.terminate()
