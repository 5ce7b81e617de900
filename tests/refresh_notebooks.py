"""Run notebooks and store the text outputs that nbval compares. A template's settings are written afresh.

Usage: python tests/refresh_notebooks.py NOTEBOOK...
"""

import sys
from contextlib import chdir
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from rocnb.report import templates
from rocnb.report.kernel import Kernel

for path in map(Path, sys.argv[1:]):
    notebook = nbformat.read(path, as_version=4)
    if path.resolve() == templates.path(path.stem).resolve():
        notebook = templates.filled_in(path.stem, {"example": templates.EXAMPLES[path.stem]})
    with chdir(path.parent):
        NotebookClient(
            notebook,
            kernel_manager_class=Kernel,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
        ).execute()
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata.language_info = {"name": "python"}
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {"text/plain": output.data["text/plain"]}
                output.metadata = {}
    nbformat.write(notebook, path)
