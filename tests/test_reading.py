"""The rules that turn a grid of cells into a study."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pytest
from support import refusal

import rocnb

TRUTH = [0, 0, 0, 0, 1, 1, 1, 1]
SCORE = [0.5, 1.5, 2.5, 3.5, 2.0, 3.0, 4.5, 1234.5]
ROWS = [f"P{i},{truth},{score}" for i, (truth, score) in enumerate(zip(TRUTH, SCORE, strict=True))]
BODY = "\n".join(ROWS)
CLEAN = f"id,truth,score\n{BODY}\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return rocnb.read(tmp_path / "data.csv", **options)

    return read_text


def frame(score=SCORE, truth=TRUTH, **columns):
    return pd.DataFrame({"truth": truth, "score": score, **columns})


def reads(readers=("R1", "R2", "R3"), tests=("CT", "MRI")):
    rng = np.random.default_rng(3)
    rows = [
        (f"c{case}", case % 2, reader, test, int(rng.integers(1, 4)) + 2 * (case % 2))
        for reader in readers
        for test in tests
        for case in range(12)
    ]
    return pd.DataFrame(rows, columns=["case", "truth", "reader", "test", "score"])


def content(study):
    return [(test, reader, list(r.truth), list(r.score)) for test, reader, r in study.cells()]


def notes(study):
    return " ".join(study.intake.notes)


@pytest.mark.parametrize(
    "text",
    [
        f"Study of a marker, 2024\n\n{CLEAN}",
        f"Reader:,Dr A\nExported,2024-01-05\nRows,8\n\n{CLEAN}",
        f"Patient,Reference,Index test\n{CLEAN}",
        f"id,truth,score\n,(0/1),(mg/L)\n{BODY}",
        f"id,truth,score\nNumber,Histology,mg/L\n{BODY}",
        f"{CLEAN}\nNote: 1 = cancer, 0 = none\n* provisional\n",
        f"{CLEAN}All samples were taken before biopsy\n",
        f"{CLEAN}\nConfidential\n",
        f"{CLEAN}\nLegend\n0,no cancer\n1,cancer\n",
        f"{CLEAN}\nNumber of patients,8\nPrevalence,50%\n",
        f"{CLEAN}Total,4,1252\nMean,0.5,156.5\nSD,0.53,435\n",
        "\n".join(f",{line},," for line in CLEAN.splitlines()) + "\n,,,,,\n",
        "\n".join([" ID , Truth , SCORE ", *ROWS[:4], "  ", "", *ROWS[4:]]),
        "\n".join(["id,truth,score", *ROWS[:4], "id,truth,score", *ROWS[4:]]),
        "Titre; essai\n" + CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
        CLEAN.replace(",", "\t").replace("1234", "1,234"),
        CLEAN.replace("1234", "1\u202f234").replace("4.5\n", "４.５\n").replace(",1,", ",1.0,", 1),
    ],
)
def test_untidy_tables_give_the_clean_result(read, text):
    study = read(text)
    assert (list(study.truth), list(study.score)) == (TRUTH, SCORE)
    assert (study.intake.rows, study.intake.left_out) == (8, {})


@pytest.mark.parametrize("row", ["P9,1,pending", "P9,unsure,pending", "P9: late,1,3-4"])
def test_a_faulty_first_or_last_row_is_not_taken_for_a_note(read, row):
    refusal(f"{CLEAN}{row}\n", using=read)
    refusal(f"id,truth,score\n{row}\n{BODY}", using=read)


def test_everything_left_out_is_counted_and_no_case_is_named(read):
    text = f"{CLEAN}P8,,3\nP9,n/a,3\nP10,1,N/A\nP11,unsure,x\nP12,,\nTotal,5,\n"
    intake = read(text, exclude="unsure").intake
    assert intake.rows == 13
    assert intake.left_out == {
        "no reference-standard result": 3,
        "reference standard “unsure”": 1,
        "no test result": 1,
    }
    assert "1 row of totals or notes" in intake.notes[0]
    assert "1 result entered as “N/A”" in intake.notes[1]
    assert "P1" not in repr(intake)


def test_all_ambiguous_cells_are_listed_at_once():
    message = refusal(frame([1, "3-4", 2, "1,234", date(2024, 3, 4), 5, "inf", 7]))
    assert message.splitlines()[:5] == [
        "4 cells cannot be read:",
        '  row 2, column "score": "3-4" is two values, not one',
        '  row 4, column "score": "1,234" could be 1.234 or 1234',
        '  row 5, column "score": "2024-03-04" is a date; Excel makes one of an entry such as 3-4',
        '  row 7, column "score": "inf" is not a number',
    ]


@pytest.mark.parametrize(
    ("other", "meant"), [("0.5", 1234), ("0,5", 1.234), ("1,000,000", 1234), ("0,125", 1.234)]
)
def test_the_column_settles_a_comma(other, meant):
    assert rocnb.read(frame([other, "1,234"], [0, 1])).score[1] == meant


def test_a_point_among_whole_numbers_is_doubtful_only_beside_semicolons(read):
    assert read("truth,score\n0,850\n1,1.234\n").score[1] == 1.234
    assert "1.234 or 1234" in refusal("truth;score\n0;850\n1;1.234\n", using=read)
    assert list(read("truth;score\n0;1,000\n1;2,500\n").score) == [1, 2.5]


def test_shifted_and_swallowed_rows_are_refused(read):
    assert "row 4" in refusal(CLEAN.replace("2.5", "2,5"), using=read)
    assert "row 3" in refusal(CLEAN.replace("P1,", '"P1,').replace("P5,", 'P5",'), using=read)
    assert list(read(CLEAN.replace("P1,", '"P1\nrepeat",')).score) == SCORE


def test_percentages():
    written = [f"{x}%" for x in (7, 20, 35, 40, 30, 57, 80, 90)]
    study = rocnb.read(frame(written), threshold="35%")
    assert (study.score[0], study.threshold("score")) == (7, 35)
    assert "percent sign" in refusal(frame(written), threshold=0.35)
    for threshold in ("57%", 57, 0.57):
        study = rocnb.read(frame(written), risk="score", threshold=threshold)
        assert study.score[5] == study.threshold("score") == 0.57
    assert rocnb.read(frame(["<1%", 0.2, 0.3, 0.4, 0.3, 0.5, "80%", 0.9])).score[6] == 0.8
    assert "row 1" in refusal(frame(["0.5", *written[1:]]))
    assert "is not a risk" in refusal(frame(), risk="score")


def test_limits_of_detection():
    written = ["<0.01", "< 0.01", "0.01", "3", "2", "50", ">50", "≥50"]
    study = rocnb.read(frame(written), threshold=0.01)
    assert list(pd.Series(study.score).rank(method="dense")) == [1, 1, 2, 4, 3, 5, 6, 6]
    assert study.scale("score").label(study.score[0]) == "<0.01"
    assert "limit of detection" in refusal(frame(written), threshold=0.001)
    assert "measured value 0.01" in refusal(frame(["<2", *written[1:]]))


def test_a_limit_of_detection_need_not_be_stated():
    study = rocnb.read(frame(["<LOD", "< LLOQ", *SCORE[2:]]))
    assert study.score[0] == study.score[1] < study.score[2:].min()


RATINGS = [1, 2, 3, 4, 5] * 4
MARKER = [0.4 + 1.7 * i for i in range(20)]


def with_one(value, others):
    return frame([*others, value], [i % 2 for i in range(len(others) + 1)])


@pytest.mark.parametrize(
    ("value", "others"),
    [
        *((code, RATINGS) for code in (9, -1, -9, 55, 99, -99, 999, 44624)),
        (999, list(range(0, 101, 5))),
        (-99, MARKER),
        (-99, [x - 10 for x in MARKER]),
        (99, [x / 50 for x in MARKER]),
    ],
)
def test_a_code_far_off_the_scale_is_refused(value, others):
    message = refusal(with_one(value, others))
    assert f'row {len(others) + 1}, column "score"' in message and f"--missing {value};" in message
    assert list(rocnb.read(with_one(value, others), missing=value).score) == pytest.approx(others)
    assert rocnb.read(with_one(value, others), missing="none").score[-1] == value


@pytest.mark.parametrize(
    ("value", "others"),
    [
        (7, RATINGS),
        (9, [*RATINGS, 7]),
        (-1, [0, *RATINGS]),
        (45, [0] * 9 + [1, 1, 1, 1, 2, 2, 3, 3, 4, 6]),  # lymph nodes
        (64, [1, 2, 4, 8] * 5),  # titres
        (99, MARKER),
        (44624, MARKER),
        (999, [10 * x for x in MARKER]),
        (-99, [4 * x - 70 for x in MARKER]),
    ],
)
def test_an_extreme_measurement_is_kept(value, others):
    assert rocnb.read(with_one(value, others), higher="score").score[-1] == value


def test_order_vouches_for_an_odd_rating():
    study = rocnb.read(with_one(9, RATINGS), order="1,2,3,4,5,9")
    assert study.scale("score").label(study.score.max()) == "9"


def test_worded_ratings():
    order = ["None", "mild", "severe"]
    words = frame(["none", "None", "mild", "n/a", "MILD ", "severe", "severe", "Severe"])
    study = rocnb.read(words, order="None, mild, severe", threshold="Mild")
    assert list(study.score) == [1, 1, 2, 2, 3, 3, 3]
    assert study.scale("score").rule(study.threshold("score")) == "mild or higher"
    assert '"none", "mild" and "severe"' in refusal(words)
    assert 'Did you mean "sever"' in refusal(words, order=[*order[:2], "sever"])
    assert "--order does not apply" in refusal(frame(), order=order)
    birads = rocnb.read(frame([2, 3, "4a", 3, "4a", "4B", 5, 5]), order="2,3,4a,4b,5")
    assert list(birads.score) == [1, 2, 3, 2, 3, 4, 5, 5]
    ordered = pd.Categorical([order[i] for i in (0, 0, 1, 1, 1, 2, 2, 2)], order, ordered=True)
    assert rocnb.read(frame(ordered)).scale("score").words == {1: "None", 2: "mild", 3: "severe"}


@pytest.mark.parametrize(
    "pair", [("neg", "Positive"), ("-", "+"), (False, True), ("benign", "malignant"), ("N", "Y")]
)
def test_plain_pairs_need_no_option(pair):
    study = rocnb.read(frame([pair[i] for i in (0, 0, 0, 1, 0, 1, 1, 1)], [pair[i] for i in TRUTH]))
    assert (list(study.truth), list(study.score)) == (TRUTH, [0, 0, 0, 1, 0, 1, 1, 1])


@pytest.mark.parametrize(
    ("labels", "options", "diseased"),
    [
        ("1 2", {}, None),
        ("Good Poor", {}, None),
        ("M F", {}, None),
        ("0 1 2", {"positive": 1}, None),
        ("0 1 2", {"positive": 2, "negative": 0}, None),
        ("0 1 2", {"positive": [1, 2]}, "1 2"),
        ("0 1", {"positive": 0}, "0"),
        ("no yes", {"positive": "no"}, "no"),
        ("1 2", {"negative": 2.0}, "1"),
        ("No Yes", {"positive": True}, "Yes"),
        ("01 02", {"positive": 1}, "01"),
        ("no N yes Y", {"positive": "yes"}, "yes Y"),
        ("NA cancer", {"negative": "NA"}, "cancer"),
        ("normal abnormal cancer", {"positive": "cancer"}, None),
        ("benign unsure malignant", {"positive": "malignant", "negative": "benign"}, None),
        ("benign unsure malignant", {"positive": "malignant", "negative": "unsure"}, "malignant"),
        ("Good Poor", {"positive": "Por"}, None),
        ("Good Poor", {"positive": "Poor", "negative": "poor"}, None),
        ("0 1", {"exclude": "unsure"}, None),
    ],
)
def test_truth_labels(labels, options, diseased):
    truth = labels.split() * 2
    data = frame(range(len(truth)), truth)
    if diseased is None:
        assert "--" in refusal(data, **options)
    else:
        assert list(rocnb.read(data, **options).truth) == [label in diseased.split() for label in truth]


def test_truth_typed_once_per_case():
    data = reads().astype({"truth": object})
    data.loc[12:, "truth"] = None
    study = rocnb.read(data)
    assert content(study) == content(rocnb.read(reads()))
    assert "60 rows with no reference standard" in notes(study)


def test_wrong_columns():
    assert 'Did you mean "score"?' in refusal(frame(), score="scoer")
    assert "--truth" in refusal(frame().rename(columns={"truth": "outcome"}))
    assert "both --truth and --score" in refusal(frame(), truth="truth", score="truth")
    assert "both named" in refusal(pd.concat([frame(), frame().score], axis=1))
    assert rocnb.read(frame().rename(columns={"score": "CA 125"}), score="ca_125").tests == ("CA 125",)


def test_one_class():
    assert '"truth" has 0 diseased and 8 non-diseased' in refusal(frame(truth=0), positive=1)
    data = reads()
    assert 'reader "R2", test "CT": 0 diseased' in refusal(data[(data.reader != "R2") | (data.truth == 0)])


def test_a_reversed_score_is_refused_and_never_flipped():
    data = reads()
    backward = data.assign(score=data.score.where(data.test == "CT", -data.score))
    assert "--lower MRI" in refusal(backward)
    assert "--lower CT" not in refusal(backward)
    assert content(rocnb.read(backward, lower="mri")) == content(rocnb.read(data))
    assert rocnb.read(backward, higher="MRI").reads("MRI", "R1").score.max() < 0
    assert "both --lower and --higher" in refusal(backward, lower="MRI", higher="MRI")
    algorithm = data.assign(score=data.score.where(data.reader != "R3", -data.score))
    assert "--lower R3" in refusal(algorithm, ai="R3")
    assert content(rocnb.read(algorithm, ai="R3", lower="R3")) == content(rocnb.read(data))
    # An AUC under 0.5 whose interval reaches it may be chance.
    assert list(rocnb.read(frame([2, 4, 6, 8, 1, 3, 5, 7])).score[:2]) == [2, 4]


def test_thresholds():
    data = frame(low=[-x for x in SCORE])
    both = {"score": ["score", "low"], "lower": "low"}
    for threshold in ({"score": 3, "LOW": -2.5}, ["score=3", "low = -2,5"]):
        study = rocnb.read(data, threshold=threshold, **both)
        assert (study.threshold("score"), study.scale("low").rule(study.threshold("low"))) == (3, "≤ −2.5")
    assert "--threshold score=3" in refusal(data, threshold=3, **both)
    assert rocnb.read(data, threshold=[4, 3, 4]).scale("score").cutoffs == (4, 3)
    study = rocnb.read(reads(), ai="R3", threshold=[3, "MRI=4"])
    assert [study.threshold(*key) for key in [("CT", "R1"), ("MRI", "R1"), ("CT", "R3")]] == [3, 4, None]


@pytest.mark.parametrize(
    "option",
    [
        {"ai": "AI"},
        {"shared_cases": False},
        {"sheet": 1},
        {"reference": "score"},
        {"lower": "x"},
        {"risk": "x"},
    ],
)
def test_options_that_cannot_apply_are_refused(option):
    assert "--" + next(iter(option)).replace("_", "-") in refusal(frame(), **option)


def test_an_option_takes_a_column_from_its_usual_role():
    study = rocnb.read(reads(tests=["CT"]), test="reader", reference="r2")
    assert (study.tests, study.readers, len(study.truth)) == (("R2", "R1", "R3"), ("",), 12)


def test_repeated_patients_never_pass_for_different_ones():
    lesions = frame(patient=list("aabbccdd"), lesion=[1, 2] * 4, number=range(8))
    assert "--cluster patient" in refusal(lesions)
    assert "--cluster patient in place of --case" in refusal(lesions, case="patient")
    assert list(rocnb.read(lesions, cluster="patient", case="lesion").cluster) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert "--cluster patient" in refusal(lesions, case="number")
    assert "analysed as independent" in notes(rocnb.read(lesions, case="number", ignore="patient"))


def test_rows_of_one_case_are_linked_or_asked_about():
    data = reads(readers=["R1"]).drop(columns="reader")
    renamed = data.rename(columns={"case": "Patient ID", "test": "Modality", "score": "Rating"})
    assert len(rocnb.read(renamed.assign(id=range(24))).truth) == 12
    assert "--case dossier" in refusal(data.rename(columns={"case": "dossier"}))
    assert "--case" in refusal(reads().drop(columns="case"))
    assert "its own cases" in notes(rocnb.read(data.drop(columns="case")))
    assert rocnb.read(frame(treatment=list("abababab"), id=range(8))).tests == ("score",)
    gap = reads()
    gap.loc[5, "reader"] = None
    assert 'row 6, column "reader"' in refusal(gap)


def test_a_result_with_no_case_is_refused_though_its_truth_is_empty():
    data = reads().astype({"truth": object})
    data.loc[20, ["case", "truth"]] = None
    assert 'row 21, column "case": the case is missing' in refusal(data)


def test_merged_identifiers_are_counted_but_not_named():
    data = reads()
    data.loc[20, "case"] = "C8"
    study = rocnb.read(data)
    assert content(study) == content(rocnb.read(reads()))
    assert "1 entry differing" in notes(study) and "c8" not in notes(study).lower()


def test_rows_without_a_group_stay_in():
    study = rocnb.read(frame(group=["F", "f", "M", None, "F", "M", "n/a", "NA"]))
    assert study.groups == ("F", "M", "not recorded", "NA")
    assert list(study.group) == [0, 0, 1, 2, 0, 1, 2, 3]


def wide(data):
    return data.pivot_table("score", ["case", "truth"], ["reader", "test"], sort=False)


@pytest.mark.parametrize(
    ("readers", "tests"), [(["R1", "R2"], ["no_AI", "with_AI"]), (["Dr_A", "Dr_B", "Dr_C"], ["CT", "MRI"])]
)
def test_wide_pattern(readers, tests):
    table = wide(reads(readers, tests))
    table.columns = ["_".join(pair) for pair in table.columns]
    study = rocnb.read(table.assign(age_years=60), wide="{reader}_{test}")
    assert content(study) == content(rocnb.read(reads(readers, tests)))
    assert "No column fits" in refusal(table, wide="{reader}/{test}")
    assert "not a pattern" in refusal(table, wide="{0}")


def column_each(readers):
    return wide(reads(readers, ["score"])).droplevel("test", axis=1)


@pytest.mark.parametrize("readers", [("R1", "R2", "R3"), ("Ann", "Bo", "Cy")])
@pytest.mark.parametrize(
    ("name", "values"),
    [("Age (years)", range(50, 62)), ("sex", [1, 2] * 6), ("Mean", 2.5), ("ward", "East"), ("spare", None)],
)
def test_a_column_about_the_patient_is_no_reader(readers, name, values):
    study = rocnb.read(column_each(readers).assign(**{name: values}), wide="{reader}")
    assert content(study) == content(rocnb.read(reads(readers, ["score"])))
    assert "1 other column" in notes(study)
    assert name not in repr(study.intake)


@pytest.mark.parametrize(
    ("readers", "values"),
    [(["R1", "R2"], [1, 2, 3, 4] * 3), (["Ann", "Bo"], range(50, 62)), (["Ann", "Bo"], [0, 1] * 6)],
)
def test_a_doubtful_reader_is_asked_about(readers, values):
    table = column_each(readers).assign(psa=values)
    assert 'not clear that "psa"' in refusal(table, wide="{reader}")
    assert rocnb.read(table, wide="{reader}", score=readers).readers == tuple(readers)
    assert rocnb.read(table, wide="{reader}", score=[*readers, "psa"]).readers == (*readers, "psa")
    assert rocnb.read(table, wide="{reader}", ai="psa").algorithms == ("psa",)


@pytest.mark.parametrize(
    ("readers", "name", "first"),
    [
        (["Ann", "Bo", "Cy", "Di"], "Tumour grade (1-5)", False),
        (["Ann", "Bo"], "image_quality", False),
        (["A", "B", "C"], "Breslow", False),
        (["1", "2", "3"], "Breslow", False),
        (["Ann", "Bo", "Cy"], "Breslow", True),
    ],
)
def test_a_covariate_on_the_readers_scale_is_asked_about(readers, name, first):
    table = column_each(readers).reset_index()
    table.insert(1 if first else table.shape[1], name, [1, 2, 3, 4, 5, 3] * 2)
    message = refusal(table, wide="{reader}")
    assert f'not clear that "{name}"' in message
    assert "--ignore" in message and " ".join(f"--score {reader}" for reader in readers) in message
    assert rocnb.read(table, wide="{reader}", ignore=name).readers == tuple(readers)


@pytest.mark.parametrize(
    "readers",
    [
        ["Ann", "bo", "Christabel"],
        ["JS", "MK", "Anna"],
        ["Resident 1", "Resident 2", "Attending"],
        ["Lee grade", "Wu grade"],
        [f"Name{i}" for i in range(15)],
    ],
)
def test_every_column_taken_as_a_reader_is_named(readers):
    study = rocnb.read(column_each(readers), wide="{reader}")
    assert study.readers == tuple(readers)
    assert re.findall("“(.*?)”", notes(study)) == readers


def test_worded_readers_are_not_mistaken_for_comments():
    table = column_each(["Ann", "Bo", "Cy"])
    calls = table.map(lambda rating: "yes" if rating > 2 else "no").assign(ward="East")
    assert rocnb.read(calls, wide="{reader}").readers == ("Ann", "Bo", "Cy")
    words = table.map(lambda rating: "high" if rating > 2 else "low").assign(psa=4.2, ldl=3.1)
    assert 'column "psa"' in refusal(words, wide="{reader}", order="low,high")


def test_means_and_reading_times_are_no_results():
    table = wide(reads())
    for test in ("CT", "MRI"):
        table["Mean", test] = 2.5
    for reader in ("R1", "R2", "R3"):
        table[reader, "Time (s)"] = 40
    assert content(rocnb.read(table)) == content(rocnb.read(reads()))


@pytest.mark.parametrize(
    "header",
    [
        "case,truth,R1,,R2,,R3,,\n,,CT,MRI,CT,MRI,CT,MRI,Comment",
        "Title\n,,R1,,R2,,R3,,\ncase,truth,CT,MRI,CT,MRI,CT,MRI,Comment",
        "Patient,,R1,R1,R2,R2,R3,R3,\ncase,truth,CT,MRI,CT,MRI,CT,MRI,Comment",
        ",reader,R1,,R2,,R3,,\n,test,CT,MRI,CT,MRI,CT,MRI,\ncase,truth,,,,,,,",
    ],
)
@pytest.mark.parametrize("pattern", [None, "{reader}_{test}"])
def test_two_row_header(read, header, pattern):
    text = "\n".join([header, *(row + ",seen" for row in wide(reads()).to_csv(header=False).splitlines())])
    assert content(read(text, wide=pattern)) == content(rocnb.read(reads()))


def test_readers_and_tests_may_both_be_numbered(read):
    data = reads(readers="123", tests="12")
    text = f"case,truth,1,,2,,3,\n,,1,2,1,2,1,2\n{wide(data).to_csv(header=False)}"
    assert content(read(text, wide="{reader}_{test}")) == content(rocnb.read(data))


def test_which_tier_names_the_readers():
    assert content(rocnb.read(wide(reads()).swaplevel(axis=1))) == content(rocnb.read(reads()))
    assert "either row" in refusal(wide(reads(readers=["AB", "CD"], tests=["EF", "GH"])))


@pytest.mark.parametrize(
    "text",
    [
        "rating,diseased,non-diseased,total\n1,,4,4\n2,2,1,3\n3,3,0,3\nTotal,5,5,10",
        "rating,n_diseased,Without disease (n)\n1,0,4\n2,2,1\n3,3,0",
        "Counts\n,Rating\n,1,2,3,Total\nHealthy,4,1,0,5\nCancer,0,2,3,5",
        "rating,diseased,healthy\n1,0 (0%),4 (80%)\n2,2 (40%),1 (20%)\n3,3 (60%),0",
        "truth,rating,Number of patients\n0,1,4\n0,2,1\n1,2,2\n1,3,3",
        "truth,rating,weight\n0,1,4\n0,2,1\n0,3,0\n1,1,0\n1,2,2\n1,3,3",
        "truth,rating,n\n0,1,4\n0,2,1\n1,2,2\n1,3,3",
        "confidence,cases,controls\nunlikely,0,4\npossible,2,1\nprobable,3,0",
    ],
)
def test_counts_per_rating(read, text):
    study = read(text)
    assert sorted(study.score[study.truth]) == [2, 2, 3, 3, 3]
    assert sorted(study.score[~study.truth]) == [1, 1, 1, 1, 2]


def test_what_only_looks_like_counts_per_rating(read):
    assert len(rocnb.read(frame(count=range(8))).truth) == 8
    assert "--score" in refusal("no,diseased,healthy\n1,30,12\n2,25,17\n", using=read)
    assert "--order" in refusal("rating,diseased,healthy\nhigh,5,1\nlow,1,5\nmedium,2,2\n", using=read)


def test_two_by_two_counts(read):
    text = 'Reader,TP,FN,FP,TN,group\nAB,18,0,7,"1,035",a\n'
    text += "Subtotal,18,0,7,1035,\nCD,25.0,6,0,44,b\nTotal,43,6,7,1079,\n"
    counts = read(text, shared_cases="no")
    assert (counts.names, counts.unit, counts.group, counts.shared_cases) == (
        ("AB", "CD"),
        "reader",
        ("a", "b"),
        False,
    )
    assert [list(x) for x in (counts.tp, counts.fn, counts.fp, counts.tn)] == [
        [18, 25],
        [0, 6],
        [7, 0],
        [1035, 44],
    ]
    assert "--threshold does not apply" in refusal(text, using=read, threshold=3)
    assert "2 cells" in refusal(text.replace("25.0,6", "2.5,-6"), using=read)
    assert "earlier row" in refusal(text.replace("CD", "ab"), using=read)
    assert 'column "fn"' in refusal(text.replace("FN", "FM"), using=read)
    assert read(text.replace("Total", ""), shared_cases="no").names == ("AB", "CD")
    assert read("reader,tp,fn,fp,tn\nAB,5,1,2,8\nSD,7,2,1,9\n", shared_cases="no").names == ("AB", "SD")
