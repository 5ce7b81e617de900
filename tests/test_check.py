"""Checking a paper from its printed numbers."""

import re
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from support import run

import rocnb
from rocnb.checking import check
from rocnb.checking.implied import PrintedArea
from rocnb.checking.printed import SHARES
from rocnb.checking.recovery import fitting
from rocnb.forms.check import BOXES, TABS, CheckForm
from rocnb.simulate import Population
from rocnb.stats.auc import Area
from rocnb.stats.rounding import parse

GROUPS = {"diseased": 50, "non_diseased": 50}
HALLIGAN = {"diseased_ratings": "2,5,10,18,15", "non_diseased_ratings": [18, 15, 10, 5, 2]}


def cells(found):
    return [found.results.get(cell).value for cell in ("tp", "fn", "fp", "tn")]


def test_the_command_recovers_unique_counts_and_calls_87_percent_of_50_impossible():
    sizes = ["--diseased", 50, "--non-diseased", 50]
    done = run("check", "--sensitivity", 86, "--specificity", 66, *sizes)
    assert "unique: 43 true positives, 7 false negatives, 17 false positives and 33 true neg" in done.stdout
    done = run("check", "--sensitivity", 87, "--specificity", 66, *sizes)
    assert (done.returncode, done.stderr) == (0, "")
    assert "87% is impossible with 50 diseased patients: 43/50 is 86.0% and 44/50 is 88.0%" in done.stdout
    assert "likelihood" not in done.stdout


def test_the_command_takes_negative_percentages_and_writes_a_page(tmp_path):
    changes = ["--sensitivity-change", "7%", "--specificity-change", "-2.5%"]
    done = run("check", *changes, "--prevalence", "50%", "--weight", 3, "-o", tmp_path)
    assert "net benefit is +6.17 percentage points" in done.stdout
    assert "+6.17" in (tmp_path / "check.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("typed", [86, 86.0, "86%", "0.86", 0.86, "86·0", "0,86", " 86 % ", np.float64(0.86)])
def test_ways_of_writing_a_proportion(typed):
    assert cells(check(sensitivity=typed, specificity=66, **GROUPS)) == [43, 7, 17, 33]


@given(st.integers(1, 400), st.integers(0, 1000), st.integers(0, 1))
def test_counts_are_those_that_round_to_the_figure(total, tenths, decimals):
    step = Decimal(10) ** -decimals
    printed = (Decimal(tenths) / 10).quantize(step)
    halves = (ROUND_HALF_UP, ROUND_HALF_DOWN)
    rounds = [
        k
        for k in range(total + 1)
        if printed in {(Decimal(100 * k) / total).quantize(step, h) for h in halves}
    ]
    assert list(parse(f"{printed}%").counts(total)) == rounds


def test_a_printed_zero_can_settle_ambiguous_counts():
    sizes = {"diseased": 500, "non_diseased": 50, "specificity": 66}
    assert "ambiguous: 5 tables" in repr(check(sensitivity="86", **sizes))
    assert "428 to 432 of 500" in repr(check(sensitivity="86", **sizes))
    assert "unique: 430 true" in repr(check(sensitivity="86.0", **sizes))


def test_a_number_that_python_has_shortened_keeps_two_decimals():
    assert "unique: 45 true" in repr(check(sensitivity=0.90, specificity=0.70, **GROUPS))
    assert "43 to 47 of 50" in repr(check(sensitivity="0.9", diseased=50))


def test_an_impossible_figure_gets_its_innocent_explanations():
    text = repr(check(sensitivity=66, diseased=30))
    assert "digits were cut off" in text  # 20/30 is 66.7%
    assert "19/29, if 1 patient was left out" in text
    assert "impossible with this table" in repr(check(tp=43, fn=7, fp=17, tn=33, sensitivity=88))


def test_a_thousand_patients_at_the_readers_prevalence():
    found = check(tp=43, fn=7, fp=17, tn=33, prevalence="5%")
    assert "finds 43 and misses 7. Of the other 950, it clears 627 and gives 323 a false" in repr(found)
    assert found.results.get("ppv").value == pytest.approx(43 / (43 + 323))
    assert found.results.get("lr_positive").value == pytest.approx(0.86 / 0.34)


def test_a_predictive_value_is_not_rounded_to_certainty():
    assert "(NPV) is 99.98%" in repr(check(tp=43, fn=7, fp=17, tn=33, prevalence="0.1%"))


def test_a_rating_table():
    found = check(**HALLIGAN, auc="0.83")
    area = found.results.get("auc").value
    assert area == pytest.approx((2 * 9 + 5 * 25.5 + 10 * 38 + 18 * 45.5 + 15 * 49) / 2500)
    assert found.results.get("extrapolated_share", of="auc").value == pytest.approx(0.36 * 0.98 / area)
    assert found.results.get("specificity", cutoff="≥ 5").value == 0.96
    assert 0.83 < found.results.get("binormal_auc").value < 0.86
    assert "matches the empirical area" in repr(found)
    assert "no binormal fit" in repr(check(diseased_ratings="0,0,9", non_diseased_ratings="5,4,0"))


@pytest.mark.parametrize(
    ("interval", "verdict"),
    [
        ("0.75 to 0.91", "is plausible"),
        ("0.79–0.87", "implausibly narrow"),
        ((0.6, 0.99), "wider than"),
        ("0,75 to 0,91", "0.75 to 0.91, is 0.160 wide, which is plausible"),
        ("0,75, 0,91", "0.75 to 0.91, is"),
        ("(75,5-91%)", "75.5% to 91%, is"),
        ("0.64,1.02", "cannot pass 1"),
        ("64 102", "cannot pass 1"),
        ("0.85,0.99", "does not hold the AUC"),
    ],
)
def test_the_width_of_an_interval(interval, verdict):
    assert verdict in repr(check(auc=0.83, interval=interval, **GROUPS))


@pytest.mark.parametrize(
    ("auc", "diseased", "non_diseased", "spread", "cuts"),
    [
        (0.7, 15, 15, 1, ()),
        (0.9, 30, 300, 2, ()),
        (0.95, 50, 50, 1, ()),
        (0.85, 60, 90, 1.4, (0.4, 0.7, 0.9)),
    ],
)
def test_honest_intervals_are_seldom_accused(auc, diseased, non_diseased, spread, cuts):
    population, verdicts = Population({"test": auc}, spread=spread, cuts=cuts), []
    for seed in range(150):
        area = Area.of(
            *population.study(diseased=diseased, non_diseased=non_diseased, seed=seed).reads("test")[1:]
        )
        for one in (area.default(), area.conventional()):
            value, low, high = (parse(f"{x:.3f}") for x in (one.value, one.low, one.high))
            verdicts.append(PrintedArea(value, diseased, non_diseased, level=0.95).verdict(low, high))
    assert verdicts.count("plausible") >= 0.98 * len(verdicts)


def test_two_aucs_across_correlations():
    found = check(auc="0.80", second_auc="0.86", diseased=100, non_diseased=100).results
    # Hanley and McNeil's formula by hand: Q1 = A/(2 - A), Q2 = 2A²/(1 + A).
    variances = [
        (a * (1 - a) + 99 * (a / (2 - a) + 2 * a * a / (1 + a) - 2 * a * a)) / 1e4 for a in (0.8, 0.86)
    ]
    assert found.select("auc", correlation=0)[1].se == pytest.approx(sum(variances) ** 0.5)
    p = [found.get("auc", correlation=r).p for r in (0, 0.25, 0.5, 0.75, 0.9)]
    assert p == sorted(p, reverse=True)
    assert p[0] > 0.05 > p[-1]


@pytest.mark.parametrize(
    ("p", "said"),
    [
        ("0.01", "compatible with a paired"),
        ("<0.001", "compatible with a paired"),
        ("p = 0.14", "no correlation"),
        ("0.9", "may rightly allow"),
        ("0.0000000000000001", "That can happen"),
        ("2.5e-17", "That can happen"),
        (1e-15, "p = 1e-15 needs"),
        ("<1e-300", "p < 1e-300 needs"),
        ("0.000", "or more"),
    ],
)
def test_a_printed_p_value_is_never_called_wrong(p, said):
    text = repr(check(auc="0.800", second_auc="0.860", diseased=100, non_diseased=100, p=p))
    assert said in text
    assert not re.search("wrong|impossible|implausibl", text)


@pytest.mark.parametrize(
    ("numbers", "said"),
    [
        ({"auc": 0.8, "second_auc": 0.8, "p": 0.0001}, "p = 0.0001 needs"),
        ({"auc": 0.8, "second_auc": 0.8, "p": 0.95}, "p = 0.95 is compatible"),
        ({"auc": 1, "second_auc": 0, "p": 0.5}, "larger than even an unpaired"),
        ({"auc": 1, "second_auc": 0.8, "p": 0.5}, "larger than even an unpaired"),
        ({"auc": 0.5, "second_auc": 0.99, "p": "1e-17", "diseased": 500}, "larger than even an unpaired"),
        ({"auc": 1, "interval": "1,1"}, "can be that sure"),
        ({"auc": 0, "interval": "0,0"}, "can be that sure"),
    ],
)
def test_equal_and_extreme_aucs(numbers, said):
    assert said in repr(check(**GROUPS | numbers))


@pytest.mark.parametrize("changes", [(7, -2.5), (0.07, -0.025), ("7%", "−2.5")])
def test_net_benefit_and_the_break_even_weight(changes):
    found = check(sensitivity_change=changes[0], specificity_change=changes[1], prevalence=0.05, weight=3)
    assert found.results.get("net_benefit").value == pytest.approx(0.07 - 0.025 * 19 / 3)
    assert found.results.get("break_even_weight").value == pytest.approx(0.025 * 19 / 0.07)
    assert "favours the old test" in repr(found)
    assert ("read as proportions" in repr(found)) == (changes[0] == 0.07)


def test_no_break_even_weight_without_a_trade_off_and_no_headline_without_a_setting():
    assert "the new test wins at every weight" in repr(check(sensitivity_change=7, specificity_change=0))
    assert "net benefit is" not in repr(check(sensitivity_change=7, specificity_change=-2))


@pytest.mark.parametrize(
    ("numbers", "said"),
    [
        ({}, "for example"),
        ({"sensitivity": 86}, "--sensitivity also needs --diseased"),
        ({"sensitivity": 186, "diseased": 50}, "from 0 to 100%"),
        ({"sensitivty": 86}, 'Did you mean "sensitivity"'),
        ({"tp": 1, "fn": 2.5, "fp": 1, "tn": 1}, "whole number"),
        ({"tp": 1, "fn": 2}, "also needs --fp and --tn"),
        ({"tp": 0, "fn": 0, "fp": 1, "tn": 1}, "diseased patients is 0"),
        ({"tp": 1, "fn": 2, "fp": 1, "tn": 1, "diseased": 4}, "4 by --diseased, 3 by the 2x2 table"),
        ({"auc": 0.8, "weight": 3, **GROUPS}, "--weight cannot apply"),
        ({"sensitivity_change": 7, "specificity_change": -2, "level": 0.9}, "--level cannot apply"),
        ({"auc": 0.8, "interval": "0.9,0.7", **GROUPS}, "the lower first"),
        ({"auc": float("nan"), **GROUPS}, "must be a number"),
        ({**HALLIGAN, "diseased_ratings": "1,2"}, "has 2 ratings"),
        ({"tp": 1, "fn": 2, "fp": 1, "tn": 1, "prevalence": 1}, "write 1%"),
    ],
)
def test_refusals(numbers, said):
    with pytest.raises(rocnb.InputError, match=re.escape(said)):
        check(**numbers)


SHARE = st.sampled_from(["0", "1", "100", "0.5", "0.999", "50.0%", "0.001", "87"])
SMALL = st.sampled_from([0, 1, 2, 50, 1_000_000])


@settings(max_examples=300)
@pytest.mark.filterwarnings("error")
@given(
    st.one_of(
        st.fixed_dictionaries(dict.fromkeys(["tp", "fn", "fp", "tn"], SMALL), optional={"prevalence": SHARE}),
        st.fixed_dictionaries({"sensitivity": SHARE, "specificity": SHARE} | dict.fromkeys(GROUPS, SMALL)),
        st.fixed_dictionaries(
            {"auc": SHARE} | dict.fromkeys(GROUPS, SMALL),
            optional={"second_auc": SHARE, "p": SHARE, "interval": st.tuples(SHARE, SHARE)},
        ),
    )
)
def test_extreme_numbers_end_in_findings_or_a_refusal(numbers):
    try:
        text = repr(check(**numbers))
    except rocnb.InputError:
        return
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_the_form_uses_only_the_boxes_in_view(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    form = CheckForm()
    for name, (_, example) in BOXES.items():
        form.fields[name].value = example
    shown = [
        "empirical AUC is 0.832",
        "is plausible",
        "break-even weight is 6.79",
    ]
    for tab, text in zip(TABS, shown, strict=True):
        form.kind.value = tab
        assert text in form.result.value
    form.fields["weight"].value = "<script>"
    assert form.result.value == ""
    form.button.click()
    (refusal,) = form.refusal.children
    assert "False alarms worth one true find" in refusal.value
    assert "<script>" not in refusal.value and "--" not in refusal.value.partition(">")[2]


def test_the_tables_that_fit_are_those_found_by_trying_them_all():
    rng = np.random.default_rng(5)
    for _ in range(150):
        ill, well = rng.integers(1, 40, 2).tolist()
        tp, tn = np.mgrid[: ill + 1, : well + 1]
        with np.errstate(invalid="ignore"):
            shares = tp / ill, tn / well, tp / (tp + well - tn), tn / (tn + ill - tp)
        truth, fits, figures = (rng.integers(ill + 1), rng.integers(well + 1)), np.ones(tp.shape, bool), {}
        for i in rng.choice(4, rng.integers(2, 5), replace=False):
            printed = f"{np.nan_to_num(shares[i][truth]):.{rng.integers(1, 3)}f}"
            figures[SHARES[i]] = parse(printed)
            fits &= abs(shares[i] - float(printed)) <= float(figures[SHARES[i]].step) / 2 + 1e-12
        found = fitting(figures, ill, well)
        assert (found.tables if found else 0) == fits.sum()
        assert not found or fits[found.closest.tp, found.closest.tn]


def test_a_predictive_value_from_another_prevalence_is_traced_to_it():
    elsewhere = 0.86 * 0.1 / (0.86 * 0.1 + 0.34 * 0.9), 0.66 * 0.9 / (0.66 * 0.9 + 0.14 * 0.1)
    ppv, npv = (f"{value:.2%}" for value in elsewhere)
    said = repr(check(sensitivity=86, specificity=66, ppv=ppv, npv=npv, **GROUPS))
    assert said.count("would hold at a prevalence of about 10.0%") == 2
    assert cells(check(ppv="71.7", npv="82.5", **GROUPS)) == [43, 7, 17, 33]
    with pytest.raises(rocnb.InputError, match="--ppv also needs --sensitivity and --specificity"):
        check(ppv=72, **GROUPS)


def test_two_tests_get_the_range_of_p_over_every_way_that_they_could_have_disagreed():
    second = {"second_sensitivity": 96, "second_specificity": 50}
    found = check(sensitivity=80, specificity=66, prevalence="10%", **second, **GROUPS)
    for measure, first, other in ("sensitivity", 40, 48), ("specificity", 33, 25):
        both = range(max(first + other - 50, 0), min(first, other) + 1)
        possible = [binomtest(first - n, first + other - 2 * n).pvalue for n in both]
        bounds = [one.p for one in found.results.select(measure, "second - first")]
        assert bounds == pytest.approx([min(possible), max(possible)])
    assert "16.0 more true positives and 144.0 more false positives" in repr(found)
    assert "worth more than 9 false positives" in repr(found)
