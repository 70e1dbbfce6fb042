"""What a worker process does for a heavy request. Only workers load polars."""

import os
import pkgutil
import signal
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from hydrorate.api.headers import (
    DIGEST_HEADER,
    account_headers,
    count_headers,
    failing_header,
    figure_header,
)
from hydrorate.api.upload import unwrap_upload
from hydrorate.calculations.catalog import CALCULATIONS
from hydrorate.engine.jobs import Job, Task
from hydrorate.engine.verdicts import STATUSES
from hydrorate.errors import TooLarge
from hydrorate.jobs.running import (
    documents_of,
    job_for,
    media_type_of,
    suffix_of,
    task_of,
    with_documents,
    write_outcome,
)
from hydrorate.models.registry import default_registry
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


def answer(
    catalog: str, path: str, given: Mapping[str, Any], limits: Limits, files: Files
) -> Reply:
    """A batch or a job, for validated parameters and whatever was uploaded."""
    declared = _declared(catalog, path)
    upload, documents = None, dict[str, Path]()
    if files.body.exists():
        upload, documents = unwrap_upload(files.body, files.content_type, documents_of(declared))
    given = with_documents(declared, given, documents)
    if job := job_for(declared, given):
        return _run_job(job, task_of(job, given, default_registry(), upload, limits), files)
    assert upload is not None
    # A batch names its calculation, which `answer_file` looks up here.
    CALCULATIONS[path] = declared
    return _answer_table(BatchRequest.of(declared, given, limits), upload, files)


def preview(
    catalog: str, path: str, given: Mapping[str, Any], limits: Limits, files: Files
) -> Reply:
    from hydrorate.tables.preview import preview_file

    declared = _declared(catalog, path)
    upload, documents = unwrap_upload(files.body, files.content_type, documents_of(declared))
    given = with_documents(declared, given, documents)
    found = preview_file(upload, declared, BatchRequest.of(declared, given, limits))
    files.answer.write_bytes(msgspec.json.encode(found))
    return Reply(media_type_of("json"), {})


def _declared(catalog: str, path: str) -> Any:
    return next(each for each in pkgutil.resolve_name(catalog) if each.path == path)


def _answer_table(request: BatchRequest, upload: Path, files: Files) -> Reply:
    from hydrorate.tables.batch import answer_file

    summary = answer_file(upload, files.answer, request, default_registry())
    headers = {
        DIGEST_HEADER: summary.digest,
        **account_headers(summary.account),
        **count_headers("Rows", summary.counts),
        **failing_header(summary.failures.counts),
        **_download(request.calculation.rpartition("/")[2], summary.format),
    }
    return Reply(summary.media_type, headers, request.calculation, summary.counts)


def _run_job(job: Job, task: Task, files: Files) -> Reply:
    outcome = job.run(task)
    write_outcome(outcome, task.format, files.answer)
    headers = {
        DIGEST_HEADER: ",".join(model.digest for model in outcome.models),
        **(account_headers(task.table.account) if task.table else {}),
        **(count_headers(job.tally.header, outcome.counts) if job.tally else {}),
        **failing_header(outcome.failures.counts),
        **{figure_header(name): repr(float(it)) for name, it in outcome.figures.items()},
        **_download("patched" if task.format == "inp" else job.name, task.format),
    }
    cases = outcome.counts if job.tally and job.tally.kinds == STATUSES else {}
    return Reply(media_type_of(task.format), headers, job.path, cases)


def _download(stem: str, file_format: str) -> dict[str, str]:
    """Text is shown where it lands; other formats are files to save."""
    shown = "inline" if file_format in ("json", "geojson", "esrijson", "csv") else "attachment"
    return {"Content-Disposition": f'{shown}; filename="{stem}.{suffix_of(file_format)}"'}
