"""What a compiler provides. All but its name is optional."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib import import_module
from types import MappingProxyType, ModuleType
from typing import Any, NamedTuple, Protocol

from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.language import Language
from ir_trace_widget.model.memory import Plan
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Module, Statements, Unit
from ir_trace_widget.model.steps import Side, StepRecord, TraceRecord


@dataclass(frozen=True)
class Lazy:
    """A function or a class that is imported when it is first called."""

    package: str
    path: str
    """Such as `reader.read`, below the package."""

    def load(self) -> Any:
        module, _, name = f"{self.package}.{self.path}".rpartition(".")
        return getattr(import_module(module), name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.load()(*arguments, **keywords)


class Reader(NamedTuple):
    """One layout of dump."""

    name: str
    """What `load(reader=...)` takes. The readers of one compiler's layouts share it."""
    looks_for: str
    """What it recognises and which flags produce that, for the error when nothing matches."""
    detect: Callable[[Entry], bool]
    read: Callable[[Entry], TraceRecord]
    priority: int = 70
    """Readers are asked in rising order, so a general one has a high number."""
    accepts: Callable[[Entry], bool] | None = None
    """What it reads when it is asked for by name, if that is more than it detects."""
    is_log: bool = False
    """Whether several files may be joined and read as one."""
    dot_folders: tuple[str, ...] = ()
    """The parts of its layout whose names would otherwise hide them."""


class Hook(NamedTuple):
    """How `capture` hears of a compiler's passes."""

    module: str
    """The compiler's module. We never import it: `install` is called once the user has."""
    install: Callable[[ModuleType, ExitStack], None]
    """Whatever it changes, it puts the undoing of on the stack."""
    if_silent: str = ""
    """Why no pass may have run, if there is a usual reason."""


class Switches(NamedTuple):
    """Environment variables by which a compiler's own tracer is set, and `ir-trace run` too."""

    mode: str
    folder: str
    default_folder: str


class NamedPass(NamedTuple):
    """A pass that `pass_diff` can run."""

    name: str
    run: Callable[[Any], Any]
    """Returns the new program, or None if it changed the given one."""


class Objects:
    """A compiler's live programs and passes. Each method gives None for another's."""

    def text(self, program: Any) -> str | None:
        return None

    def explicit_text(self, program: Any) -> str | None:
        """For a graph: in a form that names every attribute and type, if there is one."""
        return self.text(program)

    def working_copy(self, program: Any) -> Any:
        """What `pass_diff` gives the first pass, so that the caller keeps their own."""
        return None

    def passes_in(self, pipeline: Any) -> Sequence[Any] | None:
        return None

    def named_pass(self, given: Any) -> NamedPass | None:
        return None


class Outcome(NamedTuple):
    """What came of running a tool."""

    record: TraceRecord | None
    """None if the tool showed no pass."""
    output: str
    """The resulting program; empty after a failure."""
    message: str
    """What the tool said that no step holds."""


class Tool(ABC):
    """A program that runs passes on the IR that it is given, as `opt` does."""

    language: str
    text_flags: Sequence[str] = ()
    """What makes it print its result as text."""
    remark_flags: Sequence[str] = ()
    """What makes it say why a pass did what it did."""
    input_flags = "the flag that prints the IR before each pass"
    module_flags = "the flag that prints the whole module"

    def __init__(self, name: str, path: str, usage: str) -> None:
        self.name, self.path, self.usage = name, path, usage

    @abstractmethod
    def known_passes(self) -> list[str]: ...

    @abstractmethod
    def pipeline_arguments(self, passes: Sequence[str]) -> list[str]:
        """The words that run these passes, each in the tool's pipeline syntax."""

    @abstractmethod
    def take_passes(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        """The passes that a command line names, and its other words."""

    @abstractmethod
    def run(self, ir: str, arguments: Sequence[str], timeout: float) -> tuple[Outcome, str]:
        """The outcome, and how the tool failed if it did."""

    def is_option(self, name: str) -> bool:
        """Whether `--name` is one of its flags, and names no pass."""
        return False

    def is_pass_of(self, name: str, step: StepRecord) -> bool:
        """Whether the pass that a pipeline names so is the one that a step ran."""
        return name == step.name

    def usual_pipelines(self) -> list[str]:
        """Whose passes have the options that a dump's are likely to have had."""
        return []

    def options_to_try(self, name: str) -> list[str]:
        """A pass with each setting that can be guessed, for when the usual ones do not fit."""
        return []

    @staticmethod
    def other_way(step: StepRecord) -> str:
        """How to run a step's pass alone, if it is one that this family cannot run."""
        return ""

    def placed(self, entry: str, step: StepRecord) -> list[str]:
        """The ways to run a pass as a step ran it, the likeliest first."""
        return [entry]

    def is_part(self, step: StepRecord) -> bool:
        """Whether a step's input is less than a module."""
        return False

    def alone(self, ir: str, function: str, passes: Sequence[str]) -> str:
        """A module that defines only this function, if the passes look at no other's body."""
        return ""


class ToolFamily(NamedTuple):
    """Tools that take the same flags."""

    example: str
    sign: str
    """A flag in their `--help`. Where several are found, the longest decides."""
    create: Callable[[str, str, str], Tool]


class Parsed(Protocol):
    """A trace's snapshots, each parsed once."""

    def module(self, snapshot: Snapshot) -> Module: ...

    def statements(self, unit: Unit) -> Statements: ...


class Planner(Protocol):
    """Reads the memory plans of one trace."""

    def has_addresses(self, step: StepRecord, side: Side) -> bool: ...

    def plans(self, unit: Unit) -> tuple[Plan, ...]:
        """With lines counted from the function's first."""


class Memory(NamedTuple):
    """Where a compiler says which bytes hold which value."""

    language: str
    planner: Callable[[Parsed, Sequence[StepRecord]], Planner]
    found_in: str
    """The dumps that have addresses, for the error when a trace has none."""
    spaces: tuple[str, ...] = ()
    """Those that `capacities` may name even where a program does not use them."""


class Section(NamedTuple):
    """A table in a summary."""

    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    lines: Sequence[int]
    """The line of the function, from 1, that each row leads to, or 0."""


class Facts(NamedTuple):
    """What a compiler's dump tells of one function, beyond its operations."""

    value: Any
    """For Python callers."""
    sections: Sequence[Section]
    fingerprint: str = ""
    fusion_peaks: tuple[int, int] | None = None
    """The most bytes that are live at once before fusion, and after it."""
    fused_lines: Sequence[int] = ()


class Summariser(NamedTuple):
    """What a compiler adds to `Trace.summary`."""

    language: str
    facts: Callable[[Parsed, Sequence[Snapshot]], Mapping[Unit, Facts]]
    """Of the functions in the last snapshot. The others are those that came before it."""


class Styling(NamedTuple):
    """What a compiler's types and attributes mean to an `SvgGraphPresentation`."""

    role: Callable[[str], str] = lambda _type: ""
    color_attributes: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    """By opcode, the attributes that its colour depends on."""
    colors: Mapping[str, str] = MappingProxyType({})
    rows: Mapping[str, str] = MappingProxyType({})
    """By field, the attribute that holds its list."""
    hidden: tuple[str, ...] = ()
    """Attributes that get no row."""


@dataclass(frozen=True)
class Compiler:
    """All that is particular to one compiler."""

    name: str
    readers: Sequence[Reader] = ()
    languages: Sequence[Language] = ()
    hooks: Sequence[Hook] = ()
    tools: Sequence[ToolFamily] = ()
    memory: Memory | None = None
    summary: Summariser | None = None
    objects: Callable[[], Objects] | None = None
    """Asked only while the package of one of `hooks` is imported."""
    switches: Switches | None = None
    styling: Styling = field(default_factory=Styling)
