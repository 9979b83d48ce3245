"""The node line, which HIR, MIR and LIR share."""

import re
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
    "MaxPool2dBackward": "maxpool2d_backward",
    "ScanBackward": "scan_bwd",
    "ScanBackwardXs": "scan_bwd_xs",
    "SelectiveScan": "ssm_scan",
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
    found = _WORD.match(operation)
    word = found[0] if found else ""
    if is_hir and word == "rope":
        return "RoPE"
    if word in _KINDS:
        return _KINDS[word]
    for pattern, kind in _FAMILIES:
        if pattern.match(word):
            return kind
    parts = word.replace("matmul", "mat_mul").split("_")
    return "".join(part[:1].upper() + part[1:] for part in parts)
