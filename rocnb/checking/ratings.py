"""Wording for a rating table."""

from collections.abc import Iterator

from rocnb.analysis.results import Results
from rocnb.checking.implied import ratings
from rocnb.checking.printed import Part, Printed
from rocnb.errors import InputError
from rocnb.report.blocks import Block, Figure, Paragraph, Table
from rocnb.report.words import fraction, point, stated
from rocnb.stats.curve import Curve
from rocnb.stats.extrapolation import MUCH_UNDETERMINED, undetermined_area
from rocnb.stats.fit import MODELS, fit
from rocnb.stats.rounding import Rounded
from rocnb.text import listing, number, percent

_AREAS = {"auc": "empirical", "binormal_auc": "binormal", "proper_auc": "proper binormal"}


def parts(printed: Printed) -> Iterator[Part]:
    if not printed.diseased_ratings:
        return
    from rocnb.plots.fits import fitted_roc  # the other checks need not wait for matplotlib

    curve = Curve.from_counts(diseased=printed.diseased_ratings, non_diseased=printed.non_diseased_ratings)
    if len(curve.scores) == 1:
        raise InputError("Every patient has the same rating, so there is no curve.\nCheck what you copied.")
    fits = [fit(curve, model) for model in MODELS]
    found = ratings(curve, fits, level=printed.level)
    area, (rate, sensitivity) = found.get("auc"), curve.last_point
    text = (
        f"The empirical AUC is {stated(area, found.level)}. The last operating point has sensitivity "
        f"{percent(sensitivity)} and specificity {percent(1 - rate)}."
    )
    if (beyond := found.get("extrapolated_share", of="auc")).exists:
        text += f" The extrapolated share of the area, beyond that point, is {percent(beyond.value)}."
    blocks: list[Block] = [Paragraph(text)]
    warnings = [f"There is no {_AREAS[f'{one.model}_auc']} fit: {one.reason}." for one in fits if one.reason]
    if area.value < 0.5:
        warnings.insert(0, "This is worse than chance. Check that the least suspicious rating comes first.")
    elif undetermined_area(curve) > MUCH_UNDETERMINED:
        warnings.append(
            f"The ratings leave {number(undetermined_area(curve), 2)} of the area undetermined, so the AUC "
            "depends on how the curve is continued (Gur et al., 2008)."
        )
    if warnings:
        blocks.append(Paragraph(" ".join(warnings), kind="warning"))
    if printed.auc:
        blocks.append(_which_area(found, printed.auc))
    caption = "The observed points and the fitted curves. Dashes and hatching mark extrapolation."
    blocks += [Figure("check-curve", caption, fitted_roc(*fits)), _areas(found), _points(found)]
    yield Part("The rating table", blocks, found)


def _which_area(found: Results, auc: Rounded) -> Paragraph:
    if matches := [name for measure, name in _AREAS.items() if auc.admits(found.get(measure).value)]:
        return Paragraph(f"The printed AUC of {auc} matches the {listing(matches, word='or')} area.")
    return Paragraph(f"The printed AUC of {auc} matches none of the areas from this table.", kind="warning")


def _areas(found: Results) -> Table:
    rows = [
        [name.capitalize(), point(found.get(area)), percent(found.get("extrapolated_share", of=area).value)]
        for area, name in _AREAS.items()
    ]
    return Table("The area under each curve.", ["Curve", "AUC", "Extrapolated share"], rows)


def _points(found: Results) -> Table:
    rows = [
        [pair[0].setting["cutoff"], *(f"{point(one)} ({fraction(one)})" for one in pair)]
        for pair in zip(found.select("sensitivity"), found.select("specificity"), strict=True)
    ]
    note = "Ratings are numbered from 1, the least suspicious."
    return Table("Operating points.", ["Positive at rating", "Sensitivity", "Specificity"], rows, note=note)
