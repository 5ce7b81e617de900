"""Check a paper from its printed numbers."""

from typing import TYPE_CHECKING, Any

from rocnb.checking.printed import Printed

if TYPE_CHECKING:
    from rocnb.report.findings import Findings


def check(**numbers: Any) -> "Findings":
    """Work out what a paper's numbers imply, and whether they can all be true.

    The keywords are the options of `rocnb check`, in any mix. Give text to keep a printed zero: "86.0".

    >>> check(sensitivity=86, specificity=66, diseased=50, non_diseased=50).results.get("tp").value
    43
    """
    printed = Printed.of(**numbers).checked()

    from rocnb.analysis.results import Results
    from rocnb.checking import areas, benefit, counts, ratings, two_tests
    from rocnb.report.findings import Findings

    modules = counts, two_tests, ratings, areas, benefit
    parts = [part for module in modules for part in module.parts(printed)]
    results = Results(tuple(row for _, _, rows in parts for row in rows), level=printed.level)
    return Findings("check", "Checking a paper", {title: blocks for title, blocks, _ in parts}, results)
