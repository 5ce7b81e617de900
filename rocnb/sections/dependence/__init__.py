"""Whether the result depends on the method. Where all is well, the main text has one sentence."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from rocnb.analysis.fits import INFLUENCE
from rocnb.analysis.verdict import PARTIAL, Verdict
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.curves_file import Line, line
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.sections import analyses
from rocnb.sections.dependence import exhibits, findings, prose
from rocnb.stats.extrapolation import MUCH_UNDETERMINED
from rocnb.stats.notes import Note
from rocnb.text import paragraph

_REFITTED = Note(
    methods="As a check, the analysis was repeated with fitted ROC curves.",
    detail="Degenerate data were given no fitted curve. A curve was called largely unmeasured if the "
    "rectangle between its last operating point (Gur et al., 2008) and the top right corner had an area "
    f"above {MUCH_UNDETERMINED}.",
)
_COMPARED = Note(
    detail="Two methods were said to disagree if one reached a conclusion for which the other had less than "
    "half as much evidence, in standard errors."
)
_NARROWED = Note(
    detail="The comparison was also repeated with the partial AUC, at specificities of 80% or more that "
    "every curve reached."
)


def section(question: Question) -> Section | None:
    found = analyses.checked(question)
    if not found.comparisons:
        return None
    # Matched at each reader's specificity, an algorithm's result rests on no area.
    bears = not found.study.algorithms or question.primary == ("auc",)
    unmeasured, disputed = bears and bool(findings.undetermined(found)), bears and bool(found.disputed)
    main, rest = prose.account(found)
    blocks: list[Block] = [
        Paragraph(main),
        exhibits.by_method(found, fold=not disputed or len(found.comparisons) > 2),
        exhibits.curves(found, fold=not unmeasured),
        Paragraph(paragraph(rest, _remedy(found)), fold=True),
        *([exhibits.forest(found)] if found.compares else []),
        exhibits.fits(found),
        exhibits.diagnostics(found),
    ]
    if unmeasured and found.compares and not (found.study.algorithms or found.select("net_benefit")):
        blocks.append(
            Paragraph(
                "To add net benefit, give a cut-off, a weight and a prevalence (--threshold, "
                "--weight, --prevalence).",
                "note",
            )
        )
    notes = [_REFITTED, *[_COMPARED] * found.compares]
    notes += [_NARROWED] * any(one.exists for one in found.select(PARTIAL))
    notes += [INFLUENCE] * any(one.approximated for one in found.fitted)
    answer, caution = (prose.unconfirmed(found), prose.caution(found)) if bears else ("", "")
    title, curves = "Dependence on the method", partial(_fitted_lines, found)
    return Section(
        title, blocks, found, answer=answer, caution=caution, notes=notes, quotes=(), curves=curves
    )


def _fitted_lines(found: Verdict) -> Iterator[Line]:
    rates = (1 - np.cos(np.linspace(0, np.pi, 101))) / 2  # closest at the ends, where a curve is steepest
    for (test, reader), fits in found.diagnostics.fits.items():
        for one in fits:
            if one.shape:
                yield line(one.model, rates, one.shape.sensitivity(rates), test=test, reader=reader)


def _remedy(found: Verdict) -> str:
    """What to report when much of the curve was not measured."""
    if not findings.undetermined(found):
        return ""
    if not found.compares or found.study.algorithms:
        return "Sensitivity and specificity at an observed cut-off need no extrapolation."
    return (
        "Net benefit at a cut-off chosen in advance needs neither a fit nor extrapolation, and so is better "
        "suited to such data than an AUC (Halligan et al., 2015)."
    )
