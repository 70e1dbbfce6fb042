"""The line between a damaged file and a fault of ours."""

import errno
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from hydrorate.errors import HydrorateError, Unreadable

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)
# zipfile unpacks the other methods without bound.
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@contextmanager
def parsing(
    *errors: type[BaseException],
    complaint: str = "the file cannot be read: {cause}",
    kind: type[Unreadable] = Unreadable,
) -> Iterator[None]:
    """Blame the file for `errors`. Only a parser's call belongs inside, or bugs would hide here."""
    try:
        yield
    except (HydrorateError, MemoryError):
        raise
    except RecursionError:
        raise Unreadable("the file is nested too deeply") from None
    except errors as error:
        # With a number, it is the system's own failure, such as a bad disk, and not a parser's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        cause = str(error).strip().partition("\n")[0][:300]
        raise kind(complaint.replace("{cause}", cause)) from error
