"""Heavy requests: admitted to a bounded queue, spooled to disk, and run in worker processes.

Processes rather than threads, so that a long parse cannot hold up single calls on the GIL.

A process's memory is its resident size, with its libraries and what earlier batches left, but not
what Windows or macOS has compressed or swapped. It can overshoot between two looks. If the system
kills the process first, the answer is a 503 and the batch is not run again.
"""

import asyncio
import logging
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import anyio
import psutil
from anyio import to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from hydrorate.api import jobs
from hydrorate.api.metrics import count_cases
from hydrorate.api.problems import Busy, NoRoom
from hydrorate.api.processes import Processes
from hydrorate.api.reading import body_chunks, check_size
from hydrorate.errors import TooLarge, Unreadable
from hydrorate.settings import Settings

_LOG = logging.getLogger("uvicorn.error")
_CHUNK = 256 * 1024
_WATCH_SECONDS = 0.02
_WAY_ON = "split it, or use the CLI"


@dataclass
class JobQueue:
    settings: Settings
    _admitted: int = 0

    def __post_init__(self) -> None:
        self._workers = Processes(self.settings.batch_workers)

    def response(self, job: Callable[[jobs.Files], jobs.Reply], *, upload: bool) -> ASGIApp:
        """A response that holds a place from before its upload until its last byte has left."""

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            request = Request(scope, receive)
            if upload:
                check_size(int(request.headers.get("content-length", 0)), self.settings.max_bytes)
            if self._admitted >= self.settings.batch_workers + self.settings.batch_queue:
                raise Busy("the queue of batches is full; try again shortly")
            with _needing_room():
                folder = Path(tempfile.mkdtemp(prefix="hydrorate-"))
            files = jobs.Files(folder, request.headers.get("content-type", ""))
            self._admitted += 1
            try:
                with _needing_room():
                    if upload:
                        await self._spool(request, files.body)
                    reply = await self._run(job, files, receive)
                count_cases(reply.calculation, reply.counts)
                await self._send(reply, files.answer, send)
            finally:
                self._admitted -= 1
                with anyio.CancelScope(shield=True):
                    await to_thread.run_sync(shutil.rmtree, files.folder, True)

        return respond

    async def _spool(self, request: Request, path: Path) -> None:
        if request.headers.get("content-encoding", "identity").lower() != "identity":
            raise Unreadable("the body has a Content-Encoding; send it uncompressed")
        with path.open("wb") as spool:
            async for chunk in body_chunks(request, self.settings.max_bytes, self.settings):
                spool.write(chunk)

    async def _run(
        self, job: Callable[[jobs.Files], jobs.Reply], files: jobs.Files, receive: Receive
    ) -> jobs.Reply:
        """Run the job, or kill its process once its client hangs up or it passes a cap."""
        with anyio.CancelScope() as scope:
            watchers = [asyncio.create_task(it) for it in (_hang_up(receive), self._excess(files))]
            for watcher in watchers:
                watcher.add_done_callback(lambda _: scope.cancel())
            try:
                return await self._in_a_live_process(job, files)
            finally:
                causes = [watcher for watcher in watchers if not watcher.cancel()]
        raise causes[0].result()

    async def _in_a_live_process(
        self, job: Callable[[jobs.Files], jobs.Reply], files: jobs.Files
    ) -> jobs.Reply:
        """Every idle process may have died unnoticed. A job that has begun is never repeated."""
        for _ in range(self.settings.batch_workers + 1):
            with suppress(anyio.BrokenWorkerProcess):
                return await self._workers.run(partial(jobs.run, job, files))
            if files.worker.exists():
                break
        raise Busy("the process that ran this batch was stopped; try again")

    async def _excess(self, files: jobs.Files) -> Exception:
        """Waits for the job to pass a cap, watching from outside, since a parser may hold the GIL.

        The system's own limits count address space, of which polars, pyarrow and onnxruntime
        reserve gigabytes that they never use, and polars aborts when it is denied any.
        """
        memory, seconds = self.settings.batch_memory, self.settings.batch_seconds
        while not (pid := files.worker.exists() and files.worker.read_text()):
            await asyncio.sleep(_WATCH_SECONDS)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(int(pid)).memory_info().rss > memory:
                    return TooLarge(f"the batch needs over {memory:,} bytes of memory; {_WAY_ON}")
            await asyncio.sleep(_WATCH_SECONDS)
        return TooLarge(f"the batch takes over {seconds:g} seconds; {_WAY_ON}")

    async def _send(self, reply: jobs.Reply, path: Path, send: Send) -> None:
        size = path.stat().st_size
        head = Response(
            headers={**reply.headers, "Content-Type": reply.media_type, "Content-Length": str(size)}
        )
        await send({"type": "http.response.start", "status": 200, "headers": head.raw_headers})
        with path.open("rb") as answer, anyio.move_on_after(self.settings.transfer_seconds):
            more = True
            while more:
                chunk = answer.read(_CHUNK)
                more = answer.tell() < size
                with anyio.move_on_after(self.settings.stall_seconds) as stall:
                    await send({"type": "http.response.body", "body": chunk, "more_body": more})
                    # A fast reader never makes `send` wait, which would starve other requests.
                    await asyncio.sleep(0)
                if stall.cancelled_caught:
                    return


@contextmanager
def _needing_room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        _LOG.error("A batch could not use the temporary folder: %r", error)
        raise NoRoom("the server's temporary folder is full or cannot be written") from None


async def _hang_up(receive: Receive) -> Exception:
    while (await receive())["type"] != "http.disconnect":
        pass
    return ClientDisconnect()
