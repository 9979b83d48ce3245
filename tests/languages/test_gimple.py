import re
from random import Random

import pytest

import ir_trace_widget as irt
from ir_trace_widget.parser import Parser
from ir_trace_widget.plugin import Location
from tests.compilers.gcc.dumps import EXPECTED, dumped, relu
from tests.parsed import definers, parsed_functions, parsed_units
from tests.reading import read_folder

COSMETIC = {"format", "names", "debug"}
STRING = r'"(?:[^"\\]|\\.)*"'
LOOP = """\
int count (int n, int * p)
{
  int i;
  int _1;

  <bb 2> [local count: 10]:
  [a.c:2:3] if (n_4(D) > 0)
    goto <bb 3>; [89.00%]
  else
    goto <bb 5>; [11.00%]

  <bb 3> [local count: 9]:
  total_2 = 0;

  <bb 4> [local count: 90]:
  # i_7 = PHI <0(3), i_5(4)>
  _1 = p_6(D)->n;
  i_5 = i_7 + _1;
  switch (i_5) <default: <L1> [50.00%], case 0: <L0> [50.00%]>

  <bb 6> [local count: 1]:
<L0>:
  abort ();

  <bb 5> [local count: 10]:
<L1>:
  return n_4(D);

}
"""


def kinds(before, after):
    return {kind for at in irt.diff(before, after, language="gimple").pairs for kind in at.changes}


def medley(name, *options):
    record = read_folder(dumped("-O2", *options or ["-fdump-tree-all"]))
    return next(step for step in record.steps if step.name == name).after


def test_values_and_blocks():
    (body,) = parsed_functions(LOOP, "gimple").values()
    lines = [LOOP.splitlines()[start].strip() for start in body.starts[:-1]]

    def sources(text):
        index = next(at for at, line in enumerate(lines) if text in line)
        return [lines[at].partition(" [local")[0] for at in definers(body, index)]

    assert sources("if (") == [lines[0], "<bb 3>", "<bb 5>"]
    assert sources("PHI") == ["<bb 3>", "i_5 = i_7 + _1;", "<bb 4>"]
    assert sources("->n") == [lines[0]], "a field is not the argument of that name"
    assert sources("switch") == ["i_5 = i_7 + _1;", "<bb 5>", "<bb 6>"]
    assert sources("total_2") == []


def test_control_flow_has_the_jumps_that_are_not_printed():
    graph = irt.Trace.from_snapshots([("in", LOOP), ("out", LOOP)]).graph("out", flow="control")
    names = {node.id: node.name[4] for node in graph.nodes}
    edges = sorted(names[edge.source] + names[edge.target] + edge.name for edge in graph.edges)
    assert edges == ["23true", "25false", "34", "45", "46"]


def test_control_flow_agrees_with_what_gcc_prints_of_it():
    step = medley("optimized")
    listed = medley("optimized", "-fdump-tree-all-blocks")
    trace = irt.Trace.from_snapshots([("in", step.text), ("out", step.text)])
    for name in ("classify", "walk"):
        text = "\n".join(Parser().module(listed).functions[name].lines)
        expected = {
            (block, target)
            for block, targets in re.findall(r"block (\d+), loop.*?succ:(.*?)\n\n", text, re.DOTALL)
            for target in re.findall(r"\d+", targets)
        }
        graph = trace.graph("out", name, flow="control")
        names = {node.id: node.name[4:-1] for node in graph.nodes}
        assert {(names[edge.source], names[edge.target]) for edge in graph.edges} == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("total_2", "total_3", {"operation"}),
        ("int i;", "long i;", {"types"}),
        ("int _1;", "char _1;", {"types"}),
        ("count: 90", "count: 80", {"types"}),
        ("a.c:2:3", "b.c:7:1", {"debug"}),
        ("0(3), i_5(4)", "0(4), i_5(3)", {"operands"}),
        ("return n_4(D)", "return p_6(D)", {"operands"}),
    ],
)
def test_kinds_of_change(old, new, expected):
    assert kinds(LOOP, LOOP.replace(old, new)) == expected


@pytest.mark.parametrize("name", ["gimple", "cfg", "ssa", "ivopts", "optimized"])
def test_renumbering_is_cosmetic(name):
    text = medley(name).text
    numbers = r"(?<=<bb )\d+|(?<=D\.)\d+|(?<=<L)\d+|(?<=_)(?<!total_)\d+\b|(?<=\()\d+(?=\)[,>])"
    other = re.sub(f"({STRING})|{numbers}", lambda at: at[1] or str(9999 - int(at[0])), text)
    assert other != text
    assert kinds(text, other) <= {"names", "format"}


@pytest.mark.parametrize("name", ["original", "gimple", "cfg", "ssa", "optimized"])
def test_no_real_change_is_hidden(name):
    """Any word or sign of a statement counts, but for the name that it defines."""
    random = Random(name)
    bodies = [unit.lines for unit in Parser().module(medley(name)).functions.values()]
    for _ in range(80):
        lines = list(random.choice(bodies))
        text = "\n".join(lines)
        index = random.choice([at for at, line in enumerate(lines) if re.match(r" +\S", line)])
        line = lines[index]
        defining = r"^ +(?:# )?[\w.]+ =|<[\w. ]+>(?=.?:|.*\]:)|\S+;$(?<!\);)|out:|:;|\"=r\" \w+"
        shown = re.sub(defining, lambda at: " " * len(at[0]), line)
        if not (tokens := list(re.finditer(r"[\w.]+|\S", shown))):
            continue
        token = random.choice(tokens)
        others = {*re.findall(r"\b\w*_\d+\b", text)} if "_" in token[0] else {"7", "x", "-"}
        other = random.choice(sorted({"q", *others} - {token[0]}))
        lines[index] = line[: token.start()] + other + line[token.end() :]
        assert kinds(text, "\n".join(lines)) - COSMETIC, (line, lines[index])


def test_debug_statements_and_locations_are_cosmetic():
    assert (
        kinds(
            medley("ssa").text,
            medley("ssa", "-gstatement-frontiers", "-fdump-tree-all-lineno").text,
        )
        <= COSMETIC
    )
    assert kinds(LOOP, LOOP.replace("  i_5 =", "  # DEBUG i => i_7\n  i_5 =")) == {"debug"}


@pytest.mark.parametrize("options", ["all", "all-details-blocks-vops-lineno-alias", "all-raw"])
def test_any_file_parses_as_it_lies(options):
    for name, data in dumped("-O2", "-g", f"-fdump-tree-{options}").items():
        if name.endswith(("original", "gimple", "einline", "optimized")):
            units = parsed_units(data.decode(), "gimple")
            assert "walk" in [unit.name for unit, _ in units] or options == "all-raw"


@pytest.mark.parametrize("origin", EXPECTED["origins"], ids=lambda origin: origin["text"])
def test_the_corpus_has_its_source_lines(origin):
    snapshot, parser = relu().step(origin["introduced_by"]).after, Parser()
    line = next(
        at for at, text in enumerate(snapshot.lines) if origin["text"] in text and "=" in text
    )
    module = parser.module(snapshot)
    unit, offset = module.locate(line)
    (found,) = parser.syntaxes["gimple"].locations(module, unit)[offset]
    assert found == Location("a.c", origin["source_line"], found.column)
