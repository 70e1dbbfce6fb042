"""What a LandXML file says of its design profiles, in one pass that keeps nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, cast

from lxml import etree

from hydrorate.errors import TooLarge, Unreadable

MOST_ELEMENTS = 200_000
_DEEPEST = 100
_LONGEST_TEXT = 1000
_PIECE_BYTES = 2**16

Attributes = Mapping[str, str]


class Point(NamedTuple):
    tag: str
    attributes: Attributes
    text: str


@dataclass
class Alignment:
    name: str = ""
    equations: list[Attributes] = field(default_factory=list)


class DesignProfile(NamedTuple):
    name: str
    alignment: Alignment
    points: list[Point]


class _OtherXml(Exception):
    pass


class Contents:
    """A parser's target. Namespaces are ignored, since each version and dialect has its own."""

    def __init__(self) -> None:
        self.units: Attributes = {}
        self.profiles: list[DesignProfile] = []
        self.is_landxml = False
        self._path: list[str] = []
        self._alignment, self._text, self._kept = Alignment(), "", 0

    def doctype(self, name: str | None, *_: object) -> None:
        """Comes before any entity is declared."""
        if name != "LandXML":
            raise _OtherXml
        raise Unreadable("the LandXML file has a DOCTYPE, which is not read; remove it")

    def start(self, tag: str, attributes: Attributes) -> None:
        path, tag = self._path, tag.rpartition("}")[2]
        parent = path[-1] if path else None
        path.append(tag)
        if len(path) > _DEEPEST:
            raise Unreadable(f"the LandXML file is nested over {_DEEPEST} elements deep")
        if parent is None:
            if tag != "LandXML":
                raise _OtherXml
            self.is_landxml = True
        elif parent == "Units" and len(path) == 3:
            self.units = dict(attributes)
        elif tag == "Alignment":
            self._alignment = Alignment(attributes.get("name", ""))
        elif tag == "StaEquation":
            self._count()
            self._alignment.equations.append(dict(attributes))
        elif tag == "ProfAlign":
            self._count()
            self.profiles.append(DesignProfile(attributes.get("name", ""), self._alignment, []))
        elif parent == "ProfAlign" and tag != "Feature":
            self._count()
            self.profiles[-1].points.append(Point(tag, dict(attributes), ""))
            self._text = ""

    def data(self, text: str) -> None:
        if self._in_point():
            self._text += text
            if len(self._text) > _LONGEST_TEXT:
                raise Unreadable(f"a {self._path[-1][:40]} holds more than a station and a level")

    def end(self, _: str) -> None:
        if self._in_point() and (points := self.profiles[-1].points):
            points[-1] = points[-1]._replace(text=self._text)
        self._path.pop()

    def close(self) -> None:
        pass

    def _in_point(self) -> bool:
        path = self._path
        return len(path) > 1 and path[-2] == "ProfAlign" and path[-1] != "Feature"

    def _count(self) -> None:
        self._kept += 1
        if self._kept > MOST_ELEMENTS:
            raise TooLarge(
                f"the file's design profiles have over {MOST_ELEMENTS:,} points; export fewer"
            )


def scan(path: Path) -> Contents | None:
    """None if the file is not LandXML."""
    contents = Contents()
    # lxml's stubs want every method of a target, though it calls only those that exist.
    parser = etree.XMLParser(target=cast(Any, contents), resolve_entities=False, no_network=True)
    with path.open("rb") as file:
        piece = first = file.read(_PIECE_BYTES)
        try:
            while piece:
                parser.feed(piece)
                piece = file.read(_PIECE_BYTES)
            parser.close()
        except _OtherXml:
            return None
        except etree.XMLSyntaxError as error:
            if contents.is_landxml or (first.lstrip().startswith(b"<") and b"<LandXML" in first):
                raise Unreadable(f"the LandXML file is damaged: {error.msg[:300]}") from error
            return None
    return contents if contents.is_landxml else None
