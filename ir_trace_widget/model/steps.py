"""What a reader or a capture knows about a pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.symbols import readable

SOURCES = "sources"
"""The attachment that holds the text of source files, by the name that locations give them."""
Status = Literal["ok", "failed"]
Side = Literal["before", "after"]
SIDES: tuple[Side, Side] = ("before", "after")


def check_side(side: str) -> None:
    if side not in SIDES:
        raise ValueError(f"side is 'before' or 'after', got {side!r}")


RemarkKind = Literal["done", "missed", "note"]


class Remark(NamedTuple):
    """What a pass says that it did to a line of source, or why it did not."""

    kind: RemarkKind
    text: str
    file: str = ""
    line: int = 0
    column: int = 0
    quote: str = ""
    """That line's text, where the compiler prints it."""

    def explained_by(self, reason: "Remark") -> "Remark":
        """A loop is refused at its own line, and the reason is often given at another."""
        if not reason.file or (reason.file, reason.line) == (self.file, self.line):
            return self
        place = f"{PurePath(reason.file).name}:{reason.line}"
        said = reason.text.removeprefix(f"{self.text}: ").partition("; ")[0]
        return self._replace(text=f"{self.text} (at {place}: {said})")


@dataclass(frozen=True)
class StepRecord:
    """One run of one pass. Its before need not be the previous step's after."""

    name: str
    number: int
    """Unique in a trace: the dump's own where it has one, else counted from 1."""
    before: Snapshot
    after: Snapshot
    phase: str = ""
    scope: str = ""
    """The function the pass ran on, as the language names it; empty for a whole module."""
    depth: int = 0
    """Nesting. A pass comes before the passes that it ran, which are one deeper."""
    status: Status = "ok"
    error: str = ""
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    """What a reader has to explain about this step, short of a warning."""
    seconds: float | None = None
    missing: Side | None = None
    """The side that the dump does not hold. That snapshot is empty."""
    chain: str = ""
    """Steps of one chain work on one text. A chain that starts from a text of another is a fork."""
    program: str = ""
    """Which of a dump's programs it belongs to, if there are several. Each has its own chains."""
    shared: bool = False
    """Whether passes that were not printed may have a part in its change, so none is credited."""
    origins: tuple[tuple[int, int], ...] = ()
    """What the compiler says became what: each a line before and a line after, from 0."""
    whole: tuple[Snapshot, Snapshot] | None = None
    """Where the two texts are parts of a function, such as a loop: that function on each side."""
    remarks: tuple[Remark, ...] = ()
    inferred: tuple[Side, ...] = ()
    """The sides that were not printed for this step, but put together from other dumps."""
    start: Snapshot | None = None
    """On a chain's first step, the whole input, if the dump holds it apart from any pass."""
    unshown: tuple[Snapshot, ...] = field(default=(), compare=False)
    """Dumps of this step that its texts do not hold in full. Only a comparison reads them."""

    @property
    def title(self) -> str:
        return f"{self.name} on {readable(self.scope)}" if self.scope else self.name

    @property
    def label(self) -> str:
        return f"{self.number} {self.title}"

    @property
    def observed(self) -> tuple[Snapshot, Snapshot]:
        """What it tells of the program."""
        return self.whole or self.compared

    @property
    def snapshots(self) -> tuple[Snapshot, ...]:
        """Every text that it holds."""
        return self.before, self.after, *(self.whole or ()), *filter(None, [self.start])

    @property
    def compared(self) -> tuple[Snapshot, Snapshot]:
        """The texts to compare. With one side missing, no change can be claimed."""
        return (
            self.after if self.missing == "before" else self.before,
            self.before if self.missing == "after" else self.after,
        )


@dataclass(frozen=True)
class TraceRecord:
    """A whole pipeline: everything that a saved page stores."""

    title: str
    steps: tuple[StepRecord, ...]
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    attachments: Mapping[str, Any] = field(default_factory=dict)
    """Measurements and the like as JSON data, by kind."""


def as_programs(title: str, programs: Mapping[str, TraceRecord]) -> TraceRecord:
    """Several programs of one dump, by name, as one trace whose steps are numbered afresh."""
    steps: list[StepRecord] = []
    for name, record in programs.items():
        steps += [
            replace(in_program(step, name), number=number)
            for number, step in enumerate(record.steps, len(steps) + 1)
        ]
    records = programs.values()
    warnings = dict.fromkeys(text for each in records for text in each.warnings)
    notes = dict.fromkeys(text for each in records for text in each.notes)
    sources = {
        name: text for each in records for name, text in each.attachments.get(SOURCES, {}).items()
    }
    attachments = {SOURCES: sources} if sources else {}
    return TraceRecord(title, tuple(steps), tuple(warnings), tuple(notes), attachments)


def in_program(step: StepRecord, name: str) -> StepRecord:
    return replace(step, program=name, chain=f"{name}: {step.chain}" if step.chain else name)
