/** A function as nodes, edges and clusters, as in ir_trace_widget/graph/model.py. */

import type { Unit } from "../../../payload/module";

export const NO_CLUSTER = -1;
export const NO_NODE = -1;

type NodeKind = "argument" | "constant" | "operation" | "output" | "block";
export type EdgeKind = "value" | "carried" | "read" | "write" | "branch" | "back";
export type Status = "added" | "removed" | "changed";

export interface Node {
  kind: NodeKind;
  name: string;
  opcode: string;
  unit: Unit;
  statement: number;
  cluster: number;
  /** These three are set in a graph of changes only. */
  status?: Status;
  changes?: number;
  former?: Node;
}

export interface Edge {
  source: number;
  target: number;
  kind: EdgeKind;
  name: string;
  status?: Status;
}

/** A cluster comes after its parent. */
export interface Cluster {
  label: string;
  parent: number;
  /** The operation whose regions it holds. */
  head: number;
  /** The body of an operation such as `linalg.generic`, which reads best as one node. */
  isBody?: boolean;
  /** A called function's body. Its head comes last, and takes its result. */
  isCall?: boolean;
}

export class Graph {
  readonly inputs: Edge[][];
  readonly outputs: Edge[][];
  /** What a cluster is known by from pass to pass. */
  readonly clusterKeys: string[] = [];

  constructor(
    readonly nodes: Node[],
    readonly edges: Edge[],
    readonly clusters: Cluster[],
    /** Where it had to fall back to something simpler. */
    readonly notes: string[] = [],
  ) {
    this.inputs = nodes.map(() => []);
    this.outputs = nodes.map(() => []);
    for (const edge of edges) {
      this.inputs[edge.target].push(edge);
      this.outputs[edge.source].push(edge);
    }
    const seen = new Map<string, number>();
    for (const { label } of clusters) {
      const name = label.replace(" (inferred)", "");
      seen.set(name, (seen.get(name) ?? 0) + 1);
      this.clusterKeys.push(`${seen.get(name)} ${name}`);
    }
  }

  /** The clusters around a node, from the innermost. */
  clustersOf(node: number): number[] {
    const path = [];
    for (let at = this.nodes[node].cluster; at !== NO_CLUSTER; at = this.clusters[at].parent) {
      path.push(at);
    }
    return path;
  }

  /** The nodes within `depth` edges upstream or downstream of one. */
  around(centre: number, depth: number): Set<number> {
    const reach = (edges: Edge[][], end: "source" | "target") => {
      const seen = new Set([centre]);
      let frontier = [centre];
      for (let step = 0; step < depth && frontier.length; step++) {
        frontier = frontier
          .flatMap((node) => edges[node].map((edge) => edge[end]))
          .filter((node) => !seen.has(node) && seen.add(node));
      }
      return [...seen];
    };
    return new Set([...reach(this.inputs, "source"), ...reach(this.outputs, "target")]);
  }
}

export function closesLoop(kind: EdgeKind): boolean {
  return kind === "carried" || kind === "back";
}

export function isBranch(kind: EdgeKind): boolean {
  return kind === "branch" || kind === "back";
}
