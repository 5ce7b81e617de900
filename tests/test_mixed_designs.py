"""Simulated studies that mix every kind of result, gap and option: each is reported truly, or refused."""

import re

import numpy as np
import pandas as pd
import pytest
from reporting import report_of, summary, text, undescribed

import rocnb
from rocnb.text import flag

KINDS = {
    "score": (lambda x: np.round(x + 5, 2), 5.7),
    "rating": (lambda x: np.clip(np.round(x + 2.2), 1, 5), 3),
    "yes/no": (lambda x: 1 * (x > 0.7), None),
}
EXTRAS = [
    {"margin": 0.05},
    {"prevalence": 0.3, "weight": 4},
    {"primary": "sensitivity"},
    {"primary": "auc"},
    {"fixed": "readers"},
    {"intervals": "conventional"},
    *[{}] * 4,
]


def request(seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    readers, findings = ["Ra", "Rb", "Rc"][: pick(1, 2, 3)], ["mass", "nodule"][: pick(1, 2)]
    ai = ["AI"] * (len(readers) > 1 and pick(True, False))
    tests = ["CT", "MRI", "US"][: 1 if ai else pick(1, 2, 3)]
    kinds, case, each = {name: KINDS[pick(*KINDS)] for name in tests + ai}, np.arange(pick(30, 90)), []
    for finding in findings:
        truth, difficulty = rng.permutation(case % 3 == 0) * 1, rng.normal(0, 0.7, len(case))
        for test in tests:
            skill = pick(0.6, 1.5, 4)
            for reader in readers + ai:
                seen = difficulty + skill * truth + rng.normal(0, 0.7, len(case))
                own = {"score": kinds.get(reader, kinds[test])[0](seen), "recall": 1 * (seen > 0.5)}
                names = {"finding": finding, "test": test, "reader": reader, "site": case % 3}
                each.append(pd.DataFrame({"case": case, "truth": truth, **names, **own}))
    frame = pd.concat(each, ignore_index=True)
    stopped = (frame.reader == "Rc") & ((frame.test != "CT") | (frame.case % 2 == 0))
    frame = pick(frame, frame[~stopped], frame[rng.random(len(frame)) < 0.9])
    cutoffs = [f"{name}={cutoff}" for name, (_, cutoff) in kinds.items() if cutoff]
    options = {"ai": ai, "finding": "finding" * (len(findings) > 1), "group": pick("site", "")}
    options |= pick({}, {"threshold": cutoffs}, {"call": "recall = 1" * (len(readers) > 1)})
    unused = ["recall"] * (not options.get("call")) + ["site"] * (not options["group"])
    unused += ["finding"] * (len(findings) == 1) + ["reader"] * (len(readers) == 1)
    return (
        frame.drop(columns=unused),
        {name: value for name, value in options.items() if value},
        pick(*EXTRAS),
    )


def unbalanced(said):
    """The sentences in which a difference is not that between the two values, and that do not say why."""
    figure, plain = r"(−?\d+(?:\.\d+)?)%?", re.sub(r" \([^()]*\)| percentage points?", "", said)
    values = rf"was {figure} for [\w ]+? and {figure} for [\w ]+?"
    for found in re.finditer(
        rf"{values}(?:, a difference of|\. The difference was) {figure}( where both)?", plain
    ):
        new, old, change = (float(one.replace("−", "-")) for one in found.groups()[:3])
        rounding = sum(0.501 * 10.0 ** -len(one.partition(".")[2]) for one in found.groups()[:3])
        if abs(new - old - change) > rounding and not found[4]:
            yield found[0]


@pytest.mark.parametrize("batch", range(4))
def test_every_mixture_has_an_answer_or_a_remedy(batch, tmp_path):
    made = 0
    for seed in range(12 * batch, 12 * batch + 12):
        frame, options, extra = request(seed)
        frame.to_csv(tmp_path / "data.csv", index=False)
        print(seed, options, extra)  # shown if this one fails
        try:
            report = report_of(tmp_path / "data.csv", **options, **extra)
        except rocnb.InputError as refusal:
            assert any(flag(name) in str(refusal) for name in [*extra, "threshold"])
            continue
        assert re.search("AUC|ensitivity|net benefit", summary(report))
        assert (list(unbalanced(text(report))), undescribed(report)) == ([], [])
        made += 1
    assert made >= 6
