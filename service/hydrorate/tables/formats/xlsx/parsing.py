"""A workbook's XML: lxml for what is edited, and expat, which tells offsets, for the cells."""

import re
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

import polars as pl
from lxml import etree

from hydrorate.errors import Unreadable
from hydrorate.tables.damage import parsing

Element = etree._Element
DAMAGED = "the workbook is damaged: {cause}"

# The characters that XML cannot hold, and how a workbook holds them.
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_CODED = "_x([0-9A-Fa-f]{4})_"
_PIECE_BYTES = 2**20
_FIELDS = {"row": int, "offset": int} | dict.fromkeys(("r", "t", "s", "value", "formula"), str)


def damaged(cause: str) -> Unreadable:
    return Unreadable(DAMAGED.format(cause=cause))


def tree(xml: bytes) -> Element:
    with parsing(etree.XMLSyntaxError, complaint=DAMAGED):
        root = etree.fromstring(xml, etree.XMLParser(encoding="utf-8", resolve_entities=False))
    if root.getroottree().docinfo.doctype:
        _refuse_doctype()
    return root


def xml_of(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def _refuse_doctype(*_: object) -> None:
    raise damaged("its XML has a DOCTYPE, which the format forbids")


class Scan:
    """The cells or shared strings in the element named `body`, some at a time.

    Each has its `row`, its `offset` in the XML, its attributes, its `value` and its `formula`.
    A row's end comes as one more cell, whose `t` is `end`. Once all are read, `span` holds the
    offsets at which the body's content starts and ends.
    """

    def __init__(self, xml: bytes, body: str) -> None:
        self._xml, self._body = xml, body
        self.span: list[int] = []

    def __iter__(self) -> Iterator[pl.DataFrame]:
        parser, found, text = expat.ParserCreate("UTF-8"), list[Any](), list[str]()
        row, offset, complete, phonetic, cell = 0, 0, 0, False, dict[str, str]()
        value: str | None = None
        formula: str | None = None

        def outside(name: str, _: object) -> None:
            if name.rpartition(":")[2] == self._body:
                self.span[:] = [self._xml.index(b">", parser.CurrentByteIndex) + 1]
                parser.StartElementHandler, parser.EndElementHandler = start, end

        def start(name: str, attributes: dict[str, str]) -> None:
            nonlocal row, offset, phonetic, cell, value, formula
            if name == "c" or name == "si":
                cell, offset, value, formula = attributes, parser.CurrentByteIndex, None, None
            elif name == "v" or name == "t" or name == "f":
                text.clear()
            elif name == "row":
                stated = attributes.get("r", "")
                row = int(stated) if stated.isdecimal() and len(stated) < 9 else row + 1
            elif name == "is":
                value = None
            elif name == "rPh":
                phonetic = True
            elif ":" in name:
                start(name.rpartition(":")[2], attributes)

        def end(name: str) -> None:
            nonlocal complete, phonetic, value, formula
            if name == "v":
                value = "".join(text)
            elif name == "c":
                get = cell.get
                found.extend((row, offset, get("r"), get("t"), get("s"), value, formula))
            elif name == "row" or name == "si":
                found.extend((row, parser.CurrentByteIndex, None, "end", None, value, None))
                complete = len(found)
            elif name == "t" and not phonetic:
                value = (value or "") + "".join(text)
            elif name == "f":
                formula = "".join(text)
            elif name == "rPh":
                phonetic = False
            elif name == self._body:
                self.span.append(parser.CurrentByteIndex)
                parser.StartElementHandler = parser.EndElementHandler = None
            elif ":" in name:
                end(name.rpartition(":")[2])

        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler, parser.CharacterDataHandler = outside, text.append
        for at in range(0, len(self._xml) + 1, _PIECE_BYTES):
            piece = self._xml[at : at + _PIECE_BYTES]
            with parsing(expat.ExpatError, complaint=DAMAGED):
                parser.Parse(piece, len(piece) < _PIECE_BYTES)
            columns = [found[field : complete : len(_FIELDS)] for field in range(len(_FIELDS))]
            del found[:complete]
            complete = 0
            yield pl.DataFrame(columns, _FIELDS, orient="col")


def encoded(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(f"{_UNWRITABLE}|{_CODED}").arg_true()
    pattern = f"{_UNWRITABLE}|_(?={_CODED[1:]})"
    changed = [re.sub(pattern, lambda it: f"_x{ord(it[0]):04X}_", text) for text in texts[rows]]
    return texts.clone().scatter(rows, changed) if changed else texts


def decoded(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(_CODED).arg_true()
    plain = (re.sub(_CODED, lambda it: chr(int(it[1], 16)), text) for text in texts[rows])
    paired = [text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in plain]
    return texts.scatter(rows, paired) if paired else texts
