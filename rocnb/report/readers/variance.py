"""Where the uncertainty of a reader study comes from, in words."""

from rocnb.analysis.readers import ReaderResults
from rocnb.analysis.results import Results
from rocnb.report.blocks import Block, Paragraph
from rocnb.report.tables import table
from rocnb.report.words import NAMES, minus
from rocnb.text import listing, number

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


def variance(results: ReaderResults, sources: Results) -> list[Block]:
    """Where the uncertainty of a main result comes from, in words."""
    study, noun, shares = results.study, NAMES[results.measure], sources.select("variance_share")[:3]
    if not shares:
        why = f"The result for {noun} did not vary between readers or between cases"
        return [Paragraph(f"{why}, so its variance cannot be divided.")]
    several = len(study.tests) > 1
    what = f"reader-averaged {noun}"
    if several:
        what = f"difference in {noun} ({minus(study.tests[1], study.reference)})"
    origins = {
        "cases": "the choice of cases",
        "readers": "real differences between readers" + (" in the effect of the test" if several else ""),
        "reads": "readers’ disagreements over single cases",
    }
    remedies = {
        "cases": "More cases would narrow the interval most; more readers cannot reduce the cases’ share.",
        "readers": (
            "More readers would narrow the interval most; more cases cannot reduce the readers’ share."
        ),
        "reads": "More cases would narrow the interval"
        + (", and so would more readers." if results.fixed == "none" else "."),
    }
    ranked = sorted(shares, key=lambda one: -one.value)
    (first, _), *lesser = [(one.setting["source"], round(100 * one.value)) for one in ranked]
    # The largest share takes up the rounding, so that they add to 100%.
    parts = [f"{100 - sum(n for _, n in lesser)}% came from {origins[first]}"]
    parts += [f"{n}% from {origins[source]}" for source, n in lesser if n]
    text = f"Of the variance of the {what}, an estimated {listing(parts)}. {remedies[first]}"
    if results.fixed == "cases":
        text = (
            f"With the cases fixed, all the variance of the {what} came from differences between readers. "
            "Only more readers would narrow the interval."
        )
    elif len(study.readers) < 10:
        text += f" With {len(study.readers)} readers, these shares are rough."
    lines = [
        {"Component": _COMPONENTS[one.setting["component"]], "Estimate": number(one.value, 6)}
        for one in sources.select("variance_component")
    ]
    note = "A variance estimated below zero is shown as estimated, and means that the component is small."
    caption = f"Obuchowski–Rockette variance components for {noun}."
    return [Paragraph(text), *table(caption, lines, note=note, fold=True)]
