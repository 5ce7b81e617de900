"""Whole commands, each in a fresh process."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import numpy as np
import pandas as pd
import psutil

from benchmarks.speed import Line, fastest
from benchmarks.speed.readers import study
from benchmarks.speed.reading import unpack_earlier

VAN_DYKE = Path(__file__).parents[3] / "shared" / "reference" / "public" / "vandyke.csv"
ECG = Path(__file__).parents[3] / "shared" / "studies" / "ecg.yaml"
FIGURE = "import matplotlib.pyplot as plt\nplt.plot([0, 0.2, 1], [0, 0.8, 1])\nplt.show()"


def python(*arguments: object) -> list[str]:
    return [sys.executable, *map(str, arguments)]


def timed(command: list[str], repeats: int = 3, **how: Any) -> float:
    return fastest(lambda: subprocess.run(command, check=True, capture_output=True, **how), repeats)


def peak_gigabytes(command: list[str]) -> float:
    """The most memory that the command and its kernel held together."""
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(True)]))
        time.sleep(0.02)
    return peak / 1e9


def lines() -> Iterator[Line]:
    ours, pandas = timed(python("-m", "rocnb", "--help"), 9), timed(python("-c", "import pandas"), 9)
    yield Line("`rocnb --help`", ours, "`import pandas`", pandas, 0.5)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def report(*arguments: object) -> list[str]:
            return python(
                "-m", "rocnb", "report", *arguments, "-o", folder / f"{Path(str(arguments[0])).stem}-report"
            )

        if VAN_DYKE.exists():
            notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(FIGURE) for _ in range(6)])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "", "language": "python"}
            nbformat.write(notebook, folder / "bare.ipynb")
            bare = timed(python("-m", "papermill", folder / "bare.ipynb", folder / "run.ipynb"), 5)
            work = "The Van Dyke report, all outputs"
            yield Line(work, timed(report(VAN_DYKE), 5), "bare papermill, six figures", bare, 1.4)

        if ECG.exists():
            six = timed(report("--settings", ECG))
            one = timed(report("--settings", ECG, "--where", "finding = 1dAVb"))
            yield Line("The six ECG findings", six, "one of them", one, 2)

        rng = np.random.default_rng(0)
        truth = rng.random(1_000_000) < 0.3
        table = {"truth": truth.astype(int), "score": np.round(rng.normal(truth * 1.2), 6)}
        pd.DataFrame(table).to_csv(folder / "large.csv", index_label="case")
        small, large = timed(report("--example", "breast-cytology")), report(folder / "large.csv")
        earlier = unpack_earlier(folder)
        before = python("-m", "rocnb", "report", folder / "large.csv")
        peer = timed(before, cwd=earlier, env=os.environ | {"PYTHONPATH": str(earlier)})
        yield Line("A report on 1,000,000 rows", timed(large), "rocnb 0.2.0", peer, 1)
        yield Line("Its peak memory", peak_gigabytes(large), "stated limit", 2, 1, "GB")
        size = (folder / "large-report" / "report.html").stat().st_size / 1e6
        yield Line("Its HTML", size, "stated limit", 5, 1, "MB")

        for tests, groups, cases, most in ((20, 30, 3000, 3), (50, 100, 4000, 10)):
            truth = rng.random(cases) < 0.4
            scores = {f"t{i}": rng.normal(truth * (0.5 + i / tests)).round(3) for i in range(tests)}
            group = np.char.add("g", rng.integers(groups, size=cases).astype(str))
            pd.DataFrame({"truth": 1 * truth, "group": group, **scores}).to_csv(
                folder / "many.csv", index=False
            )
            seconds = timed(report(folder / "many.csv", *(f"--score={name}" for name in scores)), 1)
            work = f"{tests} tests × {groups} groups, {cases:,} cases"
            yield Line(work, seconds, "the `breast-cytology` report", small, most)

        def reader_report(readers: int, cases: int) -> tuple[float, float]:
            data = study(readers, cases)
            reads = {"case": data.case, "reader": data.reader, "test": data.test, "score": data.score}
            pd.DataFrame(reads).assign(truth=data.truth[data.case]).to_csv(folder / "reads.csv", index=False)
            return timed(report(folder / "reads.csv"), 1), peak_gigabytes(report(folder / "reads.csv"))

        # The readers reach their limit, where the fixed cost of a report hides least.
        base = reader_report(100, 500)
        for what, sizes in {"cases": (100, 5000), "readers": (1000, 500)}.items():
            work, (seconds, memory) = f"A whole report, ten times the {what}", reader_report(*sizes)
            yield Line(f"{work}: time", seconds, "100 × 2 × 500", base[0], 13)
            yield Line(f"{work}: memory", memory, "100 × 2 × 500", base[1], 11, "GB")
