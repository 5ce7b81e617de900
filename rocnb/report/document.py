"""The report that a template builds up, topic by topic."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from IPython.display import display

from rocnb.analysis.results import Results
from rocnb.errors import InputError
from rocnb.options import Settings
from rocnb.report import folders, handover, manuscript, ownership, settings_file, templates
from rocnb.report.blocks import Block, Figure, Live, Paragraph, in_notebook
from rocnb.report.csv_file import write_csv
from rocnb.report.curves_file import every_point
from rocnb.report.html import page
from rocnb.report.naming import names_in, typed
from rocnb.report.outline import ANSWER, METHODS, REFERENCES, RESERVED, numbered
from rocnb.report.question import Question, study_of
from rocnb.report.ris import ris
from rocnb.report.section import Place, Section
from rocnb.report.spelling import American
from rocnb.report.word import write_word
from rocnb.report.wording import Wording
from rocnb.study import Counts, Study
from rocnb.styles import speaking
from rocnb.text import in_quotes, listing


class Topic(Protocol):
    """A module of `rocnb.sections`."""

    def section(self, question: Question) -> Section | None: ...


class Report:
    """Shows each section in the notebook as it is added, and writes them all to files at the end.

    `template` is "accuracy", "readers", "algorithm", "findings" or "summary". The keywords are those of
    `rocnb report`.
    """

    def __init__(self, template: str, /, **options: Any) -> None:
        options = settings_file.completed(options)
        self.settings = settings = Settings.of(**options | ({"example": None} if options.get("data") else {}))
        self.question = Question.of(handover.received() or study_of(settings), settings)
        templates.require(template, self.question.template)
        voice, intake = self.question.voice, self.study.intake
        names = [*names_in(self.study), *voice.labels.values(), *voice.units.values(), intake.source]
        disease = settings.disease or ("the finding" if template == "findings" else None)
        spelt = American([*names, *typed(self.study, settings)]) if voice.style.american else str
        self._wording = Wording(disease, settings.noun, voice.style.decimal, names, spelt)
        self.title = settings.title or templates.title(template, self.study, settings.disease)
        self.sections: dict[object, Section] = {}

    @property
    def study(self) -> Study | Counts:
        return self.question.data

    @property
    def results(self) -> Results:
        """Every row that the sections so far rest on."""
        rows = {id(one): one for section in self.sections.values() for one in section.results}
        return Results(tuple(rows.values()), level=self.settings.level)

    def add(self, topic: Topic) -> None:
        """Analyse a topic, show its section, and keep it in place of any earlier run."""
        with speaking(self.question.voice):
            section = topic.section(self.question)
        if section is None:
            display(Paragraph("This does not apply to the study.", "note"))
            return
        said: dict[str, Any] = {
            name: self._wording(getattr(section, name)) for name in ("title", "answer", "aside", "caution")
        }
        blocks = [block.reworded(self._wording) for block in section.blocks]
        self._keep(topic, replace(section, blocks=blocks, **said))

    def write(self, title: str, *blocks: Block | str, supplement: bool = False) -> None:
        """Add a section of your own: paragraphs of text, and any `rocnb.Table` or `rocnb.Figure`."""
        if title in RESERVED:
            raise InputError(f'The report has its own "{title}".\nGive your section another heading.')
        own = [Paragraph(block.strip()) if isinstance(block, str) else block for block in blocks]
        self._keep(title, Section(title, own, place=Place.SUPPLEMENT if supplement else Place.MAIN))

    def laid_out(self) -> dict[str, list[Block]]:
        """Every part of the report, by its heading."""
        with speaking(self.question.voice):
            ordered = sorted(self.sections.values(), key=lambda section: section.place)
            return manuscript.lay_out(self.question, ordered, self._wording)

    def summarise(self) -> None:
        """Show the Summary and the Methods, which follow from the sections so far."""
        parts = self.laid_out()
        _show(parts[ANSWER], answer=True)
        _show(parts[METHODS])

    def save(self, edition: str = "") -> None:
        """Write the files to the `output` folder. `rocnb report` marks its notebooks with an `edition`."""
        if self.settings.output is None:
            _show([Paragraph('Nothing was saved. Set output = "report" in the settings to write the files.')])
            return
        folder, checksum = Path(self.settings.output).expanduser(), self.study.intake.checksum
        folders.refuse_outdated(folder, edition)
        if not edition:
            folders.refuse_another_study(folder, self.settings, checksum)
        with ownership.staging(folder, prune="figures") as staged:
            self._write(staged)
            settings_file.write(self.settings, checksum, folder, staged)
            written = sorted(path.name for path in staged.iterdir() if path.is_file())
        where = "this notebook’s folder" if folder == Path() else f"“{self.settings.output}”"
        _show([Paragraph(f"Wrote {listing([*written, 'the figures'])} to {where}.")])

    def _keep(self, key: object, section: Section) -> None:
        """A paragraph with nothing to say is left out."""
        blocks = [block for block in section.blocks if not isinstance(block, Paragraph) or block.text]
        if section.place is Place.SUPPLEMENT:
            blocks = [block.folded() for block in blocks]
        self.sections[key] = replace(section, blocks=blocks)
        _show(blocks)

    def _write(self, folder: Path) -> None:
        parts, intake, voice = self.laid_out(), self.study.intake, self.question.voice
        labelled = (pair for pairs in numbered(parts).values() for pair in pairs)
        figures = [(label, block) for label, block in labelled if isinstance(block, Figure)]
        if boxes := _boxes([block for _, block in figures]):
            _show([Paragraph(boxes, "warning")], answer=True)
        subtitle = intake.provenance or f"Data: {intake.source}"
        (folder / "report.html").write_text(page(self.title, parts, subtitle=subtitle), encoding="utf-8")
        write_word(self.title, parts, folder / "report.docx", subtitle=subtitle, warning=boxes)
        shared = Counter(self.question.renamed.values())  # merged groups keep their label
        as_read = {label: name for name, label in self.question.renamed.items() if shared[label] == 1}
        write_csv(self.results.to_frame(as_read).drop_duplicates(), folder / "results.csv")
        fitted = (curve for section in self.sections.values() for curve in section.curves())
        write_csv(every_point(self.study, fitted, as_read), folder / "curves.csv")
        (folder / "references.ris").write_bytes(ris(map(repr, parts[REFERENCES])).encode())
        (folder / "figures").mkdir()
        for label, block in figures:
            stem = "-".join(re.findall("[a-z0-9]+", f"{label} {block.name}".lower()))[:60]
            block.save(folder / "figures", stem, None if block.fold else voice.style.artwork)


def _boxes(figures: Sequence[Figure]) -> str:
    if not (words := dict.fromkeys(word for figure in figures for word in figure.unprintable)):
        return ""
    return (
        f"No font on this computer has the letters of {in_quotes(words, most=3)}, so the figure files show "
        "boxes for them. Install a font that has them, such as Noto Sans, or give other names with --label."
    )


def _show(blocks: Sequence[Block], *, answer: bool = False) -> None:
    """The command prints the `answer`."""
    for block in blocks:
        if isinstance(block, Live):
            display(block.explorer)
        else:
            shown = {"text/plain": repr(block), "text/html": in_notebook(block.html())}
            display(shown, raw=True, metadata={"answer": answer})
