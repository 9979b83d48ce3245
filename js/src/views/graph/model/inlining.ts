/** Called bodies, drawn as groups where they are called, as in ir_trace_widget/graph/inlining.py. */

import { append, memoized } from "../../../analysis/memo";
import { pattern } from "../../../payload/language";
import type { Module, Unit } from "../../../payload/module";
import { Kind } from "../../../payload/table";
import { dataflow } from "./dataflow";
import { type Edge, Graph, NO_NODE, type Node } from "./graph";
import { lineOf, pick } from "./labels";

const MAX_DEPTH = 4;
const MAX_NODES = 100_000;
const TOO_LARGE =
  "The graph is too large for all called bodies to be drawn; some calls are plain nodes.";

function calleeOf(module: Module, unit: Unit, statement: number): Unit | undefined {
  const name = pick([unit.language.rules.inlined], lineOf(unit, statement));
  const callee = module.functions.get(name);
  return callee?.problem ? undefined : callee;
}

const callersIn = memoized((module: Module) => {
  const callers = new Map<Unit | undefined, Unit>();
  for (const unit of module.functions.values()) {
    if (!unit.language.rules.inlined) continue;
    unit.table.templates.forEach(({ kind }, statement) => {
      if (kind === Kind.operation) callers.set(calleeOf(module, unit, statement), unit);
    });
  }
  return callers;
});

/** The function in whose graph a body is drawn. Any other is its own. */
export function hostOf(module: Module, unit: Unit): Unit {
  let host = unit;
  for (let depth = 0; depth < MAX_DEPTH; depth++) host = callersIn(module).get(host) ?? host;
  return host;
}

/** A body reads the call's operands directly, and hands its result to the call's node. */
export function withBodies(root: Unit, module: Module): Graph {
  let room = MAX_NODES;
  const build = (unit: Unit, outer: Unit[]): Graph => {
    const [own, callers] = [dataflow(unit), [...outer, unit]];
    room -= own.nodes.length;
    const bodies = new Map<number, Body>();
    const notes = [...own.notes];
    own.nodes.forEach(({ kind, statement }, id) => {
      const callee = kind === "operation" && calleeOf(module, unit, statement);
      if (!callee || callers.includes(callee)) return;
      if (room <= 0 || callers.length > MAX_DEPTH) {
        notes.push(TOO_LARGE);
        return;
      }
      const graph = build(callee, callers);
      const top = [...graph.nodes.keys()].filter((at) => graph.nodes[at].unit === callee);
      bodies.set(id, { graph, results: resultsOf(graph, top), given: given(own, id, graph, top) });
    });
    for (const { graph } of bodies.values()) notes.push(...graph.notes);
    return spliced(own, bodies, [...new Set(notes)]);
  };
  return build(root, []);
}

interface Body {
  graph: Graph;
  results: number[];
  /** For its arguments, the edges into the call that each stands for. */
  given: Map<number, Edge[]>;
}

const keyOf = ({ source, target, kind, name }: Edge) => `${source} ${target} ${kind} ${name}`;

function spliced(own: Graph, bodies: Map<number, Body>, notes: string[]): Graph {
  const [nodes, clusters]: [Node[], Graph["clusters"]] = [[], [...own.clusters]];
  const innerIds = new Map<number, number[]>();
  const ids = own.nodes.map((node, id) => {
    const body = bodies.get(id);
    if (!body) return nodes.push(node) - 1;
    const cluster = clusters.length;
    const inner = body.graph.nodes.map((each, at) => {
      if (body.given.has(at)) return NO_NODE;
      const kind = each.kind === "output" ? "operation" : each.kind;
      return nodes.push({ ...each, kind, cluster: cluster + 1 + each.cluster }) - 1;
    });
    innerIds.set(id, inner);
    const label = `${node.opcode} ${node.name}`.trim();
    clusters.push({ label, parent: node.cluster, head: nodes.length, isCall: true });
    for (const each of body.graph.clusters) {
      const head = inner[each.head] ?? NO_NODE;
      clusters.push({ ...each, parent: cluster + 1 + each.parent, head });
    }
    return nodes.push({ ...node, cluster }) - 1;
  });
  own.clusters.forEach((each, at) => {
    clusters[at] = { ...each, head: ids[each.head] ?? NO_NODE };
  });
  const taken = [...bodies.values()].flatMap((body) => [...body.given.values()].flat());
  const passed = new Set(taken.map(keyOf));
  const edges = own.edges
    .filter((edge) => !passed.has(keyOf(edge)))
    .map((edge) => ({ ...edge, source: ids[edge.source], target: ids[edge.target] }));
  for (const [call, { graph, results, given }] of bodies) {
    const inner = innerIds.get(call) as number[];
    const out = results.map(
      (source): Edge => ({ source, target: -1, kind: "value", name: graph.nodes[source].name }),
    );
    for (const edge of [...graph.edges, ...out]) {
      const target = (inner[edge.target] ?? NO_NODE) === NO_NODE ? ids[call] : inner[edge.target];
      const outer = given.get(edge.source);
      if (!outer) edges.push({ ...edge, source: inner[edge.source], target });
      for (const each of outer ?? []) edges.push({ ...each, source: ids[each.source], target });
    }
  }
  return new Graph(nodes, edges, clusters, notes);
}

function given(own: Graph, call: number, body: Graph, top: number[]): Map<number, Edge[]> {
  const { unit, statement } = own.nodes[call];
  const operands = unit.table
    .uses(statement)
    .slice(0, unit.table.templates[statement].operandCount);
  const byName = new Map<string, Edge[]>();
  for (const edge of new Map(own.inputs[call].map((each) => [keyOf(each), each])).values()) {
    append(byName, edge.name, edge);
  }
  const found = new Map<number, Edge[]>();
  const ids = top.filter((id) => body.nodes[id].kind === "argument");
  ids.forEach((id, order) => {
    const node = body.nodes[id];
    const rule = node.unit.language.rules.argument_position;
    const stated = pick([rule], lineOf(node.unit, node.statement));
    const edges = byName.get(operands[/^\d{1,9}$/.test(stated) ? +stated : order]?.name);
    if (edges) found.set(id, edges);
  });
  return found;
}

function resultsOf({ nodes }: Graph, top: number[]): number[] {
  const marked = top.filter((id) => {
    const { unit, statement } = nodes[id];
    return pattern(unit.language.rules.result).test(lineOf(unit, statement));
  });
  const outputs = top.filter((id) => nodes[id].kind === "output");
  return marked.length ? marked : outputs.length ? outputs : top.slice(-1);
}
