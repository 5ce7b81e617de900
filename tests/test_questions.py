from dataclasses import replace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from rocnb import InputError
from rocnb.course.pages import page as page_of
from rocnb.course.questions import Choice, Number, Prediction


def number(answer, unit="", within=0.5):
    return Number(
        f"How much is {answer}?",
        answer=answer,
        unit=unit,
        within=within,
        why="Because.",
        mistakes={14: "Missed."},
        hint="Count.",
    )


def test_a_number_may_be_typed_in_any_usual_way(offline_page):
    cases = [
        (number(86, "%"), ["86", " 86 % ", "0.86", "0,86", ".86", "86.4"], ["0.86%", "87", "8.6"]),
        (number(0.83, within=0.005), ["0.83", "0,83", "83%"], ["83", "0.84"]),
        (number(2250, "patients"), ["2250", "2,250", "2 250", "2250 patients"], ["2.250", "225"]),
        (number(-3), ["-3", "−3"], ["3"]),
        (number(7, "points"), ["7", "7%", "7 points", "0.07", "about 7 per cent"], ["0.07%", "70"]),
        (number(2, "%", 0.1), ["2 points", "+2", "0.02"], ["−2"]),
        (number(90, "%"), ["36/40", "36 out of 40", "36/40 = 90%"], ["4/40"]),
        (number(20), ["20 false alarms", "160/8", "W = 20", "20:1", "20 per 1,000", "20 of 46"], ["20%"]),
    ]
    offline_page.set_content("".join(question._repr_html_() for question, _, _ in cases))
    for (_, right, wrong), shown in zip(cases, offline_page.locator(".rocnb-question").all(), strict=True):
        for outcome, entries in (("right", right), ("wrong", wrong), ("unread", ["", "many", "3 or 4"])):
            for typed in entries:
                shown.locator("input").fill(typed)
                shown.locator("input").press("Enter")
                assert (typed, shown.locator(".feedback").get_attribute("data-outcome")) == (typed, outcome)


def test_the_working_is_offered_only_after_an_attempt(offline_page):
    page = offline_page
    page.set_content(number(86, "%")._repr_html_())
    assert "Because" not in page.inner_text("body") and not page.get_by_text("Show the working").is_visible()
    for typed, reply in (("0.14", "Missed."), ("50", "Count.")):
        page.fill("input", typed)
        page.get_by_text("Check").click()
        assert reply in page.inner_text(".feedback")
    page.get_by_text("Show the working").click()
    assert "Because." in page.inner_text(".feedback")


def test_the_reply_to_an_answer_at_the_foot_of_the_window_comes_into_view(offline_page):
    page = offline_page
    choice = Choice("Which?", {"This": "Because.", "That": "Hardly."}, right=1)
    for question, control in ((number(86, "%"), ".check"), (choice, ".options button:last-child")):
        page.set_content(f'<div style="height: 200vh"></div>{question._repr_html_()}')
        page.evaluate("document.querySelectorAll('input').forEach((box) => (box.value = 14))")
        page.locator(control).evaluate("one => (one.scrollIntoView(false), one.click())")
        reply = page.locator(".feedback").bounding_box()
        assert reply["height"] and reply["y"] + reply["height"] <= page.viewport_size["height"] + 1


def test_text_is_never_markup(offline_page):
    odd = '<img src=x> "$x$" & </script>'
    offline_page.set_content(Choice(odd, {odd: odd, "No": "No."}, right=1)._repr_html_())
    offline_page.locator("button").first.click()
    assert offline_page.inner_text(".rocnb-question").count(odd) == 3


def test_a_question_that_could_not_be_marked_is_refused():
    with pytest.raises(InputError, match="no option 0"):
        Choice("Which?", {"A": "a", "B": "b"}, right=0)
    with pytest.raises(InputError, match="would be marked right"):
        number(14.2)
    with pytest.raises(InputError, match=r"0\.86 ± 0\.5"):
        number(0.86)


def test_an_explanation_is_blurred_until_its_prediction_is_answered_or_skipped(offline_page):
    def asked(question):
        output = new_output("display_data", {"text/html": question._repr_html_()})
        return new_code_cell(metadata={"tags": ["question"]}, outputs=[output])

    def blurred():
        return page.locator(".cell").evaluate_all(
            "cells => cells.filter(c => getComputedStyle(c).filter != 'none').map(c => c.innerText.trim())"
        )

    guess = Prediction("Which?", {"Up": "No.", "Down": "Yes."}, right=2)
    first, second, third, heading = map(new_markdown_cell, ["First", "Second", "Third", "## Next"])
    cells = [
        asked(guess),
        first,
        second,
        asked(number(86)),
        asked(replace(guess, prompt="And?")),
        third,
        heading,
    ]
    page = offline_page
    page.set_content(page_of(new_notebook(cells=cells)))
    assert blurred() == ["First", "Second", "Third"]
    page.emulate_media(media="print")
    assert blurred() == []
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Up").first.press("Enter")
    assert blurred() == ["Third"]
    page.get_by_role("button", name="skip").last.click()
    assert blurred() == []
