import type { Step } from "../payload/trace";
import { entryOf } from "./memo";
import { type Tally, tally } from "./totals";

export type Search = { pattern: RegExp; tallies: Tally[] } | { error: string };

/** A query is a text, or a pattern between slashes. */
export function search(steps: Step[], query: string): Search {
  const [, source, flags] = query.match(/^\/(.+)\/(i?)$/s) ?? [];
  let pattern: RegExp;
  try {
    pattern = new RegExp(source ?? query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), `g${flags ?? ""}`);
  } catch (error) {
    return { error: (error as Error).message };
  }
  const known = new Map<string, number>();
  const inLine = (line: string) => entryOf(known, line, () => matchesIn(line, pattern).length);
  const tallies = tally(steps, (unit) => unit.lines.reduce((sum, each) => sum + inLine(each), 0));
  return { pattern, tallies };
}

export function matchesIn(line: string, pattern: RegExp): [start: number, stop: number][] {
  if (line.search(pattern) < 0) return [];
  return [...line.matchAll(pattern)]
    .filter((found) => found[0])
    .map((found) => [found.index, found.index + found[0].length]);
}
