"""Writes that leave either the old file or the new one, never a part of one."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from gaapp.errors import InputError


def check_free(path: str | Path, overwrite: bool) -> None:
    """Refuse early what `atomic_file` would refuse, before a long run is spent on it."""
    path = Path(path)
    if path.is_dir():
        raise InputError("this is a folder", str(path), "Give the name of a file")
    if not path.resolve().parent.is_dir():
        raise InputError("its folder does not exist", str(path), "Create the folder, or choose another place")
    if path.exists() and not overwrite:
        remedy = "Choose another name, or ask to overwrite it"
        raise InputError("this file exists already", str(path), remedy, field="overwrite")


@contextmanager
def atomic_file(path: str | Path, overwrite: bool = False) -> Iterator[BinaryIO]:
    check_free(path, overwrite)
    target = Path(path).resolve()  # a link keeps pointing at the new contents
    draft = target.with_name(f".{token_hex(6)}.gaapp-draft")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        remedy = "Nothing was changed. Free some space or choose another place"
        raise InputError(f"cannot be written ({error.strerror or error})", str(path), remedy) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: str | Path, contents: str | bytes, overwrite: bool = False) -> None:
    with atomic_file(path, overwrite) as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
