/** Invisible edges, which make a picture read from top to bottom as its program does. */

import { append } from "../../../analysis/memo";
import { closesLoop, type Graph, NO_CLUSTER } from "../model/graph";
import type { Arrow } from "./arrows";
import type { Item } from "./picture";

/** An item, and a later one that goes below it. */
export type Pair = [above: number, below: number];

const MAX_ROW = 6;

export function flowOf(arrows: Arrow[]): Pair[] {
  const forward = arrows.filter(
    ({ source, target, edge }) => source < target && !closesLoop(edge.kind),
  );
  return forward.map(({ source, target }) => [source, target]);
}

/** Each item's row, as the layout is likely to choose it: just above its first user. */
export function ranksOf(count: number, pairs: Pair[]): number[] {
  const ranks = new Array<number>(count).fill(0);
  const sorted = pairs.toSorted((a, b) => a[0] - b[0]);
  for (const [above, below] of sorted) ranks[below] = Math.max(ranks[below], ranks[above] + 1);
  const latest = ranks.map(() => Infinity);
  for (const [above, below] of sorted.reverse()) {
    latest[above] = Math.min(latest[above], ranks[below] - 1);
    ranks[above] = latest[above];
  }
  return ranks;
}

/** Puts a loop's header above its body, and each frame below the one before it. */
export function stacking(graph: Graph, items: Item[], itemOf: Int32Array, flow: Pair[]): Pair[] {
  const { clusters } = graph;
  const members = new Map<number, number[]>();
  items.forEach(({ parent }, at) => {
    for (let id = parent; id !== NO_CLUSTER; id = clusters[id].parent) append(members, id, at);
  });
  const [inputs, outputs] = [new Map<number, number[]>(), new Map<number, number[]>()];
  const note = ([above, below]: Pair) => {
    append(inputs, below, above);
    append(outputs, above, below);
  };
  flow.forEach(note);
  const order: Pair[] = [];
  const add = (above: number, below: number) => {
    order.push([above, below]);
    note([above, below]);
  };
  const ends = (inside: number[], links: Map<number, number[]>) => {
    const own = new Set(inside);
    return inside.filter((at) => !links.get(at)?.some((other) => own.has(other)));
  };
  // Later and inner frames first, so that an outer one finds few loose ends.
  const frames = [...members].sort(([a, [first]], [b, [other]]) => other - first || b - a);
  const following = new Map<number, number[]>();
  for (const [id, inside] of frames) {
    // Calls are ordered by their operands alone, and so may stand side by side.
    if (clusters[id].isCall) continue;
    const head = itemOf[clusters[id].head] ?? -1;
    for (const top of head < 0 ? [] : ends(inside, inputs)) if (top > head) add(head, top);
    const next = following.get(clusters[id].parent);
    following.set(clusters[id].parent, inside);
    if (!next || next[0] < inside[inside.length - 1]) continue;
    const [bottoms, tops] = [ends(inside, outputs), ends(next, inputs)];
    for (const bottom of bottoms.slice(-MAX_ROW)) {
      for (const top of tops.slice(0, MAX_ROW)) add(bottom, top);
    }
  }
  return order;
}

/** Keeps items that no arrow places in the program's order. */
export function strays(items: Item[], flow: Pair[]): Pair[] {
  const [linked, fed] = [new Set(flow.flat()), new Set(flow.map(([, below]) => below))];
  const isStray = (at: number) => !(items[at].kind === "fold" ? fed : linked).has(at);
  const follows = (at: number) => isStray(at) || (!linked.has(at - 1) && !fed.has(at));
  return [...items.keys()].filter((at) => at && follows(at)).map((at) => [at - 1, at]);
}

/** Breaks long rows into several. */
export function tiers(count: number, pairs: Pair[]): Pair[] {
  const order: Pair[] = [];
  const rows = new Map<number, number[]>();
  ranksOf(count, pairs).forEach((rank, at) => {
    const above = rows.get(rank)?.at(-MAX_ROW);
    if (above !== undefined) order.push([above, at]);
    append(rows, rank, at);
  });
  return order;
}
