"""An EPA SWMM `.inp` file as lines of tokens, read as the 5.2 engine reads it."""

import codecs
import io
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
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?[ \t]*\[(.*)")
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
    tokens: tuple[bytes, ...]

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

    def with_second(self, text: bytes, item: str) -> bytes:
        """The line's `text`, with another second item."""
        before, first, rest = text.partition(self.tokens[0])
        return before + first + rest.replace(self.tokens[1], item.encode(), 1)

    def value(self, index: int, default: float | None = None) -> float:
        if default is not None and index >= len(self.tokens):
            return default
        return finite_number(self.text(index), f"line {self.number}")


class InpFile:
    """`texts` are its lines as they stand, and `headers` the line number of each section's.

    `metres` and `cumecs` are the sizes of its units of length and flow.
    """

    def __init__(self, content: bytes) -> None:
        if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Unreadable("the file is UTF-16, which SWMM cannot read; save it as UTF-8 or ANSI")
        self.texts = io.BytesIO(content).readlines()
        self.newline = "\r\n" if b"\r\n" in content[:4096] else "\n"
        self.sections: dict[str, list[Line]] = defaultdict(list)
        self.headers: dict[str, int] = {}
        section = None
        for number, text in enumerate(self.texts, 1):
            if header := _HEADER.match(text):
                title = header[1].upper()
                if section := next((it for it in _SECTIONS if title.startswith(it.encode())), None):
                    self.headers[section] = number
            elif section and (tokens := _TOKEN.findall(text.partition(b";")[0])):
                self.sections[section].append(Line(number, tuple(tokens)))
        if "CONDUIT" not in self.headers:
            raise Unreadable("this is not a SWMM input file with streets: it has no [CONDUITS]")
        self.flow_units = self.choice("FLOW_UNITS", _FLOW_UNITS, "CFS")
        self.units, self.cumecs = _FLOW_UNITS[self.flow_units]
        self.metres = LENGTH.unit(self.units).in_si

    def by_name(self, *sections: str) -> dict[bytes, Line]:
        """Lines by their first item. As in the engine, the last of a name wins."""
        return {line.key(0): line for section in sections for line in self.sections[section]}

    def option(self, name: str) -> Line | None:
        """The line that sets an option. The engine skips one that has no value."""
        lines = reversed(self.sections["OPTION"])
        return next((line for line in lines if line.tokens[1:] and line.word(0, [name])), None)

    def choice(self, name: str, words: Collection[str], default: str) -> str:
        line = self.option(name)
        return line.keyword(1, words, name) if line else default
