"""Who was analysed, where each case was judged for several findings; and their characteristics."""

from dataclasses import replace

import numpy as np

from rocnb.analysis.algorithms import readers_alone
from rocnb.analysis.results import Results, row
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.outline import PARTICIPANTS
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.tables import table
from rocnb.report.wording import Wording
from rocnb.report.words import patients
from rocnb.sections import analyses, baseline
from rocnb.sections.participants.intake import as_read
from rocnb.stats.estimate import Estimate
from rocnb.study import Study
from rocnb.text import count, extent, paragraph, percent, were


def section(question: Question) -> Section:
    study, result = question.study, analyses.findings(question)
    assert study.findings
    names, people = study.findings.names, each_case(study)
    each = {name: study.of_finding(name) for name in names}
    n, ill = len(people.truth), people.n_diseased
    source = "" if people.cluster is None else f" from {patients(people)}"
    affected = f"{ill:,} ({percent(ill / n, 0)})"
    answer = f"Of {count(n, 'case')}{source}, {affected} had at least one of {len(names):,} findings."
    judged = [len(part.truth) for part in each.values()]
    text = paragraph(
        study.intake.account(),
        answer,
        f"The number with each finding was {extent([part.n_diseased for part in each.values()])}"
        + (f", of the {extent(judged)} judged for it." if min(judged) < n else "."),
        _design(study, result.parts, each),
    )
    lines = [
        {
            "Finding": name,
            "Cases": f"{len(part.truth):,}",
            "Present": f"{part.n_diseased:,} ({percent(part.truth.mean())})",
        }
        for name, part in each.items()
    ]
    counts = [
        row("prevalence", _observed(part), n=len(part.truth), finding=name)
        for name, part in {"": people, **each}.items()
    ]
    blocks: list[Block] = [Paragraph(text), Paragraph(as_read(study), fold=True)]
    blocks += table("How common each finding was, by the reference standard.", lines, fold=True)
    own = Section(PARTICIPANTS, blocks, Results(tuple(counts)), place=Place.PARTICIPANTS, answer=answer)
    if not (described := baseline.section(replace(question, data=people, known={}))):
        return replace(own, supplies=("12b", "15", "16"))
    any_finding = Wording("any finding", question.settings.noun, ".", ())
    return replace(
        own,
        blocks=[*blocks, *(one.reworded(any_finding) for one in described.blocks)],
        results=Results((*counts, *described.results)),
        notes=described.notes,
        supplies=("12b", "15", "16", *described.supplies),
    )


def _observed(part: Study) -> Estimate:
    return Estimate(float(part.truth.mean()), method="observed")


def each_case(study: Study) -> Study:
    """With one entry for each case, which is diseased if it has any finding. The scores mean nothing."""
    assert study.findings
    _, first, subject = np.unique(study.findings.subject, return_index=True, return_inverse=True)
    truth, cluster = np.bincount(subject, study.truth) > 0, study.findings.cluster
    covariates = {}
    for name, covariate in study.covariates.items():
        values, known = np.full(len(first), np.nan), ~np.isnan(covariate.values)
        values[subject[known]] = covariate.values[known]
        covariates[name] = replace(covariate, values=values)
    found = Study.from_reads(truth, np.zeros(len(first)), cluster=None if cluster is None else cluster[first])
    return replace(found, covariates=covariates, described=study.described)


def _design(study: Study, parts: dict[str, Study], each: dict[str, Study]) -> str:
    readers = list(map(readers_alone, parts.values()))
    made = sum(len(part.score) for part in readers)
    possible = sum(len(part.truth) * len(part.readers) * len(part.tests) for part in readers)
    said = []
    if (n := len(study.humans)) > 1 or study.algorithms:
        kind = "ratings" if any(part.has_curve for part in readers) else "yes/no calls"
        scope = "every case" if made == possible else f"{made:,} of a possible {possible:,} results"
        said.append(f"The {count(n, 'reader') if n > 1 else 'reader'} gave {kind} for {scope}.")
    elif gaps := possible - made:
        said.append(f"In all, {count(gaps, 'result')} {were(gaps)} missing, and {were(gaps)} not imputed.")
    aside = sum(len(each[name].truth) - len(part.truth) for name, part in parts.items())
    if aside:
        said.append(
            f"{count(aside, 'judgement')} with no result from the readers or none from an algorithm "
            f"{were(aside)} left out."
        )
    return paragraph(*said)
