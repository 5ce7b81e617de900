"""Tables that could mean two things are read rightly, or asked about."""

import io

import numpy as np
import pandas as pd
import pytest
from support import refusal

import rocnb

TRUTH = np.arange(60) % 2


def ratings(columns):
    return np.clip(np.round(2.3 + 1.3 * TRUTH + np.random.default_rng(1).normal(size=(columns, 60))), 1, 5)


@pytest.mark.parametrize("heading", ["reader", "radiologist"])
def test_one_missing_read_does_not_make_readers_independent(heading):
    rows = f"{heading},tp,fn,fp,tn\nA,40,10,8,72\nB,45,5,20,60\nC,30,20,3,77\nD,42,8,15,64"
    frame = pd.read_csv(io.StringIO(rows))
    assert "--shared-cases yes" in refusal(frame)
    shared, apart = (
        rocnb.summary_roc(rocnb.read(frame, shared_cases=answer)).get("summary_sensitivity")
        for answer in (True, False)
    )
    assert (shared.n, apart.n) == (50, 200) and shared.se > apart.se


@pytest.mark.parametrize("tests", [("CT", "MRI", "US"), ("Plain", "Dual", "Fused")])
def test_three_tests_over_two_readers_are_not_three_readers(tests, tmp_path):
    body = "".join(
        f"{case},{TRUTH[case]},{','.join(map(str, own))}\n" for case, own in enumerate(ratings(6).T)
    )
    path = tmp_path / "reads.csv"
    path.write_text(f"case,truth,{',,'.join(tests)},\n,{',Smith,Jones' * 3}\n{body}")
    options = {}
    if "CT" not in tests:
        assert "either row could name the readers" in refusal(path)
        options = {"wide": "{test}_{reader}"}
    study = rocnb.read(path, **options)
    assert (study.tests, study.readers) == (tests, ("Smith", "Jones"))


@pytest.mark.parametrize("heading", ["Final", "Panel", "Adjudicated", "Arbitration score"])
def test_a_panels_verdict_is_not_another_reader(heading):
    columns = dict(zip(("Smith", "Jones", "Lee", heading), ratings(4), strict=True))
    frame = pd.DataFrame({"case": range(60), "truth": TRUTH, **columns})
    assert "--ignore" in refusal(frame, wide="{reader}")
    assert rocnb.read(frame, wide="{reader}", ignore=heading).readers == ("Smith", "Jones", "Lee")


def test_a_long_table_of_frequencies_is_counted():
    rows = np.arange(24_000)
    frame = pd.DataFrame({"truth": rows % 2, "score": rows // 2, "count": 1 + (rows % 2) * (rows // 6000)})
    assert len(rocnb.read(frame).truth) == frame["count"].sum()


@pytest.mark.parametrize("scores", [[1, 2, 1, 3, 99, 4, 5, 3], [1, 2, 99, 3, 99, 2, 4, 5, 3, 99, 4, 5]])
def test_a_code_among_a_few_results_is_asked_about(scores):
    frame = pd.DataFrame({"truth": np.repeat([0, 1], len(scores) // 2), "score": scores})
    assert "--missing 99" in refusal(frame)
    assert len(rocnb.read(frame, missing=99).score) == len(scores) - scores.count(99)


def test_a_total_with_an_unknown_name_is_asked_about_until_where_names_it():
    rows = "study,tp,fn,fp,tn,stage\nAhn,40,10,8,72,1\nBo,45,9,20,60,1\nTag,85,19,28,132,1\nCy,30,20,3,70,1"
    frame = pd.read_csv(io.StringIO(rows))
    assert '--where "study != Tag"' in refusal(frame)
    assert '--where "study != Tag"' in refusal(frame.rename(columns={"stage": "Tagged"}), where="Tagged = 1")
    assert rocnb.read(frame, where="study != tag").names == ("Ahn", "Bo", "Cy")
    assert rocnb.read(frame.replace("Tag", "Gesamt")).names == ("Ahn", "Bo", "Cy")
