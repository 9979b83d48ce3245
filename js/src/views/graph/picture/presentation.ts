/** The `graph` attachment: a presentation's colours and rows. See graph/cards.py. */

import type { Side } from "../../../payload/format";
import type { Unit } from "../../../payload/module";
import type { Trace } from "../../../payload/trace";
import type { Node } from "../model/graph";

interface CustomNode {
  line: number;
  name: string;
  rows: [name: string, value: string][];
  tooltip: string;
  fill: string;
}

interface Attachment {
  colors?: Record<"canvas" | "text" | "stroke" | "edge", string>;
  functions?: { name: string; places: [step: number, side: Side][]; nodes: CustomNode[] }[];
}

export interface Presentation {
  colors: NonNullable<Attachment["colors"]>;
  of(node: Node): CustomNode | undefined;
}

export function presentationOf(trace: Trace): Presentation | undefined {
  const { colors, functions = [] }: Attachment = trace.attachments.graph ?? {};
  const steps = new Map(trace.steps.map((step) => [step.number, step]));
  const known = new Map<Unit | undefined, Map<string, CustomNode>>();
  for (const { name, places, nodes } of functions) {
    const byPlace = new Map(nodes.map((node) => [`${node.line} ${node.name}`, node]));
    for (const [step, side] of places) {
      known.set(steps.get(step)?.pairing[side].functions.get(name), byPlace);
    }
  }
  const of = ({ unit, statement, name }: Node) =>
    known.get(unit)?.get(`${unit.table.starts[statement] + 1} ${name}`);
  return colors && { colors, of };
}
