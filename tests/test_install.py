"""Every command, from an installed copy, outside the checkout.

Here the wheel and the git URL are installed over this environment's libraries. `.ci/installs` makes whole
new environments, and names each one's command in ROCNB_INSTALLED.
"""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
import zipfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from support import ROOT, results

GIVEN = os.environ.get("ROCNB_INSTALLED")


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "-q", *map(str, arguments)], check=True)


def build(source, folder):
    pip("wheel", "--no-deps", "--no-build-isolation", "--no-index", "-w", folder, source)
    return next(folder.glob("rocnb-*.whl"))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build(ROOT, tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def installed(request, tmp_path_factory):
    """The `rocnb` command of another environment."""
    if GIVEN:
        return GIVEN
    home = tmp_path_factory.mktemp("environment")
    venv.create(home)
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    # A folder named in a .pth file lends its libraries, but not its own .pth link to the checkout.
    Path(paths["purelib"], "libraries.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    pip("--python", home, "install", "--no-deps", "--no-index", "-I", request.getfixturevalue("wheel"))
    return shutil.which("rocnb", path=paths["scripts"])


def command(installed, folder, line):
    done = subprocess.run([installed, *line.split()], cwd=folder, capture_output=True, errors="replace")
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    return done.stdout


@pytest.mark.skipif(bool(GIVEN) or not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_git_url_gives_the_same_files_as_the_checkout(wheel, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'core.autocrlf=true'")  # as Git for Windows is installed
    built = zipfile.ZipFile(build(f"git+{ROOT.as_uri()}", tmp_path))
    names, example = set(built.namelist()), "data/breast-cytology.csv"
    assert built.read(f"rocnb/{example}") == (ROOT / example).read_bytes()
    assert {"rocnb/notebooks/reports/accuracy.ipynb", "rocnb/data/breast-cytology.csv"} <= names
    assert names == set(zipfile.ZipFile(wheel).namelist())


def test_jupyterlab_finds_the_extension(installed):
    home = Path(installed).parents[1]
    assert (home / "share" / "jupyter" / "labextensions" / "rocnb" / "static" / "extension.js").exists()


def test_report(installed, tmp_path):
    command(installed, tmp_path, "report --example breast-cytology")
    assert results(tmp_path / "breast-cytology-report").query("measure == 'auc'").n.iloc[0] == 569


def test_check_and_plan(installed, tmp_path):
    line = "check --sensitivity 86 --specificity 66 --diseased 50 --non-diseased 50"
    assert "43" in command(installed, tmp_path, line)
    command(installed, tmp_path, "plan --auc 0.8 --difference 0.05 --readers 6 -o plan")
    assert list(tmp_path.glob("plan/*.html"))


def test_coursework(installed, tmp_path):
    (tmp_path / "class.csv").write_text("student\ns1\ns2\n")
    command(installed, tmp_path, "coursework set class.csv -o work")
    shutil.copytree(tmp_path / "work" / "students", tmp_path / "handed-in")
    command(installed, tmp_path, "coursework mark work handed-in")
    assert list(tmp_path.rglob("gradebook.csv"))


def test_learn(installed, tmp_path):
    private = {name: str(tmp_path / name) for name in ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR")}
    environment = os.environ | private | {"BROWSER": "true"}
    lab = psutil.Popen([installed, "learn"], cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True)
    try:
        address = next(line for line in lab.stderr if "token=" in line)
        assert "127.0.0.1" in address and lab.poll() is None
    finally:
        for process in [*lab.children(recursive=True), lab]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        lab.wait()
    copied = {path.name for path in tmp_path.glob("rocnb-course/lessons/*.ipynb")}
    assert copied == {path.name for path in ROOT.glob("notebooks/lessons/*.ipynb")}


@pytest.mark.skipif(not GIVEN, reason="the site's own tests build it; .ci/installs runs this one")
def test_site(installed, tmp_path):
    command(installed, tmp_path, "site pages")
    assert len(list(tmp_path.glob("pages/*.html"))) > 10
