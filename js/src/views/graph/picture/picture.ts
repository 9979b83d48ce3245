/** The boxes and arrows to draw for the chosen part of a graph. */

import { append } from "../../../analysis/memo";
import { type Graph, NO_CLUSTER } from "../model/graph";
import { type Arrow, connect } from "./arrows";
import { choose, Fate, hiders, type Wishes } from "./choose";

/** A node, a closed cluster, or a fold of nodes that are left out. */
export interface Item {
  kind: "node" | "cluster" | "fold";
  /** The node's or the cluster's number; for a fold, the fate of its nodes. */
  subject: number;
  nodes: number[];
  /** The open cluster that it stands in. */
  parent: number;
  /** The values that it reads without an arrow, and their nodes. */
  named: Map<string, number>;
}

export interface Picture {
  graph: Graph;
  items: Item[];
  /** For each node, its item or -1. */
  itemOf: Int32Array;
  /** The open clusters, outer ones first. */
  frames: number[];
  arrows: Arrow[];
  /** Pairs of items that the layout puts one after the other, with no arrow. */
  order: [number, number][];
  /** How many nodes have a box of their own or are named in one. */
  shown: number;
}

export function pictureOf(graph: Graph, wishes: Wishes): Picture {
  const { fates, isOpen } = choose(graph, wishes);
  const { nodes, clusters } = graph;
  const hidden = hiders(graph, isOpen);
  const inUse = new Set<number>();
  nodes.forEach((_, id) => {
    if (fates[id] === Fate.shown) for (const cluster of graph.clustersOf(id)) inUse.add(cluster);
  });
  // A cluster with nothing to show is folded with its neighbours.
  const homes: number[] = [];
  clusters.forEach(({ parent }, id) => {
    homes.push(inUse.has(id) ? id : (homes[parent] ?? NO_CLUSTER));
  });

  const items: Item[] = [];
  const itemOf = new Int32Array(nodes.length).fill(-1);
  const groups = new Map<string, number>();
  const stretches = new Map<number, number>();
  const place = (kind: Item["kind"], subject: number, parent: number, key?: string) => {
    const known = key === undefined ? undefined : groups.get(key);
    if (known !== undefined) return known;
    if (key !== undefined) groups.set(key, items.length);
    // Whatever is drawn ends the fold before it, at its own level and further out.
    for (let at = parent; kind !== "fold"; at = clusters[at].parent) {
      stretches.set(at, items.length);
      if (at === NO_CLUSTER) break;
    }
    return items.push({ kind, subject, nodes: [], parent, named: new Map() }) - 1;
  };
  nodes.forEach(({ cluster }, id) => {
    const [fate, closed] = [fates[id], hidden[cluster] ?? NO_CLUSTER];
    if (fate === Fate.outside || fate === Fate.inlined) return;
    const home = homes[cluster] ?? NO_CLUSTER;
    if (inUse.has(closed)) {
      itemOf[id] = place("cluster", closed, clusters[closed].parent, `${closed}`);
    } else if (fate === Fate.shown) {
      itemOf[id] = place("node", id, cluster);
    } else {
      const stretch = fate === Fate.crowded ? "crowd" : stretches.get(home);
      itemOf[id] = place("fold", fate, home, `${home} ${stretch}`);
    }
    const item = items[itemOf[id]];
    item.nodes.push(id);
    if (item.kind === "fold") item.subject = Math.max(item.subject, fate);
  });
  for (const item of items) {
    if (item.kind === "fold" && item.nodes.length === 1 && isDrawable(item)) {
      Object.assign(item, { kind: "node", subject: item.nodes[0] });
    }
  }
  function isDrawable({ nodes: [id], parent }: Item): boolean {
    return nodes[id].cluster === parent;
  }

  // An inlined node counts with the first item that reads it.
  const inlined = new Map<number, number[]>();
  nodes.forEach((_, id) => {
    if (fates[id] !== Fate.inlined) return;
    const users = graph.outputs[id].map(({ target }) => itemOf[target]).filter((at) => at >= 0);
    if (users.length)
      append(inlined, users.find((at) => items[at].kind === "node") ?? users[0], id);
  });
  let shown = 0;
  items.forEach((item, at) => {
    const own = inlined.get(at) ?? [];
    if (item.kind === "node") shown += 1 + own.length;
    else item.nodes = item.nodes.concat(own);
  });
  const frames = [...clusters.keys()].filter((id) => inUse.has(id) && hidden[id] === NO_CLUSTER);
  return { graph, items, itemOf, frames, shown, ...connect(graph, items, itemOf, fates) };
}
