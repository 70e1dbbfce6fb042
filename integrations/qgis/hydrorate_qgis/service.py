"""The HTTP calls, made through QGIS so that its proxy settings and its Cancel button apply."""

from __future__ import annotations

import json
import uuid
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlencode

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsFeedback, QgsNetworkAccessManager, QgsProcessingException
from qgis.PyQt.QtCore import QEventLoop, QUrl
from qgis.PyQt.QtNetwork import QNetworkReply, QNetworkRequest

ADDRESS_SETTING = "HYDRORATE_ADDRESS"
DEFAULT_ADDRESS = "http://127.0.0.1:8000"
# QGIS waits this long as it starts, if the address swallows requests.
_LISTING_MILLISECONDS = 3000
_OWN_HEADER = "x-hydrorate-"
_READING = {
    "columns": "Fields read",
    "unread": "Fields not read",
    "defaults": "Inputs that took a default",
}

Published = dict[str, Any]
Row = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    """`facts` are the X-Hydrorate headers, by the rest of their names, still percent-encoded."""

    rows: list[Row]
    facts: Mapping[str, str]

    def log(self, sent: Collection[str], further: Collection[str]) -> Iterator[str]:
        for name, value in self.facts.items():
            items = [unquote(it) for it in value.split(",")]
            if name == "unread":  # The service sees a column of shapes too.
                items = [it for it in items if it in sent or it.partition(".")[0] in further]
            if name in _READING:
                yield f"{_READING[name]}: {', '.join(items) or 'none'}"
            else:
                yield f"{name}: {unquote(value)}"


@dataclass(frozen=True)
class _Reply:
    """`content` is None unless it is JSON, and `error` is empty after a success."""

    content: Any
    headers: Mapping[str, str]
    error: str


def address() -> str:
    given = str(ProcessingConfig.getSetting(ADDRESS_SETTING) or "").strip().rstrip("/")
    return given if "://" in given else f"http://{given}"


def stop_if_cancelled(feedback: QgsFeedback | None) -> None:
    """An error, so that no script or model takes a part of a layer for the whole."""
    if feedback is not None and feedback.isCanceled():
        raise QgsProcessingException("Cancelled.")


def calculations(feedback: QgsFeedback | None = None) -> list[Published]:
    request = QNetworkRequest(QUrl(f"{address()}/calculations"))
    if feedback is None:
        request.setTransferTimeout(_LISTING_MILLISECONDS)
    reply = _exchange(request, None, feedback)
    if reply.error or not is_listing(reply.content):
        cause = reply.error or "something else answers there, or an older version"
        raise QgsProcessingException(
            f"The hydrorate service is not running at {address()} ({cause}).\n"
            "Start it in a terminal with: hydrorate serve\n"
            "Its address is in Settings > Options > Processing > Providers > hydrorate."
        )
    return list(reply.content)


def is_listing(listed: Any) -> bool:
    return isinstance(listed, list) and all(
        isinstance(each, dict) and "further_tables" in each for each in listed
    )


def answer(
    published: Published,
    query: Mapping[str, str],
    table: Mapping[str, Any],
    files: Mapping[str, bytes],
    feedback: QgsFeedback,
) -> Answer:
    url = f"{address()}{published['table_path']}?{urlencode({**query, 'format': 'json'})}"
    request = QNetworkRequest(QUrl(url))
    media_type, body = _form({**files, "file": json.dumps(table).encode()})
    request.setRawHeader(b"Content-Type", media_type.encode())
    reply = _exchange(request, body, feedback)
    if not reply.error and isinstance(reply.content, list):
        own = [name for name in reply.headers if name.startswith(_OWN_HEADER)]
        facts = {name.removeprefix(_OWN_HEADER): reply.headers[name] for name in own}
        return Answer(reply.content, facts)
    if isinstance(reply.content, dict) and isinstance(reply.content.get("detail"), list):
        further = {
            it["name"] for each in published["further_tables"] for it in (each, *each["options"])
        }
        causes = (_refusal(it, further) for it in reply.content["detail"])
        raise QgsProcessingException("\n".join(causes))
    raise QgsProcessingException(f"No answer came from {address()}: {reply.error}")


def _form(parts: Mapping[str, bytes]) -> tuple[str, bytes]:
    boundary = uuid.uuid4().hex
    head = '--{0}\r\nContent-Disposition: form-data; name="{1}"; filename="{1}"\r\n\r\n'
    body = b"".join(head.format(boundary, it).encode() + parts[it] + b"\r\n" for it in parts)
    return f"multipart/form-data; boundary={boundary}", body + f"--{boundary}--\r\n".encode()


def _exchange(request: Any, body: bytes | None, feedback: QgsFeedback | None) -> _Reply:
    """Not by QgsBlockingNetworkRequest, which in QGIS 3.22 waits out its timeout if cancelled."""
    request.setAttribute(
        QNetworkRequest.Attribute.CacheLoadControlAttribute,
        QNetworkRequest.CacheLoadControl.AlwaysNetwork,
    )
    network, loop = QgsNetworkAccessManager.instance(), QEventLoop()
    reply = network.get(request) if body is None else network.post(request, body)
    reply.finished.connect(loop.quit)
    if feedback is not None:
        feedback.canceled.connect(reply.abort)
        if feedback.isCanceled():
            reply.abort()
    if not reply.isFinished():
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    reply.deleteLater()
    stop_if_cancelled(feedback)
    try:
        content = json.loads(bytes(reply.readAll()))
    except ValueError:
        content = None
    pairs = ([bytes(it).decode("latin-1") for it in pair] for pair in reply.rawHeaderPairs())
    failed = reply.error() != QNetworkReply.NetworkError.NoError
    return _Reply(content, {k.lower(): v for k, v in pairs}, reply.errorString() if failed else "")


def _refusal(cause: Mapping[str, Any], further: Collection[str]) -> str:
    """The service's words are about files, so this adds the same way on in the dialog.

    `further` are the names of the further tables and of their options.
    """
    name, words = cause["field"], str(cause["msg"])
    if name in further:
        ways = [
            " and ".join(f"{value} in {box}" for box, value in way.items())
            for way in cause["ways_on"]
            if all(box in further for box in way)
        ]
        advice = f"\nIn QGIS, under Advanced Parameters, type {', or '.join(ways)}."
        return words + advice * bool(ways)
    if cause["code"] == "missing_column":
        return f"{words}\nIn QGIS, pick a field or type a value for each input that is lacking."
    steps = []
    if name and any("columns" in way for way in cause["ways_on"]):
        steps.append(f"pick the field for {name}, or type NULL there to use none")
    for box in ("terms", "ignore"):
        steps += [f"type {way[box]} in {box}" for way in cause["ways_on"] if box in way][:1]
    if steps:
        return f"{words}\nIn QGIS, {', or '.join(steps)}."
    if cause["code"] == "unclear_units":
        return f"{words}\nIn QGIS, choose the input's unit, or the system in units."
    return words
