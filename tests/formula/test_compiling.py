import importlib
import os
import pkgutil
import subprocess
import sys
from types import ModuleType

import numba
import pytest
from numba.core import event
from numba.extending import is_jitted

from gaapp import formula
from gaapp.evolution import clock
from gaapp.formula import compiling

HEADER = "from gaapp.formula.compiling import kernel\n"


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Load modules of kernels afresh, as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(compiling, "_cached", [])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(compiling, "cache_folder", lambda: tmp_path / "cache" / "kernels")
    (tmp_path / "apart.py").write_text(f"{HEADER}@kernel\ndef bystander(x): return x - 1\n")
    (tmp_path / "outer.py").write_text(
        f"{HEADER}from inner import helper\n@kernel\ndef caller(x): return helper(x) + 1\nfrom apart import bystander\n"
    )

    def launch(factor):
        (tmp_path / "factors.py").write_text(f"FACTOR = {factor}\n")
        (tmp_path / "inner.py").write_text(
            f"{HEADER}from factors import FACTOR\n@kernel\ndef helper(x): return FACTOR * x\n"
        )
        importlib.invalidate_caches()
        forget()
        return importlib.import_module("outer")

    def forget():
        for name in ("outer", "inner", "apart", "factors"):
            sys.modules.pop(name, None)
        compiling._cached.clear()
        compiling._checked_folder.cache_clear()
        compiling._source_hash.cache_clear()

    yield launch
    forget()


def test_a_change_to_a_constant_two_files_away_compiles_its_users_again_and_no_others(launch):
    first = launch(2)
    assert (first.caller(10), first.bystander(10)) == (21, 9)
    same = launch(2)
    assert same.caller(10) == 21 and same.caller.stats.cache_hits
    changed = launch(3)
    assert changed.caller(10) == 31 and not changed.caller.stats.cache_hits
    assert changed.bystander(10) == 9 and changed.bystander.stats.cache_hits
    assert os.environ.get("NUMBA_CACHE_DIR", "") == numba.config.CACHE_DIR
    assert not numba.config.CACHE_LOCATOR_CLASSES


def test_kernels_read_nothing_through_a_module_which_the_hash_would_miss():
    modules = [importlib.import_module(each.name) for each in pkgutil.walk_packages(formula.__path__, "gaapp.formula.")]
    functions = [value.py_func for module in modules for value in vars(module).values() if is_jitted(value)]
    read = [function.__globals__.get(name) for function in functions for name in function.__code__.co_names]
    assert {value.__name__ for value in read if isinstance(value, ModuleType)} == {"math", "numpy"}


def test_kernels_run_where_the_cache_cannot_be_written(launch, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert launch(2).caller(10) == 21
    assert not list(tmp_path.rglob("*.nbi"))


def zeroed(data):
    middle = len(data) // 2
    return (data[:middle] + bytes(512) + data[middle + 512 :])[: len(data)]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [zeroed, lambda data: data[:40], lambda data: b""])
def test_a_damaged_kernel_is_compiled_again_and_its_neighbour_is_not(launch, tmp_path, suffix, damage):
    first = launch(2)
    first.bystander(1), first.caller(1)
    launch(2)
    (entry,) = tmp_path.rglob(f"*bystander*.{suffix}")
    entry.write_bytes(damage(entry.read_bytes()))
    after = launch(2)
    assert (after.bystander(10), after.caller(10)) == (9, 21)
    assert not after.bystander.stats.cache_hits and after.caller.stats.cache_hits
    mended = launch(2)
    assert mended.bystander(10) == 9 and mended.bystander.stats.cache_hits


def test_processes_that_start_together_leave_a_cache_for_the_next(launch, tmp_path):
    launch(2)
    program = f"""import pathlib, gaapp.formula.compiling as compiling
compiling.cache_folder = lambda: pathlib.Path({str(tmp_path / "cache" / "kernels")!r})
import outer
print(outer.caller(10), len(outer.caller.stats.cache_hits))"""

    def start():
        return subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, stdout=subprocess.PIPE, text=True)

    assert [process.communicate()[0].split()[0] for process in [start(), start(), start()]] == ["21"] * 3
    start().communicate()  # one of them may have removed what another had yet to vouch for
    assert start().communicate()[0] == "21 1\n"


def test_kernels_that_a_bundle_brings_are_loaded_wherever_it_is_put(launch, tmp_path, monkeypatch):
    launch(2).caller(1)
    monkeypatch.setattr(compiling, "BUNDLED", (tmp_path / "cache" / "kernels").rename(tmp_path / "bundled"))
    brought = {path: path.read_bytes() for path in compiling.BUNDLED.glob("*/*")}
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (tmp_path / "outer.py").rename(elsewhere / "outer.py")
    os.utime(elsewhere / "outer.py", (0, 0))
    monkeypatch.syspath_prepend(elsewhere)
    moved = launch(2)
    assert moved.caller(10) == 21 and moved.caller.stats.cache_hits
    assert moved.bystander(10) == 9 and not moved.bystander.stats.cache_hits
    assert brought == {path: path.read_bytes() for path in compiling.BUNDLED.glob("*/*")}


def test_a_kernel_is_cached_though_its_code_names_no_real_file_as_in_a_bundle(launch):
    def loaded():
        function = launch(2).bystander.py_func
        function.__code__ = function.__code__.replace(co_filename="nowhere/apart.py")
        return compiling.kernel(function)

    assert loaded()(10) == 9
    assert (again := loaded())(10) == 9 and again.stats.cache_hits


def test_folders_that_were_not_used_for_months_are_deleted(launch, tmp_path):
    launch(2)
    folder = tmp_path / "cache" / "kernels"
    old = set(folder.iterdir())
    launch(3)
    for entry in old:
        os.utime(entry, (0, 0))
    recent = set(folder.iterdir()) - old
    launch(4)
    assert len(recent) == 2 and recent < set(folder.iterdir())
    assert len(old & set(folder.iterdir())) == 1  # that of the module that is in use again


def test_the_clock_of_runs_stands_still_while_a_kernel_compiles(launch):
    seen = []

    class Watcher(event.Listener):
        def on_start(self, _):
            seen.append((clock.compiling.goes_on, clock.now()))

        on_end = on_start

    module = launch(2)
    with event.install_listener("numba:run_pass", Watcher()):
        module.caller(1)
    assert len(seen) > 10 and set(seen) == {(True, seen[0][1])}
    assert not clock.compiling.goes_on and clock.now() > seen[0][1]


def test_a_new_computer_shows_a_formula_before_it_compiles_and_takes_the_same_course(tmp_path):
    program = """
import gaapp
from gaapp.formula import compiling
def compiled(): return {each.__name__ for each, _ in compiling._cached if each.signatures}
print(next(iter(gaapp.evolve_formula([1, 2, 3, 4], [2.6, 4.4, 6.6, 8.4]))).best.text, compiled())
for each in gaapp.evolve_formula("1=3 2=5 3=7 10=21"):
    print([one.text for one in each.leaders], each.formulas_tried, each.generation == 1 and compiled())
print(compiled() & {"_fit", "breed"})"""
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    cold, warm = (
        subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) for _ in range(2)
    )
    line, first, *_, slow = cold.splitlines()
    assert (line, slow) == ("1.96*x + 0.6 set()", "set()")
    assert first.startswith("['2*x + 1'") and first.endswith("set()")
    assert cold == warm
