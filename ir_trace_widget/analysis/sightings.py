"""What one run's log shows of its program at each step."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Mapping, Set
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from ir_trace_widget.analysis.state import ProgramState
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Kind, Module, Unit
from ir_trace_widget.model.steps import Side, StepRecord
from ir_trace_widget.registry import language_named
from ir_trace_widget.support.memo import Memo

Steps = Mapping[int, StepRecord]
"""Those of one run that work on one text, by their index in the run."""
OUTSIDE = ""
"""As a subject, beside the names of functions: all that lies outside them."""
_NAME = attrgetter("name")
Extent = Literal["whole", "functions", "fragment"]


class Sight(NamedTuple):
    module: Module
    extent: Extent
    is_printed: bool = True
    """As against put together from other dumps."""
    text: Snapshot | None = None

    @property
    def subjects(self) -> set[str]:
        return {*self.module.functions, *[OUTSIDE] * (self.extent == "whole")}

    def of(self, subjects: Set[str]) -> "Sight":
        """The aliases that are printed with a lone function are no subject."""
        subjects = subjects & self.subjects
        if subjects == self.subjects and self.extent == "whole":
            return self
        # Only a whole program tells the order of its functions.
        units = sorted((at for at in self.module.units if at.name in subjects), key=_NAME)
        is_all = subjects == self.subjects
        extent = "functions" if self.extent == "whole" else self.extent
        return Sight(Module(tuple(units)), extent, self.is_printed, self.text if is_all else None)

    def snapshot(self, language: str) -> Snapshot:
        """Cut from its text, a function takes its aliases along, and leaves numbered tables."""
        if self.text:
            return self.text
        units = self.module.units
        language = units[0].language if units else language
        is_cut = self.extent != "whole" and not language_named(language).renumbered
        lines = [line for unit in units for line in (unit.resolved if is_cut else unit.lines)]
        indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())] if lines else ""
        return Snapshot(tuple(line.removeprefix(indent) for line in lines), language)


NO_SIGHT = Sight(Module(()), "functions", is_printed=False)


class Log:
    """The steps of one compilation that work on one text."""

    def __init__(self, state: ProgramState, steps: Steps) -> None:
        self.state, self.steps = state, steps
        self._parser = state.analyzer.parser
        self._has_scopes = any(step.scope for step in steps.values())
        self._gists = Memo(self._operations)
        self.first = min(steps, default=0)
        self.chain = steps[self.first].chain if steps else ""

    def sight(self, index: int, side: Side, *, as_shown: bool = False) -> Sight | None:
        """A loop is seen in its function, unless `as_shown`."""
        step = self.steps[index]
        text = (step.compared if as_shown else step.observed)[side == "after"]
        if step.missing == side or (side in step.inferred and not text.lines):
            return None
        module, syntax = self._parser.module(text), self._parser.syntaxes[text.language]
        extent: Extent = "whole"
        if syntax.is_fragment(text.lines):
            extent = "fragment"
        elif module.functions and (step.scope or self._is_group(module)):
            extent = "whole" if self._holds_more(module, text, step.scope) else "functions"
        is_printed = side not in step.inferred and (as_shown or not step.whole)
        return Sight(module, extent, is_printed, text)

    def reaches(self, index: int, function: str) -> bool:
        """Whether a step with no scope may have run on a function."""
        sight = self.latest_sight(index)
        return not sight or sight.extent == "whole" or function in sight.module.functions

    def unshown(self, index: int) -> list[Sight]:
        texts = self.steps[index].unshown
        return [Sight(self._parser.module(text), "whole", text=text) for text in texts]

    @cached_property
    def names_idle_passes(self) -> bool:
        """Whether the log prints a text only where a pass changed it, and lists the others."""
        return any(len(step.inferred) == 2 for step in self.steps.values())

    @property
    def is_fork(self) -> bool:
        return self.state.chains[self.chain].fork is not None

    @property
    def is_aside(self) -> bool:
        """Whether it is one step that stands apart from the passes around it."""
        return len(self.steps) == 1 and self.first > 0

    def leaves_out(self, step: StepRecord) -> bool:
        """Whether another log's step is of a kind that this one's flags do not list."""
        return _is_optional(step) and not self.lists_optional(step)

    def lists_optional(self, step: StepRecord) -> bool:
        """Whether it lists the passes that only some flags do, in the language of a step."""
        return _language(step) in self._fully_listed

    def hides_passes_ahead(self, index: int) -> bool:
        """Whether a step leaves a language on which the last passes are not listed."""
        before, after = (text.language for text in self.steps[index].compared)
        is_unlisted = language_named(before).unlisted and before not in self._fully_listed
        return bool(is_unlisted) and before != after

    def gist(self, text: Snapshot) -> Hashable:
        """Equal for texts that differ at most by the work of analyses that a log may not list."""
        return self._gists[text] if language_named(text.language).annotated_by else text

    def _operations(self, text: Snapshot) -> int:
        forms = map(self._parser.syntaxes[text.language].scan, text.lines)
        return hash(tuple(form.operation for form in forms if form.kind < Kind.DEBUG))

    def hides_analyses(self, index: int) -> bool:
        """Whether a step's change may include what analyses that are not listed annotated."""
        step = self.steps[index]
        is_annotated = language_named(_language(step)).annotated_by
        return bool(is_annotated and step.inferred) and not self.lists_optional(step)

    @cached_property
    def _fully_listed(self) -> set[str]:
        return {_language(step) for step in self.state.steps if _is_optional(step)}

    def _is_group(self, module: Module) -> bool:
        """A pass on several functions at once, such as a call cycle, has no scope to name."""
        return self._has_scopes and not any(any(at.lines) for at in module.units if not at.name)

    def _holds_more(self, module: Module, text: Snapshot, scope: str) -> bool:
        is_alone = len(module.units) == 1 and scope in module.functions
        return not is_alone and self._parser.syntaxes[text.language].is_whole(text.lines)

    def input(self) -> Sight | None:
        """All of it, or else the functions that are printed ahead of their first pass."""
        if start := self.steps[self.first].start:
            return Sight(self._parser.module(start), "whole", text=start)
        first = self.sight(self.first, "before")
        if first and first.is_printed and first.extent == "whole":
            return first
        units = [
            unit
            for unit, (index, side) in self.state.chains[self.chain].opening.items()
            if unit.name and side == "before"
            if (seen := self.sight(index, side)) and seen.is_printed and seen.extent == "functions"
        ]
        units.sort(key=_NAME)
        return Sight(Module(tuple(units)), "functions") if units else None

    @cached_property
    def functions(self) -> set[str]:
        """All that the log ever shows."""
        modules = {self._parser.module(at) for step in self.steps.values() for at in step.observed}
        opening = self.state.chains[self.chain].opening if self.steps else {}
        return {name for each in modules for name in each.functions} | {
            unit.name for unit in opening if unit.name
        }

    def changed(self, index: int) -> set[str]:
        """The subjects whose text a step changes."""
        return _differing(*map(self._parser.module, self.steps[index].observed))

    def news(self, index: int) -> set[str]:
        """The subjects that a step is the first to show, or shows otherwise than they were."""
        return self._news[0].get(index, set())

    def follows_gap(self, index: int) -> bool:
        """Whether passes that were not printed may have run just ahead of a step."""
        step = self.steps[index]
        return step.shared or step.missing == "before" or index in self._news[1]

    @cached_property
    def _news(self) -> tuple[dict[int, set[str]], set[int]]:
        chain, news, gaps = self.state.chains[self.chain], defaultdict(set), set()
        for unit, (index, _) in chain.opening.items():
            news[index].add(unit.name)
        for hop in self.state.hops[chain.hops.start : chain.hops.stop]:
            if hop.kind in ("gap", "respelled"):
                news[hop.step] |= _differing(hop.before, hop.after)
            if hop.kind == "gap":
                gaps.add(hop.step)
        return news, gaps

    @cached_property
    def wholes(self) -> list[int]:
        """The steps that show all of the program. A pass ends after those that it ran."""
        sights = {at: self.latest_sight(at) for at, step in self.steps.items() if not step.depth}
        return [at for at, sight in sights.items() if sight and sight.extent == "whole"]

    def latest_sight(self, index: int) -> Sight | None:
        return self.sight(index, "after") or self.sight(index, "before")

    @cached_property
    def output(self) -> Sight:
        outermost = (at for at, step in self.steps.items() if not step.depth)
        return self.program(max(outermost, default=self.first))

    @property
    def is_seen_to_the_end(self) -> bool:
        """Whether the log shows the whole program, and the result of its last pass."""
        return self.output.extent == "whole" and self.steps[max(self.steps)].missing != "after"

    def program(self, index: int | None) -> Sight:
        """The program after a step, or at the start, as far as it is known."""
        if index is None:
            return self.input() or NO_SIGHT
        earlier = self.wholes[: bisect_right(self.wholes, index)]
        frame = self.latest_sight(earlier[-1]) if earlier else self.input()
        last = max(at for at in self.steps if at <= index and self.steps[at].chain == self.chain)
        functions = self.state.functions_at(self.chain, self.state.spans[last].stop)
        functions |= self._translated(last, functions)
        if frame and frame.extent == "whole" and frame.module.functions == functions:
            return frame
        # Once the functions are in another language, what was around them is out of date.
        languages = {
            unit.language for unit in (*functions.values(), *(frame or NO_SIGHT).module.units)
        }
        is_whole = bool(frame and frame.extent == "whole") and len(languages) <= 1
        around = frame.module.units if frame and is_whole else ()
        units = [
            own for unit in around if (own := functions.pop(unit.name, None) if unit.name else unit)
        ]
        units += [functions[name] for name in sorted(functions)]
        return Sight(Module(tuple(units)), "whole" if is_whole else "functions", is_printed=False)

    def _translated(self, last: int, functions: Mapping[str, Unit]) -> dict[str, Unit]:
        """A dump of the whole program may still show a translated function as it was."""
        if len({unit.language for unit in functions.values()}) < 2:
            return {}
        latest = {step.scope: step for at, step in self.steps.items() if at <= last and step.scope}
        return {
            name: unit
            for name, step in latest.items()
            if name in functions and functions[name].language != _language(step)
            if (unit := self._parser.module(step.observed[1]).functions.get(name))
        }


def _language(step: StepRecord) -> str:
    return step.compared[1].language


def _is_optional(step: StepRecord) -> bool:
    language = language_named(_language(step))
    patterns = filter(None, (language.annotated_by, language.unlisted))
    return any(re.search(pattern, step.name) for pattern in patterns)


def _differing(before: Module, after: Module) -> set[str]:
    if before is after:
        return set()
    return {unit.name for unit in before.start_of.keys() ^ after.start_of.keys()}
