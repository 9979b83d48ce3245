"""Which passes ran which. A log of afters prints a pass after those that it ran, and no more."""

import re
from collections.abc import Callable, Sequence

from ir_trace_widget.compilers.mlir.operations import Operation
from ir_trace_widget.compilers.mlir.runs import Run
from ir_trace_widget.plugin import Side, Snapshot, SnapshotPool

_Belongs = Callable[[Run, Operation], bool]
"""Whether a run may be among the contents of a pass on an operation."""

_PRECEDED = "{} changed this text ahead of this pass, and did not print it."
_ITERATION = re.compile(r"iree\.fixedpoint\.iteration = \d+")
_CALL = re.compile(r"(?<![\w.])(?:\w+\.)?call @[\w$.-]+")


def name_of(run: Run) -> str:
    return run.dumps[0].name.removesuffix("Pass")


def _is_function(operation: Operation) -> bool:
    return operation.outline.key.is_function or operation.outline.opcode.endswith("initializer")


def _on_own_function(run: Run, owner: Operation) -> bool:
    own = run.operation
    return own is not None and _is_function(own) and own.parent in (owner, None)


def _simplifies(run: Run, _owner: Operation) -> bool:
    return (
        name_of(run) == "Canonicalizer"
        and run.operation is not None
        and _is_function(run.operation)
    )


def _iterates(run: Run, owner: Operation) -> bool:
    """The module says so while it is iterated on."""
    if run.operation is not owner:
        return _on_own_function(run, owner)
    return bool(_ITERATION.search(_header(run.dumps[0].snapshot)))


def _header(snapshot: Snapshot) -> str:
    return next((line for line in snapshot.lines if not line.startswith(("#", "!"))), "")


def _links(run: Run, owner: Operation) -> bool:
    return run.operation is not owner or name_of(run).endswith("LinkExecutables")


def _named(*names: str) -> _Belongs:
    return lambda run, _owner: name_of(run) in names


def _anything(_run: Run, _owner: Operation) -> bool:
    return True


_CONTENTS: dict[str, _Belongs] = {
    "OpPipelineAdaptor": _on_own_function,
    "Inliner": _simplifies,
    "FixedPointIterator": _iterates,
    "AutoInputConversionPipeline": _anything,
    "ConfigureTargetExecutableVariants": _anything,
    "TranslateTargetExecutableVariants": _anything,
    "LowerExecutableTarget": _anything,
    "ConfigureExecutables": _named("ConfigureTargetExecutableVariants"),
    "TranslateExecutables": _named("TranslateTargetExecutableVariants"),
    "TranslateAllExecutables": _named("TranslateTargetExecutableVariants"),
    "SerializeExecutables": _named("SerializeTargetExecutables"),
    "SerializeAllExecutables": _named("SerializeTargetExecutables"),
    "LinkTargetExecutables": _links,
    "LinkAllExecutables": _named("LinkTargetExecutables", "SymbolDCE"),
    "ConvertToLLVM": lambda run, _owner: name_of(run) == "OpPipelineAdaptor" and not run.children,
}


def nest(runs: Sequence[Run]) -> list[Run]:
    """Set each run's parent and children. Gives the parents."""
    outermost: list[Run] = []
    parents = []
    for run in runs:
        name = re.sub(r".+(?=LowerExecutableTarget$)", "", name_of(run))
        if run.operation and name in _CONTENTS:
            _adopt(run, run.operation, _CONTENTS[name], outermost)
            parents += [run] * bool(run.children)
        outermost.append(run)
    return parents


def _adopt(parent: Run, owner: Operation, belongs: _Belongs, outermost: list[Run]) -> None:
    around, beside = list(owner.lineage())[1:], []
    while outermost and outermost[-1].operation not in around:
        run = outermost[-1]
        # Threads work on other dispatches meanwhile.
        if around and not (run.operation and owner in run.operation.lineage()):
            beside.append(outermost.pop())
        elif belongs(run, owner):
            run.parent = parent
            parent.children.append(outermost.pop())
        else:
            break
    parent.children.reverse()
    outermost += reversed(beside)


def give_back_own_work(parent: Run, pool: SnapshotPool) -> None:
    """What a pass does ahead of one that it runs first shows in that one's dump."""
    name = name_of(parent)
    for child in parent.children:
        if len(child.texts) < 2:
            continue
        if name == "FixedPointIterator" and child.operation is parent.operation:
            child.texts["before"] = _in_iteration(child.texts["before"], child.texts["after"], pool)
        has_inlined = name == "Inliner" and _callees(child, "before") != _callees(child, "after")
        if has_inlined or name == "ConvertToLLVM":
            del child.texts["before"]
            child.is_guessed = child.is_shared = False
            child.notes += (_PRECEDED.format(parent.dumps[0].name),)


def _callees(run: Run, side: Side) -> list[str]:
    return _CALL.findall(run.texts[side].text)


def _in_iteration(before: Snapshot, after: Snapshot, pool: SnapshotPool) -> Snapshot:
    """The iterator counts its rounds in the module's attributes."""
    old, new = _header(before), _header(after)
    if _ITERATION.findall(old) == _ITERATION.findall(new):
        return before
    return pool.from_lines([new if line == old else line for line in before.lines], "mlir")
