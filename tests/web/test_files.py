"""Files of cases. Lengths are HEC-22's, by hand: 0.817 Q^0.42 S_L^0.3 (n S_x)^-0.6."""

import csv
import io
import json
import os

import openpyxl
import pytest
from playwright.sync_api import expect

from support import ROOT, run_cli

HEADER = "name,longitudinal_slope,cross_slope,manning_n,flow\n"
ROW = {
    "name": "A",
    "longitudinal_slope": 0.01,
    "cross_slope": 0.02,
    "manning_n": 0.013,
    "flow": 0.01,
}
FULL_LENGTH, SHARE = "Length for full capture (m)", "Share captured (%)"
LENGTH = 0.817 * 0.01**0.42 * 0.01**0.3 * (0.013 * 0.02) ** -0.6


@pytest.fixture
def upload(page, visit):
    visit(model="hec22")

    def take(content, name="inlets.csv"):
        buffer = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": buffer}
        page.locator("#file-input").set_input_files(file)

    return take


def column(page, heading):
    expect(page.locator("#file-rows table")).to_be_visible()
    place = page.locator("#file-rows th").all_inner_texts().index(heading) + 1
    return [
        it.strip() for it in page.locator(f"#file-rows td:nth-child({place})").all_inner_texts()
    ]


def control(page, part, name):
    return page.locator(f"[data-input={name}]").get_by_label(f"{part} of")


def shown(select):
    return select.locator("option:checked")


def map_to(page, name, header):
    control(page, "Source", name).select_option(label=header)


def give(page, name, text):
    map_to(page, name, "One value for all rows")
    control(page, "Value", name).fill(text)


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the results").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_a_dropped_csv_shows_its_rows_and_errors_and_comes_back(page, visit, drop):
    visit(model="hec22")
    text = "name,SL,Sx (%),n,Q,status\nA,0.01,2,0.013,0.01,built\nB,0.01,2,0.013,-1,ok\n"
    drop("main", "inlets.csv", text)
    expect(page.locator("#file-status")).to_contain_text("2 rows: 1 ok, 0 extrapolated, 1 in error")
    expect(shown(control(page, "Source", "cross_slope"))).to_have_text("Sx (%) (found)")
    expect(shown(control(page, "Unit", "cross_slope"))).to_have_text("% (header)")
    assert column(page, FULL_LENGTH) == ["4.2", ""]
    page.get_by_role("radio", name="Errors").check()
    assert (column(page, "No."), column(page, "name")) == (["2"], ["B"])
    assert "flow is -1 m3/s, but cannot be negative" in column(page, "Status")[0]

    expect(page.locator("#file-calculation")).to_contain_text("Street inlet: ")
    page.route("**/batch?*", lambda route: route.fulfill(status=503, body="busy"), times=1)
    page.get_by_role("button", name="Download the results").click()
    expect(page.locator("#file-result")).to_contain_text("No inlets-length.csv")
    name, content = download(page)
    expect(page.locator("#file-result")).not_to_contain_text("No inlets-length.csv")
    first, second = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (name, first["status"], second["status_1"]) == ("inlets-length.csv", "built", "error")
    assert float(first["length"]) == pytest.approx(LENGTH)


def test_a_workbook_comes_back_with_the_chosen_sheet_answered(page, upload):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, row in {"Old": ROW | {"flow": 0.02}, "New": ROW}.items():
        sheet = book.create_sheet(title)
        sheet.append(list(row))
        sheet.append(list(row.values()))
    book.save(saved)
    upload(saved.getvalue(), "inlets.xlsx")
    sheet = page.get_by_label("Sheet", exact=True)
    expect(sheet).to_have_attribute("aria-invalid", "true")
    sheet.select_option("Old")
    assert column(page, FULL_LENGTH) == [f"{LENGTH * 2**0.42:.4g}"]
    sheet.select_option("New")
    assert column(page, FULL_LENGTH) == ["4.2"]
    name, content = download(page)
    row = dict(zip(*openpyxl.load_workbook(io.BytesIO(content))["New"].values, strict=True))
    assert (name, row["length"]) == ("inlets-length.xlsx", pytest.approx(LENGTH))


def test_geojson_comes_back_with_its_geometry(page, upload):
    point = {"type": "Point", "coordinates": [-97.7, 30.3]}
    feature = {"type": "Feature", "geometry": point, "properties": ROW}
    upload(json.dumps({"type": "FeatureCollection", "features": [feature]}), "inlets.geojson")
    assert column(page, FULL_LENGTH) == ["4.2"]
    name, content = download(page)
    [answered] = json.loads(content)["features"]
    assert (name, answered["geometry"]) == ("inlets-length.geojson", point)
    assert answered["properties"]["length"] == pytest.approx(LENGTH)


def test_missing_inputs_can_be_mapped_or_given_once(page, upload):
    upload('name,longitudinal_slope,manning_n,"Ann\'s, design: 1"\nA,0.01,0.013,0.01\n')
    expect(page.locator("#file-status")).to_contain_text("nothing gives cross slope")
    give(page, "cross_slope", "two")
    expect(page.locator("#file-status")).to_contain_text("Cross slope must be a number")
    expect(control(page, "Value", "cross_slope")).to_be_focused()
    control(page, "Value", "cross_slope").fill("2")
    map_to(page, "flow", "Ann's, design: 1")
    assert column(page, FULL_LENGTH) == ["4.2"]
    [row] = csv.DictReader(io.StringIO(download(page)[1].decode("utf-8-sig")))
    assert float(row["length"]) == pytest.approx(LENGTH)


def saved_project(page, folder):
    """The project, once the command line has made the page's own download of it."""
    with page.expect_download() as started:
        page.get_by_role("button", name="Save as a project").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    done = run_cli("run", path)
    assert done.stdout == download(page)[1], done.stderr
    return json.loads(path.read_bytes())


@pytest.mark.parametrize(("encoding", "held_as"), [("utf-8-sig", "text"), ("cp1252", "file")])
def test_a_saved_project_repeats_the_answer(page, upload, client, tmp_path, encoding, held_as):
    table = "Rue Émile\r\nSL,n,storm,name\r\n0.01,0.013,0.01,Église\r\n".encode(encoding)
    if held_as == "file":
        (tmp_path / "inlets.csv").write_bytes(table)
    upload(table)
    page.get_by_label("Header row").fill("2")
    give(page, "cross_slope", "2")
    map_to(page, "flow", "storm")
    assert column(page, FULL_LENGTH) == ["4.2"]
    project = saved_project(page, tmp_path)
    assert project["values"].items() >= {"cross_slope": "2 %", "model": "hec22"}.items()
    assert project["tables"]["cases"].keys() == {held_as, "columns", "header_row"}
    answer = client.post("/curb-inlet/length/batch?model=hec22", json=[ROW])
    digest = answer.headers["X-Hydrorate-Digest"]
    version = client.get("/health").json()["version"]
    assert project["saved_with"] == {"version": version, "digests": {"hec22": digest}}


def test_a_routed_file_is_saved_as_a_project(page, upload, choose, tmp_path):
    choose("Capture")
    page.locator("#route").check()
    upload("id,bypass_to,SL,Sx,n,Q,L\na,b,0.01,0.02,0.013,0.01,1\nb,,0.01,0.02,0.013,0.01,1\n")
    assert column(page, "id") == ["a", "b"]
    assert saved_project(page, tmp_path)["calculation"] == "/curb-inlet/route"


def test_a_list_for_all_rows_is_saved_in_a_project(page, upload, visit, tmp_path):
    visit(calculation="radial-gate/discharge")
    upload("width,radius,trunnion_height,upstream_depth,tailwater_depth\n4,4,2.7,3,2\n")
    give(page, "openings", "0.5; 0.6")
    expect(page.locator("#file-status")).to_contain_text("1 row")
    assert saved_project(page, tmp_path)["values"]["openings"] == "0.5,0.6"


def test_slopes_in_percent_under_plain_headers(page, upload):
    upload(HEADER + "A,1,2,0.013,0.01\n")
    expect(page.locator("#file-status")).to_contain_text("1 in error")
    for name in ("longitudinal_slope", "cross_slope"):
        control(page, "Unit", name).select_option("%")
    assert column(page, FULL_LENGTH) == ["4.2"]
    assert column(page, "cross_slope (%)") == ["2"]


def test_a_wrong_match_and_an_unused_column_are_put_right_and_kept_across_tabs(
    page, upload, choose
):
    choose("Capture")
    upload("SL,Sx,n,Q,L,Throat size,CF (%)\n0.01,0.02,0.013,0.01,25,2,50\n")
    expect(page.locator("#file-status")).to_contain_text("an unused column looks like clogging")
    expect(control(page, "Source", "clogging")).to_have_attribute("aria-invalid", "true")
    map_to(page, "clogging", "No column")
    assert column(page, SHARE) == ["100"]
    expect(page.locator("#file .unused")).to_contain_text("CF (%) 50")
    map_to(page, "inlet_length", "Throat size")
    # HEC-22's efficiency is 1 - (1 - L / L_T)^1.8.
    clean = f"{100 * (1 - (1 - 2 / LENGTH) ** 1.8):.4g}"
    assert column(page, SHARE) == [clean]
    map_to(page, "clogging", "CF (%)")
    [clogged] = column(page, SHARE)
    assert float(clogged) < 0.7 * float(clean)
    expect(page.locator("#file .unused li")).to_have_text(["L 25 Set aside"])

    choose("Gutter")
    expect(control(page, "Source", "clogging")).to_have_count(0)
    choose("Capture")
    assert column(page, SHARE) == [clogged]
    page.get_by_role("button", name="Forget my choices").click()
    expect(page.locator("#file-status")).to_contain_text("an unused column looks like clogging")
    expect(shown(control(page, "Source", "inlet_length"))).to_have_text("L (found)")


def test_a_column_that_looks_like_an_input_can_be_left_out(page, upload):
    upload("longitudinal_slope,cross_slope,manning_n,flow,curb ht est\n0.01,0.02,0.013,0.01,0.15\n")
    expect(control(page, "Source", "curb_height")).to_have_attribute("aria-invalid", "true")
    map_to(page, "curb_height", "No column")
    assert column(page, FULL_LENGTH) == ["4.2"]


def test_a_file_saved_again_is_chosen_again_and_keeps_its_mapping(page, visit, tmp_path):
    visit(model="hec22")
    file = tmp_path / "inlets.csv"
    file.write_text("SL,Sx,n,storm\n0.01,0.02,0.013,0.02\n")
    page.locator("#file-input").set_input_files(file)
    map_to(page, "flow", "storm")
    assert column(page, FULL_LENGTH) == [f"{LENGTH * 2**0.42:.4g}"]
    file.write_text("SL,Sx,n,storm\n0.01,0.02,0.013,0.01\n")
    os.utime(file, (0, file.stat().st_mtime + 60))
    page.get_by_role("button", name="Download the results").click()
    expect(page.locator("#file-status")).to_contain_text("saved again")
    expect(page.locator("#file-rows")).to_have_count(0)
    with page.expect_file_chooser() as asked:
        page.get_by_role("button", name="Choose it again").click()
    asked.value.set_files(file)
    assert column(page, FULL_LENGTH) == ["4.2"]


def test_an_answer_with_a_note_after_it_is_shown_rightly(page, upload):
    upload(HEADER + "A,0.01,0.02,0.013,0.01\n")
    header, row = download(page)[1].decode("utf-8-sig").splitlines()
    upload(f"{header},2024,note\n{row},7,error\n", "again.csv")
    assert (column(page, FULL_LENGTH), column(page, "Status")) == (["4.2"], ["ok"])
    assert column(page, "note") == ["error"]


def test_each_row_names_its_model_where_two_answered(page, visit, upload):
    visit()
    upload(
        "longitudinal_slope,cross_slope,manning_n,flow,local_depression,gutter_width\n"
        "0.01,0.04,0.013,0.01,0,0.6\n0.01,0.04,0.013,0.01,0.05,0.6\n"
    )
    assert column(page, "Model") == ["gp", "hec22"]
    expect(page.locator("#file-basis")).to_contain_text("Computed by gp and hec22.")


def test_the_files_units_are_apart_from_the_answers(page, upload, choose):
    choose("Capture")
    upload(f"SL,Sx,n,flow (cfs),L\n0.01,0.02,0.013,{0.01 / 0.3048**3},{2 / 0.3048}\n")
    units = page.get_by_label("The file's units")
    expect(units).to_have_attribute("aria-invalid", "true")
    units.select_option("us")
    # HEC-22's efficiency is 1 - (1 - L / L_T)^1.8.
    share = [f"{100 * (1 - (1 - 2 / LENGTH) ** 1.8):.4g}"]
    for system, unit, length in (("US", "ft", LENGTH / 0.3048), ("SI", "m", LENGTH)):
        choose(system)
        assert column(page, SHARE) == share
        assert column(page, f"Length for full capture ({unit})") == [f"{length:.4g}"]
    expect(page.locator("#file-basis")).to_contain_text(
        "read in US units, and the results are in SI"
    )


def test_the_manuals_street_is_routed_and_its_wide_spreads_marked(page, upload, choose):
    choose("US")
    choose("Capture")
    page.get_by_label("The rows are the inlets of a street").check()
    upload((ROOT / "docs/examples/street.csv").read_bytes())
    given = {"cross_slope": 2, "manning_n": 0.016, "opening_height": 6, "max_spread": 8}
    for name, value in (given | {"runoff_coefficient": 0.9, "rainfall_intensity": 6}).items():
        give(page, name, str(value))
    control(page, "Unit", "opening_height").select_option("in")
    # C i A, where an inch an hour on an acre is 43560 / 43200 cfs.
    assert column(page, "Total flow (cfs)")[0] == f"{0.9 * 6 * 0.25 * 43560 / 43200:.4g}"
    # As in the design guide.
    expect(page.locator("#file-status")).to_contain_text(
        "2 over the allowed spread, 2 not passing;"
    )
    assert column(page, "Status")[:3] == ["ok", "ok", "over the allowed spread\nnot passing"]
    expect(page.locator("#file-rows th").first).to_have_text("id")
    page.get_by_role("radio", name="Over the allowed spread").check()
    assert column(page, "id") == ["N3", "LOW"]


def test_a_street_carries_its_bypass(page, upload, choose):
    choose("Capture")
    page.get_by_label("The rows are the inlets of a street").check()
    upload(
        "id,bypass_to,longitudinal_slope,cross_slope,manning_n,inlet_length,flow\n"
        "A,B,0.01,0.02,0.013,2,0.01\nB,,0.01,0.02,0.013,2,0.01\n"
    )
    # HEC-22's bypass is the share (1 - L / L_T)^1.8.
    assert column(page, "Total flow (m³/s)") == [
        "0.01",
        f"{0.01 + 0.01 * (1 - 2 / LENGTH) ** 1.8:.4g}",
    ]


def test_each_gates_opening_has_its_own_column_and_unit(page, visit, upload, client):
    visit("radial-gate/discharge")
    gate = {
        "width": 4,
        "radius": 4,
        "trunnion_height": 2.7,
        "upstream_depth": 3,
        "tailwater_depth": 0,
    }
    upload(f"{','.join(gate)},left,right\n{','.join(map(str, gate.values()))},0.5,80\n")
    map_to(page, "opening_1", "left")
    map_to(page, "opening_2", "right")
    control(page, "Unit", "opening_2").select_option("cm")
    one_case = client.post("/radial-gate/discharge", json=gate | {"openings": [0.5, 0.8]}).json()
    assert column(page, "Discharge (m³/s)") == [f"{one_case['discharge']:.4g}"]


def test_text_from_a_file_stays_text(page, upload):
    markup = "<img src=x onerror=alert(1)>}{\\"
    page.set_viewport_size({"width": 320, "height": 640})
    upload(HEADER.replace("name", markup) + f"{markup},0.01,0.02,0.013,{markup}\n", "<i>x.csv")
    assert column(page, markup) == [markup]
    assert "<img src=x" in column(page, "Status")[0]
    expect(page.locator("#file-status")).to_contain_text("<i>x.csv")
    assert page.locator("#file img, #file i").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    upload(f"{markup},b\n1,2\n")
    expect(page.locator("#file-status")).to_contain_text("nothing gives")
    expect(page.locator("#file .unused")).to_contain_text(markup)
    assert page.locator("#file img, #file-rows").count() == 0


def test_a_large_file_is_sampled_and_its_last_error_found(page, upload):
    upload(HEADER + "A,0.01,0.02,0.013,0.01\n" * 50_000 + "Z,0.01,0.02,0.013,much\n")
    expect(page.locator("#file-status")).to_contain_text("50,001 rows: 50,000 ok")
    assert column(page, FULL_LENGTH) == ["4.2"] * 100
    page.get_by_role("radio", name="Errors").check()
    assert (column(page, "No."), column(page, "name")) == (["50001"], ["Z"])


def test_values_for_all_rows_are_typed_as_in_the_form(page, upload):
    upload("longitudinal_slope\n0.01\n")
    for name, text in {"cross_slope": "2 %", "manning_n": "0,013", "flow": "1,250"}.items():
        give(page, name, text)
    expect(page.locator("#file-status")).to_contain_text("could be 1.250 or 1250")
    control(page, "Value", "flow").fill("10 L/s")
    expect(control(page, "Unit", "flow")).to_be_hidden()
    assert column(page, FULL_LENGTH) == [f"{LENGTH:.4g}"]


def test_a_value_for_all_rows_is_doubted_until_it_has_a_unit(page, upload, choose):
    choose("Capture")
    upload(f"SL,Sx,n,Q (cfs)\n0.01,0.02,0.013,{0.01 / 0.3048**3}\n")
    status, unit = page.locator("#file-status"), control(page, "Unit", "inlet_length")
    # HEC-22's efficiency is 1 - (1 - L / L_T)^1.8, and 2'-6" is 0.762 m.
    share = [f"{100 * (1 - (1 - 0.762 / LENGTH) ** 1.8):.4g}"]
    for text in ("2'-6\"", "30 in", "0.762 m"):
        give(page, "inlet_length", "2.5")
        expect(status).to_contain_text("no unit is given for inlet length")
        expect(shown(unit)).to_have_text("m (assumed)")
        control(page, "Value", "inlet_length").fill(text)
        assert column(page, SHARE) == share
    control(page, "Value", "inlet_length").fill("2.5")
    unit.select_option("ft")
    assert column(page, SHARE) == share


def test_feet_for_all_rows_put_a_bare_column_in_doubt(page, upload, choose):
    choose("Capture")
    upload(HEADER + "A,0.01,0.02,0.013,1\n")
    give(page, "inlet_length", "10 ft")
    expect(page.locator("#file-status")).to_contain_text("no unit is given for 'flow'")


def test_the_units_that_columns_are_read_in_are_named(page, upload, choose):
    choose("Capture")
    upload("SL,Sx,n,Q (cfs),L (ft)\n0.01,0.02,0.013,1,5\n")
    expect(page.locator("#file-basis")).to_contain_text("own units (cfs, ft)")
    control(page, "Unit", "inlet_length").select_option("m")
    assert column(page, "L (ft), read in m") == ["5"]
    expect(page.locator("#file-basis")).to_contain_text("SI units, apart from columns in cfs")


def test_a_loaded_file_is_printed_with_its_mapping(page, upload):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 695, "height": 1000})  # A4 within its margins.
    expect(page.locator("#file")).to_be_hidden()
    upload(HEADER + "A,0.01,0.02,0.013,0.01\n" * 60 + "B,0.01,0.02,0.013,-1\n")
    expect(page.locator("#file-rows .why").last).to_be_visible()
    expect(control(page, "Source", "flow")).to_be_visible()
    for scroller in page.locator("#file .scroller").all():
        assert scroller.evaluate("it => it.scrollHeight <= it.clientHeight + 1")
        assert scroller.evaluate("it => it.scrollWidth <= it.clientWidth + 1")


def test_a_way_on_goes_with_the_file_until_it_is_removed(page, visit, upload):
    visit()
    upload("SL,Sx,n,Q,model\n0.01,0.02,0.013,0.01,hec22\n")
    way = page.get_by_title("model=hec22", exact=True).last
    way.click()
    assert column(page, FULL_LENGTH) == ["4.2"]
    page.get_by_title("Remove model=hec22").click()
    way.click()
    upload(HEADER + "A,0.01,0.04,0.013,0.01\n", "another.csv")
    expect(page.locator("#file-basis")).to_contain_text("Computed by gp.")


def test_a_way_on_by_columns_sets_the_mapping_and_keeps_its_values(page, upload):
    upload("Q = L/s\nSL,Sx,Q\n0.01,0.02,10\n")
    give(page, "manning_n", "0.013")
    page.get_by_title("flow(L/s):Q").click()
    assert column(page, FULL_LENGTH) == ["4.2"]
    expect(control(page, "Unit", "flow")).to_have_value("L/s")


def test_own_words_and_the_headers_row_are_typed_and_the_reading_is_told(page, upload):
    upload("SL,Sx,n,Q,inlet_type,Año\n" * 2 + "0.01,0.02,0.013,0.01,CI,1990\n")
    page.get_by_label("Header row").fill("0")
    expect(page.locator("#file-status")).to_contain_text("header row")
    page.get_by_label("Header row").fill("2")
    expect(page.locator("#file-status")).to_contain_text("1 row: 0 ok")
    page.get_by_label("Own words").fill("CI:curb")
    assert column(page, FULL_LENGTH) == ["4.2"]
    expect(page.locator(".account p")).to_have_text(
        ["Columns not read: Año.", "Left at their defaults: gutter depression, local depression."]
    )


def test_long_openings_holds_for_the_case_its_plot_its_address_and_a_file(
    page, visit, upload, client, settle
):
    case = {name: ROW[name] for name in ("longitudinal_slope", "cross_slope", "manning_n")}
    case |= {"flow": 0.15, "inlet_length": 6, "gutter_width": 0.6, "local_depression": 0.05}
    capped, printed = (
        100 * client.get("/curb-inlet/capture", params=case | rule).json()["efficiency"]
        for rule in ({}, {"long_openings": "as_printed"})
    )
    assert printed > capped + 10
    visit("curb-inlet/capture", **case)
    with page.expect_request(lambda it: it.method == "POST" and "=as_printed" in it.url):
        page.get_by_label("Long openings").select_option("as_printed")
    settle()
    page.reload()
    expect(page.locator("#figure")).to_contain_text(f"{printed:.3g}")
    upload(f"{','.join(case)}\n{','.join(map(str, case.values()))}\n")
    assert column(page, SHARE) == [f"{printed:.4g}"]
