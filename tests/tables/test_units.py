"""A unit is honoured wherever a table shows it, or the table is refused."""

import io

import pytest
import xlsxwriter

from hydrorate.errors import Refused

CAPTURE, DISCHARGE, OPENING = (
    "/curb-inlet/capture",
    "/radial-gate/discharge",
    "/radial-gate/opening",
)
HEADER, CASE = ["SL", "Sx", "n", "Q", "L"], [0.01, 0.02, 0.016, 0.1, 3.048]
GATE = "Y0,YT,opening,B,R,h\n10,6,2,13,13,9\n"


def csv(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def efficiency(answer):
    """By hand: L_T = 0.817 Q^0.42 S_L^0.3 (n S_x)^-0.6 for CASE."""
    full = 0.817 * 0.1**0.42 * 0.01**0.3 * (0.016 * 0.02) ** -0.6
    return pytest.approx(1 - (1 - 3.048 / full) ** 1.8, rel=1e-5)


@pytest.mark.parametrize(
    ("name", "header", "value"),
    [
        *(
            ("inlet_length", it, 10)
            for it in ("L (')", "L'", "Feet", "LENFT", "FT_LENGTH", "LENGTH_FEE")
        ),
        *(("inlet_length", it, 120) for it in ("L (\N{DOUBLE PRIME})", 'L"')),
        *(("inlet_length", it, 3.048) for it in ("Left", "Length in plan", "Owner's length")),
        *(("flow", it, 3.531467) for it in ("cfs", "Qcfs", "Q10cfs", "Q_cfs_10yr", "CFS_10YR")),
        ("flow", "Q10_mgd", 2.282447),
        *(("longitudinal_slope", it, 1) for it in ("PCT_SLOPE", "% grade", "Percent Slope")),
    ],
)
def test_a_unit_anywhere_in_a_header(answer, efficiency, name, header, value):
    at = {"longitudinal_slope": 0, "flow": 3, "inlet_length": 4}[name]
    table = csv([*HEADER[:at], header, *HEADER[at + 1 :]], [*CASE[:at], value, *CASE[at + 1 :]])
    answered = answer(table, "json", path=CAPTURE, units="si", columns=f"{name}:{header}")
    assert answered.column("efficiency") == [efficiency]


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        (csv(["SL (\N{DEGREE SIGN})", *HEADER[1:]], CASE), "deg"),
        (
            csv(["", "", "", "cfs", "ft"], HEADER, CASE),
            r"above the header holds units.*'Q \(cfs\)'",
        ),
        (csv(HEADER, ["", "", "", "MGD", "LF"], CASE), "row 2 holds units"),
        (csv(HEADER, ["grade", "", "", "", ""], ["", "", "", "", "ft"], CASE), "row 3 holds units"),
        (csv(["Main Street: flows in cfs"], HEADER, CASE), "the title says"),
        (csv([*HEADER, "Units"], [*CASE, "si"], [*CASE, "US"]), "'Units' names both"),
        (csv(["", "", "", "", "", "clogging"], [*HEADER, ""], [*CASE, 0.5]), "clogging:column_6"),
    ],
)
def test_signs_of_other_units_or_inputs_are_not_passed_over(answer, table, complaint):
    with pytest.raises(Refused, match=complaint):
        answer(table, path=CAPTURE)


def test_an_answer_fed_back_keeps_its_units(answer):
    flows = answer(GATE, path=DISCHARGE, units="us").content
    with pytest.raises(Refused, match="state units=us"):
        answer(flows, path=OPENING)
    assert answer(flows, "json", path=OPENING, units="us").column("opening_1") == [pytest.approx(2)]
    twice = answer(f"discharge,{GATE}".replace("\n", "\n9,", 1), path=DISCHARGE, units="us").content
    with pytest.raises(Refused, match="'discharge', 'discharg_1' could each be discharge"):
        answer(twice, path=OPENING, units="us")


def test_a_workbooks_number_formats_and_merged_headers(answer, efficiency):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "clogging")
        sheet.write_row("B2", HEADER)
        sheet.write_row("A3", [0.5, *CASE])
        sheet.write("B3", 1, book.add_format({"num_format": '0.0"%"'}))
        sheet.write("F3", 10, book.add_format({"num_format": '0.0" ft"'}))
    (clogged,) = answer(content.getvalue(), "json", path=CAPTURE).column("efficiency")
    assert 2 * clogged == efficiency
