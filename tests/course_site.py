"""The site, built once for every test that opens it."""

from support import run


def built(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "the course"
    if not folder.exists():
        done = run("site", folder)
        assert (done.returncode, done.stderr) == (0, "")
        assert str(folder / "index.html") in done.stdout
    return folder
