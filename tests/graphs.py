"""Programs that strain a graph view, for its tests and its benchmark."""

from dataclasses import replace
from random import Random

from ir_trace_widget import plugin
from ir_trace_widget.languages.mlir import MLIR

AWKWARD = 'a"b{c}<d>|e\\N\\ &amp; ]]> é'

LOOP = """
func.func @sum(%buffer: memref<8xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%partial = %zero) -> (f32) {
    %x = memref.load %buffer[%i] : memref<8xf32>
    %next = arith.addf %partial, %x : f32
    scf.yield %next : f32
  }
  memref.store %total, %buffer[%c0] : memref<8xf32>
  %again = memref.load %buffer[%c1] : memref<8xf32>
  return %again : f32
}
"""

# The exit comes first in the text, so only the branches tell which edge closes the loop.
BRANCHES = """
define i32 @count(ptr %p, i32 %n) {
entry:
  br label %loop
exit:
  %last = phi i32 [ %next, %loop ]
  %kept = load i32, ptr %p
  ret i32 %last
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
}
"""


def _function(lines, result):
    return "\n".join(["func.func @main(%x: f32) -> f32 {", *lines, f"return {result} : f32", "}\n"])


def chain(count):
    opcodes = ("arith.addf", "arith.mulf", "arith.subf")
    lines = ["%v0 = arith.negf %x : f32", "%v1 = math.exp %x : f32"]
    lines += [f"%v{at} = {opcodes[at % 3]} %v{at - 1}, %v{at - 2} : f32" for at in range(2, count)]
    return _function(lines, f"%v{count - 1}")


def hub(users):
    names = [f"%v{at}" for at in range(users)]
    lines = ["%hub = math.exp %x : f32", *(f"{name} = arith.negf %hub : f32" for name in names)]
    return _function([*lines, f"%sum = test.sum {', '.join(names)} : f32"], "%sum")


def named(label):
    """An RLX graph, whose printer escapes nothing."""
    return f"""graph @names (2 nodes, 1 outputs, 8 B arena)
  %0 [input "{label}"] = input("{label}") : [2] f32
  %1 = Relu(%0) : [2] f32
  return %1
"""


FUSED = """func.func @body(%p: f32, %q: f32) -> f32 {
  %m = arith.mulf %q, %q : f32
  %s = arith.subf %m, %p : f32
  return %s : f32
}
func.func @outer() -> f32 {
  %b = test.parameter 1 : f32
  %a = test.parameter 0 : f32
  %r = test.fusion %a, %b {calls = @body, root} : f32
  %late = math.cos %b : f32
}
func.func @again(%z: f32) -> f32 {
  %y = test.fusion %z {calls = @again} : f32
  return %y : f32
}
func.func @main(%x: f32, %w: f32) -> f32 {
  %f = test.fusion %x, %w {calls = @outer} : f32
  %g = test.fusion %f, %f {calls = @body} : f32
  %h = test.fusion %g {calls = @absent} : f32
  return %h : f32
}
"""


def fusing_language():
    """MLIR, in which `calls = @name` is drawn in place. Returns the language's name."""
    rules = replace(
        MLIR.graph_rules,
        argument=r"\.parameter$",
        inlined=r"calls = @(\w+)",
        argument_position=r"parameter (\d+)",
        result=r"root\}",
    )
    language = replace(MLIR, name="fusing", signature="", suffixes=(), graph_rules=rules)
    plugin.register(plugin.Compiler("fusing", languages=[language]))
    return language.name


def switch(count, readers=1):
    """Each arm stores, and then a row of blocks load."""
    cases = "".join(f"    i32 {at}, label %arm{at}\n" for at in range(count))
    arms = "".join(f"arm{at}:\n  store i32 {at}, ptr %p\n  br label %r0\n" for at in range(count))
    loads = "".join(
        f"r{at}:\n  %v{at} = load i32, ptr %p\n  br label %r{at + 1}\n" for at in range(readers)
    )
    return (
        f"define i32 @f(i32 %x, ptr %p) {{\nentry:\n  switch i32 %x, label %arm0 [\n{cases}  ]\n"
        f"{arms}{loads}r{readers}:\n  ret i32 %v0\n}}\n"
    )


def random_blocks(seed):
    """LLVM IR, and for each line the lines that may run next."""
    random = Random(seed)
    count = random.randint(2, 7)
    lines, labels, jumps = ["define void @f(ptr %p, ptr %q, i1 %c) {"], [], {}
    for block in range(count):
        lines.append(f"b{block}:")
        labels.append(len(lines))
        for _ in range(random.randint(0, 3)):
            access = random.choice(["store i32 0", f"%v{len(lines)} = load i32"])
            lines.append(f"  {access}, ptr {random.choice(['%p', '%q'])}")
        targets = random.choices(range(1, count), k=random.choice([0, 1, 1, 2, 2]))
        listed = ", ".join(f"label %b{each}" for each in targets)
        lines.append(("  ret void", f"  br {listed}", f"  br i1 %c, {listed}")[len(targets)])
        jumps[len(lines)] = targets
    following = {
        line: [labels[each] for each in jumps[line]] if line in jumps else [line + 1]
        for line in range(1, len(lines) + 1)
    }
    return "\n".join([*lines, "}\n"]), following


def random_nest(seed):
    """A Python function of nested loops and branches over one buffer, `A`."""
    random = Random(seed)

    def block(depth, is_in_loop):
        lines = []
        for _ in range(random.randint(1, 2)):
            forms = [["A[0] = 1"], ["use(A[0])"]]
            forms += [["if c():"], ["if c():", "else:"], ["if c():", "elif c():"]] * (depth < 2)
            forms += [["while c():"], ["with scope():"]] * (depth < 2)
            for head in random.choice(forms):
                lines.append(head)
                if head.endswith(":"):
                    inner = block(depth + 1, is_in_loop or head.startswith("while"))
                    if head.startswith(("if", "elif")) and random.random() < 0.4:
                        inner.append(random.choice(["return", *["break", "continue"] * is_in_loop]))
                    lines += [f"  {line}" for line in inner]
        return lines

    body = [*block(0, False), "use(A[0])"]
    return "def f(A):\n" + "".join(f"  {line}\n" for line in body)
