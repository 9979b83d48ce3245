"""A real Jupyter server on loopback, and a notebook open in it."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

from tests.corpus import ROOT

_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
_NOTEBOOK = "window.jupyterapp.shell.currentWidget"


class Server(NamedTuple):
    url: str
    token: str
    folder: Path
    route: str
    """The part of the address before a notebook's name."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process, log):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"the server did not start:\n{log.read_text()}")


@contextmanager
def running_server(home, module="jupyterlab", route="doc/tree"):
    folder, port, token = home / "notebooks", free_port(), secrets.token_hex(16)
    folder.mkdir()
    for name, values in _SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(home / name) for name in private}
    environment |= {
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "PYTHONPATH": str(ROOT),
        # This checkout's extensions, whichever are installed.
        "JUPYTER_PATH": str(ROOT / "build/jupyter/share"),
        "JUPYTER_CONFIG_PATH": str(ROOT / "build/jupyter/etc"),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    command = [sys.executable, "-m", module, "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", f"--IdentityProvider.token={token}", "--expose-app-in-browser"]
    command += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    log = home / "server.log"
    with log.open("w") as stream:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=stream, stderr=stream
        )
    try:
        wait_for_port(port, process, log)
        yield Server(f"http://127.0.0.1:{port}", token, folder, route)
    finally:
        process.terminate()
        process.wait(30)


def expect_graph(viewer):
    """Every host hands the layout engine over in its own way."""
    viewer.get_by_role("tab", name="Graph").click()
    expect(viewer.locator(".graph-node").first).to_be_attached()


def _cell(cell):
    return nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell


class Notebook:
    def __init__(self, page, server, cells):
        """A cell is its code, or one that was saved with its outputs."""
        self.page = page
        self.path = server.folder / f"{secrets.token_hex(4)}.ipynb"
        document = nbformat.v4.new_notebook(cells=list(map(_cell, cells)))
        document.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(document, self.path)
        if any(cell.outputs for cell in document.cells):
            data = server.folder.parent / "JUPYTER_DATA_DIR"
            data.mkdir(exist_ok=True)
            NotebookNotary(data_dir=str(data)).sign(nbformat.read(self.path, 4))
        page.set_default_timeout(90_000)
        if page.url.startswith(server.url):
            command = "jupyterapp.commands.execute('docmanager:open', { path })"
            page.evaluate(f"(path) => {command}.then(() => null)", self.path.name)
        else:
            page.goto(f"{server.url}/{server.route}/{self.path.name}?token={server.token}")
        page.wait_for_function(
            "(path) => window.jupyterapp?.shell.currentWidget?.context?.path === path",
            arg=self.path.name,
        )
        self.wait_for_kernel()

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
        self.page.evaluate(f"{kernel}.info.then(() => null)")

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def run(self, index, *, wait=True):
        """Runs a cell as the user would, and gives its element."""
        self.page.evaluate(
            f"""async ([index, wait]) => {{
              {_NOTEBOOK}.content.activeCellIndex = index;
              const done = window.jupyterapp.commands.execute("notebook:run-cell");
              if (wait) await done;
            }}""",
            [index, wait],
        )
        return self.cell(index)

    def evaluate(self, expression):
        """The `repr` of an expression in the kernel, once earlier messages have been handled."""
        result = self.page.evaluate(
            f"""async (value) => {{
              const {{ kernel }} = {_NOTEBOOK}.sessionContext.session;
              const request = {{ code: "", user_expressions: {{ value }} }};
              return (await kernel.requestExecute(request).done).content.user_expressions.value;
            }}""",
            expression,
        )
        assert result["status"] == "ok", result
        return result["data"]["text/plain"]

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while self.evaluate(condition) != "True":
            assert time.monotonic() < deadline, condition
            time.sleep(0.1)

    def wait_for_stored(self, index, text):
        """Until the plain text of a cell's stored outputs holds `text`."""
        self.page.wait_for_function(
            f"""([index, text]) => {_NOTEBOOK}.content.model.cells.get(index).outputs.toJSON()
              .some((output) => `${{output.data?.["text/plain"]}}`.includes(text))""",
            arg=[index, text],
        )

    def reopen_without_kernel(self, *, is_trusted=True):
        """Saves, ends the kernel and opens the notebook again, as someone else's if not trusted."""
        self.save()
        self.page.evaluate(f"{_NOTEBOOK}.sessionContext.shutdown()")
        if not is_trusted:
            # A change breaks the signature.
            self.path.write_text(self.path.read_text().replace("import ", "import  ", 1))
        self.page.evaluate(
            f"""async (path) => {{
              {_NOTEBOOK}.dispose();
              const options = {{ path, kernelPreference: {{ shouldStart: false }} }};
              await window.jupyterapp.commands.execute("docmanager:open", options);
            }}""",
            self.path.name,
        )

    def restart_kernel(self):
        self.page.evaluate(f"{_NOTEBOOK}.sessionContext.restartKernel()")

    def reload(self):
        self.page.reload()
        self.wait_for_kernel()

    def save(self):
        self.page.evaluate(f"{_NOTEBOOK}.context.save()")
        return self.path

    def close(self):
        self.page.evaluate(f"{_NOTEBOOK}?.sessionContext?.shutdown()")
        self.page.evaluate(f"{_NOTEBOOK}?.dispose()")
