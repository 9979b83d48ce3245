"""Installed outside the checkout, the command does the main job."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from hashlib import sha256
from pathlib import Path

import pytest

import ir_trace_widget as irt
from tests.corpus import ROOT, SAMPLES

UV = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

pytestmark = pytest.mark.skipif(not UV, reason="uv is not installed; `make test` installs it")


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a fresh repository: nothing built, and no `node_modules`."""
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
        run("git", *command, cwd=copy)
    return copy


def install_and_report(requirement, folder, *flags):
    run(UV, "venv", "--python", sys.executable, "environment", cwd=folder)
    run(UV, "pip", "install", "--python", "environment", *flags, requirement, cwd=folder)
    run(folder / "environment/bin/ir-trace", SAMPLES / "pypto", cwd=folder)
    assert irt.load(folder / "ir_trace.html").step(4).name == "ConvertToSSA"
    extension = folder / "environment/share/jupyter/labextensions/ir-trace-widget"
    load = json.loads((extension / "package.json").read_text())["jupyterlab"]["_build"]["load"]
    digest = sha256((extension / "static/widget.js").read_bytes()).hexdigest()[:16]
    assert digest in (extension / load).read_text()
    settings = folder / "environment/etc/jupyter/jupyter_server_config.d/ir-trace-widget.json"
    assert "ir_trace_widget.notebook.server" in settings.read_text()
    script = "import ir_trace_widget as irt; widget = irt.TraceWidget(irt.example());"
    script += "print(widget.step, widget._stored()['viewer'])"
    assert run(folder / "environment/bin/python", "-c", script, cwd=folder) == f"4 {digest}\n"


def test_a_wheel_built_from_the_sdist(repository, tmp_path):
    run(UV, "build", "--python", sys.executable, "--out-dir", tmp_path, cwd=repository)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"ir_trace_widget/py.typed", "ir_trace_widget/static/NOTICES.txt"} <= set(names)
    assert {name.split("/")[0].partition("-")[0] for name in names} == {"ir_trace_widget"}
    install_and_report(wheel, tmp_path)


def test_a_git_url(repository, tmp_path):
    install_and_report(f"git+{repository.as_uri()}", tmp_path)


def test_an_editable_install(repository, tmp_path):
    install_and_report(repository, tmp_path, "--editable")
