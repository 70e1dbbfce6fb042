"""The forms and their answers. Expected numbers are the API's own, unless worked by hand."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from drawn_lengths import DRAWN, NO_LENGTHS, UNCLEAR
from support import CFS, FOOT

STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.013, "flow": 0.01}
HEADLINES = [
    ("Street inlet", "Length", "/curb-inlet/length", "length", "m"),
    ("Street inlet", "Capture", "/curb-inlet/capture", "efficiency", "%"),
    ("Street inlet", "Capacity", "/curb-inlet/capacity", "capacity", "m³/s"),
    ("Street inlet", "Sag", "/curb-inlet/sag", "curb_depth", "m"),
    ("Street inlet", "Spacing", "/curb-inlet/spacing", "spacing", "m"),
    ("Street inlet", "Gutter", "/curb-inlet/gutter", "spread", "m"),
    ("Radial gate", "Discharge", "/radial-gate/discharge", "discharge", "m³/s"),
    ("Radial gate", "Opening for a flow", "/radial-gate/opening", "opening", "m"),
]


def test_every_form_opens_on_a_working_example(page, client, choose):
    page.goto("/")
    for structure, tab, path, result, unit in HEADLINES:
        choose(structure)
        choose(tab)
        fields = page.locator("#main-fields input").all()
        texts = {field.get_attribute("id"): field.input_value() for field in fields}
        case = {name: float(text) for name, text in texts.items() if text}
        case |= {name: value / 100 for name, value in case.items() if name.endswith("_slope")}
        expected = client.post(path, json=case).json()[result] * (100 if unit == "%" else 1)
        figure, shown_unit = page.locator("#figure").inner_text().split()
        assert (float(figure), shown_unit) == (float(f"{expected:.3g}"), unit), tab
        expect(page.locator("#sketch")).to_contain_text(re.compile(r"(L|W|Q) = \d"))
        expect(page.locator("#plot .strip .case")).to_be_visible()


def test_the_answer_follows_typing_in_percent(page, visit):
    visit(model="hec22", **STREET)
    page.locator("#cross_slope").fill("2")
    # By hand: 0.817 * 0.01^0.42 * 0.01^0.3 * (0.013 * 0.02)^-0.6 = 4.200.
    expect(page.locator("#figure")).to_have_text("4.20 m")
    expect(page.locator("#interval")).to_have_text("This model gives no interval.")
    expect(page.locator("#status")).to_have_text("No tested range to check")
    expect(page.locator("#sketch")).to_contain_text("L = 4.20 m")
    expect(page.locator("#sketch")).to_contain_text("Cross slope = 2%")


def test_the_interval_and_the_status_are_in_words(page, visit, client):
    visit(**STREET)
    answer = client.post("/curb-inlet/length", json=STREET).json()
    ends = f"{answer['length_lo']:.2f} to {answer['length_hi']:.2f} m"
    expect(page.locator("#interval")).to_have_text(f"90% prediction interval: {ends}")
    expect(page.locator("#status")).to_have_text("Within the model's range")
    page.locator("#longitudinal_slope").fill("0.1")
    expect(page.locator("#status")).to_have_text("Extrapolated")
    expect(page.locator("#message")).to_contain_text("grade is under the tested 0.1%")


def test_switching_units_converts_without_drift(page, visit, choose, client):
    visit(**STREET)
    page.locator("#flow").fill("0.0123456789")
    for _ in range(3):
        choose("US")
        expect(page.locator("#flow")).to_have_value(f"{0.0123456789 / CFS:.6g}")
        choose("SI")
        expect(page.locator("#flow")).to_have_value("0.0123456789")
    choose("US")
    metres = client.post("/curb-inlet/length", json=STREET | {"flow": 0.0123456789}).json()[
        "length"
    ]
    expect(page.locator("#figure")).to_have_text(f"{metres / FOOT:.2f} ft")
    expect(page.locator("#cross_slope")).to_have_value("4")
    # Table 4's 0.000057 to 0.045449 m3/s is 0.002013 to 1.605 cfs, here rounded inwards.
    expect(page.locator("#flow-range")).to_have_text("Tested: 0.00202 to 1.6 cfs.")


def test_rainfall_converts_to_inches(page, visit, choose, settle):
    visit("curb-inlet/spacing")
    page.locator("#rainfall_intensity").fill("127")
    settle()
    metres = float(page.locator("#figure").inner_text().split()[0])
    choose("US")
    expect(page.locator("#rainfall_intensity")).to_have_value("5")
    feet = float(page.locator("#figure").inner_text().split()[0])
    assert feet * FOOT == pytest.approx(metres, rel=0.003)


def test_a_refusal_is_marked_at_its_field_with_ways_on(page, visit, client):
    visit(**STREET)
    grade, fault = page.locator("#longitudinal_slope"), page.locator("#longitudinal_slope-fault")
    grade.fill("6")
    expect(fault.locator("p")).to_have_text("Grade is 6%, outside gp's range of 0.1 to 4%.")
    expect(grade).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#figure")).to_have_text("\N{EN DASH}")
    expect(page.locator("#sketch")).not_to_contain_text("L =")
    expect(page.locator("#plot svg")).to_have_count(0)

    fault.get_by_role("button", name="Extrapolate").click()
    steep = STREET | {"longitudinal_slope": 0.06, "extrapolate": True}
    answer = client.post("/curb-inlet/length", json=steep).json()
    expect(page.locator("#figure")).to_have_text(f"{answer['length']:.2f} m")
    expect(page.locator("#status")).to_have_text("Extrapolated")
    expect(grade).not_to_have_attribute("aria-invalid", "true")

    page.locator("#extrapolate").uncheck()
    fault.get_by_role("button", name="Use hec22").click()
    expect(page.locator("#figure")).to_have_text(f"{answer['hec22_len']:.2f} m")
    expect(page.locator("#model")).to_have_value("hec22")


def test_an_impossible_value_has_no_way_on(page, visit):
    visit(**STREET)
    for field, text, words in [
        ("cross_slope", "40", "Cross slope is 40%, outside the possible 0 to 25%."),
        ("flow", "1,250", "Flow could be 1.250 or 1250: type one of those."),
        (
            "flow",
            "2 in",
            "Flow must be a number, alone or with m3/s, cfs, L/s, L/min, m3/h, gpm, MGD.",
        ),
    ]:
        page.locator(f"#{field}").fill(text)
        expect(page.locator(f"#{field}-fault")).to_have_text(words)
        expect(page.locator("#status")).to_have_text("No answer")


def test_a_blank_tailwater_is_not_free_flow(page, visit):
    visit("radial-gate/discharge")
    expect(page.locator("#answer")).to_contain_text("No gate model has been checked against")
    page.locator("#tailwater_depth").fill("")
    expect(page.locator("#tailwater_depth-fault p")).to_have_text("Tailwater depth is required.")
    page.reload()
    expect(page.locator("#status")).to_have_text("No answer")
    page.locator("#tailwater_depth").fill("0")
    expect(page.locator("#answer dd").last).to_have_text("Free")


def test_no_old_result_stays_beside_new_inputs(page, visit, hold, settle):
    visit(model="hec22", **STREET)
    calls = hold(r"/curb-inlet/length\?.*cross_slope=0\.0[23]&.*units=si&remarks=true$")
    page.locator("#cross_slope").fill("3")
    overtaken = calls.wait(1)
    for old in ("#figure", "#status", "#plot .strip .case"):
        expect(page.locator(old)).to_be_hidden()
    expect(page.locator("#sketch").get_by_text("L = ")).to_be_hidden()

    page.locator("#cross_slope").fill("2")
    overtaken.continue_()
    latest = calls.wait(2)
    assert page.locator("#figure").is_hidden()
    latest.continue_()
    settle()
    assert page.locator("#figure").inner_text() == "4.20 m"


def test_a_failing_service_leaves_no_answer(page, visit):
    visit(**STREET)
    page.route(
        re.compile(r"/curb-inlet/\w+\?"), lambda route: route.fulfill(status=503, body="down")
    )
    page.locator("#flow").fill("0.02")
    expect(page.locator("#message")).to_have_text("the service answered with status 503")
    expect(page.locator("#figure")).to_have_text("\N{EN DASH}")
    expect(page.locator("#comparison")).to_be_hidden()


def test_it_works_by_keyboard(page, visit, settle):
    visit()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "Tab", "ArrowRight")
    expect(page.locator("#flow-unit")).to_have_text("cfs")
    press("ArrowLeft", "Tab", "Tab", "Tab", "Tab", "Tab", "6", "Enter")
    expect(page.get_by_role("button", name="Extrapolate")).to_be_visible()
    press("Tab", "Enter")
    expect(page.locator("#status")).to_have_text("Extrapolated")
    expect(page.get_by_label("Grade", exact=True)).to_be_focused()

    settle()
    with page.expect_file_chooser():
        # In here, so that the browser is listening for the chooser before any key can open it.
        page.get_by_role("region", name="Every model's answer").focus()
        press("Tab", "Enter")


def test_the_model_and_the_tick_outlast_a_change_of_tab_and_back_undoes_it(page, visit, choose):
    visit(model="li", extrapolate="true", **STREET)
    figure = page.locator("#figure").inner_text()
    for name in ("Sag", "Radial gate"):
        choose(name)
    expect(page.locator("#extrapolate")).not_to_be_checked()
    page.go_back()
    expect(page.get_by_role("radio", name="Sag")).to_be_checked()
    expect(page.locator("#answered-by")).to_have_text("by hec22")
    choose("Capacity")
    expect(page.locator("#answered-by")).to_have_text("by li")
    expect(page.locator("#extrapolate")).to_be_checked()
    page.evaluate("history.go(-2)")
    expect(page.get_by_role("radio", name="Length")).to_be_checked()
    expect(page.locator("#figure")).to_have_text(figure)


def test_a_value_at_its_limit_stays_within_it_in_other_units(page, visit, choose, settle):
    visit("curb-inlet/capture", **STREET, inlet_length=1, gutter_width=0.6, local_depression=0.2)
    figure = page.locator("#figure").inner_text()
    choose("US")
    for step in (page.reload, lambda: None):
        settle()
        assert page.locator("#figure").inner_text() == figure
        expect(page.locator("#local_depression")).to_have_value("0.656168")
        step()
    page.locator("#local_depression").fill("0.66")
    expect(page.locator("#local_depression-fault")).to_contain_text(re.compile(r"0\.656\d* ft"))


@pytest.mark.parametrize("units", ["si", "us"])
def test_a_field_reads_a_unit_as_the_service_does(page, visit, client, units):
    visit("curb-inlet/capture", units=units)
    typed = {
        "inlet_length": ["36in", '30"', "4 FT", "5'", "90 cm", "800mm", "1,5 m"],
        "flow": ["40 L/s", "500 gpm", "1 cfs", "0.5 mgd", "90 m³/h", "0,03 m³/s"],
        "cross_slope": ["2,5 %"],
    }
    for name, texts in typed.items():
        for text in texts:
            page.locator(f"#{name}").fill(text)
            url = httpx.URL(page.locator("#curl").inner_text().split('"')[1])
            as_typed = url.copy_set_param(name, text.replace(",", "."))
            ours, its = (client.get(each).json()["captured"] for each in (url, as_typed))
            assert ours == pytest.approx(its, rel=1e-9), text
    restated = {"si": "1.5 m", "us": "4.92126 ft"}[units]
    expect(page.locator("#inlet_length-read")).to_have_text(f"That is {restated}.")
    expect(page.locator("#inlet_length-unit")).to_be_empty()


def test_a_field_reads_feet_inches_and_fractions(page, visit):
    visit("curb-inlet/capture", units="us")
    field, fault = page.locator("#inlet_length"), page.locator("#inlet_length-fault")
    for text, inches in DRAWN.items():
        field.fill(text)
        url = httpx.URL(page.locator("#curl").inner_text().split('"')[1])
        assert float(url.params["inlet_length"]) == pytest.approx(inches / 12), text
    expect(page.locator("#inlet_length-read")).to_have_text("That is 1.98958 ft.")
    for text in (*UNCLEAR, *NO_LENGTHS):
        field.fill("3")
        expect(fault).to_be_empty()
        field.fill(text)
        expect(fault).to_contain_text("is unclear" if text in UNCLEAR else "must be a number")


def test_a_stalled_request_holds_up_no_other_and_can_be_tried_again(page, visit, hold):
    visit(model="hec22", **STREET)
    calls = hold(r"/curb-inlet/length\?")
    page.locator("#cross_slope").fill("3")
    calls.wait(1)
    page.locator("#cross_slope").fill("2")
    calls.wait(2)
    expect(page).to_have_url(re.compile(r"cross_slope=0\.02&"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#message")).to_have_text("the request was cancelled")
    page.locator("#answer").get_by_role("button", name="Try again").click()
    calls.wait(3).continue_()
    expect(page.locator("#figure")).to_have_text("4.20 m")
