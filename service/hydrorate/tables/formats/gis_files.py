"""What GDAL is given to open: a checked GeoPackage or shapefile, under its own driver's suffix.

pyogrio cannot be told which drivers to try, so a file's first bytes and its suffix settle that.
GDAL never sees an archive, nor any name from one.

From a zip, only the .shp, .shx, .dbf, .prj and .cpg files are unpacked. A GeoPackage may have no
virtual table but a spatial index, and its views and triggers may call only functions that SQLite
marks as harmless.
"""

import errno
import os
import re
import sqlite3
import struct
import zipfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile

from hydrorate.errors import Unreadable
from hydrorate.tables.crs import check_self_contained
from hydrorate.tables.damage import ZIP_ERRORS, ZIP_METHODS, parsing
from hydrorate.tables.request import Limits
from hydrorate.tables.texts import labels_of

SHAPEFILE_START = b"\0\0\x27\x0a"
_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_WAL_MODE = 2
_LEAST_ROOM = 2**20
# GDAL passes on SQLite's words and the system's with no code, after a rollback has freed the room.
_NO_ROOM = (
    "database or disk is full",
    "disk I/O error",
    *map(os.strerror, (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)),
)
_SPATIAL_INDEX = re.compile(r'CREATE VIRTUAL TABLE ("[^"]*"|\w+) USING rtree ?\(', re.IGNORECASE)


def geopackage(source: Path, scratch: Path) -> Path:
    with parsing(sqlite3.Error, UnicodeError), closing(_read_only(source)) as file:
        for name, sql in file.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL"):
            plain = re.match(r"CREATE\s+(TABLE|VIEW|TRIGGER|INDEX|UNIQUE)\b", str(sql), re.I)
            if not plain and not _SPATIAL_INDEX.match(str(sql)):
                raise Unreadable(f"{name!r} is a virtual table, which may read other files")
        file.text_factory = bytes
        for row in file.execute("SELECT * FROM gpkg_spatial_ref_sys"):
            check_self_contained(b" ".join(it for it in row if isinstance(it, bytes)))
    if source.suffix.lower() == ".gpkg":
        return source
    return copy_geopackage(source, scratch / "layers.gpkg")


def copy_geopackage(source: Path, target: Path) -> Path:
    """With the edits that another program has committed but still holds in the -wal file."""
    with parsing(sqlite3.Error), closing(_read_only(source)) as file:
        try:
            with closing(sqlite3.connect(target)) as copy:
                file.backup(copy)
        except sqlite3.OperationalError as error:
            check_room(target.parent, error)
            raise
    return target


def coded_values(source: Path, domain: str) -> dict[str, str]:
    """The labels of a GeoPackage's field domain, by code. A range or a pattern has none."""
    query = """
        SELECT value, description FROM gpkg_data_column_constraints
        WHERE constraint_name = ? AND constraint_type = 'enum' AND description != ''
    """
    with parsing(sqlite3.Error), closing(_read_only(source)) as file:
        tables = file.execute("SELECT lower(name) FROM sqlite_master").fetchall()
        if ("gpkg_data_column_constraints",) not in tables:
            return {}
        return labels_of(file.execute(query, [domain]))


def _read_only(source: Path) -> sqlite3.Connection:
    source = source.resolve()
    # For a file in WAL mode that nobody has open, mode=ro would have to make files beside it.
    at_rest = _header(source)[18] == _WAL_MODE and not Path(f"{source}-wal").exists()
    return sqlite3.connect(f"{source.as_uri()}?{'immutable=1' if at_rest else 'mode=ro'}", uri=True)


def check_room(folder: Path, failure: Exception) -> None:
    """That a write did not fail for lack of it. Only trying shows a quota, or a cap on a size."""
    with TemporaryFile(dir=folder) as trial:
        trial.write(bytes(_LEAST_ROOM))
    if any(words in str(failure) for words in _NO_ROOM):
        raise _no_space() from failure


def _no_space() -> OSError:
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def shapefile(source: Path) -> Path:
    """GDAL would read a damaged one as far as it could, and leave out shapes or rows."""
    header = _header(source)
    declared = 2 * int.from_bytes(header[24:28], "big")
    if not header.startswith(SHAPEFILE_START) or not 100 <= declared <= source.stat().st_size:
        raise Unreadable("the .shp file is cut short, or is not a shapefile")
    for fields in filter(Path.exists, map(source.with_suffix, (".dbf", ".DBF"))):
        rows, start, width = struct.unpack_from("<IHH", _header(fields), 4)
        if start + rows * width > fields.stat().st_size:
            raise Unreadable("the .dbf file is cut short")
    return source


def check_written(shapes: Path, count: int) -> None:
    """When a .dbf runs out of room, GDAL leaves rows out and raises nothing."""
    fields = shapes.with_suffix(".dbf")
    rows, start, width = struct.unpack_from("<IHH", _header(fields), 4)
    if rows != count or not 0 < start + rows * width <= fields.stat().st_size:
        raise _no_space()


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(28).ljust(28, b"\0")


def shapefiles_in(archive: zipfile.ZipFile) -> list[str]:
    """Without their suffix, and without the notes that macOS adds under the same names."""
    names = (name for name in archive.namelist() if not re.search(r"(^|/)\._", name))
    return [name[:-4] for name in names if name.lower().endswith(".shp")]


def unzipped(source: Path, scratch: Path, limits: Limits) -> dict[str, Path]:
    """Each shapefile in an archive, by its name there."""
    with parsing(*ZIP_ERRORS, OSError), zipfile.ZipFile(source) as archive:
        limits.check_bytes(sum(entry.file_size for entry in archive.infolist()))
        entries = {entry.filename.lower(): entry for entry in archive.infolist()}
        if len(entries) < len(archive.infolist()):
            raise Unreadable("the archive holds two files of one name")
        layers = {}
        for at, name in enumerate(shapefiles_in(archive)):
            layers[name] = scratch / f"{at}.shp"
            for suffix in _PARTS:
                entry = entries.get(name.lower() + suffix)
                if entry is None:
                    if suffix in _PARTS[:3]:
                        raise Unreadable(f"the archive lacks {name}{suffix}")
                    continue
                if entry.compress_type not in ZIP_METHODS:
                    raise Unreadable("the archive must be compressed with Deflate, as is usual")
                with archive.open(entry) as file:
                    content = file.read(entry.file_size + 1)
                if suffix == ".prj":
                    check_self_contained(content)
                layers[name].with_suffix(suffix).write_bytes(content)
            shapefile(layers[name])
    return layers


def deliver(written: Path, target: Path, name: str) -> None:
    """Move what GDAL wrote to `target`. A shapefile is zipped, unless that ends in .shp."""
    parts = sorted(written.parent.iterdir())
    if written.suffix == ".shp" and target.suffix.lower() != ".shp":
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for part in parts:
                archive.write(part, name + part.suffix)
        return
    for part in parts:
        suffix = part.suffix.upper() if target.suffix.isupper() else part.suffix
        part.replace(target if part == written else target.with_suffix(suffix))
