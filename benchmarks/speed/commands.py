"""The commands other than `report`, and opening each form: CPU time, each in a fresh process."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import Line
from benchmarks.speed.coursework import hand_in, write_roster
from benchmarks.speed.readers import study
from rocnb.simulate import table

PAPER = "--sensitivity 81 --specificity 72 --diseased 37 --non-diseased 91"
RATINGS = "--diseased-ratings 3,4,9,20,31 --non-diseased-ratings 40,22,9,4,1"
# Each with its target, as a multiple of the time that Python takes to load pandas and Matplotlib.
COMMANDS = {
    "`check`, a 2 × 2 table": (f"check {PAPER}", 2),
    "`check`, predictive values in 3,000,000": (
        "check --ppv 31 --npv 97 --diseased 370000 --non-diseased 2630000",
        2,
    ),
    "`check`, a rating table and its page": (f"check {RATINGS} -o ratings", 4),
    "`plan`, precision": ("plan --sensitivity 0.87 --precision 0.04 --prevalence 0.13", 3),
    "`plan`, one AUC": ("plan --auc 0.68", 3),
    "`plan`, two tests": ("plan --auc 0.77 --difference 0.04", 3),
    "`plan`, three readers and its page": ("plan --auc 0.77 --difference 0.004 --readers 3 -o readers", 5),
    "`plan`, a pilot of 100,000 reads": ("plan --pilot pilot.csv --difference 0.02", 4),
    "`site`": ("site pages", 60),
}
COPY = "import pathlib, rocnb.course.learn as course; course.copy_course(pathlib.Path('course').resolve())"


def lines() -> Iterator[Line]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def seconds(*arguments: str) -> float:
            environment, before = os.environ | {"JUPYTER_DATA_DIR": scratch}, os.times()
            command = [sys.executable, *arguments]
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
            return sum(os.times()[2:4]) - sum(before[2:4])

        def rocnb(line: str) -> float:
            return seconds("-m", "rocnb", *line.split())

        loading = min(seconds("-c", "import pandas, matplotlib.pyplot") for _ in range(3))
        peer = "loading pandas and Matplotlib", loading
        table(study(10, 5000)).to_csv(folder / "pilot.csv", index=False)
        for work, (line, most) in COMMANDS.items():
            yield Line(f"{work} (CPU time)", rocnb(line), *peer, most)
        yield Line("`learn`, copying the course (CPU time)", seconds("-c", COPY), *peer, 10)
        for form in ("Form", "CheckForm", "PlanForm"):
            yield Line(
                f"Opening `{form}` (CPU time)", seconds("-c", f"import rocnb; rocnb.{form}()"), *peer, 3
            )

        times = {}
        for students in (20, 500):
            write_roster(folder / "roster.csv", students)
            times["set", students] = rocnb(f"coursework set roster.csv -o class-{students}")
            hand_in(folder / f"class-{students}", folder / "answers.zip")
            times["mark", students] = rocnb(f"coursework mark class-{students} answers.zip")
        for step in ("set", "mark"):
            work = f"`coursework {step}`, 500 students (CPU time)"
            yield Line(work, times[step, 500], "20 students", times[step, 20], 25)
