/** The tables under the tracks. */

import { entryOf } from "../../analysis/memo";
import type { Range } from "../../ui/ranges";
import type { Cell, Row, SheetData } from "../../ui/Sheet";
import { countBefore } from "./lanes";
import type { Scene } from "./scene";
import type { Track } from "./tracks";
import { formatValue, inUnits, rounded } from "./words";

/** Of the events with one name on one track. */
export interface Tally {
  count: number;
  /** Within the range, and counting an overlap once. */
  busy: number;
  reached: number;
  /** Of whole lengths, or of a counter's values. */
  sum: number;
  least: number;
  most: number;
}

export function tallies(track: Track, [low, high]: Range): Map<string, Tally> {
  const found = new Map<string, Tally>();
  const { starts, ends, stored } = track;
  const create = () => ({
    count: 0,
    busy: 0,
    reached: low,
    sum: 0,
    least: Infinity,
    most: -Infinity,
  });
  for (let at = 0, stop = countBefore(starts, high + 1); at < stop; at++) {
    const length = ends[at] - starts[at];
    if (length ? ends[at] <= low || starts[at] >= high : starts[at] < low) continue;
    const tally = entryOf(found, track.label(at)[0], create);
    const [end, amount] = [
      Math.min(ends[at], high),
      stored.values.length ? stored.values[at] : length,
    ];
    tally.count++;
    tally.busy += Math.max(end - Math.max(starts[at], tally.reached), 0);
    tally.reached = Math.max(tally.reached, end);
    tally.sum += amount;
    tally.least = Math.min(tally.least, amount);
    tally.most = Math.max(tally.most, amount);
  }
  return found;
}

function percent(share: number | null): Cell {
  return share === null ? "" : rounded(share * 100, 1, 1);
}

/** The least, the mean and the greatest of a counter's samples in a range. */
export function counterFigures(track: Track, [low, high]: Range, tally: Tally): Cell[] {
  const { least, sum, count, most } = tally;
  const [first, stop] = [countBefore(track.starts, low), countBefore(track.starts, high + 1)];
  const digits = track.stored.digits?.slice(first, stop);
  if (digits?.every(Boolean) && Math.max(-least, most) > Number.MAX_SAFE_INTEGER) {
    const values = digits.map(BigInt).sort((one, other) => Number(one - other));
    const mean = values.reduce((one, other) => one + other) / BigInt(count);
    return [values[0], mean, values[count - 1]].map(formatValue);
  }
  return [least, Math.min(Math.max(rounded(sum / count, 3, 3), least), most), most];
}

export function rangeSheet(scene: Scene, tracks: Track[], range: Range): SheetData {
  const { unit } = scene.design;
  const rowOf = (track: Track, [name, tally]: [string, Tally]): Row => {
    const { count, busy, sum, least, most } = tally;
    const amounts = [least, sum / count, most];
    const figures = {
      spans: [
        inUnits(busy, unit),
        percent(busy / (range[1] - range[0])),
        ...amounts.map((each) => inUnits(each, unit)),
      ],
      counter: ["", "", ...counterFigures(track, range, tally)],
      instants: ["", "", "", "", ""],
    };
    const place = track.group.name + (name === track.name ? "" : ` › ${track.name}`);
    return { cells: [name, count, ...figures[track.stored.kind], place] };
  };
  const rows = tracks
    .filter((track) => track.group.is_timed)
    .flatMap((track) => [...tallies(track, range)].map((entry) => rowOf(track, entry)));
  const columns = ["event", "count", unit, "% of range", "min", "mean", "max", "where"];
  return { caption: "Events in the range", columns, rows };
}

export function summarySheet({ groups }: Scene): SheetData {
  const rows = groups.flatMap(({ stored: { name, summary } }): Row[] => {
    if (!summary) return [];
    const { lengths, stall_share: stalled, vector_share: vector } = summary;
    if (!lengths.length && stalled === null && vector === null) return [];
    const folded = (join: (one: number, other: number) => number) =>
      lengths.reduce((one, other) => join(one, other));
    const mean = () => inUnits(folded((one, other) => one + other) / lengths.length, "cycles");
    const cycles = lengths.length
      ? [lengths[0], folded(Math.min), mean(), folded(Math.max)]
      : ["", "", "", ""];
    return [{ cells: [name, lengths.length, ...cycles, percent(stalled), percent(vector)] }];
  });
  const columns = ["tile", "invocations", "first", "min", "mean", "max", "% stalled", "% vector"];
  return { caption: "Cycles per invocation", columns, rows };
}
