"""The headers that our answers carry."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from hydrorate.engine.jobs import Account

# Enough to recognise a column, and short enough for a proxy's buffer of headers.
_LONGEST_COLUMN, _LONGEST_LIST = 120, 1000

DIGEST_HEADER = "X-Hydrorate-Digest"
STATUS_HEADER = "X-Hydrorate-Status"
COLUMNS_HEADER = "X-Hydrorate-Columns"
UNREAD_HEADER = "X-Hydrorate-Unread"
DEFAULTS_HEADER = "X-Hydrorate-Defaults"
ACCOUNT_HEADERS = (COLUMNS_HEADER, UNREAD_HEADER, DEFAULTS_HEADER)
FAILING_HEADER = "X-Hydrorate-Failing"
HEADERS = {
    DIGEST_HEADER: "SHA-256 of the model's manifest, which holds the checksums of its files",
    STATUS_HEADER: "The answer's `status`",
    COLUMNS_HEADER: "Which column fed which input, as `input:column` pairs, percent-encoded",
    UNREAD_HEADER: "The columns that fed no input, percent-encoded; a long list ends in `...`",
    DEFAULTS_HEADER: "The inputs that took their defaults",
    FAILING_HEADER: "Rows that fail a check of design, as `result:count` pairs; absent if none do",
}


def account_headers(account: Account) -> dict[str, str]:
    def encoded(column: str) -> str:
        return re.sub("%.?$", "", quote(column, safe="", errors="replace")[:_LONGEST_COLUMN])

    read = ",".join(f"{name}:{encoded(column)}" for name, column in account.read.items())
    unread = ",".join(map(encoded, account.unread))
    if len(unread) > _LONGEST_LIST:
        unread = f"{unread[:_LONGEST_LIST].rpartition(',')[0]},..."
    return dict(zip(ACCOUNT_HEADERS, (read, unread, ",".join(account.defaults)), strict=True))


def count_headers(things: str, counts: Mapping[str, int]) -> dict[str, str]:
    return {_count_header(things, kind): str(count) for kind, count in counts.items()}


def failing_header(counts: Mapping[str, int]) -> dict[str, str]:
    pairs = ",".join(f"{name}:{count}" for name, count in counts.items())
    return {FAILING_HEADER: pairs} if pairs else {}


def describe_counts(things: str, kinds: tuple[str, ...]) -> dict[str, str]:
    return {_count_header(things, kind): f"{things} counted as `{kind}`" for kind in kinds}


def describe_headers(*names: str) -> dict[str, str]:
    return {name: HEADERS[name] for name in names}


def figure_header(name: str) -> str:
    return f"X-Hydrorate-{name.title().replace('_', '-')}"


def _count_header(things: str, kind: str) -> str:
    return f"X-Hydrorate-{things}-{kind.title()}"
