"""The QUADAS-2 judgements of a review's studies, and the summary without those rated high."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from rocnb.analysis.pooling import FEWEST, TOO_FEW, proportion
from rocnb.analysis.results import RATES, Results, Row, row
from rocnb.analysis.summary_roc import SummaryROC
from rocnb.plots.quadas import judgements, proportions
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section
from rocnb.report.summaries import MOST_SAID, both_stated, fitted, of_test, rate_cells, test_cell
from rocnb.report.tables import table
from rocnb.stats.estimate import Estimate
from rocnb.stats.notes import Note
from rocnb.study import Counts, Domain, Judgement
from rocnb.styles import voice
from rocnb.text import capital, listing, paragraph

ANY_DOMAIN = "any domain of bias"
_WITHOUT = Note(
    methods="The summary was repeated without the studies rated high in each domain of QUADAS-2 (Whiting et "
    "al., 2011).",
    detail="Studies rated unclear, or not rated, stayed in the analyses without those rated high.",
)
_MOST_DRAWN = 40  # studies; more are listed in a table


def section(question: Question) -> Section | None:
    counts = question.data
    if not isinstance(counts, Counts) or not counts.bias:
        return None
    names, domains = by_study(counts)
    domains = [one._replace(title=voice().labels.get(one.column, one.title)) for one in domains]
    domains.sort(key=lambda one: one.applicability)
    each = fitted(question)
    rows = chain(*(without_high_risk(one, counts.of(one.test)) for one in each))
    results = Results(tuple(rows), level=question.level)

    lines, said = [], []
    for one in each:
        own, n = at_low_risk(counts.of(one.test)), len(one.tables.names)
        line = test_cell(question, one) | {"Studies left out": "No study", "Studies": f"{n:,}"}
        lines.append(line | rate_cells(one.rates(one.test, "summary_"), question.level))
        reasons = {domain.column: _reason(domain) for domain in domains}
        reasons |= {ANY_DOMAIN: "high risk of bias in any domain"} if ANY_DOMAIN in own else {}
        found = {key: results.rates(one.test, "summary_", without_high=key) for key in reasons}
        for key, reason in reasons.items():
            own_line = {"Studies left out": capital(reason), "Studies": f"{len(own[key]):,}"}
            lines.append(line | own_line | rate_cells(found[key], question.level))
        # The strictest analysis is quoted if it can be done; and otherwise the first that can.
        order = sorted(reasons, key=lambda key: key != ANY_DOMAIN)
        if key := next((key for key in order if found[key][0].exists and len(own[key]) < n), ""):
            said.append(
                f"In the {len(own[key]):,} studies{of_test(question, one, 'of')} without {reasons[key]}, "
                f"summary {both_stated(found[key], question.level)}."
            )

    caption = "Share of the studies with each judgement of QUADAS-2. The numbers are studies."
    caption += " A study with several tests has its worst judgement." * bool(counts.test)
    note = "A dash means that fewer than three studies remained." * any(not one.exists for one in results)
    overall = _overall(domains, len(names))
    blocks: list[Block] = [
        Paragraph(paragraph(*_tallies(domains, len(names)), overall)),
        Figure("quadas-2", caption, proportions(domains)),
        _each_study(names, domains),
        Paragraph(paragraph(*said) if len(each) <= MOST_SAID else "Each summary was repeated without them."),
        *table("The summary without the studies rated high.", lines, note=note),
    ]
    supplies = tuple(f"PRISMA-DTA {item}" for item in (12, 16, 19, 23))
    title = "Risk of bias" + " and applicability" * domains[-1].applicability
    return Section(title, blocks, results, aside=overall, supplies=supplies)


def by_study(counts: Counts) -> tuple[list[str], list[Domain]]:
    """The studies, and each domain with one judgement for each: the worst among the study's tests."""
    rows: dict[str, list[int]] = {}
    for i, name in enumerate(counts.names):
        rows.setdefault(name, []).append(i)
    return list(rows), [one.worst(rows.values()) for one in counts.bias]


def at_low_risk(counts: Counts) -> dict[str, list[str]]:
    """The studies not rated high: by each domain's column, and then in any of several domains of bias."""
    high = {one.column: np.array(one.judged) == Judgement.HIGH for one in counts.bias}
    if len(risks := [high[one.column] for one in counts.bias if not one.applicability]) > 1:
        high[ANY_DOMAIN] = np.any(risks, axis=0)
    return {name: [counts.names[i] for i in np.flatnonzero(~rows)] for name, rows in high.items()}


def without_high_risk(result: SummaryROC, counts: Counts) -> Iterator[Row]:
    """The summary point again, without the studies rated high. `counts` are those of the one test."""
    for domain, kept in at_low_risk(counts).items():
        tables = result.tables.only(kept) if len(kept) >= FEWEST else None
        for which, name in enumerate(RATES):
            n, found = 0, [Estimate.missing(TOO_FEW)]
            if tables:
                n, models = int(tables.cases[0, which]), tables.mixed(result.level, result.conventional)
                found = [proportion(model, which, n) for model in models]
            for one in found:
                yield row(f"summary_{name}", one.noting(_WITHOUT), n=n, test=result.test, without_high=domain)


def _in_a_sentence(title: str) -> str:
    """ "patient selection", but "MRI protocol" and "rob_PS" as they are."""
    first = title.split()[0]
    return title[0].lower() + title[1:] if first[1:].islower() else title


def _reason(domain: Domain) -> str:
    kind = "high concern about applicability" if domain.applicability else "high risk of bias"
    return f"{kind} in {_in_a_sentence(domain.title)}"


def _tallies(domains: list[Domain], n: int) -> list[str]:
    said = []
    for applicability, kind in ((False, "Risk of bias"), (True, "Concern about applicability")):
        own = [one for one in domains if one.applicability == applicability]
        high = [(one.judged.count(Judgement.HIGH), _in_a_sentence(one.title)) for one in own]
        if high and not any(k for k, _ in high):
            said.append(f"{kind} was not rated high in any study.")
        elif high:
            of = [f" of the {n:,} studies", *[""] * (len(high) - 1)]
            each = (f"{k or 'none'}{own} for {title}" for (k, title), own in zip(high, of, strict=True))
            said.append(f"{kind} was high in {listing(each)}.")
    return said


def _overall(domains: list[Domain], n: int) -> str:
    risks = [one.judged for one in domains if not one.applicability]
    high = sum(Judgement.HIGH in own for own in zip(*risks, strict=True))
    if len(risks) < 2 or not high:
        return ""
    who = "Every study" if high == n else capital(f"of the {n:,} studies, {high:,}")
    return f"{who} had a high risk of bias in at least one domain."


def _each_study(names: list[str], domains: list[Domain]) -> Block:
    caption = "The judgements of QUADAS-2 for each study."
    if len(names) <= _MOST_DRAWN:
        return Figure("quadas-2-by-study", caption, judgements(names, domains), fold=True)
    columns = ["Study", *(one.title + " (applicability)" * one.applicability for one in domains)]
    rows = [[name, *(one.judged[i].word for one in domains)] for i, name in enumerate(names)]
    return Table(caption, columns, rows, fold=True)
