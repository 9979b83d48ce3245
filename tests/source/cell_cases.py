"""Source text from the cells of a real kernel. test_real_compilers.py runs these."""

import pytest

import ir_trace_widget as irt
from tests.notebook.kernel import running_kernel

COMPILERS = {
    "numba": ("import numba, numpy as np", "numba.njit(f)(np.ones(4))", "np.{}", "attr={}"),
    "jax": ("import jax, jax.numpy as np", "jax.jit(f)(np.ones(4))", "np.{}", " {}("),
    "torch": (
        "import torch",
        "torch.compile(f, backend='aot_eager')(torch.ones(4))",
        "torch.{}",
        "= torch.{}(",
    ),
}


@pytest.mark.parametrize(("imports", "run", "call", "printed"), COMPILERS.values(), ids=COMPILERS)
def test_a_page_holds_the_cell_as_it_was_run(imports, run, call, printed, tmp_path):
    with running_kernel(tmp_path) as kernel:
        kernel.run("imports", f"{imports}\nimport ir_trace_widget as irt")
        for name, padding in (("tanh", ""), ("log", "# Edited, é.\n\n")):
            statement = f"    return {call.format(name)}(y)"
            cell = f"{padding}def f(x):\n    y = x * 3\n{statement}\n"
            kernel.run("definition", cell)
            kernel.run("compile", f"with irt.capture() as cap:\n    {run}\ncap.save('a.html');")
            trace = irt.load(tmp_path / "a.html")
            step, line = next(
                (step, line)
                for step in trace.steps
                for line, text in enumerate(step.after.lines, 1)
                if printed.format(name) in text
            )
            frame = trace.locations(step, line)[0]
            text = trace._store.record.attachments["sources"][frame.file]
            assert text == cell
            assert text.splitlines()[frame.line - 1] == statement
