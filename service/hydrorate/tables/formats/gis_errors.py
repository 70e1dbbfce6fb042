"""GDAL's failures as ours."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyogrio.errors import DataLayerError, DataSourceError

from hydrorate.errors import Unreadable, WrongEncoding
from hydrorate.tables.damage import parsing
from hydrorate.tables.formats import gis_files

MEASURED = "Measured (M) geometry"
NOT_UTF8 = "the layer's text is not UTF-8; name its code page in a .cpg file, or with encoding="


@contextmanager
def gdal_errors(writing_in: Path | None = None) -> Iterator[None]:
    try:
        with (
            warnings.catch_warnings(),
            parsing(UnicodeError, complaint=NOT_UTF8, kind=WrongEncoding),
        ):
            warnings.filterwarnings("ignore", "'crs' was not provided")
            warnings.filterwarnings("ignore", re.escape(MEASURED))
            yield
    except (DataSourceError, DataLayerError) as error:
        if writing_in:
            gis_files.check_room(writing_in, error)
        raise Unreadable(f"GDAL reports: {error}") from None
