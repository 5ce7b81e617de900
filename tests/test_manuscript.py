"""What holds of any report: it is short, in the study's words, and says only what its results say."""

import re
from dataclasses import replace

import numpy as np
import pytest
from reporting import (
    drawn,
    report_of,
    short_and_true,
    summary,
    text,
    too_long,
    true_to_its_results,
    unexplained,
)
from support import reference, refusal

import rocnb
from rocnb.report.blocks import Paragraph
from rocnb.report.wording import Wording, forms
from rocnb.resources import DATA
from rocnb.simulate import Population, table
from rocnb.styles import STYLES

ASAH = {"truth": "outcome", "positive": "Poor", "score": ["s100b", "ndka", "wfns"]}
PUBLIC = {
    **{f"{name}.csv": {} for name in ("vandyke", "franken", "kundel", "ruschin", "zanca")},
    **{f"{name}_counts.csv": {} for name in ("auditc", "dementia")},
    "asah.csv": ASAH,
    "df_binary.csv": {"truth": "cancer", "score": ["marker", "cancerpredmarker"]},
    "smoking_counts.csv": {"ignore": ["type", "population", "study_id"]},
    "chexpert_cardiomegaly_counts.csv": {"ignore": "role"},
    "chexpert_cardiomegaly_readers_ai.csv": {"ai": ["drnet", "jfaboy"]},
    "hupse_cad.csv": {"ai": "CAD"},
    "ecg_avblock_readers_ai.csv": {"ai": "dnn"},
    "studies/pancreas.csv": {
        "truth": "diagnosis",
        "positive": 3,
        "negative": [1, 2],
        "score": ["plasma_CA19_9", "LYVE1"],
    },
    "studies/prostate.csv": {"truth": "case_csPCa", "cluster": "patient_id", "score": ["PI-RADS", "psad"]},
    "studies/mammography.csv": {
        "truth": "cancerStatus455",
        "case": "caseID",
        "reader": "readerID",
        "test": "modalityID",
    },
    "studies/iqcode.csv": {},
    "studies/coeliac_one_row.csv": {"test": "test"},
    "studies/coeliac.csv": {"test": "test", "repeats": "add"},
    "studies/ecg.csv": {
        "case": "ecg",
        "finding": "finding",
        "wide": "{reader}",
        "score": ["cardiology_residents", "emergency_residents", "medical_students"],
        "ai": "DNN",
    },
}
WORDS = {"disease": "clinically significant cancer", "noun": "patient"}


@pytest.mark.parametrize("name", sorted(path.stem for path in DATA.glob("*.csv")))
def test_every_example_is_short_and_true(name):
    short_and_true(report_of(example=name))


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_study_is_short_and_true(name):
    report = short_and_true(report_of(reference(f"public/{name}"), **PUBLIC[name], **WORDS))
    assert not re.findall(
        r".{0,30}(?:[Dd]iseased|the disease).{0,30}", "\n".join([text(report), drawn(report)])
    )


def test_the_checks_can_fail():
    report = report_of(example="halligan-five-point")
    section = report.sections[rocnb.sections.auc]
    report.sections[rocnb.sections.auc] = replace(section, blocks=[Paragraph("The AUC was 0.4321. " * 200)])
    assert len(unexplained(report)) == 200 and "results" in too_long(report)


NAMES = [
    "A",
    "post - pre",
    "1",
    "CA 19-9",
    "case mix",
    "Größe",
    "超声",
    "a_b",
    "v2.0",
    "PI-RADS (v2)",
    "50% dose",
]


def random_request(seed, path):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    readers, cuts = pick(1, 1, 1, 2, 3, 5), pick((), (), (0.8,), (0.4, 0.7, 0.9))
    ai = readers > 2 and pick(True, False)
    names = [str(name) for name in rng.choice(NAMES, 1 if ai else pick(1, 2, 2, 3, 5), replace=False)]
    truth = Population({name: pick(0.55, 0.75, 0.9, 0.99) for name in names}, cuts=cuts)
    sizes = {name: pick(4, 12, 40, 120) for name in ("diseased", "non_diseased")}
    data = table(truth.study(readers=readers, **sizes, lesions=pick(1, 1, 2), seed=rng))
    if pick(0, 0, 0, 1):
        data = data.sample(frac=0.9, random_state=seed)
    if pick(0, 0, 1):
        data["group"] = data.case % pick(2, 3)
    data.to_csv(path, index=False)
    options = {
        "style": pick(*STYLES),
        "level": pick(0.95, 0.9),
        "intervals": pick(None, None, "conventional"),
    }
    options |= pick({}, WORDS, {"noun": "eye"}) | pick({}, {"label": f"{names[0]}=the new scan"})
    if len(cuts) != 1:
        options |= pick({}, {"threshold": 3 if cuts else 0.5})
    options |= pick(
        *[{}] * 3,
        {"margin": 0.05},
        {"prevalence": 0.1},
        {"prevalence": 0.3, "weight": 4},
        {"primary": "partial_auc", "partial": "0.7,1"},
        {"primary": "sensitivity"},
        {"target_specificity": 0.95},
        {"fixed": "readers"},
    )
    return options | ({"ai": "R1"} if ai else {})


@pytest.mark.parametrize("batch", range(6))
def test_random_studies_options_and_names(batch, tmp_path):
    made = 0
    for seed in range(10 * batch, 10 * batch + 10):
        options = random_request(seed, tmp_path / "data.csv")
        try:
            report = report_of(tmp_path / "data.csv", **options)
        except rocnb.InputError:  # an option that cannot apply to these data
            continue
        print(seed, options)  # shown if the next line fails
        true_to_its_results(report)
        made += 1
    assert made >= 4


@pytest.mark.parametrize(
    ("style", "interval", "citation"),
    [
        ("plain", "0.09 (95% CI 0.01 to 0.17; adjusted p = 0.054)", r"\(Holm, 1979\)\."),
        ("ama", "0.09 (95% CI, 0.01-0.17; adjusted P = .054)", r"method\.[¹²³⁴-⁹]"),
        ("radiology", "0.09 (95% CI: 0.01, 0.17; adjusted P = .054)", r"method \(\d\)\."),
        ("lancet", "0·09 (95% CI 0·01–0·17; adjusted p=0·054)", r"method\.[¹²³⁴-⁹]"),
    ],
)
def test_a_style_sets_numbers_and_citations(style, interval, citation):
    report = report_of(reference("public/asah.csv"), **ASAH, style=style)
    assert interval in summary(report) and re.search(citation, text(report, "Methods"))


def test_labels_reach_everything_but_the_file_of_results(tmp_path):
    options = {"label": ["s100b=S100B", "wfns=WFNS grade"], "unit": "s100b=µg/L", "output": str(tmp_path)}
    report = report_of(reference("public/asah.csv"), **ASAH, **options)
    assert not re.search("s100b|wfns", text(report) + drawn(report))
    assert "≥ 0.22 µg/L" in text(report, main=True)
    assert "wfns - s100b" in (tmp_path / "results.csv").read_text(encoding="utf-8")


def test_a_label_for_nothing_in_the_study_is_refused():
    assert '"radius"' in refusal(using=report_of, example="breast-cytology", label="radus=Radius")


@pytest.mark.parametrize(
    "both", ["eye/eyes", "biopsy/biopsies", "woman/women", "ECG/ECGs", "breast mass/breast masses"]
)
def test_a_noun_may_be_given_in_either_number(both):
    one, many = both.split("/")
    assert forms(one) == forms(many) == forms(both) == (one, many)


def test_the_users_own_names_are_not_reworded():
    reworded = Wording("glaucoma", "eye", "·", ["case mix", "v2.0"])
    assert (
        reworded("In a diseased case, case mix and v2.0 gave 0.5.")
        == "In an eye with glaucoma, case mix and v2.0 gave 0·5."
    )


BRITISH = r"(?i)\b\w*(?:[ai][rlm]is|lys|oris)(?:ed|ing|ation)\b|[av]our|\bcentre|elled|\bgrey|cut-off|non-inf"


@pytest.mark.parametrize("example", ["simulated-readers", "simulated-algorithm", "simulated-panel"])
def test_american_journals_get_american_spelling(example):
    def british(style):
        report = report_of(example=example, style=style)
        own = (text(report, title) for title in report.laid_out() if title != "References")
        return set(re.findall(BRITISH, " ".join([*own, drawn(report)])))

    assert british("lancet") and not british("radiology")


def test_the_users_own_words_keep_their_spelling(tmp_path):
    truth = np.arange(80) % 2
    grade = np.clip(truth + np.arange(80) // 2 % 2, 0, 2)
    lines = (
        f"{ill},{['clear', 'grey zone', 'tumour'][x]},North Centre"
        for ill, x in zip(truth, grade, strict=True)
    )
    (tmp_path / "data.csv").write_text("truth,colour_score,site\n1,clear,South\n" + "\n".join(lines))
    options = {"score": "colour_score", "order": "clear,grey zone,tumour", "threshold": "grey zone"}
    names = {"disease": "generalised oedema", "where": "site = North Centre", "style": "ama"}
    said = text(report_of(tmp_path / "data.csv", **options, **names))
    assert not [
        own for own in ("colour_score", "grey zone", "generalised oedema", "Centre") if own not in said
    ]
    assert "cutoff" in said and not re.search("color|gray zone|generalized|Center", said)


def test_notes_on_the_reading_keep_their_sense_and_hide_a_renamed_reader(tmp_path):
    rng, truth = np.random.default_rng(0), np.arange(40) % 2
    lines = ["truth,Dr Adams,Dr Baker,Dr Chen"]
    for i, ill in enumerate(truth):
        label = ["benign", "malignant"][ill]
        lines.append(",".join([label.upper() if i == 3 else label, *map(str, rng.integers(1, 5, 3) + ill)]))
    (tmp_path / "reads.csv").write_text("\n".join(lines))
    found = report_of(tmp_path / "reads.csv", wide="{reader}", noun="patient", label=["Dr Adams=Reader 1"])
    said = repr(found.laid_out())
    assert "letter case" in said and "“Reader 1”" in said and "Adams" not in said
