"""Nothing in a log marks a phase, so each is told by the passes that open it."""

from collections.abc import Sequence
from typing import NamedTuple


class _Phase(NamedTuple):
    name: str
    openers: str
    """There are several, as --mlir-print-ir-after-change leaves out those that did nothing."""
    late: str = ""
    """Openers that come after the phase's first clean-up."""
    leaders: str = ""
    """In order, what runs ahead of its openers, and in other phases too."""


_PHASES = (
    _Phase("input", "AutoInputConversionPipeline IREEImportPublic"),
    _Phase("ABI", "ConvertStreamableOps WrapEntryPoints"),
    _Phase("preprocessing", "AssignTargetDevices MaterializeTargetDevices AttrBasedPipeline"),
    _Phase(
        "global optimisation",
        "WarnOnUninitializedValues",
        "LinalgQuantizedConvToConv LinalgQuantizedMatmulToMatmul RemoveZeroExtentTensors "
        "DetachElementwiseFromNamedOps SimplifyDepthwiseConv EraseUnusedLinalgOperands "
        "ExpandTensorShapes ConvertElementwiseToLinalg RaiseSpecialOps DecomposeConcat "
        "GeneralizeLinalgNamedOps InsertTensorBarriers FoldUnitExtentDims JitGlobals",
    ),
    _Phase(
        "dispatch creation",
        "VerifyMaterializedLayoutTarget InjectTensorTracing TensorPadToTensorInsertSlice",
        "FusionPreprocessing DecomposeAggregatedOp ElementwiseOpFusion BubbleUpExpandShapes "
        "SinkReshapes FuseMultiUseElementwiseProducer SplitReduction FormSplitReductionDispatches "
        "TransposeGenericOps FormScalarDispatches FormDispatchRegions",
    ),
    _Phase(
        "flow",
        "VerifyInputLegality InitializeEmptyTensors CaptureDynamicDims",
        "OutlineDispatchExterns OutlineDispatchRegions",
    ),
    _Phase(
        "stream", "VerifyInput", "CloneToConsumers ConvertToStream", "VerifyInitializationOrder"
    ),
    _Phase(
        "HAL",
        "AssignTargetDevices MaterializeTargetDevices",
        "MaterializeInterfaces ConvertToHAL",
        "VerifyInitializationOrder AttributeCallGraph",
    ),
    _Phase(
        "VM",
        "SCFForLoopCanonicalization",
        "Conversion",
        "Inliner SymbolDCE VerifyInitializationOrder CombineInitializers",
    ),
)
_CLEAN_UP = frozenset(
    """Canonicalize Canonicalizer CSE OptimizeIntArithmetic SimplifyGlobalAccesses ApplyPatterns
    FoldGlobals FuseGlobals IPO OpPipelineAdaptor FixedPointIterator""".split()  # noqa: SIM905
)
OPENERS = [frozenset(f"{each.openers} {each.late}".split()) for each in _PHASES]
ABI, GLOBAL = 1, 3
EITHER = " or "
"""Between two phases, where the log does not tell in which a pass ran."""


def phase_after(phase: int, name: str) -> int:
    return next((at for at in range(phase, len(OPENERS)) if name in OPENERS[at]), phase)


def phases_of(passes: Sequence[Sequence[str]]) -> list[str]:
    """Takes for each outermost pass its name, and then the names of those that it ran."""
    if not any(name in openers for names in passes for name in names for openers in OPENERS):
        return [""] * len(passes)
    found: list[str] = []
    phase = opened = 0
    for index, names in enumerate(passes):
        for name in names:
            if (later := phase_after(phase, name)) > phase:
                own, start = _PHASES[later], index
                for leader in reversed(own.leaders.split()):
                    start -= start > opened + 1 and passes[start - 1][0] == leader
                found[start:] = [own.name] * (index - start)
                # Clean-up ends one phase and starts the next, with no change between to print.
                is_late = start == index and name in own.late.split()
                while is_late and start > opened + 1 and _CLEAN_UP.issuperset(passes[start - 1]):
                    start -= 1
                    found[start] += EITHER + own.name
                phase, opened = later, index
        found.append(_PHASES[phase].name)
    return found
