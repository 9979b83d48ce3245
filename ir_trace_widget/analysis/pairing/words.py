"""Where plain lines of generated source came from, as far as their words tell."""

import re
from collections import Counter, defaultdict
from math import log

from ir_trace_widget.analysis.pairing.matching import Program
from ir_trace_widget.analysis.sequences import heaviest_chain
from ir_trace_widget.model.statements import Kind, Unit

MIN_PERCENT = 45
"""How much of their words two statements share if one is the other."""
MAX_RIVALS = 64
_WORD = re.compile(r"[A-Za-z_]\w*|\d+|[-+*/]")
_UNIQUE_SUFFIX = re.compile(r"(?:_\d+)+\b")
_WRITTEN = re.compile(r"\s*(?:\*\(\w+\*\)\()?(\w+)(?:\[| \+ ).* = ")


def link_by_words(before: Program, after: Program, unit: Unit) -> dict[int, int]:
    """Generated source keeps the order of statements, their numbers and their buffers' names."""
    kinds = (Kind.HEADER, Kind.OPERATION)
    olds = {
        at: _words(text) for at, text in enumerate(before.texts) if before.forms[at].kind in kinds
    }
    holders = defaultdict(list)
    for old, words in olds.items():
        for word in words:
            holders[word].append(old)
    news = {at: holders.keys() & _words(after.texts[at]) for at in after.spans[unit]}
    shared = set().union(*news.values())
    # The rarer tell more.
    weights = {word: round(100 * log(1 + len(olds) / len(holders[word]))) for word in shared}
    totals = {old: sum(weights.get(word, 0) for word in words) for old, words in olds.items()}
    trials: list[tuple[int, int, int]] = []
    for new, words in news.items():
        votes: Counter[int] = Counter()
        for word in words if len(words) > 1 else ():
            votes.update(dict.fromkeys(holders[word][:MAX_RIVALS], weights[word]))
        total = sum(map(weights.__getitem__, words))
        shares = ((old, 100 * each // (total + totals[old] - each)) for old, each in votes.items())
        trials += sorted(((new, *each) for each in shares if each[1] >= MIN_PERCENT), reverse=True)
    # Rivals for one statement are in falling order, so a rising chain holds only one of them.
    targets = [old * len(after.forms) - new for new, old, _ in trials]
    chain = heaviest_chain(targets, [share for *_, share in trials])
    return {trials[at][0]: trials[at][1] for at in chain}


def _words(text: str) -> set[str]:
    """Less the numbers that make names unique, and with the buffer that is written marked."""
    words = _WORD.findall(_UNIQUE_SUFFIX.sub("", text))
    written = _WRITTEN.match(text)
    return {*words, *([f"{_UNIQUE_SUFFIX.sub('', written[1])}="] if written else ())}
