"""From a Moodle or Canvas export to the files that go back, through the two pages in a browser."""

import base64
import csv
import gzip
import io
import json
import re
import shutil
import zipfile

import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from support import run
from test_coursework import OWN, contents, gradebook, own_assignment, roster

import rocnb
from rocnb.course.coursework import Choice, Mistake, Written, inbox, versions
from rocnb.course.coursework.assignment import Assignment, locate
from rocnb.course.coursework.key import Key
from rocnb.course.coursework.marking import mark_work
from rocnb.course.coursework.questions import NO_OPTION, RIGHT, read_number
from rocnb.course.coursework.roster import read_roster
from rocnb.course.coursework.setting import set_work
from rocnb.report.kernel import execute

MOODLE = (
    '"First name","Last name","ID number",Institution,Department,"Email address",'
    '"Assignment: Week 3 (Real)","Course total (Real)","Last downloaded from this course"\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (71),Week 3 (72),Current Score\n"
    ",,,,,Manual Posting,,\n"
    "    Points Possible,,,,,10.00,18.00,(read only)\n"
)
TEST_STUDENT = f'"Student, Test",999,,{"5f" * 20},Year 2,,,\n'


def moodle(folder, numbers):
    """Students 04 and 05 have one name."""
    rows = [
        f"Stüdent,0{min(n, 4) if n < 6 else n},00770{n},,,s{n}@example.org,-,-,1798761600\n" for n in numbers
    ]
    (folder / "export.csv").write_text(MOODLE + "".join(rows), encoding="utf-8")
    return folder / "export.csv"


def canvas(folder, numbers):
    rows = [f'"0{n}, Stüdent",50{n},00770{n},login{n},Year 2,7.00,,70.00\n' for n in numbers]
    (folder / "export.csv").write_text(CANVAS + "".join(rows) + TEST_STUDENT, encoding="utf-8-sig")
    return folder / "export.csv"


def command(*arguments):
    done = run("coursework", *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def table(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8"))))


def feedback(work):
    with zipfile.ZipFile(work / "marks" / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def sign_in(page, work, identifier, word="heron"):
    page.goto((work / "assignment.html").as_uri())
    page.fill("#identifier", identifier)
    if page.is_visible("#word"):
        page.fill("#word", word)
    page.keyboard.press("Enter")
    page.wait_for_selector("#work, #refusal.warning")


def fetched(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value.path().read_bytes()


def fill(page, answers):
    for name, typed in answers.items():
        field = page.locator(f'[data-question="{name}"]')
        if field.get_by_role("radio").count():
            field.get_by_role("radio", name=typed).check()
        else:
            field.get_by_role("textbox").fill(str(typed))


def rows(page, number):
    cells = page.locator("#work table").nth(number).locator("tbody tr").all_inner_texts()
    return np.array([re.findall(r"\d+", row) for row in cells], dtype=int)


def from_the_page(page):
    """The cut-off assignment's right and mistaken answers, from what the page shows and nothing else."""
    text = page.inner_text("#work")
    a, b = (float(share) / 100 for share in re.findall(r"([\d.]+)% of pairs", text))
    cut, ill, well = rows(page, 1).T
    found, alarms = ill[cut >= 40][0] / 50, well[cut >= 40][0] / 100
    p = int(re.search(r"(\d+)% of the patients tested", text)[1]) / 100
    unpaired, paired = re.findall(r"p = ([\d.]+)", text)
    right = {
        "auc_a": f"{a:.2f}",
        "auc_b": f"{1 - b:.1%}",
        "sensitivity": f"{found:.2f}".replace(".", ","),
        "specificity": f"{1 - alarms:.0%}",
        "cut_off": cut[np.argmax(ill / 50 - well / 100)],
        "ppv": f"{p * found / (p * found + (1 - p) * alarms):.1%}",
        "p_value": paired,
        "advice": "Lower it → ≤ 40.\n</script><img src=x onerror=alert(1)>",
    }
    return right, right | {"auc_b": f"{b:.3f}", "p_value": unpaired}


def sit(page, work, identifier, *, mistaken=False, **changes):
    sign_in(page, work, identifier)
    fill(page, from_the_page(page)[mistaken] | changes)
    return fetched(page, "Save my answers")


def mark_written(page, work, marks):
    page.goto((work / "marks" / "written-answers.html").as_uri())
    assert "A missed sepsis costs far more" in page.inner_text("#guide")
    for id, mark in marks.items():
        card = page.locator("article", has_text=id)
        card.get_by_role("radio", name=mark, exact=True).click()
        card.get_by_role("textbox").fill(f"Why {mark}? <b>")
    return fetched(page, "Save marks")


def test_a_class_from_moodle(offline_page, tmp_path):
    page, work = offline_page, tmp_path / "week-3"
    assert "email address or ID number" in command("set", moodle(tmp_path, range(1, 6)), "-o", work)
    folder = "Stüdent 0{}_90{}_assignsubmission_file/".format
    files = {
        folder(1, 1) + "answers.html": sit(page, work, " S1@Example.org "),
        folder(2, 2) + "answers (1).html": sit(page, work, "007702", mistaken=True),
        folder(3, 3) + "essay.pdf": b"%PDF",
        folder(4, 5) + "answers.html": sit(page, work, "s5@example.org"),
    }
    said = command("mark", work, zipped(tmp_path / "first.zip", files))
    assert 'essay.pdf: it is neither the file that "Save my answers" makes' in said
    assert "1 - AUC (question 2): 1" in said and "an unpaired test (question 7): 1" in said
    assert "Do not upload yet" in said
    assert list(gradebook(work).total) == ["7", "5", "", "", "7"]
    first_marks = mark_written(page, work, {"S001": "2", "S002": "0.5", "S005": "0"})
    assert "</script><img src=x" in page.inner_text("#answers")
    (work / "marks" / "from a colleague.json").write_bytes(first_marks)
    assert "Do not upload" not in command("mark", work)

    sign_in(page, work, "s6@example.org")
    assert "“s6@example.org” was not found in this class" in page.inner_text("#refusal")
    set_work(moodle(tmp_path, [6, 5, 4, 3, 2, 1]), work)
    sign_in(page, work, "s2@example.org")  # the page that was posted again still has their answers
    assert page.input_value("#answer-7") == from_the_page(page)[1]["p_value"]
    files[folder(2, 2) + "answers (1).html"] = sit(page, work, "s2@example.org", advice="Better.")
    files[folder(6, 6) + "answers.html"] = sit(page, work, "007706")
    said = "\n".join(mark_work(work, zipped(tmp_path / "second.zip", files)))
    assert "your 0.5 in q8_advice is kept, but the answer has changed" in said
    assert "mark it again on the page of written answers" in said and "empty its cell" not in said
    (tmp_path / "from downloads.json").write_bytes(mark_written(page, work, {"S002": "1.5", "S006": "1"}))
    mark_work(work, tmp_path / "from downloads.json")
    said = command(
        "mark", work, tmp_path / "first.zip", "--out-of", "90"
    )  # old work and old marks undo nothing

    assert "answer has changed" not in said
    assert table(work / "marks" / "upload.csv") == [
        ["First name", "Last name", "ID number", "Email address", "Assignment: Week 3 (Real)"],
        ["Stüdent", "01", "007701", "s1@example.org", "90"],
        ["Stüdent", "02", "007702", "s2@example.org", "85"],
        ["Stüdent", "04", "007705", "s5@example.org", "70"],
        ["Stüdent", "06", "007706", "s6@example.org", "80"],
    ]
    pages = feedback(work)
    assert list(pages) == [folder(*one) + "feedback.html" for one in [(1, 1), (2, 2), (3, 3), (4, 5), (6, 6)]]
    assert "Your mark is 8.5 of 9" in pages[folder(2, 2) + "feedback.html"]
    assert "Why 1.5? &lt;b&gt;" in pages[folder(2, 2) + "feedback.html"]


def test_a_class_from_canvas(offline_page, tmp_path):
    page, work = offline_page, tmp_path / "sepsis"
    said = command("set", canvas(tmp_path, range(1, 6)), "-o", work)
    assert "for 5 new students" in said and 'Not taken as a student: "Student, Test"' in said
    files = {
        "01stüdent_501_8001_answers.html": sit(page, work, "login1"),
        "02stüdent_502_8002_answers.html": sit(page, work, "007702", mistaken=True),
        "04stüdent_504_8004_answers.html": sit(page, work, "login5"),  # a slip of one key
        "studenttest_999_8009_answers.html": (work / "assignment.html").read_bytes(),
    }
    sign_in(page, work, "login3")  # who prefers Python
    (tmp_path / "choosing-a-cut-off.csv").write_bytes(fetched(page, "Download my data"))
    notebook = nbformat.reads(fetched(page, "Download my notebook").decode(), as_version=4)
    for name, typed in from_the_page(page)[0].items():
        (cell,) = (cell for cell in notebook.cells if re.match(rf'answer\(\s*"{name}"', cell.source))
        cell.source = f"answer({name!r}, str({str(typed)!r}))"  # a calculation, which has to be run
    files["03stüdent_503_8003_mine.ipynb"] = nbformat.writes(execute(notebook, cwd=tmp_path))

    said = command("mark", work, zipped(tmp_path / "submissions.zip", files))
    assert "another student's version (S005), for which 7 of 7 answers are right" in said
    assert "8009_answers.html: it is the assignment itself" in said
    assert "an unpaired test (question 7): 1" in said
    assert list(gradebook(work).total) == ["7", "5", "7", "", ""]
    assert table(work / "marks" / "upload.csv")[0][-1] == "Choosing a cut-off, and comparing two tests"

    set_work(canvas(tmp_path, range(1, 7)), work)
    del files["02stüdent_502_8002_answers.html"]
    files["02stüdent_LATE_502_8012_answers-1.html"] = sit(page, work, "login2")
    files["06stüdent_LATE_506_8016_answers.html"] = sit(page, work, "login6", mistaken=True)
    said = "\n".join(mark_work(work, zipped(tmp_path / "submissions.zip", files)))
    assert "02, Stüdent: marked, handed in late" in said
    marks = mark_written(page, work, {"S001": "2", "S002": "1", "S003": "1.5", "S006": "0"})
    (tmp_path / "written-marks (1).json").write_bytes(marks)
    book = gradebook(work)
    book.loc["05, Stüdent", "total"] = "ex"
    book.to_csv(work / "marks" / "gradebook.csv", index=False)
    command("mark", work, tmp_path / "written-marks (1).json", "--column", "week 3")
    mark_work(work)

    assert table(work / "marks" / "upload.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 3 (72)"],
        ["    Points Possible", "", "", "", "", "18"],
        *(
            [f"0{n}, Stüdent", f"50{n}", f"00770{n}", f"login{n}", "Year 2", mark]
            for n, mark in {1: "18", 2: "16", 3: "17", 5: "EX", 6: "10"}.items()
        ),
    ]
    pages = feedback(work)
    assert pages.keys() == files.keys() - {"studenttest_999_8009_answers.html"}
    assert "The likely mistake: 1 - AUC" in pages["06stüdent_LATE_506_8016_answers.html"]
    (cell,) = nbformat.reads(pages["03stüdent_503_8003_mine.ipynb"], as_version=4).cells
    assert "Your mark is 8.5 of 9" in cell.source


@pytest.fixture(scope="module")
def posted(tmp_path_factory):
    home = tmp_path_factory.mktemp("posted")
    set_work(moodle(home, [1, 2]), home / "work")
    return home / "work"


def test_the_page_holds_no_name_identifier_or_key(posted):
    html = (posted / "assignment.html").read_text(encoding="utf-8")
    content = json.loads(re.search(r'id="rocnb-variants">(.*?)</script>', html)[1])
    inside = [gzip.decompress(base64.b64decode(packed)).decode() for _, packed in content["versions"]]
    everything, key = html + "".join(inside), Key.load(posted)
    assert len(inside) == 2
    assert not re.search(
        r"example\.org|00770\d|St(ü|\\u00fc)dent|Mistake\(|def draw|missed sepsis", everything
    )
    assert key.secret not in everything
    for student in key.students:
        assert str(student.questions["ppv"].value)[:7] not in everything
        assert student.questions["ppv"].why not in everything


def test_answers_are_kept_apart_resumed_from_a_file_and_removed(offline_page, posted, tmp_path):
    page = offline_page
    page.on("dialog", lambda dialog: dialog.accept())
    (tmp_path / "mine.html").write_bytes(sit(page, posted, "s1@example.org", auc_a="0.123"))
    page.get_by_role("slider").press("End")
    assert page.locator("figure [aria-live]").inner_text().startswith(f"Positive: {rows(page, 1)[-1, 1]} of")
    page.get_by_role("button", name="That is not me").click()
    page.fill("#identifier", "s2@example.org")
    page.fill("#word", "heron")
    page.keyboard.press("Enter")
    page.wait_for_selector("#work")
    assert page.input_value("#answer-1") == ""
    page.set_input_files("#file", tmp_path / "mine.html")
    page.get_by_text("another assignment or another student").wait_for()

    sign_in(page, posted, "007701")
    assert page.input_value("#answer-1") == "0.123"
    page.get_by_role("button", name="Remove my answers").click()
    sign_in(page, posted, "007701")
    assert page.input_value("#answer-1") == ""
    page.set_input_files("#file", tmp_path / "mine.html")
    page.get_by_text("Took 8 answers").wait_for()
    page.goto((tmp_path / "mine.html").as_uri())
    assert "0.123" in page.inner_text("body") and "<img src=x" in page.inner_text("body")


def test_the_next_person_at_a_computer_can_neither_read_nor_spoil_a_students_answers(browser, posted):
    essay = "Lower it → ≤ 40. " + "界" * 19_000
    with browser.new_context() as library:
        page = library.new_page()
        sign_in(page, posted, "s1@example.org", word="")
        assert "Make up a secret word" in page.inner_text("#refusal") and page.is_hidden("#work")
        sign_in(page, posted, "s1@example.org", word="Blue heron")
        other_tab = library.new_page()
        sign_in(other_tab, posted, "007701", word="Blue heron")
        fill(page, {"advice": essay})
        page.locator("#answer-1").press_sequentially("0.12345")
        expect(other_tab.locator("#answer-1")).to_have_value("0.12345")
        page.close()  # without saving, or removing anything
        other_tab.close()

        page = library.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        for guess in "", "grey heron":
            sign_in(page, posted, "s1@example.org", word=guess)
            assert "secret word" in page.inner_text("#refusal") and page.is_hidden("#work")
        stored = page.evaluate("Object.values(localStorage)")
        assert len(stored) == 2 and not any(b"0.12345" in base64.b64decode(one) for one in stored)
        page.get_by_role("button", name="Start afresh").click()
        page.wait_for_selector("#work")
        assert page.input_value("#answer-1") == ""
        fill(page, {"auc_a": "0.9"})
        page.get_by_role("button", name="Remove my answers").click()
        page.wait_for_selector("#start")
        assert page.input_value("#word") == ""

        sign_in(page, posted, "007701", word=" blue HERON")
        assert page.input_value("#answer-1") == "0.12345" and page.input_value("textarea") == essay


def test_a_students_own_computer_needs_no_secret_word_and_keeps_what_an_earlier_page_kept(
    offline_page, posted
):
    page = offline_page
    sign_in(page, posted, "007701", word="")
    page.get_by_label("only I use this computer").check()
    page.get_by_role("button", name="Open my version").click()
    fill(page, {"auc_a": "0.5"})
    ((place, kept),) = page.evaluate("Object.entries(localStorage)")
    assert kept == "0.5" and re.fullmatch(rf"rocnb {Key.load(posted).token('page')} \w{{18}} auc_a", place)
    sign_in(page, posted, "007701")
    assert "or with none" in page.inner_text("#refusal")
    sign_in(page, posted, "007701", word="")
    assert page.input_value("#answer-1") == "0.5"


def test_two_students_at_one_computer_are_each_told_of_their_own_file(offline_page, posted):
    names = []
    for identifier in ("007701", "007702"):
        sign_in(offline_page, posted, identifier)
        with offline_page.expect_download() as saved:
            offline_page.get_by_role("button", name="Save my answers").click()
        names.append(saved.value.suggested_filename)
        assert names[-1] in offline_page.inner_text("#saved") and identifier not in names[-1]
    assert names[0] != names[1]


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(offline_page, posted):
    offline_page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    assert b'"auc_a":"0.5"' in sit(offline_page, posted, "007701", auc_a="0.5")
    assert "cannot keep your answers" in offline_page.inner_text("#keeping")


def test_an_answer_that_cannot_be_read_is_shown_to_the_student_and_the_lecturer(
    offline_page, posted, tmp_path
):
    page, work = offline_page, shutil.copytree(posted, tmp_path / "work")
    saved = sit(page, work, "s1@example.org", auc_a="0.8 or\x1b 0.9")
    assert "This cannot be marked" in page.inner_text('[data-question="auc_a"]')
    assert "Give just one number for question 1, and save again." in page.inner_text("#saved")
    (tmp_path / "answers.html").write_bytes(saved)
    assert '  Stüdent 01: "0.8 or  0.9" in q1_auc_a' in mark_work(work, tmp_path / "answers.html")
    gradebook(work).assign(q1_auc_a=["0.5", ""]).to_csv(work / "marks" / "gradebook.csv", index=False)
    assert "could not be read" not in "\n".join(mark_work(work))

    answers = ["0,86", "43/50 = 86%", "12 of the 46", "1 in 5", "3.6:1", "96 ÷ 111 ≈ 0.86", "22 per 1,000"]
    answers += ["0.86 (0.8 to 0.9)", "0.86, 95% CI 0.8-0.9", "Analysis 2: 0.04", "> = 45", "cutoff -> 45"]
    for typed in *answers, "high", "1:4", "86. 5", "x3.6", "1/0", "86% of 50", "1-0.6", "0.8 or 80%":
        fill(page, {"auc_a": typed})
        page.keyboard.press("Tab")
        warned = "cannot be marked" in page.inner_text('[data-question="auc_a"]')
        assert warned == (read_number(typed) is None) == (typed not in answers), typed


def solve_patient(page):
    (fn, tp), (tn, fp) = rows(page, 0)
    low, high = (int(x) / 100 for x in re.findall(r"DVT at (\d+)%", page.inner_text("#work")))
    found, cleared = round(tp / (tp + fn), 3), round(tn / (tn + fp), 3)
    ratio = round(found / (1 - cleared), 1)
    odds = ratio * low / (1 - low), round((1 - found) / cleared, 3) * high / (1 - high)
    chances = [f"{one / (1 + one):.1%}" for one in odds]
    return [found, cleared, ratio, round(1000 * (1 - low) * (1 - cleared)), *chances]


def solve_abstract(page):
    text = " ".join(page.inner_text("#work").split())
    pattern = r"Of (\d+) people, (\d+) had.*?was (\d+)% \(95% CI (\d+)%.*?specificity (\d+)%.*screen, (\d+)%"
    n, ill, found, least, cleared, p = map(int, re.search(pattern, text).groups())
    signs = ["volunteers", "best separated", "given the marker", "left out of"]
    (flaw,) = (letter for letter, sign in zip("ABCD", signs, strict=True) if sign in text)
    ppv = p * found / (p * found + (100 - p) * (100 - cleared))
    return [ill - round(ill * found / 100), 100 - least, f"{1 - ill / n:.1%}", "C", "B", flaw, f"{ppv:.1%}"]


def solve_algorithm(page):
    def caught(alarms):
        page.get_by_role("slider").fill(f"{alarms:g}")
        return int(re.search(r"\d+", page.locator("figure [aria-live]").inner_text())[0])

    found, alarms = rows(page, 0).T
    leads = 2 * (np.array([caught(one) for one in alarms]) - found)
    usual = 2 * (caught(alarms.mean()) - found.mean())

    lesions = pd.read_csv(io.BytesIO(fetched(page, "Download my data")))
    long = lesions.melt(["lesion", "melanoma"], var_name="reader", value_name="score")
    study = rocnb.read(long, case="lesion", truth="melanoma", ai="algorithm")
    report = rocnb.versus_readers(study, ai="algorithm")
    assert 100 * report.get("ai_minus_readers").value == pytest.approx(leads.mean())
    assert 100 * report.get("ai_minus_average_point").value == pytest.approx(usual)
    return [2 * found.mean(), 100 - alarms.mean(), f"{usual:.1f}", leads[0], f"{leads.mean():.1f}", "D"]


def solve_reader_study(page):
    text = page.inner_text("#work")
    _, before, after, well_before, well_after = rows(page, 1).mean(axis=0)
    gain, loss = 2 * (after - before), well_before - well_after
    p, w = int(re.search(r"clinic, (\d+)%", text)[1]) / 100, int(re.search(r"so W = (\d+)", text)[1])
    worked = [gain, loss, -10 * (1 - p) * loss, gain + loss / w * (1 - p) / p, -loss * (1 - p) / p / gain]
    answers = [f"{one:.1f}" for one in worked]
    return [*answers[:2], re.search(r"Analysis 2: p = ([\d.]+)", text)[1], *answers[2:]]


@pytest.mark.parametrize("solve", [solve_patient, solve_abstract, solve_algorithm, solve_reader_study])
def test_each_assignment_can_be_answered_from_its_page_alone(offline_page, tmp_path, solve):
    name, work = solve.__name__.removeprefix("solve_").replace("_", "-"), tmp_path / "work"
    assert "Jupyter" not in "".join(set_work(roster(tmp_path, ["s1", "s2"]), work, name))
    key = Key.load(work)
    questions = [one for one, kind in key.students[0].questions.items() if not isinstance(kind, Written)]
    for student in key.students:
        sign_in(offline_page, work, student.name)
        fill(offline_page, dict(zip(questions, solve(offline_page), strict=True)))
        (tmp_path / f"{student.name}.html").write_bytes(fetched(offline_page, "Save my answers"))
    mark_work(work, tmp_path / "s1.html", tmp_path / "s2.html")
    assert list(gradebook(work).total) == [str(len(questions))] * 2, key.secret

    for seed in range(8):
        drawn = Assignment(locate(name)).variant(seed).questions
        for question in map(drawn.get, questions):
            assert question.mistakes
            for mistake in question.mistakes:
                typed = mistake.value if isinstance(question, Choice) else f"{mistake.value:.3f}"
                assert question.judge(typed).name == mistake.name


def test_a_choice_is_one_letter():
    question = Choice("", "B", why="", mistakes=[Mistake("first", "A", "")])
    assert {question.judge(typed) for typed in ("b", "(B)", "B. It cannot tell", "option B")} == {RIGHT}
    assert {question.judge(typed) for typed in ("A or B", "C", "a bias", "2")} == {NO_OPTION}
    assert question.judge("a").name == "first"


WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
    'Participant 31,Student 01,s1@example.org,Submitted,,100.00,Yes,"Friday, 1 January 2027, 8:00 AM",-,\n'
    "Participant 32,Student 02,s2@example.org,No submission,,100.00,Yes,-,-,\n"
)


@pytest.mark.parametrize(
    ("text", "name", "logins"),
    [
        (WORKSHEET, "Student 01", ["s1@example.org"]),
        (
            "First name,Last name,Email address,Groups\nStudent,01,s1@example.org,A",
            "Student 01",
            ["s1@example.org"],
        ),
        ("First name,Surname,Username,ID number\nStudent,01,s1,\nStudent,02,s2,7\n", "Student 01", ["s1"]),
        (
            "Vorname;Nachname;ID-Nummer;Institution;Abteilung;E-Mail-Adresse;Aufgabe: ROC (Punkte)\n"
            "Student;01;0071;;Medizin;s1@example.org;-\nStudent;02;0072;;Medizin;s2@example.org;8,00\n",
            "Student 01",
            ["s1@example.org", "0071"],
        ),
        (
            "LastName;FirstName;ID;SIS Login ID;Section;ROC (7)\n    Points Possible;;;;;9,00\n"
            "01;Student;501;s1;A;\nStudent;Test;999;x;A;\n",
            "Student 01",
            ["s1"],
        ),
        ("student,id,email\nStudent 01,1,s1@example.org\n", "Student 01", ["Student 01", "s1@example.org"]),
    ],
)
def test_exports(tmp_path, text, name, logins):
    (tmp_path / "export.csv").write_text(text, encoding="utf-8")
    entries = read_roster(tmp_path / "export.csv").entries
    assert (entries[0].name, entries[0].logins) == (name, logins)
    assert all(re.fullmatch(r"Student 0\d", one.name) for one in entries)


def answered(work, number, **changes):
    """The file that the page would save for a student of the small assignment."""
    student = Key.load(work).students[number - 1]
    content = {
        "format_version": 1,
        "student": student.logins[0],
        "data_checksum": student.data_checksum,
        "saved": "2027-01-01T08:00:00.000Z",
        "answers": {"oldest": str(student.questions["oldest"].value)},
    }
    return f'<script type="application/json" id="rocnb-answers">{json.dumps(content | changes)}</script>'


@pytest.fixture
def small(tmp_path):
    (tmp_path / "export.csv").write_text(WORKSHEET, encoding="utf-8")
    set_work(tmp_path / "export.csv", tmp_path / "work", own_assignment(tmp_path))
    return tmp_path / "work"


@pytest.mark.parametrize(
    ("name", "returned"),
    [
        ("Student 01_31_assignsubmission_file_/a.html", "Student 01_31_assignsubmission_file_/feedback.html"),
        ("Participant_31_assignsubmission_file_a.html", "Participant_31_assignsubmission_file_feedback.html"),
        (
            "all\\A-Student 01_31_assignsubmission_file\\a",
            "A-Student 01_31_assignsubmission_file/feedback.html",
        ),
    ],
)
def test_moodles_worksheet_goes_back_filled_in_and_feedback_keeps_its_names(small, tmp_path, name, returned):
    mark_work(small, zipped(tmp_path / "all.zip", {name: answered(small, 1)}))
    assert list(feedback(small)) == [returned]
    expected = WORKSHEET.replace("Submitted,,", "Submitted,100,").splitlines()[:2]
    assert (small / "marks" / "upload.csv").read_text(encoding="utf-8").splitlines() == expected


def test_a_zips_files_land_nowhere_and_those_that_cannot_be_read_are_listed(small, tmp_path):
    own = zipped(io.BytesIO(), {"mine/answers.html": answered(small, 1), "mine/data.csv": "age"}).getvalue()
    marks = {"format": "rocnb written marks", "format_version": 1}
    files = {
        "Student 01_31_assignsubmission_file/mine.zip": own,
        "Student 02_32_assignsubmission_file/cut.html": answered(small, 2)[:-30],
        "Student 02_32_assignsubmission_file/written-marks.json": json.dumps(marks),
        "../../outside.html": answered(small, 2, answers=[]),
        f"{tmp_path}/absolute.py": f"open({str(tmp_path / 'ran')!r}, 'w')",
        "newer.html": answered(small, 2, format_version=2),
        "deep.zip": zipped(io.BytesIO(), {"deeper.zip": own}).getvalue(),
    }
    path = zipped(tmp_path / "all.zip", files)
    before = contents(tmp_path).keys()
    said = "\n".join(mark_work(small, path))
    assert list(gradebook(small).total) == ["1", ""]
    for listed in "cut.html", "outside.html", "absolute.py", "needs a newer rocnb", "inside too many zips":
        assert listed in said
    assert {new.parts[:2] for new in contents(tmp_path).keys() - before} == {
        ("work", "marks"),
        ("work", "key"),
    }
    assert not (tmp_path.parent / "outside.html").exists()


@pytest.mark.parametrize("fault", ["limit for all is 1,000 MB", "not a whole zip"])
def test_a_zip_past_the_limit_or_cut_short_is_refused_and_changes_nothing(small, tmp_path, fault):
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.html", answered(small, 1))
        archive.infolist()[0].file_size = inbox.LARGEST_ZIP + 1
    if "whole" in fault:
        path.write_bytes(path.read_bytes()[:-40])
    before = contents(tmp_path)
    with pytest.raises(rocnb.InputError, match=fault):
        mark_work(small, path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("change", "said"), [({"class": "x"}, "another"), ({"format_version": 2}, "version 2")]
)
def test_written_marks_of_another_class_or_format_are_refused(small, tmp_path, change, said):
    marks = {"format_version": 1, "class": Key.load(small).token("marks"), "marks": []} | change
    (tmp_path / "written-marks.json").write_text(json.dumps(marks), encoding="utf-8")
    with pytest.raises(rocnb.InputError, match=said):
        mark_work(small, tmp_path / "written-marks.json")


def test_the_lecturers_own_changes_to_the_page_and_the_upload_are_left(small, tmp_path):
    path = zipped(tmp_path / "all.zip", {"Student 01_31_assignsubmission_file/a.html": answered(small, 1)})
    mark_work(small, path)
    edited = [
        small / name for name in ("assignment.html", "marks/upload.csv", "marks/feedback/student-01.html")
    ]
    for one in edited:
        one.write_text("Mine", encoding="utf-8")
    assert "NOT up to date" in "".join(set_work(tmp_path / "export.csv", small))
    assert "NOT up to date" in "".join(mark_work(small, path))
    assert {one.read_text(encoding="utf-8") for one in edited} == set(feedback(small).values()) == {"Mine"}


def with_cells(folder, *cells, key=OWN):
    notebook = nbformat.read(path := own_assignment(folder, key), as_version=4)
    notebook.cells += cells
    nbformat.write(notebook, path)
    return path


def test_a_lecturers_own_figures_and_explorers_reach_the_page(offline_page, tmp_path):
    code, pixel = nbformat.v4.new_code_cell, "R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="
    drawing = (
        "%matplotlib inline\nimport matplotlib.pyplot as plt, pandas\nplt.plot(pandas.read_csv(data).age)"
    )
    path = with_cells(
        tmp_path,
        nbformat.v4.new_markdown_cell(
            "$x^2$ ![Scan](attachment:a.gif)", attachments={"a.gif": {"image/gif": pixel}}
        ),
        code(drawing + "\nplt.show()\nprint(student, 'is <b>', n)", metadata={"alt": "Ages"}),
        code("from rocnb import explorers\ndisplay(explorers.thousand_people(prevalence=n / 100))"),
    )
    set_work(roster(tmp_path, ["Straße İ 1"]), tmp_path / "work", path)
    sign_in(offline_page, tmp_path / "work", "STRASSE İ  1")
    offline_page.wait_for_selector(".rocnb-explorer[data-ready]")
    assert offline_page.evaluate("[...document.images].map(i => i.naturalWidth && i.alt)") == ["Scan", "Ages"]
    assert "Student is <b>" in offline_page.inner_text("#work")
    assert offline_page.locator("math").count() == 1


def test_a_cell_that_fails_costs_only_the_page_until_it_is_tagged(tmp_path):
    path = with_cells(tmp_path, nbformat.v4.new_code_cell("mean = your_own_work"))
    said = "".join(set_work(roster(tmp_path, ["a"]), tmp_path / "work", path))
    assert 'NOT made, because the cell that starts "mean = your_own_work" failed' in said
    assert (tmp_path / "work/students/a/a.ipynb").exists()
    kept = nbformat.read(tmp_path / "work/key/assignment.ipynb", as_version=4)
    kept.cells[-1].metadata.tags = ["jupyter"]
    nbformat.write(kept, tmp_path / "work/key/assignment.ipynb")
    assert "Post this page" in "".join(set_work(roster(tmp_path, ["a"]), tmp_path / "work"))


def test_an_upgrade_that_changes_an_answer_never_parts_a_version_from_its_key(tmp_path, monkeypatch):
    key = OWN.replace("ages.max(), why", 'ages.max() + int(os.environ["SHIFT"]), why') + "import os"
    work = tmp_path / "work"
    monkeypatch.setenv("SHIFT", "0")
    set_work(roster(tmp_path, ["a"]), work, with_cells(tmp_path, key=key))
    monkeypatch.setenv("SHIFT", "5")
    assert "lacks" not in "".join(set_work(roster(tmp_path, ["a", "b"]), work))
    (work / "key" / "page.json").unlink()
    assert 'It lacks "a"' in "".join(set_work(roster(tmp_path, ["a", "b"]), work))


def test_several_processes_make_what_one_does(tmp_path, monkeypatch):
    work, orders = Assignment(locate("patient")), [versions.Order(seed, "s", "s.csv") for seed in range(4)]
    alone = list(versions.versions(work, orders))
    monkeypatch.setattr(versions, "_WORTH_A_PROCESS", 2)
    assert list(versions.versions(work, orders)) == alone


def test_what_needs_attention_is_said_in_full(tmp_path):
    work = tmp_path / "work"
    set_work(canvas(tmp_path, [1, 2, 3]), work, own_assignment(tmp_path))
    files = {
        "a_501_8001_answers.html": answered(work, 1, assignment="Last week's", student="s1@example.org"),
        "b_502_8002_essay.pdf": b"%PDF",
        "c_503_8003_answers.html": answered(work, 3),
    }
    said = "\n".join(mark_work(work, zipped(tmp_path / "all.zip", files)))
    assert "8001_answers.html: it belongs to another assignment" in said
    assert 'It leaves out "02, Stüdent", since Canvas' in said
    gradebook(work).assign(total=["", "EX", "80"]).to_csv(work / "marks" / "gradebook.csv", index=False)
    said = mark_work(work)
    assert '  02, Stüdent: your "EX" in total is kept' in said
    assert "  Check 03, Stüdent: a total of 80 is outside 0 to 1." in said
    set_work(canvas(tmp_path, [1, 2, 3, 4]), work)
    (tmp_path / "by email.html").write_text(answered(work, 4), encoding="utf-8")
    said = "\n".join(mark_work(work, tmp_path / "by email.html"))
    assert 'It leaves out "04, Stüdent", since their work did not come' in said
