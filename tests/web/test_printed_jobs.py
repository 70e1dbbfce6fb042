"""What a job puts on paper, as read back from Chromium's PDF."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect


@pytest.fixture
def printed(page, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF needs pdftotext")

    def words():
        page.pdf(path=tmp_path / "sheet.pdf", format="A4", prefer_css_page_size=True)
        command = ["pdftotext", "-layout", tmp_path / "sheet.pdf", "-"]
        return subprocess.check_output(command, text=True).split()

    return words


def test_the_street_prints_its_whole_sheet_and_what_is_made_up(page, settle, printed):
    page.goto("/?job=street")
    expect(page.frame_locator("iframe").locator("#findings")).to_be_visible()
    settle()
    text = " ".join(printed())
    assert text.startswith("This uses the made-up example's profile, rainfall")
    # The sheet's last line.
    assert "Model hec22: FHWA HEC-22, with digest" in text
    expect(page.locator("#paper")).to_have_count(0)
    expect(page.locator("#case")).to_have_css("background-color", "rgb(255, 255, 255)")
    # Firefox would leave out the inlets' marks if they were references.
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#paper use")).to_have_count(0)
    expect(page.locator("#paper g > #mark-sag").first).to_be_visible()


def test_a_wide_rating_card_prints_every_cell_whole(page, settle, printed):
    page.goto("/?job=rating")
    page.get_by_role("radio", name="US", exact=True).check()
    expect(page.locator("#upstream_depth")).to_have_value("8; 9; 10")
    page.locator("#opening").fill("0.2:6:0.2")
    page.locator("#gates").fill("3")
    settle()
    cells = page.locator(".rating td").all_inner_texts()
    assert len(cells) == 3 * 30
    on_paper = iter(printed())
    assert all(cell in on_paper for cell in cells)


def test_a_mapping_table_s_heading_stays_above_its_own_rows(page, visit, drop):
    visit("curb-inlet/gutter")
    drop("#file", "a.csv", "longitudinal_slope,cross_slope,manning_n,flow\n0.01,0.02,0.016,0.05\n")
    heading = page.locator("#file-mapping thead th").first
    expect(heading).to_have_css("position", "sticky")
    page.emulate_media(media="print")
    expect(heading).to_have_css("position", "static")
    expect(page.locator("#file-mapping .scroller")).to_have_css("max-height", "none")
