"""`capture`: a block whose compiler passes become a trace."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from types import TracebackType

from ir_trace_widget.api.trace import Trace
from ir_trace_widget.api.view import store_of
from ir_trace_widget.capturing import hooks
from ir_trace_widget.capturing.recorder import Recorder
from ir_trace_widget.registry import compilers, imported_compilers


def capture(title: str = "Capture") -> AbstractContextManager[Trace, None]:
    """Record every pass that a compiler with a hook runs in a `with` block.

    The block gets the trace, which grows as passes run. Threads that it gives work to count too.
    """
    if not isinstance(title, str):
        raise TypeError(f"title must be a string, not {type(title).__name__}")
    return Capture(Trace(title))


class Capture(AbstractContextManager[Trace, None]):
    def __init__(self, trace: Trace, on_step: Callable[[int], None] | None = None) -> None:
        self._trace, self._on_step = trace, on_step
        self._recorder: Recorder | None = None

    def __enter__(self) -> Trace:
        if self._recorder:
            raise ValueError("this capture is already open; call capture() for another")
        store = store_of(self._trace)
        recorder = self._recorder = Recorder(store, self._on_step)
        recorder.guarded(partial(store.set_growing, True))
        hooks.attach(recorder)
        return self._trace

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        recorder, self._recorder = self._recorder, None
        if not recorder:
            return
        store = store_of(self._trace)

        def explain() -> None:
            # A fault of ours has already said why.
            if not store.steps and not recorder.has_faults:
                store.warn(_why_nothing(recorder, error))

        # Last to first, and each even if the user interrupts another.
        with ExitStack() as ending:
            ending.callback(recorder.guarded, partial(store.set_growing, False))
            ending.callback(recorder.guarded, explain)
            ending.callback(recorder.guarded, partial(hooks.detach, recorder))
            ending.callback(recorder.guarded, partial(recorder.close, error))


def _why_nothing(recorder: Recorder, error: BaseException | None) -> str:
    imported = imported_compilers()
    usual = [hook.if_silent for each in imported for hook in each.hooks if hook.if_silent]
    if recorder.missed_other_threads:
        reason = (
            "Passes ran only on threads that this block neither started nor gave work to; "
            "capture on the thread that compiles."
        )
    elif error and not isinstance(error, SystemExit):
        reason = f"{type(error).__name__} was raised before the first one."
    elif usual:
        reason = " ".join(dict.fromkeys(usual))
    elif imported:
        reason = (
            f"{' and '.join(each.name for each in imported)} ran none: the result may have come "
            "from a cache, or the compile may have run in another process."
        )
    else:
        known = ", ".join(each.name for each in compilers() if each.hooks)
        reason = f"None of {known} is imported. For another compiler, use trace.record(name, ir)."
    return f"No pass was captured. {reason}"
