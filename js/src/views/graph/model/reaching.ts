/** Where a value that is read may have come from, as in ir_trace_widget/graph/dataflow.py. */

import { append } from "../../../analysis/memo";
import { Kind, NO_PARENT, type Table } from "../../../payload/table";
import type { Outline } from "./outline";

export class Reaching {
  private readonly table: Table;
  private readonly successors = new Map<number, number>();
  private readonly yields = new Map<number, number[]>();

  constructor(private readonly outline: Outline) {
    this.table = outline.unit.table;
    const { templates, overwrites } = this.table;
    for (const [next, old] of overwrites) this.successors.set(old, next);
    templates.forEach(({ defCount }, index) => {
      if (defCount || !outline.plays(index, "yields")) return;
      const operation = this.operationAround(index);
      const first = templates[this.yields.get(operation)?.[0] ?? -1];
      if (!first?.opcode.endsWith("condition")) append(this.yields, operation, index);
    });
  }

  operationAround(statement: number): number {
    const { templates, parents } = this.table;
    let outer = parents[statement];
    const isPart = (kind: number) => kind === Kind.label || kind === Kind.closer;
    while (outer !== NO_PARENT && isPart(templates[outer].kind)) outer = parents[outer];
    return outer;
  }

  /** Each node, and whether its value comes round a loop. */
  sources(value: number, reader: number): [number, boolean][] {
    const { outline, table } = this;
    const owner = table.owner(value);
    const yields = table.templates[owner].kind === Kind.operation && this.yields.get(owner);
    if (yields && !outline.contains(owner, reader)) {
      return yields.map((each) => [outline.nodeOf[each], false]);
    }
    if (!this.successors.size) return [[outline.producers[value], false]];
    const merged = this.merged(value, reader);
    const values = [...merged, ...this.carried(value, reader)];
    return values.map((each, position) => [outline.producers[each], position >= merged.length]);
  }

  private merged(first: number, reader: number): number[] {
    const { table } = this;
    const values = [first];
    let [value, hasElse] = [first, false];
    while (table.overwrites.has(value)) {
      const arm = table.parents[table.owner(value)];
      const opcode = table.templates[arm]?.opcode ?? "";
      if (!this.outline.plays(arm, "arm") || this.outline.contains(arm, reader)) break;
      if (hasElse && opcode === "if") break;
      hasElse ||= opcode === "else";
      value = table.overwrites.get(value) as number;
      if (table.parents[table.owner(value)] !== arm) values.push(value);
    }
    return values;
  }

  private carried(value: number, reader: number): number[] {
    const { table, successors } = this;
    const values = [];
    let last = value;
    for (let loop = table.parents[reader]; loop > table.owner(value); loop = table.parents[loop]) {
      if (!this.outline.plays(loop, "loop")) continue;
      const [previous, end] = [last, this.outline.ends[loop]];
      let next = successors.get(last);
      while (next !== undefined && table.owner(next) <= end) {
        [last, next] = [next, successors.get(next)];
      }
      if (last !== previous && table.owner(last) >= reader) values.push(last);
    }
    return values;
  }
}
