/** How many operations each line of source has, in the whole program, from pass to pass. */

import { locatorOf, type Version } from "../../analysis/locations";
import { entryOf, memoized } from "../../analysis/memo";
import type { Side } from "../../payload/format";
import type { SourceFile } from "../../payload/locations";
import type { Unit } from "../../payload/module";
import { type Chain, isCredited } from "../../payload/state";
import { Kind } from "../../payload/table";
import type { Step, Trace } from "../../payload/trace";

export interface SourceLine {
  file: SourceFile;
  line: number;
}

export interface Count {
  step: Step;
  total: number;
  /** The step's own doing, and what changed at this point that no printed pass answers for. */
  change: number;
  between: number;
}

/** By stack. A statement in a language of plain lines counts as an operation. */
const countsIn = memoized((trace: Trace) =>
  memoized((version: Version) => {
    const { table, language } = version.unit;
    const counts = new Map<number, number>();
    locatorOf(trace)
      .stacksOf(version)
      .forEach((stack, at) => {
        if (stack && table.templates[at].kind === (language.counted ?? Kind.text)) {
          counts.set(Math.abs(stack), (counts.get(Math.abs(stack)) ?? 0) + 1);
        }
      });
    return counts;
  }),
);

/** A kernel that is emitted from a text has none of that text's other operations to lose. */
function isEmitted({ state }: Trace, { fork, start, stop }: Chain): boolean {
  return !!fork && start < stop && state.hops[start].pairing.isTranslation;
}

/** By line, on one side of a step. */
export function countsAt(trace: Trace, step: Step, side: Side, file: SourceFile) {
  const [chain, span] = [trace.state.chains.get(step.chain), trace.state.spans[step.index]];
  const byLine = new Map<number, number>();
  if (!chain || !span || trace.pending) return byLine;
  const [locator, cursor] = [locatorOf(trace), side === "before" ? span.start : span.stop];
  if (cursor === chain.start && isEmitted(trace, chain)) return byLine;
  const present = new Set(chain.opening.keys());
  for (const { pairing } of trace.state.hops.slice(chain.start, cursor)) {
    for (const unit of pairing.before.units) present.delete(unit);
    for (const unit of pairing.after.units) present.add(unit);
  }
  for (const unit of present) {
    for (const [stack, count] of countsIn(trace)(locator.version(step, cursor, unit))) {
      const own = locator.frames(stack).filter((frame) => frame.file === file);
      for (const line of new Set(own.map((frame) => frame.line))) {
        byLine.set(line, (byLine.get(line) ?? 0) + count);
      }
    }
  }
  return byLine;
}

export function isFrom(trace: Trace, { file, line }: SourceLine): (stack: number) => boolean {
  const [locator, known] = [locatorOf(trace), new Map<number, boolean>()];
  return (stack) =>
    entryOf(known, stack, () =>
      locator.frames(stack).some((frame) => frame.file === file && frame.line === line),
    );
}

/** One line's count after each of some steps. */
export function countsOver(trace: Trace, steps: Step[], source: SourceLine): Count[] {
  const [locator, holds] = [locatorOf(trace), isFrom(trace, source)];
  const inVersion = memoized((version: Version) =>
    [...countsIn(trace)(version)].reduce((sum, [at, count]) => sum + (holds(at) ? count : 0), 0),
  );
  const followed = steps.filter(({ index }) => trace.state.spans[index]);
  const counts = new Map(followed.map((step) => [step, { step, total: 0, change: 0, between: 0 }]));
  const totals = new Map<string, number[]>();
  for (const count of counts.values()) {
    const { step } = count;
    const chain = trace.state.chains.get(step.chain);
    if (!chain) continue;
    const sum = (units: Unit[], cursor: number) =>
      units.reduce((all, unit) => all + inVersion(locator.version(step, cursor, unit)), 0);
    const own = entryOf(totals, step.chain, () => {
      const running = [sum([...chain.opening.keys()], chain.start)];
      for (let at = chain.start; at < chain.stop; at++) {
        const hop = trace.state.hops[at];
        const { before, after } = hop.pairing;
        const gone = before.units.filter((unit) => !after.startOf.has(unit));
        const come = after.units.filter((unit) => !before.startOf.has(unit));
        const change = sum(come, at + 1) - sum(gone, at);
        const owner = counts.get(trace.steps[hop.step]);
        const isFirst = at === chain.start && isEmitted(trace, chain);
        if (owner)
          owner[isCredited(hop) ? "change" : "between"] += change + (isFirst ? running[0] : 0);
        running.push(running[running.length - 1] + change);
      }
      return running;
    });
    count.total = own[trace.state.spans[step.index].stop - chain.start];
  }
  return [...counts.values()];
}
