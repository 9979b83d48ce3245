"""The cell magics that `%load_ext ir_trace_widget` adds."""

import ast
import inspect
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any, NamedTuple

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from ir_trace_widget.capturing.capture import capture
from ir_trace_widget.notebook.display import show
from ir_trace_widget.notebook.opt_magic import ir_opt_magic, is_variable
from ir_trace_widget.support.progress import in_notebook

_CALL = re.compile(r"get_ipython\(\)\.run_cell_magic\(('ir_trace', .*)\)\s*", re.DOTALL)


class _Cell(NamedTuple):
    statements: CodeType
    value: CodeType
    """Its last expression, or None."""


def register_magics(shell: Any) -> None:
    def ir_trace(line: str, cell: str) -> object:
        """Run the cell, and show every compiler pass that it runs.

        `%%ir_trace NAME` also keeps the trace in the variable NAME.
        """
        variable = line.partition("#")[0].strip()
        if variable and not is_variable(variable):
            raise UsageError(f"%%ir_trace takes at most the name of a variable, got {variable!r}")
        code = _compiled(cell, shell)
        return (_run_awaiting if any(map(_awaits, code)) else _run)(variable, code, shell)

    def ir_opt(line: str, cell: str) -> object:
        return ir_opt_magic(line, cell, shell)

    def await_ir_trace(lines: list[str]) -> list[str]:
        """IPython runs a magic as a plain call, so a cell that awaits must be awaited."""
        call = _CALL.fullmatch("".join(lines))
        # The magic reports a mistake in the cell, with its place.
        with suppress(SyntaxError, ValueError):
            source = shell.transform_cell(ast.literal_eval(call[1])[2]) if call else ""
            if _awaits(compile(source, "<cell>", "exec", _flags(shell))):
                return [f"await {lines[0]}", *lines[1:]]
        return lines

    ir_opt.__doc__ = ir_opt_magic.__doc__
    shell.register_magic_function(ir_trace, "cell")
    # Pass options are written in braces, which IPython would take for Python expressions.
    shell.register_magic_function(no_var_expand(ir_opt), "cell")
    shell.input_transformers_post.append(await_ir_trace)


def _flags(shell: Any) -> int:
    return ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if shell.autoawait else 0


def _awaits(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_COROUTINE)


def _compiled(cell: str, shell: Any) -> _Cell:
    """Not for `shell.run_cell`, which would keep an exception from stopping the notebook's run."""
    source = shell.transform_cell(cell)
    # Cached, because some compilers read a kernel's source back.
    filename = shell.compile.cache(source, shell.execution_count, raw_code=cell)
    module = shell.transform_ast(shell.compile.ast_parse(source, filename))
    last = module.body[-1] if module.body else None
    is_shown = isinstance(last, ast.Expr) and not _is_silenced(source, last)
    value = ast.Expression(module.body.pop().value) if is_shown else "None"
    with shell.compile.extra_flags(_flags(shell)):
        return _Cell(
            shell.compile(module, filename, "exec"), shell.compile(value, filename, "eval")
        )


def _is_silenced(source: str, last: ast.Expr) -> bool:
    line = source.encode().splitlines()[(last.end_lineno or 0) - 1]
    return line[last.end_col_offset :].lstrip().startswith(b";")


def _run(variable: str, cell: _Cell, shell: Any) -> object:
    with _captured(variable, shell):
        return [eval(code, shell.user_global_ns, shell.user_ns) for code in cell][-1]


async def _run_awaiting(variable: str, cell: _Cell, shell: Any) -> object:
    with _captured(variable, shell):
        for code in cell:
            value = eval(code, shell.user_global_ns, shell.user_ns)
            value = await value if _awaits(code) else value
        return value


@contextmanager
def _captured(variable: str, shell: Any) -> Iterator[None]:
    is_live = in_notebook()
    trace = None
    try:
        with capture() as trace:
            if variable:
                shell.user_ns[variable] = trace
            if is_live:
                show(trace)
            yield
    finally:
        # A terminal cannot update what it has shown.
        if trace and not is_live:
            show(trace)
