"""Taking the file, and any documents beside it, out of a multipart form."""

from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from hydrorate.errors import Unreadable

_CHUNK = 1024 * 1024
_FILE = "upload"


def unwrap_upload(
    body: Path, content_type: str, documents: Collection[str]
) -> tuple[Path, dict[str, Path]]:
    """The form's one part that is none of `documents`, and those; or `body`, if that is no form.

    An empty part is absent: browsers send one for each file that was not chosen.
    """
    kind, parameters = parse_options_header(content_type)
    boundary = parameters.get(b"boundary")
    if kind.lower() != b"multipart/form-data" or not boundary:
        return body, {}
    with body.open("rb") as form, ExitStack() as files:
        parts = _Parts(body.parent, documents, files)
        try:
            parser = MultipartParser(
                boundary,
                {
                    "on_header_value": parts.add_to_header,
                    "on_header_end": parts.end_header,
                    "on_part_begin": parts.begin,
                    "on_part_data": parts.keep,
                    "on_end": parts.end,
                },
            )
            while chunk := form.read(_CHUNK):
                parser.write(chunk)
        except FormParserError as error:
            raise Unreadable(f"the multipart form is malformed: {error}") from None
    if not parts.ended:
        raise Unreadable("the multipart form is cut short")
    if _FILE not in parts.paths:
        raise Unreadable("the multipart form has no file, or its file is empty")
    return parts.paths.pop(_FILE), parts.paths


class _Parts:
    def __init__(self, folder: Path, documents: Collection[str], files: ExitStack) -> None:
        self.paths: dict[str, Path] = {}
        self.ended = False
        self._folder, self._documents, self._files = folder, documents, files
        self._header, self._name = b"", _FILE
        self._file: BinaryIO | None = None

    def add_to_header(self, data: bytes, start: int, stop: int) -> None:
        self._header += data[start:stop]

    def end_header(self) -> None:
        name = parse_options_header(self._header)[1].get(b"name", b"").decode(errors="replace")
        self._header, self._name = b"", name if name in self._documents else self._name

    def begin(self) -> None:
        self._name, self._file = _FILE, None

    def _open(self, name: str) -> BinaryIO:
        if name in self.paths:
            raise Unreadable(
                "the form has several fields; upload one file, and put options such as units in "
                "the query string"
            )
        self.paths[name] = self._folder / name
        return self._files.enter_context(self.paths[name].open("wb"))

    def keep(self, data: bytes, start: int, stop: int) -> None:
        if start < stop:
            self._file = self._file or self._open(self._name)
            self._file.write(data[start:stop])

    def end(self) -> None:
        self.ended = True
