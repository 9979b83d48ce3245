/** Builds every graph of a payload on standard input, for tests/graph/test_agreement.py. */

import { readFileSync } from "node:fs";
import type { Module } from "../src/payload/module";
import { SIDES } from "../src/payload/pairing";
import { TraceReader } from "../src/payload/trace";
import type { Graph } from "../src/views/graph/model/graph";
import { detailOf, shortType, typeOf } from "../src/views/graph/model/labels";
import { cardOf } from "../src/views/graph/picture/cards";
import { dotOf } from "../src/views/graph/picture/layout";
import { pictureOf } from "../src/views/graph/picture/picture";
import { graphOf, shownGraph } from "../src/views/graph/subject";

const { payload, asked } = JSON.parse(readFileSync(0, "utf8"));
const trace = await new TraceReader().read(payload);

function table({ nodes, edges, clusters, notes }: Graph, module: Module) {
  return {
    nodes: nodes.map((node) => [
      node.kind,
      node.name,
      node.opcode,
      typeOf(node),
      shortType(typeOf(node), node.unit.language),
      node.kind === "block" ? "" : detailOf(node),
      module.lineOf({ unit: node.unit, offset: node.unit.table.starts[node.statement] }),
      node.cluster,
    ]),
    edges: edges.map(({ source, target, kind, name }) => [source, target, kind, name]),
    clusters: clusters.map(({ label, parent }) => [label, parent]),
    notes,
  };
}

function firstPicture(graph: Graph, anchor: number) {
  const usual = { depth: 0, revealed: new Set<number>(), opened: new Map(), inlines: true };
  const picture = pictureOf(graph, { ...usual, anchor, limit: 100 });
  const { items, itemOf, frames } = picture;
  const cards = items.map((item) => cardOf(trace, graph, item));
  return {
    dot: dotOf(picture, cards, "TB"),
    items: items.length,
    accounted:
      items.reduce((sum, it) => sum + (it.kind === "node" ? 0 : it.nodes.length), 0) +
      picture.shown,
    isFramed: items.every(({ parent }) => parent < 0 || frames.includes(parent)),
    anchor: items[itemOf[anchor]]?.kind,
  };
}

const answers = asked.map(([index, name]: [number, string]) => {
  const { pairing } = trace.steps[index];
  const unit = pairing.after.functions.get(name);
  const changes = shownGraph(pairing, name, "changes", "data", 0);
  const without = (all: { status?: string }[]) =>
    ["added", "removed"].map((gone) => all.filter(({ status }) => status !== gone).length);
  const sides = SIDES.map((side) => shownGraph(pairing, name, side, "data", 0));
  return {
    data: table(graphOf(unit, "data", pairing.after), pairing.after),
    control: table(graphOf(unit, "control"), pairing.after),
    sides: [sides.map(({ nodes }) => nodes.length), sides.map(({ edges }) => edges.length)],
    changes: [without(changes.nodes), without(changes.edges)],
    statuses: [changes, shownGraph(pairing, name, "changes", "control", 0)].map((graph) =>
      [graph.nodes, graph.edges].map((all) => all.map(({ status }) => status ?? "")),
    ),
    total: changes.nodes.length,
    pictures: [-1, (changes.nodes.length - 1) >> 1].map((anchor) => firstPicture(changes, anchor)),
  };
});
process.stdout.write(JSON.stringify(answers));
