"""What one cell says: its text, and the key by which spellings of one label are the same."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, time
from typing import Any

import numpy as np

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_WHOLE = re.compile(r"[+-]?\d{1,15}([.,]0+|([.,]\d+)?e[+-]\d\d?)")
# Leading zeros, or a mark between a letter and a number. Starting with a character makes the search fast.
PADDING = re.compile(r"[0 _-](?:(?<=0)(?<![\d.,]0)0*|(?<=[^\W\d_][ _-]))(?=\d)")
_DASHES = str.maketrans("−–—‐‑", "-----")

UNSAVED = "#unsaved!"  # stands for a formula that has no saved value
# "None" is a rating and "ND" may be "not detected", so neither is here.
MISSING = frozenset(
    {"", "-", "--", ".", "?", "na", "n/a", "n.a", "<na>", "nan", "null", "missing"}
    | {"not available", "not applicable", "not done", "not recorded"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", UNSAVED}
)
YES = frozenset({"1", "true", "t", "yes", "y", "positive", "pos", "+", "+ve", "present"})
YES |= {"wahr", "vrai", "verdadero", "ja", "oui", "sí", "sì", "si", "sim"}  # as other Excels write them
NO = frozenset({"0", "false", "f", "no", "n", "negative", "neg", "-", "-ve", "absent"})
NO |= {"falsch", "faux", "falso", "nein", "nee", "nej", "non", "não"}
_ILL = {"diseased", "disease", "diseasepresent", "withdisease", "abnormal", "malignant", "cancer"}
_ILL |= {"case", "cases", "sick"}
_WELL = {"nondiseased", "notdiseased", "nodisease", "diseaseabsent", "withoutdisease", "diseasefree"}
_WELL |= {"healthy", "normal", "benign", "nocancer", "noncancer", "control", "controls"}


def text(cell: Any) -> str:
    """A cell as text, without stray spaces or invisible characters."""
    if isinstance(cell, str):
        if cell.isascii() and cell.isprintable() and "  " not in cell:
            return cell.strip()
        return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    if isinstance(cell, float | np.floating):
        return str(cell).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)


def key(label: str) -> str:
    """The same for "Yes", "YES" and "yes.", or "1" and "1.0"; not for "01" and "1", or "1.1" and "1.10"."""
    if label.isascii() and (label.isalnum() or label[:1].isalpha()):
        return label.lower().rstrip(".")
    folded = unicodedata.normalize("NFKC", label).casefold().translate(_DASHES)
    if _WHOLE.fullmatch(folded):
        return text(float(folded.replace(",", ".")))
    return folded.rstrip(".") or folded


def unpadded(identifier: str) -> str:
    """The same for "P007", "P-7" and "P7", but not for "1.01" and "1.1"."""
    return PADDING.sub("", identifier)


def first_spellings(labels: Iterable[str]) -> dict[str, str]:
    """How each label was first written, by its key."""
    first: dict[str, str] = {}
    for label in labels:
        first.setdefault(key(label), label)
    return first


def squash(name: str) -> str:
    """The same for "Patient ID", "patient_id" and "PatientID"."""
    return re.sub(r"(?<=\w)[ _.-]+(?=\w)", "", key(name))


def bare(heading: str) -> str:
    """As `squash`, without the n of "n_diseased" or "TP (n)"."""
    return squash(re.sub(r"^n[ _.]|[ _,]+n$| ?\(n( ?= ?\d+)?\)$", "", key(heading)))


def meaning(label: str) -> str:
    """The side that a label plainly means, "positive" or "negative"; empty if it could mean either."""
    if (
        key(label) in YES
        or bare(label) in _ILL
        or re.fullmatch("po[sz]iti[vf][aeo]?|detected|reactive", key(label))
    ):
        return "positive"
    absent = re.fullmatch("n[eé]gati[vf][aeo]?|(not|non)[ -]?(detected|reactive)", key(label))
    return "negative" if key(label) in NO or bare(label) in _WELL or absent else ""


def dash(labels: Iterable[str]) -> str:
    """What "-" means among these labels: "negative", "either" that or no result, or "" for no result."""
    others = {key(label) for label in labels} - MISSING
    if "+" in others or (others and all(meaning(label) == "positive" for label in others)):
        return "negative"
    return "either" if any(label.startswith(("pos", "+")) for label in others) else ""
