"""The defaults are the published methods, and nothing printed beside an interval contradicts it."""

import re
from dataclasses import replace
from math import isnan

import numpy as np
import pandas as pd
import pytest
from reporting import report_of, summary, text
from scipy import stats
from support import ROOT, expected, reference

import rocnb
from rocnb.analysis.compare import compare_calls
from rocnb.analysis.comparisons import against_margin, between_tests
from rocnb.analysis.operating_points import at_cutoffs
from rocnb.analysis.panel import has_calls
from rocnb.analysis.partial_auc import partial_aucs
from rocnb.report.comparison import clause
from rocnb.report.words import non_inferiority
from rocnb.simulate import Population, table
from rocnb.stats import mcnemar
from rocnb.stats.resample import BOOTSTRAP_ERROR, PERCENTILE

FIELD = ROOT / "tests" / "fixtures" / "field"


def by_definition(study, fixed):
    """Obuchowski-Rockette's difference, error, degrees of freedom and p, from the whole jackknife matrix."""

    def area(truth, score):
        return stats.mannwhitneyu(score[truth], score[~truth]).statistic / truth.sum() / (~truth).sum()

    n, j = len(study.truth), len(study.readers)
    scores = study.score.reshape(2, j, n)

    def gains(kept):
        return [
            area(study.truth[kept], b[kept]) - area(study.truth[kept], a[kept])
            for a, b in scores.swapaxes(0, 1)
        ]

    gain, without = np.array(gains(np.arange(n))), np.array([gains(np.arange(n) != i) for i in range(n)])
    covariance = np.cov(without.T, ddof=0) * (n - 1)
    if fixed:
        se = np.sqrt(covariance.mean())
        return gain.mean(), se, np.nan, 2 * stats.norm.sf(abs(gain.mean()) / se)
    total = gain.var(ddof=1) + j * max(covariance[~np.eye(j, dtype=bool)].mean(), 0)
    se, df = np.sqrt(total / j), (j - 1) * (total / gain.var(ddof=1)) ** 2
    return gain.mean(), se, df, 2 * stats.t.sf(abs(gain.mean()) / se, df)


@pytest.mark.parametrize(("readers", "cases"), [(2, 6), (2, 20), (3, 5), (3, 20), (4, 12), (7, 9), (20, 6)])
def test_the_default_difference_is_hillis_or_for_two_readers_fixed(readers, cases):
    truth = Population({"A": 0.8, "B": 0.9}, cuts=(0.4, 0.7, 0.9), agreement=0.1)
    for seed in range(3):
        study = truth.study(readers=readers, diseased=cases, non_diseased=cases + 3, seed=seed)
        for fixed, known in {None: readers == 2, "none": False}.items():
            one = rocnb.compare(study, fixed=fixed).get("auc", "B - A")
            assert (one.value, one.se, one.df, one.p) == pytest.approx(
                by_definition(study, known), nan_ok=True
            )


def readers_of(name, readers, folder):
    data = pd.read_csv(reference(f"public/{name}.csv"))
    data[data.reader.isin(readers)].to_csv(folder / "data.csv", index=False)
    return folder / "data.csv"


def test_two_readers_are_fixed_and_the_words_say_so(tmp_path):
    path = readers_of("vandyke", [2, 4], tmp_path)
    found, random = report_of(path), report_of(path, fixed="none")
    assert "these two readers only" in summary(found) and "readers fixed" in text(found, "Methods")
    assert all(found.results.get("auc", test).low > 0.85 for test in "12")
    assert "two readers only" not in summary(random) and "Hillis" in text(random, "Methods")


def test_readers_who_agree_by_chance_must_also_differ_as_fixed():
    study = rocnb.read(reference("public/zanca.csv")).only(readers=("1", "3", "4"))
    random, fixed = (rocnb.compare(study, fixed=model).differences[0] for model in (None, "readers"))
    assert random.p < 1e-8 and fixed.p == pytest.approx(0.048, abs=1e-3)
    assert random.shown(0.95) and not random.shown(0.99)
    (pair,) = between_tests(rocnb.compare(study, level=0.99), study, "auc")
    assert "not confirmed with readers fixed" in clause(pair, 0.99)


def test_a_conclusion_follows_holm_with_one_reader_too():
    options = {"truth": "outcome", "positive": "Poor", "score": ["s100b", "ndka", "wfns"]}
    found = report_of(reference("public/asah.csv"), **options)
    one = found.results.get("auc", "wfns - s100b")
    assert (one.p, one.p_adjusted) == pytest.approx((0.0272, 0.054), abs=5e-4)
    assert "higher" not in summary(found) and "adjusted p = 0.054" in summary(found)


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("margin_one_reader.csv", {"score": ["A", "B"]}),
        ("margin_four_readers.csv", {}),
    ],
)
def test_a_partial_margin_is_standardised(name, more):
    found = report_of(FIELD / name, primary="partial_auc", partial=[0.8, 1], margin=0.2, **more)
    (tested,) = found.results.select("partial_auc_standardised", margin=0.2)
    raw = found.results.get("partial_auc", "B - A")
    assert tested.value == pytest.approx(raw.value / 0.36) and "0.2 in standardised partial AUC" in summary(
        found
    )


@pytest.mark.parametrize("readers", [1, 2, 5])
@pytest.mark.parametrize(("pairs", "claimed"), [(4, False), (9, True)])
def test_four_discordant_pairs_show_nothing(readers, pairs, claimed):
    case = np.arange(80)
    old = pd.DataFrame({"case": case, "truth": case < 40, "test": "old", "score": 1 * (case % 45 < 25)})
    data = pd.concat([old, old.assign(test="new", score=old.score | (case >= 40 - pairs) & (case < 40))])
    study = rocnb.read(
        data.merge(pd.DataFrame({"reader": range(readers)}), how="cross").astype({"score": int})
    )
    benefit = rocnb.net_benefit(study, weight=3, prevalence=0.5, resamples=0)
    rows = [
        rocnb.compare(study).get("auc", "new - old"),
        benefit.get("net_benefit"),
        benefit.get("sensitivity", "new - old"),
    ]
    assert [bool(one.shown(0.95)) for one in rows] == [claimed] * 3


def test_mid_p_and_the_exact_interval():
    assert mcnemar.paired_default(9, 2, 161)[0].p == pytest.approx(
        stats.binomtest(2, 11).pvalue - stats.binom.pmf(2, 11, 0.5)
    )
    four = mcnemar.paired_default(4, 0, 40)[0]
    assert four.p == 0.125 and four.low < 0
    limits = mcnemar._melded(1, 13, 30, 0.95), -mcnemar._melded(13, 1, 30, 0.95)
    # exact2x2::mcnemarExactDP(x = 1, m = 14, n = 30), which stops its search at R's default of about 1e-4.
    assert limits == pytest.approx((-0.60803, -0.13129), abs=1e-4)
    # The definition, integrated in the other order: 2.5% of share × (2 × won − 1) lies below the limit.
    won = stats.beta(1, 14)
    below = won.expect(lambda w: stats.beta.sf(limits[0] / (2 * w - 1), 15, 16), ub=(1 + limits[0]) / 2)
    assert below == pytest.approx(0.025, abs=1e-7)


@pytest.mark.parametrize("level", [0.8, 0.95, 0.999])
def test_every_small_paired_table_agrees_with_its_interval(level):
    for gained in range(26):
        for lost in range(gained + 1):
            one = mcnemar.paired_default(gained, lost, 60, level=level)[0]
            assert (one.p < 1 - level) == (one.low > 0), (gained, lost)


def random_study(seed):
    rng = np.random.default_rng(seed)
    areas = {name: rng.choice([0.6, 0.8, 0.9, 0.99]) for name in "ABC"[: rng.integers(2, 4)]}
    truth = Population(
        areas, cuts=[(), (0.8,), (0.4, 0.7, 0.9)][rng.integers(3)], correlation=rng.choice([0.3, 0.9])
    )
    sizes = {name: int(rng.integers(6, 60)) for name in ("diseased", "non_diseased")}
    study = truth.study(
        readers=int(rng.choice([1, 1, 2, 3, 6])), **sizes, lesions=int(rng.choice([1, 1, 2])), seed=rng
    )
    if rng.random() < 0.3:
        study = replace(study, group=study.case % 2, groups=("x", "y"))
    return replace(study, conventional=bool(rng.random() < 0.2)), float(rng.choice([0.9, 0.95]))


def test_no_interval_contradicts_its_p_value_or_its_sentence():
    claims = withheld = 0
    for seed in range(200):
        study, level = random_study(seed)
        analyses = {"auc": rocnb.compare(study, level=level)}
        if has_calls(study):
            rates = (
                compare_calls(study, level=level)[0]
                if len(study.readers) > 1
                else at_cutoffs(study, level=level)
            )
            analyses["sensitivity"] = rates
            analyses["net_benefit"] = rocnb.net_benefit(
                study, weight=2, prevalence=0.3, level=level, resamples=0
            )
        for measure, results in analyses.items():
            for one in results.quoted:
                if not isnan(one.p + one.low):
                    assert (one.p < 1 - level) == (one.low > 0 or one.high < 0), (seed, one.method)
            for one in between_tests(results, study, measure):
                said = clause(one, level)
                assert ("higher" not in said or one.low > 0) and ("lower" not in said or one.high < 0), seed
                claims += "higher" in said or "lower" in said
                if one.low > 0 and "higher" not in said:
                    assert "after allowing" in said or "not confirmed" in said or "close to" in said, said
                    withheld += 1
            margins = against_margin(study, results, [measure], 0.1)
            said = non_inferiority(margins, "A", level)
            lows = [one.low for one in margins.quoted]
            assert "was shown" not in said or np.nanmax(lows) > -0.1, seed
            if "not shown" in said and min(lows) > -0.1:
                assert "before adjustment" in said or "not confirmed" in said, said
    assert claims > 100 and withheld > 3


def test_a_small_study_says_that_its_interval_is_unreliable(tmp_path):
    study = Population({"A": 0.8, "B": 0.9}).study(diseased=6, non_diseased=30, seed=1)
    table(study).to_csv(tmp_path / "a.csv", index=False)
    assert "unreliable" in summary(report_of(tmp_path / "a.csv"))


def test_conventional_intervals_are_the_packages_own():
    known = expected("readers")["datasets"]["vandyke"]["auc"]["MRMCaov.jackknife.random"]
    found = report_of(reference("public/vandyke.csv"), intervals="conventional")
    for mean in known["test_means"]:
        one = found.results.get("auc", mean["test"])
        assert (one.low, one.high) == pytest.approx((mean["ci_lower"], mean["ci_upper"]))
        assert f"{mean['ci_lower']:.3f} to {mean['ci_upper']:.3f}" in text(found, main=True)
    assert "logit" not in text(found, "Methods") and not own_methods(found)

    options = {"truth": "outcome", "positive": "Poor", "score": "s100b", "intervals": "conventional"}
    found = report_of(reference("public/asah.csv"), **options)
    assert "0.63 to 0.83" in summary(found)
    assert own_methods(found) == {"Sensitivity at a specificity, and the ROC band"}

    found = report_of(reference("public/dementia_counts.csv"), intervals="conventional")
    default = rocnb.summary_roc(rocnb.read(reference("public/dementia_counts.csv")))
    quoted, listed = found.results.get("summary_sensitivity"), default.select("summary_sensitivity")[1]
    assert quoted == listed and "Wald" in text(found, "Methods")


def own_methods(report):
    """Those in the manual's table that the report's supplement sets out."""
    manual = (ROOT / "docs" / "methods.md").read_text(encoding="utf-8")
    detail = text(report, "Methods in detail")
    return {name for name in re.findall(r"^\| (.+?) \|", manual, re.MULTILINE) if f"\n{name}. " in detail}


def test_methods_of_our_own_are_named_in_the_supplement_and_the_manual():
    assert {"An algorithm against readers", "Interval for one AUC"} <= own_methods(
        report_of(example="simulated-algorithm")
    )
    manual = (ROOT / "docs" / "methods.md").read_text(encoding="utf-8")
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "rocnb").rglob("*.py"))
    purposes = re.findall(r'\bOwn\(\s*"(.+?)",', source)
    assert len(purposes) > 3 and all(f"| {purpose} |" in manual for purpose in purposes)


@pytest.mark.parametrize(("readers", "model"), [(2, "readers fixed"), (3, "readers fixed"), (4, "random")])
def test_an_algorithm_is_compared_with_two_or_three_readers_as_fixed(readers, model):
    study = rocnb.example("simulated-algorithm")
    found = rocnb.versus_readers(study.only(readers=(*study.humans[:readers], "AI")))
    assert model in found.get("ai_minus_readers").method


def test_a_plan_for_two_readers_is_for_the_analysis_that_they_will_get():
    def needed(**more):
        return rocnb.plan(auc=0.8, difference=0.08, readers=2, **more).results.get("cases_needed").value

    assert needed() == needed(fixed="readers") and not needed(fixed="none") <= needed()


def test_a_conclusion_that_fixed_readers_deny_is_explained_wherever_it_appears():
    said = text(report_of(reference("public/zanca.csv"), where="reader != 2", margin=0.05))
    assert "not confirmed with readers fixed, where the lower limit was −0.06" in said
    assert "agreed more closely than chance" in said
    assert "zero, but were not confirmed with readers fixed" in text(
        report_of(reference("public/zanca.csv"), where="reader != 2")
    )


def test_a_conventional_partial_auc_has_the_stratified_bootstrap():
    study = Population({"A": 0.8, "B": 0.88}, cuts=(0.3, 0.6, 0.85, 0.95)).study(
        diseased=40, non_diseased=60, seed=2
    )
    found = partial_aucs(replace(study, conventional=True), partial=(0.7, 0.95))
    rng, grid = np.random.default_rng(0), np.linspace(0.05, 0.3, 501)

    def area(score, ill, well):
        cuts = np.arange(6, 0, -1)[:, None]
        x, y = ((score[cases] >= cuts).mean(axis=1) for cases in (well, ill))
        return np.trapezoid(np.interp(grid, x, y), grid)

    classes = np.flatnonzero(study.truth), np.flatnonzero(~study.truth)
    draws = [[rng.choice(members, len(members)) for members in classes] for _ in range(4000)]
    a, b = (np.array([area(study.reads(test).score, *cases) for cases in draws]) for test in "AB")
    own, change = found.get("partial_auc", "B"), found.get("partial_auc", "B - A")
    # Four simulation errors: 0.07 SD for a limit, and 2% for a standard deviation.
    assert (own.low, own.high) == pytest.approx(np.quantile(b, [0.025, 0.975]), abs=0.28 * b.std())
    assert change.se == pytest.approx((b - a).std(), rel=0.08)
    assert change.p == pytest.approx(2 * stats.norm.sf(abs(change.value) / change.se))
    assert own.has(PERCENTILE) and change.has(BOOTSTRAP_ERROR)
