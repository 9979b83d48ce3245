"""A new statement comes from one that cites the same source location."""

from collections import defaultdict
from collections.abc import Sequence

from ir_trace_widget.analysis.pairing.matching import Matching
from ir_trace_widget.model.statements import Kind
from ir_trace_widget.registry import language_named


def cited_sources(matching: Matching, news: Sequence[int]) -> dict[int, int]:
    """Two dumps may number locations differently. The pairs tell which number became which."""
    before, after = matching.before, matching.after
    wanted = {after.forms[new].debug for new in news} - {""}
    if not wanted or not language_named(next(iter(after.spans)).language).locations.is_cited:
        return {}
    citing: dict[str, list[int]] = defaultdict(list)
    became: dict[str, str] = {}
    for old, form in enumerate(before.forms):
        if form.debug and form.kind == Kind.OPERATION:
            citing[form.debug].append(old)
            if (new := matching.forward[old]) >= 0 and became.get(form.debug) != form.debug:
                became[form.debug] = after.forms[new].debug
    was = {debug: debug for debug in wanted if debug in citing and not became.get(debug)}
    was |= {new: old for old, new in became.items() if new in wanted and became.get(new) != new}
    was |= {debug: debug for debug in wanted if became.get(debug) == debug}
    likest: dict[tuple[str, str], int] = {}
    # Later ones win: one that is gone is the better source.
    for debug, earlier in was.items():
        for old in sorted(citing[earlier], key=lambda at: matching.forward[at] < 0):
            likest[debug, before.forms[old].opcode] = likest[debug, ""] = old
    return _split_edges(matching, news) | {
        new: likest.get((form.debug, form.opcode), likest[form.debug, ""])
        for new in news
        if (form := after.forms[new]).debug in was
    }


def _split_edges(matching: Matching, news: Sequence[int]) -> dict[int, int]:
    """A jump in a new block takes its location from the edge that the block was put on."""
    after, backward = matching.after, matching.backward
    jumps = {
        block: new
        for new in news
        if after.forms[new].debug and (block := after.parents[new]) >= 0 and backward[block] < 0
        if [after.forms[at].kind for at in after.producers(new)] == [Kind.LABEL]
    }
    return {
        jumps[target]: backward[branch]
        for branch, form in enumerate(after.forms if jumps else ())
        if form.debug and not form.defs and backward[branch] >= 0
        for target in after.producers(branch)
        if target in jumps
    }
