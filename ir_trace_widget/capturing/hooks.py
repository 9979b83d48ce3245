"""Keeping the compilers hooked for as long as any capture is open."""

import sys
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ir_trace_widget.capturing.events import follow_threads, open_recorders, recorders, serve
from ir_trace_widget.capturing.recorder import Recorder
from ir_trace_widget.model.compiler import Hook, Lazy
from ir_trace_widget.registry import compilers

_lock = threading.RLock()
_undo = ExitStack()
_hooked: set[tuple[str, str]] = set()


class ImportWatcher:
    """A finder for `sys.meta_path` that leaves the finding and loading to the others."""

    def __init__(self, names: Collection[str], on_import: Callable[[str], None]) -> None:
        self._names, self._on_import = names, on_import

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._names:
            return None
        others = (each for each in sys.meta_path if each is not self and hasattr(each, "find_spec"))
        spec = next(filter(None, (each.find_spec(name, path, target) for each in others)), None)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec, self._on_import)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, spec: ModuleSpec, on_import: Callable[[str], None]) -> None:
        self._spec, self._on_import = spec, on_import
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        self._on_import(self._spec.name)


def attach(recorder: Recorder) -> None:
    """Have the calling thread's passes recorded."""
    with _lock:
        open_recorders.append(recorder)
        serve((*recorders(), recorder))
        if len(open_recorders) == 1:
            follow_threads(_undo)
            watcher = ImportWatcher(_hooks(), _hook)
            sys.meta_path.insert(0, watcher)
            _undo.callback(_remove_finder, watcher)
            _undo.callback(_hooked.clear)
    for name in _hooks():
        if sys.modules.get(name):
            _hook(name)


def detach(recorder: Recorder) -> None:
    with _lock:
        open_recorders.remove(recorder)
        if not open_recorders:
            _undo.close()


def _hooks() -> dict[str, list[tuple[str, Hook]]]:
    """By the module that they need, each with its compiler's name."""
    hooks: dict[str, list[tuple[str, Hook]]] = {}
    for compiler in compilers():
        for hook in compiler.hooks:
            hooks.setdefault(hook.module, []).append((compiler.name, hook))
    return hooks


def _hook(module: str) -> None:
    for compiler, hook in _hooks()[module]:
        # Importing while we hold the lock could deadlock with a thread that imports the compiler.
        install = hook.install
        try:
            install = install.load() if isinstance(install, Lazy) else install
            with _lock, ExitStack() as undo:
                if (compiler, module) not in _hooked and open_recorders:
                    install(sys.modules[module], undo)
                    _undo.push(undo.pop_all())
                    _hooked.add((compiler, module))
        except Exception as fault:
            reason = f"this version of {compiler} cannot be hooked: {fault}"
            for recorder in [each for each in open_recorders if each.is_open]:
                recorder.report(RuntimeError(reason))


def _remove_finder(watcher: ImportWatcher) -> None:
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not watcher]
