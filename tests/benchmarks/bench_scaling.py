"""ten times the input, from text to payload, within one process"""

import random

import ir_trace_widget as irt
from tests.benchmarks.harness import seconds_of


def look_alikes(count, *, is_chained):
    """One function in which every line has one shape, and the same with one line in 50 gone."""
    generator = random.Random(0)

    def function(lines):
        body = (
            f"  %{at + 1} = arith.{opcode} %{at * is_chained}, %0 : i32\n"
            for at, opcode in enumerate(lines)
        )
        return f"func.func @f(%0: i32) {{\n{''.join(body)}}}\n"

    before = generator.choices(["addi", "addi", "addi", "muli"], k=count)
    return function(before), function([each for each in before if generator.random() > 0.02])


def function_passes(count):
    """An MLIR log of 20 passes on each of many functions, of which every fifth changes it."""
    return "".join(
        f"// -----// IR Dump After Pass{step} (pass{step}) //----- //\n"
        f"func.func @f{name}(%a: i32) -> i32 {{\n"
        + "".join(f"  %{at} = arith.constant {name + at} : i32\n" for at in range(20 - step // 5))
        + "  return %a : i32\n}\n\n"
        for name in range(count // 20)
        for step in range(20)
    )


def wide(count):
    """One statement of many operands, of which each pass drops one."""
    return "".join(
        f"// -----// IR Dump After Pass{size} (pass) //----- //\nfunc.func @f() {{\n"
        + "".join(f"  %{at} = arith.constant {at + count - size} : i32\n" for at in range(size))
        + f"  %t = tensor.from_elements {', '.join(f'%{at}' for at in range(size))}"
        + f" : tensor<{size}xi32>\n  return\n}}\n\n"
        for size in range(count, count - 3, -1)
    )


def switch_and_phi(count):
    """Each pass drops the first case, which renumbers the rest."""

    def function(first):
        cases, end = dict(enumerate(range(first, count), 2)), count - first + 2
        return (
            f"; *** IR Dump After Pass{first} on f ***\ndefine i32 @f(i32 %0) {{\n"
            f"  switch i32 %0, label %{end} [\n"
            + "".join(f"    i32 {case}, label %{block}\n" for block, case in cases.items())
            + "  ]\n\n"
            + "".join(f"{block}:\n  br label %{end}\n\n" for block in cases)
            + f"{end}:\n  %{end + 1} = phi i32 [ 0, %1 ]"
            + "".join(f", [ {case}, %{block} ]" for block, case in cases.items())
            + f"\n  ret i32 %{end + 1}\n}}\n"
        )

    return "".join(map(function, range(3)))


def module_scope(count):
    """A pass on each function prints them all, so the log itself grows as their square."""
    return "".join(
        f"; *** IR Dump After Pass on f{done} ***\n; ModuleID = 'a.ll'\n"
        + "".join(
            f"\ndefine i32 @f{at}(i32 %0) {{\n"
            f"  %2 = mul i32 %0, {3 + (at <= done)}\n  ret i32 %2\n}}\n"
            for at in range(count)
        )
        for done in range(count)
    )


def run(bench):
    for label, is_chained in (("a chain of", True), ("independent", False)):
        small, large = (look_alikes(count, is_chained=is_chained) for count in (5_000, 50_000))
        times = [seconds_of(lambda texts=texts: irt.diff(*texts).pairs) for texts in (large, small)]
        bench.ratio(f"{label} look-alike statements: 50,000 / 5,000", *times, at_most=15)
    log = bench.folder / "passes.log"
    for label, make, counts in (
        ("a log of function passes: 20,000 steps / 2,000", function_passes, (20_000, 2_000)),
        ("a statement of 20,000 operands / 2,000", wide, (20_000, 2_000)),
        ("a switch and a phi of 15,000 cases / 1,500", switch_and_phi, (15_000, 1_500)),
        ("module scope: 632 functions / 200, ten times the log", module_scope, (632, 200)),
    ):
        times = []
        for count in counts:
            log.write_text(make(count))
            times.append(seconds_of(lambda: irt.load(log).save(bench.folder / "report.html")))
        bench.ratio(label, *times, at_most=12)
