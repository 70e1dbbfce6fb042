"""An EPA SWMM `.inp` file as lines of tokens, read as the 5.2 engine reads it."""

import codecs
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from hydrorate.engine.numerals import finite_number
from hydrorate.engine.units import DAY, FLOW, GALLON, LENGTH, LITRE, MINUTE, Units
from hydrorate.errors import Unreadable

# The engine knows a section by how its name starts, so the longer of two such names comes first.
_SECTIONS = (
    *("OPTION", "JUNC", "OUTFALL", "STORAGE", "DIVIDER", "CONDUIT", "PUMP", "ORIFICE", "WEIR"),
    *("OUTLET", "XSECT", "STREET", "INLET_USAGE", "INLET", "CURVE"),
)
_TOKEN = re.compile(rb'"[^"\r\n]*"?|[^ \t\r\n]+')
_HEADER = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*\[([^\r\n]*)", re.MULTILINE)
# Each of SWMM's flow units: the system of its lengths, and its size in m3/s.
_FLOW_UNITS: dict[str, tuple[Units, float]] = {
    "CFS": ("us", FLOW.us.in_si),
    "GPM": ("us", GALLON / MINUTE),
    "MGD": ("us", 1e6 * GALLON / DAY),
    "CMS": ("si", 1.0),
    "LPS": ("si", LITRE),
    "MLD": ("si", 1e6 * LITRE / DAY),
}

Found = TypeVar("Found")


@dataclass(slots=True)
class Line:
    """A data line. Text stays as bytes, since the engine knows no encodings."""

    number: int
    start: int
    end: int
    tokens: tuple[bytes, ...]

    def __len__(self) -> int:
        return len(self.tokens)

    def raw(self, index: int) -> bytes:
        if index >= len(self.tokens):
            raise Unreadable(f"line {self.number} has too few items")
        token = self.tokens[index]
        return token.strip(b'"') if token[:1] == b'"' else token

    def key(self, index: int) -> bytes:
        """A name or a keyword. The engine ignores their letter case."""
        return self.raw(index).upper()

    def word(self, index: int, words: Iterable[str]) -> str | None:
        """The first of `words` that an item starts with, which is how the engine finds keywords."""
        key = self.key(index)
        return next((it for it in words if key.startswith(it.encode())), None)

    def keyword(self, index: int, words: Collection[str], what: str) -> str:
        if found := self.word(index, words):
            return found
        raise Unreadable(f"line {self.number}: {what} must be {', '.join(words)}")

    def named(self, index: int, defined: Mapping[bytes, Found], kind: str) -> Found:
        if (key := self.key(index)) not in defined:
            name = self.text(index)[:80]
            raise Unreadable(f"line {self.number}: the {kind} {name!r} is not defined")
        return defined[key]

    def text(self, index: int) -> str:
        return self.raw(index).decode(errors="replace")

    def value(self, index: int, default: float | None = None) -> float:
        if default is not None and index >= len(self):
            return default
        return finite_number(self.text(index), f"line {self.number}")


class InpFile:
    """`metres` and `cumecs` are the sizes of its units of length and flow."""

    def __init__(self, content: bytes) -> None:
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Unreadable("the file is UTF-16, which SWMM cannot read; save it as UTF-8 or ANSI")
        self.content = content
        self.newline = b"\r\n" if b"\r\n" in content[:4096] else b"\n"
        self.sections: dict[str, list[Line]] = defaultdict(list)
        self.header_at: dict[str, int] = {}
        headers = list(_HEADER.finditer(content))
        number, counted = 1, 0
        for index, header in enumerate(headers):
            title = header[1].upper()
            name = next((name for name in _SECTIONS if title.startswith(name.encode())), None)
            if name:
                number += content.count(b"\n", counted, header.end())
                counted = header.end()
                end = headers[index + 1].start() if index + 1 < len(headers) else len(content)
                self.header_at[name] = header.start()
                self._read_section(name, header.end(), end, number)
        if "CONDUIT" not in self.header_at:
            raise Unreadable("this is not a SWMM input file with streets: it has no [CONDUITS]")
        self.flow_units = self.choice("FLOW_UNITS", _FLOW_UNITS, "CFS")
        self.units, self.cumecs = _FLOW_UNITS[self.flow_units]
        self.metres = LENGTH.unit(self.units).in_si

    def _read_section(self, name: str, start: int, end: int, first_number: int) -> None:
        for number, text in enumerate(self.content[start:end].split(b"\n"), first_number):
            after = min(start + len(text) + 1, end)
            if tokens := _TOKEN.findall(text.partition(b";")[0]):
                self.sections[name].append(Line(number, start, after, tuple(tokens)))
            start = after

    def span(self, line: Line, index: int) -> tuple[int, int]:
        """Where in the file an item stands, with any quotes."""
        start = end = line.start
        for token in line.tokens[: index + 1]:
            start = self.content.index(token, end)
            end = start + len(token)
        return start, end

    def by_name(self, *sections: str) -> dict[bytes, Line]:
        """Lines by their first item. As in the engine, the last of a name wins."""
        return {line.key(0): line for section in sections for line in self.sections[section]}

    def option(self, name: str) -> Line | None:
        """The line that sets an option. The engine skips one that has no value."""
        lines = reversed(self.sections["OPTION"])
        return next((line for line in lines if len(line) > 1 and line.word(0, [name])), None)

    def choice(self, name: str, words: Collection[str], default: str) -> str:
        line = self.option(name)
        return line.keyword(1, words, name) if line else default

    def edited(self, edits: list[tuple[int, int, bytes]]) -> bytes:
        """The file with each (start, end) span of bytes replaced."""
        pieces, position = [], 0
        for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.content[position:start], replacement]
            position = end
        return b"".join([*pieces, self.content[position:]])
