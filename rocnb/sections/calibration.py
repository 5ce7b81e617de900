"""Whether predicted risks are the rates at which the disease occurred."""

from typing import NamedTuple

from rocnb.analysis.algorithms import on_common_cases, sides
from rocnb.analysis.results import Results, Row, row
from rocnb.analysis.samples import Sample
from rocnb.measures import Format, declare
from rocnb.plots.calibration import MOST_PANELS, by_test
from rocnb.report import words
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.question import Question, once
from rocnb.report.section import Section
from rocnb.report.tables import table
from rocnb.sections import analyses
from rocnb.stats.calibration import Calibration, calibration
from rocnb.stats.estimate import Estimate
from rocnb.text import ci, count, listing, named, number, paragraph, sentence, share

RATIO = declare("observed_expected", "observed/expected", Format.RATIO)
INTERCEPT = declare("calibration_intercept", "calibration intercept", Format.RATIO)
SLOPE = declare("calibration_slope", "calibration slope", Format.RATIO)
BRIER = declare("brier", "Brier score", Format.FINE)
_MEASURES = (RATIO, INTERCEPT, SLOPE, BRIER)
_MOST_DESCRIBED = 2
_ENOUGH = 100  # cases of each class, to judge calibration
_INTERNAL = "Only new cases can show whether a combined test’s risks are too high or too low overall."
_AID = Paragraph(
    "The AUC asks only whether risks are in the right order. Calibration asks whether, of 100 cases given a "
    "risk of 20%, about 20 have the disease. Ideally observed/expected and the slope are 1, and the "
    "intercept is 0. A slope under 1 means that high risks are too high and low risks too low.",
    "note",
)


class Risk(NamedTuple):
    name: str  # the test's; or the finding's, and then the test's if there are several
    fit: Calibration
    rows: dict[str, Row]  # by measure


@once
def risks(question: Question) -> list[Risk]:
    """Every predicted risk from a test or an algorithm, for each finding."""
    samples = {
        (finding, test): Sample.of(side, test)
        for finding, part in analyses.parts(question).items()
        for side in sides(on_common_cases(part))
        for test in side.tests
        if len(side.readers) == 1 and side.scale(test).risk
    }
    found, several = [], len({test for _, test in samples}) > 1
    for (finding, test), sample in samples.items():
        fit = calibration(sample.truth, sample.score, sample.cluster, level=question.level)
        estimates = {
            "observed": Estimate(fit.observed, method="count"),
            "expected": Estimate(fit.expected, method="sum of the risks"),
            RATIO: fit.ratio,
            INTERCEPT: fit.intercept,
            SLOPE: fit.slope,
            BRIER: fit.brier,
        }
        rows = {key: row(key, one, n=fit.n, test=test, finding=finding) for key, one in estimates.items()}
        found.append(Risk(finding + f", {test}" * several if finding else test, fit, rows))
    return found


def section(question: Question) -> Section | None:
    if not (each := risks(question)):
        return None
    level, few = question.level, len(each) <= _MOST_DESCRIBED
    cross_validated = {} if question.study.split else question.study.models
    said = (
        [_described(one, level, one.name in cross_validated) for one in each] if few else [_summed_up(each)]
    )
    if min(min(one.fit.observed, one.fit.n - one.fit.observed) for one in each) < _ENOUGH:
        said.append(f"With fewer than {_ENOUGH} cases in one class, calibration is judged only roughly.")
    caption = paragraph(
        "Calibration: the proportion with the disease against the predicted risk.",
        f"Points are groups of similar risk, with {ci(level)}s; the band is the curve’s pointwise "
        f"{share(level)} confidence band, and the histogram shows the spread of the risks.",
        f"The first {MOST_PANELS} tests are shown." * (len(each) > MOST_PANELS),
    )
    results = Results(tuple(own for one in each for own in one.rows.values()), level=level)
    blocks: list[Block] = [
        Paragraph(paragraph(*said, _INTERNAL * bool(cross_validated))),
        _AID,
        Figure("calibration", caption, by_test({one.name: one.fit for one in each})),
        *_table(each, results, fold=few),
    ]
    caution = paragraph(*map(_fault, each)) if few else _summed_up(each) * any(one.fit.poor for one in each)
    supplies = ("TRIPOD+AI 12e", "TRIPOD+AI 23a")
    return Section("Calibration", blocks, results, caution=caution, supplies=supplies)


def _fault(risk: Risk) -> str:
    """Empty, if there is none."""
    one, faults = risk.fit, []
    if one.level_fault:
        faults.append(
            f"it predicted {number(one.expected, 0)} diseased cases, {_times(one.expected / one.observed)} "
            f"the {one.observed:,} observed"
        )
    if one.spread_fault:
        faults.append(f"its risks were too {'extreme' if one.spread_fault > 0 else 'moderate'}")
    return f"Calibration of {named(risk.name)} was poor: {', and '.join(faults)}." if faults else ""


def _times(ratio: float) -> str:
    if 1.8 <= ratio <= 2.1:
        return "nearly twice" if ratio < 2 else "about twice"
    return f"{number(ratio, 1)} times" if ratio > 1 else f"only {number(100 * ratio, 0)}% of"


def _described(risk: Risk, level: float, cross_validated: bool) -> str:
    name, one, rows = risk
    ratio, intercept, slope, brier = (words.stated(rows[key], level) for key in _MEASURES)
    if cross_validated:
        said = f"the calibration slope of {named(name)} was {slope} and the Brier score {brier}"
        return paragraph(_fault(risk), f"In cross-validation, {said}.")
    counts = f"{one.observed:,} diseased cases were observed and {number(one.expected, 0)} expected"
    return paragraph(
        _fault(risk),
        f"For {named(name)}, {counts}." * (not one.level_fault),
        f"The ratio of observed to expected was {ratio}, the calibration intercept {intercept}, the slope "
        f"{slope} and the Brier score {brier}.",
    )


def _summed_up(each: list[Risk]) -> str:
    if poor := [named(one.name) for one in each if one.fit.poor]:
        return sentence(f"calibration was poor for {listing(poor, most=words.MOST_NAMED)}")
    return f"None of the {len(each)} predicted risks was clearly miscalibrated."


def _table(each: list[Risk], found: Results, *, fold: bool) -> list[Table]:
    lines = [
        {
            "Finding" if rows[RATIO].finding else "Test": words.heading(name),
            "Cases": f"{one.n:,}",
            "Observed": f"{one.observed:,}",
            "Expected": number(one.expected, 1),
        }
        | {words.title(key): words.cell(rows[key]) for key in _MEASURES}
        for name, one, rows in each
    ]
    certain = sum(one.fit.certain for one in each)
    note = paragraph(
        f"Values are followed by the {ci(found.level)}. Expected is the sum of the predicted risks.",
        *(f"No estimate: {why}." for why in dict.fromkeys(one.method for one in found if not one.exists)),
        f"For the intercept and slope, {count(certain, 'risk')} of exactly 0 or 1 took a value just inside "
        "that bound." * bool(certain),
    )
    return table("Calibration of the predicted risks.", lines, note=note, fold=fold)
