"""Several readers' sensitivity and specificity, from their calls or at a cut-off chosen in advance."""

from rocnb.analysis.panel import CALLED, cutoff_rule
from rocnb.analysis.results import RATES, Results
from rocnb.plots import reader_study as plots
from rocnb.report import comparison, tables
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.question import Question
from rocnb.report.section import Section, placed
from rocnb.report.words import cell, heading, point, spread
from rocnb.sections import analyses
from rocnb.sections.auc import described, whom
from rocnb.sections.two_readers import leads
from rocnb.stats.notes import Note
from rocnb.study import Study
from rocnb.text import Versus, ci, listing, named, paragraph, share


def section(question: Question) -> Section | None:
    study, results = question.study.decided, analyses.calls(question)
    if not results.rows:
        return None
    primary = [measure for measure in RATES if measure in question.primary and not leads(question)]
    for measure in primary:
        analyses.require_estimate(results, measure)
    margin = question.settings.margin is not None
    blocks: list[Block] = [
        Paragraph(described(question, results, measure))
        for measure in sorted(RATES, key=lambda measure: measure not in primary)
    ]
    asked = question.study.calls is not None and len(study.tests) > 1
    if asked:
        blocks += tables.by_test(study, results, RATES)
    blocks += [_moves(study, results), _averages(study, results), *[Paragraph(_spread(results))] * asked]
    blocks += [tables.by_reader(study, results, measure, fold=measure not in primary) for measure in RATES]
    if plots.shows_readers(study, results, RATES[0]):
        blocks.append(_forest(study, results))
    if len(study.tests) > 2 and not asked:
        blocks += tables.by_test(study, results, RATES, fold=True)
    blocks += tables.by_method("Sensitivity and specificity", study, results, question.level)
    answers = [comparison.headline(study, results, measure, margin=margin) for measure in primary]
    rule = Note(methods=f"A positive read was defined in advance as {cutoff_rule(study)}.")
    return Section(
        "Sensitivity and specificity",
        blocks,
        results,
        place=placed(bool(primary)),
        answer=paragraph(*answers, whom(question)) if primary else "",
        aside=_in_brief(study, results)
        if question.study.calls and not primary
        else comparison.other_rate(study, results, primary),
        notes=(CALLED,) if question.study.calls else (rule,) if study.has_curve else (),
        supplies=("12a",),
    )


def _spread(calls: Results) -> str:
    """How far single readers lay apart, under any test."""
    own = [one for one in calls if one.reader and not one.is_difference]
    first, second = (spread(one for one in own if one.measure == measure) for measure in RATES)
    return f"Single readers’ sensitivities ranged from {first}, and specificities from {second}."


def _in_brief(study: Study, calls: Results) -> str:
    """The averages, in the order in which the Summary has named the tests."""
    if len(study.tests) > 2:
        return ""
    found, cleared = (listing(point(calls.get(rate, test)) for test in study.tests[::-1]) for rate in RATES)
    respectively = ", respectively" * (len(study.tests) > 1)
    return (
        f"From the readers’ own decisions, sensitivity was {found}, and specificity {cleared}{respectively}."
    )


def _moves(study: Study, calls: Results) -> Figure:
    caption = "Each reader’s operating point. Large markers are the averages."
    if len(study.tests) > 1 and all(len(study.reads(test, study.readers[0]).case) for test in study.tests):
        to = named(study.tests[1]) if len(study.tests) == 2 else "each other test"
        if len(study.tests) > plots.MOST_MOVES + 1:
            to = f"the next {plots.MOST_MOVES} tests"
        caption = (
            f"Each reader’s move from {named(study.reference)} to {to}. Upwards is a gain in sensitivity, "
            "and rightwards a loss of specificity. The bold arrow joins the averages."
        )
    return Figure("operating points", caption, plots.moves(study, calls))


def _forest(study: Study, calls: Results) -> Figure:
    what = "Sensitivity and specificity"
    if len(study.tests) > 1:
        what = f"Differences in sensitivity and specificity, {named(Versus(*study.tests[::-1]))},"
    caption = f"{what} for each reader and on average, with {ci(calls.level)}s."
    return Figure("sensitivity and specificity", caption, plots.paired_forest(study, calls), fold=True)


def _averages(study: Study, calls: Results) -> Table:
    """The sentences say it all, unless there are predictive values or many tests."""
    measures = [name for name in (*RATES, "ppv", "npv") if calls.select(name)]
    body = [[heading(test), *(cell(calls.get(name, test)) for name in measures)] for test in study.tests]
    columns = ["Test", "Sensitivity", "Specificity", "PPV", "NPV"][: 1 + len(measures)]
    note = ""
    if ppv := calls.find("ppv"):
        prevalence = share(ppv.setting["prevalence"])
        note = f"PPV and NPV: positive and negative predictive values at a prevalence of {prevalence}."
    caption = f"Averages over readers, with {ci(calls.level)}s."
    return Table(caption, columns, body, note, fold=not ppv and len(study.tests) <= 2)
