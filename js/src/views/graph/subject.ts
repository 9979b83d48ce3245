/** Which function's graph is shown, and which of its nodes the shared selection means. */

import { entryOf, memoized, remember } from "../../analysis/memo";
import type { Selected, Viewer } from "../../app/viewer";
import type { Side } from "../../payload/format";
import type { Module, Unit } from "../../payload/module";
import { opposite, type Pairing, SIDES } from "../../payload/pairing";
import { Kind } from "../../payload/table";
import { graphOfChanges } from "./model/changes";
import { controlFlow } from "./model/control";
import { dataflow } from "./model/dataflow";
import { Graph, NO_NODE, type Node } from "./model/graph";
import { hostOf, withBodies } from "./model/inlining";

export type Mode = Side | "changes";
export type Flow = "data" | "control";

const NOTHING = new Graph([], [], []);
const MAX_REMEMBERED = 8;
const remembered = { data: new Map<object, Graph>(), control: new Map<object, Graph>() };

/** A graph with called bodies in it holds for one module only. */
const placesIn = memoized((_: Module) => new Map<Unit, object>());

/** With a `module`, the bodies that the language draws in place are taken from it. */
export function graphOf(unit: Unit | undefined, flow: Flow, module?: Module): Graph {
  if (!unit) return NOTHING;
  const known = remembered[flow];
  const home = flow === "data" && unit.language.rules.inlined ? module : undefined;
  const key = home ? entryOf(placesIn(home), unit, () => ({})) : unit;
  const build = flow === "data" ? dataflow : controlFlow;
  const graph = known.get(key) ?? (home ? withBodies(unit, home) : build(unit));
  remember(known, key, graph, MAX_REMEMBERED);
  return graph;
}

/** The selection's function; else one that the pass changed, `main` and long ones first. */
export function usualFunction(viewer: Viewer, pairing: Pairing): string {
  const selected = viewer.selected.value;
  if (selected?.unit.name) return hostOf(pairing[selected.side], selected.unit).name;
  const olds = pairing.before.functions;
  const module = pairing.after.functions.size ? pairing.after : pairing.before;
  const all = [...module.functions.values()];
  const changed = new Set(
    all.filter((unit) => olds.get(unit.name) !== unit).map((unit) => hostOf(module, unit)),
  );
  const merit = (unit: Unit) =>
    (changed.has(unit) ? 2e9 : 0) + (/(^|\.)main(\.\d+)?$/.test(unit.name) ? 1e9 : 0) + unit.length;
  const units = all.map((unit) => hostOf(module, unit));
  return units.reduce((best, each) => (merit(each) > merit(best) ? each : best), units[0])?.name;
}

/** A function on both sides, even if the pass renamed it. */
export function versionsOf(pairing: Pairing, name: string): Partial<Record<Side, Unit>> {
  const found = {
    before: pairing.before.functions.get(name),
    after: pairing.after.functions.get(name),
  };
  for (const side of SIDES) {
    const [unit, other] = [found[side], opposite(side)];
    if (!unit || found[other]) continue;
    const header = unit.table.templates.findIndex(({ kind }) => kind === Kind.header);
    const offset = unit.table.starts[Math.max(header, 0)];
    const line = pairing.follow(side, pairing[side].lineOf({ unit, offset }));
    const renamed = line < 0 ? undefined : pairing[other].locate(line).unit;
    if (renamed?.name && !pairing[side].functions.has(renamed.name)) found[other] = renamed;
  }
  return found;
}

export function shownGraph(
  pairing: Pairing,
  name: string,
  mode: Mode,
  flow: Flow,
  ignored: number,
) {
  const versions = versionsOf(pairing, name);
  if (mode !== "changes") return graphOf(versions[mode], flow, pairing[mode]);
  const [before, after] = SIDES.map((side) => graphOf(versions[side], flow, pairing[side]));
  return before === after ? after : graphOfChanges(before, after, pairing, ignored);
}

export function sideOf(node: Node, mode: Mode): Side {
  return mode === "before" || node.status === "removed" ? "before" : "after";
}

/** Arguments share a statement, so `name` tells which of them is meant. */
export function selectedNode(graph: Graph, pairing: Pairing, selected: Selected, name?: string) {
  const line = pairing.follow(selected.side, pairing[selected.side].lineOf(selected));
  const places = [selected, ...(line < 0 ? [] : [pairing[opposite(selected.side)].locate(line)])];
  const isControl = graph.nodes[0]?.kind === "block";
  for (const { unit, offset } of places) {
    const { table } = unit;
    const own = table.atLine(offset);
    const climbs = isControl || table.templates[own].kind === Kind.closer;
    for (let statement = own; statement >= 0; statement = climbs ? table.parents[statement] : -1) {
      const ids: number[] = [];
      graph.nodes.forEach((node, id) => {
        if (node.statement === statement && node.unit === unit) ids.push(id);
      });
      const isNamed = ({ name: own, former }: Node) => own === name || former?.name === name;
      if (ids.length) return ids.find((id) => isNamed(graph.nodes[id])) ?? ids[0];
    }
  }
  return NO_NODE;
}

/** How many lines of a function differ, whether or not they have nodes. */
export function changedLines(pairing: Pairing, name: string, ignored: number): number {
  const runs = pairing.runsIn(name).filter(({ changes }) => changes & ~ignored);
  return runs.reduce((sum, run) => sum + Math.max(run.beforeCount, run.afterCount), 0);
}
