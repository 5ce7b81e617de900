"""The sections of a reader study that follow the answer."""

from collections.abc import Collection, Mapping, Sequence

from rocnb.analysis.comparisons import main_test
from rocnb.analysis.panel import has_calls
from rocnb.analysis.partial_auc import BEYOND
from rocnb.analysis.results import RATES, Results
from rocnb.plots.reader_study import shows_readers
from rocnb.report import subgroups as by_group
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.comparison import by_reader, compared, yes_no_auc
from rocnb.report.readers import tables
from rocnb.report.readers.answer import averaged
from rocnb.report.readers.design import rated
from rocnb.report.readers.figures import arrows, curves, paired_forest
from rocnb.report.words import MOST_NAMED, for_each, point
from rocnb.study import Study
from rocnb.text import named, paragraph, sentence


def by_measure(
    study: Study, found: Mapping[str, Results], points: Results | None, primary: Sequence[str]
) -> dict[str, list[Block]]:
    """A section for each measure, by its heading. The primary measure's comes first."""
    first = "sensitivity" if primary[0] in ("specificity", "net_benefit") else primary[0]
    sections = {
        "auc": ("Area under the curve", _areas(study, found["auc"], primary)),
        "sensitivity": ("Sensitivity and specificity", _calls(study, points, primary)),
        "partial_auc": ("Partial AUC", _partial_areas(study, found.get("partial_auc"), primary)),
    }
    return dict(sections[measure] for measure in sorted(sections, key=lambda measure: measure != first))


def _areas(study: Study, results: Results, primary: Collection[str]) -> list[Block]:
    main = "auc" in primary
    listed = [
        tables.by_reader(study, results, "auc", fold=not main),
        *tables.by_pair(study, results, ["auc"], fold=not main),
    ]
    text = _text(study, results, "auc", main)
    if not rated(study):
        return [Paragraph(f"{yes_no_auc(study)} {text}"), *listed]

    added = ", and net benefit" if len(study.tests) > 1 else ""
    hint = (
        "Ratings give no single operating point. State the cut-off that was chosen in advance, with "
        f"--threshold, to add sensitivity and specificity{added}."
    )
    return [Paragraph(text), *listed, curves(study), Paragraph("" if has_calls(study) else hint, "note")]


def _partial_areas(study: Study, results: Results | None, primary: Collection[str]) -> list[Block]:
    if results is None:
        return []
    first, main = results.get("partial_auc"), "partial_auc" in primary
    if not first.exists:
        why = f"{first.method}, and so no range of specificity was observed for every curve"
        return [Paragraph(f"No partial AUC is given, because {why}.")]

    scaled = {test: point(results.get("partial_auc_standardised", test)) for test in study.tests}
    text = _text(study, results, "partial_auc", main)
    if len(scaled) <= MOST_NAMED:
        values = for_each(scaled) if len(scaled) > 1 else scaled[study.reference]
        text += f" Standardised so that 0.5 is chance and 1 is perfect, the partial AUC was {values}."
    blocks: list[Block] = [Paragraph(text), tables.by_reader(study, results, "partial_auc", fold=not main)]
    blocks += tables.by_pair(study, results, ["partial_auc"], fold=not main)
    each = [
        one for one in results.select("partial_auc", reader=None) if one.reader and one.test in study.tests
    ]
    if beyond := sum(BEYOND in one.method for one in each):
        warning = (
            f"The range passes the last observed point of {beyond:,} of the {len(each):,} readers’ curves. "
            "Part of each of those areas therefore rests on a straight line, and not on data (Gur et al., "
            "2008)."
        )
        blocks.append(Paragraph(warning, "warning"))
    return blocks


def _calls(study: Study, results: Results | None, primary: Collection[str]) -> list[Block]:
    """`results` holds sensitivity and specificity, and any predictive values; None without a cut-off."""
    if results is None:
        return []
    main = any(measure in primary for measure in RATES)
    blocks: list[Block] = [
        Paragraph(_text(study, results, "sensitivity", "sensitivity" in primary)),
        Paragraph(_text(study, results, "specificity", "specificity" in primary)),
    ]
    if not main:
        blocks.append(arrows(study, results))
    elif shows_readers(study, results, RATES[0]):
        blocks.append(paired_forest(study, results))
    blocks.append(tables.averages(study, results))
    blocks += [
        tables.by_reader(study, results, measure, fold=measure not in primary or len(study.readers) > 8)
        for measure in RATES
    ]
    return blocks + tables.by_pair(study, results, RATES, fold=not main)


def summarised(study: Study, fixed: str | None) -> bool:
    """Whether a summary ROC curve applies: one test, and three or more random readers' calls."""
    return len(study.tests) == 1 and len(study.readers) > 2 and has_calls(study) and fixed in (None, "none")


def subgroups(study: Study, found: Mapping[str, Results], primary: Collection[str]) -> list[Block]:
    """Each measure by group. Fitted areas have none, and the section on net benefit has its own."""
    if not study.groups:
        return []
    measures = [name for name in found if name in ("auc", "partial_auc", *RATES)]
    leading = [name for name in primary if name in measures] or (
        RATES if "net_benefit" in primary else ["auc"]
    )
    results = Results(tuple(one for name in measures for one in found[name]), level=found["auc"].level)
    text = by_group.described(study, results, leading)
    return [Paragraph(text), by_group.EXPLORATORY, *by_group.tables(study, results, measures, leading)]


def _text(study: Study, results: Results, measure: str, main: bool) -> str:
    """A measure's result, and how many readers went each way."""
    values, tally = averaged(study, results, measure), ""
    if len(study.tests) == 2:
        tally = by_reader(results, measure, main_test(study), *map(named, study.tests[::-1]))
    own = results.find(measure, study.reference)
    if own and "readers fixed" in own.method:
        n = len(study.readers)
        values = f"for these {'two' if n == 2 else n} readers, treated as fixed, {values}"
    opening = sentence(values) if main else f"In a secondary analysis, {values}."
    return paragraph(opening, *compared(study, results, [measure]), tally)
