"""Text as a workbook's XML holds it, with `_x000D_` for what XML itself cannot."""

import html
import re

import polars as pl

_RUN = r"<(?:\w+:)?t(?:\s[^>]*[^/>])?\s*>"
_CODED = r"_x([0-9A-Fa-f]{4})_"
_ENTITY = re.compile(r"&(?:#(x?)([0-9A-Fa-f]{1,7})|[a-z]{2,4});")
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"


def texts_in(elements: pl.Series) -> pl.Series:
    """The text of string items, each of which may be in several runs of formatting."""
    spoken = elements.str.replace_all(r"(?s)<(\w+:)?rPh\b.*?</(\w+:)?rPh>", "")
    runs = spoken.str.extract_all(_RUN + "[^<]*").list.join("")
    return unescaped(runs.str.replace_all("<[^>]*>", ""))


def unescaped(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(f"&|{_CODED}").arg_true()
    if not len(rows):
        return texts
    plain = (
        re.sub(_CODED, lambda it: chr(int(it[1], 16)), _ENTITY.sub(_character, text))
        for text in texts[rows]
    )
    paired = [text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in plain]
    return texts.scatter(rows, paired)


def _character(entity: re.Match[str]) -> str:
    """HTML has XML's names, but reads some numbers as Windows-1252."""
    if entity[2]:
        return chr(int(entity[2], 16 if entity[1] else 10))
    return html.unescape(entity[0])


def escaped(texts: pl.Series) -> pl.Series:
    texts = texts.str.replace_many(["&", "<", ">"], ["&amp;", "&lt;", "&gt;"])
    rows = texts.str.contains(f"{_UNWRITABLE}|{_CODED}").arg_true()
    if not len(rows):
        return texts
    pattern = f"{_UNWRITABLE}|_(?={_CODED[1:]})"
    coded = [re.sub(pattern, lambda it: f"_x{ord(it[0]):04X}_", text) for text in texts[rows]]
    return texts.scatter(rows, coded)
