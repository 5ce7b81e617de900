"""The file in which a learner hands in their reads, and simulated learners to stand in for a class."""

import numpy as np
import pandas as pd

from rocnb.course.reader import films
from rocnb.stats.estimate import Ints

FORMAT = 1
COLUMNS = ("case", "truth", "test", "score", "call", "format")
TESTS = ("unaided", "prompted")


def simulated_reads(students: int) -> Ints:
    """For each student and film, a rating and a call unaided, and then both again after the prompt.

    A student's suspicion is partly the model observer's and partly their own. Students differ in skill, in
    leniency and in how far they trust the prompt.
    """
    session, rng = films.session(), np.random.default_rng(1)
    truth, prompted = (
        np.array([bool(getattr(one, mark)) for one in session]) for mark in ("nodule", "prompt")
    )
    look = np.array([one.score for one in session])
    shared = 0.35 * (look - look.mean()) / look.std() + rng.normal(0, 0.45, len(session))
    reads = []
    for _ in range(students):
        skill, leniency, trust = rng.normal([0.75, 0, 0.7], [0.25, 0.3, 0.4])
        unaided = shared + skill * (truth - 0.5) + leniency + rng.normal(0, 0.7, len(session))
        both = unaided, unaided + trust * (prompted - 0.4)
        reads.append([x for one in both for x in (1 + np.digitize(one, [-0.7, -0.1, 0.4, 1.1]), one > 0.2)])
    return np.transpose(reads, (0, 2, 1))


def simulated_class(students: int) -> pd.DataFrame:
    """The files that simulated students would save, stacked, with a last column for the reader."""
    truth = [int(bool(one.nodule)) for one in films.session()]
    rows = [
        (f"film{i + 1:02}", truth[i], test, *read[2 * t : 2 * t + 2], FORMAT, f"simulated-{number:02}")
        for number, reads in enumerate(simulated_reads(students), 1)
        for t, test in enumerate(TESTS)
        for i, read in enumerate(reads)
    ]
    return pd.DataFrame(rows, columns=[*COLUMNS, "reader"])
