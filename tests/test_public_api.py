"""Names, signatures and flags are promises: public_api.txt only grows."""

import inspect
import re
from importlib import import_module

import pytest

from tests.corpus import ROOT
from tests.public_api import MODULES, described, pinned


def test_every_name_is_pinned():
    assert sorted(set(described()) - set(pinned())) == []


def extends(new, old):
    """Whether every call that fits the old line fits the new one, and means the same."""
    if old.endswith("}"):
        (flag, choices), (same, more) = (each[:-1].split("{") for each in (old, new))
        return flag == same and set(choices.split(",")) <= set(more.split(","))
    (positional, keywords), (now, more) = (parameters(each) for each in (old, new))
    added = [*now[len(positional) :], *(set(more) - set(keywords))]
    fits = [now_one in (one, f"{one}=None") for one, now_one in zip(positional, now, strict=False)]
    is_kept = len(now) >= len(positional) and all(fits) and set(keywords) <= set(more)
    return is_kept and all("=" in each for each in added)


def parameters(line):
    """The positional and the keyword-only ones, less a method's receiver."""
    path, _, listed = line[:-1].partition("(")
    items = re.split(r", (?=[*\w]+(?:=|,|$))", listed)
    if items[0] == "self" or (re.search(r"\.[A-Z]\w*\.\w+$", path) and items[0] == "trace"):
        del items[0]
    star = next((at for at, each in enumerate(items) if each.startswith("*")), len(items))
    return items[:star], [each for each in items[star:] if each != "*"]


def test_every_pinned_line_still_holds():
    current = described()
    by_name = {re.split("[({]", line)[0]: line for line in current}
    gone = [line for line in pinned() if line not in current]
    successors = {line: by_name.get(re.split("[({]", line)[0]) for line in gone}
    assert [old for old, new in successors.items() if not new or not extends(new, old)] == []


@pytest.mark.parametrize(
    ("new", "is_kept"),
    [
        ("f(a, b=1, d=0, *, c=2, e=3)", True),
        ("f(a=None, b=1, *, c=2)", True),
        ("f(a, b=2, *, c=2)", False),
        ("f(a, d=0, b=1, *, c=2)", False),
        ("f(a, b=1, *, c=2, e)", False),
        ("f(a, b=1)", False),
    ],
)
def test_what_keeps_a_promise(new, is_kept):
    assert extends(new, "f(a, b=1, *, c=2)") == is_kept


def test_every_public_name_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    for module in map(import_module, MODULES):
        assert [name for name in module.__all__ if name not in manual] == []
        values = [getattr(module, name) for name in module.__all__]
        defined = [each for each in values if inspect.isfunction(each) or inspect.isclass(each)]
        assert [each for each in defined if not inspect.getdoc(each)] == []
