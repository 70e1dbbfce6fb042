"""What a worker process does for a heavy request. Only workers load polars."""

import os
import signal
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from hydrorate.api.headers import (
    DIGEST_HEADER,
    STATUS_HEADER,
    account_headers,
    count_headers,
    failing_header,
    figure_header,
)
from hydrorate.api.upload import unwrap_upload
from hydrorate.catalog import declared_at
from hydrorate.engine.answer import bare_value
from hydrorate.engine.jobs import Declared
from hydrorate.engine.single import Row, only_row
from hydrorate.engine.verdicts import STATUSES
from hydrorate.errors import TooLarge
from hydrorate.models.registry import default_registry, default_shelf
from hydrorate.project import open_project
from hydrorate.running import answering
from hydrorate.running.options import media_type_of, suffix_of
from hydrorate.running.outcomes import one_case
from hydrorate.running.request import Request
from hydrorate.tables.request import BatchRequest, Limits


@dataclass(frozen=True)
class Files:
    """A request's scratch folder."""

    folder: Path
    content_type: str

    @property
    def body(self) -> Path:
        return self.folder / "body"

    @property
    def answer(self) -> Path:
        return self.folder / "answer"

    @property
    def worker(self) -> Path:
        """Holds the id of the process that has begun the job."""
        return self.folder / "worker"


@dataclass(frozen=True)
class Reply:
    """What goes with the bytes in `Files.answer`. `counts` are of cases, by status."""

    media_type: str
    headers: Mapping[str, str]
    calculation: str = ""
    counts: Mapping[str, int] = field(default_factory=dict)


def run(job: Callable[[Files], Reply], files: Files) -> Reply:
    _defer_to_server()
    files.worker.write_text(str(os.getpid()))
    default_shelf().look()  # Only here, so that a job has one set of models from start to end.
    try:
        return job(files)
    except MemoryError:
        raise TooLarge("the batch does not fit in memory; split it, or use the CLI") from None


@cache
def _defer_to_server() -> None:
    """Yield the processor to single calls, and let the server alone decide when to stop."""
    if hasattr(os, "nice"):
        os.nice(5)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)


def answer(path: str, given: Mapping[str, Any], limits: Limits, files: Files) -> Reply:
    """A case with a table, a batch or a job, for validated parameters and whatever was uploaded."""
    declared = _declared(path)
    main, further = None, dict[str, Path]()
    if files.body.exists():
        names = [it.name for it in declared.further_tables]
        main, further = unwrap_upload(files.body, files.content_type, names)
    return _reply(Request(declared, given, main, further, limits), files)


def run_project(format: str | None, limits: Limits, files: Files) -> Reply:
    upload, _ = unwrap_upload(files.body, files.content_type, ())
    return _reply(
        open_project(upload.read_bytes(), default_registry(), None, limits, format), files
    )


def preview(path: str, given: Mapping[str, Any], limits: Limits, files: Files) -> Reply:
    from hydrorate.tables.preview import preview_file, table_named

    upload, _ = unwrap_upload(files.body, files.content_type, ())
    table = table_named(_declared(path), given.get("table"))
    found = preview_file(upload, table, BatchRequest.told(given, limits))
    files.answer.write_bytes(msgspec.json.encode(found))
    return Reply(media_type_of("json"), {})


def _declared(path: str) -> Declared:
    declared = declared_at(path)
    assert declared
    return declared


def case_answer(row: Row, given: Mapping[str, Any]) -> tuple[bytes, str, dict[str, str]]:
    """A single case's body, media type and headers, in whichever process it was answered."""
    record, basis = row
    headers = {DIGEST_HEADER: basis.digest, STATUS_HEADER: str(record["status"])}
    if wanted := given.get("value"):
        return bare_value(record, wanted).encode(), "text/plain; charset=utf-8", headers
    whole = {**record, "remarks": basis.remarks} if given.get("remarks") else record
    return msgspec.json.encode(whole), "application/json", headers


def _reply(request: Request, files: Files) -> Reply:
    declared, registry = request.declared, default_registry()
    if request.is_one_case:
        row = only_row(one_case(request, registry))
        body, media_type, headers = case_answer(row, request.given)
        files.answer.write_bytes(body)
        return Reply(media_type, headers, declared.path, {headers[STATUS_HEADER]: 1})
    summary = answering.answer(request, files.answer, registry)
    tally = declared.tally
    headers = {
        DIGEST_HEADER: ",".join(sorted(model.digest for model in summary.models)),
        **(account_headers(summary.account) if summary.account else {}),
        **(count_headers(tally.header, summary.counts) if tally else {}),
        **failing_header(summary.failures.counts),
        **{figure_header(name): repr(float(it)) for name, it in summary.figures.items()},
        **_download("patched" if summary.format == "inp" else declared.name, summary.format),
    }
    cases = summary.counts if tally and tally.kinds == STATUSES else {}
    return Reply(summary.media_type, headers, declared.path, cases)


def _download(stem: str, file_format: str) -> dict[str, str]:
    """Text is shown where it lands; other formats are files to save."""
    shown = "inline" if file_format in ("json", "geojson", "esrijson", "csv") else "attachment"
    return {"Content-Disposition": f'{shown}; filename="{stem}.{suffix_of(file_format)}"'}
