"""The page follows the service's declarations and codes, whatever its sentences say."""

import re

import pytest
from playwright.sync_api import expect

STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.013, "flow": 0.01}
REWORDED = "anders gesagt; use model=li, 0.5 cross_slope (m or ft). Default: 7 'max_spread'"
IN_LABELS = "anders gesagt; use model li, 0.5 cross slope (m or ft). Default: 7 'max_spread'"


@pytest.fixture
def alter(page):
    """Change each JSON object in the service's answers on its way to the page."""

    def start(change):
        def altered(value):
            if isinstance(value, list):
                return [altered(each) for each in value]
            if isinstance(value, dict):
                return change({key: altered(each) for key, each in value.items()})
            return value

        def relay(route):
            response = route.fetch()
            route.fulfill(response=response, json=altered(response.json()))

        page.route(re.compile(r"/calculations$|/curb-inlet/(length|capture)\?"), relay)

    return start


def test_rewording_the_service_changes_nothing_that_the_page_composes(page, visit, alter):
    sentences = ("msg", "message", "description")
    alter(lambda each: each | {key: REWORDED for key in sentences if key in each})
    visit(units="us", **STREET | {"flow": 2})
    fault = page.locator("#flow-fault")
    # Table 4's 0.000057 to 0.045449 m3/s, in cfs and rounded inwards.
    expect(fault.locator("p")).to_have_text(
        "Flow is 2 cfs, outside gp's range of 0.00202 to 1.6 cfs."
    )
    expect(fault.get_by_role("button")).to_have_text(["Extrapolate", "Use hec22"])
    expect(page.locator("#manning_n-unit")).to_be_empty()
    expect(page.locator("#local_depression")).to_have_attribute("placeholder", "0")

    fault.get_by_role("button", name="Extrapolate").click()
    expect(page.locator("#message")).to_contain_text("flow is outside the tested 0.00202 to 1.6")
    expect(page.locator("#message")).to_contain_text(IN_LABELS)
    page.locator("#longitudinal_slope").fill("0")
    expect(page.locator("#longitudinal_slope-fault")).to_have_text(IN_LABELS)


def test_units_and_defaults_are_the_declared_ones(page, visit, choose, alter):
    def in_yards(each):
        if each.get("dimension") != "length":
            return each
        return each | {"units": {"si": "m", "us": "yd", "si_per_us": 0.9144}, "default": 0.4572}

    alter(in_yards)
    visit(longitudinal_slope=0.01, cross_slope=0.04, flow=0.01, curb_height=0.18288)
    choose("US")
    expect(page.locator("#curb_height")).to_have_value("0.2")
    expect(page.locator("#curb_height-unit")).to_have_text("yd")
    expect(page.locator("#gutter_width")).to_have_attribute("placeholder", "0.5")


def test_a_kind_that_the_page_does_not_know_is_offered_and_not_drawn(page, visit, alter):
    def with_manhole(each):
        is_kind = each.get("name") == "inlet_type"
        return each | {"choices": ["man_hole", *each["choices"]]} if is_kind else each

    alter(with_manhole)
    visit("curb-inlet/capture")
    kind = page.get_by_label("Inlet type")
    expect(kind).to_have_value("curb")
    kind.select_option(label="Man hole")
    expect(kind).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#sketch .opening")).to_have_count(0)
    page.reload()
    expect(kind).to_have_value("man_hole")
    kind.select_option("curb")
    expect(page.locator("#sheet-values")).to_contain_text("Inlet typeCurb opening")


def test_the_stand_in_answers_a_depressed_inlet_unless_a_model_is_chosen(page, visit, client):
    visit(gutter_width=0.6, local_depression=0, **STREET)
    expect(page.locator("#answered-by")).to_have_text("by gp")
    page.locator("#local_depression").fill("0.05")
    case = STREET | {"gutter_width": 0.6, "local_depression": 0.05}
    answer = client.post("/curb-inlet/length?model=hec22", json=case).json()
    expect(page.locator("#figure")).to_have_text(f"{answer['length']:.2f} m")
    for part, words in {
        "#answered-by": "by hec22",
        "#status": "No tested range to check",
        "#model option:checked": "Default (hec22)",
        "#basis": "FHWA HEC-22",
        "#comparison [aria-current]": "FHWA HEC-22",
    }.items():
        expect(page.locator(part)).to_contain_text(words)
    expect(page.locator("#flow-range")).to_be_empty()
    assert "model=" not in page.url + page.locator("#curl").inner_text()

    page.locator("#model").select_option("gp")
    page.locator("#local_depression-fault").get_by_role("button", name="Use hec22").click()
    expect(page.locator("#figure")).to_have_text(f"{answer['length']:.2f} m")


def test_the_basis_has_the_equations_in_the_chosen_units(page, visit):
    basis = page.locator("#basis")
    visit("curb-inlet/capture", units="us")
    # HEC-22's Eq. 4-22 has 0.6 in feet.
    expect(basis).to_contain_text("L_T = 0.6 Q^0.42")
    expect(basis).not_to_contain_text("0.817")
    page.locator("#model").select_option("li")
    expect(basis).to_contain_text("The model works in SI")
    expect(basis).not_to_contain_text("L_T =")
    expect(basis).to_contain_text("max(1 - L / L_T, 0)^1.8")


def test_a_sag_asks_for_its_opening_s_height_at_that_field(page, visit):
    visit("curb-inlet/sag")
    page.locator("#opening_height").fill("")
    expect(page.locator("#opening_height-fault")).to_contain_text("required")


def test_a_model_s_row_leaves_out_what_is_said_of_every_model(page, visit):
    visit(longitudinal_slope=0.01, cross_slope=0.04, flow=0.01)
    expect(page.locator("#message")).to_contain_text("laboratory's")
    expect(page.locator("#comparison [aria-current] .why")).to_be_empty()
    page.locator("#longitudinal_slope").fill("6")
    expect(page.locator("#comparison [aria-current] .why")).to_contain_text("range")
