"""A graph in Graphviz's language, and as SVG. All of the IR's text stays text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape

from ir_trace_widget.graph.cards import Card, cards, check_presentation
from ir_trace_widget.graph.labels import clipped
from ir_trace_widget.graph.model import NO_CLUSTER, Edge, Network, Node
from ir_trace_widget.graph.presentation import SvgGraphPresentation, SvgGraphTheme
from ir_trace_widget.model.errors import TraceError

RANK_DIRECTIONS = ("TB", "BT", "LR", "RL")

_NODE_STYLES = {
    "argument": 'style="filled,rounded" penwidth=1.6',
    "constant": 'style="filled,dashed"',
    "output": 'style="filled,rounded" peripheries=2',
}
_EDGE_STYLES = {
    "carried": "style=dashed dir=back",
    "back": "style=dashed dir=back",
    "read": "style=dotted penwidth=1.5 arrowhead=empty",
    "write": "style=dotted penwidth=1.5 arrowhead=box",
}
_MAX_LITERAL = 2000
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def check_direction(direction: str) -> None:
    if direction not in RANK_DIRECTIONS:
        choices = ", ".join(RANK_DIRECTIONS)
        raise ValueError(f"rank_direction must be one of {choices}; got {direction!r}")


def dot_text(
    network: Network,
    presentation: SvgGraphPresentation | None = None,
    direction: str = "TB",
    *,
    with_stubs: bool = False,
) -> str:
    theme = presentation.theme if presentation else SvgGraphTheme()
    members: dict[int, list[str]] = defaultdict(list)
    for node, card in zip(network.nodes, cards(network, presentation), strict=True):
        members[node.cluster].append(_node(node, card))
    cut = edges_to_cut(network) if with_stubs else set()
    edges = []
    for position, edge in enumerate(network.edges):
        source = f"n{edge.source}"
        if position in cut:
            source, far = f"s{position}", network.nodes[edge.source]
            label = _html(clipped(far.detail or far.name or far.opcode, 30))
            members[network.nodes[edge.target].cluster].append(
                f'{source} [label=<{label}> class=stub shape=plain style="" '
                f'fontcolor="{theme.edge_color}"]'
            )
        edges.append(_edge(edge, source))
    note = f"{len(cut):,} long edges are cut; each starts at the name of its source." if cut else ""
    lines = [
        "digraph ir {",
        f'graph [rankdir={direction} bgcolor="{theme.canvas_color}" pad=0.15 nodesep=0.25 '
        f'ranksep=0.35 fontname=Helvetica fontsize=10 fontcolor="{theme.edge_color}" '
        f'labeljust=l labelloc=t label="{note}" tooltip={_quoted(network.function.unit.name)}]',
        f'node [shape=box style=filled fontname=Helvetica fontsize=10 margin="0.1,0.04" height=0.3 '
        f'color="{theme.node_stroke_color}" fontcolor="{theme.node_font_color}" penwidth=0.8]',
        f'edge [color="{theme.edge_color}" fontcolor="{theme.edge_color}" arrowsize=0.6 '
        "fontname=Helvetica fontsize=9]",
        *_clusters(network, members, theme),
        *edges,
        "}",
    ]
    return "\n".join(lines) + "\n"


def _clusters(
    network: Network, members: dict[int, list[str]], theme: SvgGraphTheme
) -> Iterator[str]:
    children = defaultdict(list)
    for position, cluster in enumerate(network.clusters):
        children[cluster.parent].append(position)
    yield from members[NO_CLUSTER]
    pending = children[NO_CLUSTER][::-1]
    while pending:
        position = pending.pop()
        if position == NO_CLUSTER:
            yield "}"
            continue
        label = network.clusters[position].label
        yield (
            f"subgraph cluster_{position} {{ graph [label=<{_html(clipped(label, 60))}> "
            f'tooltip={_quoted(label)} style=rounded bgcolor="#8894A80E" penwidth=0.6 '
            f'color="{theme.edge_color}"]'
        )
        yield from members[position]
        pending += [NO_CLUSTER, *children[position][::-1]]


def _node(node: Node, card: Card) -> str:
    align = "left" if node.kind == "block" or any(name for name, _ in card.rows) else "center"
    rows = []
    for position, (name, value) in enumerate(card.rows or [("", "")]):
        text = _html(f"{name}={value}" if name else value)
        is_title = name == "opcode" or (not name and not position)
        rows.append(f'<tr><td align="{align}">{f"<b>{text}</b>" if is_title else text}</td></tr>')
    table = f'<table border="0" cellspacing="0" cellpadding="1">{"".join(rows)}</table>'
    return (
        f"n{node.id} [label=<{table}> class={node.kind} tooltip={_quoted(card.tooltip)} "
        f'fillcolor="{card.fill}" {_NODE_STYLES.get(node.kind, "")}]'
    )


def _edge(edge: Edge, source: str) -> str:
    ends = [source, f"n{edge.target}"]
    # Written backwards, an edge that closes a loop leaves the ranks in the program's order.
    if edge.kind in ("carried", "back"):
        ends.reverse()
    label = f' label=" {edge.name}"' if edge.kind in ("branch", "back") and edge.name else ""
    style = _EDGE_STYLES.get(edge.kind, "")
    return f"{' -> '.join(ends)} [class={edge.kind} tooltip={_quoted(edge.name)}{label} {style}]"


def _visible(text: str) -> str:
    return _NOT_XML.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def _html(text: str) -> str:
    """Graphviz expands `\\N` even here, after parsing, and refuses empty text."""
    safe = escape(_visible(text).replace("\\", "\\\\"), quote=False)
    return safe.replace("\n", " ").replace("]", "&#93;") or " "


def _quoted(text: str) -> str:
    """For a tooltip, whose backslashes Graphviz unescapes twice. Its lexer limits a literal."""
    text = _visible(text)
    pieces = [text[at : at + _MAX_LITERAL] for at in range(0, len(text), _MAX_LITERAL)] or [" "]
    table = str.maketrans({"\\": "\\\\\\\\", '"': '\\"', "&": "&amp;", "\n": "&#10;"})
    return " + ".join(f'"{piece.translate(table)}"' for piece in pieces)


_MAX_CROSSED_ROWS = 1200
"""By all edges together, beyond one for each node."""
_MAX_SPAN = 30
_MAX_USERS = 16
_CROWDED = 300


def edges_to_cut(network: Network) -> set[int]:
    """Positions in `edges`: none if the graph is cheap, else the longest, and those of hubs."""
    rows = _rows(network)
    crossed = [max(abs(rows[edge.target] - rows[edge.source]) - 1, 0) for edge in network.edges]
    excess = sum(crossed) - _MAX_CROSSED_ROWS
    if excess <= 0 and len(rows) <= _CROWDED:
        return set()
    excess -= len(rows)
    users = Counter(edge.source for edge in network.edges)
    cut = set()
    for position in sorted(range(len(crossed)), key=lambda each: -crossed[each]):
        is_shared = users[network.edges[position].source] > _MAX_USERS
        if excess > 0 or is_shared or crossed[position] > _MAX_SPAN:
            cut.add(position)
            excess -= crossed[position]
    return cut


def _rows(network: Network) -> list[int]:
    """Where the layout is likely to put each node: just above its first user."""
    forward = sorted(edge[:2] for edge in network.edges if edge.source < edge.target)
    rows = [0] * len(network.nodes)
    for source, target in forward:
        rows[target] = max(rows[target], rows[source] + 1)
    latest: dict[int, int] = {}
    for source, target in reversed(forward):
        rows[source] = latest[source] = min(latest.get(source, len(rows)), rows[target] - 1)
    return rows


MAX_NODES = 5000
"""Graphviz overflows its stack at about twice this, and nobody could read the picture."""


def svg_text(network: Network, presentation: SvgGraphPresentation | None, direction: str) -> str:
    if len(network.nodes) > MAX_NODES:
        raise TraceError(
            f"function {network.function.unit.name} has {len(network.nodes):,} nodes, and an SVG "
            f"takes up to {MAX_NODES:,}; draw the part around one value, or save .html or .dot"
        )
    source = dot_text(network, presentation, direction, with_stubs=True)
    try:
        import pygraphviz
    except ImportError as error:
        raise TraceError(
            "drawing an SVG needs pygraphviz: pip install 'ir-trace-widget[svg]', or save .dot"
        ) from error
    drawn: bytes = pygraphviz.AGraph(string=source).draw(format="svg", prog="dot")
    return drawn.decode()


def check_drawing(presentation: object, direction: str) -> None:
    """Refuses what `Graph` would, for a caller that draws later."""
    check_presentation(presentation)
    check_direction(direction)
