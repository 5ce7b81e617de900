"""Refusals of a study that was read without fault, but cannot be what its author meant."""

import numpy as np
from scipy import special

from rocnb.errors import InputError
from rocnb.reading.options import each_typed, typed
from rocnb.reading.questions import Questions
from rocnb.stats.auc import auc
from rocnb.stats.estimate import Estimate
from rocnb.stats.metrics import empirical_auc
from rocnb.stats.obuchowski_rockette import Performance, Shifts
from rocnb.study import Reads, Study
from rocnb.text import count, number, quoted


def refuse_one_class(study: Study) -> None:
    """The study, and each reader under each test, needs cases of both kinds."""
    need = "An ROC curve needs both diseased and non-diseased cases."
    if not study.n_diseased or not study.n_non_diseased:
        raise InputError(
            f'Column "{study.intake.truth_column}" has {study.n_diseased:,} diseased and '
            f"{study.n_non_diseased:,} non-diseased cases with a result. {need}\n"
            "Add the missing cases, or check --truth, --positive and --exclude."
        )
    lines = []
    for test, reader, reads in study.cells():
        if reads.truth.all() or not reads.truth.any():
            who = f'reader "{reader}", test "{test}"' if reader else f'test "{test}"'
            n = int(reads.truth.sum())
            lines.append(f"  {who}: {n:,} diseased and {len(reads.truth) - n:,} non-diseased")
    if lines:
        if len(lines) > 10:
            lines[10:] = [f"  and {count(len(lines) - 10, 'other')}"]
        remedy = "Check the spelling of these names. Then add the missing results, or remove these rows."
        raise InputError("\n".join([f"{need} These have only one kind:", *lines, remedy]))


def ask_about_direction(study: Study, questions: Questions, *, guessed: bool) -> None:
    """Ask where no direction was declared and the whole AUC interval lies under 0.5. Never flip a score.

    If the label for disease was `guessed`, say which answer to that question would call for --lower too.
    """
    pools = {pool: each for pool, each in study.pools().items() if not study.scale(*pool).declared}
    areas = {pool: area for pool, each in pools.items() if (area := _area(study, list(each.values())))}
    under = {
        algorithm or test: (test, algorithm) for (test, algorithm), area in areas.items() if area.high < 0.5
    }
    intake = study.intake
    if guessed:
        over = dict.fromkeys(algorithm or test for (test, algorithm), area in areas.items() if area.low > 0.5)
        sides = ((intake.positive, under), (intake.negative, over)) if len(intake.negative) == 1 else ()
        lines = [
            f"If {quoted(label)} means disease, lower results of {quoted(names)} go with it: add "
            f"{each_typed('lower', names)}"
            for label, names in sides
            if names
        ]
        questions.add("\n".join(lines), to=f'Column "{intake.truth_column}" holds')
        return
    lines = []
    for name, pool in under.items():
        area, end = areas[pool], "higher" if study.scale(*pool).lower else "lower"
        what = "readers’ average AUC" if len(pools[pool]) > 1 else "AUC"
        lines.append(
            f'For "{name}", {end} results go with disease: the {what} is {number(area.value)} '
            f"(95% CI {number(max(area.low, 0))} to {number(area.high)})."
        )
    if lines:
        questions.ask(
            "\n".join(lines)
            + f"\nIf lower results mean disease, add {each_typed('lower', under)}; if higher ones do, "
            f"{each_typed('higher', under)}\nOr check the truth: {quoted(intake.positive)} in column "
            f'"{intake.truth_column}" was taken to mean disease (--positive).'
        )
    for (test, algorithm), area in areas.items():
        if area.high >= 0.5 and not algorithm and (odd := _backwards(pools[test, ""])):
            questions.ask(
                f'Unlike the other readers, {quoted(odd)} gave lower results for "{test}" to the diseased.\n'
                "If they used the scale backwards, correct it in the file; if not, use --higher "
                f"{typed(test)}"
            )


def _backwards(pool: dict[str, Reads]) -> list[str]:
    """The readers whose AUC is further under 0.5 than guessing would put one reader in a thousand studies."""
    found = []
    for reader, reads in pool.items() if len(pool) > 1 else ():
        m, n = int(reads.truth.sum()), int((~reads.truth).sum())
        if min(m, n) > 1 and reads.score[reads.truth].mean() < reads.score[~reads.truth].mean():
            z = (empirical_auc(reads.truth, reads.score)[0] - 0.5) / np.sqrt((m + n + 1) / (12 * m * n))
            if special.ndtr(z) < 1e-3 / len(pool):
                found.append(reader)
    return found


def _area(study: Study, pool: list[Reads]) -> Estimate | None:
    """The AUC, or the readers' average. None where too few cases give no interval."""
    if any(min(reads.truth.sum(), (~reads.truth).sum()) < 2 for reads in pool):
        return None
    if len(pool) == 1:
        cluster = None if study.cluster is None else study.cluster[pool[0].case]
        return auc(pool[0].truth, pool[0].score, cluster=cluster)
    values, cells = np.empty((1, len(pool))), {}
    for i, reads in enumerate(pool):
        values[0, i], without = empirical_auc(reads.truth, reads.score)
        units = reads.case if study.cluster is None else study.cluster[reads.case]
        cells[0, i] = Shifts(units, (without - without.mean()) * np.sqrt(1 - 1 / len(without)), 0.0)
    return Performance.from_jackknife(values, cells).estimate([1])
