/** Which lines of two modules correspond, and how they differ. */

import { type LinkKind, numbersIn, type RawPairing, type Side } from "./format";
import type { Module } from "./module";
import { countWhile } from "./sorted";

/** Lines that differ alike. Equal counts correspond line by line; others are one statement. */
export interface Run {
  before: number;
  beforeCount: number;
  after: number;
  afterCount: number;
  changes: number;
}

/** An inferred relation between the statements that start on two lines. */
export interface Link {
  kind: LinkKind;
  before: number;
  after: number;
  /** Whether the compiler says so. */
  isStated: boolean;
  /** For an inlined copy, the line before of the call that it replaced; else negative. */
  call: number;
}

export const SIDES: Side[] = ["before", "after"];

export function opposite(side: Side): Side {
  return side === "before" ? "after" : "before";
}

export function countOn(run: Run, side: Side): number {
  return side === "before" ? run.beforeCount : run.afterCount;
}

export function isPaired(run: Run): boolean {
  return run.beforeCount > 0 && run.afterCount > 0;
}

export class Pairing {
  private readonly sorted: Partial<Record<Side, Run[]>> = {};
  private readonly grouped: Partial<Record<Side, Map<number, Link[]>>> = {};
  private keys?: string[];

  constructor(
    readonly before: Module,
    readonly after: Module,
    /** In the order of the text before, insertions last. */
    readonly runs: Run[],
    readonly links: Link[],
    readonly account: string,
    readonly notes: string[],
    /** The text before, and after it the functions that were inlined: all that links lead from. */
    readonly known: Module = before,
    readonly isTranslation = false,
  ) {}

  /** The functions of either side, those after first. */
  get functionKeys(): string[] {
    this.keys ??= [...new Set([...this.after.functions.keys(), ...this.before.functions.keys()])];
    return this.keys;
  }

  /** The links at a line of one side. */
  linksAt(side: Side, line: number): Link[] {
    if (!this.grouped[side]) {
      const groups = new Map<number, Link[]>();
      for (const link of this.links) {
        if (!groups.get(link[side])?.push(link)) groups.set(link[side], [link]);
      }
      this.grouped[side] = groups;
    }
    return this.grouped[side].get(line) ?? [];
  }

  runAt(side: Side, line: number): Run {
    this.sorted[side] ??= this.runs
      .filter((run) => countOn(run, side))
      .sort((a, b) => a[side] - b[side]);
    const runs = this.sorted[side];
    return runs[countWhile(runs.length, (at) => runs[at][side] <= line) - 1];
  }

  /** Where a line of one side is on the other, or -1. */
  follow(side: Side, line: number): number {
    const run = this.runAt(side, line);
    if (!isPaired(run)) return -1;
    return run[opposite(side)] + (run.beforeCount === run.afterCount ? line - run[side] : 0);
  }

  /** As `follow` from after, unless a statement took over only the result of its counterpart. */
  origin(line: number): number {
    return this.linksAt("after", line)[0]?.kind === "converted" ? -1 : this.follow("after", line);
  }

  /** The runs with a line in a function on either side, cut to it. All, for no function. */
  runsIn(name: string): Run[] {
    if (!name) return this.runs;
    const extents = SIDES.map((side) => {
      const unit = this[side].functions.get(name);
      const start = unit ? this[side].lineOf({ unit, offset: 0 }) : 0;
      return { side, start, stop: start + (unit?.length ?? 0) };
    });
    return this.runs.flatMap((run) => {
      const pieces = extents
        .map(({ side, start, stop }) => [
          Math.max(start - run[side], 0),
          Math.min(stop - run[side], countOn(run, side)),
        ])
        .filter(([first, stop]) => first < stop)
        .sort((a, b) => a[0] - b[0]);
      if (pieces.length && isPaired(run) && run.beforeCount !== run.afterCount) return [run];
      if (pieces.length === 2 && pieces[1][0] <= pieces[0][1]) {
        pieces.splice(0, 2, [pieces[0][0], Math.max(pieces[0][1], pieces[1][1])]);
      }
      return pieces.map(([first, stop]) => ({
        before: run.before + first,
        beforeCount: run.beforeCount && stop - first,
        after: run.after + first,
        afterCount: run.afterCount && stop - first,
        changes: run.changes,
      }));
    });
  }
}

export function readPairing(raw: RawPairing, before: Module, after: Module, known: Module) {
  const numbers = numbersIn(raw.runs);
  const runs: Run[] = [];
  let old = 0;
  let next = 0;
  for (let at = 0; at < numbers.length; at += 4) {
    const beforeCount = numbers[at];
    const afterCount = numbers[at + 2];
    next += numbers[at + 1];
    runs.push({ before: old, beforeCount, after: next, afterCount, changes: numbers[at + 3] });
    old += beforeCount;
    next += afterCount;
  }
  const links: Link[] = [];
  old = next = 0;
  for (const [kind, steps] of Object.entries(raw.links) as [LinkKind, number[]][]) {
    for (let at = 0; at < steps.length; at += 3) {
      old += steps[at];
      next += steps[at + 1];
      links.push({
        kind,
        before: old,
        after: next,
        isStated: steps[at + 2] === -2,
        call: steps[at + 2],
      });
    }
  }
  return new Pairing(before, after, runs, links, raw.account, raw.notes, known, raw.isTranslation);
}
