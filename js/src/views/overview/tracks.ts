/** What the overview plots along the pipeline. */

import { countPairing, sizeOf } from "../../analysis/counts";
import { entryOf, memoized } from "../../analysis/memo";
import { tally, tallyInRun } from "../../analysis/totals";
import { replaced } from "../../payload/language";
import type { Unit } from "../../payload/module";
import { SIDES } from "../../payload/pairing";
import { Kind } from "../../payload/table";
import type { Step, Trace } from "../../payload/trace";
import { runsOf } from "../../ui/names";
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
  /** Areas are stacked; points and bars stand alone. */
  shape: "areas" | "points" | "bars";
  series: Series[];
  format(value: number): string;
  /** For a track of a few levels, which needs neither the full height nor a zero. */
  isStrip?: boolean;
  /** By step index: more that its axis must hold, so that it has the scale of another track. */
  alsoHolds?: number[];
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

/** Of the whole trace, by step index. `units` are those whose dialects get colours of their own. */
export function programTracks(trace: Trace, units: Unit[], ignored: number): Track[] {
  const { steps } = trace;
  const runs = runsOf(trace);
  const overall = new Map<string, { count: number }>();
  for (const unit of units) {
    for (const [name, count] of dialectCounts(unit))
      entryOf(overall, name, () => ({ count: 0 })).count += count;
  }
  const ranked = [...overall].sort((a, b) => b[1].count - a[1].count).map(([name]) => name);
  const groups = ranked.slice(0, MAX_DIALECTS).map((name): [string, string[]] => [name, [name]]);
  if (ranked.length > MAX_DIALECTS) groups.push(["other", ranked.slice(MAX_DIALECTS)]);
  type Totals = (measure: (unit: Unit) => number) => number[];
  const subjects: [name: string, Totals][] = runs
    ? SIDES.map((side, at) => [
        runs.sides[at],
        (measure) => tallyInRun(trace, side, measure).map(({ total }) => total),
      ])
    : [["", (measure) => tally(trace, measure).map(({ total }) => total)]];
  const dialects = subjects.map(([run, totals], position): Track => {
    const series = groups.map(([name, members], at) => ({
      name,
      colour: `var(--series-${at})`,
      values: totals((unit) =>
        members.reduce((sum, each) => sum + (dialectCounts(unit).get(each) ?? 0), 0),
      ),
    }));
    const dump = runs?.names ? ` (${runs.names[position]})` : "";
    const title = run ? `${run}${dump}: operations by dialect` : "Operations by dialect";
    return { title, shape: "areas", series, format: formatNumber };
  });
  if (runs) {
    const stacked = ({ series }: Track, at: number) =>
      series.reduce((sum, { values }) => sum + (values[at] ?? 0), 0);
    const highest = steps.map((_, at) => Math.max(...dialects.map((each) => stacked(each, at))));
    for (const track of dialects) track.alsoHolds = highest;
  }
  const lines = subjects.map(([run, totals], at) => ({
    name: run ? `${run}, lines` : "lines",
    colour: `var(--series-${at})`,
    values: totals((unit) => unit.length),
  }));
  const changed = {
    name: "lines",
    colour: "var(--series-4)",
    values: steps.map(({ pairing }) => sizeOf(countPairing(pairing, ignored))),
  };
  const seconds = {
    name: "time",
    colour: "var(--series-1)",
    values: steps.map((step) => step.seconds),
  };
  const sizes: Track[] = [
    ...dialects,
    { title: "Size", shape: runs ? "points" : "areas", series: lines, format: formatNumber },
  ];
  const title = runs ? "Difference between run A and run B" : "Changed by each pass";
  const changes: Track = { title, shape: "bars", series: [changed], format: formatNumber };
  const tracks: Track[] = [
    // Of two runs, the first question is where their difference grows.
    ...(runs ? [changes, ...sizes] : [...sizes, changes]),
    { title: "Time in each pass", shape: "points", series: [seconds], format: formatSeconds },
  ];
  return tracks.filter(({ series }) =>
    series.some(({ values }) => values.some((value) => value !== null)),
  );
}

/** With the values of some steps only. */
export function narrowed(track: Track, steps: Step[]): Track {
  const series = track.series.map(({ values, spread, ...rest }) => ({
    ...rest,
    values: steps.map(({ index }) => values[index]),
    spread: spread && steps.map(({ index }) => spread[index]),
  }));
  return { ...track, series, alsoHolds: steps.map(({ index }) => track.alsoHolds?.[index] ?? 0) };
}
