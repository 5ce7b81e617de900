"""Putting finished text into the study's own words, and the journal's typography.

Sections write "cases", "diseased", "non-diseased" and "the disease". One pass then turns these into, say,
"patients with pancreatic cancer", in sentences, tables and figures alike. The user's names are left alone.
"""

import re
from collections.abc import Callable, Iterable

_IRREGULAR = {"woman": "women", "man": "men", "child": "children", "person": "people", "foot": "feet"}
_PEOPLE = ("patient", "participant", "person", "woman", "man", "child", "infant", "adult")
_NUMBER = r"\d[\d,]*(?: to \d[\d,]*)?"
_ALTERED = re.compile(r"case|diseas|\d\.\d", re.IGNORECASE)


def forms(noun: str) -> tuple[str, str]:
    """The singular and the plural, from either; or from both, as "naevus/naevi"."""
    one, _, many = (part.strip() for part in noun.partition("/"))
    if many:
        return one, many
    *first, last = one.split()
    last = {plural: word for word, plural in _IRREGULAR.items()}.get(last, last)
    last = re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<![suia])s$", "", re.sub("ies$", "y", last))
    plural = re.sub(r"(?<=[^aeiou])ys$", "ies", last + ("es" if re.search("(s|x|ch|sh)$", last) else "s"))
    return " ".join([*first, last]), " ".join([*first, _IRREGULAR.get(last, plural)])


def is_person(noun: str) -> bool:
    return forms(noun)[0].split()[-1].casefold() in _PEOPLE


class Wording:
    def __init__(
        self,
        disease: str | None,
        noun: str | None,
        decimal: str,
        names: Iterable[str],
        spelt: Callable[[str], str] = str,
    ) -> None:
        self.disease, self.decimal, self._spelt = disease or "the disease", decimal, spelt
        self.one, self.many = forms(noun or "case")
        kept = sorted({name for name in names if _ALTERED.search(name)}, key=len, reverse=True)
        whole = (rf"(?<![\w.]){re.escape(name)}(?!\w|\.\d)" for name in kept)
        self._pattern = re.compile(
            "|".join(
                [
                    rf"(?P<kept>{'|'.join(['“[^”]*”', *whole])})",
                    rf"(?P<ill>{_NUMBER}) diseased and (?P<well>{_NUMBER}) non-diseased(?: cases)?",
                    r"(?P<both>\b[Dd]iseased and non-diseased cases)",
                    r"\b(?P<article>[Aa] )?(?P<state>(?:[Nn]on-d|[Dd])iseased\b ?)??"
                    r"(?P<noun>(?<!which )(?<!letter )[Cc]ases?\b(?!-))(?P<that> that(?= ha[dv]))?",
                    r"\b(?P<bare>(?:[Nn]on-d|[Dd])iseased\b)",
                    r"\b(?P<disease>the disease\b)",
                    r"(?<=\d)(?P<point>\.)(?=\d)",
                ]
            )
        )

    def __call__(self, text: str) -> str:
        return self._spelt(self._pattern.sub(self._reworded, text))

    def _reworded(self, found: re.Match[str]) -> str:
        if found["kept"]:
            return found[0]
        if found["point"]:
            return self.decimal
        if found["disease"]:
            return self.disease
        if found["ill"]:
            noun = self.one if found["ill"] == "1" else self.many
            return f"{found['ill']} {noun} with {self.disease} and {found['well']} without"
        if found["both"]:
            words = [self.many, "with and without", self.disease]
        else:
            words = [self.many if found["noun"].endswith("s") else self.one] if found["noun"] else []
            if state := found["state"] or found["bare"]:
                words += ["without" if state[0] in "Nn" else "with", self.disease]
            if found["that"]:
                words.append("who" if is_person(self.one) else "that")
            if found["article"]:
                words.insert(0, "an" if re.match(r"[aeiou]|[AEFHILMNORSX](?![a-z])", words[0]) else "a")
        text = " ".join(words)
        return text[0].upper() + text[1:] if found[0][0].isupper() else text
