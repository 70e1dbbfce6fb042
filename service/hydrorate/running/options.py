"""The options that the doors add to a declaration's own, and the formats of answers."""

from hydrorate.engine.jobs import Declared
from hydrorate.engine.options import PREFIX, RESULT_UNITS, TABLE_OPTIONS
from hydrorate.engine.quantities import Choice, Option
from hydrorate.tables.request import FORMATS

FORMAT, RESULT_TABLE = "format", "result_table"

_OWN_MEDIA_TYPES = {"html": "text/html; charset=utf-8", "sheet": FORMATS["xlsx"].media_type}
_OWN_SUFFIXES = {"esrijson": "json", "shp": "zip", "sheet": "xlsx"}


def formats_of(declared: Declared) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*(FORMATS if declared.calculation else ()), *declared.formats)))


def added_options(declared: Declared) -> tuple[Option, ...]:
    """Those of the main table and of the answer's form."""
    formats, added = formats_of(declared), list[Option]()
    if declared.rows:
        added += [Choice(FORMAT, "The answer's format, if not the table's own", formats)]
        added += TABLE_OPTIONS
    elif len(formats) > 1:
        added += [Choice(FORMAT, "The answer's format", formats, default=formats[0])]
    if declared.calculation:
        added += [PREFIX, RESULT_UNITS]
    if len(tables := declared.result_tables) > 1:
        words = "; ".join(f"`{it.name}`: {it.description}" for it in tables)
        names = tuple(it.name for it in tables)
        added += [Choice(RESULT_TABLE, f"The table to give. {words}", names, default=names[0])]
    return tuple(added)


def options_of(declared: Declared) -> tuple[Option, ...]:
    return *declared.parameters, *added_options(declared)


def media_type_of(format: str) -> str:
    known = FORMATS[format].media_type if format in FORMATS else "application/octet-stream"
    return _OWN_MEDIA_TYPES.get(format, known)


def suffixes_of(format: str) -> tuple[str, ...]:
    return FORMATS[format].suffixes if format in FORMATS else (f".{suffix_of(format)}",)


def suffix_of(format: str) -> str:
    return _OWN_SUFFIXES.get(format, format)
