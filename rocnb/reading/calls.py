"""--call: the yes or no that a reader gave beside each rating."""

import re

import numpy as np

from rocnb.errors import InputError
from rocnb.indexing import Codes
from rocnb.reading.cells import meaning
from rocnb.reading.column import Column, Flags
from rocnb.reading.conditions import FALSE, TRUE, UNDETERMINED, Condition
from rocnb.reading.layout import Layout, Results
from rocnb.reading.numbers import is_number
from rocnb.reading.options import FIELD, typed
from rocnb.reading.scales import Declared
from rocnb.study import Calls, Study
from rocnb.text import count, percent, quoted, were

_COMPARED = re.compile(r"([^<>=!≤≥≠]+)[<>=!≤≥≠]")  # what stands before a sign, and so ends with a heading
_MOST_NAMED = 8


def holds_calls(layout: Layout, column: Column) -> bool:
    """Whether --call names this column, for some reader and test."""
    for before in _COMPARED.findall(layout.options.call):
        heading = re.split(r"\b(?:and|or)\s", before, flags=re.IGNORECASE)[-1].strip(" (\"'“”‘’")
        pattern = ".+".join(map(re.escape, FIELD.split(heading)[::2]))
        if re.fullmatch(pattern, column.name, re.IGNORECASE):
            return True
    return False


def read_calls(layout: Layout, rows: Codes, scored: Flags, human: Flags, declared: Declared) -> Calls | None:
    """The call of each entry that is `scored`. An algorithm has none, but may have a cut-off."""
    if not (rule := layout.options.call):
        return None
    if set(declared.cutoffs) - set(declared.algorithms):
        raise InputError(
            "--call and --threshold both say which of the readers' results are positive.\n"
            "Keep --call for the decision that they made, or --threshold for a cut-off on their ratings."
        )
    theirs = [each for each in layout.results if each.reader not in declared.algorithms]
    own = {each: _filled(rule, each) for each in theirs}
    if len(set(own.values())) < len(theirs):
        fields = [
            f"{{{field}}}" for field in ("reader", "test") if len({getattr(e, field) for e in theirs}) > 1
        ]
        raise InputError(
            f'--call "{rule}" gives one call for each row, but a row holds {len(theirs):,} ratings.\n'
            f'Describe each rating\'s own column of calls, such as: --call "{"_".join(fields)}_recall = 1"'
        )
    conditions = {each: Condition(text, layout.table, layout.missing, "--call") for each, text in own.items()}
    none = np.full(len(rows), UNDETERMINED)
    holds = np.concatenate([conditions[e].holds[rows] if e in own else none for e in layout.results])
    holds[~human] = UNDETERMINED
    for condition in conditions.values():
        layout.check(condition.columns)
        _refuse_unfit(layout, condition)
    yes, no, neither = (int((scored & human & (holds == side)).sum()) for side in (TRUE, FALSE, UNDETERMINED))
    if not yes or not no:
        raise InputError(
            f'{"Every" if yes else "No"} read with a call meets the condition "{rule}".\n'
            "Check --call. If an empty cell means a negative call, write that in it."
        )
    shown = rule.replace('"', "")
    layout.notes.append(f'A read was positive if it met "{shown}", as {yes:,} of {yes + no:,} did.')
    if neither:
        layout.notes.append(
            f"{count(neither, 'read')} with a rating but no call counted only towards the AUC."
        )
    if n := int((~scored & (holds != UNDETERMINED)).sum()):
        layout.notes.append(f"{count(n, 'read')} with a call but no rating {were(n)} left out.")
    return Calls(np.where(holds == UNDETERMINED, np.nan, holds)[scored], shown)


def _filled(rule: str, results: Results) -> str:
    """The condition for one column of ratings."""

    def name(field: re.Match[str]) -> str:
        if not (found := getattr(results, field[1].lower())):
            raise InputError(
                f"--call holds {field[0]}, but the headings of the ratings name no {field[1].lower()}.\n"
                'Name the column of calls as it is written, such as: --call "recall = 1"'
            )
        return str(found)

    return FIELD.sub(name, rule)


def _refuse_unfit(layout: Layout, condition: Condition) -> None:
    """A condition on the truth or the case is no decision, and a "Y" must not count against a "Yes"."""
    for role in ("truth", "case", "cluster"):
        if (other := layout.columns.get(role)) in condition.columns:
            raise InputError(
                f'Column "{other.name}" is given to both --{role} and --call.\n'
                "--call should name the column that holds the reader's own decision."
            )
    if len(set(condition.columns)) > 1 or len((column := condition.columns[0]).labels.names) > _MOST_NAMED:
        return
    yes, no = (
        [name for name in column[condition.holds == side].labels.names if not is_number(name)]
        for side in (TRUE, FALSE)
    )
    if "positive" in map(meaning, yes) and (lost := [name for name in no if meaning(name) == "positive"]):
        both = " or ".join(f"{column.name} = {name}" for name in yes + lost)
        raise InputError(
            f'In column "{column.name}", --call takes {quoted(yes)} as positive, but {quoted(lost)} as '
            "negative.\n"
            f"If they mean the same, use --call {typed(both)}; if not, reword them in the file."
        )


def refuse_backward_calls(study: Study) -> None:
    """Positive calls that go with lower ratings, and with health, were coded the other way round."""
    if not study.calls:
        return
    positive, truth = study.calls.positive, study.truth[study.case]
    yes, no = positive == 1, positive == 0
    if truth[yes].mean() < truth[no].mean() and np.median(study.score[yes]) < np.median(study.score[no]):
        raise InputError(
            f'The reads that meet "{study.calls.rule}" have lower ratings than the rest, and less disease: '
            f"{percent(truth[yes].mean(), 0)} against {percent(truth[no].mean(), 0)}.\n"
            "--call should describe a positive call. Check which code means one."
        )
