"""The forms for a report and a plan, driven as their user would."""

import json
import re
import shlex
import shutil
from html import unescape
from itertools import count
from pathlib import Path
from unittest.mock import Mock

import ipywidgets as ui
import numpy as np
import pandas as pd
import pytest
from support import REFERENCE, results

import rocnb
from rocnb.cli import main
from rocnb.forms import memory
from rocnb.forms.fields import Field, Menu, Pairs, Pattern, Ticks
from rocnb.forms.plan import TABS, PlanForm
from rocnb.forms.report import Form
from rocnb.forms.transfer import Links
from rocnb.options import OPTIONS, Settings
from rocnb.report import settings_file

UPLOADS = count(1)
FIXTURES = Path(__file__).parent / "fixtures" / "field"
DATA = pd.DataFrame(
    {
        "histology": ["Good"] * 10 + ["Poor"] * 10,
        "<b>ferritin</b>": [*range(11, 21), *range(3, 13)],
        "age": range(20),
    }
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def within(widget):
    if getattr(getattr(widget, "layout", None), "display", None) != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from within(child)


def said(widget):
    """The words in view, without their markup."""
    markup = " ".join(one.value for one in within(widget) if isinstance(one, ui.HTML))
    return unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", markup, flags=re.S))


def answers(form):
    return {one.description: one for one in within(form.questions) if isinstance(one, ui.Button)}


def press(form, words):
    (button,) = (one for label, one in answers(form).items() if words in label)
    button.click()


def linked(form):
    links = (one for one in within(form.result) if isinstance(one, Links))
    return {file["name"]: file["content"] for one in links for file in one.files}


def in_view(form):
    return {name for name, field in form.fields.items() if field in list(within(form))}


def opened(table, name="data.csv"):
    table.to_csv(name, index=False)
    form = Form()
    form.source.value = f"data:{name}"
    return form


def answered():
    form = opened(DATA)
    press(form, "Poor")
    press(form, "A low result")
    return form


def upload(form, name, content):
    """In three pieces, with the browser asking before and after each how much has arrived."""
    message = {"id": 0, "upload": next(UPLOADS), "name": name, "size": len(content)}
    for at, end in [(0, 3), (3, 7), (7, None)]:
        for piece in (b"", content[at:end], b""):
            form.upload.receive(**message, at=at, piece=piece)


def test_from_a_workbook_to_a_report_by_clicks_alone():
    with pd.ExcelWriter("my study.xlsx") as book:
        DATA[:3].to_excel(book, sheet_name="Pilot", index=False)
        DATA.to_excel(book, sheet_name="Main", index=False, startrow=2)
    form = Form()
    form.source.value = "data:my study.xlsx"
    assert "sheet" in in_view(form)
    form.fields["sheet"].value = "Main"
    assert "The first 5 of 20 rows" in said(form) and "guessed" in said(form)
    assert (form.fields["truth"].value, form.fields["score"].value) == ("histology", ["<b>ferritin</b>"])
    for answer in ("mean disease: Poor", "A low result means disease"):
        assert form.button.disabled and "--" not in said(form)
        press(form, answer)
    assert "10 (50%) had the disease" in form.understood.value
    assert "<b>ferritin" not in form.preview.value + form.understood.value + form.command.value
    command = form.settings().command()
    assert command in unescape(form.command.value)
    assert {"my study.xlsx", "Main", "histology", "Poor", "--lower"} <= set(shlex.split(command))

    form.button.click()
    assert results("my study-report").query("measure == 'auc'").estimate.iloc[0] == pytest.approx(0.98)
    assert linked(form) == {
        name: Path("my study-report", name).read_bytes() for name in ("report.html", "report.docx")
    }

    form.source.value = "example:breast-cytology"
    assert form.settings().command() == "rocnb report --example breast-cytology"
    assert not form.button.disabled and not form.result.children


def test_a_reopened_form_links_to_its_report_while_that_is_of_these_choices_and_data():
    form, folder = answered(), Path("data-report")
    assert not linked(form)
    form.button.click()
    made, again = linked(form), Form()
    assert linked(again) == made and len(made) == 2 and str(folder.resolve()) in said(again.result)

    again.fields["disease"].value = "anaemia"
    assert not linked(again)
    stored = (folder / "settings.yaml").read_bytes()
    (folder / "settings.yaml").write_bytes(stored + b"disease: anaemia\n")  # but the report is not made again
    assert not linked(Form())
    (folder / "settings.yaml").write_bytes(stored)
    again.fields["disease"].value = ""
    assert linked(again) == made

    DATA[1:].to_csv("data.csv", index=False)
    assert not linked(Form())
    DATA.to_csv("data.csv", index=False)
    (folder / "report.docx").unlink()
    assert list(linked(Form())) == ["report.html"]
    shutil.rmtree(folder)
    assert not Form().result.children
    again.fields["output"].value = "~no such user/report"
    assert not again.result.children


def test_what_was_understood_gives_the_cut_off_the_weight_and_the_prevalence():
    form = answered()
    for name, typed in {"threshold": '"10"', "prevalence": "0.5", "weight": "3"}.items():
        form.fields[name].text.value = typed
    assert all(words in said(form.understood) for words in ("≤ 10", "50% have", "worth 3 false"))


def test_choices_outlast_a_corrected_upload_and_the_notebook():
    form = answered()
    form.fields["disease"].value = "iron deficiency"
    before, original = form.settings().given(), Path("data.csv").read_bytes()
    upload(form, "../data.csv", DATA[1:].to_csv(index=False).encode())
    assert Path("data.csv").read_bytes() == original
    assert form.settings().given() == Form().settings().given() == before | {"data": "data-2.csv"}
    assert "19 cases" in form.understood.value

    upload(form, "other.csv", b"truth,score\n0,1\n1,2\n")
    assert form.settings().given() == {"data": "other.csv"}
    upload(form, "data.csv", original)
    assert form.settings().given() == before and not Path("data-3.csv").exists()


@pytest.mark.parametrize(
    "stored", ["{", "[]", '{"format": 2}', '{"format": 1, "sources": {"data:data.csv": 3}}']
)
def test_a_damaged_memory_is_as_good_as_none(stored):
    memory.FILE.write_text(stored, encoding="utf-8")
    assert opened(DATA).fields["truth"].value == "histology"
    assert json.loads(memory.FILE.read_bytes())["format"] == memory.FORMAT


def test_a_column_that_has_gone_since_the_form_was_closed_is_asked_for_again():
    answered()
    DATA.rename(columns={"histology": "final"}).to_csv("data.csv", index=False)
    form = Form()
    assert form.button.disabled and "Reference standard" in said(form.questions)


def test_an_upload_that_is_no_table_is_refused_in_words():
    form = Form()
    upload(form, "scan.xlsx", b"PK\x03\x04 not a workbook")
    assert form.button.disabled and "scan.xlsx" in said(form.questions)


def test_every_option_has_a_field_and_only_those_that_apply_are_shown():
    form = Form()
    assert set(form.fields) == set(OPTIONS) - {"data", "example"} and not in_view(form)
    shown = {}
    for example in ("breast-cytology", "simulated-readers", "simulated-counts"):
        form.source.value = f"example:{example}"
        shown[example] = in_view(form) & {"fixed", "target_sensitivity", "shared_cases", "threshold"}
    assert list(shown.values()) == [
        {"target_sensitivity", "threshold"},
        {"fixed", "threshold"},
        {"shared_cases"},
    ]


def wide(headings):
    rng, truth = np.random.default_rng(1), np.arange(40) % 2
    return pd.DataFrame({"truth": truth, **{name: rng.integers(1, 4, 40) + 2 * truth for name in headings}})


def test_a_wide_table_whose_headings_name_readers_is_read_as_a_reader_study():
    form = opened(wide(f"R{reader}_{test}" for reader in range(1, 6) for test in ("CT", "MRI")))
    assert "Tests: CT and MRI." in said(form) and "Readers: R1, R2, R3, R4 and R5." in said(form)
    assert form.fields["lower"].offered == ("CT", "MRI")


@pytest.mark.parametrize(
    ("headings", "answer", "found"),
    [
        (["CT_Ann", "CT_Bo", "MRI_Ann", "MRI_Bo"], 'are "Ann" and', "Readers: Ann and Bo."),
        (["Ann", "Bo", "Cy", "Di"], "The readers are", "Readers: Ann, Bo, Cy and Di."),
        (["Ann", "Bo", "Cy", "Di"], "separate test", "Tests: Ann, Bo, Cy and Di."),
    ],
)
def test_columns_that_may_be_readers_are_asked_about(headings, answer, found):
    form = opened(wide(headings))
    for name in headings:
        form.fields["score"].boxes[name].value = True
    assert form.button.disabled
    press(form, answer)
    assert found in said(form) and found in said(Form())


@pytest.mark.parametrize(
    ("name", "answer", "given"),
    [
        ("code_99.csv", "code for no result", {"missing": ["99"]}),
        ("hidden_rows.xlsx", "skip", {"hidden": "skip"}),
        ("case_and_patient.csv", "different lesions", {"cluster": "patient"}),
        ("two_by_two_sum.csv", "Analyse only", {}),
    ],
)
def test_the_readers_questions_are_answered_with_a_click(name, answer, given):
    shutil.copy(FIXTURES / name, name)
    form = Form()
    form.source.value = f"data:{name}"
    assert form.button.disabled and "--" not in said(form)
    press(form, answer)
    assert not form.button.disabled and given.items() <= form.settings().given().items()


def enter(form, name, value):
    """Through whichever controls the field has, which must be in view."""
    field = form.fields[name]
    assert name in in_view(form)
    if isinstance(field, Ticks):
        for one in [*field.value, *value]:  # untick what was guessed
            field.boxes[one].value = not field.holds(one)
    elif isinstance(field, Pairs):
        for item in value:
            key, _, text = item.partition("=")
            box, text = (field.boxes[key], text) if key in field.boxes else (field.text, item)
            box.value = f"{box.value}; {text}"
    elif isinstance(field, Pattern):
        field.menu.value = value
    elif isinstance(field, Menu):
        field.control.value = value
    else:
        field.text.value = "; ".join(value) if isinstance(value, list) else str(value)


@pytest.mark.parametrize("study", ["coeliac", "ecg", "iqcode", "mammography", "pancreas", "prostate"])
def test_a_published_study_is_made_from_the_form_alone(study):
    if not (path := REFERENCE.parent / "studies" / f"{study}.yaml").exists():
        pytest.skip("needs ../shared/studies, which is not part of this project")
    wanted = Settings.of(**settings_file.load(path).options).given()
    data, form = Path(wanted.pop("data")), Form()
    upload(form, data.name, data.read_bytes())
    for name, value in wanted.items():
        enter(form, name, value)
    assert not form.button.disabled, said(form.questions)
    form.button.click()
    assert main(["report", "--settings", str(path), "-o", "command"]) == 0
    made = Path(f"{data.stem}-report", "results.csv").read_bytes()
    assert made == Path("command", "results.csv").read_bytes()
    assert linked(Form()) == linked(form) != {}


def test_conditions_are_parted_by_semicolons_that_are_not_in_quotation_marks():
    form = opened(wide(["score"]).assign(site=["a; b"] * 30 + ["c"] * 10, age=range(40)))
    enter(form, "where", 'site = "a; b"; age >= 10')
    assert "Of 20 cases" in said(form.understood)


def test_a_second_file_is_joined_with_a_tick():
    table = wide(["rating"]).assign(case=range(40))
    table[["case", "truth"]][::-1].to_csv("truth.csv", index=False)
    form = opened(table.drop(columns="truth"))
    enter(form, "join", ["truth.csv"])
    assert "20 (50%) had the disease" in said(form.understood)


def test_a_field_stays_where_it_is_used_and_a_slip_is_pointed_out_beneath_it():
    form = answered()
    before = [one for one in within(form) if isinstance(one, Field)]
    enter(form, "describe", ["age"])
    enter(form, "margin", "o.1")
    assert "must be" in said(form.fields["margin"]) and form.button.disabled
    assert [one for one in within(form) if isinstance(one, Field)] == before


def test_an_unusual_pattern_of_headings_is_typed_and_remembered():
    form = opened(wide(f"{test} by {reader}" for reader in ("Ann", "Bo") for test in ("CT", "MRI")))
    field = form.fields["wide"]
    field.menu.label = "Something else…"
    assert field.text in list(within(form))
    field.text.value = "{test} by {reader}"
    again = Form()
    assert "Readers: Ann and Bo." in said(again) and again.fields["wide"].text in list(within(again))


@pytest.mark.parametrize(
    ("tab", "given"),
    list(
        zip(
            TABS,
            [
                {"sensitivity": "90%", "precision": "5%", "prevalence": "20%"},
                {"auc": "0.7"},
                {"auc": "0.8", "difference": "0.05"},
                {"auc": "0.85", "difference": "0.05", "readers": "6"},
            ],
            strict=False,
        )
    ),
)
def test_the_plans_form_gives_what_the_command_does_and_takes_a_correction(tab, given):
    form = PlanForm()
    form.kind.value = tab
    for name in given:
        form.fields[name].value = "o.8"
    form.button.click()
    assert "must be" in said(form.refusal) and "--" not in said(form)
    for name, typed in given.items():
        form.fields[name].value = typed
    sentence = repr(next(iter(rocnb.plan(**given).sections.values()))[0])
    assert sentence in said(form.result) and not form.refusal.children


def test_the_plans_form_asks_how_to_read_a_pilot():
    wide(["old", "new"]).rename(columns={"truth": "biopsy"}).to_csv("pilot.csv", index=False)
    form = PlanForm()
    form.kind.value = "Use a pilot study"
    form.fields["pilot"].value, form.fields["difference"].value = "pilot.csv", "0.05"
    form.button.click()
    assert {"truth", "score"} <= in_view(form)
    form.fields["truth"].value, form.fields["score"].value = "biopsy", "old; new"
    found = rocnb.plan(pilot="pilot.csv", difference=0.05, truth="biopsy", score=["old", "new"])
    assert repr(next(iter(found.sections.values()))[0]) in said(form.result)
    assert PlanForm().result.value == form.result.value  # and the answers are still there another day


def test_a_plan_reopens_as_it_was_left_and_is_worked_out_once(monkeypatch):
    form = PlanForm()
    form.kind.value = "Compare two tests"
    form.fields["auc"].value, form.fields["difference"].value = "0.8", "0.05"
    work = Mock(wraps=rocnb.plan, __name__="plan")
    monkeypatch.setattr("rocnb.forms.plan.plan", work)
    again = PlanForm()
    work.assert_called_once_with(auc="0.8", difference="0.05")
    assert again.kind.value == "Compare two tests" and again.result.value == form.result.value


@pytest.mark.parametrize(
    ("tab", "given", "advice", "option"),
    [
        (
            "Estimate accuracy",
            {"sensitivity": "90%", "precision": "5%"},
            "Give the prevalence",
            "--prevalence",
        ),
        ("Beat chance", {"auc": "0.7"}, "planning for precision", "--precision"),
        ("Compare two tests", {"auc": "0.8", "difference": "0.05"}, "between tests", "--correlation"),
    ],
)
def test_a_plans_advice_names_options_to_the_command_but_not_to_the_form(tab, given, advice, option):
    form = PlanForm()
    form.kind.value = tab
    for name, typed in given.items():
        form.fields[name].value = typed
    (page,) = form.links.children[0].files
    for shown in said(form.result), said(ui.HTML(page["content"].decode())):
        assert advice in shown and "--" not in shown
    assert f"{advice} ({option})" in repr(rocnb.plan(**given))


def test_each_answer_about_a_value_is_a_button_that_says_when_it_is_right():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"truth": np.arange(60) % 2, "score": rng.integers(1, 6, 60).astype(object)})
    frame.loc[:2, "score"] = ["haemolysed", "lost", 99]
    form = opened(frame)
    press(form, "They mean no result")
    assert list(answers(form)) == ["That is a code for no result", "It is a real value"]
    press(form, "It is a real value")
    assert form.settings().missing == ("haemolysed", "lost", "none")
