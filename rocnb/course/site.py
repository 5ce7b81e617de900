"""The course as plain web pages, for a machine with no Python and no network."""

from contextlib import closing
from functools import partial
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from rocnb import progress
from rocnb.course import contents
from rocnb.course.contents import CHECK, GLOSSARY, OWN_STUDY, START, tags
from rocnb.course.navigation import guided
from rocnb.course.pages import page
from rocnb.course.reader.meeting import ClassStudy
from rocnb.report import ownership, workers
from rocnb.report.kernel import execute

INDEX = "index.html"
_RESET = "%reset -f"  # ends each notebook


def site(folder: Path, *, reads: Path | None = None) -> Path:
    """Write every page of the course, the paper check and the journal-club packs. Returns the index.

    `reads` is a folder of the files that a class saved, for the pack on its own reader study.
    """
    names = {START: INDEX} | {path: f"{path.stem}.html" for path in [*contents.route("all"), GLOSSARY, CHECK]}
    names |= {path: f"journal-club-{path.stem}.html" for path in contents.packs()}
    ownership.refuse_edited(folder, names.values())
    if reads:
        with progress.shown("Reading the class's files"):
            ClassStudy(reads)  # so that a mistake is found before the wait
    links = {path.name: name for path, name in names.items()}
    # One kernel for each core's share of the pages, since starting one takes longer than running a lesson.
    cores = workers.count(len(names))
    shares = [list(names)[first::cores] for first in range(cores)]
    print("Running the lessons, which can take a minute.", flush=True)
    run = partial(_run_together, reads=reads and reads.resolve())
    with (
        progress.shown("Pages", len(names)) as step,
        ownership.staging(folder) as staged,
        closing(workers.results(run, shares, on_step=step)) as finished,
    ):
        for executed in finished:
            for path, notebook in executed.items():
                html = page(notebook, links=links, name=path.stem)
                (staged / names[path]).write_text(html, encoding="utf-8")

    return folder / INDEX


def _run_together(paths: list[Path], reads: Path | None) -> dict[Path, NotebookNode]:
    """The notebooks, executed one after another in one kernel."""
    notebooks = {path: guided(path) for path in paths}
    cells = []
    for path, notebook in notebooks.items():
        code = [cell for cell in notebook.cells if cell.cell_type == "code" and "jupyter" not in tags(cell)]
        for cell in code:
            cells.append(cell)
            if reads and path == OWN_STUDY and "parameters" in tags(cell):
                cells.append(new_code_cell(f"folder = {str(reads)!r}"))  # run, but not shown on the page
        cells.append(new_code_cell(_RESET))
    together = new_notebook(cells=[new_code_cell(cell.source) for cell in cells])
    together = execute(together, after_cell=lambda cell: workers.step() if cell.source == _RESET else None)
    for cell, executed in zip(cells, together.cells, strict=True):
        cell.outputs = executed.outputs
    return notebooks
