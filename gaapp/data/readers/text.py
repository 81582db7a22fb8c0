"""Bytes to text, a block of whole lines at a time."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np

from gaapp.data.limits import LIMITS, check_limit
from gaapp.data.table import Progress, unwatched
from gaapp.errors import InputError

SMALL_BYTES = 2 << 20  # up to here a file is one block, and every cell is kept as it was typed
BLOCK_BYTES = 8 << 20
_HEAD_BYTES = 1 << 16
_LONGEST_LINE = 16 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # of those that fit, the first: almost any bytes are cp1252
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19\ue000-\uf8ff]")
_DOCUMENT = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<[?!]|<html|<svg|<table|%PDF|\{\\rtf)')
_KINDS_OF_FILE = "Give a CSV or other text table, a workbook, an ARFF or LIBSVM file, or class files"


@dataclass(frozen=True)
class Block:
    utf8: bytes
    first_line: int
    last: bool

    @cached_property
    def line_count(self) -> int:
        return self.count("\n")

    def count(self, character: str) -> int:
        return int(np.count_nonzero(np.frombuffer(self.utf8, np.uint8) == ord(character)))  # faster than bytes.count


class _Decoder(TextIOWrapper):
    def __del__(self) -> None:
        """The file is its opener's to close."""


class Text:
    def __init__(self, name: str, file: BinaryIO, encoding: str | None, progress: Progress = unwatched) -> None:
        self.name = name
        self.progress = progress
        self.size = file.seek(0, 2)
        self.encoding = codecs.lookup(encoding or _encoding_of(name, file)).name
        self._file = file
        file.seek(0)
        # Most files can go to the parser as they are. The others are decoded, which also makes their line ends "\n".
        as_it_is = self.encoding == "utf-8" and b"\n" in file.read(_HEAD_BYTES)
        self._stream: IO[Any] = file if as_it_is else _Decoder(file, self.encoding)
        self.head = self._read_head()

    @property
    def folder(self) -> Path:
        return Path(self.name).parent

    @property
    def expected_lines(self) -> int:
        """A generous guess."""
        return int(1.1 * self.size * self.head.count("\n") / len(self.head))

    def blocks(self) -> Iterator[Block]:
        """In a large file the first and the last are short, since headers and footers are slow to read."""
        self._stream.seek(0)
        twenty_lines = 20 * len(self.head) // max(1, self.head.count("\n"))
        first_size = self.size if self.size <= SMALL_BYTES else max(_HEAD_BYTES, twenty_lines)
        utf8, line = self._read(first_size).removeprefix(codecs.BOM_UTF8), 1
        while utf8:
            self.progress((done := self._file.tell()) / self.size)
            left = self.size - done
            following = self._read(min(BLOCK_BYTES, left - _HEAD_BYTES) if left > 2 * _HEAD_BYTES else self.size)
            block = Block(utf8 if following else utf8.rstrip(b"\x1a\0"), line, last=not following)
            utf8, line = following, line + block.line_count
            yield block

    def decoded(self, utf8: bytes) -> str:
        with self._decoding():
            return utf8.decode().replace("\r\n", "\n").replace("\r", "\n")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Those that are not blank, stripped, with their numbers."""
        for block in self.blocks():
            for number, line in enumerate(self.decoded(block.utf8).split("\n"), block.first_line):
                if stripped := line.strip():
                    yield number, stripped

    def check_length(self) -> None:
        """For formats with a row a line: refuse too many at once. They are counted only if the size hints at it."""
        if self.expected_lines > LIMITS["rows"] / 2:
            lines = sum(block.line_count for block in self.blocks())
            check_limit("rows", lines - 1000, self.name)  # headers and comments are no rows

    def _read_head(self) -> str:
        self._stream.seek(0)
        head = self.decoded(self._read(_HEAD_BYTES)).removeprefix("\ufeff")
        if not head.strip():
            raise InputError("the file is empty", self.name, "Give a file that has rows in it")
        if len(_CONTROL.findall(head)) > 2 + len(head) / 100:
            raise InputError("this is not a table or a text file", self.name, _KINDS_OF_FILE)
        if _DOCUMENT.match(head):
            raise InputError("this is a document (such as JSON, HTML or PDF), not a table", self.name, _KINDS_OF_FILE)
        return head

    def _read(self, size: int) -> bytes:
        with self._decoding():
            most, rest = self._stream.read(min(size, self.size)), self._stream.readline(_LONGEST_LINE)
            if len(rest) >= _LONGEST_LINE:
                raise InputError("a line is longer than the limit of 16 MB", self.name, _KINDS_OF_FILE)
            utf8 = _utf8(most + rest)
            if b'"' in utf8 and utf8.count(b'"') % 2:  # a quoted cell goes on in the next line
                for line in map(_utf8, islice(self._stream, 200)):
                    utf8 += line
                    if line.count(b'"') % 2:
                        break
        return utf8

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            remedy = "Set the encoding, or save the file as UTF-8"
            raise InputError(f"not all of it is {self.encoding} text", self.name, remedy, field="encoding") from None


def _utf8(text: str | bytes) -> bytes:
    return text if isinstance(text, bytes) else text.encode()


def _encoding_of(name: str, file: BinaryIO) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(_telling_bytes(file), cp_isolation=_ENCODINGS, threshold=1)
    if not found:
        remedy = f"{_KINDS_OF_FILE}. If it is text, set its encoding"
        raise InputError("this is not a table or a text file", name, remedy, field="encoding")
    return min((match.encoding for match in found), key=_ENCODINGS.index)


def _telling_bytes(file: BinaryIO) -> bytes:
    """The first stretch of the file that is not plain ASCII, so that a large file need not be held whole."""
    file.seek(0)
    for block in iter(partial(file.read, 1 << 18), b""):
        if not block.isascii():
            while block[-1] > 127 and len(block) < 1 << 19 and (more := file.read(2)):
                block += more
            return block
    return b""
