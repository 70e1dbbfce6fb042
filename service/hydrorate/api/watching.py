"""Keeping a server process's models in step with the folder that HYDRORATE_ARTIFACTS names.

It polls, because a container's mount or a network share may send no notice of a change.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hydrorate.models.registry import Registry, Shelf, digest_of

_LOG = logging.getLogger("uvicorn.error")
_PAUSE_SECONDS = 0.25


def watch(shelf: Shelf, serve: Callable[[Registry], None]) -> None:
    """Calls `serve` with each later registry, in a thread, so that requests go on meanwhile."""

    def follow(served: Registry) -> None:
        logged = set[str]()
        while True:
            logged = _log_changes(logged, set(shelf.faults))
            time.sleep(_PAUSE_SECONDS)
            try:
                if shelf.look() is not served:
                    serve(served := shelf.registry)
            except Exception:  # a later change must still be seen
                _LOG.exception("The change of models could not be served")

    if shelf.user_folder:
        threading.Thread(target=follow, args=[shelf.registry], name="models", daemon=True).start()


def _log_changes(before: set[str], faults: set[str]) -> set[str]:
    """Of several workers, the one that first leaves a mark in their shared folder logs a fault."""
    shared = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
    for fault in sorted(before ^ faults):
        mark = shared and Path(shared, f"{digest_of(ascii(fault).encode())}.fault")
        with suppress(OSError):
            if mark and fault in before:
                mark.unlink()
            elif mark:
                try:
                    mark.touch(exist_ok=False)
                except FileExistsError:
                    continue
        if fault in faults:
            _LOG.error("A model is not served: %r", fault)
    return faults
