/** Which statements become nodes and clusters, as in ir_trace_widget/graph/outline.py. */

import { type Part, plays } from "../../../payload/language";
import type { Unit } from "../../../payload/module";
import { Kind, NO_PARENT } from "../../../payload/table";
import { type Cluster, NO_CLUSTER, NO_NODE, type Node } from "./graph";
import { lineOf } from "./labels";

const SPECIAL_KINDS = ["argument", "constant", "output"] as const;

export class Outline {
  readonly nodes: Node[] = [];
  readonly clusters: Cluster[] = [];
  /** For each statement, its operation's node. */
  readonly nodeOf: number[];
  /** For each value, its node. */
  readonly producers: number[] = [];
  /** For each statement, the last one inside it. */
  readonly ends: number[];
  private readonly labels = new Map<number, number>();

  constructor(readonly unit: Unit) {
    const { parents, templates } = unit.table;
    this.nodeOf = parents.map(() => NO_NODE);
    this.ends = parents.map((_, index) => index);
    for (let index = parents.length - 1; index >= 0; index--) {
      const [parent, { kind }] = [parents[index], templates[index]];
      if (kind === Kind.label) this.labels.set(parent, (this.labels.get(parent) ?? 0) + 1);
      if (parent !== NO_PARENT && kind < Kind.text) {
        this.ends[parent] = Math.max(this.ends[parent], this.ends[index]);
      }
    }
    const inside: number[] = [];
    parents.forEach((parent, index) => {
      const outer = inside[parent] ?? NO_CLUSTER;
      const label = this.clusterLabel(index);
      inside.push(label ? this.clusters.length : outer);
      this.addNodes(index, inside[index]);
      if (!label) return;
      const isOperation = templates[index].kind === Kind.operation;
      const isBody = isOperation && plays(unit.language, templates[index].opcode, "body");
      const head = isOperation ? this.nodeOf[index] : NO_NODE;
      this.clusters.push({ label, parent: outer, head, isBody });
    });
  }

  plays(statement: number, part: Part): boolean {
    return plays(this.unit.language, this.unit.table.templates[statement]?.opcode ?? "", part);
  }

  contains(outer: number, statement: number): boolean {
    return outer <= statement && statement <= this.ends[outer];
  }

  private clusterLabel(index: number): string {
    const { unit } = this;
    const [{ kind, opcode, defCount }, parent] = [
      unit.table.templates[index],
      unit.table.parents[index],
    ];
    if (this.ends[index] === index || (kind !== Kind.operation && parent === NO_PARENT)) return "";
    if (kind === Kind.label) {
      const isWholeRegion = this.labels.get(parent) === 1 && index === parent + 1;
      return isWholeRegion ? "" : (unit.table.defs(index)[0] ?? "");
    }
    const text = lineOf(unit, index);
    if (kind === Kind.closer) return text.replace(/^[{}(), ]+|[{}(), ]+$/g, "") || "region";
    if (unit.language.indented) return text.replace(/:$/, "");
    return index || defCount ? opcode : "";
  }

  private addNodes(statement: number, cluster: number): void {
    const { unit, nodes, nodeOf } = this;
    const { kind, opcode } = unit.table.templates[statement];
    const [names, parent] = [unit.table.defs(statement), unit.table.parents[statement]];
    if (kind === Kind.header || kind === Kind.label) {
      names.forEach((name, position) => {
        const isLabel = kind === Kind.label && !position;
        this.producers.push(isLabel ? NO_NODE : nodes.length);
        if (isLabel) return;
        nodes.push({ kind: "argument", name, opcode: "argument", unit, statement, cluster });
      });
      return;
    }
    if (kind === Kind.closer && parent !== NO_PARENT) {
      nodeOf[statement] = nodeOf[parent];
    } else if (this.isOperation(statement)) {
      nodeOf[statement] = nodes.length;
      const special =
        SPECIAL_KINDS.find((each) => plays(unit.language, opcode, each)) ?? "operation";
      nodes.push({ kind: special, name: names.join(", "), opcode, unit, statement, cluster });
    }
    for (const _ of names) this.producers.push(nodeOf[statement]);
  }

  private isOperation(index: number): boolean {
    const { kind, opcode, defCount, useCount } = this.unit.table.templates[index];
    const isBareScope = this.ends[index] > index && !defCount && !useCount;
    if (isBareScope && (this.unit.language.indented || !index)) return false;
    return kind === Kind.operation && !plays(this.unit.language, opcode, "annotation");
  }
}
