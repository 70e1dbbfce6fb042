"""Bytes into text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import chardet

from hydrorate.errors import Refused, WrongEncoding
from hydrorate.tables.damage import parsing

# chardet's name for each candidate, and the web's. With Windows-1250, m³/s would be Polish: mł/s.
_CANDIDATES = {
    "utf-8": "utf-8",
    "utf-8-sig": "utf-8-sig",
    "utf-16": "utf-16",
    "utf-16-le": "utf-16le",
    "utf-16-be": "utf-16be",
    "cp1252": "windows-1252",
    "cp1251": "windows-1251",
    "cp1253": "windows-1253",
    "cp1256": "windows-1256",
    "gb18030": "gb18030",
    "big5hkscs": "big5",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
}
_MARKED = ("utf-8-sig", "utf-16")
# To Windows and the web these names mean larger sets of characters than they do to Python.
_CODECS = {"shift_jis": "cp932", "gbk": "gb18030", "euc-kr": "cp949", "big5": "cp950"}
_PIECE_BYTES = 2**16
_LONG_PLAIN_RUN = re.compile(rb"([\x01-\x7f]{16})[\x01-\x7f]+([\x01-\x7f]{16})")


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str

    @property
    def codec(self) -> str:
        return _CODECS.get(self.encoding, self.encoding)

    @property
    def charset(self) -> str:
        return self.encoding.removesuffix("-sig")

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        misread = (
            f"the file is not {self.charset} text throughout; name its encoding, as in "
            "encoding=windows-1252, or save it as UTF-8"
        )
        with (
            parsing(UnicodeError, complaint=misread, kind=WrongEncoding),
            self.path.open(encoding=self.codec, newline="") as file,
        ):
            yield file


def as_text_file(path: Path, encoding: str | None = None) -> TextFile:
    """As in a browser, the file's own mark beats the caller's word, and that beats a guess."""
    found = chardet.detect(_sample(path), include_encodings=_CANDIDATES, compat_names=False)
    if encoding and found["encoding"] not in _MARKED:
        return TextFile(path, encoding.lower())
    if found["encoding"] is None:
        raise WrongEncoding("this is not text, nor a known format")
    return TextFile(path, _CANDIDATES[found["encoding"]])


def check_encoding(name: str) -> None:
    try:
        # The name goes into a Content-Type header.
        known = re.fullmatch(r"[\w.-]{1,40}", name, re.ASCII) and "a".encode(name, "replace")
    except (LookupError, UnicodeError):
        known = None
    if not known:
        raise Refused(
            f"encoding {name[:40]!r} is not known; use a name such as utf-8, windows-1251, gbk or "
            "shift_jis",
            "encoding",
        )


def _sample(path: Path) -> bytes:
    """chardet weighs only the first 16 kB that it is given, so plain ASCII must not fill them."""
    with path.open("rb") as file:
        while (piece := file.read(_PIECE_BYTES)) and _is_plain(piece):
            pass
        lines = (piece + file.read(_PIECE_BYTES)).splitlines(keepends=True)
    return _LONG_PLAIN_RUN.sub(rb"\1\2", b"".join(it for it in lines if not _is_plain(it)))


def _is_plain(content: bytes) -> bool:
    return content.isascii() and b"\0" not in content
