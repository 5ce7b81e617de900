"""What a heading or a label suggests. A hint shifts the benefit of the doubt; behaviour decides."""

import re

from rocnb.reading.cells import key, squash

_NUMBER = "(id|no|nr|num|number| ?#)"
_PATIENT = re.compile(rf"id|mrn|(case|patient|pat|pt|subject|participant|record){_NUMBER}?")
_MEASURED = re.compile(
    r"\b(age|sex|gender|male|female|bmi|weight|height|race|ethnicity|smoker|smoking|side|size|density|stage"
    r"|year|month|day|date|dob|post ?code|zip)s?\b"
)
_PLACE = re.compile(r"\b(site|centre|center|hospital|clinic|ward|scanner|batch|plate)\b")
_COUNT = re.compile(r"counts?|freq(uency)?|n|(n|no|num|number)(of)?(cases|patients|subjects)|cases|patients")
_TOTAL = "sum|means?|averages?|avg|medians?|overall|all|pooled|summary|gesamt|summe|totale"
_STATISTIC = "sd|se|sem|std|stdev|min|max|minimum|maximum|range|iqr|n|count|auc"
_SUMMARY = re.compile(rf"\b((sub)?totals?|combined|{_TOTAL}|{_STATISTIC})\b")
TOTAL = re.compile(
    rf"(grand |sub-?)?totals?\b.*|all (readers|studies|cases|patients|ratings)|({_TOTAL})( ?[(:].*)?"
)
STATISTIC = re.compile(rf"({_STATISTIC})( ?[(:=].*)?")
READER = re.compile(r"(r|rad|obs)[ _.-]?\d+|(reader|radiologist|observer|rater|dr(\b|[_\d])).*")
CONDITION = re.compile(
    r"(.*[ _+])?(ct|mri?|us|ultrasound|pet|x-?ray|cxr|dbt|cad|ai|(un)?(aided|assisted)|with(out)?|before"
    r"|after|pre|post|old|new|standard|test|modality)([ _\d].*)?"
)


def _words(label: str) -> str:
    return key(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label))


def names_patient(heading: str) -> bool:
    """ "id", "MRN", "Patient no"."""
    return bool(_PATIENT.fullmatch(squash(heading)))


def names_identifier(heading: str) -> bool:
    """Of a patient or of anything else: "study_id", "accession number"."""
    return names_patient(heading) or bool(re.search(rf"\w\W+{_NUMBER}$", _words(heading)))


def names_measurement(heading: str) -> bool:
    return bool(_MEASURED.search(_words(heading)))


def names_place(heading: str) -> bool:
    return bool(_PLACE.search(_words(heading)))


def names_count(heading: str) -> bool:
    return bool(_COUNT.fullmatch(squash(heading.strip("_"))))


def names_summary(label: str) -> bool:
    """ "Mean diseased", "Adults combined"; but also "total PSA" and a patient called Max."""
    return bool(_SUMMARY.search(_words(label)))
