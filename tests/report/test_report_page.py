"""The recorded report of the paper as a reviewer meets it: in a real browser, on a phone and on paper."""

import re
import shlex
import shutil
import subprocess
import sys
import warnings
from io import BytesIO
from urllib.parse import unquote, urlparse

import matplotlib
import pytest
from workflow import ROOT

from lgi.plot_style import cjk_fonts, new_figure, use_style

PHONE, DESK, PRINTED_WIDTH = 390, 1280, 688  # The last is A4 without its margins, in CSS pixels.
REPORT = "reports/overnight/recorded"
CUT_OFF = """selector => [...document.querySelectorAll(selector)]
    .filter(each => each.getBoundingClientRect().right > innerWidth + 1 || each.scrollWidth > each.clientWidth + 1)
    .map(each => each.outerHTML.slice(0, 200))"""
SMALLEST_TYPE = """selector => Math.min(...[...document.querySelectorAll(selector)]
    .map(each => parseFloat(getComputedStyle(each).fontSize)))"""


def lgi(folder, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        return subprocess.check_output([sys.executable, "-m", "lgi", *arguments], cwd=folder, text=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reviewer")
    lgi(folder, "report", "overnight", "--recorded")
    return folder


@pytest.fixture(scope="module")
def opened(folder):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), timeout=0).new_page()
        page.set_default_timeout(200_000)
        page.goto((folder / REPORT / "index.html").as_uri())
        yield page


@pytest.fixture
def page(opened):
    opened.keyboard.press("Escape")
    opened.wait_for_selector("dialog[open]", state="detached")
    opened.emulate_media(media="screen")
    opened.set_viewport_size({"width": DESK, "height": 800})
    return opened


def table_under(page, key):
    return page.locator(f"#{key} ~ .table-block").first


def number_in(table, label):
    return table.locator(f'.wide tr:has(th:text-is("{label}")) a.number').first


def is_on_screen(element):
    return element.evaluate("each => { const { top } = each.getBoundingClientRect(); return 0 <= top && top < 800 }")


@pytest.mark.slow
def test_every_link_leads_to_one_place_on_the_page_or_to_a_file(page, folder):
    links = page.evaluate("[...document.links].map(link => link.getAttribute('href').slice(0, 200))")
    names = page.evaluate("[...document.querySelectorAll('[id]')].map(each => each.id)")
    assert len(set(names)) == len(names)
    assert {link[1:] for link in links if link.startswith("#")} <= set(names)
    files = [unquote(link.path) for link in map(urlparse, links) if link.path and not link.scheme]
    assert len(files) > 100
    assert [name for name in files if not (folder / REPORT / name).is_file()] == []


@pytest.mark.slow
def test_a_claim_leads_to_its_verdict_table_and_plot_in_one_colour_and_on_to_its_runs(page):
    def colour(element):
        return element.evaluate("each => getComputedStyle(each).getPropertyValue('--tone')")

    line = page.locator(".claims .line", has_text="1. Products beat single spaces")
    line.locator("a").click()
    verdict, table, plot = (page.locator(f"#claim-1 ~ {kind}").first for kind in (".verdict", ".table-block", ".chart"))
    assert all(map(is_on_screen, [verdict, table, plot, page.locator("nav a").first]))
    for part in (table, plot):
        assert line.locator(".numbers").inner_text() in part.inner_text()
    marks = [line.locator(".point"), verdict, table.locator(".badge"), plot.locator(".diamond")]
    assert len(set(map(colour, marks)) - {""}) == 1
    assert colour(verdict) != colour(page.locator("#claim-2 + .verdict"))
    page.locator("#claim-1 ~ p a", has_text="Table 2").first.click()
    assert is_on_screen(page.locator("#table2"))


@pytest.mark.slow
def test_the_coverage_leads_to_a_withheld_figure_that_says_why(page):
    table_under(page, "coverage").locator("tr", has_text="Figures, withheld").locator("a").first.click()
    assert is_on_screen(page.locator("#figure14"))
    assert "terms" in page.locator("#figure14 + p").inner_text()


@pytest.mark.slow
def test_a_recorded_figure_steps_through_its_epochs(page):
    slider = page.locator("#figure2 ~ figure .slider").first
    slider.locator("summary").click()
    slider.locator("input").fill(slider.locator("input").get_attribute("max"))
    assert slider.locator("output").inner_text().startswith("Epoch 1000, h = ")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "suffix"), [("LaTeX", "tex"), ("Markdown", "md"), ("CSV", "csv")])
def test_an_export_is_downloaded(page, folder, name, suffix):
    with page.expect_download() as download:
        table_under(page, "table4").get_by_role("link", name=name).click()
    assert download.value.suggested_filename == f"table4.{suffix}"
    assert download.value.path().read_bytes() == (folder / REPORT / f"tables/table4.{suffix}").read_bytes()


@pytest.mark.slow
def test_on_a_phone_figures_fit_and_wide_tables_keep_their_labels(page):
    page.set_viewport_size({"width": PHONE, "height": 800})
    assert page.evaluate(SMALLEST_TYPE, ".chart :is(.label, .numbers)") >= 13
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert page.evaluate(CUT_OFF, "img, .prose, .chart .numbers, .chart .badge") == []
    box = page.locator("#table2 ~ * .overflows").first
    box.locator(".scroll").evaluate("box => { box.scrollIntoView(); box.scrollLeft = box.scrollWidth }")
    label, last = (box.locator(f"tbody tr:first-child > :{end}-child").bounding_box() for end in ("first", "last"))
    assert 0 <= label["x"] < last["x"] < last["x"] + last["width"] <= PHONE
    assert box.locator(".hint").is_visible()
    assert page.locator("nav summary").bounding_box()["y"] == pytest.approx(10, abs=10)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "label", "words"),
    [
        ("table16", "GCN-dDGM-E", ["Test accuracy in %", "lgi rerun cs/"]),
        ("table2", "GCN-dDGM*, best product", ["Test accuracy in %", "lgi rerun texas/"]),
        ("table3", "GCN-dDGM*-E", ["Latent homophily"]),
        ("table5", "cora, modules = 1", ["Repeats", "GCN-dDGM-E", "no published time", "lgi run overnight table5"]),
    ],
)
def test_a_panel_repeats_its_row_and_number_and_shows_what_they_rest_on(page, key, label, words):
    link = number_in(table_under(page, key), label)
    link.click()
    panel = page.locator("dialog[open]")
    assert panel.locator("h3").inner_text().startswith(f"{label} · ")
    assert panel.locator("strong").inner_text() == link.inner_text()
    assert [word for word in words if word not in panel.inner_text()] == []
    number = link.inner_text().partition(" ±")[0]
    assert any(text.startswith(number) for text in panel.locator("dd").all_inner_texts()[1:])
    if values := panel.locator("tbody td:nth-child(2)").all_inner_texts():
        assert sum(map(float, values)) / len(values) == pytest.approx(float(number), abs=0.011)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["Back", "Escape", "Close"])
def test_closing_a_panel_keeps_the_readers_place_and_leaves_no_step_in_the_history(page, way):
    page.locator("nav a[href='#table16']").click()
    link = number_in(table_under(page, "table17"), "GCN-dDGM*-E")
    link.focus()
    place = page.evaluate("scrollY")
    link.press("Enter")
    page.wait_for_selector("dialog[open]")
    if way == "Back":
        page.go_back()
    elif way == "Escape":
        page.keyboard.press("Escape")
    else:
        page.click("dialog[open] .close")
    page.wait_for_selector("dialog[open]", state="detached")
    assert (page.evaluate("scrollY"), page.evaluate("location.hash")) == (place, "#table16")
    assert link.evaluate("link => link === document.activeElement")
    page.go_forward()
    assert page.locator("dialog[open] strong").inner_text() == link.inner_text()


@pytest.mark.slow
def test_the_printed_command_of_a_recorded_run_gets_its_score(page, folder):
    number_in(table_under(page, "table_planted"), "MLP").click()
    panel = page.locator("dialog[open]")
    program, *arguments = shlex.split(panel.locator("code").inner_text())
    recorded = float(panel.locator("tbody td").first.inner_text())
    assert program == "lgi"
    score = float(re.search(r"Test score: (\S+)", lgi(folder, *arguments))[1])
    assert 100 * score == pytest.approx(recorded, abs=2)  # Processors round differently, and training amplifies it.


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_every_exported_table_compiles_in_a_plain_article(folder, tmp_path):
    tables = sorted((folder / REPORT / "tables").glob("*.tex"))
    assert len(tables) > 50
    assert [path.name for path in tables if not path.read_bytes().isascii()] == []
    body = "".join(f"{path.read_text()}\\clearpage\n" for path in tables)
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,array,booktabs,graphicx}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-1000:]


@pytest.mark.slow
def test_in_print_nothing_is_cut_off_or_split(page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": PRINTED_WIDTH, "height": 1000})
    assert page.evaluate(CUT_OFF, "img, table, td, th") == []
    assert page.evaluate(SMALLEST_TYPE, ".table-block *") >= 7 * 96 / 72 - 0.01
    assert page.evaluate(
        "[...document.querySelectorAll('tr')].every(row => getComputedStyle(row).breakInside == 'avoid')"
    )
    if shutil.which("pdftotext"):
        printed = subprocess.run(["pdftotext", "-raw", "-", "-"], input=page.pdf(format="A4"), capture_output=True)
        text = re.sub(r"\s", "", printed.stdout.decode())
        wanted = page.locator(".table-block:not(.collapsed *) td:last-child a, #in-full + ul li").all_text_contents()
        assert len(wanted) > 50
        assert [each for each in wanted if re.sub(r"\s", "", each)[:30] not in text] == []
        last_lines = [each.strip().rpartition("\n")[2] for each in printed.stdout.decode().split("\f")]
        assert set(last_lines) & set(page.locator("h2, h3:not(dialog *)").all_text_contents()) == set()


@pytest.mark.skipif(not cjk_fonts(), reason="needs a font with Chinese letters")
def test_a_figure_draws_chinese_labels_without_complaint(caplog):
    with matplotlib.rc_context(), warnings.catch_warnings(action="error", category=UserWarning):
        use_style()
        figure = new_figure(1)
        figure.suptitle("細胞", weight="bold")
        for form in ("png", "pdf"):
            figure.savefig(BytesIO(), format=form)
    assert not caplog.messages
