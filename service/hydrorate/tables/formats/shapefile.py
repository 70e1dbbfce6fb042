"""How a shapefile is known, without GDAL."""

import re
import zipfile

SHAPEFILE_START = b"\0\0\x27\x0a"


def shapefiles_in(archive: zipfile.ZipFile) -> list[str]:
    """Without their suffix, and without the notes that macOS adds under the same names."""
    names = (name for name in archive.namelist() if not re.search(r"(^|/)\._", name))
    return [name[:-4] for name in names if name.lower().endswith(".shp")]
