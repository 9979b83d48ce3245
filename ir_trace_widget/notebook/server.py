"""Jupyter's server analyses a stored trace whose output holds no analysis for its viewer.

So a notebook of any earlier release opens whole, with no kernel. js/src/entries/lab.ts asks.
"""

import asyncio
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

_MAX_AT_ONCE = 2


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from jupyter_server.auth.decorator import authorized
    from jupyter_server.base.handlers import APIHandler
    from jupyter_server.utils import url_path_join
    from tornado.web import authenticated

    turns = asyncio.Semaphore(_MAX_AT_ONCE)

    class AnalysisHandler(APIHandler):
        @authenticated
        @authorized("read", "contents")  # type: ignore[untyped-decorator]
        async def post(self) -> None:
            async with turns:
                answer = await asyncio.to_thread(_analyse_apart, self.request.body)
            await self.finish(answer)

    route = url_path_join(server.web_app.settings["base_url"], "ir-trace", "analysis")
    server.web_app.add_handlers(".*$", [(route, AnalysisHandler)])


def _analyse_apart(request: bytes) -> bytes:
    """In a process of its own, which leaves the server its time and its memory."""
    # Not in the notebooks' folder, whose files would be imported before the library's.
    home = Path(__file__).parents[2]
    command = [sys.executable, "-m", __name__]
    done = subprocess.run(command, input=request, capture_output=True, cwd=home)
    problem = {"problem": f"The analysis ended with code {done.returncode}."}
    return json.dumps(problem).encode() if done.returncode else done.stdout


def _analyse(stored: dict[str, Any]) -> dict[str, Any]:
    from ir_trace_widget.model.errors import TraceError
    from ir_trace_widget.report.page import read_stored, viewer_digest
    from ir_trace_widget.store import Store

    try:
        record, _ = read_stored(stored, "The stored trace")
        return {**Store(record).payload(), "viewer": viewer_digest()}
    except TraceError as error:
        return {"problem": f"{error}."}


if __name__ == "__main__":
    json.dump(_analyse(json.load(sys.stdin)), sys.stdout)
