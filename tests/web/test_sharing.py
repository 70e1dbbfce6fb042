"""Taking a case elsewhere: by its address, as a call, on paper, on a phone, behind a prefix."""

import json
import re
import shlex
import subprocess

import pytest
from playwright.sync_api import expect

STEEP = {"longitudinal_slope": 0.07, "cross_slope": 0.015, "flow": 0.06, "extrapolate": "true"}
CROWDED = {
    "longitudinal_slope": 0.01,
    "cross_slope": 0.02,
    "manning_n": 0.016,
    "inlet_length": 3,
    "max_spread": 2.5,
    "drained_width": 10,
    "runoff_coefficient": 0.9,
    "rainfall_intensity": 120,
    "clogging": 0.1,
    "gutter_depression": 0.025,
    "local_depression": 0.025,
    "gutter_width": 0.6,
    "curb_height": 0.05,
}
SWEEPER = {"inlet_type": "combination", "grate_type": "p-50", "grate_length": 1, "grate_width": 0.6}


def test_the_address_and_the_curl_call_hold_the_case(page, visit, settle, curl):
    visit("curb-inlet/capture", units="us")
    page.get_by_text("More inputs").click()
    typed = {"longitudinal_slope": "5.7", "flow": "1.1", "inlet_length": "10", "clogging": "7"}
    for name, text in typed.items():
        page.locator(f"#{name}").fill(text)
    page.locator("#model").select_option("gp")
    settle()
    page.locator("#extrapolate").check()
    settle()
    figure = page.locator("#figure").inner_text()
    assert "longitudinal_slope=0.057&" in page.url

    page.goto(page.url)
    expect(page.locator("#figure")).to_have_text(figure)
    assert {name: page.locator(f"#{name}").input_value() for name in typed} == typed
    expect(page.locator("#clogging")).to_be_visible()

    program, *arguments = shlex.split(page.locator("#curl").inner_text())
    called = subprocess.run([curl, "--noproxy", "*", *arguments], capture_output=True, check=True)
    answer = json.loads(called.stdout)
    assert (program, answer["model"], answer["units"]) == ("curl", "gp", "us")
    assert figure == f"{100 * answer['efficiency']:.1f} %"
    assert answer["captured"] + answer["bypass"] == pytest.approx(1.1)


def test_an_address_is_never_half_read(page, visit):
    visit(longitudinal_slope=0.02, flow=0.02)
    expect(page.locator("#cross_slope-fault")).to_have_text("Cross slope is required.")
    for name, text in [("units", "feet"), ("model", "<b>best</b>"), ("maning_n", "0.016")]:
        visit(longitudinal_slope=0.02, cross_slope=0.04, flow=0.02, **{name: text})
        expect(page.get_by_role("alert")).to_contain_text(f"{name}={text}")
        expect(page.locator("#flow")).to_have_value("0.01")
    page.get_by_role("link", name="Open the case without it").click()
    expect(page.locator("#flow")).to_have_value("0.02")


def test_tracking_in_an_address_is_passed_over(page, visit):
    visit(**STEEP, utm_source="mail", fbclid="x")
    expect(page.locator("#flow")).to_have_value("0.06")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_notice_does_not_print_and_an_edit_clears_it(page, visit):
    visit(maning_n=0.016)
    for media, is_shown in (("print", False), ("screen", True)):
        page.emulate_media(media=media)
        assert page.locator("#notice").is_visible() == is_shown
    page.locator("#flow").fill("0.02")
    expect(page.locator("#notice")).to_be_hidden()


def test_printing_waits_for_the_answer(page, visit, hold, settle):
    visit(model="hec22")
    page.evaluate("""() => {
        window.printed = [];
        window.print = () => printed.push(document.querySelector("#figure").innerText);
    }""")
    calls = hold(r"/curb-inlet/length\?")
    page.locator("#cross_slope").fill("2")
    call = calls.wait(1)
    page.keyboard.press("Control+p")
    page.emulate_media(media="print")
    expect(page.locator("#unfinished")).to_be_visible()
    assert page.evaluate("printed") == []
    call.continue_()
    settle()
    # By hand: 0.817 * 0.01^0.42 * 0.01^0.3 * (0.013 * 0.02)^-0.6 = 4.200.
    assert page.evaluate("printed") == ["4.20 m"]
    expect(page.locator("#unfinished")).to_be_hidden()


def test_a_phone_keeps_the_answer_in_view_of_the_field(page, visit, settle):
    page.set_viewport_size({"width": 360, "height": 320})
    visit("curb-inlet/spacing")
    page.locator("#rainfall_intensity").fill("90")
    settle()
    expect(page.locator("#glance strong")).to_have_text(page.locator("#figure").inner_text())
    expect(page.locator("#glance")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#rainfall_intensity")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("calculation", "case", "an_input"),
    [
        ("curb-inlet/length", STEEP, "Cross slope 1.5%"),
        ("curb-inlet/spacing", CROWDED, "Clogging 10%"),
        ("curb-inlet/spacing", CROWDED | SWEEPER, "Inlet type Combination"),
        ("radial-gate/discharge", {}, "Tailwater depth 2.4 m"),
    ],
)
def test_it_prints_as_one_sheet(page, visit, client, calculation, case, an_input):
    visit(calculation, **case)
    page.emulate_media(media="print")
    sheet = " ".join(page.locator("body").inner_text().split())
    cards = client.get("/models").json()
    [card] = [card for card in cards if f"/{calculation}" in card["default_for"]]
    version = client.get("/health").json()["version"]
    source = "HEC-22 (3rd edition), Eq." if card["id"] == "hec22" else card["source"]
    for words in (an_input, card["title"], source, card["digest"], f"hydrorate {version}", "curl"):
        assert words in sheet
    expect(page.locator("#figure")).to_be_visible()
    # A combination in a depressed gutter has a page of equations.
    pages = 2 if case.get("inlet_type") == "combination" else 1
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == pages, paper


@pytest.mark.parametrize(
    ("calculation", "case"),
    [
        ("curb-inlet/length", STEEP),
        ("curb-inlet/spacing", CROWDED | SWEEPER),
        ("radial-gate/discharge", {}),
    ],
)
def test_a_phone_needs_no_sideways_scroll(page, visit, calculation, case):
    page.set_viewport_size({"width": 320, "height": 640})
    visit(calculation, **case)
    overflows = page.locator("html, .card, .scroller").evaluate_all(
        "parts => parts.filter(part => part.scrollWidth > part.clientWidth).map(part => part.id)"
    )
    assert overflows == []


def test_it_works_behind_a_path_prefix(page, server, settle):
    outside = []

    def proxy(route):
        url, prefix = route.request.url, f"{server.url}/tools/hydrorate/"
        if not url.startswith(prefix):
            outside.append(url)
        route.fulfill(response=route.fetch(url=url.replace(prefix, f"{server.url}/")))

    page.route("**/*", proxy)
    page.goto("/tools/hydrorate/")
    settle()
    expect(page.locator("#plot .strip .case")).to_be_visible()
    expect(page.locator("#curl")).to_contain_text("/tools/hydrorate/curb-inlet/length?")
    assert outside == []
