import { countWhile } from "../payload/sorted";
import { append } from "./memo";

/** The positions of the rising subsequence of greatest weight. Targets are distinct. */
export function heaviestChain(targets: number[], weights?: number[]): number[] {
  // Most passes reorder nothing.
  if (targets.every((end, at) => !at || targets[at - 1] < end)) return targets.map((_, at) => at);
  // The chains worth extending: each ends later and weighs more than the one before it.
  const best = [{ end: -1, total: 0, last: -1 }];
  const previous = targets.map((end, last) => {
    const place = countWhile(best.length, (at) => best[at].end < end);
    const total = best[place - 1].total + (weights?.[last] ?? 1);
    const beaten = countWhile(best.length, (at) => best[at].total <= total) - place;
    best.splice(place, beaten, { end, total, last });
    return best[place - 1].last;
  });
  const chain: number[] = [];
  for (let at = best[best.length - 1].last; at >= 0; at = previous[at]) chain.push(at);
  return chain.reverse();
}

const MAX_ROUNDS = 8;

/** Positions that hold equal items, both rising, as `common_order` in sequences.py finds them. */
export function commonOrder<Item>(left: Item[], right: Item[]): [number, number][] {
  const pairs: [number, number][] = [];
  const fill = (old: number, oldStop: number, next: number, nextStop: number, round: number) => {
    const isOpen = () => old < oldStop && next < nextStop;
    while (isOpen() && left[old] === right[next]) pairs.push([old++, next++]);
    while (isOpen() && left[oldStop - 1] === right[nextStop - 1])
      pairs.push([--oldStop, --nextStop]);
    if (!isOpen() || round === MAX_ROUNDS) return;
    const places = new Map<Item, number[]>();
    for (let at = nextStop - 1; at >= next; at--) append(places, right[at], at);
    const turns: [number, number][] = [];
    for (let at = old; at < oldStop; at++) {
      const place = places.get(left[at])?.pop();
      if (place !== undefined) turns.push([at, place]);
    }
    for (const at of heaviestChain(turns.map(([, place]) => place))) {
      pairs.push(turns[at]);
      fill(old, turns[at][0], next, turns[at][1], round + 1);
      [old, next] = [turns[at][0] + 1, turns[at][1] + 1];
    }
    if (turns.length) fill(old, oldStop, next, nextStop, round + 1);
  };
  fill(0, left.length, 0, right.length, 0);
  return pairs.sort((a, b) => a[0] - b[0]);
}

const MAX_CELLS = 1 << 22;

/** The positions of a longest common subsequence. If that costs too much, only its two ends. */
export function align<Item>(left: Item[], right: Item[]): [number, number][] {
  const shorter = Math.min(left.length, right.length);
  let head = 0;
  while (head < shorter && left[head] === right[head]) head++;
  let tail = 0;
  while (head + tail < shorter && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  const rows = left.length - head - tail;
  const columns = right.length - head - tail;
  const pairs = Array.from({ length: head }, (_, at): [number, number] => [at, at]);
  if (rows * columns <= MAX_CELLS) {
    const width = columns + 1;
    const lengths = new Uint16Array((rows + 1) * width);
    for (let row = rows - 1; row >= 0; row--) {
      for (let column = columns - 1; column >= 0; column--) {
        const cell = row * width + column;
        lengths[cell] =
          left[head + row] === right[head + column]
            ? lengths[cell + width + 1] + 1
            : Math.max(lengths[cell + width], lengths[cell + 1]);
      }
    }
    for (let row = 0, column = 0; row < rows && column < columns; ) {
      const cell = row * width + column;
      if (left[head + row] === right[head + column]) pairs.push([head + row++, head + column++]);
      else if (lengths[cell + width] >= lengths[cell + 1]) row++;
      else column++;
    }
  }
  for (let at = tail; at > 0; at--) pairs.push([left.length - at, right.length - at]);
  return pairs;
}
