/** The arrows between a picture's items. Long ones cost the layout most and read worst. */

import { closesLoop, type Edge, type Graph, isBranch } from "../model/graph";
import { Fate } from "./choose";
import { flowOf, type Pair, ranksOf, stacking, strays, tiers } from "./order";
import type { Item } from "./picture";

/** Between items. It stands for `edge`, and for any others between the same groups. */
export interface Arrow {
  source: number;
  target: number;
  edge: Edge;
  /** About how many rows it crosses. */
  span: number;
  /** When its branches are taken. */
  conditions: string[];
}

/** A picture of up to this many items has every arrow. */
const SMALL = 30;
const MAX_SPAN = { usual: 9, fromHeader: 3, only: 24, control: 40 };
const MAX_FAN = 8;
const MAX_FOLD_FAN = 2;

export function connect(graph: Graph, items: Item[], itemOf: Int32Array, fates: Uint8Array) {
  const all: Arrow[] = [];
  const seen = new Map<string, Arrow>();
  const isSmall = items.length <= SMALL;
  const name = (edge: Edge, item: Item) => {
    // A branch's own name is its condition.
    const text = isBranch(edge.kind) ? graph.nodes[edge.source].name : edge.name;
    if (edge.status !== "removed") item.named.set(text, edge.source);
  };
  for (const edge of graph.edges) {
    const [source, target] = [itemOf[edge.source], itemOf[edge.target]];
    if (target >= 0 && fates[edge.source] === Fate.inlined) name(edge, items[target]);
    if (source < 0 || target < 0) continue;
    const isPlain = items[source].kind === "node" && items[target].kind === "node";
    const key = `${source} ${target} ${edge.status} ${closesLoop(edge.kind)}`;
    const conditions = isBranch(edge.kind) && edge.name ? [edge.name] : [];
    const earlier = seen.get(key);
    if (earlier && (isBranch(edge.kind) || !(isPlain && isSmall))) {
      earlier.conditions.push(...conditions);
    } else if (source !== target || isPlain) {
      all.push({ source, target, edge, span: 0, conditions });
      seen.set(key, all[all.length - 1]);
    }
  }
  const orderFor = (flow: Pair[]) => {
    const loose = strays(items, flow);
    return [...loose, ...stacking(graph, items, itemOf, [...flow, ...loose])];
  };
  const ranks = ranksOf(items.length, [...flowOf(all), ...orderFor(flowOf(all))]);
  for (const arrow of all) arrow.span = Math.abs(ranks[arrow.target] - ranks[arrow.source]);
  const frames = items.map(({ parent }) => graph.clusters[parent]);
  const headers = new Set(frames.map((frame) => (frame?.isCall ? -1 : itemOf[frame?.head])));
  const kept = isSmall ? new Set(all) : thinned(all, items, headers);
  for (const arrow of all) {
    if (!kept.has(arrow)) name(arrow.edge, items[arrow.target]);
  }
  const arrows = all.filter((arrow) => kept.has(arrow));
  const order = orderFor(flowOf(arrows));
  return { arrows, order: [...order, ...tiers(items.length, [...flowOf(arrows), ...order])] };
}

/** Keeps each item's shortest arrow out, and others only while they are short and few. */
function thinned(arrows: Arrow[], items: Item[], headers: Set<number>): Set<Arrow> {
  const [outs, ins] = [items.map(() => 0), items.map(() => 0)];
  const room = (at: number) => (items[at].kind === "fold" ? MAX_FOLD_FAN : MAX_FAN);
  const kept = new Set<Arrow>();
  for (const arrow of arrows.toSorted((a, b) => a.span - b.span)) {
    const { source, target, edge, span } = arrow;
    const isControl = edge.kind === "branch" || closesLoop(edge.kind);
    const isOnly = !outs[source] && items[target].kind !== "fold";
    const kind = headers.has(source) ? "fromHeader" : isOnly ? "only" : "usual";
    const hasRoom = outs[source] < room(source) && ins[target] < room(target);
    if (span > MAX_SPAN[isControl ? "control" : kind] || !(hasRoom || isOnly || isControl))
      continue;
    kept.add(arrow);
    outs[source]++;
    ins[target]++;
  }
  return kept;
}
