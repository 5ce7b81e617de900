"""The binormal or proper binormal AUC of each test and reader, and the differences between tests."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from rocnb import progress
from rocnb.analysis.accuracy import area_rows
from rocnb.analysis.comparisons import contrasts
from rocnb.analysis.panel import panel, require_cases, shortage
from rocnb.analysis.readers import ReaderResults, analyse
from rocnb.analysis.results import Results, Row, row
from rocnb.analysis.samples import Sample
from rocnb.stats.categories import MOST_CATEGORIES
from rocnb.stats.curve import Curve
from rocnb.stats.estimate import Estimate
from rocnb.stats.extrapolation import MUCH_UNDETERMINED, undetermined_area
from rocnb.stats.fit import Fit
from rocnb.stats.fitted_auc import Fitter
from rocnb.stats.notes import Note
from rocnb.study import Study
from rocnb.text import Name, readers_named

Cell = tuple[str, str]  # test and reader

INFLUENCE = Note(
    "the influence function stood in for a degenerate refit",
    detail="Where leaving out a case made a fit degenerate, the influence function was used instead.",
)
_FITTED = {
    "binormal": Note(methods="Binormal curves were fitted by maximum likelihood (Dorfman and Alf, 1969)."),
    "proper": Note(methods="Proper binormal curves were fitted by maximum likelihood (Metz and Pan, 1999)."),
}
_BOTH_MODELS = Note(
    detail="A difference between largely extrapolated proper curves was claimed only if the binormal "
    "model showed it too."
)
_GROUPED = Note(
    detail=f"For fitting, scores were grouped by runs of one truth state into at most {MOST_CATEGORIES} "
    "categories (Metz et al., 1998)."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FittedAreas(Results):
    """In `fits` and `approximated`, the sole reader of a one-reader study is named ""."""

    measure: str
    fits: Mapping[Cell, Fit]
    approximated: tuple[Cell, ...]  # where the influence function stood in for a degenerate refit
    left_out: tuple[str, ...] = ()  # readers who are in no average, having no fit under some test
    averaged: ReaderResults | None = None  # the analysis of the other readers, if two or more remain


@progress.shown("Fitting curves")
def compare_fitted(
    study: Study, model: str = "binormal", *, level: float = 0.95, fixed: str | None = None
) -> FittedAreas:
    """AUCs under the "binormal" or the "proper" binormal model, for the study as a whole.

    A curve that cannot be fitted has a row with the reason. Its reader leaves the averages under every test.
    """
    study = panel(study, level=level, fixed=fixed).ungrouped
    several, fitter = len(study.readers) > 1, Fitter(model)
    if several:
        require_cases(study)
    curves = {
        (test, reader if several else ""): Curve.from_scores(reads.truth, reads.score)
        for test, reader, reads in study.cells()
    }
    solved = dict(zip(curves, fitter.solve(list(curves.values())), strict=True))
    found = FittedAreas(
        (),
        level=level,
        measure=f"{model}_auc",
        fits={cell: one.fit for cell, one in solved.items()},
        approximated=tuple(cell for cell, one in solved.items() if one.own.approximated),
    )
    found = _across_readers(study, fitter, found, fixed) if several else _one_reader(study, fitter, found)
    # A mostly extrapolated curve takes its shape from a few false positives, and its jackknife is too calm.
    # So is that of a proper curve which has been pushed against the chance line.
    loose = {cell for cell, curve in curves.items() if undetermined_area(curve) > MUCH_UNDETERMINED}
    loose |= {
        cell for cell, fit in found.fits.items() if model == "proper" and fit.exists and fit.auc < 0.501
    }
    grouped = any(len(curve.scores) > MOST_CATEGORIES for curve in curves.values())

    binormal = cache(lambda: compare_fitted(study, level=level, fixed=fixed))

    def judged(one: Row) -> Row:
        one = one.noting(_FITTED[model], _GROUPED if grouped else "") if one.exists else one
        resting = [
            curve
            for (test, reader), curve in curves.items()
            if (test, reader) in loose and test in one.sides and one.reader in ("", reader)
        ]
        if not resting or not one.reliable or not one.low < one.high or (several and not one.reader):
            return one
        df = max(min(float(curve.fp[-2]) for curve in resting), 1)
        one = one.doubted_on(df, level)
        if model == "proper" and one.is_difference and one.shown(level):
            # Beyond the data, the proper model supplies the shape, and its variance takes no account of that.
            other = binormal().find("binormal_auc", one.test, reader=one.reader) or Estimate.missing("no fit")
            return one.checked("by the binormal model", other.cautious, _BOTH_MODELS)
        return one

    return replace(found, rows=tuple(map(judged, found)))


def _one_reader(study: Study, fitter: Fitter, found: FittedAreas) -> FittedAreas:
    rows: dict[tuple[object, ...], Row] = {}
    for one in area_rows(study, found.measure, fitter.area, found.level):
        cells = [(test, "") for test in one.sides]
        if one.exists:
            one = one.noting(INFLUENCE) if any(cell in found.approximated for cell in cells) else one
        elif failed := [cell for cell in cells if not found.fits[cell].exists]:
            whose = f" for {failed[0][0]}" if len(cells) > 1 else ""
            one = _emptied(one, f"no fit{whose}: {found.fits[failed[0]].reason}")
        elif one.setting:
            one = _emptied(one, "no fit: the complete pairs are too few, or degenerate")
        rows.setdefault((one.quantity, one.method), one)
    return replace(found, rows=tuple(rows.values()))


def _emptied(one: Row, reason: str) -> Row:
    return row(one.measure, Estimate.missing(reason), n=one.n, test=one.test, **one.setting)


def _across_readers(study: Study, fitter: Fitter, found: FittedAreas, fixed: str | None) -> FittedAreas:
    def own_interval(sample: Sample) -> Estimate:
        area = fitter.area(sample.truth, sample.score, sample.cluster)
        reason = fitter.solve([area.curve])[0].fit.reason
        interval = area.conventional if study.conventional else area.default
        return Estimate.missing(f"no fit: {reason}") if reason else interval(found.level)

    # A test that no reader's curve fits, such as a yes/no test, must not take every reader with it.
    tests = tuple(dict.fromkeys(test for (test, _), one in found.fits.items() if one.exists))
    failed = {reader for (test, reader), one in found.fits.items() if test in tests and not one.exists}
    left_out = tuple(reader for reader in study.readers if reader in failed)
    kept = tuple(reader for reader in study.readers if reader not in failed)
    averaged, rows = None, []
    if tests and len(kept) > 1:
        rest = study.only(tests=tests, readers=kept)
        if len(rest.readers) > 1 and not shortage(rest):
            averaged = analyse(
                rest, found.measure, fitter, level=found.level, fixed=fixed, own_interval=own_interval
            )
            remarks: list[Note | str] = [f"without {readers_named(left_out)} (no fit)"] if left_out else []
            if any(reader in kept for _, reader in found.approximated):
                remarks.append(INFLUENCE)
            rows = [one if one.reader else one.noting(*remarks) for one in averaged]

    done = {(one.test, one.reader) for one in rows}
    too_few = Estimate.missing("fewer than two readers have a fitted curve under each test")
    names: list[Name] = [*study.tests, *contrasts(study.tests)]
    for name in names:
        if (name, "") not in done:
            rows.append(row(found.measure, too_few, n=len(study.truth), test=name))
    for test, reader in found.fits:
        if (test, reader) not in done:
            sample = Sample.of(study, test, reader)
            rows.append(row(found.measure, own_interval(sample), n=len(sample), test=test, reader=reader))
    return replace(found, rows=tuple(rows), left_out=left_out, averaged=averaged)
