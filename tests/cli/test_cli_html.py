"""The HTML page, in a real browser."""

import os

import pytest
from cli_samples import HOSTILE, SAMPLE, SAMPLE_PROOFS, SAMPLE_ROOT, hostile_report, loaded
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.add_argument("--headless")
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(service=Service("chromedriver"), options=options) as chromium:
        yield chromium


@pytest.fixture
def open_page(browser, show, tmp_path):
    def open_report(report):
        page = tmp_path / "report.html"
        page.write_text(show(report, "--format", "html", *SAMPLE_ROOT))
        browser.get(page.as_uri())
        return browser
    return open_report


def texts(page, selector):
    """Of the visible elements."""
    return page.execute_script("return [...document.querySelectorAll(arguments[0])]"
                               ".filter(each => each.checkVisibility()).map(each => each.innerText)",
                               selector)


def test_page_shows_regions_values_and_stacks(open_page):
    page = open_page(loaded(SAMPLE))
    assert texts(page, "h1") == ["glstatewatch: failed"]
    assert texts(page, "#regions tbody tr:first-child td") == ["overlay", "failed", "600", "10", "0", "1"]
    assert texts(page, "article .values td")[:3] == ["GL_BLEND_SRC_RGB", "GL_ONE", "GL_SRC_ALPHA"]
    assert texts(page, "article li") == []
    page.find_element(By.TAG_NAME, "summary").click()
    assert texts(page, "article li") == ["Overlay::draw  src/overlay.cpp:88", "main  src/main.cpp:31"]
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert page.get_log("browser") == []


def test_filters(open_page):
    page = open_page(loaded(SAMPLE))

    def shown_after(control, choice):
        Select(page.find_element(By.ID, control)).select_by_visible_text(choice)
        return len(texts(page, "article"))

    assert shown_after("region", "video") == 2
    assert shown_after("kind", "latent") == 1
    assert shown_after("label", "error") == 0
    assert shown_after("kind", "All kinds") == 0
    assert shown_after("region", "All regions") == 9
    page.find_element(By.ID, "used").click()
    assert texts(page, "#shown") == ["2 of 12 shown"]
    page.find_element(By.ID, "search").send_keys("Font Atlas")
    assert texts(page, "article td")[0] == "GL_TEXTURE_BINDING_2D[2]" and len(texts(page, "article")) == 1


def test_markup_in_names_stays_text(open_page):
    page = open_page(hostile_report(HOSTILE))
    assert texts(page, "#regions code") == texts(page, "#notes li") == [HOSTILE]
    assert page.title == "glstatewatch: failed"
    assert page.execute_script("return [document.images.length, document.scripts.length]") == [0, 1]


COLOURS_AT_CORNERS = """return [...document.images].slice(3).map(image => {
  const canvas = new OffscreenCanvas(64, 64).getContext("2d", {willReadFrequently: true});
  canvas.drawImage(image, 0, 0);
  return [[0, 63], [63, 0]].map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data.slice(0, 3)]);
})"""


def test_visible_findings_have_three_pictures_and_harmless_ones_are_folded(open_page):
    page = open_page(loaded(SAMPLE_PROOFS))
    assert texts(page, "figcaption") == ["As drawn", "As it should be", "Difference"] * 2
    # The scissor box lets only the lower left of the red triangle through.
    red, green, same, differs = [255, 0, 0], [0, 255, 0], [24, 24, 24], [255, 0, 128]
    assert page.execute_script(COLOURS_AT_CORNERS) == [[red, green], [red, red], [same, differs]]
    assert len(texts(page, "article")) == 3
    page.find_element(By.ID, "unfold").click()
    assert "dither" in texts(page, "article h3")[3]
    assert page.get_log("browser") == []


def test_a_report_cannot_make_the_page_load_a_picture(open_page):
    report = loaded(SAMPLE_PROOFS)
    for finding in report["findings"]:
        finding["proof"]["images"] = {"drawn": "picture.png", "expected": 'data:image/png;base64,"><img src=x>'}
    assert open_page(report).execute_script("return document.images.length") == 0
