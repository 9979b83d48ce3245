import { expect, test } from "vitest";
import { Extremes } from "../src/views/timeline/extremes";
import { countBefore, lanesOf } from "../src/views/timeline/lanes";
import { counterFigures, tallies } from "../src/views/timeline/sheets";
import type { StoredTrack } from "../src/views/timeline/stored";
import { Track } from "../src/views/timeline/tracks";
import { argumentLines, describe, rounded } from "../src/views/timeline/words";

function seeded(count: number, limit: number): number[] {
  let state = count;
  return Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  });
}

test.each([3, 40, 900])("spans up to %i long are all placed, and none hides another", (longest) => {
  const starts = Float64Array.from(seeded(2000, 1500)).sort();
  const lengths = seeded(2001, longest);
  const ends = starts.map((start, at) => start + lengths[at]);
  const lanes = lanesOf(starts, ends);
  const placed = lanes.flatMap((lane) => lane.indices).sort((a, b) => a - b);
  expect(placed).toEqual([...starts.keys()]);
  for (const { indices } of lanes) {
    expect(indices.slice(1).every((index, at) => starts[index] >= ends[indices[at]])).toBe(true);
  }
});

test("counting earlier times from any place", () => {
  const times = Float64Array.from(seeded(70, 40)).sort();
  for (let time = 0; time <= 41; time++) {
    const earlier = times.filter((each) => each < time).length;
    for (const least of [0, 1, 33, 70]) {
      expect(countBefore(times, time, least)).toBe(Math.max(earlier, least));
    }
  }
});

test("a nested span lies under its parent", () => {
  const lanes = lanesOf(Float64Array.of(0, 0, 1, 5, 10), Float64Array.of(10, 5, 2, 9, 11));
  expect(lanes.map((lane) => lane.indices)).toEqual([[0, 4], [1, 3], [2]]);
});

test.each([1, 2, 7, 37])("the extremes of every stretch of %i values", (count) => {
  const values = seeded(count, 100).map((each) => each - 50);
  const extremes = new Extremes(values);
  for (let start = 0; start < count; start++) {
    for (let stop = start + 1; stop <= count; stop++) {
      const part = values.slice(start, stop);
      expect(extremes.between(start, stop)).toEqual([Math.min(...part), Math.max(...part)]);
    }
  }
});

function counter(values: number[], digits?: string[]): Track {
  const empty = { series: "", lengths: [], unclosed: [], labels: [] };
  const gaps = values.map(() => 10);
  const stored: StoredTrack = { ...empty, name: "c", kind: "counter", gaps, values, digits };
  return new Track(stored, { name: "p", offset: 0, is_timed: true, tracks: [stored] }, []);
}

function figures(track: Track, range: [number, number] = [0, 99]) {
  return [...tallies(track, range).values()].flatMap((each) => counterFigures(track, range, each));
}

test("a counter's small values keep their digits", () => {
  expect(figures(counter([0.0003, 0.0001, 0.0003]))).toEqual([0.0001, 0.000233, 0.0003]);
  expect(figures(counter([-2e-9, -4e-9]))).toEqual([-4e-9, -3e-9, -2e-9]);
  expect(figures(counter([1.23456, 1.23456]))).toEqual([1.23456, 1.23456, 1.23456]);
  expect(figures(counter([1, 2, 4]))).toEqual([1, 2.333, 4]);
  expect([0, 0.004, 12.34].map((each) => rounded(each, 1, 1))).toEqual([0, 0.004, 12.3]);
});

test("a counter's 64-bit values keep theirs", () => {
  const digits = ["5", "9007199254740993", "9007199254740997", "7"];
  const track = counter(digits.map(Number), digits);
  expect(figures(track, [20, 30])).toEqual([3, 5, 7].map((n) => `9,007,199,254,740,99${n}`));
  expect(figures(track, [0, 10])).toEqual([5, 5, 5]);
  expect(describe({ track, index: 1 }, "µs")[1]).toBe("9,007,199,254,740,993");
});

test("arguments are shown as they were written", () => {
  const json = String.raw`{"id": 18446744073709551615, "a\"": "x, \"y\": {\\", "pc": 255,
    "in": {"ids": [9007199254740993, 3e-07], "\u00e9": null}, "no": []}`;
  expect(argumentLines(json)).toEqual([
    "id: 18446744073709551615",
    'a": x, "y": {\\',
    "pc: 0xff",
    'in: {"ids":[9007199254740993,3e-07],"é":null}',
    "no: []",
  ]);
  expect(["", "{}"].flatMap(argumentLines)).toEqual([]);
});
