"""The example plug-in, installed with pip where only a child process sees it."""

import os
import subprocess
import sys

from tests.corpus import ROOT

PROGRAM = """proc f $0 $1
  $2 <- minus $0 $1
  $3 <- times $0 2
  $4 <- plus $3 $1
  give $4
end
"""


def install_toy(folder):
    """Gives a function that runs Python there, with the plug-in."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--target", folder / "site", ROOT / "examples/toy"], check=True)
    environment = os.environ | {"PYTHONPATH": f"{folder / 'site'}{os.pathsep}{ROOT}"}

    def python(*arguments):
        options = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
        done = subprocess.run([sys.executable, *arguments], input=PROGRAM, **options)
        assert done.returncode == 0, done.stderr
        return done

    (folder / "toy.log").write_text(python("-m", "toyc").stdout)
    return python
