"""A job as a project: its tables' mapping, saving and opening, and waiting for its answer."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from support import run_cli

GATE = {"width": 12, "radius": 13, "trunnion_height": 9}
LOGGER = "time,US_WL,DS_WL,G1,G2,G3\n" + "".join(
    f"2026-06-14 0{hour}:00,109.8,107.2,2,1.5,0\n" for hour in range(3)
)
COLUMNS = {
    "upstream_level": "US_WL",
    "tailwater_level": "DS_WL",
    **{f"opening_{gate}": f"G{gate}" for gate in (1, 2, 3)},
}
ACRE_FOOT = 43560 * 0.3048**3


def give(page, table, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator(f"#{table}-file").set_input_files(file)


def map_to(page, table, **headers):
    for name, header in headers.items():
        source = page.locator(f"#{table}-reading [data-input={name}]").get_by_label("Source of")
        source.select_option(label=header)


def downloaded(page, caption):
    with page.expect_download() as download:
        page.get_by_role("button", name=caption).click()
    return download.value.path()


def volume_in(text):
    [day] = csv.DictReader(io.StringIO(text))
    return float(day["volume"])


@pytest.fixture
def volume(page, settle):
    def shown():
        settle()
        return volume_in(downloaded(page, "Volumes (CSV)").read_text("utf-8-sig"))

    return shown


@pytest.fixture
def by_service(client):
    """The logger's volume in acre-feet, asked for without the page."""
    columns = ",".join(f"{name}:{header}" for name, header in COLUMNS.items())
    query = GATE | {"sill_elevation": 100, "units": "us", "period": "day", "columns": columns}
    return volume_in(client.post("/radial-gate/record", params=query, content=LOGGER).text)


@pytest.fixture
def record(page):
    page.goto("/?job=record")
    page.get_by_role("radio", name="US", exact=True).check()
    expect(page.get_by_role("radio", name="Gate record")).to_be_checked()


@pytest.mark.usefixtures("record")
def test_a_logger_of_three_gates_is_mapped_converted_saved_and_opened(page, volume, by_service):
    for name, value in (GATE | {"sill_elevation": 100}).items():
        page.locator(f"#{name}").fill(str(value))
    give(page, "table", "log.csv", LOGGER)
    map_to(page, "table", **COLUMNS)
    assert volume() == pytest.approx(by_service)

    page.get_by_role("radio", name="SI", exact=True).check()
    expect(page.locator("#refusal")).to_contain_text("has no unit")
    page.locator("#table-reading").get_by_label("The file's units").select_option("us")
    assert volume() == pytest.approx(by_service * ACRE_FOOT)

    project = downloaded(page, "Save as a project")
    done = run_cli("run", project, "--format", "csv")
    assert volume_in(done.stdout.decode()) == pytest.approx(by_service * ACRE_FOOT), done.stderr
    page.locator("#canal_width").fill("40")
    give(page, "table", "another.csv", LOGGER)
    expect(page.locator("#refusal")).to_contain_text("nothing gives")
    page.locator("#project-file").set_input_files(project)
    expect(page.locator("#canal_width")).to_have_value("")
    assert volume() == pytest.approx(by_service * ACRE_FOOT)


@pytest.mark.usefixtures("record")
def test_a_long_export_in_percent_and_its_sites_are_mapped(page, volume, by_service):
    # The logger's openings, as shares of 5 ft.
    readings = {"US_WL": 109.8, "DS_WL": 107.2, "G1": 40, "G2": 30, "G3": 0}
    lines = [
        f"2026-06-14 0{hour}:00,A,{tag},{value},192\n"
        for hour in range(3)
        for tag, value in readings.items()
    ]
    bad = "2026-06-14 00:30,A,G1,90,0\n"
    give(page, "table", "long.csv", "".join(["time,site,Pt,Num,Flag\n", *lines, bad]))
    sites = "site,Span,radius,trunnion_height,sill_elevation,full_opening,gates\n"
    give(page, "sites", "sites.csv", f"{sites}A,12,13,9,100,5,3\n")
    map_to(page, "sites", width="Span")
    reading = page.locator("#table-reading")
    reading.get_by_label("Own words").fill("192:good,0:bad")
    map_to(page, "table", tag="Pt", value="Num", quality="Flag")
    map_to(page, "table", upstream_level="US_WL", tailwater_level="DS_WL")
    for gate in (1, 2, 3):
        map_to(page, "table", **{f"open_share_{gate}": f"G{gate}"})
        reading.get_by_label(f"Unit of gate {gate}'s open share").select_option("%")
    assert volume() == pytest.approx(by_service)


def test_a_project_opens_whole_and_asks_for_its_file(page, client, settle):
    profile = "station,elevation\n0,105\n300,100\n"
    values = {"cross_slope": "2%", "manning_n": 0.016, "drained_width": 12, "max_spread": 2.5}
    values |= {"runoff_coefficient": 0.9, "inlet_length": 1, "grate_width": "24 in"}
    values |= {"idf": "5:150,30:75", "fixed": [100, 250], "flanking": False}
    values |= {"splash_velocity": 0.5, "grate_type": "p-50", "inlet_type": "grate"}
    project = {"format_version": 1, "calculation": "/curb-inlet/layout", "values": values}
    zones = {"zones": {"rows": [{"start": 20, "end": 90}]}}
    page.goto("/")
    settle()
    give(page, "project", "road.csv", profile)
    expect(page.locator("#notice")).to_contain_text("it is not a project")
    tables = zones | {"profile": {"file": "road.csv"}}
    give(page, "project", "elm.json", json.dumps(project | {"tables": tables}))
    expect(page.locator("#refusal")).to_contain_text("Profile needs its file again")
    give(page, "table", "road.csv", profile)
    rows = csv.DictReader(io.StringIO(downloaded(page, "Table (CSV)").read_text("utf-8-sig")))
    tables = zones | {"profile": {"text": profile}}
    answer = client.post("/run?format=json", json=project | {"tables": tables}).json()
    assert [float(it["bypass"]) for it in rows] == pytest.approx([it["bypass"] for it in answer])


def test_a_case_and_a_file_of_cases_open_as_projects(page, visit):
    def open_project(values, **rest):
        values |= {"model": "hec22", "cross_slope": "2%", "manning_n": 0.013}
        project = {"format_version": 1, "calculation": "/curb-inlet/length", "values": values}
        give(page, "project", "a.json", json.dumps(project | rest))

    visit("radial-gate/discharge")
    case = {"longitudinal_slope": 0.01, "flow": "10 L/s", "units": "us"}
    open_project(case, saved_with={"digests": {"hec22": "0" * 64}})
    # By hand: 0.817 * 0.01^0.42 * 0.01^0.3 * (0.013 * 0.02)^-0.6 = 4.200 m, which is 13.78 ft.
    expect(page.locator("#figure")).to_have_text("13.8 ft")
    expect(page.locator("#notice")).to_contain_text("Model hec22 has changed")
    open_project({}, tables={"cases": {"text": "SL,storm\n0.01,0.01\n", "columns": "flow:storm"}})
    expect(page.locator("#file-rows td.result").first).to_have_text("4.2")


def test_a_title_heads_the_sheet_and_is_saved(page):
    page.goto("/?job=street")
    page.get_by_text("Title", exact=True).click()
    page.get_by_label("Designer").fill("A. Rivera")
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("A. Rivera")
    project = json.loads(downloaded(page, "Save as a project").read_text())
    assert project["title"] == {"designer": "A. Rivera"}


def test_a_slow_request_is_shown_cancelled_and_tried_again(page, hold, settle):
    calls = hold(r"/run\b")
    page.goto("/?job=rating")
    calls.wait(1)
    page.locator("#width").fill("5")
    calls.wait(2)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#refusal")).to_contain_text("cancelled")
    expect(page.locator("#waiting")).to_be_hidden()
    page.get_by_role("button", name="Try again").click()
    calls.wait(3).continue_()
    settle()
    expect(page.locator("#refusal")).to_have_count(0)

    download, fault = page.get_by_role("button", name="Table (CSV)"), page.get_by_text("No rating")
    download.click()
    calls.wait(4).fulfill(status=503, body="busy")
    expect(fault).to_be_visible()
    with page.expect_download():
        download.click()
        calls.wait(5).continue_()
    expect(fault).to_have_count(0)
