"""From settings to a finished report folder, by running a template through papermill.

The kernel is started before the slow imports, which are therefore made late: the two then load side by side.
"""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, NamedTuple

from rocnb import progress
from rocnb.options import OPTIONS, Settings
from rocnb.options.request import taken
from rocnb.report import folders, handover, kernel, ownership, settings_file
from rocnb.report.scratch import scratch

if TYPE_CHECKING:
    from rocnb.study import Intake

FILES = (
    "report.html",
    "report.docx",
    folders.NOTEBOOK,
    "results.csv",
    "curves.csv",
    "references.ris",
    settings_file.NAME,
)
_PRELOAD = "__import__('rocnb.report.preload')"


class Finished(NamedTuple):
    answer: str
    folder: Path
    checksum: str
    data_changed: bool = False  # since the settings file was written


def make_report(settings: Settings, *, say: Callable[[str], None] | None = None) -> Finished:
    """Write the report, or raise and leave its folder as it was. `say` is told of progress."""
    with (
        scratch() as staged,
        scratch() as private,
        kernel.started(staged, {handover.VARIABLE: str(private / "study")}, _PRELOAD) as python,
    ):
        with progress.shown("Reading the data", wanted=bool(say)):
            template, intake, understood = _read(settings, private / "study")
        checksum = intake.checksum
        folder = folders.choose(settings, checksum)
        keep = [settings_file.NAME] if _is_own_settings(folder, settings) else []
        ownership.refuse_edited(folder, [name for name in FILES if name not in keep])
        if say:
            say(f"{understood}\nRunning the {template} notebook...")

        import nbformat

        from rocnb.report import templates

        given = settings_file.seen_from(settings, folder) | {"output": "."}
        if intake.private:
            given |= dict.fromkeys(intake.private, settings_file.KEPT_HERE)
            edition = token_hex(4)  # a digest would give the identifier away to anyone who tried them all
            with ownership.staging(staged) as first:  # for the notebook to read
                settings_file.write(settings, checksum, folder, first)
        else:
            edition = sha256(repr((given, checksum)).encode()).hexdigest()[:8]
        notebook = templates.filled_in(template, given, edition)
        steps = sum(cell.cell_type == "code" and bool(cell.source.strip()) for cell in notebook.cells)
        with progress.shown("Analysing", steps, wanted=bool(say)) as step:
            notebook = kernel.run(notebook, python, staged, after_cell=lambda _: step())
            nbformat.write(notebook, staged / folders.NOTEBOOK)
            settings_file.write(settings, checksum, folder, staged)
            ownership.publish(staged, folder, keep=keep, prune="figures", edition=edition)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    answer = [output.data["text/plain"] for output in outputs if output.get("metadata", {}).get("answer")]
    return Finished("\n\n".join(answer), folder, checksum)


def _read(settings: Settings, handed: Path) -> tuple[str, "Intake", str]:
    """Leave the study for the kernel. Gives its template, its intake and what was understood."""
    from rocnb.report.question import Question, study_of

    study = study_of(settings)
    template = Question.of(study, settings).template
    handover.offer(study, handed)
    lines = [repr(study), study.intake.account(), *study.intake.notes, taken(settings.given(), OPTIONS)]
    return template, study.intake, "\n".join(filter(None, lines))


def _is_own_settings(folder: Path, settings: Settings) -> bool:
    """Whether the folder's settings file was edited into just these settings, and so can stay as it is."""
    return settings_file.says(folder, settings) and bool(ownership.edited(folder, [settings_file.NAME]))
