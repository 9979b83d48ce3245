"""Running each distinct program once, and judging it against the reference."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

import numpy as np

from ir_trace_widget.testing.checking.execution import (
    Execution,
    Executor,
    Outputs,
    Status,
    as_outputs,
    values_of,
)
from ir_trace_widget.testing.checking.judging import Json, judge_output
from ir_trace_widget.testing.checking.programs import Program, text_of
from ir_trace_widget.testing.inputs import Vectors
from ir_trace_widget.testing.operators import inputs_of, outputs_of
from ir_trace_widget.testing.timing import Latency, is_slower
from ir_trace_widget.testing.tolerance import Tolerance

CONFIRMING_ROUNDS = 6
_MEDIAN = attrgetter("median_us")
_ONLY_A_LOOP = "the dump holds only a loop; -print-module-scope gives whole programs"


@dataclass(eq=False)
class Run:
    status: Status
    detail: str = ""
    outputs: list[Json] = field(default_factory=list)
    latency: Latency | None = None
    program: Program = ()
    is_reference: bool = False

    @property
    def is_bad(self) -> bool:
        return self.status in ("wrong", "crashed", "hung")


@dataclass
class Examiner:
    """With no reference and nothing expected, the first program to finish is the reference."""

    executor: Executor
    tolerance: Tolerance | None
    vectors: Vectors | None
    reference: Callable[..., Any] | None = None
    expected: Outputs | None = None
    executions: int = 0
    _by_program: dict[Program | None, Run] = field(default_factory=dict)
    _by_text: dict[bytes, Run] = field(default_factory=dict)

    def known(self, program: Program | None) -> Run | None:
        return self._by_program.get(program)

    def examine(self, program: Program | None) -> Run:
        if program not in self._by_program:
            self._by_program[program] = self._examine(program)
        return self._by_program[program]

    def _examine(self, program: Program | None) -> Run:
        if program is None:
            return Run("skipped", _ONLY_A_LOOP)
        runner, language = self.executor.runner, program[0].language
        if runner.languages and language not in (*runner.languages, "plain"):
            return Run("skipped", f"{runner!r} cannot run the language {language!r}")
        text = runner.narrow(text_of(program))
        digest = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
        if digest not in self._by_text:
            self.executions += 1
            self._by_text[digest] = self._judge(self.executor.execute(text, self.vectors), program)
        return self._by_text[digest]

    def _judge(self, execution: Execution, program: Program) -> Run:
        run = Run(execution.status, execution.detail.strip(), [], execution.latency, program)
        if not execution.outputs:
            return run
        vectors = self.vectors = self.vectors or execution.vectors
        assert vectors
        inputs = [vectors.inputs[buffer.name] for buffer in inputs_of(vectors.buffers)]
        if self.expected is None and self.reference:
            self.expected = _ask(self.reference, vectors, execution.outputs)
        if self.expected is None:
            self.expected, run.is_reference = execution.outputs, True
        run.outputs = [
            judge_output(name, execution.outputs.get(name), expected, self.tolerance, inputs)
            for name, expected in self.expected.items()
        ]
        if failed := [each for each in run.outputs if not each["verdict"]["ok"]]:
            run.status = "wrong"
            run.detail = "\n".join(
                f"{each['name']}: {each['verdict']['detail']}" for each in failed
            )
        return run

    def is_slowdown(self, before: Run, after: Run) -> bool:
        """Whether the gap is beyond the noise, and stays so when the two are timed in turn.

        The spread of one run misses what drifts between runs, such as the machine's load.
        """
        if not (before.latency and after.latency and is_slower(after.latency, before.latency)):
            return False
        earlier, later = [before.latency], [after.latency]
        for _ in range(CONFIRMING_ROUNDS):
            earlier += self._retimed(before)
            later += self._retimed(after)
            # A disturbance only ever adds time, so the lowest median is the truest.
            earlier.sort(key=_MEDIAN)
            before.latency, after.latency = earlier[0], min(later, key=_MEDIAN)
            if not is_slower(after.latency, before.latency):
                return False
        return is_slower(after.latency, earlier[len(earlier) // 2])

    def _retimed(self, run: Run) -> list[Latency]:
        text = self.executor.runner.narrow(text_of(run.program))
        latency = self.executor.execute(text, self.vectors).latency
        return [latency] if latency else []

    def for_another_chain(self) -> "Examiner":
        return replace(self, executions=0, _by_program={}, _by_text={})


def _ask(reference: Callable[..., Any], vectors: Vectors, actual: Outputs) -> Outputs:
    """The reference's outputs by name. It gets copies, so it may work in place."""
    copies = {each.name: np.array(vectors.inputs[each.name]) for each in inputs_of(vectors.buffers)}
    values = values_of(reference(*copies.values()))
    if len(values) == len(actual) and not any(isinstance(value, dict) for value in values):
        return as_outputs([dict(zip(actual, values, strict=True))], (), {})
    written = {
        each.name: copies[each.name] for each in outputs_of(vectors.buffers) if each.name in copies
    }
    expected = as_outputs(values, vectors.buffers, written)
    if not expected or not expected.keys() <= actual.keys():
        raise ValueError(
            f"the reference gave {list(expected)}, but the program's outputs are {list(actual)}; "
            "return a value for each, or a mapping by name"
        )
    return expected
