"""The cell magics that `%load_ext ir_trace_widget` adds."""

import ast
from keyword import iskeyword
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand, output_can_be_silenced

from ir_trace_widget.capturing.capture import capture
from ir_trace_widget.notebook.display import show
from ir_trace_widget.notebook.opt_magic import ir_opt_magic
from ir_trace_widget.support.progress import in_notebook


def register_magics(shell: Any) -> None:
    def ir_trace(line: str, cell: str) -> object:
        """Run the cell, and show every compiler pass that it runs.

        `%%ir_trace NAME` also keeps the trace in the variable NAME.
        """
        return _run_captured(line.partition("#")[0].strip(), cell, shell)

    def ir_opt(line: str, cell: str) -> object:
        return ir_opt_magic(line, cell, shell)

    ir_opt.__doc__ = ir_opt_magic.__doc__
    shell.register_magic_function(output_can_be_silenced(ir_trace), "cell")
    # Pass options are written in braces, which IPython would take for Python expressions.
    shell.register_magic_function(no_var_expand(ir_opt), "cell")


def _run_captured(variable: str, cell: str, shell: Any) -> object:
    if variable and (not variable.isidentifier() or iskeyword(variable)):
        raise UsageError(f"%%ir_trace takes at most the name of a variable, got {variable!r}")
    is_live = in_notebook()
    trace = None
    try:
        with capture() as trace:
            if variable:
                shell.user_ns[variable] = trace
            if is_live:
                show(trace)
            return _run_cell(cell, shell)
    finally:
        # A terminal cannot update what it has shown.
        if trace and not is_live:
            show(trace)


def _run_cell(cell: str, shell: Any) -> object:
    """Not `shell.run_cell`, which would keep an exception from stopping the notebook's run."""
    source = shell.transform_cell(cell)
    # Cached, because some compilers read a kernel's source back.
    filename = shell.compile.cache(source, shell.execution_count, raw_code=cell)
    module = shell.transform_ast(shell.compile.ast_parse(source, filename))
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    namespaces = shell.user_global_ns, shell.user_ns
    exec(shell.compile(module, filename, "exec"), *namespaces)
    return last and eval(shell.compile(ast.Expression(last.value), filename, "eval"), *namespaces)
