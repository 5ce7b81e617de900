"""Which labels of the reference standard mean disease."""

from typing import NamedTuple

import numpy as np

from rocnb.errors import InputError, suggestion
from rocnb.reading.cells import MISSING, NO, YES, dash, key, meaning, text
from rocnb.reading.column import Column, Flags
from rocnb.reading.layout import Layout
from rocnb.reading.numbers import is_number
from rocnb.reading.options import SIDES, Options, typed
from rocnb.text import count, listing, quoted

MOST_LABELS = 20
BOTH = {"positive", "negative"}
Sides = dict[str, str]  # label -> "positive", "negative" or "exclude"


class Truth(NamedTuple):
    diseased: Flags  # per row
    known: Flags  # per row: neither missing nor excluded
    sides: Sides  # of the labels that were not excluded
    left_out: dict[str, int]
    guessed: bool  # which label means disease has been asked, and the answer is not yet known


def read_truth(layout: Layout) -> Truth:
    """Sort the rows into diseased, non-diseased and left out."""
    column = layout.columns["truth"]
    labels = column.labels
    sizes = dict(zip(labels.names, np.bincount(labels.codes[~column.blank]).tolist(), strict=True))
    sides, unclear = _sides(column, sizes, layout)
    guessed = bool(unclear) and not set(sides.values()) >= BOTH
    if unclear:
        layout.ask(_unclear(column, unclear, sizes, some_known=bool(BOTH & set(sides.values()))))
        if len(sizes) > MOST_LABELS:
            layout.questions.settle()
        vacant = [side for side in SIDES[:2] if side not in sides.values()]
        sides |= dict(
            zip(unclear, vacant + ["negative" if guessed else "exclude"] * len(unclear), strict=False)
        )
    positive, negative, excluded = ([name for name in sizes if sides.get(name) == side] for side in SIDES)
    layout.notes += column.spelling_notes()
    for names, meant in ((positive, "diseased"), (negative, "non-diseased")):
        if len(names) > 1:
            found = listing(f'"{name}" in {count(sizes[name], "row")}' for name in names)
            layout.notes.append(f"The reference standard was {found}, which counted as {meant} cases.")
    told = labels.among(sides)
    if told[0] and told.sum() <= 4 and len(told) > 10 * told.sum():
        layout.ask(
            f'Column "{column.name}" is filled in only {count(told.sum(), "row")} of {len(told):,}.\n'
            "If each entry holds for the rows below it too, fill it down."
        )
    left_out = {"no reference-standard result": int((~told).sum())}
    left_out |= {f'reference standard "{name}"': int(labels.among([name]).sum()) for name in excluded}
    used = {name: sides[name] for name in positive + negative}
    return Truth(labels.among(positive), labels.among(used), used, left_out, guessed)


def _sides(column: Column, sizes: dict[str, int], layout: Layout) -> tuple[Sides, list[str]]:
    """The side of each label, as stated or else as plainly implied; and the labels that are neither."""
    coded = {text(code): label for code, label in column.value_labels.items()}  # SPSS's codes
    sides = _stated(column, coded, layout.options)
    codes = layout.missing.truth_codes(column)
    missing = (
        MISSING - ({"-"} if dash(sizes) else set()) | codes | {key(coded.get(code, code)) for code in codes}
    )
    rest = [name for name in sizes if name not in sides and key(name) not in missing]
    if not rest and not sides:
        raise InputError(
            f'Column "{column.name}" is empty.\nName the column of the reference standard with --truth.'
        )
    stated = {name: side for name, side in sides.items() if side != "exclude"}
    plain = _meanings([*rest, *stated], coded)
    if dash(sizes) == "either":
        plain |= {name: "" for name in rest if key(name) == "-"}
    sides |= _implied(rest, stated, plain)
    return sides, [name for name in rest if name not in sides]


def _stated(column: Column, coded: dict[str, str], options: Options) -> Sides:
    names, sides = column.labels.names, Sides()
    for side, label in options.given(SIDES):
        found = _match(label, names) or _match(coded.get(key(label), label), names)
        # The one class of a column of zeros is refused later, in plainer words than "no such label".
        if not found and not (len(names) == 1 and meaning(label) and side != "exclude"):
            held = f"It holds {quoted(names)}." if names else "It is empty."
            near = suggestion(label, names)
            raise InputError(f'Column "{column.name}" has no label "{label}" for --{side}.{near}\n{held}')
        for name in found:
            if sides.setdefault(name, side) != side:
                raise InputError(f'"{name}" is given to both --{sides[name]} and --{side}.\nKeep one.')
    return sides


def _match(label: str, names: list[str]) -> list[str]:
    """The labels that the user means. YAML and papermill turn Yes into True, and 01 into 1."""
    mangled = {"true": YES, "false": NO, "1": {"true"}, "0": {"false"}}.get(key(label), ())
    return (
        [name for name in names if key(name) == key(label)]
        or [name for name in names if key(name) in mangled]
        or [name for name in names if name.isdecimal() and name.lstrip("0") == label.lstrip("0")]
    )


def _meanings(labels: list[str], coded: dict[str, str]) -> Sides:
    """What each label plainly means, if anything: by its words, or else by SPSS's codes of 0 and 1."""
    plain = {label: meaning(label) for label in labels}
    if any(is_number(label) and key(label) not in ("0", "1") for label in labels):
        plain |= {label: "" for label in labels if key(label) == "1"}  # 1 beside 2 may mean either
    by_code = {label: meaning(code) for code, label in coded.items() if label in plain}
    if set(by_code.values()) == BOTH and all(plain[label] in ("", side) for label, side in by_code.items()):
        return plain | by_code
    return plain


def _implied(rest: list[str], stated: Sides, plain: Sides) -> Sides:
    """The sides of the labels that no option names, where they are beyond doubt."""
    sure = {name: plain[name] for name in rest if plain[name]}
    if not stated:
        return sure if set(sure.values()) == BOTH or len(sure) == len(rest) else {}
    if any(plain[name] not in ("", side) for name, side in stated.items()):
        sure = {}  # the options go against the words, so the other words prove nothing
    if diseases := {key(name) for name, side in stated.items() if side == "positive"}:
        # Beside a stated disease, another is not taken for it; "Y" beside "Yes" is.
        for name in rest:
            if plain[name] == "positive" and not {key(name), *diseases} <= YES:
                sure.pop(name, None)
    vacant = BOTH - set(stated.values())
    if len(rest) == 1 and vacant and not (sure and key(rest[0]) in YES | NO):
        return {rest[0]: vacant.pop()}
    return sure


def _unclear(column: Column, unclear: list[str], sizes: dict[str, int], *, some_known: bool) -> str:
    def first(label: str) -> str:
        return column.where(column.labels.among([label]))

    head = f'Column "{column.name}" holds'
    if len(sizes) > MOST_LABELS:
        return (
            f"{head} {len(sizes):,} different values, such as {quoted(unclear[:3])}.\n"
            "--truth should name the column that says whether each case has the disease."
        )
    if some_known:
        found = listing(f'"{name}" ({count(sizes[name], "row")})' for name in unclear)
        label = typed(unclear[0])
        return (
            f"{head} {found}, which could count as diseased, as non-diseased or as neither. "
            f"The first is in {first(unclear[0])}.\n"
            f"Say how to treat each label: --positive {label}, --negative {label} or --exclude {label}"
        )
    which = "either" if len(unclear) == 2 else "any"
    choices = listing((f"--positive {typed(name)}" for name in unclear[:4]), word="or")
    message = f"{head} {quoted(unclear, most=20)}, and {which} could mean disease."
    message += f"\nSay which one does: {choices}"
    if len(unclear) > 2:
        rarest = min(unclear, key=lambda name: sizes[name])
        message += "\nName the others with --negative, or leave them out with --exclude."
        message += f'\nThe rarest is "{rarest}", first in {first(rarest)}.'
    return message
