/** The graphs before and after a pass as one, with what differs marked. */

import { append } from "../../../analysis/memo";
import { DELETED, FORMAT, INSERTED, NAMES, TYPES } from "../../../payload/changes";
import type { Side } from "../../../payload/format";
import type { Unit } from "../../../payload/module";
import type { Pairing } from "../../../payload/pairing";
import { Kind } from "../../../payload/table";
import { bodyOf } from "./control";
import { type Edge, Graph, isBranch, NO_CLUSTER, NO_NODE, type Node } from "./graph";
import { typeOf } from "./labels";

export function graphOfChanges(before: Graph, after: Graph, pairing: Pairing, ignored: number) {
  const counterparts = matchNodes(before, after, pairing);
  const formers = new Map(counterparts.map((next, old) => [next, before.nodes[old]]));
  const { clusters, clusterOf } = mergeClusters(before, after, counterparts);
  // A removed node goes after the last survivor that it followed.
  const removed = new Map<number, number[]>();
  let survivor = NO_NODE;
  counterparts.forEach((next, old) => {
    if (next === NO_NODE) append(removed, survivor, old);
    else survivor = next;
  });
  const nodes: Node[] = [];
  const [oldIds, newIds]: number[][] = [before.nodes.map(() => 0), []];
  for (let id = NO_NODE; id < after.nodes.length; id++) {
    if (id !== NO_NODE) {
      const [node, former] = [after.nodes[id], formers.get(id)];
      const changes = former ? changesOf(former, node, pairing) & ~ignored & ~FORMAT : 0;
      const status = former ? (changes ? "changed" : undefined) : "added";
      newIds.push(nodes.push({ ...node, former, changes, status }) - 1);
    }
    for (const old of removed.get(id) ?? []) {
      const cluster = clusterOf[before.nodes[old].cluster] ?? NO_CLUSTER;
      oldIds[old] = nodes.push({ ...before.nodes[old], cluster, status: "removed" }) - 1;
    }
  }
  counterparts.forEach((next, old) => {
    if (next !== NO_NODE) oldIds[old] = newIds[next];
  });
  const merged = clusters.map((cluster, position) => {
    const ids = position < after.clusters.length ? newIds : oldIds;
    return { ...cluster, head: ids[cluster.head] ?? NO_NODE };
  });
  const edges = mergeEdges(moved(before, oldIds), moved(after, newIds));
  return new Graph(nodes, edges, merged, [...new Set([...before.notes, ...after.notes])]);
}

/** For each node before, its node after. */
function matchNodes(before: Graph, after: Graph, pairing: Pairing): number[] {
  const free = new Map<number, number[]>();
  const lineOn = (side: Side, { unit, statement }: Node) =>
    pairing[side].lineOf({ unit, offset: unit.table.starts[statement] });
  after.nodes.forEach((node, id) => void append(free, lineOn("after", node), id));
  const candidates = before.nodes.map((node) => {
    const line = pairing.follow("before", lineOn("before", node));
    return (line >= 0 && free.get(pairing.after.lineOf(pairing.after.statementAt(line)))) || [];
  });
  const take = (ids: number[], position: number) =>
    position < 0 ? NO_NODE : (ids.splice(position, 1)[0] ?? NO_NODE);
  // Only arguments share a statement. They keep their names, or else their order.
  const named = candidates.map((ids, old) => {
    const position = ids.findIndex((id) => after.nodes[id].name === before.nodes[old].name);
    return take(ids, position);
  });
  return named.map((next, old) => (next === NO_NODE ? take(candidates[old], 0) : next));
}

function changesOf(former: Node, node: Node, pairing: Pairing): number {
  const inStatements = (side: Side, each: Node) => {
    const body = each.kind === "block" ? bodyOf(each) : [];
    const statements = each.name === "entry" && body.length ? body : [each.statement, ...body];
    return statements.reduce((bits, at) => bits | changesIn(pairing, side, each.unit, at), 0);
  };
  const changes = inStatements("before", former) | inStatements("after", node);
  if (node.opcode !== "argument" || !changes) return changes;
  const isRetyped = changes & TYPES && typeOf(former) !== typeOf(node);
  return (former.name === node.name ? 0 : NAMES) | (isRetyped ? TYPES : 0);
}

/** A statement's changes, with those of the lines that close its regions. */
function changesIn(pairing: Pairing, side: Side, unit: Unit, statement: number): number {
  const { starts, parents, templates, count } = unit.table;
  const at = (index: number) =>
    pairing.runAt(side, pairing[side].lineOf({ unit, offset: starts[index] })).changes;
  let changes = at(statement);
  if (templates[statement].kind !== Kind.operation) return changes;
  for (let index = statement + 1; index < count && parents[index] >= statement; index++) {
    const isCloser = parents[index] === statement && templates[index].kind === Kind.closer;
    if (isCloser) changes |= at(index) & ~(INSERTED | DELETED);
  }
  return changes;
}

/** A cluster survives with its operation, or if it has none, with its name. */
function mergeClusters(before: Graph, after: Graph, counterparts: number[]) {
  const clusters = [...after.clusters];
  const known = new Map<number | string, number>();
  after.clusters.forEach(({ head }, id) => {
    known.set(head === NO_NODE ? after.clusterKeys[id] : head, id);
  });
  // Units are renumbered, so one without an operation goes where its first survivor went.
  const homes = new Map<number, number>();
  counterparts.forEach((next, old) => {
    const [from, to] = [before.nodes[old].cluster, after.nodes[next]?.cluster];
    if (!homes.has(from) && after.clusters[to]?.head === NO_NODE) homes.set(from, to);
  });
  const clusterOf: number[] = [];
  before.clusters.forEach((cluster, id) => {
    const named = homes.get(id) ?? known.get(before.clusterKeys[id]);
    const same = cluster.head === NO_NODE ? named : known.get(counterparts[cluster.head]);
    const parent = clusterOf[cluster.parent] ?? NO_CLUSTER;
    const head = counterparts[cluster.head] === NO_NODE ? cluster.head : NO_NODE;
    clusterOf.push(same ?? clusters.push({ ...cluster, parent, head }) - 1);
  });
  return { clusters, clusterOf };
}

function moved({ edges }: Graph, ids: number[]): Edge[] {
  return edges.map((edge) => ({ ...edge, source: ids[edge.source], target: ids[edge.target] }));
}

function mergeEdges(olds: Edge[], news: Edge[]): Edge[] {
  const keyOf = ({ source, target, kind, name }: Edge) =>
    `${source} ${target} ${kind} ${isBranch(kind) ? name : ""}`;
  const unmatched = new Map<string, Edge[]>();
  for (const edge of olds) append(unmatched, keyOf(edge), edge);
  for (const edge of news) {
    if (!unmatched.get(keyOf(edge))?.pop()) edge.status = "added";
  }
  const gone = [...unmatched.values()].flat();
  return [...news, ...gone.map((edge): Edge => ({ ...edge, status: "removed" }))];
}
