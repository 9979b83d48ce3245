/** Clusters from dotted names, as in ir_trace_widget/graph/groups.py. */

import { type Cluster, Graph, NO_CLUSTER, NO_NODE } from "./graph";
import { detailOf } from "./labels";

const MAX_DEPTH = 8;

export function groupedByName({ nodes, edges, inputs, outputs, notes }: Graph): Graph {
  const paths = nodes.map(() => "");
  const inferred = new Set<string>();
  const isPrivate = (id: number) => nodes[id].kind === "constant" && outputs[id].length === 1;
  nodes.forEach((node, id) => {
    if (node.kind !== "operation") return;
    const label = detailOf(node);
    if (label.includes(".")) paths[id] = label;
    if (label) return;
    const sources = inputs[id].map(({ source }) => source);
    const names = sources.filter(isPrivate).map((source) => detailOf(nodes[source]));
    const name = names.find(Boolean);
    const latest = paths[sources.reduce((a, b) => Math.max(a, b), -1)] ?? "";
    paths[id] = name ? name.slice(0, Math.max(name.indexOf("."), 0)) : latest;
    inferred.add(paths[id]);
  });
  const sizes = new Map<string, number>();
  for (const prefix of paths.flatMap(prefixes)) sizes.set(prefix, (sizes.get(prefix) ?? 0) + 1);
  const ids = new Map<string, number>();
  const clusters: Cluster[] = [];
  const grouped = nodes.map((node, id) => {
    let cluster = NO_CLUSTER;
    for (const prefix of prefixes(paths[isPrivate(id) ? outputs[id][0].target : id])) {
      if ((sizes.get(prefix) ?? 0) < 2) continue;
      if (!ids.has(prefix)) {
        ids.set(prefix, ids.size);
        const label = inferred.has(prefix) ? `${prefix} (inferred)` : prefix;
        clusters.push({ label, parent: cluster, head: NO_NODE });
      }
      cluster = ids.get(prefix) as number;
    }
    return { ...node, cluster };
  });
  return new Graph(grouped, edges, clusters, notes);
}

function prefixes(path: string): string[] {
  const parts = path ? path.split(".", MAX_DEPTH) : [];
  return parts.map((_, count) => parts.slice(0, count + 1).join("."));
}
