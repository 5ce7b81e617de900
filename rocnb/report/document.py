"""The report that a template builds up, section by section."""

import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from IPython.display import display

from rocnb import __version__
from rocnb.analysis.results import Results
from rocnb.report import own_methods as own
from rocnb.report import ownership, settings_file, templates
from rocnb.report.blocks import Block, Figure, Live, Paragraph, Table, in_notebook
from rocnb.report.csv_file import write_csv
from rocnb.report.html import page
from rocnb.report.outline import ANSWER, CHECKLIST, METHODS, REFERENCES, numbered
from rocnb.report.references import cited
from rocnb.report.settings import Settings
from rocnb.report.stard import checklist
from rocnb.report.word import write_word
from rocnb.study import Counts, Study

R = TypeVar("R", bound=Results)


class Report:
    """Shows each section in the notebook as it is added, and writes them all to files at the end."""

    def __init__(self, settings: Settings, study: Study | Counts, template: str) -> None:
        templates.require(template, study, settings)
        self.settings, self.study = settings, study
        self.title = settings.title or templates.title(template, study)
        self.sections: dict[str, list[Block]] = {}
        self._supplies: dict[str, str] = {}
        self._results: dict[object, Results] = {}

    def record(self, results: R) -> R:
        """Keep these rows for results.csv. The same analysis of the same quantities replaces its last run."""
        names = ((one.measure, one.test, one.reader, one.group, *one.setting.items()) for one in results)
        self._results[type(results), frozenset(names)] = results
        return results

    @property
    def results(self) -> Results:
        return Results(tuple(one for results in self._results.values() for one in results))

    def add(self, title: str, *blocks: Block, supplies: str = "") -> None:
        """Show a section, and keep it. `supplies` names a STARD item that it answers, such as "23".

        A paragraph with nothing to say is left out, and so is a section.
        """
        blocks = tuple(block for block in blocks if not isinstance(block, Paragraph) or block.text)
        if not blocks:
            self.sections.pop(title, None)
            return
        self.sections[title] = list(blocks)
        if supplies:
            self._supplies[supplies] = title
        for label, block in numbered(self.sections)[title]:
            if isinstance(block, Live):
                display(block.explorer)
            else:
                shown = {"text/plain": repr(block), "text/html": in_notebook(block.html(label))}
                answer = title == ANSWER and isinstance(block, Paragraph)  # which the command prints
                display(shown, raw=True, metadata={"answer": answer})

    def methods(self, *paragraphs: str) -> None:
        """Add the Methods with the software used, the references cited anywhere, and the STARD checklist."""
        packages = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "Matplotlib"))
        software = (
            f"Analyses were run with rocnb {__version__} (Python {platform.python_version()}, {packages})."
        )
        seed = f"The seed for any resampling was {self.settings.seed}."
        checksum = self.study.intake.checksum
        self.add(
            METHODS,
            *map(Paragraph, paragraphs),
            Paragraph(f"{software} {seed}"),
            Paragraph(f"SHA-256 checksum of the data file: {checksum}" if checksum else ""),
        )
        shown = (block for title, blocks in self.sections.items() if title != own.TITLE for block in blocks)
        said = (repr(block) for block in shown if not isinstance(block, Table))
        self.add(own.TITLE, *own.own_methods(self.results, "\n".join(said)))
        stard = checklist(self.study, self._supplies)
        texts = [block for title, blocks in self.sections.items() if title != REFERENCES for block in blocks]
        self.add(REFERENCES, *map(Paragraph, cited("\n".join(map(repr, [*texts, *stard])))))
        self.add(CHECKLIST, *stard)

    def save(self) -> None:
        """Write the HTML, Word file, results, settings and figures, if the settings name an output folder."""
        if self.settings.output is None:
            hint = 'Nothing was saved. Set output = "report" in the first cell to write the files.'
            display(Paragraph(hint, "note"))
            return
        folder = Path(self.settings.output).expanduser()
        with ownership.staging(folder, prune="figures") as staged:
            self._write(staged)
            settings_text = settings_file.dump(self.settings, self.study.intake.checksum, folder)
            (staged / settings_file.NAME).write_text(settings_text, encoding="utf-8")

    def _write(self, folder: Path) -> None:
        subtitle = self.study.intake.provenance or f"Data: {self.study.intake.source}"
        (folder / "report.html").write_text(
            page(self.title, self.sections, subtitle=subtitle), encoding="utf-8"
        )
        write_word(self.title, self.sections, folder / "report.docx", subtitle=subtitle)
        write_csv(self.results.to_frame().drop_duplicates(), folder / "results.csv")
        (folder / "figures").mkdir()
        for blocks in numbered(self.sections).values():
            for label, block in blocks:
                if isinstance(block, Figure):
                    stem = "-".join(re.findall("[a-z0-9]+", f"{label} {block.name}".lower()))[:60]
                    block.save(folder / "figures", stem)
