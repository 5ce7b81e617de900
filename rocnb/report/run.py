"""From settings to a finished report folder, by running a template through papermill."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import nbformat
from papermill.parameterize import parameterize_notebook

from rocnb.errors import InputError
from rocnb.report import kernel, ownership, settings_file, templates
from rocnb.report.request import taken
from rocnb.report.settings import OPTIONS, PATHS, Settings

FILES = ("report.html", "report.docx", "report.ipynb", "results.csv", settings_file.NAME)


class Finished(NamedTuple):
    answer: str
    folder: Path
    checksum: str
    data_changed: bool = False  # since the settings file was written


def default_folder(settings: Settings) -> Path:
    if settings.output:
        return Path(settings.output).expanduser()
    first = Path(*settings.data[:1])
    first = first.resolve() if first.is_dir() else first  # "." has no name of its own
    return Path(f"{settings.example or first.stem}-report")


def make_report(settings: Settings, *, say: Callable[[str], None] | None = None) -> Finished:
    """Write the report, or raise and leave its folder as it was. `say` is told of progress."""
    folder = default_folder(settings)
    keep = [settings_file.NAME] if _is_own_settings(folder, settings) else []
    ownership.refuse_edited(folder, [name for name in FILES if name not in keep])
    study = settings.read()
    template, checksum = templates.choose(study, settings), study.intake.checksum
    if say:
        lines = [repr(study), study.intake.account(), *study.intake.notes, taken(settings.given(), OPTIONS)]
        say("\n".join([*filter(None, lines), f"Running the {template} notebook..."]))
    del study  # the notebook reads its own copy

    with TemporaryDirectory() as scratch:
        staged = Path(scratch)
        here = settings.seen_from(folder) | {"output": "."}
        data = {name: paths for name, paths in settings.with_paths(str).given().items() if name in PATHS}
        notebook = kernel.execute(templates.path(template), here | data, staged, progress=say is not None)
        # Kept with the paths that hold in the report's own folder, so that it runs again from there.
        notebook = parameterize_notebook(notebook, here, kernel_name="python3", language="python")
        notebook.metadata.papermill = {}
        nbformat.write(notebook, staged / "report.ipynb")
        (staged / settings_file.NAME).write_text(
            settings_file.dump(settings, checksum, folder), encoding="utf-8"
        )
        ownership.publish(staged, folder, keep=keep, prune="figures")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    answer = [output.data["text/plain"] for output in outputs if output.get("metadata", {}).get("answer")]
    return Finished("\n\n".join(answer), folder, checksum)


def _is_own_settings(folder: Path, settings: Settings) -> bool:
    """Whether the folder's settings file was edited into just these settings, and so can stay as it is."""
    with suppress(InputError):
        if ownership.edited(folder, [settings_file.NAME]):
            theirs = Settings.of(**settings_file.load(folder / settings_file.NAME).options)
            return theirs.seen_from(folder) == settings.seen_from(folder)
    return False
