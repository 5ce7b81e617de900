"""One reader against the other, where a study has just two."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocnb.analysis.compare import compare, compare_rates
from rocnb.analysis.comparisons import with_holm
from rocnb.analysis.panel import calls, has_calls
from rocnb.analysis.results import Results, Row
from rocnb.study import Scale, Study


def between_readers(study: Study, *, level: float = 0.95) -> Results:
    """The second reader minus the first, under each test that both used: in AUC, sensitivity and specificity.

    The two are compared just as two tests are, on the cases that both read.
    """
    rows = []
    for test in study.tests:
        own = study.only(tests=(test,)).ungrouped
        for one in _rows(own, level) if len(own.readers) == 2 else ():
            if one.is_difference or one.on_complete_pairs:
                setting = {name: value for name, value in one.setting.items() if name != "cutoff"}
                rows.append(one.but(test=test, reader=one.test, setting=setting))
    return Results(tuple(with_holm(rows)), level=level)


def _rows(study: Study, level: float) -> Iterator[Row]:
    if study.has_curve:
        yield from compare(_as_tests(study, Scale()), level=level)
    if has_calls(study) and len((called := calls(study)).readers) == 2:
        yield from compare_rates(_as_tests(called, Scale(threshold=1)), level=level)


def _as_tests(study: Study, scale: Scale) -> Study:
    """A one-test study, with each reader as a test."""
    return replace(
        study,
        test=study.reader,
        tests=study.readers,
        reader=np.zeros_like(study.reader),
        readers=("",),
        scales=dict.fromkeys(study.readers, scale),
        calls=None,
    )
