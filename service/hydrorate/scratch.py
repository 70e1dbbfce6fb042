"""A place to write what will be renamed into a user's folder."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def folder_beside(target: Path) -> Iterator[Path]:
    """An ordinary folder, whose files get the rights that they would get beside `target`.

    On Windows, `tempfile`'s folders admit only their owner, and a file renamed out of one stays so.
    """
    folder = target.with_name(f".hydrorate-{secrets.token_hex(6)}")
    try:
        folder.mkdir()
    except OSError as error:
        error.filename = str(target.parent)  # The user has never heard of ours.
        raise
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
