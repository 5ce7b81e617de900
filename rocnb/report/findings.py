"""What `check` and `plan` return: sentences, tables and figures, with the result rows behind them."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from rocnb.analysis.results import Results
from rocnb.report.blocks import Block, Figure, Paragraph, in_notebook
from rocnb.report.csv_file import write_csv
from rocnb.report.html import page
from rocnb.report.outline import REFERENCES
from rocnb.report.ownership import staging
from rocnb.report.references import cited


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    name: str  # of the page's file
    title: str
    sections: dict[str, list[Block]]
    results: Results

    @property
    def figures(self) -> list[Figure]:
        return [block for blocks in self.sections.values() for block in blocks if isinstance(block, Figure)]

    def to_frame(self) -> pd.DataFrame:
        """Every number at full precision, with the columns of results.csv."""
        return self.results.to_frame()

    def page(self) -> str:
        """A self-contained web page, with the references."""
        references: list[Block] = [Paragraph(reference) for reference in cited(repr(self))]
        return page(self.title, self.sections | ({REFERENCES: references} if references else {}))

    def save(self, folder: str | Path) -> Path:
        """Write a self-contained page, its figures and the result table. Returns the page."""
        folder = Path(folder).expanduser()
        with staging(folder) as staged:
            (staged / f"{self.name}.html").write_text(self.page(), encoding="utf-8")
            write_csv(self.to_frame(), staged / f"{self.name}.csv")
            for figure in self.figures:
                figure.save(staged, figure.name)

        return folder / f"{self.name}.html"

    def __repr__(self) -> str:
        parts = []
        for title, blocks in self.sections.items():
            parts.append(f"{title}\n{'-' * len(title)}")
            parts += [repr(block) for block in blocks if not isinstance(block, Figure)]
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        parts = []
        for title, blocks in self.sections.items():
            parts += [f"<h3>{title}</h3>", *(block.html() for block in blocks)]
        return in_notebook("".join(parts))
