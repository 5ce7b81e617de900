"""The summary in each group of readers or studies, and how the groups differ."""

import numpy as np

from rocnb.analysis.comparisons import contrasts
from rocnb.analysis.results import RATES, Row
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots.summary_roc import subgroups
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.summaries import MOST_SAID, both_stated, of_test, rate_cells, summarised
from rocnb.report.tables import table
from rocnb.report.words import cell, deciding_p
from rocnb.stats.notes import Note
from rocnb.styles import voice
from rocnb.text import capital, ci, in_quotes, p_clause, paragraph, share

_MODEL = Note(methods="Each subgroup had its own summary point, with a common covariance.")
_UNRELATED = Note(detail="A reader’s results in different groups were taken as unrelated, which is cautious.")
_AID = (
    "A difference can mean that one group is more accurate, or only that it uses a stricter threshold on the "
    "same curve."
)


def section(question: Question) -> Section | None:
    whole = summarised(question)
    if whole.grouped is None:
        return None
    found: list[Block] = []
    for place, one in enumerate(own for own in whole.tests if own.summary or not whole.each):
        own = blocks(one, of_test(question, one))
        found += own if place < MOST_SAID else [block.folded() for block in own]
    compared = [one for one in whole.tests if one.by_group]
    divided = len(whole.grouped.names) > len(whole.tables.names)
    return Section(
        "Subgroups",
        [*found, Paragraph(_AID * bool(compared), "note")],
        answer=_joint(whole, "") if compared and not whole.each else "",
        notes=[_MODEL] * bool(compared) + [_UNRELATED] * divided,
        quotes=[one.get("global_test") for one in compared],
        supplies=("17", "PRISMA-DTA 16", "PRISMA-DTA 23"),
    )


def blocks(result: SummaryROC, of: str = "") -> list[Block]:
    if (tables := result.grouped) is None:
        return []
    if not result.by_group:
        return [Paragraph(f"The groups were not compared{of}: there were too few groups or {result.units}.")]
    level, lines, said = result.level, [], []
    for position, group in enumerate(tables.groups):
        rates = result.rates(result.test, "summary_", group=group)
        said.append(f"In “{group}”, summary {both_stated(rates, level)}.")
        lines.append(
            {"Group": group, capital(result.units): f"{np.count_nonzero(tables.group == position):,}"}
            | rate_cells(rates, level)
            | {f"Area ({ci(level)})": cell(result.get("summary_auc", result.test, group=group))}
        )
    caption = (
        f"Summary ROC{of} by group. Open markers are {result.units}. Filled markers are the summary points, "
        f"shaded with their {share(level)} confidence regions. Each curve spans its group’s range."
    )
    note = f"The groups share one spread between {result.units}."
    if len(tables.names) > len(result.tables.names):
        note += f" A {result.unit} counts in a group only with cases of both kinds there."
    return [
        Paragraph(paragraph(_joint(result, of), *(said if len(said) == 2 and not of else ()))),
        Figure("subgroups", caption, subgroups(result), fold=bool(of)),
        *table(f"The summary{of} in each group.", lines, note=note),
        _contrasts(result, tables.groups, of),
    ]


def _joint(result: SummaryROC, of: str) -> str:
    p = result.get("global_test", result.test).p
    outcome = "showed a difference" if p < 1 - result.level else "was inconclusive"
    groups = in_quotes(result.by_group, most=3)
    return f"A joint test of sensitivity and specificity{of} between {groups} {outcome} ({p_clause(p)})."


def _contrasts(result: SummaryROC, groups: tuple[str, ...], of: str) -> Table:
    p = voice().style.p
    columns, body = ["Groups"], {pair: [" against ".join(pair)] for pair in contrasts(groups)}
    for name in RATES:
        columns += [f"Odds ratio for {name} ({ci(result.level)})", f"{p} value"]
        for pair, cells in body.items():
            one = result.get(f"{name}_log_odds_ratio", result.test, group=pair)
            cells += [_odds_ratio(one), deciding_p(one)]
    other = result.select("global_test", result.test)[1]
    which = "allowing for few rows" if result.conventional else "by the conventional likelihood ratio"
    note = paragraph(
        f"The {p} values are Holm-adjusted; the intervals are not." * (len(body) > 1),
        f"The joint test, {which}, gave {p_clause(other.p)}.",
    )
    return Table(f"Differences{of} between groups.", columns, list(body.values()), note, fold=True)


def _odds_ratio(one: Row) -> str:
    ratio = one.mapped(lambda end: np.inf if end > 14 else np.exp(end))
    return cell(ratio.but(measure="diagnostic_odds_ratio", group=""))
