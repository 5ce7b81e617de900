"""Building a report in this process, and what must be true of any report's prose."""

import re
from collections import Counter
from functools import reduce
from unittest.mock import patch

import nbformat
import numpy as np
from matplotlib.text import Text

from rocnb.options import Settings
from rocnb.report import handover, templates
from rocnb.report.blocks import Figure, Paragraph, Table
from rocnb.report.naming import names_in
from rocnb.report.outline import ANSWER, CHECKLIST, DETAIL, METHODS, REFERENCES
from rocnb.report.question import study_of


def report_of(data=None, **options):
    """Run the cells of the template that fits, without a kernel, and give its report."""
    options |= {"data": data if isinstance(data, list) else str(data)} if data else {}
    settings = Settings.of(**options)
    study = study_of(settings)
    variables = {}
    with (
        patch("rocnb.report.document._show"),
        patch("rocnb.report.document.display"),
        patch("rocnb.parameters", lambda: options, create=True),
        patch.object(handover, "received", lambda: study),
    ):
        for cell in nbformat.read(templates.path(templates.choose(study, settings)), as_version=4).cells:
            if cell.cell_type == "code" and "parameters" not in cell.metadata.get("tags", []):
                exec(cell.source, variables)
    assert_fit_to_print(variables["report"])
    return variables["report"]


def blocks(report, title=None, kind=object, *, main=False):
    """Those that Word prints, under one heading or all; with `main`, before the supplement."""
    parts = report.laid_out()
    found = parts.get(title, []) if title else [one for part in parts.values() for one in part]
    printed = (one for one in found if getattr(one, "kind", "") != "note" and not (main and one.fold))
    return [one for one in printed if isinstance(one, kind) and isinstance(one, Paragraph | Table | Figure)]


def text(report, title=None, *, main=False):
    return "\n".join(map(repr, blocks(report, title, main=main)))


def summary(report):
    return text(report, ANSWER)


def assert_fit_to_print(report):
    everything = "\n".join(text(report, title) for title in report.laid_out() if title != CHECKLIST)
    assert not re.findall(
        r"\b(?:nan|inf|None)\b(?! was| left| of)|no difference|p = 0\.000\b|– to|to –", everything
    )
    assert not re.findall(r"--[a-z]+", everything)
    assert {round(figure.width * 25.4) for figure in blocks(report, kind=Figure)} <= {85, 175}


def lengths(report):
    """Of the main text: words, tables, figures, and the words in its longest sentence."""
    prose = {
        title: " ".join(
            one.text for one in part if isinstance(one, Paragraph) and one.kind != "note" and not one.fold
        )
        for title, part in report.laid_out().items()
        if title != REFERENCES
    }
    sentences = (
        one for part in prose.values() for one in re.split(r"(?<!et al)[.?][\d⁰¹²³⁴-⁹,]* (?![a-z(])", part)
    )
    return {
        "sentence": max(len(one.split()) for one in sentences),
        "summary": len(prose.pop(ANSWER).split()),
        "methods": len(prose.pop(METHODS).split()),
        "results": len(" ".join(prose.values()).split()),
        "tables": len(blocks(report, kind=Table, main=True)),
        "figures": len(blocks(report, kind=Figure, main=True)),
    }


LIMITS = {"sentence": 50, "summary": 80, "methods": 250, "results": 500, "tables": 4, "figures": 4}


_NUMBER = re.compile(r"(?<![\w.,·⁰-⁹])(?:\d[\d,]*(?:[.·]\d+)?|\.\d+)(?![\w.·]*[^\W\d])%?")


def unexplained(report):
    """The decimals and percentages in the Summary and Results that are no row's, and no setting's.

    A section may quote its own rows, or any default of the report outside the long table of cut-offs.
    """
    defaults = [one for one in report.results.quoted if one.reader or "cutoff" not in one.setting]
    names = sorted(names_in(report.study), key=len, reverse=True)
    found = []
    for section in report.sections.values():
        rows = [*(section.results.rows or report.results), *(section.quotes or ()), *defaults]
        known = np.abs([value for one in rows for value in _values(one)] + _given(report))
        prose = [one.text for one in section.blocks if isinstance(one, Paragraph) and one.kind != "note"]
        for said in (section.answer, section.aside, section.caution, *prose):
            plain = reduce(lambda rest, name: rest.replace(name, "") if len(name) > 2 else rest, names, said)
            for number in _NUMBER.findall(re.sub(r"[≥≤<>] ?−?[\d.·]+|“.*?”", "", plain)):
                digits = number.rstrip("%,").replace("·", ".").replace(",", "")
                if not ("." in digits or number.endswith("%")):
                    continue
                room = 0.5001 * 10.0 ** -len(digits.partition(".")[2])
                scales = [100] if number.endswith("%") else [1, 100]
                if not any((abs(scale * known - float(digits)) <= room).any() for scale in scales):
                    found.append(f"{number} in: {said}")
    return found


def _values(one):
    own = [one.value, one.low, one.high, one.p, one.p_adjusted, one.df]
    own += [
        value for check in one.checks for value in (check.estimate.low, check.estimate.high, check.estimate.p)
    ]
    settings = [
        each for value in one.setting.values() for each in (value if isinstance(value, tuple) else [value])
    ]
    return own + [value for value in settings if isinstance(value, int | float)]


def _given(report):
    """What the author stated, and the share of the cases that had the disease."""
    stated = [value for value in report.settings.given().values() if isinstance(value, float)]
    level, truth = report.settings.level, getattr(report.study, "truth", None)
    return [*stated, level, (1 - level) / 2, 0, 1, *([] if truth is None else [truth.mean()])]


def undescribed(report):
    """The notes on quoted rows that the Methods leave out."""
    notes = {
        note
        for section in report.sections.values()
        for one in section.in_main_text
        if one.exists
        for note in one.account
    }

    def words(said):
        """Those that no style or naming alters."""
        plain = re.sub(r"\(.*?\)", "", report._wording(said))
        return " ".join(re.findall("[A-Za-z]+", plain))

    brief, detail = words(text(report, METHODS)), words(text(report, DETAIL))
    return [note for note in notes if words(note.methods) not in brief or words(note.detail) not in detail]


def stock_phrases(report):
    """Any run of five words, without a number or a name, that the main text has five times."""
    prose = " ".join(
        one.text for one in blocks(report, kind=Paragraph, main=True) if one not in blocks(report, REFERENCES)
    )
    for name in filter(None, [*names_in(report.study), report.settings.disease]):
        prose = prose.replace(name, "0") if len(name) > 1 else prose
    words = prose.lower().split()
    runs = Counter(" ".join(words[i : i + 5]) for i in range(len(words)))
    return [run for run, times in runs.items() if times >= 5 and not re.search(r"\d", run)]


def too_long(report):
    return {name: size for name, size in lengths(report).items() if size > LIMITS[name]}


def true_to_its_results(report):
    assert (unexplained(report), undescribed(report)) == ([], [])
    assert "sentence" not in too_long(report), text(report, main=True)
    return report


def short_and_true(report):
    assert (too_long(report), stock_phrases(report)) == ({}, []), text(report, main=True)
    return true_to_its_results(report)


def drawn(report):
    """Every word in the figures."""
    figures = (one.drawing.figure for one in blocks(report, kind=Figure))
    return "\n".join(one.get_text() for figure in figures for one in figure.findobj(Text))
