"""Reading a million rows, with every check, beside release 0.2.0, which made few. It needs a clone."""

import compileall
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.speed import Line

ROWS = 1_000_000
ROOT, EARLIER = Path(__file__).parents[2], "214d6b1"


def tables() -> Iterator[tuple[str, pd.DataFrame]]:
    rng = np.random.default_rng(0)
    truth = (rng.random(ROWS) < 0.3).astype(int)
    plain = pd.DataFrame({"case": range(ROWS), "truth": truth, "score": np.round(rng.normal(truth * 1.2), 6)})
    yield "a marker", plain
    others = {
        "hospital code": [f"H{i:07}" for i in rng.permutation(ROWS)],
        "age": rng.integers(20, 90, ROWS),
        "weight": np.round(rng.normal(70, 10, ROWS), 1),
    }
    yield "a marker and three other columns", plain.assign(**others)
    case = np.arange(ROWS) // 20
    rating = np.clip(np.round(rng.normal(2.5 + 1.2 * truth[case])), 1, 5).astype(int)
    reads = {
        "case": case,
        "truth": truth[case],
        "reader": np.arange(ROWS) // 2 % 10,
        "test": np.arange(ROWS) % 2,
    }
    yield "a reader study", pd.DataFrame(reads).assign(score=rating)


def seconds(code: Path, file: Path) -> float:
    """The fastest of three readings by the rocnb in this folder."""
    timed = "min(timeit.repeat(lambda: rocnb.read(sys.argv[1]), number=1, repeat=3))"
    program = f"import sys, timeit, rocnb; print({timed})"
    return float(subprocess.check_output([sys.executable, "-c", program, file], cwd=code))


def unpack_earlier(folder: Path) -> Path:
    """Release 0.2.0, compiled as an installation would be."""
    archive = folder / "earlier.zip"
    subprocess.run(["git", "archive", "-o", archive, EARLIER], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder / "earlier")
    compileall.compile_dir(folder / "earlier" / "rocnb", quiet=1)
    return folder / "earlier"


def lines() -> Iterator[Line]:
    with TemporaryDirectory() as scratch:
        earlier = unpack_earlier(Path(scratch))
        for name, table in tables():
            table.to_csv(path := Path(scratch, "large.csv"), index=False)
            ours, theirs = (seconds(code, path) for code in (ROOT, earlier))
            yield Line(f"Reading 1,000,000 rows: {name}", ours, "rocnb 0.2.0", theirs, 1.2)
