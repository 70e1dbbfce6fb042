"""What a LandXML file says of its design profiles, in one pass that keeps nothing else."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast
from xml.etree.ElementTree import Element, TreeBuilder

from lxml import etree

from hydrorate.errors import TooLarge, Unreadable

MOST_ELEMENTS = 200_000
_DEEPEST = 100
_LONGEST_TEXT = 1000
_PIECE_BYTES = 2**16
_KEPT = ("LandXML", "Alignment", "StaEquation", "ProfAlign")


class _OtherXml(Exception):
    pass


class _Sieve:
    """A parser's target. Namespaces are dropped, since each version and dialect has its own."""

    def __init__(self) -> None:
        self.tree, self.kept = TreeBuilder(), 0
        self._path: list[str] = []
        self._characters = 0

    def doctype(self, name: str | None, *_: object) -> None:
        """Comes before any entity is declared."""
        if name != "LandXML":
            raise _OtherXml
        raise Unreadable("the LandXML file has a DOCTYPE, which is not read; remove it")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._path.append(tag.rpartition("}")[2])
        if self._path[0] != "LandXML":
            raise _OtherXml
        if len(self._path) > _DEEPEST:
            raise Unreadable(f"the LandXML file is nested over {_DEEPEST} elements deep")
        if self._is_kept():
            self.kept, self._characters = self.kept + 1, 0
            if self.kept > MOST_ELEMENTS:
                raise TooLarge(
                    f"the file's design profiles have over {MOST_ELEMENTS:,} points; export fewer"
                )
            self.tree.start(self._path[-1], dict(attributes))

    def data(self, text: str) -> None:
        if self._is_point():
            self._characters += len(text)
            if self._characters > _LONGEST_TEXT:
                raise Unreadable(f"a {self._path[-1][:40]} holds more than a station and a level")
            self.tree.data(text)

    def end(self, _: str) -> None:
        if self._is_kept():
            self.tree.end(self._path[-1])
        self._path.pop()

    def close(self) -> None:
        pass

    def _is_point(self) -> bool:
        return self._path[-2:-1] == ["ProfAlign"] and self._path[-1] != "Feature"

    def _is_kept(self) -> bool:
        return self._path[-1] in _KEPT or self._path[1] == "Units" or self._is_point()


def scan(path: Path) -> Element | None:
    """Its units, and its alignments with their equations and profiles; None for other files."""
    sieve = _Sieve()
    # lxml's stubs want every method of a target, though it calls only those that exist.
    parser = etree.XMLParser(target=cast(Any, sieve), resolve_entities=False, no_network=True)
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
            if sieve.kept or (first.lstrip().startswith(b"<") and b"<LandXML" in first):
                raise Unreadable(f"the LandXML file is damaged: {error.msg[:300]}") from error
            return None
    return sieve.tree.close()
