import errno
import subprocess
import sys

import pytest

from gaapp.errors import InputError
from gaapp.storage.writing import atomic_file, write_file


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.json"
    path.write_text("old")
    return path


def test_a_file_is_replaced_only_when_asked(old):
    with pytest.raises(InputError, match="exists already"):
        write_file(old, "new")
    assert old.read_text() == "old"
    write_file(old, "Größe", overwrite=True)
    assert old.read_bytes() == b"Gr\xc3\xb6\xc3\x9fe"


@pytest.mark.parametrize(("code", "words"), [(errno.ENOSPC, "No space left"), (errno.EROFS, "Read-only file system")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(old, monkeypatch, code, words):
    def fail(_):
        raise OSError(code, words)

    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(InputError, match=words):
        write_file(old, "new", overwrite=True)
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_a_kill_in_mid_save_leaves_the_old_file(old):
    program = f"""
import os
from gaapp.storage.writing import atomic_file
with atomic_file({str(old)!r}, overwrite=True) as file:
    file.write(b"half"); file.flush(); os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    assert old.read_text() == "old"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="folder does not exist"), atomic_file(tmp_path / "no" / "work.json"):
        pass
