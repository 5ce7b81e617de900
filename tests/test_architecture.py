import ast
import json
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from importlib.metadata import packages_distributions

import pytest
from support import ROOT


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", cwd=ROOT)


def loaded_by(code):
    done = python(f"import sys; {code}; print(*sys.modules)")
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def test_modules_import_only_from_the_layers_before_them():
    done = python("from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))")
    assert done.returncode == 0, done.stdout


def test_the_python_functions_load_no_figures_or_notebooks():
    loaded = loaded_by("from rocnb import *")
    assert "rocnb.analysis.compare" in loaded
    assert not loaded & {"matplotlib", "ipywidgets", "papermill", "scipy.stats"}


@pytest.mark.parametrize("code", ["import rocnb", "from rocnb.cli import main; main([])"])
def test_help_waits_for_no_library(code):
    assert not loaded_by(code) & {"numpy", "pandas", "yaml", "nbformat"}


def test_what_is_imported_and_what_is_declared_are_the_same():
    def canonical(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    sources = [path.read_text(encoding="utf-8") for path in ROOT.glob("rocnb/**/*.py")]
    for path in ROOT.glob("notebooks/**/*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        sources += ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    nodes = [node for source in sources for node in ast.walk(ast.parse(re.sub(r"(?m)^%.*", "", source)))]
    modules = [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    others = {module.partition(".")[0] for module in modules} - {"rocnb", *sys.stdlib_module_names}
    providers = packages_distributions()
    imported = {canonical(providers.get(module, [module])[0]) for module in others}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    # The kernel is started as a program, and a line for some platforms only holds back another's dependency.
    everywhere = [line for line in project["dependencies"] if ";" not in line]
    assert imported | {"ipykernel"} == set(map(canonical, everywhere))


def test_a_reports_kernel_starts_before_the_slow_imports_and_loads_only_what_it_uses():
    assert not loaded_by("import rocnb.report.batch") & {"pandas", "nbformat", "papermill"}
    kernel = loaded_by("import rocnb.report.preload, rocnb.sections.auc, rocnb.sections.summary_curve")
    assert "pandas" in kernel and not kernel & {"nbformat", "scipy.optimize", "scipy.stats"}


def test_every_benchmark_of_speed_can_be_loaded():
    """Those that need a peer which is not installed are loaded as far as that peer."""
    for path in (ROOT / "benchmarks" / "speed").glob("[!_]*.py"):
        try:
            assert callable(import_module(f"benchmarks.speed.{path.stem}").lines)
        except ModuleNotFoundError as lacking:
            assert not lacking.name.startswith(("rocnb", "benchmarks"))
