"""What a table's headings make plain. The form shows each guess, for the user to confirm."""

import re

import numpy as np

from rocnb.reading import hints
from rocnb.reading.column import Column
from rocnb.reading.layout import NAMES, Layout
from rocnb.reading.reader_columns import named_readers

_TRUTH = re.compile(r"diagnos|outcome|histolog|patholog|disease|status|truth|cancer|biopsy|standard", re.I)


def guess(layout: Layout) -> dict[str, str | list[str]]:
    """Only for roles that no heading has claimed, and only where one column fits."""
    found: dict[str, str | list[str]] = {}
    truths = [one for one in layout.free if _TRUTH.search(one.name) and 2 <= len(one.labels.names) <= 3]
    if "truth" not in layout.columns:
        if len(truths) != 1:
            return {}
        found["truth"] = truths[0].name
    layout.find_score(NAMES["score"])
    scores = [one for one in layout.free if one.name != found.get("truth") and _could_be_results(one)]
    if not layout.results and not layout.table.tiers:
        if "reader" not in layout.columns and (named := named_readers([one.name for one in scores])):
            found["wide"] = named[0].pattern
        elif len(scores) == 1:
            found["score"] = [scores[0].name]
    return found


def _could_be_results(column: Column) -> bool:
    named = (hints.names_identifier, hints.names_measurement, hints.names_place, hints.names_count)
    return (
        column.varies and np.isfinite(column.numbers).mean() > 0.5 and not any(f(column.name) for f in named)
    )
