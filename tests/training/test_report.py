import re
from html.parser import HTMLParser

import numpy as np
import polars as pl
import pytest

from hydrorate_training.report.curb import curb_page
from hydrorate_training.report.plots import Comparison, taylor

SEVEN = ["LR", "NLR", "GMDH", "MARS", "GP_PUK", "GP_RBF", "GP_Poly"]


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def page():
    return curb_page()


@pytest.fixture
def report(command, tmp_path):
    def run(table, *flags, name="rows.csv"):
        table.write_csv(tmp_path / name)
        done = command("report", tmp_path / name, "--out", tmp_path / "page.html", *flags)
        return done.err if done.code else Parsed((tmp_path / "page.html").read_text("utf-8"))

    return run


def table_of(page, words):
    (table,) = (t for section in page.sections for t in section.tables if words in t.caption)
    return table


def test_the_curb_page_needs_no_other_file(page):
    parsed = Parsed(page.html())
    assert len(parsed.links) == 3
    assert all(link.startswith("data:image/png;base64,iVBOR") for link in parsed.links)
    assert not {"script", "link"} & set(parsed.tags)


@pytest.mark.parametrize(("table", "pairs"), [("Table 6", 80), ("Table 10", 10)])
def test_our_figures_reproduce_the_papers_beside_them(page, table, pairs):
    text = " ".join(cell for row in table_of(page, table).rows for cell in row)
    ours, theirs = np.array(re.findall(r"([\d.]+) \[([\d.]+)\]", text), float).T
    assert len(ours) == pairs
    # The paper prints two decimals, from depths that Table A1 rounds.
    np.testing.assert_allclose(ours, theirs, rtol=0.025, atol=0.006)


def test_table_9_is_matched_to_its_runs(page):
    table = table_of(page, "Table 9")
    columns = dict(zip(table.header, zip(*table.rows, strict=True), strict=True))
    assert len(columns["Run"]) == 21
    assert columns["anfis"] == columns["Table 9"]


def test_a_gate_file_gets_all_seven_models_and_its_name_stays_text(report, simulated_gate):
    name = "<img src=x> & co.csv"
    parsed = report(simulated_gate(70)[:59], name=name)
    text = " ".join(parsed.texts)
    assert all(parsed.texts.count(model) == 2 for model in SEVEN)
    assert "The comparison needs 30 distinct cases, and there are 29" in text
    assert name in text
    assert parsed.tags.count("img") == 4
    assert "Accuracy on measured rows left out of the fit" in text


def test_computed_points_are_never_scored_as_accuracy(report, simulated_gate, gate_grid):
    for parsed in (
        report(gate_grid.filter(flow_regime="free")[::4]),
        report(simulated_gate(70).filter(tailwater_depth=0), "--computed"),
    ):
        text = " ".join(parsed.texts).lower()
        assert "agreement with computed points" in text
        assert not re.search("accura|measured", text)


def test_too_few_rows_for_any_comparison_are_refused(report, simulated_gate):
    assert "at least 10 distinct cases, and there are 9" in report(simulated_gate(9))


def test_ten_gaugings_get_residuals_by_opening_head_and_any_dates(report, simulated_gate):
    rows = simulated_gate(10)
    drifts = ["Drift over mean opening (m)", "Drift over head (m)", "Drift over date"]
    dates = [f"202{year}-06-01" for year in range(10)]
    for table, shown in ((rows, drifts[:2]), (rows.with_columns(Date=pl.Series(dates)), drifts)):
        parsed = report(table)
        assert [text for text in parsed.texts if text.startswith("Drift")] == shown
        assert parsed.tags.count("img") == len(shown) - 1
    text = " ".join(parsed.texts)
    assert "Correction against time" in text
    assert "the last 5 rows, by predicting later gaugings from earlier ones" in text


def test_distance_on_the_taylor_diagram_is_the_unbiased_rms_difference():
    observed, noise = np.random.default_rng(0).normal(size=(2, 50))
    predictions = {"good": 3 + observed + noise / 2, "backwards": -observed + noise}
    (axes,) = taylor(Comparison("Cd", "Computed", observed, predictions)).axes
    places = {line.get_label(): line.get_xydata()[0] for line in axes.lines}
    points = {name: radius * np.exp(1j * angle) for name, (angle, radius) in places.items()}
    for name, predicted in predictions.items():
        assert abs(points[name] - points["Computed"]) == pytest.approx(np.std(predicted - observed))
    assert axes.get_thetamax() == pytest.approx(180)
