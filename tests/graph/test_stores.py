"""Memory edges follow control flow."""

import sys
from contextlib import nullcontext
from itertools import product

import pytest

import ir_trace_widget as irt
from tests.corpus import corpus
from tests.graphs import random_blocks, random_nest, switch


def feeds(graph, opcode):
    """The lines of each store and of each node with an opcode that it feeds."""
    ends = ((graph.nodes[edge.source], graph.nodes[edge.target]) for edge in graph.edges)
    return {
        (source.line, target.line)
        for source, target in ends
        if source.opcode.endswith("store") and target.opcode.endswith(opcode)
    }


def test_each_arm_of_a_real_switch_feeds_the_load_after_it():
    trace = irt.load(corpus("llvm/print-changed.log"))
    graph, lines = trace.graph(5, "classify", side="before"), trace.step(5).before.lines
    last = max(load for _, load in feeds(graph, "load"))
    stored = [lines[store - 1].split()[2] for store, at in feeds(graph, "load") if at == last]
    assert sorted(stored) == ["%10,", "-1,", "16,", "4,", "9,"]


@pytest.mark.parametrize("seed", range(60))
def test_a_store_feeds_the_loads_that_some_path_of_blocks_leads_it_to(seed):
    text, following = random_blocks(seed)
    lines, expected = ["", *text.split("\n")], set()
    for store in (at for at, line in enumerate(lines) if "store" in line):
        pending, seen = list(following[store]), set()
        while pending:
            if (at := pending.pop()) in seen:
                continue
            seen.add(at)
            is_same = lines[at].endswith(lines[store][-6:])
            if is_same and "load" in lines[at]:
                expected.add((store, at))
            if not (is_same and "store" in lines[at]):
                pending += following[at]
    assert feeds(irt.Graph(text), "load") == expected


class Watched:
    """Notes which line's store each line reads."""

    def __init__(self, pairs):
        self.pairs, self.writer = pairs, None

    def __setitem__(self, _key, _value):
        self.writer = sys._getframe(1).f_lineno

    def __getitem__(self, _key):
        if self.writer:
            self.pairs.add((self.writer, sys._getframe(1).f_lineno))


@pytest.mark.parametrize("seed", range(60))
def test_in_nested_loops_and_branches_the_edges_are_what_running_the_program_shows(seed):
    text, seen, choices = random_nest(seed), set(), []
    names = {"c": lambda: choices and choices.pop(), "use": id, "scope": nullcontext}
    exec(text, names)
    for choices[:] in product((False, True), repeat=12):
        names["f"](Watched(seen))
    assert feeds(irt.Graph(text, language="python"), "use") == seen


def test_regions_may_be_skipped_or_chosen_among_or_repeated():
    graph = irt.Graph("""func.func @f(%m: memref<f32>, %c: i1, %v: f32, %n: index) {
      memref.store %v, %m[] : memref<f32>
      scf.if %c {
        memref.store %v, %m[] : memref<f32>
      }
      %a = memref.load %m[] : memref<f32>
      scf.if %c {
        memref.store %v, %m[] : memref<f32>
      } else {
        memref.store %a, %m[] : memref<f32>
      }
      scf.for %i = %n to %n step %n {
        %b = memref.load %m[] : memref<f32>
        memref.store %b, %m[] : memref<f32>
      }
      return
    }""")
    assert feeds(graph, "load") == {(2, 6), (4, 6), (8, 13), (10, 13), (14, 13)}
    carried = [edge for edge in graph.edges if edge.kind == "carried"]
    assert [(graph.nodes[source].line, name) for source, _, _, name in carried] == [(14, "%m")]


def test_past_its_budget_the_graph_follows_the_text_and_says_so():
    small, large = irt.Graph(switch(247, 200)), irt.Graph(switch(248, 200))
    assert (len(feeds(small, "load")), small.notes) == (247 * 200, ())
    assert len(feeds(large, "load")) == 200
    assert "order of the text" in large.notes[0]
    assert large.notes[0] in large.to_dot()
    assert [len(irt.Graph(switch(1, count)).notes) for count in (1149, 1150)] == [0, 1]
