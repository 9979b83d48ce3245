"""What each event code means on each kind of trace unit.

The codes and names are facts of AMD's hardware, as published in the AIE dialect reference of
mlir-aie, (c) Advanced Micro Devices, Inc., Apache-2.0 WITH LLVM-exception.

A table is a list of names with consecutive codes, and a number sets the next code.
`A_{0..2}` and `A_{B,C}` stand for several names. Of two braces the left one changes slower,
unless the name begins with `~`.
"""

import re
from functools import cache
from itertools import product

from ir_trace_widget.timeline.aie.packets import KIND_NAMES

_FIRST = "NONE TRUE GROUP_0 TIMER_{SYNC,VALUE_REACHED}"
_COMBOS = "COMBO_EVENT_{0..3}"
_EDGES = "EDGE_DETECTION_EVENT_{0,1}"
_PORTS = "GROUP_STREAM_SWITCH ~PORT_{IDLE,RUNNING,STALLED,TLAST}_{0..7}"
_BROADCASTS = "GROUP_BROADCAST BROADCAST_{0..15} GROUP_USER_EVENT"
_SHIM_BROADCASTS = "GROUP_BROADCAST_A BROADCAST_A_{0..15}"
_LAST = f"106 {_BROADCASTS} USER_EVENT_{{0..3}}"
_ECC = "ECC_ERROR_{SCRUB_CORRECTED,SCRUB_2BIT,1BIT,2BIT}"
_DMA = "DMA_{S2MM_0,S2MM_1,MM2S_0,MM2S_1}"
_AXI = """AXI_MM_{DECODE_NSU_ERROR,SLAVE_NSU_ERROR,UNSUPPORTED_TRAFFIC}
    AXI_MM_{UNSECURE_ACCESS_IN_SECURE_MODE,BYTE_STROBE_ERROR}"""
_LOCK_EVENTS = "{ACQ_EQ,ACQ_GE,REL,EQUAL_TO_VALUE}"
_CORE = f"""{_FIRST} PERF_CNT_{{0..3}} {_COMBOS} 15 GROUP_PC_EVENT PC_{{0..3}} PC_RANGE_{{0_1,2_3}}
    {{GROUP,MEMORY,STREAM,CASCADE,LOCK}}_STALL DEBUG_HALTED ACTIVE DISABLED
    ECC_{{ERROR,SCRUBBING}}_STALL GROUP_PROGRAM_FLOW
    INSTR_{{EVENT_0,EVENT_1,CALL,RETURN,VECTOR,LOAD,STORE}} INSTR_{{STREAM,CASCADE}}_{{GET,PUT}}
    INSTR_LOCK_{{ACQUIRE,RELEASE}}_REQ GROUP_ERRORS_{{0,1}} 55 PM_REG_ACCESS_FAILURE
    {{STREAM_PKT_PARITY,CONTROL_PKT,AXI_MM_SLAVE,INSTR_DECOMPRSN}}_ERROR DM_ADDRESS_OUT_OF_RANGE
    PM_{_ECC} PM_ADDRESS_OUT_OF_RANGE {{DM,LOCK}}_ACCESS_TO_UNAVAILABLE 73 {_PORTS} {_LAST}"""
_MEMORY = f"""{_FIRST} PERF_CNT_{{0,1}} {_COMBOS} 15 GROUP_WATCHPOINT WATCHPOINT_{{0,1}}
    43 GROUP_LOCK 76 GROUP_MEMORY_CONFLICT CONFLICT_DM_BANK_{{0..7}} 86 GROUP_ERRORS DM_{_ECC}
    DM_PARITY_ERROR_BANK_{{2..7}} {_DMA}_ERROR {_LAST}"""
_AIE1_DMA = f"GROUP_DMA_ACTIVITY ~{_DMA}_{{START_BD,FINISHED_BD,GO_TO_IDLE,STALLED_LOCK_ACQUIRE}}"
_AIE2_DMA = f"""GROUP_DMA_ACTIVITY ~{_DMA}_{{START_TASK,FINISHED_BD,FINISHED_TASK,STALLED_LOCK}}
    DMA_S2MM_{{0,1}}_STREAM_STARVATION DMA_MM2S_{{0,1}}_STREAM_BACKPRESSURE
    DMA_S2MM_{{0,1}}_MEMORY_BACKPRESSURE DMA_MM2S_{{0,1}}_MEMORY_STARVATION"""
_MEMORY_TILE_DMA = re.sub(r"(?<=S2MM_|MM2S_)", "SEL", _AIE2_DMA)

_AIE1 = {
    "core": f"""{_CORE} 48 {{SRS,UPS}}_SATURATE FP_{{OVERFLOW,UNDERFLOW,INVALID,DIV_BY_ZERO}}
        TLAST_IN_WSS_WORDS_0_2 68 INSTR_EVENT_{{2,3}}""",
    "mem": f"{_MEMORY} 20 {_AIE1_DMA} {_DMA}_MEMORY_CONFLICT 44 LOCK_{{0..15}}_{{ACQ,REL}}",
    "shim": f"""{_FIRST} PERF_CNT_{{0,1}} {_COMBOS} {_AIE1_DMA} GROUP_LOCK
        LOCK_{{0..15}}_{{ACQUIRED,RELEASED}} GROUP_ERRORS {{AXI_MM_SLAVE_TILE,CONTROL_PKT}}_ERROR
        {_AXI} {_DMA}_ERROR {_PORTS} {_SHIM_BROADCASTS} GROUP_USER_EVENT USER_EVENT_{{0..3}}""",
}
_AIE2 = {
    "core": f"""{_CORE} 13 {_EDGES} 48 {{SRS,UPS}}_OVERFLOW FP_HUGE INT_FP_0 FP_{{INVALID,INF}}
        68 INSTR_{{WARNING,ERROR}} DECOMPRESSION_UNDERFLOW
        {{STREAM_SWITCH_PORT_PARITY,PROCESSOR_BUS}}_ERROR""",
    "mem": f"""{_MEMORY} 11 {_EDGES} 18 {_AIE2_DMA} 44 LOCK_SEL{{0..7}}_{_LOCK_EVENTS}
        {" ".join(f"{46 + 4 * lock} LOCK_{lock}_REL" for lock in range(8))}
        101 LOCK_ERROR DMA_TASK_TOKEN_STALL""",
    "shim": f"""{_FIRST} PERF_CNT_{{0,1}} {_COMBOS} {_EDGES} {_AIE2_DMA} GROUP_LOCK
        LOCK_{{0..5}}_{_LOCK_EVENTS} GROUP_ERRORS
        {{AXI_MM_SLAVE,CONTROL_PKT,STREAM_SWITCH_PARITY}}_ERROR {_AXI}
        {{DMA_S2MM,DMA_MM2S,LOCK}}_ERROR DMA_TASK_TOKEN_STALL {_PORTS} {_SHIM_BROADCASTS}
        USER_EVENT_{{0,1}}""",
    "memtile": f"""{_FIRST} PERF_CNT{{0..3}}_EVENT {_COMBOS} {_EDGES} GROUP_WATCHPOINT
        WATCHPOINT_{{0..3}} {_MEMORY_TILE_DMA} GROUP_LOCK LOCK_SEL{{0..7}}_{_LOCK_EVENTS} {_PORTS}
        GROUP_MEMORY_CONFLICT CONFLICT_DM_BANK_{{0..15}} GROUP_ERRORS DM_{_ECC}
        {{DMA_S2MM,DMA_MM2S,STREAM_SWITCH_PARITY,STREAM_PKT,CONTROL_PKT,AXI_MM_SLAVE,LOCK}}_ERROR
        DMA_TASK_TOKEN_STALL {_BROADCASTS} USER_EVENT_{{0,1}}""",
}
_TABLES = {
    "aie1": _AIE1,
    "aie2": _AIE2,
    "aie2p": _AIE2 | {"core": f"{_AIE2['core']} 70 SPARSITY_OVERFLOW"},
}


def architecture_of(device: str) -> str:
    return "aie1" if device == "xcvc1902" else "aie2p" if device.startswith("npu2") else "aie2"


def event_name(architecture: str, kind: int, code: int) -> str:
    return _table(architecture, kind).get(code, "Unknown")


@cache
def _table(architecture: str, kind: int) -> dict[int, str]:
    names, code = {}, 0
    for entry in _TABLES[architecture].get(KIND_NAMES[kind], "").split():
        if entry.isdigit():
            code = int(entry)
            continue
        for name in _expanded(entry):
            names[code] = name
            code += 1
    return names


def _expanded(entry: str) -> list[str]:
    step = -1 if entry.startswith("~") else 1
    parts = [_choices(part) for part in re.split(r"[{}]", entry.lstrip("~"))]
    return ["".join(chosen[::step]) for chosen in product(*parts[::step])]


def _choices(part: str) -> list[str]:
    first, dots, last = part.partition("..")
    return [str(each) for each in range(int(first), int(last) + 1)] if dots else part.split(",")
