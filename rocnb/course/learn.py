"""The learner's own copy of the course, opened in JupyterLab."""

import json
import shutil
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyterlab.labapp import LabApp
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_output
from traitlets import List
from traitlets.config import Config

from rocnb import progress
from rocnb.course import contents
from rocnb.course.begin import BUTTON
from rocnb.course.contents import FACILITATOR, GLOSSARY, MACHINERY, START, tags
from rocnb.course.navigation import guided, ready
from rocnb.course.questions import KINDS
from rocnb.report import ownership
from rocnb.report.ownership import fingerprint
from rocnb.report.scratch import scratch
from rocnb.resources import NOTEBOOKS
from rocnb.text import quoted

_EDITION = "rocnb_edition"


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
    with progress.shown("Copying the course"):
        changed = copy_course(folder, facilitator=facilitator)
    print(f"The course is in {folder}")
    if kept := [name for name, current in changed.items() if current == name]:
        print(f"Kept as you changed {'it' if len(kept) == 1 else 'them'}: {quoted(kept)}.")
        print("For a fresh copy of one, rename or delete it and run this command again.")
    for name, current in changed.items():
        if current != name:
            print(f'You changed "{name}", which is now out of date and may not run. It is kept as it was.')
            print(f'  The new edition is beside it: "{Path(current).name}".')
    start = START.relative_to(NOTEBOOKS).as_posix()
    print("JupyterLab is opening in your browser. Leave this window open; Ctrl+C twice stops it.", flush=True)
    LabApp.initialize_server(
        [
            str(folder / changed.get(start, start)),
            f"--ServerApp.root_dir={folder}",
            f"--ServerApp.kernel_spec_manager_class={__name__}.{OwnKernel.__name__}",
            "--ip=127.0.0.1",
            "--allow-root",  # in a container there is often no other user, and no way to pass this on
            "--LabApp.extension_manager=readonly",  # the usual one fetches a list of extensions
        ],
        config=Config(ServerApp={"tornado_settings": {"page_config_hook": without_news}}),
    ).start()
    return 0


def copy_course(folder: Path, *, facilitator: bool = False) -> dict[str, str]:
    """Write the learner's copies. A changed one stays, with a fresh one beside it if it is outdated.

    Returns the name of each that was changed, with the name under which today's edition is found.
    """
    pages = [START, *contents.route("all"), GLOSSARY, *contents.packs(), *NOTEBOOKS.glob("*.ipynb")]
    with scratch() as staged, NotebookNotary() as notary:
        for path in pages:
            copy = staged / path.relative_to(NOTEBOOKS)
            copy.parent.mkdir(exist_ok=True)
            notebook = learner_copy(path)
            sources = json.dumps([cell.source for cell in notebook.cells])
            notebook.metadata[_EDITION] = sha256(sources.encode()).hexdigest()[:12]
            nbformat.write(notebook, copy)
            # As `jupyter trust` does. JupyterLab shows a button or a live figure only in a trusted notebook.
            notary.sign(nbformat.read(copy, as_version=4))
        if facilitator:
            shutil.copytree(FACILITATOR, staged / FACILITATOR.relative_to(NOTEBOOKS))
        keep, changed = [], {}
        for name in ownership.files(staged):
            place = _place(name, staged / name, folder)
            own = staged / name if place == name else (staged / name).rename(staged / place)
            # An up-to-date copy stays too, with whatever the learner has run in it.
            if _same(folder / place, own) or ownership.edited(folder, [place]):
                keep.append(place)
            if place != name or (place in keep and not _same(folder / place, own)):
                changed[name] = place
        ownership.publish(staged, folder, keep=keep)
    return changed


def _place(name: str, fresh: Path, folder: Path) -> str:
    """Where today's edition belongs: under its own name, or past each changed copy of an earlier one."""
    place, path, number = name, PurePosixPath(name), 1
    while (
        ownership.edited(folder, [place])
        and not _same(folder / place, fresh)
        and _edition(folder / place) != _edition(fresh)
    ):
        place = str(path.with_stem(f"{path.stem}-new{number if number > 1 else ''}"))
        number += 1
    return place


def _same(theirs: Path, fresh: Path) -> bool:
    return theirs.is_file() and fingerprint(theirs) == fingerprint(fresh)


def _edition(path: Path) -> object:
    """Which edition a notebook began as. Releases up to 0.3.0 did not say, and other files cannot."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return json.loads(path.read_bytes())["metadata"][_EDITION]
    return None


def learner_copy(path: Path) -> NotebookNode:
    """A solved notebook with its outputs and solutions removed, and its questions sealed."""
    form = path.parent == NOTEBOOKS
    notebook = contents.load(path) if form else guided(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if not form:
        python = any(not tags(cell) & MACHINERY for cell in code)
        notebook.cells.insert(1, ready("Guide", f'"{path.stem}", python={python}'))
    if any("ready" not in tags(cell) for cell in code):
        notebook.cells.insert(1, _begin())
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
        cell.source = f'# Question\nfrom rocnb.course import ask\n\nask("{question.sealed()}")'
    elif "solution" in tags(cell):
        task = takewhile(lambda line: line.startswith("#"), cell.source.splitlines())
        cell.source = "\n".join([*task, ""])
    elif tags(cell) & MACHINERY:
        # A collapsed cell shows its first line.
        cell.source = f"# {'Explorer' if 'explorer' in tags(cell) else 'Set-up'}\n{cell.source}"
    if tags(cell) & MACHINERY:
        cell.metadata.jupyter = {"source_hidden": True}


def _begin() -> NotebookNode:
    """A cell that already shows its button. JupyterLab trusts a button in an output, but not in Markdown."""
    return new_code_cell(
        "# Begin\nfrom IPython.display import HTML\n\nfrom rocnb.course import BUTTON\n\nHTML(BUTTON)",
        id="begin",
        metadata={"jupyter": {"source_hidden": True}},
        outputs=[_shown(BUTTON)],
    )


def _shown(html: str) -> NotebookNode:
    return new_output("display_data", {"text/html": html, "text/plain": "Choose Run ▸ Run All Cells."})
