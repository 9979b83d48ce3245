import re

import pytest

from tests.corpus import transformer
from tests.made_traces import trace_of


def test_which_pass_introduced_tile_load():
    search = transformer().find("tile.load")
    assert [(each.step.number, each.count, each.change) for each in search.changes] == [
        (11, 36, 36),
        (29, 60, 24),
    ]
    assert [each.count for each in search.counts] == [
        step.after.text.count("tile.load") for step in transformer().steps
    ]


def test_text_is_not_a_pattern_unless_asked():
    trace = trace_of(("a", "", "a.b axb A.B\n"))
    assert trace.find("a.b").counts[0].count == 1
    assert trace.find("a.b", regex=True).counts[0].count == 2
    assert trace.find(re.compile("a.b|q*", re.IGNORECASE)).counts[0].count == 3


def test_a_function_pass_counts_the_whole_program():
    f, g = "def f():\n    op()\n", "def g():\n    op()\n    op()\n"
    trace = trace_of(
        ("module", f + g, f + g),
        ("function", f, f + "    op()\n", {"scope": "f"}),
        ("function", g, "def g():\n    pass\n", {"scope": "g"}),
    )
    counts = trace.find("op()").counts
    assert [(each.count, each.change) for each in counts] == [(3, 0), (4, 1), (2, -2)]


@pytest.mark.parametrize(("query", "message"), [("(", "invalid regular"), ("", "nothing to find")])
def test_wrong_queries(query, message):
    with pytest.raises(ValueError, match=message):
        transformer().find(query, regex=True)
