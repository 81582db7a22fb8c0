"""Bytes to text, a block of whole lines at a time."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from gaapp.data.limits import LIMITS, check_limit
from gaapp.data.table import Progress, unwatched
from gaapp.errors import InputError

SMALL_BYTES = 2 << 20  # up to here a file is one block, and every cell is kept as it was typed
BLOCK_CHARACTERS = 2 << 20
_HEAD_CHARACTERS = 1 << 16
_LONGEST_LINE = 16 << 20
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19\ue000-\uf8ff]")
_KINDS_OF_FILE = "Give a CSV or other text table, a workbook, an ARFF or LIBSVM file, or class files"


@dataclass(frozen=True)
class Block:
    text: str
    first_line: int
    line_count: int
    last: bool


class Text:
    def __init__(self, name: str, file: BinaryIO, encoding: str | None, progress: Progress = unwatched) -> None:
        self.name = name
        self.progress = progress
        self.size = file.seek(0, 2)
        self.encoding = codecs.lookup(encoding or _encoding_of(name, file)).name
        self._file = file
        self._stream = TextIOWrapper(file, self.encoding)
        self.head = self._read_head()

    @property
    def folder(self) -> Path:
        return Path(self.name).parent

    def blocks(self) -> Iterator[Block]:
        self._stream.seek(0)
        text, line = self._read(self.size if self.size <= SMALL_BYTES else _HEAD_CHARACTERS).removeprefix("\ufeff"), 1
        while text:
            self.progress(self._file.tell() / self.size)
            following, count = self._read(BLOCK_CHARACTERS), text.count("\n")
            yield Block(text if following else text.rstrip("\x1a\0"), line, count, last=not following)
            text, line = following, line + count

    def lines(self) -> Iterator[tuple[int, str]]:
        """Those that are not blank, stripped, with their numbers."""
        for block in self.blocks():
            for number, line in enumerate(block.text.split("\n"), block.first_line):
                if stripped := line.strip():
                    yield number, stripped

    def check_length(self) -> None:
        """For formats with a row a line: refuse too many at once. They are counted only if the size hints at it."""
        if self.size * self.head.count("\n") / len(self.head) > LIMITS["rows"] / 2:
            self._file.seek(0)
            lines = sum(block.count(b"\n") for block in iter(partial(self._file.read, 1 << 20), b""))
            check_limit("rows", lines - 1000, self.name)  # headers and comments are no rows

    def _read_head(self) -> str:
        self._stream.seek(0)
        head = self._read(_HEAD_CHARACTERS).removeprefix("\ufeff")
        if not head.strip():
            raise InputError("the file is empty", self.name, "Give a file that has rows in it")
        if len(_CONTROL.findall(head)) > 2 + len(head) / 100:
            raise InputError("this is not a table or a text file", self.name, _KINDS_OF_FILE)
        if re.match(r'\s*(\{\s*"|\[\s*[\[{]|<[?!]|<html|<svg|<table|%PDF|\{\\rtf)', head):
            raise InputError("this is a document (such as JSON, HTML or PDF), not a table", self.name, _KINDS_OF_FILE)
        return head

    def _read(self, characters: int) -> str:
        try:
            text = self._stream.read(characters) + (rest := self._stream.readline(_LONGEST_LINE))
            if len(rest) == _LONGEST_LINE:
                raise InputError("a line is longer than the limit of 16 MB", self.name, _KINDS_OF_FILE)
            if '"' in text and text.count('"') % 2:  # a quoted cell goes on in the next line
                for line in islice(iter(self._stream.readline, ""), 200):
                    text += line
                    if line.count('"') % 2:
                        break
        except UnicodeError:
            remedy = "Set the encoding, or save the file as UTF-8"
            raise InputError(f"not all of it is {self.encoding} text", self.name, remedy, field="encoding") from None
        return text


def _encoding_of(name: str, file: BinaryIO) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(_telling_bytes(file), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if found is None:
        remedy = f"{_KINDS_OF_FILE}. If it is text, set its encoding"
        raise InputError("this is not a table or a text file", name, remedy, field="encoding")
    return found.encoding


def _telling_bytes(file: BinaryIO) -> bytes:
    """The first stretch of the file that is not plain ASCII, so that a large file need not be held whole."""
    file.seek(0)
    for block in iter(partial(file.read, 1 << 18), b""):
        if not block.isascii():
            while block[-1] > 127 and len(block) < 1 << 19 and (more := file.read(2)):
                block += more
            return block
    return b""
