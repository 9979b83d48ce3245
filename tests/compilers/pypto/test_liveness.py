"""Conflicts are exactly the reads that find other bytes when a program is really run."""

from itertools import count
from random import Random

import pytest

from tests.memory_plans import allocated, faults, indented, store, tile


class Program:
    """Random tiles, loops, branches and early returns, run along every path as they are made."""

    def __init__(self, seed):
        self.random, self.numbers, self.offsets = Random(seed), count(), {}
        self.statements = self.block([], 0)

    def block(self, visible, depth):
        statements, visible, choose = [], list(visible), self.random.choice
        for _ in range(self.random.randint(1, 3) if depth else 6):
            kind = choose(["tile", "tile", "read", *(["for", "if"] if depth < 3 else [])])
            if kind == "tile" or not visible:
                name = f"t{next(self.numbers)}"
                self.offsets[name] = choose([0, 32, 64, 128, 192])
                statements.append(("tile", name, choose([None, *visible])))
                visible.append(name)
            elif kind == "read":
                statements.append(("read", choose(visible)))
            elif kind == "for":
                statements.append(("for", self.block(visible, depth + 1)))
            else:
                arms = [self.block(visible, depth + 1) for _ in range(choose([1, 2, 3]))]
                arms[0] += [("return",)] * (self.random.random() < 0.2)
                statements.append(("if", arms, len(arms) > 1 and choose([True, False])))
        return statements

    def lines(self, statements):
        for kind, *rest in statements:
            if kind == "tile":
                yield tile(
                    rest[0], self.offsets[rest[0]], f"exp({rest[1]})" if rest[1] else "load(x)"
                )
            elif kind == "for":
                yield from ("for i in pl.range(x):", *indented(*self.lines(rest[0])))
            elif kind == "if":
                for at, arm in enumerate(rest[0]):
                    is_else = rest[1] and at == len(rest[0]) - 1
                    yield "else:" if is_else else "elif x:" if at else "if x:"
                    yield from indented(*self.lines(arm))
            else:
                yield store(rest[0]) if rest else "return"

    def run(self, statements, damage, seen):
        """`damage` holds each (value, what was written over it) of any path; None, if no path."""
        for kind, *rest in statements:
            if kind == "return":
                return None
            if kind == "for":
                for _ in range(2):
                    damage = damage | (self.run(rest[0], damage, seen) or set())
            elif kind == "if":
                ends = [self.run(arm, damage, seen) for arm in rest[0]]
                damage = set().union(*filter(None, ends), () if rest[1] else damage)
            else:
                seen |= {frozenset(pair) for pair in damage if pair[0] == rest[-1]}
            if kind == "tile":
                name, offsets = rest[0], self.offsets
                hit = {(each, name) for each in offsets if abs(offsets[each] - offsets[name]) < 64}
                damage = {pair for pair in damage | hit if pair[0] != name}
        return damage


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_conflicts_are_the_clobbered_reads(first_seed):
    for seed in range(first_seed, first_seed + 100):
        program, clobbered = Program(seed), set()
        program.run(program.statements, set(), clobbered)
        lines = list(program.lines(program.statements))
        found = {frozenset(names) for _, *names in faults(allocated(*lines).memory()[0])}
        assert found == clobbered, "\n".join(lines)


def test_past_its_budget_a_plan_is_drawn_but_says_that_it_is_unchecked():
    tiles = [tile(f"t{number}", 64 * number) for number in range(1000)]
    reads = [line for at in range(1000) for line in ("if x:", *indented(store(f"t{at}")))]
    [plan] = allocated(*tiles, *reads).memory()
    assert (plan.peak_bytes, plan.buffer("t1").spans) == (64_000, ((2, 1004, False),))
    assert "overlaps are not checked" in plan.notes[0]
