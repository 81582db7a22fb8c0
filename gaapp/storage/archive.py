"""A document and its arrays in one zip file: `document.json`, and `arrays.bin` with their bytes end to end."""

import hashlib
import json
import math
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from gaapp.errors import InputError
from gaapp.storage.documents import LARGEST_DOCUMENT, Format, reporting_damage
from gaapp.storage.records import Packer
from gaapp.storage.writing import atomic_file

LARGEST_ARRAYS = 8 * 1024**3  # bytes, unpacked

_DOCUMENT, _ARRAYS, _DIGEST = "document.json", "arrays.bin", "sha256.txt"
_LIMITS = {_DOCUMENT: LARGEST_DOCUMENT, _ARRAYS: LARGEST_ARRAYS, _DIGEST: 64}
_BLOCK = 1 << 22
_PACKED_UP_TO = 1 << 25  # packing more than this takes seconds, and measurements hardly shrink


def write_archive(path: str | Path, form: Format, record: Any, overwrite: bool = False) -> None:
    packer = Packer(inline=False)
    document = form.document(packer.pack(record))
    document["arrays"] = [[array.dtype.str, array.shape] for array in packer.arrays]
    text = json.dumps(document).encode()
    size = sum(array.nbytes for array in packer.arrays)
    _check_size(path, _DOCUMENT, len(text))
    _check_size(path, _ARRAYS, size)
    packing = zipfile.ZIP_DEFLATED if size <= _PACKED_UP_TO else zipfile.ZIP_STORED
    digest = hashlib.sha256(text)
    with atomic_file(path, overwrite) as file, zipfile.ZipFile(file, "w", packing, compresslevel=1) as archive:
        archive.writestr(_DOCUMENT, text, zipfile.ZIP_DEFLATED)
        with archive.open(_ARRAYS, "w", force_zip64=True) as member:
            for array in packer.arrays:
                for block in _blocks(np.ascontiguousarray(array)):
                    member.write(block)
                    digest.update(block)
        archive.writestr(_DIGEST, digest.hexdigest())


def read_archive(path: str | Path, form: Format) -> Any:
    """The file's record. The digest keeps an edited population away from the kernels, which trust their arrays."""
    with reporting_damage(path), zipfile.ZipFile(path) as archive:
        text = _read_member(archive, _DOCUMENT, path)
        document = json.loads(text)
        form.check(document, path)
        layouts = [(np.dtype(kind), shape) for kind, shape in document["arrays"]]
        _check_size(path, _ARRAYS, sum(kind.itemsize * abs(math.prod(shape)) for kind, shape in layouts))
        digest = hashlib.sha256(text)
        with archive.open(_ARRAYS) as member:
            arrays = [_read_array(member, kind, shape, digest) for kind, shape in layouts]
        if digest.hexdigest().encode() != _read_member(archive, _DIGEST, path):
            raise ValueError("its contents have changed since it was saved")
        return form.record_of(document, arrays)


def _read_member(archive: zipfile.ZipFile, name: str, path: str | Path) -> bytes:
    size = archive.getinfo(name).file_size
    _check_size(path, name, size)
    with archive.open(name) as member:
        return member.read(size)


def _read_array(member: IO[bytes], kind: np.dtype, shape: list[int], digest: Any) -> np.ndarray:
    if kind.kind not in "biuf":
        raise ValueError(f"an array holds {kind}, not numbers")
    array = np.empty(shape, kind)
    for block in _blocks(array):
        if len(data := member.read(len(block))) < len(block):
            raise EOFError("its arrays end early")
        block[:] = data
        digest.update(data)
    return array


def _blocks(array: np.ndarray) -> list[memoryview]:
    data = array.reshape(-1).view(np.uint8).data
    return [data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK)]


def _check_size(path: str | Path, member: str, size: int) -> None:
    if size > _LIMITS[member]:
        raise InputError(f"{member} unpacks to {size:,} bytes, past the limit of {_LIMITS[member]:,}", str(path))
