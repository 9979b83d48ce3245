/** Measuring the whole program after every pass, as ir_trace_widget/analysis/search.py does. */

import type { Side } from "../payload/format";
import type { Unit } from "../payload/module";
import { isCredited } from "../payload/state";
import type { Trace } from "../payload/trace";
import { entryOf, memoized } from "./memo";

export interface Tally {
  /** In the whole program after the step. */
  total: number;
  /** The step's own doing, less that of the passes that it ran. */
  change: number;
  /** What changed at this point that no printed pass answers for. */
  between: number;
  /** In the step's program before its first pass. */
  start: number;
}

export function tally({ steps, state }: Trace, measure: (unit: Unit) => number): Tally[] {
  const inUnit = memoized(measure);
  const sum = (units: Unit[]) => units.reduce((total, each) => total + inUnit(each), 0);
  const tallies = steps.map(() => ({ total: 0, change: 0, between: 0, start: 0 }));
  const totals = new Map<string, number[]>();
  for (const [name, { start, stop, opening }] of state.chains) {
    const own = [sum([...opening.keys()])];
    for (const hop of state.hops.slice(start, stop)) {
      const change = sum(hop.pairing.after.units) - sum(hop.pairing.before.units);
      tallies[hop.step][isCredited(hop) ? "change" : "between"] += change;
      own.push(own[own.length - 1] + change);
    }
    totals.set(name, own);
  }
  steps.forEach(({ chain }, index) => {
    const own = totals.get(chain) ?? [0];
    const position = (state.spans[index]?.stop ?? Infinity) - (state.chains.get(chain)?.start ?? 0);
    tallies[index].total = own[Math.min(position, own.length - 1)];
    tallies[index].start = own[0];
  });
  return tallies;
}

/** For each step of a comparison: its program's number, and how much of it each side shows. */
export type ComparedRow = [program: number, before: Extent, after: Extent];
type Extent = "whole" | "functions" | "fragment";

/** In a comparison each side is a run, and a step may show only some of its functions. */
export function tallyInRun(
  { steps, attachments }: Trace,
  side: Side,
  measure: (unit: Unit) => number,
): Tally[] {
  const rows = (attachments.comparison as { rows?: ComparedRow[] }).rows;
  const inUnit = memoized(measure);
  const sights = steps.map(({ index, scope, pairing }) => {
    const [program, ...extents] = rows?.[index] ?? [0];
    const extent = extents[Number(side === "after")] ?? (scope ? "functions" : "whole");
    const counts = new Map<string, number>();
    for (const unit of extent === "fragment" ? [] : pairing[side].units) {
      if (unit.name || extent === "whole") {
        counts.set(unit.name, (counts.get(unit.name) ?? 0) + inUnit(unit));
      }
    }
    return { program, counts, isWhole: extent === "whole" };
  });
  // What is first shown before the whole program has been was there from the start.
  const [known, complete] = [new Map<number, Map<string, number>>(), new Set<number>()];
  for (const { program, counts, isWhole } of sights) {
    const own = entryOf(known, program, () => new Map());
    for (const [name, count] of complete.has(program) ? [] : counts)
      entryOf(own, name, () => count);
    if (isWhole) complete.add(program);
  }
  const sum = (counts: Map<string, number>) => [...counts.values()].reduce((a, b) => a + b, 0);
  const starts = new Map([...known].map(([program, counts]) => [program, sum(counts)]));
  return sights.map(({ program, counts, isWhole }) => {
    const own = entryOf(known, program, () => new Map());
    const earlier = sum(own);
    if (isWhole) own.clear();
    for (const [name, count] of counts) own.set(name, count);
    const total = sum(own);
    return { total, change: total - earlier, between: 0, start: starts.get(program) ?? 0 };
  });
}
