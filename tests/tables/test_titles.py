"""A title or note that names units is never contradicted."""

import io

import pytest
import xlsxwriter

from hydrorate.errors import Refused

GATE = [["Y0", "YT", "W", "B", "R", "h"], [10, 6, 2, 13, 13, 9]]
STREET = [["SL", "Sx", "n", "Q", "L"], [0.01, 0.02, 0.016, 0.1, 3]]


def as_csv(rows):
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def as_xlsx(rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return content.getvalue()


def above(title, rows):
    return [["Project 12"], title.split("|"), [], *rows]


def below(title, rows):
    return [*rows, [], title.split("|")]


@pytest.fixture(params=[(as_csv, above), (as_xlsx, above), (as_csv, below)])
def titled(request, answer):
    saved, placed = request.param

    def run(title, rows, units=None, **more):
        path = "/radial-gate/discharge" if rows is GATE else "/curb-inlet/capture"
        table = saved(placed(title, rows) if title else rows)
        return answer(table, "json", path=path, units=units, **more).json[:1]

    return run


@pytest.mark.parametrize(
    "title",
    [
        "All dimensions in feet",
        "ALL DIMENSIONS ARE IN FT.",
        "Units:|feet",
        "Gate schedule (ft)",
        "Elevations in US survey feet",
        "English units",
        "U.S. Customary",
        "Units: Imperial",
        "Flows in cubic feet per second",
        "Areas in acres",
        "The 10' gates",
        "All dimensions on this drawing are in feet",
        "Lengths, diameters and offsets in feet",
        "Lateral 7, in feet",
        "Table 3 (ft.)",
        "Openings in feet",
        "Y0 in feet",
    ],
)
def test_a_us_title_is_answered_only_in_us_units(titled, title):
    for units in (None, "si"):
        with pytest.raises(Refused) as raised:
            titled(title, GATE, units)
        assert raised.value.ways_on == [{"units": "us"}]
        assert title.split("|")[-1] in str(raised.value)
    assert titled(title, GATE, "us") == titled("", GATE, "us")


@pytest.mark.parametrize(
    "title",
    ["Dimensions in metres", "SI units", "Metric", "Metric gate log", "Q in m³/s", "Gates [m]"],
)
def test_a_metric_title_is_answered_only_in_si(titled, title):
    with pytest.raises(Refused, match="state units=si"):
        titled(title, GATE, "us")
    assert titled(title, GATE) == titled("", GATE)


@pytest.mark.parametrize("units", ["si", "us"])
@pytest.mark.parametrize(
    "title",
    [
        "Dimensions in inches",
        "All dimensions in mm",
        "Lengths in millimetres",
        "Flows in L/s",
        "Slopes in percent",
        "Dimensions in feet and inches",
        "Pipe and inlet lengths in inches",
        "Pipe diameters in feet, L in inches",
        "Lengths in metres, flows in cfs",
        "Q = L/s",
        "pipe diameters in inches",
        "From feet to metres",
        "Q as gpd",
    ],
)
def test_a_title_in_units_of_neither_system_needs_them_in_the_headers(titled, title, units):
    with pytest.raises(Refused, match="put each column's unit in its header"):
        titled(title, STREET, units)
    headed = [["SL (m/m)", "Sx (m/m)", "n", "Q (m3/s)", "L (m)"], STREET[1]]
    assert titled(title, headed, units) == titled("", headed, units)


@pytest.mark.parametrize(
    ("title", "same"),
    [
        ("Q = L/s", [["SL", "Sx", "n", "Q (L/s)", "L (m)"]]),
        ("Slopes in %", [["SL (%)", "Sx (%)", "n", "Q (m3/s)", "L (m)"]]),
        ("Flows in cfs, lengths in inches", [["SL", "Sx", "n", "Q (cfs)", "L (in)"]]),
        ("ft and in", [["SL", "Sx", "n", "Q (cfs)", f"L ({it})"] for it in ("ft", "in")]),
        ("Q as gpd", []),
    ],
)
def test_only_the_units_that_it_names_are_offered(titled, title, same):
    with pytest.raises(Refused) as raised:
        titled(title, STREET)
    for way, header in zip(raised.value.ways_on, same, strict=True):
        (offered,), (headed,) = titled(title, STREET, **way), titled("", [header, STREET[1]], "si")
        assert offered["efficiency"] == pytest.approx(headed["efficiency"])


@pytest.mark.parametrize(
    "title",
    [
        "Inlets in Main Street, Basin M north, 10 a.m.",
        "Left bank, US 183, English Bay",
        "Slopes in m/m",
        "1% AEP storm (draft)",
    ],
)
def test_names_are_no_units(titled, title):
    assert titled(title, STREET) == titled("", STREET)


def test_an_earlier_answer_in_the_wrong_units_does_not_outvote_the_title(answer):
    wrong = answer(as_csv(GATE), path="/radial-gate/discharge").content
    with pytest.raises(Refused, match="the title says"):
        answer(b"All dimensions in feet\n" + wrong, path="/radial-gate/discharge")
