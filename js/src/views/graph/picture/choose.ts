/** Which part of a graph is worth drawing: no more than can be laid out at once and read. */

import { plays } from "../../../payload/language";
import { type Graph, NO_CLUSTER, NO_NODE } from "../model/graph";

export interface Wishes {
  /** The node that must show, and that a large graph is cut down around. */
  anchor: number;
  /** How many edges from the anchor to show; 0 for no limit. */
  depth: number;
  /** Nodes taken out of folds. */
  revealed: ReadonlySet<number>;
  /** By cluster key, those that the user opened or closed. */
  opened: ReadonlyMap<string, boolean>;
  /** What the user asked of all other clusters. */
  opensAll?: boolean;
  /** Whether constants are named inside their users rather than drawn. */
  inlines: boolean;
  limit: number;
}

/** What becomes of a node. */
export const Fate = { shown: 0, inlined: 1, outside: 2, unchanged: 3, crowded: 4, beyond: 5 };

const MANY_ARGUMENTS = 10;
const CROWD = 24;
const CROWD_SHOWN = 5;
const OPEN_SHARE = 0.7;
const SPARSE = 12;

/** Each node's fate, and whether each cluster is open. */
export function choose(graph: Graph, wishes: Wishes): { fates: Uint8Array; isOpen: boolean[] } {
  const fates = new Uint8Array(graph.nodes.length);
  const { anchor, depth } = wishes;
  const isPinned = (id: number) => id === anchor || wishes.revealed.has(id);
  if (depth && anchor !== NO_NODE) {
    fates.fill(Fate.outside);
    for (const id of graph.around(anchor, depth)) fates[id] = Fate.shown;
  } else {
    foldUnchanged(graph, fates, anchor);
  }
  if (wishes.inlines) inlineLeaves(graph, fates, anchor);
  foldCrowds(graph, fates, isPinned);
  for (const id of [anchor, ...wishes.revealed]) {
    if (fates[id] >= Fate.unchanged) fates[id] = Fate.shown;
  }
  const isOpen = openClusters(graph, fates, wishes);
  foldDistant(graph, fates, isOpen, wishes, isPinned);
  return { fates, isOpen };
}

function foldUnchanged({ nodes, edges }: Graph, fates: Uint8Array, anchor: number): void {
  if (!nodes.some(({ status }) => status)) return;
  const matters = (id: number) => id === anchor || nodes[id].status;
  for (const id of nodes.keys()) fates[id] = matters(id) ? Fate.shown : Fate.unchanged;
  for (const { source, target } of edges) {
    if (matters(source) || matters(target)) fates[source] = fates[target] = Fate.shown;
  }
}

function inlineLeaves({ nodes, inputs, outputs }: Graph, fates: Uint8Array, anchor: number): void {
  const isLeaf = (id: number) => !inputs[id].length && outputs[id].length > 0;
  const given = nodes.filter(({ kind }, id) => kind === "argument" && isLeaf(id)).length;
  nodes.forEach(({ kind, opcode, status, unit }, id) => {
    if (!isLeaf(id) || status || id === anchor || fates[id] === Fate.outside) return;
    const isPlain = kind === "constant" || plays(unit.language, opcode, "allocation");
    if (isPlain || (kind === "argument" && given > MANY_ARGUMENTS)) fates[id] = Fate.inlined;
  });
}

/** Users that hang from nothing but one much-used value would stand in one endless row. */
function foldCrowds(graph: Graph, fates: Uint8Array, isPinned: (id: number) => boolean): void {
  const { inputs, outputs } = graph;
  const shown = new Map<number, number>();
  inputs.forEach((edges, id) => {
    if (fates[id] !== Fate.shown || isPinned(id)) return;
    let [hub, followsCrowd] = [NO_NODE, false];
    for (const { source } of edges) {
      if (fates[source] === Fate.crowded) followsCrowd = true;
      else if (fates[source] !== Fate.shown) continue;
      else if (outputs[source].length > CROWD) hub = source;
      else return;
    }
    // What gathers the crowd again is worth seeing.
    if (edges.length > CROWD || graph.nodes[id].kind === "output") return;
    if (hub !== NO_NODE) shown.set(hub, (shown.get(hub) ?? 0) + 1);
    if (followsCrowd || (shown.get(hub) ?? 0) > CROWD_SHOWN) fates[id] = Fate.crowded;
  });
}

/** In the program's order while there is room, and always the first, as a sample of the rest. */
function openClusters(graph: Graph, fates: Uint8Array, wishes: Wishes): boolean[] {
  const { clusters, nodes } = graph;
  // Shifted by one, so that the top level has a place too.
  const sizes = new Array<number>(clusters.length + 1).fill(0);
  const hasChange = new Set<number>();
  nodes.forEach(({ cluster, status }, id) => {
    if (fates[id] === Fate.shown) sizes[cluster + 1]++;
    if (status) hasChange.add(cluster);
  });
  for (let id = clusters.length - 1; id >= 0; id--) {
    if (sizes[id + 1]) sizes[clusters[id].parent + 1]++;
  }
  const anchored = new Set(wishes.anchor === NO_NODE ? [] : graph.clustersOf(wishes.anchor));
  const sampled = new Set<number>();
  const isOpen: boolean[] = [];
  let visible = sizes[0];
  clusters.forEach(({ parent, isBody, head }, id) => {
    const size = sizes[id + 1];
    const isQuiet = isBody && !(hasChange.has(id) && !nodes[head]?.status);
    const fits = visible + size <= wishes.limit * OPEN_SHARE || visible < SPARSE;
    const usual = wishes.opensAll ?? (!isQuiet && (fits || !sampled.has(parent)));
    const holdsAnchor = anchored.has(id) && !(isBody && head === wishes.anchor);
    const wished = wishes.opened.get(graph.clusterKeys[id]) ?? (holdsAnchor || usual);
    isOpen.push(size > 0 && wished && (parent === NO_CLUSTER || isOpen[parent]));
    if (!isOpen[id]) return;
    sampled.add(parent);
    visible += size - 1;
  });
  return isOpen;
}

/** For each cluster, the outermost closed one that hides its nodes. */
export function hiders({ clusters }: Graph, isOpen: boolean[]): number[] {
  const found: number[] = [];
  clusters.forEach(({ parent }, id) => {
    const outer = found[parent] ?? NO_CLUSTER;
    found.push(outer === NO_CLUSTER && !isOpen[id] ? id : outer);
  });
  return found;
}

/** Keeps a stretch of the program around the anchor. */
function foldDistant(
  graph: Graph,
  fates: Uint8Array,
  isOpen: boolean[],
  { anchor, limit }: Wishes,
  isPinned: (id: number) => boolean,
): void {
  const hidden = hiders(graph, isOpen);
  const placeOfCluster = new Map<number, number>();
  let count = 0;
  const places = graph.nodes.map(({ cluster }, id) => {
    const closed = hidden[cluster] ?? NO_CLUSTER;
    if (fates[id] !== Fate.shown) return -1;
    if (closed === NO_CLUSTER) return count++;
    if (!placeOfCluster.has(closed)) placeOfCluster.set(closed, count++);
    return placeOfCluster.get(closed) as number;
  });
  if (count <= limit * 1.2) return;
  const first = Math.min(Math.max((places[anchor] ?? 0) - (limit >> 1), 0), count - limit);
  places.forEach((place, id) => {
    const isDistant = place >= 0 && (place < first || place >= first + limit);
    if (isDistant && !isPinned(id)) fates[id] = Fate.beyond;
  });
}
