"""Reference data and the command line, for any test."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import rocnb

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT.parent / "shared" / "reference"


def reference(name):
    """A path in the reference folder beside the checkout; the test skips where that is absent."""
    if not (REFERENCE / name).exists():
        pytest.skip(f"needs ../shared/reference/{name}, which is not part of this project")
    return REFERENCE / name


def expected(name):
    """Results from the established packages: "tests", "readers", "fits" or "sroc"."""
    return json.loads(reference(f"expected/{name}.json").read_text(encoding="utf-8"))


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
