"""Logs that something stood between: a prefix, a console, another process, a cut."""

import random
import re
import textwrap
from itertools import count, pairwise

import pytest

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers import entries
from tests.compilers.llvm.logs import log
from tests.reading import mlir_log, read_data

BANNER_LINE = re.compile(r"^(?=(?:[;#] )?\*\*\* IR |// -----// IR )", re.MULTILINE)
LLVM = "".join(BANNER_LINE.split(log("changed"))[:40])
LOGS = {"llvm": LLVM, "machine": log("machine"), "mlir": mlir_log("both")}
PREFIXES = {
    "pip -v": lambda n: "  ",
    "pip's error": lambda n: "      ",
    "lit": lambda n: "# | ",
    "pytest": lambda n: "E       ",
    "torchrun": lambda n: "[rank0]:",
    "torchrun --tee": lambda n: "[default0]: ",
    "mpirun": lambda n: "[1,0]<stderr>:",
    "srun": lambda n: " 0: ",
    "cargo": lambda n: "warning: shim@0.1.0: ",
    "ray": lambda n: "(Worker pid=4242) ",
    "kubectl": lambda n: "[pod/build-7f9c/main] ",
    "gradle": lambda n: "C/C++: ",
    "mail": lambda n: "> ",
    "dmesg": lambda n: f"[{n / 3:10.3f}] ",
    "line numbers": lambda n: f"{n + 1:6}\t",
    "epoch": lambda n: f"{1772600000 + n} ",
    "teamcity": lambda n: f"[05:{n // 60 % 60:02}:{n % 60:02}] :\t [Step 1/2] ",
    "glog": lambda n: f"{'IW'[n % 2]}0304 05:06:07.{n:06} 4242 run.cc:12] ",
    "syslog": lambda n: f"{'Mar 31 23:59:59' if n < 20 else 'Apr  1 00:00:00'} host cc[42]: ",
    "stacked": lambda n: f"2026-03-04T05:06:07.{n:07}Z #12 {n / 7:.3f}   ",
}


def prefixed(text, prefix):
    return "".join(prefix(n) + line for n, line in enumerate(text.splitlines(keepends=True)))


def complaint(text):
    try:
        return " ".join(read_data(text).warnings)
    except TraceError as error:
        return str(error)


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("tool", PREFIXES)
def test_what_stands_before_a_banner_is_taken_from_each_line(name, tool):
    text = prefixed(LOGS[name], PREFIXES[tool])
    assert read_data(f"Collecting things\n{text}Done\n") == read_data(LOGS[name])


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("words", ["test_a.py ", "..F.", "  Compiling a v0.1", "INFO:root:", "  "])
@pytest.mark.parametrize("prefix", ["", "05:06:07 ", "  "])
def test_text_before_the_first_banner_alone_changes_nothing(name, words, prefix):
    text = prefixed(words + LOGS[name], lambda _: prefix)
    assert read_data(text) == read_data(LOGS[name])


@pytest.mark.parametrize("name", LOGS)
def test_a_summary_that_quotes_the_first_banner_adds_no_pass(name):
    text = f"RuntimeError: {LOGS[name]}"
    summary = f"FAILED test_a.py::test_a - {text.splitlines()[0]}\n=== 1 failed ===\n"
    assert read_data(prefixed(text, PREFIXES["pytest"]) + summary) == read_data(LOGS[name])


@pytest.mark.parametrize("name", LOGS)
def test_the_blank_lines_of_powershell(name):
    text = re.sub(r"(?m)^\n", "System.Management.Automation.RemoteException\n", LOGS[name])
    assert text != LOGS[name]
    assert read_data(text.replace("\n", "\r\n").encode("utf-16")) == read_data(LOGS[name])


def test_each_compilation_may_have_a_prefix_of_its_own():
    parts = [prefixed(LLVM, PREFIXES["lit"]), LLVM, prefixed(LLVM, PREFIXES["torchrun"])]
    assert read_data("".join(parts)) == read_data(LLVM * 3)


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("size", [7, 64, 1001])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_size_of_a_chunk_changes_nothing(monkeypatch, name, size, encoding):
    text = prefixed(f"\N{ROCKET}\n{LOGS[name]}", PREFIXES["stacked"]).replace("\n", "\r\n")
    expected = read_data(LOGS[name])
    monkeypatch.setattr(entries, "CHUNK_BYTES", size)
    assert read_data(text.encode(encoding)) == expected


@pytest.mark.parametrize("name", LOGS)
def test_dumps_may_lie_between_long_stretches_of_a_build(name):
    build = "".join(f"[{n}/30000] Building CXX object lib/file{n}.cpp.o\n" for n in range(30_000))
    first, *rest = filter(None, BANNER_LINE.split(LOGS[name]))
    assert read_data("".join((build, first, build, *rest, build))) == read_data(LOGS[name])


@pytest.mark.parametrize(
    "line",
    [
        '  cf.assert %a, "// -----// IR Dump After X (x) //----- //"',
        '  cf.assert %a, "a *** IR Dump After GVN on f *** b"',
        "  // CHECK: // -----// IR Dump After X (x) //----- //",
    ],
)
def test_a_quoted_banner_is_no_banner(line):
    function = f"func.func @f(%a: i1) {{\n{line}\n  return\n}}\n"
    trace = read_data(f"// -----// IR Dump After CSE (cse) //----- //\n{function}")
    assert [(step.name, step.after.text) for step in trace.steps] == [("CSE", function)]
    assert read_data(function).steps[0].after.text == function


@pytest.mark.parametrize("name", ["llvm", "mlir"])
@pytest.mark.parametrize("width", [79, 80, 120])
@pytest.mark.parametrize("at_words", [False, True])
def test_a_wrapped_log_says_so(name, width, at_words):
    def wrapped(line):
        if at_words:
            return textwrap.wrap(line, width, drop_whitespace=False, break_on_hyphens=False)
        return [line[at : at + width] for at in range(0, len(line), width)]

    text = "\n".join("\n".join(wrapped(line)) for line in LOGS[name].split("\n"))
    assert re.match("A console wrapped .* straight to a file", complaint(text))


def mixed(parts, others, seed, longest):
    generator, queues, text = random.Random(seed), [list(parts), list(others)], ""
    while queues := [queue for queue in queues if queue]:
        queue, size = generator.choice(queues), generator.randint(1, longest)
        text += "".join(queue[:size])
        del queue[:size]
    return text


def renamed(text):
    """The log of another file."""
    names = set(re.findall(r"^define .*?@(\w+)", text, re.MULTILINE))
    text = re.sub(rf"\b(?:{'|'.join(names)})\b", r"other_\g<0>", text) if names else text
    return text.replace("ModuleID = '", "ModuleID = 'other/")


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("unit", [r"[^\n]*\n", r"[^ ]* ?"])
def test_a_mixed_log_says_so(name, seed, unit):
    parts = (re.findall(unit, text) for text in (LOGS[name], renamed(LOGS[name])))
    assert re.search(
        "processes or threads .*(codegen-units=1|disable-threading)",
        complaint(mixed(*parts, seed, longest=30)),
    )


@pytest.mark.parametrize("seed", range(5))
def test_whole_dumps_that_take_turns_are_noticed(seed):
    parts = (BANNER_LINE.split(text) for text in (LLVM, renamed(LLVM)))
    assert "processes or threads" in complaint(mixed(*parts, seed, longest=3))
    dumps = BANNER_LINE.split(LOGS["mlir"])
    ranks = ([prefixed(each, lambda _, n=n: f"[rank{n}]:") for each in dumps] for n in (0, 1))
    assert re.search(r"'\[rank.\]:' and '\[rank.\]:' take turns", complaint(mixed(*ranks, seed, 3)))


TAGS = [
    "[1,{rank}]<stderr>:",
    "Tue Dec 29 04:42:{second:02} 2026<stderr>:",
    "Tue Dec 29 04:42:{second:02} 2026[1,{rank}]<stderr>:",
]


def tagged_writes(text, tag, seed, rank=0):
    """As Open MPI 4 tags them: at each line's start, and wherever a read happened to end."""
    generator = random.Random(seed)
    words = re.findall(r"(?:\*\*\*|// -----//) IR \w+ |.*? |.*\n", text)
    assert "".join(words) == text
    ends = [word.endswith("\n") or generator.random() < 0.3 for word in words]
    starts = [0, *(at + 1 for at, is_end in enumerate(ends) if is_end)]
    return [
        tag.format(rank=rank, second=start // 500 % 60) + "".join(words[start:stop])
        for start, stop in pairwise(starts)
    ]


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("tag", TAGS)
@pytest.mark.parametrize("seed", range(2))
def test_a_tag_before_each_write_is_taken_from_inside_lines_too(name, tag, seed):
    assert read_data("".join(tagged_writes(LOGS[name], tag, seed))) == read_data(LOGS[name])


@pytest.mark.parametrize("name", LOGS)
def test_two_ranks_in_one_line_are_noticed(name):
    ranks = (tagged_writes(LOGS[name], TAGS[0], rank, rank) for rank in (0, 1))
    assert "everal processes" in complaint(mixed(*ranks, seed=0, longest=20))


def test_a_string_may_hold_the_prefix():
    text = LLVM.replace('program.cpp"', '[rank0]: program.cpp"')
    assert text != LLVM
    assert read_data(prefixed(text, PREFIXES["torchrun"])) == read_data(text)


def test_compilations_that_follow_one_another_are_not_mixed():
    assert complaint((LLVM + renamed(LLVM)) * 4 + log("crash") + LLVM) == ""


def test_one_stray_line_is_a_warning_with_its_place():
    seen = count()
    text = re.sub(r"\n  ret ", lambda m: "\nhello" * (next(seen) == 0) + m[0], LLVM)
    assert "1 of its dumps is broken or out of place, first on line 1," in complaint(text)


MODULE = (
    '; ModuleID = \'a.c\'\nsource_filename = "a.c"\ntarget triple = "x86_64"\n\n'
    "%pair = type { i32, i32 }\n\n@zero = global i32 0\n\ndefine i32 @f() {\n  ret i32 1\n}\n"
)


def test_passes_may_make_functions_of_one_name_in_two_modules():
    made = "define void @f.resume() {\n  ret void\n}\n"
    text = (
        f"*** IR Dump At Start ***\n{MODULE}*** IR Dump After P on f.resume ***\n{made}"
        f"*** IR Dump After Q on [module] ***\n{MODULE}{made}"
    )
    assert complaint(text + text.replace("a.c", "b.c")) == ""


def test_a_cut_anywhere_in_a_module_is_a_warning():
    start = f"*** IR Dump At Start ***\n{MODULE}*** IR Dump After P on [module] ***\n"
    for size in range(len(MODULE) - 1):
        assert "cut off" in read_data(start + MODULE[:size]).steps[-1].warnings[0], size
    assert not read_data(start + MODULE).steps[-1].warnings


STACK = 'Stack dump:\n1.\tRunning pass "gvn" on function "f"\n'
FUNCTION = "define i32 @f() {\n  ret i32 1\n}\n"


@pytest.mark.parametrize(
    ("earlier", "names"),
    [
        ("", ["GVNPass"]),
        (f"; *** IR Dump After SROAPass on f ***\n{FUNCTION}", ["SROAPass", "GVNPass"]),
        (f"; *** IR Dump Before GVNPass on f ***\n{FUNCTION}", ["GVNPass"]),
    ],
)
@pytest.mark.parametrize(("kind", "body"), [("IR", FUNCTION), ("Module IR", MODULE)])
def test_print_on_crash_gives_the_input_of_the_failed_pass(earlier, names, kind, body):
    banner = f"; *** Dump of {kind} Before Last Pass GVNPass Started ***\n"
    steps = read_data(earlier + STACK + banner + body).steps
    assert [step.name for step in steps] == names
    assert (steps[-1].status, steps[-1].scope, steps[-1].missing) == ("failed", "f", "after")
    assert FUNCTION in steps[-1].before.text
    assert 'Running pass "gvn"' in steps[-1].error


@pytest.mark.parametrize("text", [*LOGS.values(), mlir_log("before")], ids=[*LOGS, "befores"])
@pytest.mark.parametrize(
    "ending",
    [
        "error: command 'cmake' failed with exit code 1\nerror: subprocess-exited-with-error",
        "error: could not compile `shim` (lib) due to 1 previous error",
    ],
)
def test_a_build_that_fails_later_is_not_the_last_passes_fault(text, ending):
    assert read_data(prefixed(f"{text}{ending}\n", PREFIXES["pip -v"])) == read_data(text)
