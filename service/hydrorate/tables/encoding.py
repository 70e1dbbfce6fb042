"""Bytes into text."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet

from hydrorate.errors import Unreadable

_SAMPLE_BYTES = 2**15
# By codec, its name in a media type.
_CHARSETS = {
    "utf-8": "utf-8",
    "utf-8-sig": "utf-8",
    "utf-16": "utf-16",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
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
    known = ["ascii", *_CHARSETS]
    codec = chardet.detect(sample, compat_names=False, include_encodings=known)["encoding"]
    if codec is None:
        raise Unreadable("this is not text in UTF-8, UTF-16 or Windows-1252, nor a known format")
    return TextFile(path, "utf-8" if codec == "ascii" else codec)


def _telling_sample(file: BinaryIO) -> bytes:
    """A file may not fit in memory, and its first accent may come late."""
    first = b""
    while sample := file.read(_SAMPLE_BYTES):
        if not sample.isascii():
            return sample + file.read(_SAMPLE_BYTES)
        first = first or sample
    return first
