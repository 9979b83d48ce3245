import type { Side } from "../payload/format";
import type { Unit } from "../payload/module";
import type { Step } from "../payload/trace";
import { entryOf, memoized } from "./memo";
import { type Tally, tally } from "./totals";

/** What is told of the matches after a step. A comparison knows only the first two. */
export interface MatchCount {
  total: number;
  change: number;
  /** What changed at this point that no printed pass answers for. */
  between?: number;
  /** Before the program's first pass. */
  start?: number;
}

export interface Search {
  tallies: Tally[];
  /** How many matches a unit holds. */
  inUnit(unit: Unit): number;
}

/** A query is a text, or a pattern between slashes. */
export function patternOf(query: string): RegExp | Error {
  const [, source, flags] = query.match(/^\/(.+)\/(i?)$/s) ?? [];
  try {
    return new RegExp(source ?? query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), `g${flags ?? ""}`);
  } catch (error) {
    return error as Error;
  }
}

/** The query must be a valid one. */
export function search(steps: Step[], query: string): Search {
  const pattern = patternOf(query) as RegExp;
  const known = new Map<string, number>();
  const inLine = (line: string) => entryOf(known, line, () => matchesIn(line, pattern).length);
  const inUnit = memoized((unit: Unit) => unit.lines.reduce((sum, each) => sum + inLine(each), 0));
  return { tallies: tally(steps, inUnit), inUnit };
}

export function matchesIn(line: string, pattern: RegExp): [start: number, stop: number][] {
  if (line.search(pattern) < 0) return [];
  return [...line.matchAll(pattern)]
    .filter((found) => found[0])
    .map((found) => [found.index, found.index + found[0].length]);
}

/** In a comparison each side is a run. This measures one after every pass. */
export function totalsInRun(steps: Step[], side: Side, measure: (unit: Unit) => number): number[] {
  // By function, each as last seen: a pass on one of them may be shown without the others.
  let program = new Map<string, number>();
  return steps.map(({ scope, pairing }) => {
    const seen = new Map<string, number>();
    for (const unit of pairing[side].units) {
      seen.set(unit.name, (seen.get(unit.name) ?? 0) + measure(unit));
    }
    const isPart = scope && seen.size - Number(seen.has("")) <= 1;
    if (isPart && program.has("")) seen.delete("");
    program = isPart ? new Map([...program, ...seen]) : seen;
    return [...program.values()].reduce((sum, each) => sum + each, 0);
  });
}
