"""The learner's own copy of the course, opened in JupyterLab."""

import shutil
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyterlab.labapp import LabApp
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_output
from traitlets import List
from traitlets.config import Config

from rocnb.course import contents
from rocnb.course.begin import BUTTON
from rocnb.course.contents import FACILITATOR, GLOSSARY, MACHINERY, START, tags
from rocnb.course.glossary import mark_terms
from rocnb.course.questions import KINDS
from rocnb.report import ownership
from rocnb.report.ownership import fingerprint
from rocnb.resources import NOTEBOOKS
from rocnb.text import quoted


class OwnKernel(KernelSpecManager):
    """Offers only this Python, since another installed `python3` kernel would not have rocnb."""

    kernel_dirs = List[str]()


def without_news(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Switch off the part of JupyterLab that asks about news, and fetches news and updates."""
    disabled = [*page["disabledExtensions"], "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}


def learn(folder: Path, *, facilitator: bool = False) -> int:
    """Copy the course, and run JupyterLab on it until that is shut down.

    A facilitator also gets the notes for the journal-club packs.
    """
    folder = folder.resolve()
    kept = copy_course(folder, facilitator=facilitator)
    print(f"The course is in {folder}")
    if kept:
        print(f"Kept as you changed {'it' if len(kept) == 1 else 'them'}: {quoted(kept)}.")
        print("For a fresh copy of one, rename or delete it and run this command again.")
    print("JupyterLab is opening in your browser. Leave this window open; Ctrl+C twice stops it.", flush=True)
    LabApp.initialize_server(
        [
            str(folder / START.relative_to(NOTEBOOKS)),
            f"--ServerApp.root_dir={folder}",
            f"--ServerApp.kernel_spec_manager_class={__name__}.{OwnKernel.__name__}",
            "--ip=127.0.0.1",
            "--allow-root",  # in a container there is often no other user, and no way to pass this on
            "--LabApp.extension_manager=readonly",  # the usual one fetches a list of extensions
        ],
        config=Config(ServerApp={"tornado_settings": {"page_config_hook": without_news}}),
    ).start()
    return 0


def copy_course(folder: Path, *, facilitator: bool = False) -> list[str]:
    """Write the learner's copies, and return the names of those left alone because they were changed."""
    pages = [START, *contents.route("all"), GLOSSARY, *contents.packs(), *NOTEBOOKS.glob("*.ipynb")]
    with TemporaryDirectory() as scratch, NotebookNotary() as notary:
        staged = Path(scratch)
        for path in pages:
            copy = staged / path.relative_to(NOTEBOOKS)
            copy.parent.mkdir(exist_ok=True)
            nbformat.write(learner_copy(path), copy)
            # As `jupyter trust` does. JupyterLab shows a button or a live figure only in a trusted notebook.
            notary.sign(nbformat.read(copy, as_version=4))
        if facilitator:
            shutil.copytree(FACILITATOR, staged / FACILITATOR.relative_to(NOTEBOOKS))
        names = ownership.files(staged)
        # An up-to-date copy stays too, with whatever the learner has run in it.
        same = [
            name
            for name in names
            if (folder / name).is_file() and fingerprint(folder / name) == fingerprint(staged / name)
        ]
        changed = [name for name in ownership.edited(folder, names) if name not in same]
        ownership.publish(staged, folder, keep=same + changed)
    return changed


def learner_copy(path: Path) -> NotebookNode:
    """A solved notebook with its outputs and solutions removed, and its questions sealed."""
    notebook = contents.load(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if path.parent != NOTEBOOKS:
        if path != GLOSSARY:
            mark_terms(notebook)
        python = any(not tags(cell) & MACHINERY for cell in code)
        notebook.cells.insert(1, _ready("Guide", f'"{path.stem}", python={python}'))
        if any("ready" not in tags(cell) for cell in code):
            notebook.cells.insert(1, _begin())
        if path != START:
            notebook.cells.append(_ready("Onward", f'"{path.stem}"'))
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.id != "begin":
            _for_learner(cell)
    return notebook


def _for_learner(cell: NotebookNode) -> None:
    cell.outputs, cell.execution_count = [], None
    if "ready" in tags(cell):
        # As plain HTML, it works before anything has been run. It is an import, and then one expression.
        imports, _, shown = cell.source.partition("\n\n")
        names: dict[str, Any] = {}
        exec(imports, names)
        cell.outputs = [_shown(eval(shown, names).html())]
    if "question" in tags(cell):
        question = eval(cell.source, dict(KINDS))  # one of our own cells, written with literals
        cell.source = f'# Question\nfrom rocnb.course.questions import ask\n\nask("{question.sealed()}")'
    elif "solution" in tags(cell):
        task = takewhile(lambda line: line.startswith("#"), cell.source.splitlines())
        cell.source = "\n".join([*task, ""])
    elif tags(cell) & MACHINERY:
        # A collapsed cell shows its first line.
        cell.source = f"# {'Explorer' if 'explorer' in tags(cell) else 'Set-up'}\n{cell.source}"
    if tags(cell) & MACHINERY:
        cell.metadata.jupyter = {"source_hidden": True}


def _ready(part: str, arguments: str) -> NotebookNode:
    source = f"from rocnb.course.parts import {part}\n\n{part}({arguments})"
    return new_code_cell(source, id=part.lower(), metadata={"tags": ["ready"]})


def _begin() -> NotebookNode:
    """A cell that already shows its button. JupyterLab trusts a button in an output, but not in Markdown."""
    return new_code_cell(
        "# Begin\nfrom IPython.display import HTML\n\nfrom rocnb.course.begin import BUTTON\n\nHTML(BUTTON)",
        id="begin",
        metadata={"jupyter": {"source_hidden": True}},
        outputs=[_shown(BUTTON)],
    )


def _shown(html: str) -> NotebookNode:
    return new_output("display_data", {"text/html": html, "text/plain": "Choose Run ▸ Run All Cells."})
