"""A case's number with a word added is asked about, and is never taken for another case."""

import numpy as np
import pandas as pd
import pytest
from support import refusal

import rocnb

CASES = range(1, 31)


def reads(readers=("Ann", "Bo", "Cy"), name="{}", cases=CASES, ill=lambda case: case % 2):
    rng = np.random.default_rng(1)
    rows = [
        (name.format(case), int(ill(case)), reader, test, round(rng.normal(10 + 2 * ill(case)), 1))
        for reader in readers
        for test in ("CT", "MRI")
        for case in cases
    ]
    return pd.DataFrame(rows, columns=["case", "truth", "reader", "test", "score"])


def retyped(frame, rows, name, column="case"):
    return frame.assign(**{column: frame[column].mask(rows, frame[column].map(name.format))})


def one_read(frame, case="12"):
    return (frame.case == case) & (frame.reader == "Cy") & (frame.test == "MRI")


@pytest.mark.parametrize("name", ["Case {}", "pt{}", "Fall {}", "#{}", "No. 0{}", "P{}", "{} (again)", "{}*"])
def test_a_number_with_a_word_added_is_asked_about(tmp_path, name):
    clean = reads()
    retyped(clean, one_read(clean), name).to_csv(path := tmp_path / "reads.csv", index=False)
    said = refusal(path)
    assert f'"{name.format(12)}" in row 163, column "case", and "12" in row 13, column "case"' in said
    path.write_text(path.read_text().replace(f"\n{name.format(12)},", "\n12,"))
    study = rocnb.read(path)
    assert (study.n_diseased, study.n_non_diseased, list(study.score)) == (
        15,
        15,
        list(rocnb.read(clean).score),
    )


@pytest.mark.parametrize("typed", ["12", "Patient 12", "film P12"])
def test_so_is_one_whose_letters_were_dropped_or_reworded(typed):
    frame = reads(name="P{}")
    assert f'"{typed}" in row' in refusal(retyped(frame, one_read(frame, "P12"), typed))


def test_it_is_asked_about_wherever_rows_are_linked():
    clean = reads()
    frame = retyped(clean, one_read(clean), "pt{}")
    paired = frame[frame.reader == "Cy"].drop(columns="reader")
    lesions = pd.concat(clean.rename(columns={"case": "cluster"}).assign(case=n) for n in (1, 2))
    lesions = retyped(lesions.reset_index(drop=True), lesions.reset_index().index == 161, "pt{}", "cluster")
    for said in (
        refusal(paired),
        refusal(frame.rename(columns={"case": "Patient ID"})),
        refusal(frame.assign(truth=frame.truth.where(frame.reader == "Ann"))),
        refusal(frame, where="case != 12"),
        refusal(lesions),
    ):
        assert "1 identifier seems to be written in two ways" in said and "pt12" in said


def test_one_readers_file_may_have_a_word_before_every_number(tmp_path):
    for reader, name in (("Ann", "{}"), ("Bo", "{}"), ("Cy", "Case {}")):
        reads([reader], name).drop(columns="reader").to_csv(tmp_path / f"{reader}.csv", index=False)
    said = refusal(tmp_path)
    assert "30 identifiers seem" in said and '"Case 1" in "Cy.csv", row 2' in said


def test_either_of_two_joined_files_may_have_the_word():
    clean = reads()
    truths, blind = clean[["case", "truth"]].drop_duplicates(), clean.drop(columns="truth")
    for data, joined in (
        (retyped(blind, one_read(blind), "pt{}"), truths),
        (retyped(blind, blind.case == "12", "pt{}"), truths),
        (blind, retyped(truths, truths.case == "12", "pt{}")),
    ):
        assert "1 identifier seems to be written in two ways" in refusal(data, join=joined)
    assert (
        len(rocnb.read(blind, join=pd.concat([truths, retyped(truths, truths.truth >= 0, "B{}")])).truth)
        == 30
    )


OTHERS = ("Di", "Ed")


@pytest.mark.parametrize(
    "blocks",
    [
        [reads(name="A{}"), reads(name="B{}")],
        [reads(name="A{}"), reads(OTHERS, "B{}")],
        [reads(name="I-{}"), reads(OTHERS, "II-{}")],
        [reads(name="Case A{}"), reads(OTHERS, "Case B{}")],
        [reads(), reads(OTHERS, "B{}", ill=lambda case: case > 15)],
        [reads(), reads(OTHERS, "B{}", range(31, 61))],
        [reads(), reads(name="{}b", cases=[12])],
        [reads(name="Case {}", ill=lambda _: 1), reads(name="Control {}", ill=lambda _: 0)],
    ],
)
@pytest.mark.parametrize("kept", [1, 0.7])
def test_different_cases_may_share_a_number(blocks, kept):
    frame = pd.concat(blocks).sample(frac=kept, random_state=0)
    study = rocnb.read(frame)
    assert (len(study.truth), len(study.score)) == (frame.case.nunique(), len(frame))


def test_the_user_can_say_that_they_are_different_cases():
    frame = pd.concat([reads(), reads(OTHERS, "B{}")])
    assert "--count none" in refusal(frame)
    assert len(rocnb.read(frame, count="none").truth) == 60
