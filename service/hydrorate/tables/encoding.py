"""Bytes into text."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import charset_normalizer

from hydrorate.errors import Unreadable

BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"

_SAMPLE_BYTES = 2**20
_CHARSETS = {
    "utf_8": "utf-8",
    "utf_16": "utf-16",
    "utf_16_le": "utf-16le",
    "utf_16_be": "utf-16be",
    "cp1252": "windows-1252",
}


@dataclass(frozen=True)
class TextFile:
    path: Path
    codec: str

    @property
    def charset(self) -> str:
        return _CHARSETS[self.codec]

    def open(self) -> TextIO:
        return self.path.open(encoding=self.codec, newline="")


def as_text_file(path: Path) -> TextFile:
    with path.open("rb") as file:
        sample = _telling_sample(file)
    best = charset_normalizer.from_bytes(sample, cp_isolation=list(_CHARSETS), threshold=1).best()
    if best is None:
        raise Unreadable("this is not text in UTF-8, UTF-16 or Windows-1252, nor a known format")
    return TextFile(path, best.encoding)


def _telling_sample(file: io.BufferedReader) -> bytes:
    """The first stretch of a file, which may not fit in memory, that is not plain ASCII."""
    first = b""
    while sample := file.read(_SAMPLE_BYTES):
        if not sample.isascii():
            while not sample[-2:].isascii() and len(sample) < _SAMPLE_BYTES + 4096:
                sample += file.read(2) or b"  "
            return sample
        first = first or sample[:4096]
    return first
