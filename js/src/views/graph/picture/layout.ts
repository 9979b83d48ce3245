/** To Graphviz and back. It is given sizes only, so no text of the IR's can upset it. */

import { append } from "../../../analysis/memo";
import { closesLoop, NO_CLUSTER } from "../model/graph";
import { abridged, clipped } from "../model/labels";
import type { Arrow } from "./arrows";
import { type Card, textWidth } from "./cards";
import type { Picture } from "./picture";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Layout {
  bounds: Box;
  boxes: Box[];
  /** By cluster. */
  frames: Map<number, Box>;
  routes: { path: string; tip: string; label: number[] }[];
}

const POINTS_PER_INCH = 72;
const MAX_CONDITIONS = 4;
const TIP = { length: 7, halfWidth: 3.2 };

export function frameLabel({ graph }: Picture, cluster: number): string {
  const { label, head, isCall } = graph.clusters[cluster];
  // An operation's own node, just below, says the rest.
  const opcode = isCall ? undefined : graph.nodes[head]?.opcode;
  return `▾ ${clipped(opcode ?? abridged(label, graph.nodes[0]), 36)}`;
}

export function arrowLabel({ conditions }: Arrow): string {
  const listed = conditions.slice(0, MAX_CONDITIONS).join(", ");
  const rest = conditions.length - MAX_CONDITIONS;
  return rest > 0 ? `${listed} and ${rest} more` : listed;
}

function roomFor(text: string): string {
  const width = Math.ceil(textWidth(text));
  return `label=<<table border="0" width="${width}" height="10"><tr><td></td></tr></table>>`;
}

export function dotOf(picture: Picture, cards: Card[], direction: string): string {
  const { graph, items, frames, arrows, order } = picture;
  const members = new Map<number, string[]>();
  items.forEach(({ parent }, at) => {
    const [width, height] = [cards[at].width, cards[at].height].map((it) => it / POINTS_PER_INCH);
    append(members, parent, `n${at}[width=${width.toFixed(3)} height=${height.toFixed(3)}]`);
  });
  for (const id of frames.toReversed()) {
    const room = roomFor(frameLabel(picture, id));
    const body = members.get(id)?.join("\n");
    append(members, graph.clusters[id].parent, `subgraph cluster${id}{${room}\n${body}}`);
  }
  const edges = arrows.map((arrow, at) => {
    const { source, target, edge, span } = arrow;
    // Written backwards, an edge that closes a loop leaves the ranks in the program's order.
    const [from, to] = closesLoop(edge.kind) ? [target, source] : [source, target];
    const isInner = items[source].parent === items[target].parent;
    const weight = closesLoop(edge.kind) || span > 1 ? 1 : isInner ? 8 : 4;
    const room = arrow.conditions.length ? roomFor(`${arrowLabel(arrow)} `) : "";
    const head = closesLoop(edge.kind) ? "dir=back" : "";
    return `n${from}->n${to}[id=${at} weight=${weight} ${head} ${room}]`;
  });
  const rank = /^(BT|LR|RL)$/.test(direction) ? direction : "TB";
  return [
    `digraph{rankdir=${rank} nodesep=0.25 ranksep=0.33 newrank=true nslimit=20 labeljust=l`,
    'labelloc=t node[shape=box fixedsize=true label=""] edge[arrowsize=0.6]',
    ...(members.get(NO_CLUSTER) ?? []),
    ...edges,
    ...order.map(([from, to]) => `n${from}->n${to}[style=invis weight=2]`),
    "}",
  ].join("\n");
}

interface Output {
  bb: string;
  objects?: { name: string; bb?: string; pos?: string }[];
  edges?: { id?: string; pos?: string; lp?: string }[];
}

export function readLayout(text: string, cards: Card[]): Layout {
  const output: Output = JSON.parse(text);
  const layout: Layout = { bounds: boxOf(output.bb), boxes: [], frames: new Map(), routes: [] };
  for (const { name, bb, pos } of output.objects ?? []) {
    const id = Number(name.replace(/\D+/, ""));
    if (bb) layout.frames.set(id, boxOf(bb));
    if (!pos) continue;
    const [[x, y], { width, height }] = [numbers(pos), cards[id]];
    layout.boxes[id] = { x: x - width / 2, y: y - height / 2, width, height };
  }
  for (const { id, pos, lp } of output.edges ?? []) {
    if (id && pos) layout.routes[Number(id)] = { ...routeOf(pos), label: lp ? numbers(lp) : [] };
  }
  return layout;
}

function numbers(text: string): number[] {
  return text.split(",").map(Number);
}

function boxOf(text: string): Box {
  const [left, a, right, b] = numbers(text);
  return { x: left, y: Math.min(a, b), width: right - left, height: Math.abs(a - b) };
}

/** A spline starts with `e,x,y` or `s,x,y`: the point of its arrow, at its end or its start. */
function routeOf(spline: string) {
  const [end, ...points] = spline.split(" ");
  if (end[0] === "s") points.reverse();
  const [[x, y], [fromX, fromY]] = [end.slice(2), points[points.length - 1]].map(numbers);
  const distance = Math.hypot(x - fromX, y - fromY) || 1;
  const [dx, dy] = [(x - fromX) / distance, (y - fromY) / distance];
  const corner = (side: number) =>
    [x - dx * TIP.length - dy * side, y - dy * TIP.length + dx * side].map((it) => it.toFixed(1));
  return {
    path: `M${points[0]}C${points.slice(1).join(" ")}`,
    tip: `M${x},${y}L${corner(TIP.halfWidth)}L${corner(-TIP.halfWidth)}Z`,
  };
}
