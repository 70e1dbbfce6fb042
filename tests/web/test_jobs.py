"""Whole jobs: a street, a gate's record and a rating card."""

import csv
import io

import openpyxl
import pytest
from playwright.sync_api import expect

from support import ROOT

EXAMPLES = ROOT / "docs/examples"
MARKUP = "<img src=x onerror=alert(1)>"
LOG_HEADER = "time,opening,upstream_depth,tailwater_depth"


@pytest.fixture
def open_job(page):
    def go(name):
        page.goto(f"/?job={name}")
        expect(page.locator(".tally")).to_be_visible()

    return go


def enter(page, **texts):
    for name, text in texts.items():
        page.locator(f"#{name}").fill(text)


def downloaded(page, caption):
    with page.expect_download() as download:
        page.get_by_role("button", name=caption).click()
    return download.value.path().read_bytes()


def test_the_manuals_street_is_designed_printed_and_downloaded(page, visit, drop, choose, settle):
    visit()
    choose("Street")
    expect(page.locator("#outcome .notice")).to_contain_text("profile, rainfall")
    choose("US")
    page.locator("#table-file").set_input_files(EXAMPLES / "road.csv")
    expect(page.locator("#table-source")).to_contain_text("road.csv")
    drop("#idf-source", f"{MARKUP}.csv", (EXAMPLES / "rain.csv").read_text())
    enter(page, max_spread="8", inlet_length="10", opening_height="0.5")
    enter(page, fixed="19+50")
    expect(page.locator("#drained_width")).to_have_value("")
    enter(page, return_period="")
    page.get_by_title("return_period=10", exact=True).last.click()

    # The figures are those of docs/start.md.
    sheet = page.frame_locator("iframe")
    expect(sheet.locator("#findings")).to_contain_text("Inlets: 11 in all.")
    page.get_by_role("button", name="These numbers are mine too").click()
    settle()
    expect(sheet.locator("#findings")).to_contain_text("Inlets: 11 in all.")
    expect(page.locator("#outcome .notice, main img")).to_have_count(0)
    expect(sheet.locator(".strip .spread").first).to_have_css("stroke", "rgb(11, 92, 173)")
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "Table (CSV)").decode("utf-8-sig"))))
    assert [round(float(row["station"]), 1) for row in rows[:2]] == [371, 563]
    assert "CFS" in downloaded(page, "SWMM model").decode()
    assert openpyxl.load_workbook(io.BytesIO(downloaded(page, "Sheet (xlsx)"))).sheetnames

    page.evaluate("() => { window.print = () => (document.title = 'printed'); }")
    page.get_by_role("button", name="Print the sheet").click()
    expect(page).to_have_title("printed")
    expect(page.locator("label[for=fixed]")).to_have_text("Fixed inlets")
    expect(page.locator("#return_period-hint")).to_contain_text("a column of the rainfall")

    page.reload()
    expect(sheet.locator("#findings")).to_contain_text("Inlets: 11 in all.")
    choose("SI")
    # 1950 ft, at 0.3048 m each.
    expect(page.locator("#fixed")).to_have_value("594.36")
    expect(page.locator("#refusal")).to_contain_text("Choose the file's units")
    page.locator("#table-reading").get_by_label("The file's units").select_option("us")
    settle()
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "Table (CSV)").decode("utf-8-sig"))))
    assert float(rows[0]["station"]) == pytest.approx(371 * 0.3048, abs=0.5)


def test_a_changing_cross_slope_is_asked_about(page):
    page.goto("/?job=street")
    page.locator("#table-text").fill("station,elevation,cross_slope\n0,105,0.02\n300,100,0.03\n")
    page.get_by_title("transitions=linear", exact=True).last.click()
    expect(page.frame_locator("iframe").locator("#findings")).to_contain_text("Inlets:")
    expect(page.locator("#transitions")).to_have_value("linear")


def test_both_gutters_take_the_place_of_the_examples_one(page):
    page.goto("/?job=street")
    header = "station,elevation,left_slope,right_slope,left_width,right_width"
    page.locator("#table-text").fill(f"{header}\n0,105,0.02,0.02,9,12\n300,100,,,,\n")
    expect(page.frame_locator("iframe").locator("#findings")).to_contain_text("Inlets:")
    rows = csv.DictReader(io.StringIO(downloaded(page, "Table (CSV)").decode("utf-8-sig")))
    assert {row["side"] for row in rows} == {"left", "right"}


def test_an_inlet_that_does_not_pass_is_shown(page):
    page.goto("/?job=street")
    findings = page.frame_locator("iframe").locator("#findings")
    expect(findings).to_contain_text("PASSES")
    page.locator("#more summary").click()
    enter(page, min_spacing="200")
    expect(findings).to_contain_text("DOES NOT PASS")


def test_flanking_inlets_can_be_turned_off(page, settle):
    page.goto("/?job=street")
    expect(page.frame_locator("iframe").locator("#findings")).to_contain_text("Inlets:")
    assert b",flanking," in downloaded(page, "Table (CSV)")
    page.locator("#more summary").click()
    page.locator("#flanking").select_option(label="No")
    settle()
    assert b",flanking," not in downloaded(page, "Table (CSV)")


def test_a_typed_value_gives_way_to_a_column_only_when_asked(page):
    page.goto("/?job=street")
    enter(page, drained_width="9")
    page.locator("#table-text").fill("station,elevation,drained_width\n0,105,12\n300,100,12\n")
    clear = page.get_by_role("button", name="Clear the drained width")
    expect(clear).to_be_visible()
    expect(page.locator("#refusal p")).to_have_text(
        "Drained width is typed, and a column gives it too."
    )
    expect(page.locator("#drained_width")).to_have_value("9")
    clear.click()
    expect(page.locator("#drained_width")).to_have_value("")
    expect(page.frame_locator("iframe").locator("#findings")).to_contain_text("Inlets:")


def test_the_manuals_record_shows_its_gaps_and_coverage(page, open_job, drop, settle):
    open_job("record")
    drop("#table-source", "logger.csv", (EXAMPLES / "logger.csv").read_text())
    enter(page, sill_elevation="100", canal_width="4")
    settle()
    # docs/records.md gives 511649.7 and 671802.4 m3. Row 12 and rows 38 to 42 have no data.
    expect(page.locator("#outcome tbody td:nth-child(2)")).to_have_text(["512000", "672000"])
    expect(page.locator("#outcome tbody td:nth-child(4)")).to_have_text(["100%", "75%"])
    expect(page.locator("polygon.gap")).to_have_count(2)
    expect(page.locator("polyline.curve")).to_have_count(3)
    assert downloaded(page, "Volumes (CSV)").count(b"\n") == 3
    assert downloaded(page, "Flows (CSV)").count(b"\n") == 50


def test_a_silence_over_max_gap_breaks_the_line_whatever_the_rows_order(page, open_job, settle):
    open_job("record")
    page.locator("#period").select_option("")
    rows = [f"2026-06-14 {clock},0.6,3,2.2,7" for clock in ("04:01", "00:00", "02:00", "05:00")]
    page.locator("#table-text").fill("\n".join([f"Time (UTC){LOG_HEADER[4:]},discharge", *rows]))
    for max_gap, gaps in (("", 1), ("121", 0)):
        enter(page, max_gap=max_gap)
        settle()
        expect(page.locator("polyline.curve")).to_have_count(gaps + 1)
        expect(page.locator("polygon.gap")).to_have_count(gaps)
    expect(page.locator("#outcome figure")).to_contain_text("From 2026-06-14 00:00")


def test_unclear_dates_are_asked_about_and_a_loggers_text_stays_text(page, open_job):
    open_job("record")
    rows = [f"01/02/2024 0{hour}:00,0.6,3,2.2" for hour in range(3)]
    rows.append(f"01/02/2024 03:00,{MARKUP},3,2.2")
    page.locator("#table-text").fill("\n".join([LOG_HEADER, *rows]))
    page.get_by_title("date_order=dmy", exact=True).last.click()
    expect(page.locator("#outcome tbody th")).to_have_text("2024-02-01")
    expect(page.locator("#outcome figure")).to_contain_text("From 2024-02-01 00:00")
    expect(page.locator("#outcome tbody")).to_contain_text("<img src=x")
    expect(page.locator("main img")).to_have_count(0)


def test_a_rating_card_marks_refused_cells_and_keeps_its_gate_in_other_units(
    page, open_job, choose, settle
):
    open_job("rating")
    enter(page, opening="0.4:1.2:0.4", upstream_depth="2.6; 3", canal_width="4")
    settle()
    # docs/gates.md's table, to three figures.
    cells = page.locator("#outcome tbody td")
    expect(cells).to_have_text(["3.75", "8.36", "13.9", "5.41", "12.0", "19.7"])
    assert b"3.7473" in downloaded(page, "Table (CSV)")
    choose("US")
    # The same, at 35.3147 cfs to the m3/s.
    expect(cells).to_have_text(["132", "295", "492", "191", "425", "697"])
    expect(page.locator("#outcome h3").first).to_contain_text("(cfs)")

    enter(page, opening="1, 30")
    expect(page.locator("td .error")).to_have_text(["\N{EN DASH}"] * 2)
    expect(page.locator(".notes")).to_contain_text("opening 30 ft")
    enter(page, opening="1,2")
    expect(page.locator("#refusal")).to_contain_text("semicolons between them")
    expect(cells).to_have_count(0)


def test_a_rating_card_gives_the_openings_for_wanted_flows(page, open_job):
    open_job("rating")
    enter(page, discharge="5; 10; 50", upstream_depth="3", canal_width="4")
    enter(page, gate_name="Check 7")
    # docs/gates.md's table, to three figures.
    expect(page.locator("#outcome tbody td")).to_have_text(["0.373", "0.684", "\N{EN DASH}"])
    expect(page.locator("#outcome h3").first).to_have_text("Opening (m) at each discharge")
    expect(page.locator("#outcome thead th").last).to_have_text("50 m³/s")
    card = openpyxl.load_workbook(io.BytesIO(downloaded(page, "Card (xlsx)")))["Card"]
    assert any("Check 7" in str(cell) for row in card.values for cell in row)


def test_nothing_typed_in_one_job_changes_another(page, open_job, choose, settle):
    open_job("record")
    rows = [f"2026-06-14 0{hour}:00,0.6,3,2.2" for hour in range(3)]
    page.locator("#table-text").fill("\n".join([LOG_HEADER, *rows]))
    enter(page, width="3.048")
    settle()
    notice, volume = (
        page.locator("#outcome .notice"),
        page.locator("#outcome tbody td:nth-child(2)"),
    )
    expect(notice).to_contain_text("example's radius (4 m) and trunnion height")
    before = volume.inner_text()

    page.get_by_role("radio", name="Rating card").check()
    expect(page.locator("#gate_name")).to_be_visible()
    choose("US")
    enter(page, width="20", radius="15")
    page.reload()
    page.get_by_role("radio", name="Gate record").check()
    expect(page.locator("#table-text")).to_be_visible()
    expect(page.locator("#width")).to_have_value("3.048")
    settle()
    expect(volume).to_have_text(before)


def test_a_table_too_large_to_keep_is_asked_for_again(page, open_job, drop):
    open_job("record")
    enter(page, width="5")
    drop("#table-source", "large.csv", "x" * 2_000_001)
    page.reload()
    expect(page.locator("#refusal")).to_contain_text("Record needs its file again")
    expect(page.locator("#table-source")).to_contain_text("large.csv is not held here")
    expect(page.locator("#width")).to_have_value("5")


def test_what_is_said_of_a_table_can_be_removed_and_goes_with_it(page, settle):
    page.goto("/?job=street")
    page.locator("#table-text").fill("station,elevation,offset\n0,105,3\n300,100,3\n")
    page.locator("#idf-text").fill("No,Tc (min),10-yr (mm/h)\n1,5,152\n2,10,122\n3,15,104\n")
    page.get_by_title("idf_ignore=No", exact=True).last.click()
    page.get_by_label("Set aside offset").click()
    expect(page.locator(".taken")).to_contain_text(["Set aside offset", "Set aside No"])
    expect(page.locator(".account")).to_contain_text("Columns not read: offset.")
    page.get_by_title("Remove ignore=offset").click()
    page.get_by_title("ignore=offset", exact=True).last.click()
    page.locator("#table-reading").get_by_label("Header row").fill("1")
    page.locator("#table-text").fill("Elm Street\nstation,elevation\n0,105\n300,100\n")
    settle()
    expect(page.locator("#refusal")).to_have_count(0)
    expect(page.locator(".taken")).to_have_text(["Set aside No \N{MULTIPLICATION SIGN}"])
