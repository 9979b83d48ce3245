import type { Unit } from "../payload/module";
import type { Trace } from "../payload/trace";
import { entryOf, memoized } from "./memo";
import { type Tally, tally } from "./totals";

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
export function search(trace: Trace, query: string): Search {
  const pattern = patternOf(query) as RegExp;
  const known = new Map<string, number>();
  const inLine = (line: string) => entryOf(known, line, () => matchesIn(line, pattern).length);
  const inUnit = memoized((unit: Unit) => unit.lines.reduce((sum, each) => sum + inLine(each), 0));
  return { tallies: tally(trace, inUnit), inUnit };
}

export function matchesIn(line: string, pattern: RegExp): [start: number, stop: number][] {
  if (line.search(pattern) < 0) return [];
  return [...line.matchAll(pattern)]
    .filter((found) => found[0])
    .map((found) => [found.index, found.index + found[0].length]);
}
