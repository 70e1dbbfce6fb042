"""Browsers send an empty part for each file that was not chosen."""

import pytest

from support import ROOT

PATH = "/curb-inlet/length/batch/file"
TABLE = ("inlets.csv", (ROOT / "docs/examples/inlets.csv").read_bytes())


@pytest.mark.parametrize("filename", [None, "", "empty.csv"])
@pytest.mark.parametrize("name", ["idf", "file"])
def test_an_empty_part_is_absent(client, name, filename):
    alone, empty = client.post(PATH, files={"file": TABLE}), (name, (filename, b""))
    for parts in ([empty, ("file", TABLE)], [("file", TABLE), empty]):
        answer = client.post(PATH, files=parts)
        assert (answer.status_code, answer.content) == (200, alone.content)


@pytest.mark.parametrize(
    ("parts", "words"),
    [({"file": ("a.csv", b"")}, "is empty"), ({"file": TABLE, "units": (None, b"u")}, "several")],
)
def test_a_form_needs_one_file(client, parts, words):
    answer = client.post(PATH, files=parts)
    assert answer.status_code == 422
    assert words in answer.text
