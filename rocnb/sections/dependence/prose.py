"""Whether the methods agree; and if not, what each found and which diagnostic explains it."""

from collections.abc import Sequence

from rocnb.analysis.verdict import PARTIAL, Comparison, Line, Verdict
from rocnb.measures import about
from rocnb.report.words import difference, point, stated
from rocnb.sections.dependence import findings
from rocnb.sections.dependence.findings import MOST_NAMED, method, named
from rocnb.stats.agreement import Agreement
from rocnb.stats.fit import MODELS
from rocnb.text import capital, listing, paragraph, were

_CHECKED = Agreement.AGREES, Agreement.PRECISION, Agreement.DISAGREES


def caution(checked: Verdict) -> str:
    """For the first screen: "" unless the methods disagree, or much of a curve was not measured."""
    if not (disputed := checked.disputed):
        return findings.unmeasured(checked)
    one, found = disputed[0], ""
    first, *others = one.that(Agreement.DISAGREES)
    if len(one.tests) == 1 == len(disputed):
        found = f": {_measures([first])} was {point(first.row)}"
    elif len(checked.comparisons) == 1:
        found = f": {_outcome(checked, one, _by_conclusion([first, *others])[0])}"
    whose = _whose(checked, disputed) if len(disputed) == 1 else ""
    subject = "Some results depend" if disputed[1:] else f"The result{whose} depends"
    return paragraph(f"{subject} on the method of analysis{found}.", findings.unmeasured(checked, size=False))


def unconfirmed(checked: Verdict) -> str:
    """For the first screen: the primary results that every other method left inconclusive."""
    claimed = [one for one in checked.comparisons if one.lines[0].primary and one.lines[0].conclusion]
    if not (alone := list(filter(_stands_alone, claimed))):
        return ""
    what = f"the difference in {about(alone[0].lines[0].row.measure).name}"
    what = "the result against the margin" if any(one.margin for one in alone) else what
    whose = f" for {len(alone)} of the comparisons" if alone[1:] else _whose(checked, alone)
    return f"No other method confirmed {what}{whose}."


def account(checked: Verdict) -> tuple[str, str]:
    """What the main text says, and what the supplement adds."""
    told = [_dispute(checked, one) for one in checked.disputed[:MOST_NAMED]]
    main = [*told[0], _primary_stands(checked)] if told else [_agreement(checked)]
    rest = [sentence for sentences in told[1:] for sentence in sentences]
    if tests := findings.undetermined(checked):
        main.append(findings.unmeasured(checked))
        rest += [findings.last_points(checked, tests), findings.thin(checked, tests)]
    crossings = list(filter(None, (findings.crossing(checked, one.tests) for one in checked.comparisons)))
    rest += [findings.unfitted(checked), *crossings[:MOST_NAMED]]
    return paragraph(*main), paragraph(
        *(sentence for sentence in dict.fromkeys(rest) if sentence not in main)
    )


def _stands_alone(one: Comparison) -> bool:
    """No other method contradicts the first, but none reaches its conclusion."""
    return bool(one.that(Agreement.PRECISION)) and not one.that(Agreement.AGREES, Agreement.DISAGREES)


def _agreement(checked: Verdict) -> str:
    checkable = [one for one in checked.comparisons if one.that(*_CHECKED)]
    if not checkable:
        return "The result could not be checked by another method."
    which = _whose(checked, checkable) if len(checkable) < len(checked.comparisons) else ""
    if not checked.compares:
        return f"The AUC{which} was much the same whether the curve was empirical or fitted."
    used = _measures([line for one in checkable for line in one.that(*_CHECKED)])
    first = checkable[0].lines[0]
    anchor = "the primary analysis" if first.primary else _measures([first])
    borderline = [one for one in checkable if one.that(Agreement.PRECISION)]
    if not borderline:
        topic = " on non-inferiority" if checkable[0].margin else ""
        return f"Analyses{which} with {used} led to the same conclusion{topic} as {anchor}."
    one = min(borderline, key=lambda one: (not _stands_alone(one), not one.lines[0].conclusion))
    side = "inconclusive" if one.lines[0].conclusion else "conclusive"
    others = ", as happened elsewhere" if borderline[1:] else ""
    if _stands_alone(one):
        lines, own = one.that(Agreement.PRECISION), one.lines[0].row
        similar = all(
            line.row.value * own.value > 0 and own.low <= line.row.value <= own.high for line in lines
        )
        similar &= "net_benefit" not in {line.row.measure for line in (one.lines[0], *lines)}  # another scale
        gave = ("gave similar estimates but " if lines[1:] else "gave a similar estimate but ") * similar
        more = " Other comparisons also changed with the method." * bool(others)
        return (
            f"Unlike {anchor}{_whose(checked, [one])}, {_measures(lines)} {gave}{were(len(lines))} "
            f"{side}{' on non-inferiority' * bool(one.margin)}.{more}"
        )
    return (
        f"Sensitivity analyses{which} were in line with {anchor}, although the "
        f"result{' on non-inferiority' * bool(one.margin)}"
        f"{_whose(checked, [one])} became {side} with {_measures(one.that(Agreement.PRECISION))}{others}."
    )


def _dispute(checked: Verdict, one: Comparison) -> list[str]:
    first, others, whose = one.lines[0], one.that(*_CHECKED), _whose(checked, [one])
    if len(one.tests) == 1:
        values = listing(f"{_measures([line])} was {stated(line.row, checked.level)}" for line in others)
        return [f"The AUC{whose} depended on the method: {values}.", *_explanation(checked, one)]
    alike, *unlike = _by_conclusion([first, *others])
    told = [f"The conclusion{whose} depended on the method.", f"{capital(_outcome(checked, one, alike))}."]
    for lines in unlike:
        lead = next((line for line in lines if line.agreement is Agreement.DISAGREES), lines[0])
        size = f"a difference{f' in {method(lead.row.measure)}' * (len(lines) > 1)} of"
        told.append(
            f"{capital(_outcome(checked, one, lines))}, with {size} {difference(lead.row, checked.level)}."
        )
    return [*told, *_explanation(checked, one)]


def _explanation(checked: Verdict, one: Comparison) -> list[str]:
    """The diagnostics that bear on the measures which disagree."""
    involved = {line.row.measure for line in [one.lines[0], *one.that(Agreement.DISAGREES)]}
    models, tests = [model for model in MODELS if f"{model}_auc" in involved], one.tests
    apart = len(tests) > 1 and checked.diagnostics.far_apart(*tests)
    if (models or "auc" in involved) and (apart or any(map(checked.diagnostics.undetermined, tests))):
        cause = "last operating points lay far apart" if apart else "curves stopped short"
        why = f"The {cause}, and each method extends a curve in its own way (Gur et al., 2008)."
        parts = [why, findings.last_points(checked, tests)]
    else:
        parts = [findings.hooks(checked, tests) if "binormal" in models else ""]
        parts += [findings.poor_fits(checked, model, tests) for model in models]
    parts.append(findings.crossing(checked, tests))
    if models and checked.left_out:
        parts.append("The fitted analyses rested on fewer readers.")
    if "net_benefit" in involved:
        parts.append("Net benefit judges each test at one cut-off, whereas an AUC averages over them all.")
    if any(parts):
        return parts
    if PARTIAL in involved:
        return ["The partial AUC judges the tests over a narrower range of specificity."]
    if len(tests) == 1:
        return ["The empirical curve joins its points by straight lines, and the fitted curves do not."]
    return ["None of the diagnostics explains this."]


def _primary_stands(checked: Verdict) -> str:
    first, *rest = checked.disputed
    also = f"The methods also disagreed{_whose(checked, rest)}." if rest else ""
    if primary := [line for line in first.lines if line.primary]:
        return paragraph(also, f"The primary measure remains {_measures(primary).replace('primary ', '')}.")
    return paragraph(also, "These are sensitivity analyses, and do not replace the primary analysis.")


def _by_conclusion(lines: Sequence[Line]) -> list[list[Line]]:
    signs = dict.fromkeys(line.conclusion for line in lines)
    return [[line for line in lines if line.conclusion == sign] for sign in signs]


def _outcome(checked: Verdict, one: Comparison, lines: Sequence[Line]) -> str:
    """ "the empirical AUC favoured B", for lines with one conclusion."""
    sign, (new, reference) = lines[0].conclusion, (named(checked, test) for test in one.tests)
    if not sign:
        found = "were inconclusive" if len(lines) > 1 else "was inconclusive"
    elif one.margin:
        found = "showed non-inferiority" if sign > 0 else f"showed {new} to be worse by more than the margin"
    else:
        found = f"favoured {new if sign > 0 else reference}"
    return f"{_measures(lines)} {found}"


def _measures(lines: Sequence[Line]) -> str:
    """ "the binormal and partial AUCs and net benefit". A primary partial AUC has a range of its own."""
    names = dict.fromkeys(
        "primary " * (line.primary and line.row.measure == PARTIAL) + method(line.row.measure)
        for line in lines
    )
    areas = [name.removesuffix(" AUC") for name in names if name.endswith(" AUC")]
    parts = [f"the {listing(areas)} AUC{'s' if len(areas) > 1 else ''}"] if areas else []
    return listing(parts + [name for name in names if not name.endswith(" AUC")])


def _whose(checked: Verdict, comparisons: Sequence[Comparison]) -> str:
    """ " for B against A", or nothing if the study has no other comparison."""
    if len(checked.comparisons) == 1 and (checked.compares or not checked.study.algorithms):
        return ""
    each = (" against ".join(named(checked, test) for test in one.tests) for one in comparisons)
    return f" for {listing(each, most=MOST_NAMED)}"
