/** Measuring the whole program after every pass, as ir_trace_widget/analysis/search.py does. */

import type { Module, Unit } from "../payload/module";
import { hasChildren, type Step } from "../payload/trace";
import { entryOf, memoized } from "./memo";

export interface Tally {
  /** In the whole program after the step, with each function as it was last seen. */
  total: number;
  /** The step's own doing. */
  change: number;
}

export function tally(steps: Step[], measure: (unit: Unit) => number): Tally[] {
  const inUnit = memoized(measure);
  const inModule = (module: Module) => module.units.reduce((sum, each) => sum + inUnit(each), 0);
  const countsIn = ({ functions }: Module) =>
    new Map([...functions].map(([name, unit]) => [name, inUnit(unit)]));
  const chains = new Map<string, { total: number; functions: Map<string, number> }>();
  let total = 0;
  return steps.map((step, index) => {
    const { before, after } = step.pairing;
    // Sub-passes start from the before of the pass that runs them.
    const current = hasChildren(steps, index) ? before : after;
    if (!step.scope) {
      chains.set(step.chain, { total: inModule(current), functions: countsIn(current) });
    }
    // A chain on a fragment, such as a loop, carries on from the program around it.
    const program = entryOf(chains, step.chain, () => {
      return { total, functions: index ? countsIn(before) : new Map() };
    });
    for (const [name, count] of step.scope ? countsIn(current) : []) {
      program.total += count - (program.functions.get(name) ?? 0);
      program.functions.set(name, count);
    }
    total = program.total + inModule(after) - inModule(current);
    return { total, change: inModule(after) - inModule(before) };
  });
}
