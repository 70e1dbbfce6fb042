"""Taking the one file out of a multipart form."""

from pathlib import Path

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from hydrorate.errors import Unreadable

_CHUNK = 1024 * 1024


def unwrap_upload(body: Path, content_type: str, target: Path) -> Path:
    """`target`, filled with the form's only part; or `body`, if that is no form."""
    kind, parameters = parse_options_header(content_type)
    boundary = parameters.get(b"boundary")
    if kind.lower() != b"multipart/form-data" or not boundary:
        return body
    parts, ended = 0, False

    def begin() -> None:
        nonlocal parts
        parts += 1
        if parts > 1:
            raise Unreadable(
                "the form has several fields; upload one file, and put options such as units in "
                "the query string"
            )

    def end() -> None:
        nonlocal ended
        ended = True

    with body.open("rb") as form, target.open("wb") as file:

        def keep(data: bytes, start: int, stop: int) -> None:
            file.write(data[start:stop])

        try:
            parser = MultipartParser(
                boundary, {"on_part_begin": begin, "on_part_data": keep, "on_end": end}
            )
            while chunk := form.read(_CHUNK):
                parser.write(chunk)
        except FormParserError as error:
            raise Unreadable(f"the multipart form is malformed: {error}") from None
    if not ended:
        raise Unreadable("the multipart form is cut short")
    return target
