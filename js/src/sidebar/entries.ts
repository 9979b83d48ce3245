/** Which passes the sidebar lists, and under which headings. */

import { type Counts, countPairing, isChanged, isUndecided, summed } from "../analysis/counts";
import { append, entryOf } from "../analysis/memo";
import { SIDES } from "../payload/pairing";
import type { Step, Trace } from "../payload/trace";
import { passesFilter, spellingsOf } from "../ui/names";

export interface StepEntry {
  key: string;
  step: Step;
  counts: Counts;
  /** How many of the passes above it in the list ran it. */
  depth: number;
  hasChildren: boolean;
}

/** Stands above the passes of a phase, those on a function, or a run of no-ops. */
export interface Heading {
  key: string;
  kind: "phase" | "function" | "idle";
  name: string;
  members: StepEntry[];
  isFolded: boolean;
}

export type Entry = StepEntry | Heading;

export interface Filters {
  name: string;
  showsChanged: boolean;
  showsUnchanged: boolean;
  isGrouped: boolean;
  /** What the user folded or unfolded, by key. */
  folds: ReadonlyMap<string, boolean>;
  /** The ends of the selection, which no run of no-ops hides. */
  selected: (Step | undefined)[];
}

/** A list of more passes than this opens with its no-ops, and its functions, folded. */
const LONG = 200;
/** With more phases than this, it opens with only the selected one unfolded. */
const MANY_PHASES = 8;

export function groupKey(step: Step): string {
  return `function ${step.scope}`;
}

/** The passes that ran on a function, or all, with their counts in that function. */
export function countedSteps(
  steps: Step[],
  ignored: number,
  focus: string,
  isGrouped = false,
): StepEntry[] {
  const ranOnFocus = ({ scope, pairing, isPending }: Step) =>
    scope ? scope === focus : isPending || SIDES.some((side) => pairing[side].functions.has(focus));
  const groups = new Map<string, StepEntry[]>();
  const running: { step: Step; entry?: StepEntry }[] = [];
  for (const step of steps) {
    while (running.length && running[running.length - 1].step.depth >= step.depth) running.pop();
    let entry: StepEntry | undefined;
    if (!focus || ranOnFocus(step)) {
      const parent = running.findLast(
        (each) => each.entry && (!isGrouped || each.step.scope === step.scope),
      )?.entry;
      if (parent) parent.hasChildren = true;
      const counts = countPairing(step.pairing, ignored, step.scope ? "" : focus);
      const depth = parent ? parent.depth + 1 : 0;
      entry = { key: `step ${step.index}`, step, counts, depth, hasChildren: false };
      append(groups, isGrouped ? step.scope : "", entry);
    }
    running.push({ step, entry });
  }
  return [...groups.values()].flat();
}

/** A pass whose result is not known is never filed among those that did nothing. */
export function outcomeOf({ step, counts }: StepEntry): "failed" | "changed" | "unknown" | "idle" {
  if (step.status === "failed") return "failed";
  if (isChanged(counts) || isUndecided(step)) return "changed";
  return step.missing ? "unknown" : "idle";
}

/** A pass that runs others would count their lines twice. */
export function totalOf(entries: StepEntry[]): Counts {
  return summed(entries.filter((entry) => !entry.hasChildren).map(({ counts }) => counts));
}

/** The rows, and the passes that `j` and `k` visit. */
export function listEntries(trace: Trace, steps: StepEntry[], filters: Filters) {
  const { isGrouped, folds, selected } = filters;
  const isLong = steps.length > LONG && !filters.name.trim();
  const hasHeadings = isGrouped || steps.some(({ step }) => step.phase);
  const entries: Entry[] = [];
  const visited = new Set<Step>();
  const heading = (kind: Heading["kind"], key: string, name: string, starts: boolean): Heading => {
    return { key, kind, name, members: [], isFolded: folds.get(key) ?? starts };
  };
  const isWanted = wanting(trace, filters);
  const closed = isLong ? unselectedPhases(steps, selected) : new Set<Step>();
  let section: Heading | undefined;
  let idle: Heading | undefined;
  let foldedDepth = Number.POSITIVE_INFINITY;
  for (const entry of steps) {
    const { step } = entry;
    const name = isGrouped ? step.scope : step.phase;
    if (name !== section?.name) {
      // A phase's name may come round again.
      section = isGrouped
        ? heading("function", groupKey(step), name, isLong)
        : heading("phase", `phase ${step.index}`, name, closed.has(step));
      idle = undefined;
    }
    if (entry.depth > foldedDepth) continue;
    const isListed = isWanted(entry);
    const isFolded = isListed && entry.hasChildren && folds.get(entry.key);
    foldedDepth = isFolded ? entry.depth : Number.POSITIVE_INFINITY;
    if (!isListed) continue;
    if (section.members.push(entry) === 1 && hasHeadings) entries.push(section);
    const isQuiet = outcomeOf(entry) === "idle" && !step.warnings.length && !step.remarks.length;
    if (!(isLong && isQuiet && filters.showsChanged)) idle = undefined;
    else {
      idle ??= heading("idle", `idle ${step.index}`, "", true);
      if (idle.members.push(entry) === 1 && !section.isFolded) entries.push(idle);
    }
    if (!idle?.isFolded && !folds.get(section.key)) visited.add(step);
    if (!section.isFolded && (!idle?.isFolded || selected.includes(step))) entries.push(entry);
  }
  return { entries, visited };
}

/** The first pass of each, if there are many. */
function unselectedPhases(steps: StepEntry[], selected: (Step | undefined)[]): Set<Step> {
  const firsts = new Set<Step>();
  let first: Step | undefined;
  for (const { step } of steps) {
    if (step.phase !== first?.phase) firsts.add(step);
    if (firsts.has(step)) first = step;
    if (first && selected.includes(step)) firsts.delete(first);
  }
  return firsts.size >= MANY_PHASES ? firsts : new Set();
}

function wanting(trace: Trace, { name, showsChanged, showsUnchanged }: Filters) {
  const shows = {
    failed: true,
    changed: showsChanged,
    unknown: showsChanged,
    idle: showsUnchanged,
  };
  const known = new Map<string, string>();
  const spellings = ({ number, name, scope }: Step) =>
    `${number} ${name.toLowerCase()} ${entryOf(known, scope, () => spellingsOf(trace, scope))}`;
  return (entry: StepEntry) =>
    shows[outcomeOf(entry)] && (!name || passesFilter(spellings(entry.step), name));
}
