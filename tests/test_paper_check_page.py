"""The paper check's form and slides, as someone who mistypes would meet them."""

import pytest

from rocnb.course.parts import PaperCheck
from rocnb.report.html import shell

PAPER = {"sensitivity": "91.5", "specificity": "0.783", "diseased": "47", "non_diseased": "212"}


@pytest.fixture
def page(offline_page, tmp_path):
    (tmp_path / "check.html").write_text(shell("", PaperCheck().html()), encoding="utf-8")
    offline_page.goto((tmp_path / "check.html").as_uri())
    fill(offline_page, **PAPER)
    return offline_page


def fill(page, **typed):
    for name, text in typed.items():
        page.fill(f"input[name={name}]", text)


def test_on_a_phone_a_typing_mistake_is_told_under_its_box(page):
    page.set_viewport_size({"width": 360, "height": 640})
    fill(page, sensitivity="9l.5")
    wrong, beside, told = (
        page.locator(one).bounding_box() for one in ("[name=sensitivity]", "[name=specificity]", ".warning")
    )
    assert beside["y"] == wrong["y"] and 0 < told["y"] - wrong["y"] < 2 * wrong["height"]
    fill(page, sensitivity="95.1")
    assert "impossible" in page.inner_text(".warning") and "you copied" in page.inner_text("body")
    fill(page, sensitivity="91.5")
    assert not page.locator(".warning").count() and "you copied" not in page.inner_text("body")


def test_the_numbers_share_a_slide_with_their_exercises_and_say_what_they_are(page):
    page.get_by_text("It prints predictive values").click()
    fill(page, prevalence="3", ppv="48.3%", npv="97.6")
    page.get_by_text("Show the slides").click()
    slide = page.locator("dialog section", has_text="The numbers to work from")
    assert slide.locator("td").all_text_contents() == ["91.5%", "0.783", "47", "212", "3%", "48.3%", "97.6%"]
    assert "among our own patients" in slide.text_content() and slide.locator("li").count() == 2
    assert "48.3%" in page.locator("dialog .rocnb-thousand").text_content()
