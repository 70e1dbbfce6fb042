"""Taking the file, and any documents beside it, out of a multipart form."""

import os
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header

from hydrorate.errors import Unreadable

_CHUNK = 1024 * 1024
_FORM, _FILE = "multipart/form-data", "upload"


def unwrap_upload(
    body: Path, content_type: str, documents: Collection[str]
) -> tuple[Path, dict[str, Path]]:
    """The form's one part that is none of `documents`, and those; or `body`, if that is no form.

    An empty part is absent: browsers send one for each file that was not chosen.
    """
    kind, parameters = parse_options_header(content_type)
    if kind.lower() != _FORM.encode() or not (boundary := parameters.get(b"boundary")):
        return body, {}
    paths, ended = dict[str, Path](), list[bool]()

    def place_for(part: Field | File) -> Path:
        name = (part.field_name or b"").decode(errors="replace")
        if (name := name if name in documents else _FILE) in paths:
            raise Unreadable(
                "the form has several fields; upload one file, and put options such as units in "
                "the query string"
            )
        return paths.setdefault(name, body.with_name(name))

    def keep_field(field: Field) -> None:
        if field.value:
            place_for(field).write_bytes(field.value)

    def keep_file(file: File) -> None:
        file.close()
        if file.actual_file_name:
            (body.parent / os.fsdecode(file.actual_file_name)).rename(place_for(file))

    on_disk = {
        "UPLOAD_DIR": str(body.parent),
        "MAX_MEMORY_FILE_SIZE": 0,
        "UPLOAD_DELETE_TMP": False,
    }
    try:
        parser = FormParser(
            _FORM, keep_field, keep_file, lambda: ended.append(True), boundary, config=on_disk
        )
        with body.open("rb") as form, closing(parser):
            while chunk := form.read(_CHUNK):
                parser.write(chunk)
    except FormParserError as error:
        raise Unreadable(f"the multipart form is malformed: {error}") from None
    if not ended:
        raise Unreadable("the multipart form is cut short")
    if _FILE not in paths:
        raise Unreadable("the multipart form has no file, or its file is empty")
    return paths.pop(_FILE), paths
