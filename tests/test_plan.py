"""Planning: against RJafroc and pROC, and against simulated studies of the planned size."""

import re
from contextlib import chdir
from math import ceil

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from support import expected, reference, run

import rocnb
from rocnb import simulate
from rocnb.analysis.panel import performance
from rocnb.analysis.plan import pilot_variances
from rocnb.planning import plan
from rocnb.report.kernel import Kernel, execute
from rocnb.resources import NOTEBOOKS
from rocnb.simulate import Population
from rocnb.stats import auc_difference, metrics, power
from rocnb.stats.auc import Area
from rocnb.stats.proportions import wilson

STUDIES = 2000


def size(planned):
    return {group: planned.results.get(f"{group}_needed").value for group in ("diseased", "non_diseased")}


def studies(population, design, n=STUDIES):
    rng = np.random.default_rng(8)
    return (population.study(**design, seed=rng) for _ in range(n))


@pytest.mark.parametrize("name", ["vandyke", "franken"])
def test_reader_studies_match_rjafroc(name):
    block = expected("readers")["datasets"][name]["power"]
    pilot = rocnb.read(reference(f"public/{name}.csv"))
    variances = pilot_variances(pilot)
    for one in block["power"]:
        for fixed, key in (None, "random"), ("readers", "fixed_readers"), ("cases", "fixed_cases"):
            found = variances.power(one["effect"], one["readers"], one["cases"], fixed=fixed)
            assert found == pytest.approx(one[f"power_{key}"], abs=1e-8)
        assert variances.variance(one["readers"], one["cases"])[1] == pytest.approx(one["df2_random"])
    for one in block["cases_needed"]:
        found = plan(pilot=pilot, difference=one["effect"], readers=one["readers"]).results
        assert found.get("cases_needed").value == one["cases"]
        assert found.get("power").value == pytest.approx(one["power_random"], abs=1e-8)


def test_one_curve_matches_proc():
    names = {"ncases": "diseased", "ncontrols": "non_diseased", "kappa": "ratio"}
    for one in expected("tests")["power"]["one_curve"]:
        planned = plan(**{names.get(name, name): value for name, value in one["given"].items()})
        if "ncases" not in one["given"]:
            by_formula = [
                planned.results.select(f"{group}_needed", auc=one["auc"])[-1].value for group in size(planned)
            ]
            assert by_formula == [ceil(one["ncases"]), ceil(one["ncontrols"])]
            assert f"{by_formula[0]} diseased and {by_formula[1]} non-diseased" in repr(planned)
        elif "auc" in one["given"]:
            assert planned.results.get("power").value == pytest.approx(one["power"], abs=1e-8)
        else:
            assert planned.results.get("power").setting["auc"] == pytest.approx(one["auc"], abs=2e-4)
            continue
        assert power.one_auc_power(one["auc"], one["ncases"], one["ncontrols"]) == pytest.approx(one["power"])


def test_the_command_plans_from_a_pilot_file_and_draws_the_chart(tmp_path):
    pilot = reference("public/vandyke.csv")
    done = run("plan", "--pilot", pilot, "--difference", 0.05, "--readers", 6, "-o", tmp_path)
    assert "6 readers each read 170 cases" in done.stdout
    assert {"plan.html", "plan.csv", "plan-chart.png", "plan-chart.svg"} <= {
        p.name for p in tmp_path.iterdir()
    }


def chance_power(population, design):
    return np.mean([rocnb.auc(*study.reads("test")[1:]).low > 0.5 for study in studies(population, design)])


@pytest.mark.parametrize("assumed", [{"auc": 0.7}, {"auc": 0.65, "ratio": 3, "power": 0.9}])
def test_simulated_power_against_chance(assumed):
    planned = plan(**assumed)
    found = chance_power(Population({"test": assumed["auc"]}), size(planned))
    assert found == pytest.approx(planned.results.get("power").value, abs=0.05)


def paired_power(population, design):
    areas = (
        [Area.of(*study.reads(test)[1:]) for test in study.tests] for study in studies(population, design)
    )
    return np.mean([auc_difference.paired(new, old)[0].shown(0.95) != 0 for old, new in areas])


@pytest.mark.parametrize(("old", "new", "correlation", "ratio"), [(0.7, 0.8, 0.5, 1), (0.92, 0.85, 0.75, 3)])
def test_simulated_power_of_two_paired_tests(old, new, correlation, ratio):
    planned = plan(auc=old, difference=new - old, correlation=correlation, ratio=ratio)
    found = paired_power(Population({"old": old, "new": new}, correlation=correlation), size(planned))
    assert found == pytest.approx(planned.results.get("power").value, abs=0.05)


def test_simulated_power_of_two_paired_tests_from_a_pilot():
    population = Population({"old": 0.75, "new": 0.85}, spread=1.5, cuts=(0.4, 0.7, 0.9))
    pilot = population.study(diseased=4000, non_diseased=8000)
    planned = plan(pilot=simulate.table(pilot), difference=population.area("new") - population.area("old"))
    assert paired_power(population, size(planned)) == pytest.approx(
        planned.results.get("power").value, abs=0.05
    )


def reader_power(population, design, fixed=None):
    found = (performance(study, metrics.empirical_auc) for study in studies(population, design))
    return np.mean([one.contrast([-1, 1], fixed=fixed).shown(0.95) != 0 for one in found])


@pytest.mark.parametrize("readers", [3, 5, 10])
def test_simulated_power_of_a_reader_study(readers):
    population = Population(
        {"old": 0.8, "new": 0.87}, agreement=0.25, reader_variance=0, interaction_variance=0.002
    )
    # A reader's AUC is Φ(z + e/√2), where e, the gap between the two classes' shifts, has variance 2 × 0.002.
    slopes = np.exp(-(np.array([0.8416, 1.1264]) ** 2) / 2) / np.sqrt(2 * np.pi)
    # Readers' AUCs correlate less than their scores do, so that assumption is measured in a very large study.
    large = pilot_variances(population.study(readers=20, diseased=5000, non_diseased=5000))
    spread = {"reader_sd": np.sqrt(0.002 * slopes @ slopes), "reader_correlation": large.shared / large.own}
    planned = plan(auc=0.8, difference=0.07, readers=readers, **spread)
    found = reader_power(population, size(planned) | {"readers": readers})
    assert found == pytest.approx(planned.results.get("power").value, abs=0.05)


def test_simulated_power_of_a_reader_study_from_a_pilot():
    population = Population({"old": 0.8, "new": 0.87}, cuts=(0.4, 0.7, 0.9), interaction_variance=0.004)
    pilot = population.study(readers=150, diseased=1000, non_diseased=1500)
    planned = plan(pilot=pilot, readers=6, difference=population.area("new") - population.area("old"))
    found = reader_power(population, size(planned) | {"readers": 6})
    assert found == pytest.approx(planned.results.get("power").value, abs=0.05)


@pytest.mark.parametrize(
    ("assumed", "population", "simulated"),
    [
        ({"auc": 0.9}, Population({"test": 0.9}), chance_power),
        (
            {"auc": 0.55, "difference": 0.3, "correlation": 0.9, "ratio": 5},
            Population({"old": 0.55, "new": 0.85}, correlation=0.9),
            paired_power,
        ),
    ],
)
def test_no_plan_asks_for_a_size_at_which_the_formula_is_optimistic(assumed, population, simulated):
    planned = plan(**assumed)
    assert size(planned)["diseased"] == 15
    assert simulated(population, size(planned)) > planned.results.get("power").value - 0.05

    by_formula = {group: planned.results.select(f"{group}_needed")[1].value for group in size(planned)}
    too_small = plan(**assumed | {"ratio": None}, **by_formula)
    if simulated is chance_power:  # for two tests, the fault at this size is an unreliable interval
        assert simulated(population, by_formula) < too_small.results.get("power").value - 0.05
    assert any(
        block.kind == "warning" and "can be optimistic" in block.text
        for block in too_small.sections["For the protocol"]
    )


def test_a_reader_study_from_a_pilot_has_its_own_minimum():
    pilot = Population({"old": 0.7, "new": 0.9}).study(readers=6, diseased=40, non_diseased=120)
    assert size(plan(pilot=pilot, difference=0.3)) == {"diseased": 10, "non_diseased": 30}


def test_simulated_studies_reach_the_planned_precision():
    cases = size(plan(sensitivity=0.9, precision=0.05))["diseased"]
    intervals = [wilson(k, cases) for k in np.random.default_rng(8).binomial(cases, 0.9, STUDIES)]
    assert np.mean([one.high - one.low for one in intervals]) / 2 == pytest.approx(0.05, rel=0.03)
    drawn = studies(Population({"test": 0.85}), size(plan(auc=0.85, precision=0.05, ratio=2)), 500)
    intervals = [rocnb.auc(*study.reads("test")[1:]) for study in drawn]
    assert np.mean([one.high - one.low for one in intervals]) / 2 == pytest.approx(0.05, rel=0.03)


def test_precision_at_a_prevalence_beside_the_usual_formula():
    planned = plan(sensitivity="90%", specificity=0.8, precision=0.05, prevalence=0.2)
    default, usual = planned.results.select("diseased_needed", of="sensitivity")
    assert usual.value == ceil(1.96**2 * 0.9 * 0.1 / 0.05**2)
    halves = [
        (one.high - one.low) / 2 for one in (wilson(0.9 * n, n) for n in (default.value - 1, default.value))
    ]
    assert halves[0] > 0.05 >= halves[1]
    assert planned.results.get("cases_needed").value == 5 * default.value


def test_no_number_of_cases_is_enough_for_too_few_readers():
    planned = plan(auc=0.8, difference=0.03, readers=4)
    assert "With 4 readers, no number of cases would be enough" in repr(planned)
    assert not planned.results.get("cases_needed").exists
    fewest = int(re.search(r"at least (\d+) readers", repr(planned))[1])
    lines = {line.get_gid(): line for line in planned.figures[0].drawing.axes[0].lines}
    assert max(lines["hopeless"].get_xdata()) + 1 == fewest == min(lines["needed"].get_xdata())


@pytest.mark.parametrize(
    "assumed",
    [
        {"auc": 0.8, "difference": 0.01, "prevalence": 0.0001},
        {"auc": 0.8, "difference": 0.0001, "readers": 6, "fixed": "readers"},
        {"auc": 0.8, "difference": 0.0001, "readers": 6, "reader_sd": 0},
        {"sensitivity": 0.9, "precision": 0.001, "prevalence": 0.0001},
        {"sensitivity": 0.9, "precision": 0.0001, "cases": 100},
    ],
)
def test_the_limit_of_the_search_is_named_and_not_blamed_on_readers(assumed):
    planned = plan(**assumed)
    assert "No number of cases up to 10,000,000" in repr(planned)
    assert not re.search("never|between readers", repr(planned))
    assert not planned.results.get("cases_needed").exists


def test_a_given_size_is_set_against_the_precision_asked_for():
    assert "For ±0.05 it needs 141 diseased cases" in repr(plan(sensitivity=0.9, diseased=20, precision=0.05))


@pytest.mark.parametrize(
    ("assumed", "said"),
    [
        ({}, "Say what the study should do"),
        ({"auc": 0.5}, "No number of cases"),
        ({"auc": 0.8, "difference": 0}, "No number of cases"),
        ({"auc": 0.97, "difference": 0.05}, "under 1"),
        ({"auc": 0.8, "readers": 5}, "also needs --difference"),
        ({"sensitivity": 0.9}, "also needs --precision"),
        ({"sensitivity": 0.9, "precision": 0.05, "readers": 4}, "--readers cannot apply"),
        ({"auc": 0.8, "ratio": 2, "prevalence": 0.1}, "--prevalence cannot apply"),
        ({"auc": 0.8, "positive": "Poor"}, "how to read a pilot"),
        ({"auc": 0.8, "cases": 10, "prevalence": 0.01}, "two of each"),
        ({"pilot": Population({"a": 0.8}).study(), "difference": 0.05}, "exactly two tests"),
        ({"pilot": Population({"a": 0.8, "b": 0.9}).study()}, "also needs --difference"),
        (
            {"pilot": Population({"a": 0.8, "b": 0.9}).study(), "difference": 0.05, "readers": 5},
            "cannot show",
        ),
        (
            {"pilot": Population({"a": 0.8, "b": 0.9}).study(readers=4, blocks=2), "difference": 0.05},
            "every case",
        ),
    ],
)
def test_refusals(assumed, said):
    with pytest.raises(rocnb.InputError, match=re.escape(said)):
        plan(**assumed)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "assumed",
    [
        {"sensitivity": 1, "precision": 0.49},
        {"specificity": 0.5, "precision": 0.00001},
        {"specificity": 0.9, "non_diseased": 2},
        {"auc": 0.99999, "prevalence": "0.001%"},
        {"auc": 0.50001},
        {"auc": 0.5, "difference": 0.49, "readers": 1000, "reader_sd": 0, "reader_correlation": 0},
        {"auc": 0.8, "difference": 0.00001, "readers": 2, "cases": 4, "fixed": "cases"},
    ],
)
def test_extreme_assumptions_give_plain_words(assumed, tmp_path):
    planned = plan(**assumed)
    assert not re.search(r"\b(nan|inf|None)\b", repr(planned))
    assert planned.save(tmp_path).exists()


def test_the_notebook_takes_parameters_and_refuses_a_misspelt_one():
    notebook = NOTEBOOKS / "plan.ipynb"
    assert "62 cases (31 diseased" in str(execute(notebook, {"auc": 0.7}).cells)
    with pytest.raises(rocnb.InputError, match='Did you mean "readers"'):
        execute(notebook, {"auc": 0.8, "difference": 0.05, "raeders": 6})


def run_all(old, new):
    """The code of plan.ipynb after one edit."""
    cells = [c for c in nbformat.read(NOTEBOOKS / "plan.ipynb", as_version=4).cells if c.cell_type == "code"]
    return [nbformat.v4.new_code_cell(cell.source.replace(old, new)) for cell in cells]


def test_in_one_kernel_a_typo_is_corrected_and_the_users_own_variables_do_no_harm(tmp_path):
    runs = [
        run_all("\nauc = None", "\nauc = 0.7\nraeders = 6"),
        run_all("\nauc = None", "\nauc = 0.7"),
        [nbformat.v4.new_code_cell("scores, groups, score = [1, 2], {'a': 1}, 3")],
        run_all("\nauc = None", "\nauc = 0.8"),
    ]
    notebook = nbformat.v4.new_notebook(cells=[cell for cells in runs for cell in cells])
    with chdir(tmp_path):
        NotebookClient(notebook, kernel_manager_class=Kernel, allow_errors=True).execute()
    typo, corrected, _, again = (str(cells[-1].outputs) for cells in runs)
    assert 'Did you mean "readers"' in typo
    assert "62 cases (31 diseased" in corrected
    assert f"{plan(auc=0.8).results.get('cases_needed').value} cases (" in again
