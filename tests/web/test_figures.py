"""The sketches, plots and table of models, read back from the drawing and held to the API."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from support import CFS, FOOT
from web.drawings import plotted, points_of

STREET = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.013, "flow": 0.01}
GATE = {
    "opening": 0.9,
    "upstream_depth": 3,
    "tailwater_depth": 2.4,
    "width": 4,
    "radius": 4,
    "trunnion_height": 2.7,
}


def test_the_inlet_plot_holds_the_curve_its_band_and_hec22(page, visit, client):
    visit(units="us", **STREET | {"flow": 0.9})
    answer = client.post("/curb-inlet/length?units=us", json=STREET | {"flow": 0.9}).json()

    def heights(kind):
        points = plotted(page, kind)
        return points[np.abs(points[:, 0] - 0.9) < 0.002, 1]

    for kind, names in {
        ".case": ["length"],
        ".curve": ["length"],
        ".band": ["length_lo", "length_hi"],
        ".reference": ["hec22_len"],
    }.items():
        assert heights(kind) == pytest.approx([answer[name] for name in names], abs=0.01), kind
    # Lengths over 3.5 m are extrapolated.
    assert plotted(page, ".curve.ok")[:, 1].max() == pytest.approx(3.5 / FOOT, abs=0.1)
    assert plotted(page, ".curve.extrapolated")[:, 0].max() == pytest.approx(1.8, abs=0.002)

    # 1% at n = 0.013 is 0.59% at n = 0.01: the paper's runs 5, 19, 30 and 44, at 0.5% and 4%.
    measured = [(0.000623, 2), (0.00201, 4), (0.013139, 8), (0.021181, 10)]
    in_us = np.array([(flow / CFS, feet) for flow, feet in measured])
    assert plotted(page, ".run") == pytest.approx(in_us, abs=0.001)
    expect(page.locator("#plot")).to_contain_text("measured at a grade of 0.5% and a cross slope")


def test_the_capacity_and_its_interval_lie_on_the_plot(page, visit, client):
    case = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.013, "inlet_length": 2}
    visit("curb-inlet/capacity", **case)
    answer = client.post("/curb-inlet/capacity", json=case).json()
    ends = f"{answer['cap_lo']:#.3g} to {answer['cap_hi']:#.3g} m³/s"
    expect(page.locator("#interval")).to_have_text(f"90% prediction interval: {ends}")
    expect(page.locator("#answer dd")).to_have_text(f"{answer['hec22_cap']:#.3g} m³/s")
    lower, upper = np.split(plotted(page, ".band"), 2)
    edges = {"cap_lo": upper[::-1], "cap_hi": lower, "hec22_cap": plotted(page, ".reference")}
    for name, edge in edges.items():
        assert np.interp(answer[name], *edge.T) == pytest.approx(2, rel=0.02), name


@pytest.mark.parametrize(("name", "given"), [("length", "flow"), ("capacity", "inlet_length")])
def test_a_depressed_inlet_is_drawn_without_the_undepressed_runs(page, visit, name, given):
    road = {"longitudinal_slope": 0.01, "cross_slope": 0.04, "manning_n": 0.013}
    size = {"flow": 0.02, "inlet_length": 2}[given]
    visit(f"curb-inlet/{name}", **road, **{given: size}, local_depression=0.05, gutter_width=0.6)
    [(flow, length)], curve = plotted(page, ".case"), np.unique(plotted(page, ".curve"), axis=0)
    assert np.interp(flow, *curve.T) == pytest.approx(length, rel=0.005)
    assert page.locator("#plot .run, #plot .band").count() == 0
    expect(page.locator("#plot")).to_contain_text("Computed by hec22")
    expect(page.locator("#sketch")).to_contain_text("Local depression = 0.05 m")


def test_a_suspect_run_is_left_out(page, visit):
    visit(longitudinal_slope=0.02, cross_slope=0.04, flow=0.005)
    titles = [it.get_attribute("title") for it in page.locator("#plot .strip .run").all()]
    assert [title.split(",")[0] for title in titles] == ["Run 12", "Run 24", "Run 36", "Run 50"]


def test_a_case_given_by_depth_is_plotted_by_depth(page, visit):
    visit(longitudinal_slope=0.01, cross_slope=0.04, depth=0.03)
    expect(page.locator("#plot h3")).to_have_text("Length for full capture against depth")
    [(depth, length)], curve = plotted(page, ".case"), plotted(page, ".curve")
    assert (depth, np.interp(depth, *np.unique(curve, axis=0).T)) == pytest.approx(
        (0.03, length), rel=0.002
    )


def test_the_gate_plot_marks_the_change_of_regime(page, visit, client):
    visit("radial-gate/discharge", **GATE)
    changes = plotted(page, ".divider")[::2, 0]
    regimes = [
        client.post("/radial-gate/discharge", json=GATE | {"opening": opening}).json()["regime"]
        for change in changes
        for opening in (change - 0.02, change + 0.02)
    ]
    assert regimes == ["submerged", "free", "free", "weir"]
    assert page.locator("#plot .strip-name").all_text_contents() == ["submerged", "free", "weir"]
    discharge = client.post("/radial-gate/discharge", json=GATE).json()["discharge"]
    curve = plotted(page, ".curve.ok")
    assert np.interp(0.9, *curve.T) == pytest.approx(discharge, rel=0.002)


def test_the_gate_is_drawn_to_scale(page, visit, settle):
    visit("radial-gate/discharge", **GATE)
    page.locator("#opening").fill("1.5")
    settle()
    floor = points_of(page, "#sketch .outline")[0, 1]
    [pin], skin = points_of(page, "#sketch .pin"), points_of(page, "#sketch .skin")
    surface = points_of(page, "#sketch .surface")
    metre = (floor - pin[1]) / 2.7
    heights = (floor - np.array([skin[0, 1], surface[0, 1], surface[-1, 1]])) / metre
    assert heights == pytest.approx([1.5, 3, 2.4], abs=0.001)
    assert np.hypot(*(skin - pin).T) / metre == pytest.approx(4, abs=0.001)
    expect(page.locator("#sketch svg")).to_have_accessible_name(re.compile(r"W = 1\.5 m"))


@pytest.mark.parametrize(
    ("calculation", "case"), [("curb-inlet/length", STREET), ("radial-gate/discharge", GATE)]
)
def test_every_model_is_side_by_side(page, visit, client, calculation, case):
    visit(calculation, **case)
    structure, result = calculation.split("/")
    rows = client.post(f"/{structure}/compare", json=case).json()
    models = page.locator("#comparison tbody code").all_inner_texts()
    values = page.locator("#comparison td:first-of-type").all_inner_texts()
    assert dict(zip(models, map(float, values), strict=True)) == {
        row["model"]: float(f"{row[result]:.3g}") for row in rows
    }


def test_an_overtaken_batch_blocks_nothing_and_a_full_queue_is_retried(page, visit, hold, settle):
    visit(**STREET)
    batches = hold("/batch")
    page.locator("#flow").fill("0.02")
    batches.wait(1)
    page.locator("#flow").fill("0.03")
    expect(page.locator("#sketch").get_by_text("Q = 0.03")).to_be_visible()
    refused = batches.wait(2)
    assert page.locator("#plot .strip .case").is_hidden()
    refused.fulfill(status=503, headers={"Retry-After": "1"}, body="busy")
    batches.wait(3).continue_()
    settle()
    assert plotted(page, ".case")[0, 0] == pytest.approx(0.03, rel=0.001)
    assert len(batches) == 3
