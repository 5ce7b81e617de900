"""A researcher's jobs in JupyterLab, with no terminal. None of them needs `rocnb learn` to serve it."""

import json
import re
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from docx import Document
from playwright.sync_api import expect
from support import ROOT

import rocnb
from benchmarks.jupyterlab import learning

SLOW = {"timeout": 180_000}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("forms")
    with learning(scratch):
        pass  # which copies the course, and trusts it
    with learning(scratch, plain=True) as record:
        yield record


@pytest.fixture
def begin(server, browser):
    """Opens a notebook, and presses its button at once, before Python has started."""
    with browser.new_context(viewport={"width": 1400, "height": 1100}) as context:
        context.set_default_timeout(SLOW["timeout"])

        def opened(name):
            page, space = context.new_page(), re.sub(r"\W", "", name)
            page.goto(f"{server['url']}lab/workspaces/{space}/tree/{name}?token={server['token']}")
            page.get_by_role("button", name="Click here to begin").click()
            return page

        yield opened


def fill(page, name, text):
    box = page.locator(f".rocnb-field-{name} input").last
    box.fill(text)
    box.press("Enter")


def save_and_reopen(page, server):
    """With a new kernel, as on another day."""
    expect(page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0, **SLOW)
    with page.expect_response(lambda one: one.request.method == "PUT" and "api/contents" in one.url):
        page.keyboard.press("Control+s")
    address, sessions = page.url, f"{server['url']}api/sessions"
    signed = {"Authorization": f"token {server['token']}"}
    page.goto("about:blank")
    for session in page.request.get(sessions, headers=signed).json():
        page.request.delete(f"{sessions}/{session['id']}", headers=signed)
    page.goto(address)
    page.get_by_text("| Idle").wait_for()


def test_from_a_large_workbook_to_word_and_a_live_report_and_back_another_day(begin, server, tmp_path):
    rng, ill = np.random.default_rng(1), np.arange(80) < 30
    table = pd.DataFrame(
        {"histology": np.where(ill, "Poor", "Good"), "marker": rng.normal(10 + 3 * ill, 2).round(1)}
    )
    table["assay"] = rng.normal(10 + 2 * ill, 2).round(1)
    book = tmp_path / "our study.xlsx"
    table.to_excel(book, index=False)
    with ZipFile(book, "a") as parts:  # a picture takes it over the 10 MB that one message can carry
        parts.writestr("xl/media/image1.png", rng.bytes(11_000_000))

    page = begin("report.ipynb")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(book)
    form = page.locator(".rocnb-form")
    for test in ("marker", "assay"):
        form.locator(".rocnb-field-score").get_by_text(test).click()
    form.get_by_role("button", name="mean disease: Poor").click()
    fill(page, "threshold", "marker=11; assay=11")  # two tests with cut-offs get the sliders of net benefit
    fill(page, "output", str(tmp_path / "outside the course"))

    for disease, box in {"relapse": "prevalence", "sepsis": "weight"}.items():
        fill(page, "disease", disease)
        expect(form.locator("code")).to_contain_text(disease, **SLOW)
        # Straight from a box to the button, which moves down in mid-click as a line is added above it.
        form.locator(f".rocnb-field-{box} input").fill("0.3")
        form.get_by_role("button", name="Make the report").hover()
        page.mouse.down()
        expect(form.locator("code")).to_contain_text(f"--{box}", **SLOW)
        page.mouse.up()
        with page.context.expect_page() as tab:
            form.get_by_role("link", name="Open the report").click()
        expect(tab.value.locator("body")).to_contain_text(disease)
        explorer = tab.value.locator(".rocnb-explorer[data-ready]").first
        before = explorer.locator(".readout").text_content()
        explorer.locator("[type=range]").first.evaluate(
            "one => { one.value = 0; one.dispatchEvent(new Event('input', { bubbles: true })) }"
        )
        assert explorer.locator(".readout").text_content() != before
        tab.value.close()
    with page.expect_download() as saved:
        form.get_by_role("link", name="Download the Word file").click()
    prose = " ".join(one.text for one in Document(str(saved.value.path())).paragraphs)
    assert saved.value.suggested_filename == "report.docx" and "sepsis" in prose and "relapse" not in prose

    save_and_reopen(page, server)
    expect(page.locator(".jp-Notebook")).to_contain_text("To bring it up")
    page.get_by_role("button", name="Click here to begin").click()
    expect(page.locator(".rocnb-field-disease input")).to_have_value("sepsis", **SLOW)
    expect(form.get_by_role("button", name="Make the report")).to_be_enabled()
    with page.context.expect_page() as tab:
        form.get_by_role("link", name="Open the report").click()
    expect(tab.value.locator("body")).to_contain_text("sepsis")
    expect(form.get_by_role("link", name="Download the Word file")).to_be_visible()


def test_an_upload_outlasts_a_lost_piece_and_a_slow_one_without_repeating_itself(begin, server, tmp_path):
    (file := tmp_path / "scan.xlsx").write_bytes(np.random.default_rng(1).bytes(3_000_000))
    page = begin("report.ipynb")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload a file").click()
    # The first piece is lost. The second holds up the line until the form has tried twice more.
    page.evaluate("""() => {
      const { send } = WebSocket.prototype, held = [];
      window.pieces = 0;
      WebSocket.prototype.send = function (message) {
        const large = message.byteLength > 100_000;
        if (large && ++pieces == 1) return;
        if (pieces != 2 || held.length == 3) return send.call(this, message);
        if (held.push(message) == 3) held.forEach((one) => send.call(this, one));
      };
    }""")
    chooser.value.set_files(file)
    expect(page.locator(".rocnb-form").get_by_role("alert")).to_contain_text("scan.xlsx", **SLOW)
    assert Path(server["root_dir"], file.name).read_bytes() == file.read_bytes()
    assert page.evaluate("pieces") == 4


def test_a_double_click_downloads_the_word_file_and_opens_a_live_report(begin, server):
    page, folder = begin("check.ipynb"), Path(server["root_dir"])
    for edition in ("first", "second"):
        document = Document()
        document.add_paragraph(edition)
        document.save(folder / "report.docx")
        (folder / "report.html").write_text(f"<body><script>document.write('{edition}')</script>")
        files = page.locator(".jp-DirListing")
        with page.expect_download() as saved:
            files.get_by_text("report.docx").dblclick()
        assert Document(str(saved.value.path())).paragraphs[0].text == edition
        with page.context.expect_page() as tab:
            files.get_by_text("report.html").dblclick()
        expect(tab.value.locator("body")).to_have_text(edition, use_inner_text=True)
        tab.value.close()
        expect(page.locator("#jp-main-dock-panel").get_by_role("tab", name="report.")).to_have_count(0)
    (folder / "figure.tiff").write_bytes(b"II*\0")
    with page.expect_download(timeout=60_000) as saved:
        files.get_by_text("figure.tiff").dblclick(timeout=60_000)
    assert saved.value.suggested_filename == "figure.tiff"
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_extensions_address_changes_with_it_since_browsers_keep_it_for_a_year():
    folder = ROOT / "rocnb" / "jupyter" / "labextensions" / "rocnb"
    address = json.loads((folder / "package.json").read_bytes())["jupyterlab"]["_build"]["load"]
    name, _, mark = address.partition("?v=")
    assert mark == sha256((folder / name).read_text(encoding="utf-8").encode()).hexdigest()[:8]


def test_a_typo_in_the_plan_is_corrected_without_restarting(begin):
    page = begin("plan.ipynb")
    form = page.locator(".rocnb-form")
    form.get_by_role("button", name="Beat chance").click()
    expect(form.locator(".rocnb-field-precision")).to_have_count(0, **SLOW)
    fill(page, "auc", "o.7")
    form.get_by_role("button", name="Plan the study").click()
    expect(form.get_by_role("alert")).to_contain_text("must be a number", **SLOW)
    fill(page, "auc", "0.7")
    expect(form).to_contain_text(f"{rocnb.plan(auc=0.7).results.get('cases_needed').value} cases", **SLOW)


def test_a_saved_lesson_reopens_with_an_explorer_that_works(begin, server):
    page = begin("lessons/12-calibration-and-decision-curves.ipynb")
    handle = page.locator(".rocnb-widget .noUi-handle").first
    page.locator(".rocnb-widget [data-ready]").first.wait_for(state="attached")
    expect(handle).to_have_css("background-color", "rgb(0, 114, 178)")
    save_and_reopen(page, server)
    page.get_by_role("button", name="It stays exactly the same").click()
    explorer = page.locator(".rocnb-explorer[data-ready]").first
    explorer.get_by_label("The score's odds are").press("End")
    expect(explorer).to_contain_text("8 times too high")
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)
