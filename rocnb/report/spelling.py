"""American spelling, for the journals that use it. Sections are written in British."""

import re
from collections.abc import Iterable

# Each British ending, after the stems that reports use it with.
_ENDINGS = {
    r"(?<=analy)s(?=ed?$|ing$)": "z",
    r"(?:(?<=categor)|(?<=general)|(?<=standard)|(?<=summar)|(?<=maxim))is(?=e|ing|ation)": "iz",
    r"(?:(?<=fav)|(?<=col)|(?<=neighb)|(?<=behavi))our": "or",
    r"(?<=cent)re(?=s?$)": "er",
    r"(?<=cent)red$": "ered",
    r"(?:(?<=label)|(?<=model))l(?=ed|ing)": "",
    r"(?<=^gr)ey": "ay",
    r"(?<=judg)e(?=ment)": "",
    r"(?<=toward)s$": "",
    r"(?<=^cut)-(?=off)|(?<=^non)-(?=inferior|diseased)": "",
}
_ENDING = re.compile("|".join(f"({ending})" for ending in _ENDINGS), re.IGNORECASE)
_WORD = re.compile(r"(?:cut-(?=off)|non-)?[^\W\d_]+", re.IGNORECASE)
_WORD_OR_QUOTATION = re.compile(rf"“[^”]*”|{_WORD.pattern}", re.IGNORECASE)


class American:
    """A word that the user wrote anywhere in `own` keeps its spelling everywhere, as does a quotation."""

    def __init__(self, own: Iterable[str]) -> None:
        self._own = {word.casefold() for name in own for word in _WORD.findall(name)}

    def __call__(self, text: str) -> str:
        return _WORD_OR_QUOTATION.sub(lambda found: self._respelt(found[0]), text)

    def _respelt(self, word: str) -> str:
        if word[0] == "“" or word.casefold() in self._own:
            return word
        return _ENDING.sub(lambda found: [*_ENDINGS.values()][(found.lastindex or 0) - 1], word)
