import io
import re
from datetime import UTC, datetime

import numpy as np
import openpyxl
import polars as pl
import pytest

from hydrorate import Refused, radial_gate
from support import as_flags, run_cli

GATE = {"width": 4, "radius": 4, "trunnion_height": 2.7, "gates": 2}
REQUEST = {**GATE, "opening": "0.5:2.5:1", "upstream_depth": "2,3", "tailwater_depth": 1.5}


def discharge(opening, upstream, tailwater=1.5, **changes):
    case = {"opening": opening, "upstream_depth": upstream, "tailwater_depth": tailwater}
    return radial_gate.discharge(**GATE | changes, **case).discharge


def test_rows_are_discharges_of_every_combination(client):
    rows = client.post("/radial-gate/rating", json=REQUEST | {"opening": [0.5, 1.5, 2.5]}).json()
    assert rows == client.get("/radial-gate/rating", params=REQUEST).json()
    assert [(row["upstream_depth"], row["opening"]) for row in rows] == [
        (depth, opening) for depth in (2, 3) for opening in (0.5, 1.5, 2.5)
    ]
    assert rows[4]["discharge"] == pytest.approx(discharge(1.5, 3))
    assert (rows[2]["status"], rows[2]["regime"]) == ("extrapolated", "weir")


def test_the_grid_is_the_same_in_csv_xlsx_and_the_cli(client):
    text = client.get("/radial-gate/rating", params=REQUEST | {"format": "csv"}).content
    assert run_cli("radial-gate", "rating", *as_flags(REQUEST)).stdout == text
    grid = pl.read_csv(text)
    assert grid["1.5"].to_list() == pytest.approx([discharge(1.5, 2), discharge(1.5, 3)], rel=1e-4)
    assert grid["2.5"][0] == pytest.approx(discharge(2.5, 2), rel=1e-4)
    assert "the gate is clear of the water" in grid["message"][0].partition("at 2.5:")[2]
    book = client.get("/radial-gate/rating", params=REQUEST | {"format": "xlsx"}).content
    header, *rows = openpyxl.load_workbook(io.BytesIO(book)).active.values
    assert list(header) == grid.columns
    assert [row[:5] for row in rows] == [row[:5] for row in grid.rows()]


def test_hec_ras_curves_are_for_one_gate_by_opening_and_elevation():
    request = {**REQUEST, "opening": [0.5, 1], "sill_elevation": 100, "layout": "hec-ras"}
    table = radial_gate.rating(**request)
    assert table.columns[1:3] == ["102", "103"]
    assert table.row(1)[:3] == pytest.approx(
        (1, discharge(1, 2, gates=1), discharge(1, 3, gates=1)), rel=1e-4
    )
    with pytest.raises(Refused, match=r"every cell.*opening 7 and elevation 102"):
        radial_gate.rating(**request | {"opening": [0.5, 7]})


def test_hec_ras_curves_run_from_a_dry_canal_to_gates_clear_of_the_water():
    water = {"sill_elevation": 100, "upstream_level": "100:104:0.5", "regime": "free"}
    table = radial_gate.rating(**GATE, **water, opening="0:5:1", canal_width=20, layout="hec-ras")
    assert table["100"].to_list() == [0] * 6
    both = [discharge(opening, 2, 0, canal_width=20) for opening in range(6)]
    assert (2 * table["102"]).to_list() == pytest.approx(both, rel=1e-4)


def test_unequal_gates_are_rated_by_water_level():
    request = {**GATE, "openings": [0.5, 1], "upstream_depth": [2, 3], "tailwater_depth": 1.5}
    expected = radial_gate.discharge(**request).discharge
    assert radial_gate.rating(**request)["discharge"].to_list() == pytest.approx(expected)
    with pytest.raises(Refused, match="use layout=rows"):
        radial_gate.rating(**request, layout="grid")


def test_openings_default_to_round_steps_in_the_water():
    table = radial_gate.rating(**GATE, upstream_depth=np.array([3.0]), regime="free")
    assert table["opening"].to_list() == pytest.approx(np.arange(13) * 0.2)
    assert "error" not in table["status"].to_list()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"opening": "1:2:0"}, "START:STOP:STEP"),
        ({"opening": "0:1e9:0.001"}, "500 steps"),
        ({"opening": "0:2:0.005", "upstream_depth": "2:4:0.005"}, "the limit is 100,000"),
        ({"layout": "hec-ras"}, "sill_elevation"),
        ({"layout": "hec-ras", "sill_elevation": 100, "gates": 2.5}, "whole number"),
        ({"layout": "hec-ras", "sill_elevation": 100, "gates": 0}, "whole number"),
        ({"opening": [1, 1 + 1e-14], "layout": "grid"}, "too close"),
        ({"width": -4}, "negative"),
        ({"discharge": [5]}, "not both"),
        ({"gate_name": "x" * 101}, "at most 100 characters"),
        ({"gate_name": "two\nlines"}, "one line"),
        ({"gate_name": "A", "layout": "rows", "format": "xlsx"}, "heads a card"),
    ],
)
def test_a_bad_request_names_its_cause(client, change, cause):
    response = client.post("/radial-gate/rating", json=REQUEST | change)
    assert response.status_code == 422
    assert cause in response.json()["detail"][0]["msg"]


# 200 m3/s is far over critical flow through 8 m at a depth of 3 m, which is 71.
WANTED = {**GATE, "discharge": "0,10,200", "upstream_depth": "2,3", "tailwater_depth": 1.5}


def opened(content):
    return openpyxl.load_workbook(io.BytesIO(content))


def workbook(**request):
    return opened(radial_gate.rating(**request, format="xlsx"))


def text_of(sheet):
    return "\n".join(str(cell) for row in sheet.values for cell in row if cell is not None)


def body_of(sheet):
    return [row for row in sheet.rows if isinstance(row[0].value, int | float)]


@pytest.mark.parametrize("more", [{}, {"units": "us"}, {"openings": [0.1], "canal_width": 20}])
def test_each_wanted_flow_gets_the_answer_of_opening(more):
    rows = radial_gate.rating(**WANTED | more | {"discharge": [10, 12]})
    each = radial_gate.opening(
        **WANTED | more | {"discharge": [10, 12, 10, 12], "upstream_depth": [2, 2, 3, 3]}
    )
    assert rows["opening"].to_list() == pytest.approx(each.opening, rel=1e-12)
    assert rows["message"].to_list() == list(each.message)


def test_a_flow_that_cannot_pass_is_empty_with_its_reason_at_every_door(client):
    text = client.get("/radial-gate/rating", params=WANTED | {"format": "csv"}).content
    assert run_cli("radial-gate", "rating", *as_flags(WANTED)).stdout == text
    grid = pl.read_csv(text)
    assert grid.columns[1].endswith("opening (m) at discharge (m3/s)")
    assert radial_gate.rating(**WANTED, layout="grid").rows() == grid.rows()
    assert discharge(grid["10"][1], 3) == pytest.approx(10, rel=1e-4)
    assert (grid["0"].to_list(), grid["200"].to_list()) == ([0, 0], [None, None])
    assert "passes at most" in grid["message"][0].partition("at 200:")[2]
    last = client.get("/radial-gate/rating", params=WANTED).json()[-1]
    assert (last["discharge"], last["opening"], last["codes"]) == (200, None, "no_solution")
    with pytest.raises(Refused, match="flows by opening"):
        radial_gate.rating(**WANTED, layout="hec-ras")


@pytest.mark.parametrize("name", ["=1+1", "<r>Check & 7</r>", "Wehr Süd".ljust(100, "x")])
def test_the_card_names_the_gate_in_text_at_every_door(client, name):
    request = WANTED | {"gate_name": name, "format": "xlsx"}
    days = [datetime.now(UTC).date()]
    books = [
        client.post("/radial-gate/rating", json=request).content,
        run_cli("radial-gate", "rating", *as_flags(request)).stdout,
        radial_gate.rating(**request),
    ]
    days.append(datetime.now(UTC).date())
    for book in map(opened, books):
        card = book.active
        assert (book.sheetnames, card.title) == (["Results", "Card"], "Card")
        assert (card["A1"].value, card["A1"].data_type) == (name, "s")
        for words in ("Gates: 2", "Width of each: 4 m", "Radius: 4 m", "Trunnion height: 2.7 m"):
            assert words in card["A2"].value
        assert any(f"model physics, {day}" in card["A3"].value for day in days)
        row = body_of(card)[1]
        assert discharge(row[3].value, 3) == pytest.approx(10)
        assert f"{row[4].value}  Empty: no opening passes" in text_of(card)


def test_the_card_marks_just_the_extrapolated_cells_and_repeats_its_headings():
    card = workbook(**REQUEST)["Card"]
    cells = [cell for row in body_of(card) for cell in row[2:5]]
    rows = radial_gate.rating(**REQUEST)
    assert [cell.value for cell in cells] == pytest.approx(rows["discharge"].to_list())
    assert set(rows["status"]) == {"ok", "extrapolated"}
    assert ["*" in cell.number_format for cell in cells] == list(rows["status"] == "extrapolated")
    mark = cells[2].number_format.split('"')[1].strip()
    assert f"{mark}  Extrapolated: the gate is clear of the water" in text_of(card)
    assert text_of(card).count("canal width is assumed") == 1
    assert "from the gate's size alone, with no flow measured" in card["A3"].value
    for model, words in (("mars", "a laboratory gate"), ("gp", "computed flows")):
        assert words in workbook(**REQUEST, model=model, extrapolate=True)["Card"]["A3"].value
    assert card.print_title_rows == f"$1:${cells[0].row - 1}"
    assert card.sheet_properties.pageSetUpPr.fitToPage
    assert card.page_setup.fitToHeight == 0


@pytest.mark.parametrize(("count", "cards"), [(15, ["Card"]), (16, ["Card", "Card 2"])])
def test_a_wide_card_goes_on_to_another_sheet(count, cards):
    openings = [at / 10 for at in range(1, count + 1)]
    book = workbook(**REQUEST | {"opening": openings, "upstream_depth": 3})
    assert book.sheetnames[1:] == cards
    flows = [it.value for name in cards for it in body_of(book[name])[0][2:] if it.value]
    assert flows == pytest.approx(discharge(openings, 3))


def test_a_cards_notes_are_in_plain_words_and_a_letter_has_one_meaning():
    book = workbook(**GATE, opening="0:3:0.125", upstream_depth="1.5:4:0.5", tailwater_depth=2.2)
    notes = [
        set(re.findall(r"(?m)^[*(]([a-z])\)?  (.*)", text_of(it))) for it in book.worksheets[1:]
    ]
    assert notes[0] != notes[1]
    assert len(dict(notes[0] | notes[1])) == len(notes[0] | notes[1])
    assert any("opening over upstream depth" in text for _, text in notes[0])
    assert not any("_" in text_of(it) for it in book.worksheets[1:])


def test_only_a_grid_of_up_to_10_000_cells_has_a_card():
    request = REQUEST | {"opening": "0.02:1:0.02"}
    assert "Card" in workbook(**request | {"upstream_depth": "2.01:4:0.01"})
    assert workbook(**request | {"upstream_depth": "2:4:0.01"}).sheetnames == ["Results"]
    assert workbook(**REQUEST, layout="rows").sheetnames == ["Results"]


def test_the_card_says_how_unequal_gates_are_set():
    water = {"openings": [0.5, 1], "upstream_depth": [2, 3], "regime": "free", "units": "us"}
    card = workbook(**GATE, **water)["Card"]
    assert "Openings: 0.5, 1 ft" in card["A2"].value
    assert "Flow taken as free" in card["A2"].value
    flows = radial_gate.discharge(**GATE, **water).discharge
    assert [row[1].value for row in body_of(card)] == pytest.approx(flows)
    held = workbook(**WANTED, openings=[0.1])["Card"]["A2"].value
    assert "Gates that move: 2" in held
    assert "Other gates held at: 0.1 m" in held


def test_hec_ras_curves_from_a_dry_canal_reach_the_highest_water(client):
    query = "width=4&radius=4&trunnion_height=2.7&sill_elevation=100&upstream_level=100:103:1"
    answer = client.get(f"/radial-gate/rating?{query}&regime=free&layout=hec-ras&format=csv")
    last = answer.raise_for_status().text.splitlines()[-1].split(",")
    assert (float(last[0]), float(last[1])) == (2.4, 0)
