"""The first screen of a reader study."""

from collections.abc import Sequence

from rocnb.analysis.comparisons import on_margin_scale
from rocnb.analysis.fits import FittedAreas
from rocnb.analysis.net_benefit import NetBenefit
from rocnb.analysis.panel import held_fixed
from rocnb.analysis.results import RATES, Results
from rocnb.errors import InputError
from rocnb.report import benefit
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.comparison import compared, of_each_test, warning
from rocnb.report.readers.design import who_compared
from rocnb.report.readers.figures import arrows, main_figure
from rocnb.report.words import NAMES, cases, margin_sentences, point, scope
from rocnb.study import Study
from rocnb.text import count, paragraph, readers_named


def answer(
    study: Study,
    measures: Sequence[str],
    results: Results,
    margins: Results,
    gain: NetBenefit | None,
    *,
    fixed: str | None,
    caution: str = "",
) -> list[Block]:
    """`results` holds the rows of the primary measures. A `caution` follows the answer as a warning."""
    for measure in measures:
        _require_estimate(results, measure)
    if margins.rows:
        measures = [on_margin_scale(measure) for measure in measures]
    left_out = results.left_out if isinstance(results, FittedAreas) else ()
    kept = tuple(reader for reader in study.readers if reader not in left_out)
    weighed = "net_benefit" in measures
    values = "; ".join(averaged(study, results, measure) for measure in (RATES if weighed else measures))
    text = paragraph(
        f"Across {count(len(kept), 'reader')} and {cases(study)}, {values}.",
        *([] if weighed else compared(study, results, measures, margin=bool(margins.rows))),
        who_compared(study),
        f"This leaves out {readers_named(left_out)}, for whom no curve could be fitted." if left_out else "",
        benefit.sentence(gain) if gain and (weighed or len(study.tests) == 2) else "",
        *margin_sentences(study, margins),
        scope(kept, held_fixed(study.only(readers=kept), fixed)),
    )
    margin = margins.rows[0].setting["margin"] if margins.rows else None
    figure = (
        arrows(study, results) if measures[0] in RATES else main_figure(study, results, measures[0], margin)
    )
    return [Paragraph(text), warning(study, measures, caution), figure]


def averaged(study: Study, results: Results, measure: str) -> str:
    """A clause giving each test's average; and for a sole test, how far single readers lay from it."""
    values = of_each_test(study, results, measure)
    own = [one for one in results.select(measure, reader=None) if one.reader and one.exists]
    if len(study.tests) > 1 or len({one.value for one in own}) < 2:
        return values
    ranked = sorted(own, key=lambda one: one.value)
    return f"{values}, and single readers ranged from {point(ranked[0])} to {point(ranked[-1])}"


def _require_estimate(results: Results, measure: str) -> None:
    rows = results.select(measure)
    if rows and all(one.exists for one in rows if "bootstrap" not in one.method):
        return
    reason = next((one.method for one in rows if not one.exists), "the data do not allow it")
    other = ", or give a range with --partial" if measure == "partial_auc" else ""
    raise InputError(
        f"The primary measure, {NAMES[measure]}, has no estimate: {reason}.\n"
        f"Choose another with --primary{other}."
    )
