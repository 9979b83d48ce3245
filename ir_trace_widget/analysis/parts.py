"""Steps that are shown with a part of a function, such as a loop, and known for all of it."""

import re
from itertools import compress, count

from ir_trace_widget.analysis.changes import DELETED, FORMAT, INSERTED
from ir_trace_widget.analysis.pairing.pair import joined
from ir_trace_widget.analysis.pairing.result import Pairing
from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.registry import language_named


def placed(part: Unit, whole: Unit) -> list[int]:
    """For each line of a part, such as a loop, its line in the function, or -1."""
    pattern = re.compile(language_named(part.language).renumbered or "$^")
    wanted = set(part.lines) - {""}
    shared = list(compress(count(), map(wanted.__contains__, whole.lines)))
    firsts = {whole.lines[at]: at for at in reversed(shared)}
    places, at = [], -1
    for line in part.lines:
        following = whole.lines[at + 1] if 0 <= at < len(whole.lines) - 1 else None
        is_next = following is not None and (
            following == line or pattern.sub("", following) == pattern.sub("", line)
        )
        at = at + 1 if is_next else firsts.get(line, -1)
        places.append(at)
    return places


def projected(whole: Pairing, before: Module, after: Module) -> Pairing:
    """The pairing of two parts, from that of their functions."""
    olds, news = (
        placed(before.units[0], whole.before.units[0]),
        placed(after.units[0], whole.after.units[0]),
    )
    texts, others = before.units[0].lines, after.units[0].lines
    # A block may be printed twice, and titles and blank lines are in no function.
    free: dict[int | str, list[int]] = {}
    for line in reversed(range(len(news))):
        free.setdefault(
            news[line] if news[line] >= 0 and others[line] else others[line], []
        ).append(line)
    pieces, taken, line = [], set[int](), 0
    while line < len(olds):
        run = whole.run_at(olds[line]) if olds[line] >= 0 and texts[line] else None
        image, changes = whole.follow(olds[line]) if run else (None, 0)
        counts = (
            (run.before_count, run.after_count)
            if run and run.is_paired and run.before_count != run.after_count
            else (1, 1)
        )
        if places := free.get((-1 if image is None else image) if run else texts[line]):
            taken.update(range(places[-1], places[-1] + counts[1]))
            pieces.append((line, counts[0], places.pop(), counts[1], changes))
        else:
            pieces.append((line, counts[0], 0, 0, DELETED if run else FORMAT))
        line += counts[0]
    pieces += [
        (0, 0, line, 1, INSERTED if place >= 0 and others[line] else FORMAT)
        for line, place in enumerate(news)
        if line not in taken
    ]
    old_lines, new_lines = ({at: line for line, at in enumerate(side)} for side in (olds, news))
    links = [
        link._replace(before=old_lines[link.before], after=new_lines[link.after])
        for link in whole.links
        if link.before in old_lines and link.after in new_lines
    ]
    return Pairing(before, after, joined(pieces), links, whole.notes, frozenset(), whole.account)
