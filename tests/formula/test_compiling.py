import importlib
import os
import sys

import pytest

from gaapp.formula import compiling

HEADER = "from gaapp.formula.compiling import kernel\n"


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Load two modules of kernels afresh, as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(compiling, "cache_folder", lambda: tmp_path / "cache" / "kernels")
    (tmp_path / "outer.py").write_text(
        f"{HEADER}from inner import helper\n@kernel\ndef caller(x): return helper(x) + 1\n"
        "@kernel\ndef bystander(x): return x - 1\n"
    )

    def launch(factor):
        (tmp_path / "inner.py").write_text(f"{HEADER}FACTOR = {factor}\n@kernel\ndef helper(x): return FACTOR * x\n")
        importlib.invalidate_caches()
        forget()
        return importlib.import_module("outer")

    def forget():
        sys.modules.pop("outer", None)
        sys.modules.pop("inner", None)

    yield launch
    forget()


def test_a_change_to_a_helper_in_another_file_compiles_its_callers_again_and_no_others(launch):
    first = launch(2)
    assert (first.caller(10), first.bystander(10)) == (21, 9)
    same = launch(2)
    assert same.caller(10) == 21 and same.caller.stats.cache_hits
    changed = launch(3)
    assert changed.caller(10) == 31 and not changed.caller.stats.cache_hits
    assert changed.bystander(10) == 9 and changed.bystander.stats.cache_hits


def test_kernels_run_where_the_cache_cannot_be_written(launch, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert launch(2).caller(10) == 21


def test_a_cache_that_was_cut_short_is_mended(launch, tmp_path):
    launch(2).bystander(1)
    for entry in (tmp_path / "cache" / "kernels").iterdir():
        entry.write_bytes(entry.read_bytes()[:40])
    assert launch(2).bystander(10) == 9
    mended = launch(2)
    assert mended.bystander(10) == 9 and mended.bystander.stats.cache_hits


def test_entries_that_were_not_used_for_months_are_deleted(launch, tmp_path):
    first = launch(2)
    first.caller(1), first.bystander(1)
    folder = tmp_path / "cache" / "kernels"
    for entry in folder.iterdir():
        os.utime(entry, (0, 0))
    compiling._prune.cache_clear()
    later = launch(3)
    later.bystander(1), later.caller(1)
    assert sorted(entry.name.split("-")[0] for entry in folder.iterdir()) == sorted(
        ["bystander", "caller", "helper"] * 2
    )
