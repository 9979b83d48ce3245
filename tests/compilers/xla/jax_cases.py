"""Real compiles. test_real_compilers.py runs these in an environment that has JAX."""

import os
import re
import subprocess
import sys
import threading

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax._src import compiler
from jax._src.interpreters import pxla

import ir_trace_widget as irt
from tests.compilers.xla import jax_programs

X = np.linspace(0, 1, 64 * 64, dtype=np.float32).reshape(64, 64)


def fresh():
    def layer(x):
        return jnp.tanh(x @ x) + 1

    return layer


def names(trace):
    return [step.name for step in trace.steps]


@pytest.mark.parametrize("program", ["decoder", "medley", "gpt2"])
def test_capture_changes_neither_the_code_nor_the_result(program):
    def run():
        function, arguments = getattr(jax_programs, program)(*[1] * (program == "gpt2"))
        executable = jax.jit(function).lower(*arguments).compile()
        code = executable.as_text()
        results = [np.asarray(each).tobytes() for each in jax.tree.leaves(executable(*arguments))]
        return code[code.index("\n%") :], results, executable.memory_analysis()

    code, results, sizes = run()
    with irt.capture() as trace:
        assert run()[:2] == (code, results)
    assert (trace.warnings, len(trace.programs)) == ((), 1)
    dumped = trace.step("buffer-assignment").before.text
    assert re.findall(r"%\S+", code) == re.findall(r"%\S+", dumped)
    (plan,) = trace.memory()
    assert plan.conflicts == ()
    assert f"temporary {sizes.temp_size_in_bytes:,}" in plan.notes[0]


def test_a_function_that_has_run_is_compiled_again_but_not_traced_again():
    scale = [2.0]
    scaled = jax.jit(lambda x: x * scale[0] + 1)
    expected = scaled(X)
    scale[0] = 3.0
    for _ in range(2):
        with irt.capture() as trace:
            results = [scaled(X), scaled(X)]
        assert len(trace.programs) == 1
        assert "fusion" in names(trace)
        np.testing.assert_array_equal(results, [expected, expected])


def test_each_compile_is_a_program_and_the_hook_goes(monkeypatch):
    original, layer = pxla.MeshComputation.compile, jax.jit(fresh())
    with irt.capture() as trace:
        layer(X), layer(X[:8, :8])
    assert trace.programs == ["jit_layer", "jit_layer (2)"]
    assert pxla.MeshComputation.compile is original
    monkeypatch.delattr(compiler, "compile_or_get_cached")
    layer.lower(X).compile()


def test_a_thread_that_the_block_starts_is_captured():
    with irt.capture() as trace:
        thread = threading.Thread(target=jax.jit(fresh()), args=(X,))
        thread.start()
        thread.join()
    assert trace.programs == ["jit_layer"]


def test_an_executable_from_before_is_explained():
    executable = jax.jit(fresh()).lower(X).compile()
    with irt.capture() as trace:
        executable(X)
    assert "call the jitted function" in trace.warnings[0]


def test_the_users_own_dump_and_options_stay(tmp_path):
    options = {"xla_dump_to": str(tmp_path), "xla_disable_hlo_passes": "fusion"}
    with irt.capture() as trace:
        jax.jit(fresh(), compiler_options=options)(X)
    assert "fusion" not in names(trace)
    assert names(irt.load(tmp_path)) == names(trace)


def test_a_failed_compile_raises_and_keeps_its_passes():
    call = jax.ffi.ffi_call("no_such_target", jax.ShapeDtypeStruct(X.shape, X.dtype))
    with irt.capture() as trace, pytest.raises(jax.errors.JaxRuntimeError):
        jax.jit(lambda x: call(jnp.tanh(x) + 1))(X)
    assert "fusion" in names(trace)
    assert "no_such_target" in trace.steps[-1].error


def test_an_unknown_version_warns_and_compiles(monkeypatch):
    monkeypatch.delattr("jax._src.lib._jax")
    with irt.capture() as trace:
        result = jax.jit(fresh())(X)
    assert "this version of XLA cannot be hooked" in trace.warnings[0]
    np.testing.assert_array_equal(result, jax.jit(fresh())(X))


CACHED = """
import os, sys, ir_trace_widget as irt
with irt.capture() as first:
    import jax
    jax.jit(lambda x: x + 1)(1.0)
assert first.programs and not os.listdir(sys.argv[1])
jax.jit(lambda x: x + 1)(1.0)
stored = os.listdir(sys.argv[1])
with irt.capture() as second:
    jax.jit(lambda x: x + 1)(1.0)
assert second.programs and stored and stored == os.listdir(sys.argv[1])
"""


def test_the_cache_on_disk_is_neither_used_nor_filled(tmp_path):
    settings = {
        "JAX_COMPILATION_CACHE_DIR": str(tmp_path),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
    }
    subprocess.run([sys.executable, "-c", CACHED, tmp_path], env=os.environ | settings, check=True)


def test_a_capture_keeps_the_source_of_the_function():
    with irt.capture() as trace:
        jax.jit(fresh())(X)
    step = trace.steps[0]
    line = next(at for at, text in enumerate(step.before.lines, 1) if " tanh(" in text)
    own = trace.locations(step, line, "before")[0]
    sources = trace._store.record.attachments["sources"]
    assert sources[own.file].split("\n")[own.line - 1].strip() == "return jnp.tanh(x @ x) + 1"
    assert not [name for name in sources if "site-packages" in name]
