/** Measuring the whole program after every pass, as ir_trace_widget/analysis/search.py does. */

import type { Unit } from "../payload/module";
import { isCredited, NO_STATE } from "../payload/state";
import { STATES, type Step } from "../payload/trace";
import { memoized } from "./memo";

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

export function tally(steps: Step[], measure: (unit: Unit) => number): Tally[] {
  const state = STATES.get(steps) ?? NO_STATE;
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
