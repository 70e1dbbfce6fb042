"""What a file says of its times outside their own cells is read, or the file is refused."""

import io

import openpyxl
import pytest

PATH = "/radial-gate/record"
DAILY = {"width": 4, "radius": 4, "trunnion_height": 2.7, "period": "day", "format": "json"}
DAILY |= {"upstream_depth": 3.0, "tailwater_depth": 2.4}
DENVER, STAMP = "America/Denver", "%Y-%m-%d %H:%M"
# In June, Denver's clocks are an hour ahead of MST, so its day begins at 23:00 in MST.
WHOLE_DAY, AS_WRITTEN = [("2024-06-15", 1)], [("2024-06-14", 1 / 24), ("2024-06-15", 23 / 24)]


@pytest.fixture
def ask(client, every):
    """Each day's coverage, or the refusal."""

    def days(top, form=STAMP, times=None, **query):
        rows = [f"{it:{form}},0.9" for it in times or every(60, 25, "2024-06-14 23:00")]
        content = "\n".join([f"{top},opening", *rows])
        answer = client.post(PATH, params=DAILY | query, content=content)
        if answer.is_error:
            return answer.json()["detail"][0]
        return [(it["start"], it["coverage"]) for it in answer.json()]

    return days


@pytest.mark.parametrize(
    "header",
    [
        *("Time_MST", "time mst", "DateTimeMST", "TIMESTAMP_MST", "Time (UTC - 7)", "Time -07:00"),
        *("Time (MST = UTC-07:00)", "timestampmst", "Time (yyyy-mm-dd hh:mm MST)", "Time (-7)"),
    ],
)
def test_an_offset_in_the_header_is_read(ask, header):
    assert ask(header, timezone=DENVER) == WHOLE_DAY
    assert ask(header) == AS_WRITTEN


@pytest.mark.parametrize(
    "top",
    [
        *("Time (America/Phoenix)", "Time (Etc/GMT+7)"),
        *("All times are MST\nTime", "Time zone:,-07:00\nTime", "Times in utc-7\nTime"),
        "Time,opening\n(MST)",
    ],
)
def test_a_zone_that_is_not_read_is_offered_beside_timezone(ask, top):
    refusal = ask(top, timezone=DENVER)
    assert (refusal["code"], refusal["field"]) == ("conflict", "clock_zone")
    found = [ask(top, timezone=DENVER, **way) for way in refusal["ways_on"]]
    assert found == [WHOLE_DAY, AS_WRITTEN]


@pytest.mark.parametrize("top", ["Time (America/Phoenix)", "All times are MST\nTime"])
def test_a_fixed_zone_needs_no_timezone(ask, top):
    assert ask(top) == ask(top, timezone="-07:00") == AS_WRITTEN


@pytest.mark.parametrize(
    "top", [f"Time ({DENVER})", "Time (US/Mountain)", "Time (MST/MDT)", f"In {DENVER}\nTime"]
)
def test_a_zone_whose_clocks_change_is_asked_about(ask, every, top):
    # Clocks went forward on 10 March, and no step of this logbook shows it.
    times = [*every(600, 3, "2024-03-09 21:00"), *every(60, 1, "2024-03-11 06:00")]
    logbook = {"times": times, "max_gap": 1440}
    for other in ("UTC", "-07:00", "America/Chicago"):
        assert ask(top, **logbook, timezone=other)["code"] == "conflict"
    for query in (ask(top, **logbook)["ways_on"][0], {"timezone": DENVER}):
        days = ask(top, **logbook, **query)
        assert days == [("2024-03-09", 3 / 24), ("2024-03-10", 1), ("2024-03-11", 6 / 24)]


@pytest.mark.parametrize(
    ("top", "form"),
    [
        *((f"Time ({it})", STAMP) for it in ("JST", "MT", "UTC+5.5", "UTC 7", "UTC minus 7")),
        *((f"Time ({it})", STAMP) for it in ("Mountain Standard Time", "West", "hora de Lima")),
        ("Time", f"{STAMP} IST"),
        ("Time,tz", f"{STAMP},Mountain"),
    ],
)
@pytest.mark.parametrize("query", [{}, {"timezone": DENVER}])
def test_a_zone_that_is_not_known_is_asked_about(ask, top, form, query):
    (way,) = ask(top, form, **query)["ways_on"]
    assert way == {"clock_zone": query.get("timezone", "UTC")}
    assert ask(top, form, **query, **way) == AS_WRITTEN
    assert ask(top, form, timezone=DENVER, clock_zone="-07:00") == WHOLE_DAY


@pytest.mark.parametrize("title", ["Times are in local standard time", "Time zone: IST"])
def test_a_title_is_quoted_and_not_parsed(ask, title):
    assert title in ask(f"{title}\nTime", timezone=DENVER)["msg"]
    assert ask(f"{title}\nTime") == AS_WRITTEN


@pytest.mark.parametrize(
    ("top", "form"),
    [
        ("Time (MST)", f"{STAMP} MDT"),
        ("Time (MST),tz_cd", f"{STAMP},MDT"),
        ("Time,tz_cd", f"{STAMP}-07:00,MDT"),
    ],
)
def test_a_cell_a_header_and_tz_cd_that_disagree(ask, top, form):
    ways_on = ask(top, form, timezone=DENVER)["ways_on"]
    assert ways_on[:2] == [{"clock_zone": "-07:00"}, {"clock_zone": "-06:00"}]
    found = [ask(top, form, timezone=DENVER, **way) for way in ways_on]
    assert found == [WHOLE_DAY, AS_WRITTEN, AS_WRITTEN]


@pytest.mark.parametrize(
    ("name", "zone"),
    [
        *(("EST", "Australia/Brisbane"), ("CST", "Australia/Darwin"), ("BST", "Asia/Dhaka")),
        *(("AST", "Asia/Riyadh"), ("MST", "Asia/Kuala_Lumpur"), ("EST", "+10:00")),
    ],
)
def test_an_abbreviation_of_two_countries_is_asked_about(ask, name, zone):
    for file in ((f"Time ({name})",), ("Time", f"{STAMP} {name}"), ("Time,tz", f"{STAMP},{name}")):
        far, near = (ask(*file, timezone=zone, **it) for it in ask(*file, timezone=zone)["ways_on"])
        assert near == AS_WRITTEN != far


@pytest.mark.parametrize(("zone", "asked"), [("-06:00", False), ("-05:59", True), ("UTC", True)])
def test_an_abbreviation_within_an_hour_of_timezone_is_the_usual_one(ask, zone, asked):
    assert isinstance(ask("Time (MST)", timezone=zone), dict) == asked


def test_a_note_beside_a_zone_is_asked_about(ask):
    way = ask("Time [MST; no DST]", timezone=DENVER)["ways_on"][0]
    assert ask("Time [MST; no DST]", timezone=DENVER, **way) == WHOLE_DAY


def test_usgs_codes_keep_their_meaning_in_utc(ask):
    # 23:00 in MST is 06:00 in UTC.
    days = ask("datetime,tz_cd", f"{STAMP},MST", timezone="UTC")
    assert days == [("2024-06-15", 18 / 24), ("2024-06-16", 6 / 24)]


@pytest.mark.parametrize(
    ("name", "zone"), [("CST", "Asia/Shanghai"), ("PST", "Asia/Manila"), ("IST", "Asia/Kolkata")]
)
def test_an_abbreviation_that_is_timezones_own_is_not_americas(ask, name, zone):
    for file in ((f"Time ({name})",), (f"Times in {name}\nTime",), ("Time", f"{STAMP} {name}")):
        assert ask(*file, timezone=zone) == AS_WRITTEN


@pytest.mark.parametrize(
    ("header", "zone"),
    [
        ("zone", "MST"),
        ("Zone", "-7"),
        ("clock", "UTC-7"),
        ("Logger zone", "-7"),
        ("tz offset", "-7"),
    ],
)
def test_a_column_of_zones_is_used_or_declined(ask, header, zone):
    file = (f"Time,{header}", f"{STAMP},{zone}")
    refusal = ask(*file, timezone=DENVER)
    assert refusal["code"] == "overlooked_column"
    found = [ask(*file, timezone=DENVER, **way) for way in refusal["ways_on"]]
    assert found == [WHOLE_DAY, AS_WRITTEN]


@pytest.mark.parametrize(
    ("top", "form"),
    [
        *((it, STAMP) for it in ("Time (yyyy-mm-dd hh:mm)", "Time (local)", "Time (LT)")),
        ("GATE 3 (WEST); US/DS LEVELS; TIME SERIES TEST; Central Valley (+2)\nTime", STAMP),
        ("# retrieved: 2024-06-16 10:02:11 EDT (vaww01)\nTime", STAMP),
        ("Server time is UTC\nTime (America/Denver)", STAMP),
        ("Server time is UTC\nTime", f"{STAMP} MDT"),
        ("Time,zone,district,code", f"{STAMP},3,Central,A"),
        ("Time,Pressure zone,Irrigation zone", f"{STAMP},Central,WEST"),
        ("Time,tz", f"{STAMP},{DENVER}"),
        (f"Time ({DENVER}),tz", f"{STAMP}-06:00,MDT"),
        ("Time,shift", f"{STAMP},%p"),
        ("Time,shift", "%Y-%m-%d %I:%M %p,%p"),
    ],
)
def test_what_says_nothing_against_the_times_is_left_alone(ask, top, form):
    assert ask(top, form, timezone=DENVER) == AS_WRITTEN


def test_am_and_pm_in_a_column_of_their_own(ask):
    form = "%Y-%m-%d,%I:%M,%p"
    assert ask("Date,Time,AM/PM", form) == AS_WRITTEN
    use, _ = ask("Date,Time,half", form)["ways_on"]
    assert ask("Date,Time,half", form, **use) == AS_WRITTEN
    use, _ = ask("Date,Time,", form)["ways_on"]
    assert ask("Date,Time,", form, **use) == AS_WRITTEN


@pytest.mark.parametrize(("last", "refused"), [("12:59", True), ("13:00", False)])
def test_only_an_afternoon_shows_a_clock_of_24_hours(ask, every, last, refused):
    times = every(1, 30, "2024-06-15 08:00") + every(1, 1, f"2024-06-15 {last}")
    assert isinstance(ask("Time,half", f"{STAMP},%p", times), dict) == refused


@pytest.mark.parametrize(
    ("header", "cell", "refused"),
    [
        ("Read at", "6 PM", True),
        ("Lu", "18h00", True),
        ("Hora", "1800", True),
        ("Hours", "", False),
    ],
)
def test_other_ways_to_write_a_time_of_day(ask, every, header, cell, refused):
    times = every(1440, 2, "2024-06-15 00:00")
    days = ask(f"Date,{header}", f"%Y-%m-%d,{cell}", times, max_gap=1440)
    assert days["code"] == "overlooked_column" if refused else days == WHOLE_DAY


@pytest.mark.parametrize(("header", "clock"), [("Read at", "%H:%M"), ("Hour", "%H%M")])
@pytest.mark.parametrize("days", ["Date", "Timestamp"])
def test_times_of_day_under_another_header_are_not_taken_for_midnight(
    ask, every, days, header, clock
):
    file = (f"{days},{header}", f"%Y-%m-%d,{clock}", every(1440, 2, "2024-06-15 18:00"))
    ways_on = ask(*file, max_gap=1440)["ways_on"]
    assert [ask(*file, max_gap=1440, **way) for way in ways_on] == [
        [("2024-06-15", 0.25), ("2024-06-16", 0.75)],
        WHOLE_DAY,
    ]


def test_a_workbooks_title_and_cells_count_too(client, every):
    def refusal(title, header, cells):
        book = openpyxl.Workbook()
        for row in ([title], [*header, "opening"], *([*cells(it), 0.9] for it in every(60, 5))):
            book.active.append(row)
        book.save(saved := io.BytesIO())
        answer = client.post(PATH, params=DAILY | {"timezone": DENVER}, content=saved.getvalue())
        return answer.json()["detail"][0]["code"]

    assert refusal("Times in UTC", ["Time"], lambda it: [it]) == "conflict"
    for header, cells in (
        (["Date", "Read at"], lambda it: [it.date(), it.time()]),
        (["Date", "Time", None], lambda it: [it.date(), it.time(), "PM"]),
    ):
        assert refusal("Check 7", header, cells) == "overlooked_column"
