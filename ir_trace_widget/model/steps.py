"""What a reader or a capture knows about a pipeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ir_trace_widget.model.snapshot import Snapshot

Status = Literal["ok", "failed"]
Side = Literal["before", "after"]
SIDES: tuple[Side, Side] = ("before", "after")


def check_side(side: str) -> None:
    if side not in SIDES:
        raise ValueError(f"side is 'before' or 'after', got {side!r}")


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
    """Steps of one chain work on one program; history never crosses to another."""

    @property
    def title(self) -> str:
        return f"{self.name} on {self.scope}" if self.scope else self.name

    @property
    def label(self) -> str:
        return f"{self.number} {self.title}"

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
