import re
import subprocess
import sys
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.stats import norm

import rocnb
from rocnb import InputError, explorers
from rocnb.explorers import Explorer, Slider, Switch
from rocnb.plots.style import styled


def counts(explorer, **values):
    """TP, FN, FP and TN from the explorer's 2×2 table."""
    words = explorer.words(**values).replace(",", "")
    return tuple(
        int(re.search(rf"(\d+) {name}", words)[1]) for name in ("found", "missed", "false alarm", "cleared")
    )


def shown(page, *figures):
    page.set_content("".join(figure.html() for figure in figures))
    expect(page.locator("[data-ready]")).to_have_count(len(figures), timeout=30_000)
    return page.locator(".rocnb-explorer").all()


def test_the_model_counts_are_normal_tail_areas():
    explorer = explorers.threshold()
    for threshold, separation in np.random.default_rng(1).integers(0, [101, 36], (50, 2)):
        tp, fp = (round(100 * norm.sf(threshold, 35 + shift, 10)) for shift in (separation, 0))
        assert counts(explorer, threshold=threshold, separation=separation) == (tp, 100 - tp, fp, 100 - fp)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("distinct", [2, 6, 5000])
def test_a_users_study_is_counted_as_each_label_says(lower, distinct):
    rng = np.random.default_rng(distinct)
    truth = rng.random(900) < 0.3
    marker = rng.integers(0, distinct, 900) / 4
    table = pd.DataFrame({"truth": truth, "marker": marker})
    explorer = explorers.threshold(
        rocnb.read(table, score="marker", **{"lower" if lower else "higher": "marker"})
    )
    *labels, never = explorer.controls["threshold"].labels
    assert counts(explorer, threshold=never)[::2] == (0, 0)
    for label in labels:
        sign, value = label.replace("−", "-").split()
        called = marker <= float(value) if sign == "≤" else marker >= float(value)
        cells = (truth & called, truth & ~called, ~truth & called, ~truth & ~called)
        assert (sign == "≤") == lower
        assert counts(explorer, threshold=label) == tuple(cell.sum() for cell in cells)
        assert explorer.words(threshold=float(value)) == explorer.words(threshold=label)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("cutoff", [-3, 1.1, 2.5, 4.9, 99])
def test_a_cut_off_between_two_ratings_calls_the_right_cases(lower, cutoff):
    truth, rating = np.arange(40) % 3 == 0, np.arange(40) % 5 + 1
    table = pd.DataFrame({"truth": truth, "score": rating})
    explorer = explorers.threshold(rocnb.read(table, **{"lower" if lower else "higher": "score"}))
    called = rating <= cutoff if lower else rating >= cutoff
    assert counts(explorer, threshold=cutoff)[::2] == (sum(called & truth), sum(called & ~truth))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("spread", [0.05, 3])
def test_a_skewed_result_is_spread_out_and_the_threshold_parts_the_bars_as_it_parts_the_cases(lower, spread):
    rng, truth = np.random.default_rng(1), np.arange(400) % 2 == 1
    marker = rng.lognormal(truth * spread, spread)
    marker[:10], marker[-2:] = 0, (1e8, 1e9)
    table = pd.DataFrame({"truth": truth, "score": marker})
    for cutoff in 1e9 if lower else 0, 1e-9, np.median(marker), 5e7:
        study = rocnb.read(
            table, threshold=cutoff, missing="none", **{"lower" if lower else "higher": "score"}
        )
        ax = explorers.threshold(study).figure().axes[0]
        corners = np.vstack([one.get_path().vertices for one in ax.patches[::2]]).reshape(-1, 5, 2)
        left, right, heights = corners[:, 0, 0], corners[:, 2, 0], abs(corners[:, 1, 1])
        assert heights.max() < 0.2 * heights.sum()
        cut, share = ax.lines[0].get_xdata()[0], np.mean(marker <= cutoff if lower else marker >= cutoff)
        wholly, partly = (
            heights[past].sum() / heights.sum() for past in (left > cut - 1e-9, right > cut + 1e-9)
        )
        assert wholly - 1e-9 <= share <= partly + 1e-9
        assert wholly == partly or share == 0.5


def test_words_say_where_a_slider_stopped_instead():
    explorer = explorers.thousand_people()
    said, rest = explorer.words(sensitivity=0.86).split("\n", 1)
    assert said == "Sensitivity: 85% (the slider has no stop at 0.86)"
    assert rest == explorer.words(sensitivity=0.85) == explorers.thousand_people(sensitivity=0.85).words()


@pytest.mark.parametrize("make", [explorers.fresh_sample, explorers.repeated_samples])
def test_simulated_studies_are_numbered_as_their_labels_are(make):
    explorer = make()
    assert explorer.words(study=1) == explorer.words() != explorer.words(study=40)


def test_a_rate_short_of_100_percent_is_never_printed_as_it():
    assert "Specificity: 99.96%" in repr(explorers.thousand_people(specificity=0.9996))
    table = pd.DataFrame({"truth": np.arange(2510) < 10, "score": (np.arange(2510) < 11).astype(int)})
    assert "1 false alarm | Specificity 99.96%" in explorers.threshold(rocnb.read(table)).words()


def test_a_users_study_starts_at_the_declared_threshold_and_stays_small():
    truth = np.arange(200_000) % 2 == 0
    table = pd.DataFrame({"truth": truth, "score": np.random.default_rng(1).normal(truth)})
    explorer = explorers.threshold(rocnb.read(table, threshold=0.25))
    assert counts(explorer)[0] == (table.score[truth] >= 0.25).sum()
    assert len(explorer.html()) < 150_000


def test_the_wrong_thing_is_refused_plainly():
    study = rocnb.example("breast-cytology")
    for call, message in [
        (lambda: explorers.threshold(study, test="nothing"), 'no test "nothing"'),
        (lambda: explorers.threshold("study.csv"), "rocnb.read"),
        (lambda: explorers.threshold(test="CT"), "needs a study"),
        (lambda: explorers.threshold().words(treshold=3), 'Did you mean "threshold"'),
        (lambda: explorers.threshold().words(axes="log"), "cannot be 'log'"),
        (lambda: explorers.threshold().words(threshold=np.nan), "cannot be nan"),
        (lambda: explorers.threshold().words(threshold=None), "cannot be None"),
        (lambda: explorers.costs().words(prevalence=25), "from 0.01 to 0.9"),
        (lambda: explorers.thousand_people(sensitivity="86%"), "0.86 for 86%"),
        (lambda: explorers.net_benefit(changes=(0.07, -0.025), level=0.9), "do not apply"),
        (lambda: explorers.net_benefit(changes=(0.07, -0.025), fixed="readers"), "do not apply"),
        (lambda: explorers.net_benefit(changes=(1, (2, 3))), "as proportions"),
        (lambda: explorers.costs().say(lambda wieght: wieght), 'Did you mean "weight"'),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_a_users_names_stay_text(offline_page):
    name = '</script><b>$x$ {0} "é"'
    table = pd.DataFrame({"truth": [0, 0, 1, 1], name: ["<i>low", "mid", "mid", "$high$"]})
    study = rocnb.read(table, score=name, order=["<i>low", "mid", "$high$"])
    (host,) = shown(offline_page, explorers.threshold(study))
    expect(host.locator(".readout")).to_contain_text(name)
    expect(host.locator("svg").first).to_contain_text("$high$")
    assert host.locator("b, i").count() == 0


def test_two_explorers_on_a_page_move_apart(offline_page):
    def pixels(host):
        return np.asarray(Image.open(BytesIO(host.locator("svg").first.screenshot())).convert("L"), dtype=int)

    def moved(host, before):
        """The share of the picture that changed by more than repainting an edge can."""
        return np.mean(abs(pixels(host) - before) > 60)

    explorer = explorers.threshold()
    first, second = shown(offline_page, explorer, explorer)
    before = pixels(first), pixels(second)
    first.get_by_label("Threshold", exact=True).fill("60")
    first.get_by_label("Sensitivity–specificity").check()
    expect(first).to_contain_text("True positives: 16")
    expect(second.get_by_label("ROC", exact=True)).to_be_checked()
    assert moved(first, before[0]) > 0.01
    assert moved(second, before[1]) < 0.001


@styled
def moving_parts(start):
    explorer = Explorer(
        "Parts", x=Slider("x", [1, 10, 100], start=start), side=Switch("Side", ["up", "down"])
    )
    (ax,) = explorer.panels("Every kind of part, on a log axis.")
    ax.set(xscale="log", xlim=(0.5, 200), ylim=(0, 10))
    ax.set_xticks([1, 10, 100], ["1", "10", "100"])
    explorer.area(
        ax, lambda: ([1, 100, 100, 1], [1, 1, 3, 3]), between=lambda x: (0.1, x), facecolor="#ff0000"
    )
    explorer.points(ax, lambda x: ([x, np.nan, x / 2][: 3 * (x > 1)], 8), color="#00ff00", markersize=12)
    explorer.line(ax, lambda x: (x, [4, 6]), color="#0000ff", linewidth=6)
    explorer.text(ax, lambda x: (x / 5, 5), "▇", color="#00ffff", size=9, ha="center", va="center")
    explorer.show(ax.plot(2, 7, "s", color="#ff00ff", markersize=12)[0], lambda x: x > 1)
    return explorer


def test_a_part_moved_in_the_browser_lands_where_matplotlib_draws_it(offline_page):
    def centres(png):
        pixels = np.asarray(Image.open(BytesIO(png)).convert("RGB"), dtype=int)
        colours = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 255, 255), (255, 0, 255)]
        return [
            np.argwhere(abs(pixels - c).sum(axis=2) < 30).mean(axis=0) / pixels.shape[:2] for c in colours
        ]

    moving_parts(10).figure().savefig(still := BytesIO(), format="png")
    offline_page.set_viewport_size({"width": 900, "height": 1400})
    (host,) = shown(offline_page, moving_parts(1))
    host.locator("[type=range]").fill("1")
    np.testing.assert_allclose(
        centres(host.locator(".panels svg").screenshot()), centres(still.getvalue()), atol=0.012
    )


def test_making_the_page_leaves_the_still_figure_as_it_was():
    explorer = moving_parts(10)
    figure = explorer.figure()
    explorer.html()
    np.testing.assert_array_equal(figure.axes[0].lines[1].get_xydata(), [[10, 4], [10, 6]])
    assert figure.axes[0].texts[0].get_text() == "▇" and figure.get_constrained_layout()
    assert plt.get_fignums() == []


def test_a_rule_follows_the_controls_behind_a_derived_value(offline_page):
    explorer = Explorer("Sums", a=Slider("a", [1, 2]), b=Slider("b", [10, 20, 30]), c=Slider("c", [0, 100]))
    explorer.panels("Nothing.")
    explorer.derive(total=lambda b, a: a + b, twice=lambda total: 2 * total)
    for extra in (0, 1):
        explorer.say(lambda c, twice: f"{twice + c + extra}")  # noqa: B023
    explorer.say("{a}")
    assert explorer.words(a=2, b=30) == "64 65 {a}"
    (host,) = shown(offline_page, explorer)
    host.get_by_label("b", exact=True).fill("2")
    host.get_by_label("c", exact=True).fill("1")
    expect(host.locator(".readout")).to_have_text("162 163 {a}")


def test_parts_added_after_a_first_look_move_too(offline_page):
    explorer = Explorer("Later", a=Slider("a", [1, 2]))
    (ax,) = explorer.panels("Two bars.")
    explorer.html()
    explorer.show(ax.bar([0, 1], [1, 2]), lambda a: a > 1)
    explorer.table(["", "Less"], ["One"], lambda a: [[a - 1]])
    explorer.say(lambda a=5, b=10: a + b)
    assert explorer.words() == "Less\nOne | 0\n11"
    (host,) = shown(offline_page, explorer)
    expect(host.locator("[display=none]")).to_have_count(2)
    host.get_by_label("a", exact=True).fill("1")
    expect(host.locator("[display=none]")).to_have_count(0)
    expect(host.locator(".readout p")).to_have_text("12")


def test_a_page_needs_no_widgets():
    script = "import sys, rocnb; rocnb.explorers.threshold().html(); assert 'ipywidgets' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
