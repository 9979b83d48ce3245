/** What the overview plots along the pipeline. */

import { entryOf, memoized } from "../../analysis/memo";
import { tally } from "../../analysis/totals";
import { replaced } from "../../payload/language";
import type { Unit } from "../../payload/module";
import { Kind } from "../../payload/table";
import type { Step } from "../../payload/trace";
import { formatNumber, formatSeconds } from "../../ui/text";

export interface Series {
  name: string;
  /** By step index; null where there is nothing to plot. */
  values: (number | null)[];
  /** A CSS colour. */
  colour: string;
  /** The ends of an error bar at each step. */
  spread?: ([low: number, high: number] | null)[];
}

export interface Track {
  title: string;
  /** Areas are stacked; points stand alone. */
  shape: "areas" | "points";
  series: Series[];
  format(value: number): string;
  /** For a track of a few levels, which needs neither the full height nor a zero. */
  isStrip?: boolean;
}

const MAX_DIALECTS = 7;

/** `tile` of `tile.load`. Where opcodes have no dialect, each stands for itself. */
const dialectCounts = memoized((unit: Unit) => {
  const counts = new Map<string, number>();
  for (const { kind, opcode } of unit.table.templates) {
    const [dialect] = replaced(opcode, unit.language.rules.dialects).split(".");
    if (kind === Kind.operation) counts.set(dialect, (counts.get(dialect) ?? 0) + 1);
  }
  return counts;
});

export function programTracks(steps: Step[], units: Unit[]): Track[] {
  const totals = (measure: (unit: Unit) => number) =>
    tally(steps, measure).map(({ total }) => total);
  const overall = new Map<string, { count: number }>();
  for (const unit of units) {
    for (const [name, count] of dialectCounts(unit))
      entryOf(overall, name, () => ({ count: 0 })).count += count;
  }
  const ranked = [...overall].sort((a, b) => b[1].count - a[1].count).map(([name]) => name);
  const groups = ranked.slice(0, MAX_DIALECTS).map((name): [string, string[]] => [name, [name]]);
  if (ranked.length > MAX_DIALECTS) groups.push(["other", ranked.slice(MAX_DIALECTS)]);
  const dialects = groups.map(([name, members], at) => ({
    name,
    colour: `var(--series-${at})`,
    values: totals((unit) =>
      members.reduce((sum, each) => sum + (dialectCounts(unit).get(each) ?? 0), 0),
    ),
  }));
  const lines = {
    name: "lines",
    colour: "var(--series-0)",
    values: totals((unit) => unit.length),
  };
  const seconds = {
    name: "time",
    colour: "var(--series-1)",
    values: steps.map((step) => step.seconds),
  };
  const tracks: Track[] = [
    { title: "Operations by dialect", shape: "areas", series: dialects, format: formatNumber },
    { title: "Size", shape: "areas", series: [lines], format: formatNumber },
    { title: "Time in each pass", shape: "points", series: [seconds], format: formatSeconds },
  ];
  return tracks.filter(({ series }) =>
    series.some(({ values }) => values.some((value) => value !== null)),
  );
}
