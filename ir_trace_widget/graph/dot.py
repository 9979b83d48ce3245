"""A graph in Graphviz's language, and as SVG. All of the IR's text stays text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from ir_trace_widget.graph.cards import Card, cards, check_presentation
from ir_trace_widget.graph.changes import Changes, Status
from ir_trace_widget.graph.labels import clipped
from ir_trace_widget.graph.model import NO_CLUSTER, Cluster, Edge, Network, Node
from ir_trace_widget.graph.presentation import SvgGraphPresentation, SvgGraphTheme
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.symbols import readable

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
_MARKS = {
    "added": ("+", "#1A7F37", "#D2F4DA"),
    "removed": ("\N{MINUS SIGN}", "#CF222E", "#FFDCDA"),
    "changed": ("Δ", "#9A6700", "#FFF1B8"),
}
"""A sign, so that colour is not all that tells, then the colours of a line and of a fill."""
_MAX_LITERAL = 2000
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def check_direction(direction: str) -> None:
    if direction not in RANK_DIRECTIONS:
        choices = ", ".join(RANK_DIRECTIONS)
        raise ValueError(f"rank_direction must be one of {choices}; got {direction!r}")


class Drawing(NamedTuple):
    function: str
    nodes: list[Node]
    edges: list[Edge]
    clusters: list[Cluster]
    cards: list[Card]
    theme: SvgGraphTheme
    notes: Sequence[str]
    node_statuses: Sequence[Status] = ()
    edge_statuses: Sequence[Status] = ()


def drawing_of(network: Network, presentation: SvgGraphPresentation | None) -> Drawing:
    theme = presentation.theme if presentation else SvgGraphTheme()
    parts = network.nodes, network.edges, network.clusters, cards(network, presentation)
    return Drawing(readable(network.function.unit.name), *parts, theme, network.notes)


def drawing_of_changes(changes: Changes, before: Drawing, after: Drawing, caption: str) -> Drawing:
    """Only what changed has colour."""
    faces = []
    for (side, own), status in zip(changes.origins, changes.node_statuses, strict=True):
        card = (before if side == "before" else after).cards[own]
        faces.append(card._replace(fill=_MARKS[status][2] if status else after.theme.canvas_color))
    notes = [caption, *dict.fromkeys([*before.notes, *after.notes])]
    statuses = changes.node_statuses, changes.edge_statuses
    return Drawing(after.function, *changes[:3], faces, after.theme, notes, *statuses)


def dot_text(drawing: Drawing, direction: str, *, with_stubs: bool = False) -> str:
    theme, nodes = drawing.theme, drawing.nodes
    members: dict[int, list[str]] = defaultdict(list)
    for node, card in zip(nodes, drawing.cards, strict=True):
        status = drawing.node_statuses[node.id] if drawing.node_statuses else ""
        members[node.cluster].append(_node(node, card, status))
    cut = edges_to_cut(nodes, drawing.edges) if with_stubs else set()
    edges = []
    for position, edge in enumerate(drawing.edges):
        source = f"n{edge.source}"
        if position in cut:
            source, far = f"s{position}", nodes[edge.source]
            label = _html(clipped(readable(far.detail) or far.name or far.opcode, 30))
            members[nodes[edge.target].cluster].append(
                f'{source} [label=<{label}> class=stub shape=plain style="" '
                f'fontcolor="{theme.edge_color}"]'
            )
        status = drawing.edge_statuses[position] if drawing.edge_statuses else ""
        edges.append(_edge(edge, source, status))
    notes = list(drawing.notes)
    if cut:
        notes.append(f"{len(cut):,} long edges are cut; each starts at the name of its source.")
    caption = "".join(f'{_html(note)}<br align="left"/>' for note in notes)
    label = f"<{caption}>" if notes else '""'
    lines = [
        "digraph ir {",
        f'graph [rankdir={direction} bgcolor="{theme.canvas_color}" pad=0.15 nodesep=0.25 '
        f'ranksep=0.35 fontname=Helvetica fontsize=10 fontcolor="{theme.edge_color}" '
        f"labeljust=l labelloc=t label={label} tooltip={_quoted(drawing.function)}]",
        f'node [shape=box style=filled fontname=Helvetica fontsize=10 margin="0.1,0.04" height=0.3 '
        f'color="{theme.node_stroke_color}" fontcolor="{theme.node_font_color}" penwidth=0.8]',
        f'edge [color="{theme.edge_color}" fontcolor="{theme.edge_color}" arrowsize=0.6 '
        "fontname=Helvetica fontsize=9]",
        *_clusters(drawing.clusters, members, theme),
        *edges,
        "}",
    ]
    return "\n".join(lines) + "\n"


def _clusters(
    clusters: list[Cluster], members: dict[int, list[str]], theme: SvgGraphTheme
) -> Iterator[str]:
    children = defaultdict(list)
    for position, cluster in enumerate(clusters):
        children[cluster.parent].append(position)
    yield from members[NO_CLUSTER]
    pending = children[NO_CLUSTER][::-1]
    while pending:
        position = pending.pop()
        if position == NO_CLUSTER:
            yield "}"
            continue
        label = clusters[position].label
        yield (
            f"subgraph cluster_{position} {{ graph [label=<{_html(clipped(label, 60))}> "
            f'tooltip={_quoted(label)} style=rounded bgcolor="#8894A80E" penwidth=0.6 '
            f'color="{theme.edge_color}"]'
        )
        yield from members[position]
        pending += [NO_CLUSTER, *children[position][::-1]]


def _node(node: Node, card: Card, status: Status) -> str:
    align = "left" if node.kind == "block" or any(name for name, _ in card.rows) else "center"
    rows = []
    for position, (name, value) in enumerate(card.rows or [("", "")]):
        text = _html(f"{name}={value}" if name else value)
        if status and not position:
            text = f"{_MARKS[status][0]} {text}"
        is_title = name == "opcode" or (not name and not position)
        rows.append(f'<tr><td align="{align}">{f"<b>{text}</b>" if is_title else text}</td></tr>')
    table = f'<table border="0" cellspacing="0" cellpadding="1">{"".join(rows)}</table>'
    return (
        f"n{node.id} [label=<{table}> {_classes(node.kind, status)} "
        f'tooltip={_quoted(card.tooltip)} fillcolor="{card.fill}" '
        f"{_NODE_STYLES.get(node.kind, '')}]"
    )


def _classes(kind: str, status: Status) -> str:
    if not status:
        return f"class={kind}"
    return f'class="{kind} {status}" color="{_MARKS[status][1]}" penwidth=1.6'


def _edge(edge: Edge, source: str, status: Status) -> str:
    ends = [source, f"n{edge.target}"]
    # Written backwards, an edge that closes a loop leaves the ranks in the program's order.
    if edge.kind in ("carried", "back"):
        ends.reverse()
    words = [_MARKS[status][0] if status else "", edge.name * (edge.kind in ("branch", "back"))]
    label = f" label=< {_html(' '.join(filter(None, words)))}>" if any(words) else ""
    facts = f"{_classes(edge.kind, status)} tooltip={_quoted(edge.name)}{label}"
    return f"{' -> '.join(ends)} [{facts} {_EDGE_STYLES.get(edge.kind, '')}]"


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


def edges_to_cut(nodes: list[Node], edges: list[Edge]) -> set[int]:
    """Positions in `edges`: none if the graph is cheap, else the longest, and those of hubs."""
    rows = _rows(len(nodes), edges)
    crossed = [max(abs(rows[edge.target] - rows[edge.source]) - 1, 0) for edge in edges]
    excess = sum(crossed) - _MAX_CROSSED_ROWS
    if excess <= 0 and len(rows) <= _CROWDED:
        return set()
    excess -= len(rows)
    users = Counter(edge.source for edge in edges)
    cut = set()
    for position in sorted(range(len(crossed)), key=lambda each: -crossed[each]):
        is_shared = users[edges[position].source] > _MAX_USERS
        if excess > 0 or is_shared or crossed[position] > _MAX_SPAN:
            cut.add(position)
            excess -= crossed[position]
    return cut


def _rows(count: int, edges: list[Edge]) -> list[int]:
    """Where the layout is likely to put each node: just above its first user."""
    forward = sorted(edge[:2] for edge in edges if edge.source < edge.target)
    rows = [0] * count
    for source, target in forward:
        rows[target] = max(rows[target], rows[source] + 1)
    latest: dict[int, int] = {}
    for source, target in reversed(forward):
        rows[source] = latest[source] = min(latest.get(source, len(rows)), rows[target] - 1)
    return rows


MAX_NODES = 5000
"""Graphviz overflows its stack at about twice this, and nobody could read the picture."""


def svg_text(drawing: Drawing, direction: str) -> str:
    if len(drawing.nodes) > MAX_NODES:
        raise TraceError(
            f"function {drawing.function} has {len(drawing.nodes):,} nodes, and an SVG "
            f"takes up to {MAX_NODES:,}; draw the part around one value, or save .html or .dot"
        )
    source = dot_text(drawing, direction, with_stubs=True)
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
