"""The parts of a workbook, and a copy of it with some of them changed."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import polars as pl

from hydrorate.engine.spellings import spelt_out
from hydrorate.engine.words import key_of
from hydrorate.errors import Unreadable
from hydrorate.tables.damage import ZIP_ERRORS, ZIP_METHODS, parsing
from hydrorate.tables.formats.xlsx.parsing import DAMAGED, Scan, decoded, tree
from hydrorate.tables.request import Limits
from hydrorate.tables.verbatim import quoted

_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}
_DATE_FORMATS = {str(number): "d" for number in (*range(14, 23), *range(27, 37), 45, 46, 47)}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|E[+-]', re.IGNORECASE)


class Workbook:
    """`root` is the tree of the part `main`. `sheets` gives each worksheet's part and entry."""

    def __init__(self, content: bytes, limits: Limits) -> None:
        with parsing(*ZIP_ERRORS, complaint=DAMAGED):
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        limits.check_bytes(sum(part.file_size for part in self._zip.infolist()))
        known = all(part.compress_type in ZIP_METHODS for part in self._zip.infolist())
        self.main = next(iter(self.links("", "officeDocument").values()), "") if known else ""
        if not self.main.endswith("workbook.xml"):
            raise Unreadable(
                "this zip archive is not an .xlsx workbook; unpack it, or save it as .xlsx or CSV"
            )
        self.root, parts = tree(self.read(self.main)), self.links(self.main, "worksheet")
        self.sheets = {
            entry.get("name", ""): (parts[link], entry)
            for entry in self.root.iterfind("{*}sheets/{*}sheet")
            for key, link in entry.items()
            if key.endswith("}id") and link in parts
        }

    def read(self, part: str) -> bytes:
        """No more than the archive's directory declares, whatever the stream would unpack to."""
        with parsing(*ZIP_ERRORS, complaint=DAMAGED), self._zip.open(part) as file:
            return file.read(self._zip.getinfo(part).file_size + 1)

    def links(self, part: str, kind: str) -> dict[str, str]:
        """By id, the parts of one kind that this one refers to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id", ""): posixpath.normpath(
                posixpath.join(folder, link.get("Target", ""))
            ).lstrip("/")
            for link in (tree(self.read(listing)) if listing in self._zip.namelist() else ())
            if link.get("Type", "").endswith(f"/{kind}")
        }

    @cached_property
    def shared_strings(self) -> pl.Series:
        """As JSON strings."""
        texts = pl.Series(dtype=pl.String)
        for part in self.links(self.main, "sharedStrings").values():
            texts = pl.concat(Scan(self.read(part), "sst"))["value"].fill_null("")
        return quoted(decoded(texts.rechunk()))

    @cached_property
    def _number_formats(self) -> dict[str, str]:
        codes, used = _PERCENT_FORMATS | _DATE_FORMATS, []
        for part in self.links(self.main, "styles").values():
            styles = tree(self.read(part))
            for own in styles.iterfind("{*}numFmts/{*}numFmt"):
                codes[own.get("numFmtId", "")] = own.get("formatCode", "")[:255]
            used = styles.findall("{*}cellXfs/{*}xf")
        return {str(at): codes.get(it.get("numFmtId", ""), "") for at, it in enumerate(used)}

    @cached_property
    def style_units(self) -> dict[str, str]:
        return {at: unit for at, code in self._number_formats.items() if (unit := _unit(code))}

    @cached_property
    def date_styles(self) -> list[str]:
        codes = self._number_formats.items()
        return [at for at, code in codes if re.search("(?i)[dmyhs]", _LITERALS.sub("", code))]

    def write_with(self, changed: Mapping[str, Iterable[bytes]], target: Path) -> None:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for name in dict.fromkeys(self._zip.namelist()):
                with copy.open(name, "w") as written:
                    written.writelines(changed.get(name) or [self.read(name)])


def _unit(number_format: str) -> str:
    """The unit that a format shows. A true percentage holds a ratio."""
    if "%" in _LITERALS.sub("", number_format):
        return "ratio"
    pieces = re.findall(r'"([^"]*)"|\\(.)', number_format.partition(";")[0])
    return key_of(spelt_out("".join(text + sign for text, sign in pieces)))
