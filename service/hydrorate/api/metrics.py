"""Prometheus metrics. With several workers they meet in PROMETHEUS_MULTIPROC_DIR."""

import os
import time
from collections.abc import Awaitable, Collection, Mapping
from functools import cache

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hydrorate.api.paths import route_path

_REQUESTS = Counter("hydrorate_requests", "HTTP requests answered", ["path", "code"])
_SECONDS = Histogram(
    "hydrorate_request_seconds",
    "Time from a request's headers to the end of its answer",
    ["path"],
    buckets=(0.001, 0.0025, 0.01, 0.05, 0.25, 1, 5, 30),
)
_CASES = Counter("hydrorate_cases", "Single cases and table rows", ["calculation", "status"])

_requests, _seconds, _cases = cache(_REQUESTS.labels), cache(_SECONDS.labels), cache(_CASES.labels)


def count_cases(calculation: str, counts: Mapping[str, int]) -> None:
    for status, count in counts.items():
        if count:
            _cases(calculation, status).inc(count)


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    everyone = CollectorRegistry()
    MultiProcessCollector(everyone)  # type: ignore[no-untyped-call]
    return generate_latest(everyone)


class MetricsMiddleware:
    """Only `paths` become labels, never other text of the caller's, so that the labels stay few."""

    def __init__(self, app: ASGIApp, paths: Collection[str], root_path: str) -> None:
        self._app, self._paths, self._root_path = app, paths, root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        asked = route_path(scope, self._root_path)
        path = asked if asked in self._paths else "other"
        code, started = 500, time.perf_counter()

        def noting_code(message: Message) -> Awaitable[None]:
            nonlocal code
            code = message.get("status", code)
            return send(message)

        try:
            await self._app(scope, receive, noting_code)
        except Exception:
            code = 500
            raise
        finally:
            _requests(path, code).inc()
            _seconds(path).observe(time.perf_counter() - started)
