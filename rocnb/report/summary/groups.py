"""The summary in each group, and how the groups differ."""

from math import exp

import numpy as np

from rocnb.analysis.comparisons import contrasts
from rocnb.analysis.results import RATES, Row, versus
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots import summary_roc as plots
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.summary.answer import between_groups
from rocnb.report.tables import table
from rocnb.report.words import cell, deciding_p, stated
from rocnb.text import NOT_ESTIMABLE, capital, ci, number, p_clause, share


def subgroups(result: SummaryROC) -> list[Block]:
    tables = result.grouped
    if tables is None:
        return []
    default, *others = result.select("global_test", result.test, of="summary point")
    if not default.exists:
        return [Paragraph(f"The groups were not compared: {default.method}.")]
    other = (
        "The test that allows for few rows"
        if result.conventional
        else "The conventional likelihood-ratio test"
    )
    text = f"{between_groups(result)} {other} gave {p_clause(others[0].p)}."
    lines = []
    for position, group in enumerate(tables.groups):
        line = {"Group": group, capital(result.units): f"{np.count_nonzero(tables.group == position):,}"}
        rows = [result.get(f"summary_{name}", result.test, group=group) for name in (*RATES, "auc")]
        for heading, one in zip(("Sensitivity", "Specificity", "Area"), rows, strict=True):
            line[f"{heading} ({ci(result.level)})"] = cell(one)
        lines.append(line)
        if len(tables.groups) <= 3:
            sensitivity, specificity, _ = (stated(one, result.level) for one in rows)
            text += f" For “{group}”, summary sensitivity was {sensitivity} and specificity {specificity}."
    caption = (
        f"Summary ROC by group. Open markers are {result.units}. Filled markers are the summary points,"
        f" shaded with their {share(result.level)} confidence regions. Each curve spans its own group’s"
        " specificities."
    )
    note = (
        f"The groups share one spread between {result.units}. A {result.unit} counts in a group only with"
        " cases of both kinds there."
    )
    aid = (
        "A difference can mean that one group is more accurate, or only that it uses a stricter threshold on"
        " the same curve."
    )
    return [
        Paragraph(text),
        Figure("subgroups", caption, plots.subgroups(result)),
        *table("The summary in each group.", lines, note=note),
        _contrasts(result, tables.groups),
        Paragraph(aid, "note"),
    ]


def _contrasts(result: SummaryROC, groups: tuple[str, ...]) -> Table:
    columns, body = ["Groups"], {pair: [" against ".join(pair)] for pair in contrasts(groups)}
    for name in RATES:
        columns += [f"Odds ratio for {name} ({ci(result.level)})", "p"]
        for pair, cells in body.items():
            one = result.get(f"{name}_log_odds_ratio", result.test, group=versus(*pair))
            cells += [_odds_ratio(one), deciding_p(one)]
    note = "P-values are Holm-adjusted; intervals are not." if len(body) > 1 else ""
    return Table("Differences between groups.", columns, list(body.values()), note, fold=True)


def _odds_ratio(one: Row) -> str:
    value, low, high = (number(exp(x), 2) if x < 7 else "over 1,000" for x in (one.value, one.low, one.high))
    return f"{value} ({low} to {high})" if one.exists else NOT_ESTIMABLE
