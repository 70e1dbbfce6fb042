"""A document's own words: where it came from, and labels in place of the API's names."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from importlib.metadata import version

# A user's text in quotes, or else a name that is not being set to a value.
_QUOTED_OR_NAME = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)|\b(\w+_\w+)\b(?!=)""")


def origin(*details: str) -> str:
    today = datetime.now(UTC).date()
    return ", ".join([f"hydrorate {version('hydrorate')}", *details, f"{today} (UTC)"])


class Labels:
    """`own` are for those of `names` that do not read well with spaces for their underscores."""

    def __init__(self, names: Iterable[str], own: Mapping[str, str]) -> None:
        self.terms = {name: name.replace("_", " ") for name in names} | dict(own)

    def of(self, name: str) -> str:
        return self.terms[name][0].upper() + self.terms[name][1:]

    def within(self, text: str) -> str:
        return _QUOTED_OR_NAME.sub(lambda it: self.terms.get(it[1], it[0]), text.replace("`", ""))
