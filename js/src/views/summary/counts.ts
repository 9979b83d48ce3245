/** Counting operations, as ir_trace_widget/analysis/counts.py does. */

import { memoized } from "../../analysis/memo";
import { pattern } from "../../payload/language";
import type { Module, Place, Unit } from "../../payload/module";

/** A return is no node: it names the outputs. */
const RETURN = /^ret$|(^|\.)return$/;

const countsIn = memoized((unit: Unit) => {
  const counts = new Map<string, number>();
  for (const { kind, opcode } of unit.table.templates) {
    if (kind === unit.language.counted && opcode) counts.set(opcode, (counts.get(opcode) ?? 0) + 1);
  }
  return [...counts].filter(([opcode]) => !RETURN.test(opcode));
});

export function countedUnits({ functions, units }: Module, name: string): Unit[] {
  const counted = functions.size ? [...functions.values()] : units;
  return counted.filter((unit) => !name || unit.name === name);
}

/** Those whose outputs count: the entry, if it is among them, and else all. */
export function outermost(units: Unit[]): Unit[] {
  const entries = units.filter(({ language, lines }) =>
    pattern(language.rules.entry).test(lines[0]),
  );
  return entries.length ? entries : units;
}

export function histogram(units: Unit[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [opcode, count] of units.flatMap(countsIn)) {
    counts.set(opcode, (counts.get(opcode) ?? 0) + count);
  }
  return counts;
}

export function total(counts: Iterable<number>): number {
  return [...counts].reduce((sum, each) => sum + each, 0);
}

/** Commonest first, and last the operations that are gone. */
export function countRows(before: Map<string, number>, after: Map<string, number>) {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((opcode): [string, number, number] => {
      const count = after.get(opcode) ?? 0;
      return [opcode, count, count - (before.get(opcode) ?? 0)];
    })
    .sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
}

export function firstUse(units: Unit[], opcode: string): Place | undefined {
  for (const unit of units) {
    const { templates, starts } = unit.table;
    const at = templates.findIndex(
      (each) => each.kind === unit.language.counted && each.opcode === opcode,
    );
    if (at >= 0) return { unit, offset: starts[at] };
  }
  return undefined;
}
