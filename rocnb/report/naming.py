"""The author's own names for things, and how many digits a study of this size deserves."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from rocnb.analysis.baseline import tabulated
from rocnb.errors import InputError, suggestion
from rocnb.options import Settings
from rocnb.report.wording import is_person
from rocnb.study import Counts, Study
from rocnb.styles import STYLES, Voice, voice
from rocnb.text import labelled, quoted

_LARGE = 100  # results in the rarer class, from which a percentage earns a decimal


def voice_of(data: Study | Counts, settings: Settings) -> Voice:
    style, known = STYLES[settings.style], names_in(data)
    grouping = [settings.group, *_group_codes(data, settings)] if settings.group else []
    if isinstance(data, Counts):
        rarer = min((data.tp + data.fn).sum(), (data.fp + data.tn).sum())
    else:
        rarer = np.bincount(data.truth[data.case], minlength=2).min() / len(data.tests)
    decimals = min(2 + int(rarer >= _LARGE), style.most_decimals)
    labels = _by_name("--label", settings.label, [*grouping, *known, *_codes(data)], {})
    units = _by_name("--unit", settings.unit, known, labels)
    units = {labels.get(name, name): unit for name, unit in units.items()}
    if isinstance(data, Study) and data.findings and len(data.findings.names) > 1:
        rarer = data.n_diseased / len(data.findings.names)  # most percentages are of one finding's cases
    people = is_person(settings.noun or "case")
    return Voice(
        style, decimals, decimals, int(rarer >= _LARGE), labels, units, "cluster" if people else "patient"
    )


def names_in(data: Study | Counts) -> list[str]:
    """The user's names that a report may print."""
    if isinstance(data, Counts):
        domains = (one.column for one in data.bias)
        return list(dict.fromkeys([*(data.test or ()), *domains, *(data.group or ()), *data.names]))
    values = (level for covariate in data.covariates.values() for level in covariate.levels)
    columns = (*(data.findings.names if data.findings else ()), *data.covariates, *data.intake.in_conditions)
    return list(
        filter(None, dict.fromkeys([*data.tests, *data.readers, *data.whole.groups, *columns, *values]))
    )


def typed(data: Study | Counts, settings: Settings) -> list[str]:
    """The user's other words that a report may print: options, and worded ratings."""
    options = (settings.disease, settings.noun, settings.call, settings.validation)
    scales = data.scales.values() if isinstance(data, Study) else ()
    ratings = (word for scale in scales for word in scale.words.values())
    return [*filter(None, options), *settings.where, *settings.rule, *settings.order, *ratings]


def _codes(data: Study | Counts) -> list[str]:
    """As "sex:1", since a code may mean something else in another column."""
    if isinstance(data, Counts):
        return []
    names = dict.fromkeys(
        [*data.described, *(name for one in data.models.values() for name in one.predictors)]
    )
    return [f"{name}:{code}" for name in names for code in tabulated(data.whole.covariates[name]).levels]


def _group_codes(data: Study | Counts, settings: Settings) -> dict[str, str]:
    groups = data.whole.groups if isinstance(data, Study) else data.group or ()
    return {f"{settings.group}:{name}": name for name in groups}


def renamed(data: Study | Counts, settings: Settings, labels: Mapping[str, str]) -> dict[str, str]:
    """The labels of the names in the results. A group may be labelled as a value of its column."""
    groups = {code.casefold(): name for code, name in _group_codes(data, settings).items()}
    by_code = {groups[code.casefold()]: label for code, label in labels.items() if code.casefold() in groups}
    others = (*data.tests, *data.readers) if isinstance(data, Study) else (*data.names, *(data.test or ()))
    own = {name: labels[name] for name in names_in(data) if name in labels}
    return own | {name: label for name, label in by_code.items() if name not in others}


def category(study: Study, name: str, level: str) -> str:
    """A label for the bare value applies too, unless it was meant for a test of that name."""
    return voice().labels.get(f"{name}:{level}", level if labelled(level) in study.tests else labelled(level))


def column(name: str) -> str:
    """A column as a sentence can name it: by its label, or else without underscores."""
    return voice().labels.get(name, name.replace("_", " "))


def condition(typed: str) -> str:
    """A condition with its columns and values named in that way, and with true signs."""
    labels = {name.casefold(): label for name, label in voice().labels.items()}
    known = "".join(rf"(?<![\w.]){re.escape(name)}(?![\w.])|" for name in sorted(labels, key=len)[::-1])
    signs = {">=": "≥", "<=": "≤", "!=": "≠", "<>": "≠", "==": "=", "_": " "}
    pattern = re.compile(known + "|".join(signs), re.IGNORECASE)
    return pattern.sub(lambda found: (signs | labels)[found[0].casefold()], typed)


def masked(text: str, readers: Sequence[str]) -> str:
    """With renamed readers under their new names, since an author renames them to keep them anonymous."""
    new = {
        name.casefold(): label
        for name, label in voice().labels.items()
        if label in readers and not name.isdecimal()
    }
    if not new:
        return text
    names = "|".join(map(re.escape, sorted(new, key=len, reverse=True)))
    whole = re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_])", re.IGNORECASE)

    def rename(quote: re.Match[str]) -> str:
        return whole.sub(lambda one: new.get(one[0].casefold(), one[0]), quote[0])

    # The user's words are always in quotation marks, and "A" may be a reader as well as an article.
    return re.sub('"[^"]*"|“[^”]*”', rename, text)


def relabelled(data: Study | Counts, labels: Mapping[str, str]) -> Study | Counts:
    """The data under their printed names, so that every sentence, table and figure has them."""

    def each(names: Sequence[str], taken: Sequence[str] = ()) -> tuple[str, ...]:
        """Where a reader and a test are both "1", say, a label is meant for the test."""
        printed = tuple(name if name in taken else labels.get(name, name) for name in names)
        if len(set(printed)) < len(set(names)):
            alike = (name for name, own in zip(names, printed, strict=True) if printed.count(own) > 1)
            raise InputError(f"--label gives {quoted(dict.fromkeys(alike))} one name.\nGive each its own.")
        return printed

    def keyed(values: Mapping) -> dict:
        return {labels.get(name, name): value for name, value in values.items()}

    if not labels:
        return data
    if isinstance(data, Counts):
        group, test = (own and each(own) for own in (data.group, data.test))
        reference = labels.get(data.reference, data.reference)
        return replace(data, names=each(data.names), group=group, test=test, reference=reference)
    # Groups with one label are merged, as stages often are.
    first = {labels.get(name, name): name for name in reversed(data.groups)}
    groups = [first[labels.get(name, name)] for name in data.groups]
    merged = tuple(dict.fromkeys(groups))
    return replace(
        data,
        tests=each(data.tests),
        readers=each(
            data.readers, [name for name in (*data.tests, *data.groups) if name not in data.algorithms]
        ),
        groups=each(merged, data.tests),
        group=None if data.group is None else np.array(list(map(merged.index, groups)))[data.group],
        algorithms=each(data.algorithms),
        scales=keyed(data.scales),
        findings=data.findings
        and replace(
            data.findings,
            names=each(data.findings.names),
            scales=keyed({name: keyed(own) for name, own in data.findings.scales.items()}),
        ),
        rules=keyed(data.rules),
        models=keyed(data.models),
        split=data.split and replace(data.split, whole=cast(Study, relabelled(data.whole, labels))),
        intake=replace(data.intake, blank_scores=keyed(data.intake.blank_scores)),
    )


def _by_name(
    option: str, typed: Sequence[str], known: list[str], labels: Mapping[str, str]
) -> dict[str, str]:
    """A name may be typed in any letter case, or by its label."""
    names = {label.casefold(): name for name, label in labels.items()} | {
        name.casefold(): name for name in known
    }
    found = {}
    for item in typed:
        # The name itself may hold an "=", so every place to divide the item is tried.
        splits = [(item[:i].strip(), item[i + 1 :].strip()) for i, sign in enumerate(item) if sign == "="]
        name, text = next((split for split in splits if split[0].casefold() in names), splits[0])
        if name.casefold() not in names:
            raise InputError(
                f'{option} names "{name}", which is not in this report.{suggestion(name, known)}\n'
                f"Use {quoted(known, word='or')}. Another column and its values can be named once it "
                "is in --describe."
            )
        found[name if name in known else names[name.casefold()]] = text
    return found
