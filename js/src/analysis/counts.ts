/** How a diff draws each line, and so how many it shows as changed and how many it hides. */

import { COSMETIC, FORMAT, MOVED, ORDER } from "../payload/changes";
import { isPaired, type Pairing, type Run } from "../payload/pairing";
import type { Step } from "../payload/trace";
import { entryOf, memoized } from "./memo";
import { heaviestChain } from "./sequences";
import { withinStatement } from "./statement";

export interface Counts {
  inserted: number;
  deleted: number;
  /** Each once, though it is drawn on both sides. They are in neither count above. */
  moved: number;
  /** Lines whose changes are all ignored. */
  hidden: number;
}

/** Whether it changed places, or went to another function than a renamed one. */
function hasLeft({ before, after }: Pairing, run: Run): boolean {
  const [old, next] = [before.locate(run.before).unit.name, after.locate(run.after).unit.name];
  const hasCrossed = old !== next && (after.functions.has(old) || before.functions.has(next));
  return hasCrossed || (run.changes & ORDER) !== 0;
}

/** The runs that can stand side by side while both texts read from top to bottom. */
export function alignedRuns(pairing: Pairing, runs: Run[]): Run[] {
  const paired = runs.filter((run) => isPaired(run) && !hasLeft(pairing, run));
  // Lines that went to another block give way to those that stayed in theirs.
  const weights = paired.map((run) => run.beforeCount * (run.changes & MOVED ? 1 : 4));
  const targets = paired.map((run) => run.after);
  return heaviestChain(targets, weights).map((at) => paired[at]);
}

/** Of an aligned run, given the changes that are not ignored. */
export function isOnlyMoved(shown: number): boolean {
  return (shown & MOVED) !== 0 && !(shown & ~MOVED & ~FORMAT);
}

/** In place of the changes to ignore: those that are usual for each pairing's language. */
export const BY_LANGUAGE = -1;

/** Where the printer renumbers values, cosmetic changes would drown the real ones. */
export function usuallyIgnored({ before, after }: Pairing): number {
  return (after.units[0] ?? before.units[0])?.language.numbered ? COSMETIC : 0;
}

function countRows(pairing: Pairing, runs: Run[], ignored: number): Counts {
  const counts = summed([]);
  if (!runs.some((run) => run.changes)) return counts;
  const aligned = new Set(alignedRuns(pairing, runs));
  for (const run of runs) {
    const shown = run.changes & ~ignored;
    if ((isPaired(run) && !aligned.has(run)) || isOnlyMoved(shown)) {
      counts.moved += run.afterCount;
    } else if (shown) {
      for (const part of withinStatement(pairing, run).filter(({ changes }) => changes)) {
        counts.inserted += part.afterCount;
        counts.deleted += part.beforeCount;
      }
    } else if (run.changes) {
      counts.hidden += Math.max(run.beforeCount, run.afterCount);
    }
  }
  return counts;
}

const knownCounts = memoized((_: Pairing) => new Map<string, Counts>());

/** In one function, or in the whole for no name. */
export function countPairing(pairing: Pairing, wanted: number, name = ""): Counts {
  const ignored = wanted === BY_LANGUAGE ? usuallyIgnored(pairing) : wanted;
  return entryOf(knownCounts(pairing), `${ignored} ${name}`, () =>
    countRows(pairing, pairing.runsIn(name), ignored),
  );
}

export function summed(all: Counts[]): Counts {
  const sum = (key: keyof Counts) => all.reduce((total, each) => total + each[key], 0);
  return {
    inserted: sum("inserted"),
    deleted: sum("deleted"),
    moved: sum("moved"),
    hidden: sum("hidden"),
  };
}

export function sizeOf({ inserted, deleted, moved }: Counts): number {
  return inserted + deleted + moved;
}

export function isChanged(counts: Counts): boolean {
  return sizeOf(counts) > 0;
}

/** Its text changed, but whether any of that shows is not known yet. */
export function isUndecided(step: Step): boolean {
  return step.isPending && step.differs;
}

/** The first pass to fail, or the pass inside it that is the cause. */
export function firstFailure(steps: Step[]): Step | undefined {
  let found: Step | undefined;
  for (const step of steps) {
    if (found && step.depth <= found.depth) break;
    if (step.status === "failed") found = step;
  }
  return found;
}

/** Where to open some steps, as ir_trace_widget/api/view.py chooses it. */
export function openingStep(steps: Step[], ignored: number, name = ""): Step | undefined {
  const shows = (step: Step) =>
    isUndecided(step) || isChanged(countPairing(step.pairing, ignored, step.scope ? "" : name));
  return firstFailure(steps) ?? steps.find(shows) ?? steps.at(0);
}
