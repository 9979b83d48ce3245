"""What a step has to admit about a side that LLVM did not print."""

from collections.abc import Sequence

from ir_trace_widget.plugin import first_few

NO_BEFORE = (
    "The log does not hold this pass's input, so there is nothing to compare with. "
    "Add -print-before-all, or use -print-changed."
)
NO_AFTER = "The log does not hold this pass's output. Add -print-after-all to see it."
LOST = "This pass deleted the loop or function that it ran on, so LLVM printed nothing."
NOT_PRINTED = "LLVM says that this pass changed nothing, and the log does not hold its IR."
CUT_OFF = "The log is cut off in this dump, so whatever it lacks looks like a change."
CUT_OFF_LATER = "The log is cut off just after this pass."
LOOP = (
    "LLVM prints only the loop's blocks. They are put back in the function in place of its most "
    "similar loop. That is an inference; -print-loop-func-scope makes it exact."
)
MANY_LOOPS = (
    "LLVM prints only the loop's blocks, and this function has too many loops to put each back. "
    "It is compared with the most similar loop, and history does not follow this pass; "
    "-print-loop-func-scope makes both exact."
)
RESTATED = (
    "Each dump numbers attribute groups and metadata afresh, so the #N and !N of the neighbouring "
    "dump are restated in the numbering of this pass's."
)
ASSEMBLED = (
    "The side that the log lacks is put together from the nearest dumps of the module and of each "
    "function. What function passes did to globals may show here, and what this pass did inside "
    "attribute groups and metadata does not; -print-module-scope makes it exact."
)
FIRST_MODULE = (
    "The log holds only single functions for the other side of this pass, so only they are "
    "compared; -print-module-scope makes it exact."
)
NARROWED = (
    "Passes that the log leaves out changed other functions too, so only this pass's function "
    "is compared."
)
FUNCTION_DUMPS = (
    "A function's dump holds no attribute groups or metadata, so a change inside them cannot be "
    "seen, and a new #N or !N may be mere renumbering. -print-module-scope settles both."
)
_MOST_NAMES = 6


def includes(passes: Sequence[str]) -> tuple[str, ...]:
    return _naming(
        "This step also shows the changes of {}, which LLVM did not print in full, so no one pass "
        "is credited with them.",
        passes,
    )


def stale(passes: Sequence[str]) -> tuple[str, ...]:
    return _naming(
        "The text is the last that was printed whole, without the changes of {}.", passes
    )


def unknown(functions: Sequence[str]) -> tuple[str, ...]:
    return _naming("No other dump holds {}, so no change is claimed there.", functions)


def inlined(functions: Sequence[str]) -> tuple[str, ...]:
    return _naming(
        "Gone since the last dump of the module: {}. The inliner deletes what it has inlined "
        "without a dump, so that is not counted as this pass's change.",
        functions,
    )


def _naming(template: str, names: Sequence[str]) -> tuple[str, ...]:
    return (template.format(first_few(names, _MOST_NAMES)),) if names else ()
