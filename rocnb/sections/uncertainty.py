"""Where the uncertainty of a reader study comes from, and so what the next one needs more of."""

from rocnb.analysis.comparisons import from_reference, main_test
from rocnb.analysis.partial_auc import MEASURES
from rocnb.analysis.readers import ReaderResults
from rocnb.analysis.results import RATES, Results, row, sides_of
from rocnb.measures import Format, about, declare
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.question import Question
from rocnb.report.section import Place, Section
from rocnb.report.tables import table
from rocnb.sections.analyses import of_measure
from rocnb.stats.estimate import Estimate
from rocnb.text import listing, named, number, paragraph, percent

SHARE = declare("variance_share", "share of the variance", Format.PERCENT)
_ONE_TEST = ("var_r", "var", "cov2", "ms_r")
_COMPONENTS = {
    "var_r": "Reader variance",
    "var_tr": "Test × reader variance",
    "var": "Error variance",
    "cov1": "Cov1: same reader, different tests",
    "cov2": "Cov2: different readers, same test",
    "cov3": "Cov3: different readers, different tests",
    "ms_t": "Mean square for tests",
    "ms_r": "Mean square for readers",
    "ms_tr": "Mean square for test × reader",
}
_ORIGINS = {
    "cases": "the choice of cases",
    "readers": "real differences between readers",
    "reads": "readers’ disagreements over single cases",
}
_REMEDIES = {
    "cases": "More cases would narrow the interval most; more readers cannot reduce the share due to cases.",
    "readers": "More readers would narrow the interval most; more cases cannot reduce the readers’ share.",
    "reads": "More cases would narrow the interval.",
}


def section(question: Question) -> Section | None:
    measure = question.primary[0]
    results = of_measure(question, measure if measure in (*RATES, *MEASURES) else "auc")
    if not (isinstance(results, ReaderResults) and results.find(results.measure, main_test(results.study))):
        return None
    sources = variance_sources(results)
    blocks = _blocks(results, sources)
    return Section("Where the uncertainty comes from", blocks, sources, place=Place.SUPPLEMENT)


def variance_sources(results: ReaderResults) -> Results:
    """The model's variance components, and each source's share of the variance of each main result.

    The main results are the differences from the reference, or the average of a sole test.
    """
    study, found = results.study, results.performance
    n, names = results.get(results.measure).n, {"of": results.measure, **results.setting}
    rows = []
    for name, value in found.components._asdict().items() if found.crossed else ():
        if len(study.tests) > 1 or name in _ONE_TEST:
            component = Estimate(value, method="Obuchowski-Rockette; jackknife")
            rows.append(row("variance_component", component, n=n, **names, component=name))
    for test in from_reference(study) or study.tests:
        new, *reference = sides_of(test)
        weights = [(name == new) - (name in reference) for name in study.tests]
        parts = found.sources(weights, results.fixed)
        for source, part in zip(_ORIGINS, parts, strict=True) if sum(parts) else ():
            share = Estimate(part / sum(parts), method="from the components, a negative one taken as 0")
            rows.append(row(SHARE, share, n=n, test=test, **names, source=source))
    return Results(tuple(rows), level=results.level)


def _blocks(results: ReaderResults, sources: Results) -> list[Block]:
    study, noun, test = results.study, about(results.measure).name, main_test(results.study)
    shares = sorted(sources.select(SHARE, test), key=lambda one: -one.value)
    what = f"difference in {noun} ({named(test)})" if len(study.tests) > 1 else f"reader-averaged {noun}"
    if not shares:
        return [Paragraph(f"The {what} did not vary between readers or cases, so has no variance to divide.")]
    largest = shares[0].setting["source"]
    parts = (
        f"{percent(one.value, 0)} from {_ORIGINS[one.setting['source']]}"
        for one in shares
        if one.value >= 0.005
    )
    text = paragraph(
        f"The variance of the {what} came, by estimate, {listing(parts)}.",
        _REMEDIES[largest],
        "So would more readers." * (largest == "reads" and results.fixed == "none"),
        f"With {len(study.readers)} readers, these shares are rough." * (len(study.readers) < 10),
    )
    if results.fixed == "cases":
        text = f"With the cases fixed, all the variance of the {what} came from differences between readers."
    lines = [
        {"Component": _COMPONENTS[one.setting["component"]], "Estimate": number(one.value, 6)}
        for one in sources.select("variance_component")
    ]
    note = "A variance estimated below zero is shown as estimated, and means that the component is small."
    return [Paragraph(text), *table(f"Obuchowski–Rockette variance components for {noun}.", lines, note=note)]
