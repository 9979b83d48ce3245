"""Small programs for the real tools, and stand-ins for tools that misbehave."""

import sys

import pytest

MLIR = """\
func.func @f(%a: i32) -> i32 {
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %x = arith.addi %a, %one : i32
  %y = arith.addi %a, %one : i32
  %z = arith.muli %x, %y : i32
  %same = arith.addi %z, %zero : i32
  func.return %same : i32
}
"""
LLVM = """\
define i32 @f(i32 %a) {
  %p = alloca i32
  store i32 %a, ptr %p
  %v = load i32, ptr %p
  %x = add i32 %v, 0
  ret i32 %x
}
define internal void @unused() {
  ret void
}
"""


def needs(tool):
    return pytest.mark.needs(tool)


def script(path, body, usage="--mlir-print-ir-after-all"):
    """A program that has the given help, and otherwise runs the Python in `body`."""
    lines = [f"#!{sys.executable}", "import os, subprocess, sys, time"]
    lines += [f"if '--help' in sys.argv: print({usage!r}); sys.exit()", body]
    path.write_text("\n".join(lines))
    path.chmod(0o755)
    return path
