"""Reference data and the command line, for any test."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

import rocnb

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT.parent / "shared" / "reference"
OWN = ROOT / "tests" / "fixtures" / "reference"


def reference(name):
    """A reference file: the project's own, or one beside the checkout. The test skips where it is absent."""
    found = [folder / name for folder in (REFERENCE, OWN) if (folder / name).exists()]
    if not found:
        pytest.skip(f"needs ../shared/reference/{name}, which is not part of this project")
    return found[0]


class _Skipping(dict):
    def __missing__(self, key):
        pytest.skip(f"needs the results for {key} in ../shared/reference, which is not part of this project")


def expected(name):
    """Results from the established packages: "tests", "readers", "fits", "sroc" or "studies"."""
    path = reference(f"expected/{name}.json")
    found = json.loads(path.read_text(encoding="utf-8"))
    if path.is_relative_to(OWN):  # which has only the simulated studies
        return _Skipping({key: _Skipping(part) if key == "datasets" else part for key, part in found.items()})
    return found


def run(*arguments, cwd=None):
    """Run the rocnb command as a user would."""
    command = [sys.executable, "-m", "rocnb", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", cwd=cwd)


def results(folder):
    """A report's results.csv, with empty names as empty text."""
    table = pd.read_csv(Path(folder) / "results.csv", dtype=str, keep_default_na=False)
    numbers = ["n", "estimate", "se", "low", "high", "df", "p"]
    return table.assign(**{name: [float(cell or "nan") for cell in table[name]] for name in numbers})


def refusal(*arguments, using=rocnb.read, **options):
    with pytest.raises(rocnb.InputError) as caught:
        using(*arguments, **options)
    return str(caught.value)


def auc_of(study, test=None):
    """One test's AUC, averaged over its readers."""
    each = [reads for name, _, reads in study.cells() if name == (test or study.reference)]
    return sum(rocnb.auc(reads.truth, reads.score).value for reads in each) / len(each)


def shell_status(process):
    """As a shell gives it. `python -m` ends by SIGINT if a caught interrupt passed through `exec`."""
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def kernels(process):
    for child in process.children(recursive=True):
        with suppress(psutil.Error, OSError):  # one that is starting or has ended may have no command line
            if "ipykernel_launcher" in child.cmdline():
                yield child
