"""Long literals in the terminal."""

import io
import random

import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.main import main
from ir_trace_widget.report.literals import long_literals
from ir_trace_widget.report.terminal import print_lines

ONE, OTHER = (f'"0x{random.Random(seed).randbytes(3000).hex()}"' for seed in (1, 2))
NUMBERS = ", ".join(f"{at / 7:e}" for at in range(-100, 100))


def printed(before, after):
    stream = io.StringIO()
    print_lines(irt.diff(before, after).unified().splitlines(), stream)
    return stream.getvalue().splitlines()


def verdicts(before, after):
    lines = [line for line in printed(before, after) if " characters, " in line]
    return [line[0] + line.split(" characters, ")[1].split(" ...")[0] for line in lines]


@pytest.mark.parametrize(
    ("head", "literal", "tail"),
    [
        ("%w = arith.constant dense<", ONE, "> : tensor<1500xf16>"),
        ("%w = arith.constant dense<", f"[[{NUMBERS}], [{NUMBERS}]]", "> : tensor<2x200xf32>"),
        ("@s = constant [600 x i8] c", '"' + r"\00\"" * 300 + '"', ", align 1"),
        ("@t = constant", f" [200 x i32] [{', '.join(['i32 -17'] * 200)}], ", "align 4"),
        ("w = constant", f"({{{NUMBERS}}})", ""),
    ],
    ids=["hexadecimal", "numbers", "escapes", "typed", "braces"],
)
def test_what_is_a_long_literal(head, literal, tail):
    line = head + literal + tail
    assert [line[span] for span in long_literals(line)] == [literal]


def test_long_code_is_no_literal():
    assert long_literals("call @f(" + ", ".join(f'%v{at}, "s"' for at in range(900)) + ")") == []
    assert long_literals(" " * 900 + "x = 1") == []


def test_a_fold_says_whether_the_literal_differs():
    assert verdicts(f"a = f({ONE})\n", f"a = g({ONE})\n") == ["-same", "+same"]
    inside = ONE[:3000] + "Z" + ONE[3001:]
    assert verdicts(f"a = {ONE}\n", f"a = {inside}\n") == ["-differs", "+differs"]
    assert verdicts(f"a = {ONE}\nb = 1\n", f"a = {ONE}\nb = {OTHER}\n") == [" same", "+added"]
    swapped = verdicts(f"a = {ONE}\nb = {OTHER}\n", f"a = {OTHER}\nb = {ONE}\n")
    assert swapped == ["-differs"] * 2 + ["+differs"] * 2


def test_the_shell_folds_and_a_file_holds_all(tmp_path, capsys):
    (tmp_path / "dump").mkdir()
    for name, call in (("0_input", "f"), ("1_lower", "g")):
        (tmp_path / "dump" / f"{name}.txt").write_text(f"a = {call}({ONE}) + 1\n")
    command = [str(tmp_path / "dump"), "--format", "terminal"]
    main(command)
    shown = capsys.readouterr().out
    assert f"+a = g({ONE[:48]} ... 6,004 characters, same ... {ONE[-12:]}) + 1\n" in shown
    assert len(shown) < 600
    main([*command, "-o", str(tmp_path / "whole.txt")])
    assert f"+a = g({ONE}) + 1\n" in (tmp_path / "whole.txt").read_text()
