"""Reading a million rows, with every check, beside pandas reading them with none."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import rocnb
from benchmarks.speed import Line, fastest

ROWS = 1_000_000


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


def lines() -> Iterator[Line]:
    with TemporaryDirectory() as scratch:
        for name, table in tables():
            table.to_csv(path := Path(scratch, "large.csv"), index=False)
            ours, theirs = (fastest(partial(read, path), 3) for read in (rocnb.read, as_text))
            yield Line(f"Reading 1,000,000 rows: {name}", ours, "`pandas.read_csv`, as text", theirs, 12)


def as_text(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=object)
