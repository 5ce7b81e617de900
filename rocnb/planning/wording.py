"""A plan as a sentence for the protocol, a chart of the trade-off, and its table."""

from rocnb.analysis.plan import MOST_READERS, PowerPlan, Size
from rocnb.analysis.precision import PrecisionPlan
from rocnb.planning.assumptions import Assumptions
from rocnb.plots.plan import TITLES, power_curves, precision_curves, readers_against_cases
from rocnb.plots.style import DOUBLE, panels
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.findings import Findings
from rocnb.stats.power import MOST_CASES, ReaderVariances
from rocnb.study import Study
from rocnb.text import capital, count, listing, number, percent, share, with_flag

_MODELS = {"none": "readers and cases random", "readers": "readers fixed", "cases": "cases fixed"}
_ASSUMED = {
    "correlation": "a correlation of {:g} between a reader's scores under the two tests",
    "reader_correlation": "a correlation of {:g} between readers' differences through shared cases",
    "reader_sd": "a standard deviation of {:g} in readers' true differences",
}
_GUESSED = {
    "correlation": "the correlation between tests",
    "reader_correlation": "the correlation of the readers’ differences",
    "reader_sd": "the spread of the true differences",
}
_DROPOUT = "Recruit more, to allow for cases that cannot be analysed."


def _findings(plan: PowerPlan | PrecisionPlan, protocol: list[Block], trade_off: list[Block]) -> Findings:
    sections = {"For the protocol": protocol} | ({"The trade-off": trade_off} if trade_off else {})
    return Findings("plan", "Planning a study", sections, plan.results())


def _cases(size: Size) -> str:
    if not all(size):
        return count(size.cases, "diseased case" if size.diseased else "non-diseased case")
    return f"{size.cases:,} cases ({size.diseased:,} diseased and {size.non_diseased:,} non-diseased)"


def precision(plan: PrecisionPlan) -> Findings:
    blocks: list[Block] = []
    if plan.within and not plan.needed:
        text = f"No number of cases up to {MOST_CASES:,} would be enough for ±{plan.within:g}."
        blocks.append(Paragraph(text, kind="warning"))
    if not (size := plan.given or plan.needed):
        return _findings(plan, blocks, [])
    estimates, methods = [], []
    for measure, value in plan.expected.items():
        half = plan.half_width(measure, size)
        if measure == "auc":
            estimates.append(f"an AUC of {value:g} to within {number(half)}")
            methods.append("the wider of the logit and Newcombe's (2006) intervals, assuming normal scores")
        else:
            estimates.append(f"a {measure} of {share(value)} to within {100 * half:.1f} percentage points")
            methods.append("Wilson's (1927) interval")
    text = (
        f"A study of {_cases(size)} can be expected to estimate {listing(estimates)}, taken as half the "
        f"width of the {share(plan.level)} confidence interval. The calculation uses "
        f"{listing(dict.fromkeys(methods))}."
    )
    blocks.append(Paragraph(text))
    if plan.needed and plan.needed != size:
        short = size.diseased < plan.needed.diseased or size.non_diseased < plan.needed.non_diseased
        text = f"For ±{plan.within:g} it needs {_cases(plan.needed)}."
        blocks.append(Paragraph(text, kind="warning" if short else "note"))
    note = f"A result nearer 50% than you expect will have a wider interval. {_DROPOUT}"
    if not (plan.mix or plan.given or "auc" in plan.expected):
        note += (
            f" Give {with_flag('the prevalence', 'prevalence')} for the number of patients to recruit in all."
        )
    caption = "Precision against size. Halving the width takes about four times the cases."
    trade_off: list[Block] = [Figure("plan-chart", caption, precision_curves(plan, size))]
    rows = [
        [TITLES[measure], method, *(f"{group:,}" if group else "any" for group in need)]
        for (measure, method), need in plan.needs.items()
        if need
    ]
    if rows:
        columns = ["Measure", "Interval", "Diseased", "Non-diseased"]
        usual = "Most calculators use the Wald interval, which is listed for comparison."
        trade_off.append(Table(f"Cases needed for ±{plan.within:g}.", columns, rows, note=usual))
    return _findings(plan, [*blocks, Paragraph(note, kind="note")], trade_off)


def one_test(plan: PowerPlan, *, solved: bool) -> Findings:
    effect = f"to distinguish an AUC of {plan.chosen:g}{' or more' if solved else ''} from 0.5"
    precision = with_flag("precision", "precision")
    note = f"A test can beat chance and still be of no use. Consider planning for {precision} instead."
    return _protocol(plan, effect, "test", "(Obuchowski et al., 2004).", [Paragraph(note, kind="note")])


def two_tests(plan: PowerPlan, assumed: Assumptions) -> Findings:
    if plan.readers == 1:
        used = ["correlation"]
        basis = (
            "This assumes that every case has both tests, with normal scores whose correlation is "
            f"{plan.chosen:g} within each group."
        )
    else:
        used = [name for name in _ASSUMED if (name, assumed.model(plan.readers)) != ("reader_sd", "readers")]
        stated = listing(_ASSUMED[name].format(assumed.assumed(name)) for name in used)
        basis = f"This assumes normal scores, {stated}."
    guesses = listing(with_flag(_GUESSED[name], name) for name in used if not assumed.has(name))
    pilot = with_flag("A pilot study", "pilot")
    note = f"You did not give {guesses}, so this plan guesses. {pilot} is a better guide."
    return _comparison(plan, assumed, basis, [Paragraph(note, kind="note")] if guesses else [])


def from_pilot(plan: PowerPlan, assumed: Assumptions, pilot: Study, variances: ReaderVariances) -> Findings:
    size = _cases(Size(pilot.n_diseased, pilot.n_non_diseased))
    notes: list[Block] = []
    if plan.readers == 1:
        basis = f"The variance comes from a pilot study of {size}."
    else:
        readers = count(len(pilot.readers), "reader")
        basis = f"The variance components come from a pilot study of {readers} and {size}."
        if variances.interaction <= 0 and assumed.model(plan.readers) != "readers":
            text = (
                "The pilot shows no variation between readers in the effect of the test, so that variance is "
                "taken as 0. A small pilot often misses it, and the plan is then optimistic."
            )
            notes.append(Paragraph(text, kind="warning"))
    if pilot.intake.provenance:
        notes.append(Paragraph(pilot.intake.provenance, kind="note"))
    if pilot.cluster is not None:
        notes.append(Paragraph("Cases here are lesions, with as many to a patient as in the pilot.", "note"))
    return _comparison(plan, assumed, basis, notes)


def _comparison(plan: PowerPlan, assumed: Assumptions, basis: str, notes: list[Block]) -> Findings:
    between = f" ({assumed.auc:g} against {assumed.auc + assumed.difference:g})" if assumed.auc else ""
    effect = f"to detect a difference of {abs(assumed.difference):g} in AUC{between}"
    if plan.readers == 1:
        return _protocol(plan, effect, "paired test", f"(DeLong et al., 1988). {basis}", notes)
    basis = f"with {_MODELS[assumed.model(plan.readers)]} (Hillis et al., 2011). {basis}"
    if plan.readers == 3 and assumed.fixed in (None, "none"):
        basis += " Power was averaged over the sampling distribution of the three readers’ mean square."
    if plan.readers == 2 and not assumed.fixed:
        text = (
            "Two readers are analysed as fixed, so the result will hold for those two only. "
            "The other lines of the table treat readers as random, and so speak for readers in general."
        )
        notes = [Paragraph(text, kind="note"), *notes]
    return _protocol(plan, effect, "Obuchowski-Rockette test", basis, notes)


def _protocol(plan: PowerPlan, effect: str, test: str, basis: str, notes: list[Block]) -> Findings:
    trade_off: list[Block] = [_chart(plan), _table(plan)] if plan.others else [_chart(plan)]
    blocks: list[Block] = [] if plan.needed else [Paragraph(_never(plan, effect), kind="warning")]
    if not (size := plan.aim.size or plan.needed):
        return _findings(plan, blocks + notes, trade_off)
    design = f"of {_cases(size)}"
    if plan.readers > 1:
        design = f"in which {plan.readers:,} readers each read {_cases(size)} under both tests"
    text = (
        f"A study {design} has {_power(plan, plan.chosen, size)} power {effect}, in a two-sided {test} at "
        f"the {100 * (1 - plan.aim.level):.3g}% level {basis}"
    )
    blocks.append(Paragraph(text))
    if plan.needed and plan.needed != size:
        text = f"For {share(plan.aim.target)} power it needs {_cases(plan.needed)}"
        if plan.fewest_readers:
            text += f"; or, with the same {size.cases:,} cases, {plan.fewest_readers:,} readers"
        blocks.append(Paragraph(f"{text}.", kind="warning" if size < plan.needed else "note"))
    least = plan.aim.least
    if plan.raised_from or min(size) < least:
        text = f"The formula can be optimistic with under {least} cases in a group, so plan for no fewer."
        if plan.raised_from:
            text += f" The formula alone would ask for {_cases(plan.raised_from)}."
        blocks.append(Paragraph(text, kind="warning" if min(size) < least else "note"))
    return _findings(plan, [*blocks, *notes, Paragraph(_DROPOUT, kind="note")], trade_off)


def _power(plan: PowerPlan, value: float, size: Size) -> str:
    power = plan.power_at(value, size)
    return "over 99.9%" if power > 0.999 else percent(power)


def _never(plan: PowerPlan, effect: str) -> str:
    aim = f"{share(plan.aim.target)} power {effect}"
    if not plan.hopeless(plan.chosen):
        return f"No number of cases up to {MOST_CASES:,} would be enough for {aim}."
    remedy = f"even {MOST_READERS:,} readers would be too few"
    if plan.fewest_readers:
        remedy = f"it takes at least {plan.fewest_readers:,} readers"
    if plan.aim.size:
        remedy = f"with {plan.aim.size.cases:,} cases, {remedy}"
    return (
        f"With {plan.readers:,} readers, no number of cases would be enough for {aim}: power never passes "
        f"{percent(plan.ceiling(plan.chosen))}. More cases cannot average out the differences between "
        f"readers. {capital(remedy)}."
    )


def _chart(plan: PowerPlan) -> Figure:
    dot = ", and the dot is the plan" if plan.aim.size or plan.needed else ""
    marks = f"The horizontal line is the target{dot}."
    if plan.readers == 1 or not any(plan.needs.values()):
        return Figure("plan-chart", f"Power against cases. {marks}", power_curves(plan))
    figure, (left, right) = panels(1, 2, width=DOUBLE, height=2.9)
    readers_against_cases(plan, ax=left)
    power_curves(plan, ax=right)
    caption = f"Readers traded against cases (left), and power against cases (right). {marks}"
    return Figure("plan-chart", caption, figure)


def _table(plan: PowerPlan) -> Table:
    lines = []
    for value, size in plan.needs.items():
        cases = f"{size.cases:,}" if size else f"over {MOST_CASES:,}"
        if plan.hopeless(value):
            cases = f"never (at most {percent(plan.ceiling(value), 0)} power)"
        line = {
            "AUC" if plan.varied == "auc" else capital(plan.varied): f"{value:g}",
            "Cases": cases,
            "Diseased": f"{size.diseased:,}" if size else "",
            "Non-diseased": f"{size.non_diseased:,}" if size else "",
        }
        if plan.readers > 1:
            line["Reads in all"] = f"{2 * value * size.cases:,}" if size else ""
        if given := plan.aim.size:
            line[f"Power with {given.cases:,} cases"] = _power(plan, value, given)
        lines.append(line)
    raised = any(size and min(size) == plan.aim.least for size in plan.needs.values())
    note = f"Each group has at least {plan.aim.least} cases." if raised else ""
    rows = [list(line.values()) for line in lines]
    return Table(f"Cases needed for {share(plan.aim.target)} power.", list(lines[0]), rows, note=note)
