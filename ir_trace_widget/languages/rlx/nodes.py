"""The node line, which HIR, MIR and LIR share."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

NODE_ID = r"[%h]\d+"
_START = re.compile(rf'\s*({NODE_ID})\s*(?:\[(?:(input|param) )?"(.*?)"\]\s*)?=\s*')
_SHAPE = re.compile(r":\s*\[([^\[\]]*)\]\s*(\w+)\s*(?://|$)")
_OPERANDS = re.compile(rf"\(\s*{NODE_ID}(?:\s*,\s*{NODE_ID})*\s*\)")
_OUTPUT_MARK = "← output"


class Node(NamedTuple):
    """`%6 ["encode"] = Add(%4, %5) : [4, 64] f32  // hir=h6, "encode"  ← output`"""

    name: str
    label: str
    """The block's, input's or parameter's name; empty if it has none."""
    kind: str
    """What histograms count it as: `Binary`."""
    operation: str
    """As printed, less its operands: `Add`."""
    operands: tuple[str, ...]
    dimensions: tuple[str, ...]
    """Numbers, or symbols such as `?0`."""
    dtype: str
    origin: str
    is_output: bool


def read_node(line: str) -> Node | None:
    """None if the line is not a node."""
    start = _START.match(line)
    if not start:
        return None
    name, role, label = start.groups("")
    rest = line[start.end() :].rstrip()
    is_output = rest.endswith(_OUTPUT_MARK)
    rest = rest.removesuffix(_OUTPUT_MARK)
    # Names are not escaped, so one may itself look like a shape.
    restated = f'{role}("{label}")'
    shape = _SHAPE.search(rest, len(restated) if rest.startswith(restated) else 0)
    if not shape:
        return None
    operation = rest[: shape.start()].rstrip()
    listed = _OPERANDS.fullmatch(operation, max(operation.rfind("("), 0))
    if listed:
        operation = operation[: listed.start()].rstrip()
    return Node(
        name,
        label,
        kind_of(operation, is_hir=name[0] == "h"),
        operation,
        tuple(re.findall(NODE_ID, listed[0])) if listed else (),
        tuple(shape[1].replace(",", " ").split()),
        shape[2],
        rest[shape.end() :].strip(),
        is_output,
    )


_WORD = re.compile(r"\w+")
_ACTIVATIONS = (
    "Gelu GeluApprox Silu Relu Sigmoid Tanh Exp Log Sqrt Rsqrt Neg Abs Sin Cos Tan Atan Round"
)
# Only the kinds that are not their op's first word in camel case.
_WORDS = {
    "Activation": _ACTIVATIONS,
    "ArgMax": "argmax",
    "ArgMin": "argmin",
    "BatchElementwiseRegion": "batch_ew_region",
    "Binary": "Add Sub Mul Div Max Min Pow",
    "Compare": "Eq Ne Lt Le Gt Ge",
    "Constant": "const",
    "Conv": "conv2d",
    "DequantMoEWeights": "dequant_moe_weights",
    "FakeQuantize": "fake_quant",
    "FakeQuantizeBackward": "fake_quant_backward",
    "FakeQuantizeLSQ": "fake_quant_lsq",
    "FakeQuantizeLSQBackwardScale": "fake_quant_lsq_bwd_s",
    "FakeQuantizeLSQBackwardX": "fake_quant_lsq_bwd_x",
    "ElementwiseRegion": "ew_region",
    "FusedAttentionBlock": "fused_attn",
    "FusedResidualLN": "fused_residual_ln fused_residual_bias_ln",
    "FusedResidualRmsNorm": "fused_residual_rms fused_residual_bias_rms",
    "FusedSwiGLU": "fused_swiglu",
    "FusedTransformerLayer": "fused_layer",
    "GaussianSplatRenderBackward": "gaussian_splat_render_bwd",
    "Im2Col": "im2col",
    "MaxPool2dBackward": "maxpool2d_backward",
    "ScanBackward": "scan_bwd",
    "ScanBackwardXs": "scan_bwd_xs",
    "SelectiveScan": "ssm_scan",
    "SoftmaxCrossEntropy": "sce",
    "SoftmaxCrossEntropyBackward": "sce_backward",
    "SoftmaxCrossEntropyWithLogits": "sce_with_logits",
    "SwiGLU": "swiglu_ffn",
    "TopK": "topk",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_FAMILIES = (
    (re.compile(r"reduce_[A-Z]"), "Reduce"),
    (re.compile(r"pool_[A-Z]"), "Pool"),
    (re.compile(r"fused_mm_bias"), "FusedMatMulBiasAct"),
    (re.compile(r"attn_bwd_"), "AttentionBackward"),
    (re.compile(r"[A-Z][A-Za-z]*_backward$"), "ActivationBackward"),
)


def kind_of(operation: str, *, is_hir: bool) -> str:
    """An op from a later release gets its name in camel case, as most kinds are."""
    word = _word_of(operation)
    if is_hir and word == "rope":
        return "RoPE"
    if word in _KINDS:
        return _KINDS[word]
    for pattern, kind in _FAMILIES:
        if pattern.match(word):
            return kind
    parts = word.replace("matmul", "mat_mul").split("_")
    return "".join(part[:1].upper() + part[1:] for part in parts)


def _word_of(operation: str) -> str:
    found = _WORD.match(operation)
    return found[0] if found else ""


_HISTOGRAM = re.compile(r"\s*(?:op kinds|block ops): (.*)")
_ENTRY = re.compile(r"(\w+)=(\d{1,12})")
_CAMEL_WORD = re.compile(r"[A-Z][a-z]+")
_MAX_DOUBTFUL = 64


def stated_kinds(lines: Sequence[str], guessed: Mapping[int, str]) -> dict[int, str]:
    """By line, the kinds that the dump's own histogram gives nodes in place of those guessed."""
    found = next(filter(None, map(_HISTOGRAM.match, lines)), None)
    entries = _ENTRY.findall(found[1]) if found else []
    owed = Counter({kind: int(count) for kind, count in entries})
    counts = Counter(guessed.values())
    if counts == owed or counts.total() != owed.total():
        return {}
    doubtful: dict[str, dict[int, Node]] = defaultdict(dict)
    for index, kind in guessed.items():
        if counts[kind] > owed[kind] and (node := read_node(lines[index])):
            doubtful[_word_of(node.operation)][index] = node
    owed -= Counter({kind: count for kind, count in counts.items() if count <= owed[kind]})
    stated: dict[int, str] = {}
    while len(doubtful) <= _MAX_DOUBTFUL and (match := _surest(doubtful, +owed)):
        nodes = doubtful.pop(match[0])
        owed[match[1]] -= len(nodes)
        stated |= dict.fromkeys(nodes, match[1])
    return stated


def _surest(doubtful: Mapping[str, dict[int, Node]], owed: Counter[str]) -> tuple[str, str] | None:
    """An op's word and its kind, by the strongest sign that leaves it one kind."""
    # With as many kinds as words, no two words share a kind.
    is_one_each = len(doubtful) == len(owed)
    for is_sign in _SIGNS:
        for word, nodes in doubtful.items():
            node, size = next(iter(nodes.values())), len(nodes)
            fitting = [
                kind
                for kind, count in owed.items()
                if (count == size if is_one_each else count >= size) and is_sign(node, kind)
            ]
            if len(fitting) == 1:
                return word, fitting[0]
    return None


def _is_known(node: Node, kind: str) -> bool:
    return _KINDS.get(_word_of(node.operation)) == kind


def _is_spelled(node: Node, kind: str) -> bool:
    return _word_of(node.operation).replace("_", "").lower() == kind.lower()


def _is_member(node: Node, kind: str) -> bool:
    """Three kinds print as the bare, capitalised name of their function."""
    binary = "Compare" if node.dtype == "bool" else "Binary"
    family = {1: "Activation", 2: binary}.get(len(node.operands))
    return node.operation.isalnum() and node.operation[0].isupper() and kind == family


def _is_abbreviated(node: Node, kind: str) -> bool:
    short, letters = _word_of(node.operation).replace("_", "").lower(), iter(kind.lower())
    return short[:1] == kind[0].lower() and all(letter in letters for letter in short)


def _shares_a_word(node: Node, kind: str) -> bool:
    return not set(_CAMEL_WORD.findall(node.kind)).isdisjoint(_CAMEL_WORD.findall(kind))


_SIGNS: tuple[Callable[[Node, str], bool], ...] = (
    *(_is_known, _is_spelled, _is_member, _is_abbreviated, _shares_a_word),
    lambda _node, _kind: True,
)
