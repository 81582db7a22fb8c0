"""JSON documents that name their kind and format version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

from gaapp.errors import InputError
from gaapp.storage.records import Packer, unpack
from gaapp.storage.writing import write_file

LARGEST_DOCUMENT = 1024**3  # bytes


@dataclass(frozen=True)
class Format:
    """When the saved records change, raise `version` and migrate older contents in `contents_of`."""

    kind: str
    version: int
    record: Any  # the type that the document holds

    def document(self, contents: Any) -> dict[str, Any]:
        return {"format": f"gaapp {self.kind}", "version": self.version, self.kind: contents}

    def contents_of(self, document: Any, path: str | Path) -> Any:
        if (kind := _kind_of(document, path)) != self.kind:
            raise InputError(f"this file holds a {kind}, not a {self.kind}", str(path))
        if document["version"] > self.version:
            cause = f"a newer gaapp wrote it (format version {document['version']}; this one reads {self.version})"
            raise InputError(cause, str(path), "Update gaapp to open it")
        return document[self.kind]


def document_text(form: Format, record: Any) -> str:
    return json.dumps(form.document(Packer().pack(record)), indent=1, ensure_ascii=False) + "\n"


def write_document(path: str | Path, form: Format, record: Any, overwrite: bool = False) -> None:
    write_file(path, document_text(form, record), overwrite)


def read_document(path: str | Path, form: Format) -> Any:
    """A record can check itself in `__post_init__`: its ValueError is reported as damage to the file."""
    with reporting_damage(path):
        return unpack(form.record, form.contents_of(_parsed(path), path))


def document_kind(path: str | Path) -> str:
    """Whether the file holds a "network" or a "formula"."""
    with reporting_damage(path):
        return _kind_of(_parsed(path), path)


@contextmanager
def reporting_damage(path: str | Path) -> Iterator[None]:
    """Turn whatever a cut or edited file provokes into one clear error."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror or error})", str(path)) from error
    except (
        ValueError,
        TypeError,
        LookupError,
        ArithmeticError,
        RuntimeError,
        EOFError,
        BadZipFile,
        ZlibError,
    ) as error:
        if isinstance(error, InputError) and error.place == str(path):
            raise
        detail = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        cause = f"this file is cut short, edited or not gaapp's ({detail})"
        raise InputError(cause, str(path), "Use another copy of it") from error


def _parsed(path: str | Path) -> Any:
    if Path(path).stat().st_size > LARGEST_DOCUMENT:
        raise InputError(f"it is larger than the limit of {LARGEST_DOCUMENT // 1024**3} GB", str(path))
    return json.loads(Path(path).read_bytes())


def _kind_of(document: Any, path: str | Path) -> str:
    match document:
        case {"format": str(name), "version": int()} if name.startswith("gaapp "):
            return name.removeprefix("gaapp ")
    raise InputError("this is not a file that gaapp saved", str(path))
