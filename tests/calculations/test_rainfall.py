import io
import json
import random

import pytest
import xlsxwriter

from hydrorate import Refused, curb_inlet
from hydrorate.errors import TooLarge

INLET = {
    "id": ["a"],
    "bypass_to": [None],
    "longitudinal_slope": 0.02,
    "cross_slope": 0.02,
    "manning_n": 0.016,
    "inlet_length": 3.0,
    "area": 0.1,
    "runoff_coefficient": 0.9,
}
MINUTES = {"5-min": 5, "10-min": 10, "60-min": 60, "2-hr": 120, "2-day": 2880}
# Made up, in mm/h, for 2 and 10 years.
RAIN = {5: (90, 120), 10: (72, 96), 60: (30, 42), 120: (18, 27), 2880: (1.5, 2)}


def intensity(minutes, **given):
    """In mm/h, from the runoff of 0.1 ha."""
    return curb_inlet.route(**INLET, inlet_time=minutes, **given).own_flow[0] * 360 / 0.09


def refusal(minutes=5, **given):
    with pytest.raises(Refused) as refused:
        answer = curb_inlet.route(**INLET, inlet_time=minutes, **given)
        raise Refused(answer.message[0], None, answer.codes[0])
    return refused.value


def atlas(unit, kind, header="ARI (years):, 2,10", bounds=False):
    """Laid out as NOAA's export is."""
    size = 25.4 if unit.startswith("inches") else 1

    def block(title, factor):
        rows = [
            f"{name}:, "
            + ",".join(
                f"{it * factor / size * (minutes / 60 if kind == 'depth' else 1):.6f}"
                for it in RAIN[minutes]
            )
            for name, minutes in MINUTES.items()
        ]
        return ["", title, f"by duration for {header}", *rows]

    lines = [
        f"Point precipitation frequency estimates ({unit})",
        f"Data type: Precipitation {kind}",
        "Location name (ESRI Maps): Somewhere, State, USA",
        "Elevation (USGS): 52 ft",
        *block("PRECIPITATION FREQUENCY ESTIMATES", 1),
        *(block("AT UPPER BOUND OF 90% CONFIDENCE INTERVAL", 1.2) if bounds else ()),
    ]
    return "\r\n".join([*lines, "", "Date/time (GMT):  Mon Jan  4 10:00:00 2027", ""])


def bureau(what, first, second):
    """Laid out as the Australian Bureau of Meteorology's export is."""
    return (
        f"Made up\n\nIFD Design Rainfall {what}\nIssued:,4 January 2027\nLocation Label:,\n"
        "Requested coordinate:,Latitude,-33.5,Longitude,151\n\n"
        ",,Annual Exceedance Probability (AEP)\nDuration,Duration in min,63.2%,50%,10%\n"
        f"5 min,5,{first}\n10 min,10,{second}\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        atlas("inches", "depth"),
        atlas("millimeters", "depth", bounds=True),
        atlas("inches/hour", "intensity"),
        atlas("millimeters/hour", "intensity"),
        atlas("inches", "depth", header="AEP:, '1/2,'1/10"),
        bureau("Depth (mm)", "7,7.5,10", "11,12,16"),
        bureau("Intensity (mm/h)", "84,90,120", "66,72,96"),
        "Town rainfall, mm/h\n\nminutes;2;10\n5;90,0;120,0\n\n10;72;96\n",
        "mm/h\n1E+01,2-yr,Duration (min)\n1.2E+02,90,5\n96,72,10\n",
        "Rain (mm/h)\nminutes\t2\t10\n10\t72\t96\n5\t90\t120\n",
        "Rain (mm/h)\nDuration (s),2,10\n300,90,120\n600,72,96\n",
        "Town,Tc (min),2 yr,10 yr,Unit\nA,5,90,120,mm/h\nA,10,72,96,mm/h\n",
        "t,2,10\n5m,90 mm/h,120 mm/h\n10m,72 mm/h,96 mm/h\n",
        "Duration (min),2,10\n5,9,12\n10,7.2,9.6\nIntensities in cm/h\n",
        "minutes,2 (mm/min),10 (mm/min)\n5,1.5,2\n10,1.2,1.6\n",
        f"Intensity (l s-1 ha-1)\nminutes,2,10\n5,250,{120 / 0.36}\n10,200,{96 / 0.36}\n",
        "Rainfall depth (mm)\nReturn period (years),5 min,10 min\n2,7.5,12\n10,10,16\n",
        *(
            f"{top}\n{5 / 60},90,120\n{10 / 60},72,96\n"
            for top in (
                "Bound Brook (mm/h)\nDuration (hrs),50% AEP,10%",
                "mm/h\nDuration_hr,2,10",
                "mm/h\nDuration in hr,T=2,ARI 10",
                "Duration (h),Intensity (mm/h),\n,2,10",
            )
        ),
        *(
            f"{top}\n5,90,120\n10,72,96\n"
            for top in (
                "Intensity (mm hr⁻¹)\nminutes,1 in 2,1 in 10",
                "24 hour storm's rain (mm/h),2024\nminutes,1:2,1:10",
                "Duration,2,10\n(min),mm/h,mm/h",
            )
        ),
        f"Duration,2-yr,10-yr\n(hr),(mm),(mm)\n{5 / 60},7.5,10\n{10 / 60},12,16\n",
        f"Rainfall (in)\nminutes,2,10\n5,{7.5 / 25.4},{10 / 25.4}\n10,{12 / 25.4},{16 / 25.4}\n",
    ],
)
def test_every_form_of_a_file_gives_the_same_rain(text):
    assert intensity(5, idf=text, return_period=10) == pytest.approx(120, 1e-5)
    assert intensity(10, idf=text, return_period=2) == pytest.approx(72, 1e-5)


@pytest.mark.parametrize(
    ("heading", "years"),
    [
        *((it, 0.5) for it in ("6-month", "2EY", "0,5 yr")),
        *((it, 10_000) for it in ("1 in 10,000", "1 in 10 000", "10,000-yr")),
        ("63.2%", 1),
    ],
)
def test_the_years_of_a_heading(heading, years):
    text = f"mm/h\nminutes;{heading}\n5;50\n10;40\n"
    assert intensity(5, idf=text, return_period=years) == pytest.approx(50)


def test_beside_half_an_exceedance_a_year_the_even_chance_is_not_the_two_year_storm():
    text = "Intensity (mm/h)\nDuration in min,63.2%,50%,0.5EY\n5,70,80,90\n10,56,64,72\n"
    # -1 / ln(1 - 0.5) = 1.44
    found = [intensity(5, idf=text, return_period=it) for it in (1, 1.44, 2)]
    assert found == pytest.approx([70, 80, 90])


# Too heavy for its durations to be hours.
ROWS = "5,120\n10,96\n60,55\n"
TWO = "5,90,120\n10,72,96\n"


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        (f"minutes,10\n{ROWS}", ["values(mm/h):*"]),
        (f"minutes,Intensidad 10 (mm/hora)\n{ROWS}", ["10:Intensidad 10 (mm/hora),values(mm/h):*"]),
        (f"Intensity (mm)\nminutes,10\n{ROWS}", ["values(mm/h):*"]),
        (f"minutes,10\n{ROWS}Divide by 25.4 for in/h from mm/h\n", ["values(mm/h):*"]),
        (f"mm/h\nDuration,10\n{ROWS}", ["duration(min):Duration"]),
        (f"Lag time hours\nDuration,10 (mm/h)\n{ROWS}", ["duration(min):Duration"]),
        (f"mm/h\nDurée (mn),10\n{ROWS}", ["duration(min):Durée (mn)"]),
        (f"Tc,I10\n{ROWS}", ["duration(min):Tc,10:I10,values(mm/h):*"]),
        (f"AEP in %, mm/h\nminutes,50,10\n{TWO}", ["50%:50,10%:10"]),
        (f"mm/h\nminutes,50,10\n{TWO}", ["50%:50,10%:10"]),
        (f"mm/h\nminutes,Chance,\n,20,10\n{TWO}", ["20%:20,10%:10"]),
    ],
)
def test_what_is_not_stated_is_asked_and_settled_in_one_step(text, ways):
    offered = refusal(idf=text, return_period=10).ways_on
    assert offered == [{"idf_columns": it} for it in ways]
    assert intensity(5, idf=text, return_period=10, **offered[0]) == pytest.approx(120)


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("No,Tc (min),10-yr (mm/h)\n1,5,120\n2,10,96\n", ["No"]),
        (",Tc (min),10-yr (mm/h)\n0,5,120\n1,10,96\n", ["column 1"]),
        (f"mm/h\nminutes,10-yr lower,10-yr\n{TWO}", ["10-yr lower"]),
        ("mm/h\nminutes,2,10\n5,,120\n10,72,96\n", ["2"]),
        ("minutes,10 (mm),10 (mm/h)\n5,10,120\n10,16,96\n", ["10 (mm/h)", "10 (mm)"]),
    ],
)
def test_every_column_of_numbers_is_used_or_set_aside(text, ignored):
    offered = refusal(idf=text, return_period=10).ways_on
    assert offered == [{"idf_ignore": it} for it in ignored]
    for way in offered:
        assert intensity(5, idf=text, return_period=10, **way) == pytest.approx(120)


@pytest.mark.parametrize(
    ("text", "note", "ways"),
    [
        ("minutes,10 (mm/h)\n5,6\n10,5\n{}\n", "All are in/hr here", ["values(in/h):*"]),
        ("{}\nminutes,10 (mm/h)\n" + ROWS, "Inches per hour", []),
        ("{}\nminutes,10 (mm/h)\n1,50\n2,30\n", "Durations in hours", ["duration(hr):minutes"]),
        ("{}\nDuration,10 (mm/h)\n1,50\n2,30\n", "Durations in hours", ["duration(hr):Duration"]),
    ],
)
def test_a_note_that_names_another_unit_is_quoted_and_never_gone_against(text, note, ways):
    refused = refusal(idf=text.format(note))
    assert (refused.code, note in str(refused)) == ("unclear_units", True)
    assert refused.ways_on == [{"idf_columns": it} for it in ways]


def test_an_unknown_unit_in_a_header_does_not_fall_back_to_the_title():
    refused = refusal(idf=f"Rain (mm/h)\nminutes,rain (dm/h)\n{ROWS}")
    assert (refused.code, refused.ways_on) == ("unclear_units", [])


# By hand: the limits are 422 mm in an hour and 0.3% of that. Rounding may seem to lower a depth
# by 10%, and past a day to halve it, or to lift an intensity by 10%.
@pytest.mark.parametrize(
    ("inside", "outside"),
    [
        ("60,421\n120,220", "60,423\n120,220"),
        ("60,1.3\n120,0.7", "60,1.2\n120,0.7"),
        ("60,40\n120,18.1", "60,40\n120,17.9"),
        ("60,40\n120,40", "60,40\n120,40.1"),
        ("60,40\n1440,4\n2880,1.01", "60,40\n1440,4\n2880,0.99"),
        ("60,40\n1440,4\n2880,4.3", "60,40\n1440,4\n2880,4.5"),
        ("1,90\n60,40", "0.9,90\n60,40"),
    ],
)
def test_a_table_must_behave_like_rainfall(inside, outside):
    assert intensity(60, idf=f"minutes,mm/h\n{inside}") > 0
    assert refusal(60, idf=f"minutes,mm/h\n{outside}").code == "impossible"


def test_every_way_on_from_a_shuffled_header_is_read():
    chance, ways = random.Random(20), 0
    for _ in range(40):
        title = chance.choice(["", "mm/h", "Depth (in)", "AEP", "hours"])
        header = [chance.choice(["t", "minutes", "", "Duration"])]
        header += chance.choices(
            ["2", "10", "50", "I10", "", "10 (mm/h)", "x (y)", "1%", "I0"], k=2
        )
        text = f"{title}\n{','.join(header)}\n{TWO}"
        refused = refusal(idf=text, return_period=3)
        for way in refused.ways_on if refused.field == "idf" else ():
            assert refusal(idf=text, return_period=3, **way).field == "return_period"
            ways += 1
    assert ways > 20


def test_rainfall_in_a_workbook_through_two_doors(tmp_path, client):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        percent = book.add_format({"num_format": "0%"})
        for name, factor in (("Now", 1), ("Future", 1.2)):
            sheet = book.add_worksheet(name)
            sheet.write_row("B2", ["Intensity by AEP (mm/h)"])
            sheet.write_row("B4", ["Duration (min)", 0.5, 0.1], percent)
            sheet.write_row("B5", [5, 90 * factor, 120 * factor])
            sheet.write_row("B6", [10, 72 * factor, 96 * factor])
    (file := tmp_path / "rain.xlsx").write_bytes(content.getvalue())
    assert refusal(idf=file).ways_on == [{"idf_sheet": "Now"}, {"idf_sheet": "Future"}]
    told = {"idf_sheet": "Future", "idf_header_row": 4, "return_period": 10}
    told |= refusal(idf=file, **told).ways_on[0]
    assert intensity(5, idf=file, **told) == pytest.approx(144)
    parts = {"file": json.dumps([INLET | {"id": "a", "bypass_to": None}]), "idf": file.read_bytes()}
    (row,) = client.post("/curb-inlet/route/file", params=told, files=parts).json()
    assert row["own_flow"] == pytest.approx(144 * 0.09 / 360)


def test_the_check_storms_file_is_told_by_options_of_its_own():
    storms = {"rainfall_intensity": 60, "check_idf": f"minutes,rain\n{ROWS}"}
    (way,) = refusal(**storms).ways_on
    assert way == {"check_idf_columns": "values(mm/h):*"}
    assert curb_inlet.route(**INLET, **storms, **way).chk_flow[0] == pytest.approx(0.03)


def test_the_service_opens_no_path(tmp_path, client):
    (file := tmp_path / "rain.csv").write_text(f"minutes,mm/h\n{ROWS}")
    row = INLET | {"id": "a", "bypass_to": None}
    answer = client.post("/curb-inlet/route", params={"idf": str(file)}, json=[row])
    assert answer.json()["detail"][0]["code"] == "invalid"


def test_the_most_rows():
    rows = [f"{minutes},{400 / minutes**0.7}" for minutes in range(1, 2002)]
    assert intensity(5, idf="\n".join(["minutes,mm/h", *rows[:-1]])) == pytest.approx(400 / 5**0.7)
    with pytest.raises(TooLarge):
        intensity(5, idf="\n".join(["minutes,mm/h", *rows]))


def test_a_files_own_unit_holds_in_either_system():
    us = INLET | {"inlet_length": 10, "area": 1, "runoff_coefficient": 1}
    found = curb_inlet.route(**us, idf=atlas("millimeters", "depth"), return_period=10, units="us")
    assert found.own_flow[0] == pytest.approx(120 / 25.4 * 43560 / 43200, 1e-5)


def test_a_table_is_straight_on_logarithmic_axes():
    assert intensity(10, idf="5:160,20:40") == pytest.approx(80)


@pytest.mark.parametrize(
    "text",
    ["a=900,b=6,c=0.5", "900, 6, 0.5", "A=900; B=6; C=.5", "B=900,D=6,E=0.5", "e=.5 b=900 d=6"],
)
def test_the_formula(text):
    assert intensity(30, idf=text) == pytest.approx(150)


@pytest.mark.parametrize(("inside", "outside"), [(10, 9.9), (20, 20.1)])
def test_a_table_is_never_extended_silently(inside, outside):
    idf = "10:100,20:50"
    assert curb_inlet.route(**INLET, inlet_time=inside, idf=idf).status[0] == "ok"
    assert refusal(outside, idf=idf).code == "outside_idf"
    asked = curb_inlet.route(**INLET, inlet_time=outside, idf=idf, extrapolate=True)
    assert (asked.status[0], asked.codes[0]) == ("extrapolated", "outside_idf")
    assert intensity(outside, idf=idf, extrapolate=True) == pytest.approx(1000 / outside)


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ({"idf": "5 100"}, "invalid"),
        ({"idf": "5:100"}, "invalid"),
        ({"idf": "5:100,5:90"}, "invalid"),
        ({"idf": "5:10,10:16"}, "impossible"),
        ({"idf": "5:10,10:0"}, "impossible"),
        ({"idf": "900,6,2.1"}, "impossible"),
        ({"idf": "5:100,10:80", "return_period": 10}, "conflict"),
        ({"idf": "5:100,10:80", "rainfall_intensity": 102}, "conflict"),
        ({"idf": atlas("inches", "depth")}, "missing"),
        ({"idf": atlas("inches", "depth"), "return_period": 25}, "invalid"),
        ({"idf": "B=900,b=6,E=0.5"}, "invalid"),
        ({"idf": "5:100,10:20"}, "impossible"),
        ({"idf": "5:100,10:80", "idf_ignore": "No"}, "conflict"),
        ({"idf": f"minutes,mm/h\n{ROWS}", "return_period": 10}, "conflict"),
        ({"idf": f"minutes,mm/h\n{ROWS}", "idf_ignore": "No"}, "missing_column"),
        ({"idf": f"minutes,mm/h\n{ROWS}", "idf_columns": "values(ft):*"}, "invalid"),
        ({"idf": f"minutes,mm/h\n{ROWS}two hours,27\n"}, "invalid"),
        ({"idf": f"At the upper bound\nminutes,mm/h\n{ROWS}"}, "invalid"),
        ({"idf": "Tenths of mm\nminutes,10\n5,100\n10,160\n"}, "unclear_units"),
        ({"rainfall_intensity": 100, "check_max_depth": 0.2}, "missing"),
    ],
)
def test_rain_that_cannot_be_trusted_is_refused(given, code):
    assert refusal(**given).code == code


def test_the_top_of_the_curb_is_no_time(client):
    row = {**INLET, "id": "a", "bypass_to": None, "TC elev": 1509.2}
    (answer,) = client.post("/curb-inlet/route?idf=5:120,10:90", json=[row]).json()
    assert (answer["own_flow"], answer["codes"]) == (pytest.approx(0.03), "assumed")


def test_the_check_storm_is_a_second_route():
    text, street = atlas("inches", "depth"), INLET | {"id": ["a", "b"], "bypass_to": ["b", None]}
    both = curb_inlet.route(**street, idf=text, return_period=2, check_return_period=10)
    larger = curb_inlet.route(**street, idf=text, return_period=10)
    assert both.chk_flow == pytest.approx(larger.total_flow)
    assert both.chk_spread == pytest.approx(larger.spread)
    assert both.chk_dv == pytest.approx(larger.curb_depth * larger.velocity)


@pytest.mark.parametrize("measure", ["spread", "depth", "dv"])
def test_each_limit_of_the_check_storm(measure):
    storms = INLET | {"rainfall_intensity": 100, "check_intensity": 200}
    reached = getattr(curb_inlet.route(**storms), f"chk_{measure}")[0]
    for share, passes in ((1.001, True), (0.999, False)):
        found = curb_inlet.route(**storms, **{f"check_max_{measure}": reached * share})
        assert found.check_ok[0] == passes
