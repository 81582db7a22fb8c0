"""A file as lines of text."""

import codecs
import math
import re
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from gaapp.data.limits import check_limit
from gaapp.data.table import ProgressCallback, unwatched
from gaapp.errors import InputError

SMALL_BYTES = 2 << 20  # up to here every cell is kept as it was typed
_USUAL = ["utf_8", "utf_16", "cp1252"]
_HEAD_CHARACTERS = 1 << 16
_LONGEST_LINE = 16 << 20
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19\ue000-\uf8ff]")
_DOCUMENT = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<[?!]|<html|<svg|<table|%PDF|\{\\rtf)')
_KINDS_OF_FILE = "Give a CSV or other text table, a workbook, an ARFF or LIBSVM file, or class files"


class Text:
    """The lines of an open file, which can be gone through again and again. `head` holds the first of them."""

    def __init__(self, name: str, file: BinaryIO, encoding: str | None, progress: ProgressCallback = unwatched) -> None:
        self.name, self.folder, self.progress = name, Path(name).parent, progress
        self.size = file.seek(0, 2)
        check_limit("bytes", self.size, name)
        self.is_small = self.size <= SMALL_BYTES
        file.seek(0)
        self.encoding = codecs.lookup(encoding or _encoding_of(name, file)).name
        self.stream = TextIOWrapper(file, self.encoding)
        self.head = "".join(next(self._blocks(), ()))
        if not self.head.strip():
            raise InputError("the file is empty", name, "Give a file that has rows in it")
        if len(_CONTROL.findall(self.head)) > 2 + len(self.head) / 100:
            raise InputError("this is not a table or a text file", name, _KINDS_OF_FILE)
        if _DOCUMENT.match(self.head):
            raise InputError("this is a document (such as JSON, HTML or PDF), not a table", name, _KINDS_OF_FILE)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._blocks())

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, stripped, with their numbers."""
        return ((number, stripped) for number, line in enumerate(self, 1) if (stripped := line.strip()))

    def report_progress(self) -> None:
        self.progress(self.stream.buffer.tell() / self.size)

    def _blocks(self) -> Iterator[list[str]]:
        self.stream.seek(0)
        try:
            for block in iter(partial(self.stream.read, _HEAD_CHARACTERS), ""):
                if len(rest := self.stream.readline(_LONGEST_LINE)) == _LONGEST_LINE:
                    raise InputError("a line is longer than the limit of 16 MB", self.name, _KINDS_OF_FILE)
                self.report_progress()
                yield re.findall(".*\n|.+", (block + rest).removeprefix("\ufeff").rstrip("\x1a\0"))
        except UnicodeError:
            remedy = "Set the encoding, or save the file as UTF-8"
            raise InputError(f"not all of it is {self.encoding} text", self.name, remedy, field="encoding") from None


def _encoding_of(name: str, file: BinaryIO) -> str:
    """The first of the usual encodings that fits, however odd the text then looks."""
    from charset_normalizer import from_fp

    found = from_fp(file, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_USUAL, preemptive_behaviour=False)
    if not found:
        remedy = f"{_KINDS_OF_FILE}. If it is text, set its encoding"
        raise InputError("this is not a table or a text file", name, remedy, field="encoding")
    return min((each.encoding for each in found), key=_USUAL.index)
