"""uvicorn's HTTP protocol, sending an answer whole, and reading a request whole.

If head and body are sent apart, a process killed between them leaves a proxy with half an answer,
which it cannot ask another replica for. uvicorn has no setting for this, so here alone we rest on
its internals, and pyproject.toml bounds its version.
"""

import asyncio
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from hydrorate.api.problems import head_too_large

# In a request's state once all its body is here, so that reading it needs no timer.
ARRIVED = "arrived"
# httptools has no limit, and gathers a header in time that grows as its square.
LARGEST_HEAD = 128 * 1024
_INVALID = "Invalid HTTP request received."


class _JoiningTransport:
    """Holds the writes of one turn of the event loop, and makes them one."""

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport, self._loop = transport, loop
        self._held: list[bytes] = []
        self.is_closing = transport.is_closing  # asked after every answer

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._held:
            self._loop.call_soon(self.flush)
        self._held.append(data)

    def close(self) -> None:
        self.flush()
        self._transport.close()

    def flush(self) -> None:
        held, self._held = self._held, []
        if held and not self._transport.is_closing():
            self._transport.write(b"".join(held))


class WholeAnswerProtocol(HttpToolsProtocol):
    # The bytes that may yet come before a head or its trailers end, or more of a body arrives.
    _room = LARGEST_HEAD

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._joining = _JoiningTransport(transport, self.loop)
        super().connection_made(cast("asyncio.Transport", self._joining))

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data:
            piece, data = data[: self._room], data[self._room :]
            self._room -= len(piece)
            try:
                self.parser.feed_data(piece)
            except httptools.HttpParserError:
                self.logger.warning(_INVALID)
                self.send_400_response(_INVALID)
                return
            except httptools.HttpParserUpgrade as offer:
                # Java's client offers HTTP/2 unasked, and the parser would drop the body.
                data = self._head_without_offer() + piece[offer.args[0] :] + data
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            if not self._room:
                self._refuse_head()
                return

    def _refuse_head(self) -> None:
        refusal = head_too_large(LARGEST_HEAD)
        lines = [b"%s: %s\r\n" % header for header in refusal.raw_headers]
        self.transport.write(
            b"".join([STATUS_LINE[refusal.status_code], *lines, b"\r\n", refusal.body])
        )
        self.transport.close()

    def _should_upgrade(self) -> bool:
        """Keeps uvicorn from answering a request that is to be read again."""
        return any(name == b"upgrade" for name, _ in self.headers)

    def _head_without_offer(self) -> bytes:
        if not self._should_upgrade():  # A CONNECT, which is answered already.
            return b""
        version = self.parser.get_http_version().encode()
        lines = [b"%s: %s\r\n" % header for header in self.headers if header[0] != b"upgrade"]
        return b"%s %s HTTP/%s\r\n%s\r\n" % (
            self.parser.get_method(),
            self.url,
            version,
            b"".join(lines),
        )

    def on_headers_complete(self) -> None:
        self._room = LARGEST_HEAD
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._room = LARGEST_HEAD
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._room = LARGEST_HEAD
        self.scope["state"][ARRIVED] = True
        super().on_message_complete()

    def on_response_complete(self) -> None:
        # Now, so that the caller does not wait while the layers unwind and the metrics are kept.
        self._joining.flush()
        super().on_response_complete()
