/** Folding away the rows that are far from any change. */

import type { Side } from "../../payload/format";
import { SIDES } from "../../payload/pairing";
import type { Layout } from "./layout";

export type Span = [start: number, stop: number];

export type LineRow = ReturnType<Layout["at"]> & {
  /** In a unified diff, the side that this row shows. */
  only?: Side;
};

export interface FoldRow {
  position: number;
  stop: number;
}

export type Row = LineRow | FoldRow;

export function isFold(row: Row): row is FoldRow {
  return "stop" in row;
}

/** The stretches of rows with a change that is not ignored. */
export function changeSpans(layout: Layout, ignored: number): Span[] {
  const { pieces, starts } = layout;
  return merged(
    pieces.flatMap(({ run }, at): Span[] =>
      run.changes & ~ignored ? [[starts[at], starts[at + 1]]] : [],
    ),
  );
}

export function widened(spans: Span[], context: number): Span[] {
  return spans.map(([start, stop]) => [start - context, stop + context]);
}

export function foldedRows(layout: Layout, shown: Span[]): Row[] {
  const rows: Row[] = [];
  let position = 0;
  const addLines = (stop: number) => {
    for (; position < Math.min(stop, layout.length); position++) rows.push(layout.at(position));
  };
  for (const [start, stop] of [...merged(shown), [layout.length, layout.length]]) {
    // A fold of one line would be as tall as the line.
    if (start > position + 1) {
      rows.push({ position, stop: start });
      position = start;
    }
    addLines(stop);
  }
  return rows;
}

/** One column: a changed line above what it became, and others once, unless `wanted` before. */
export function unifiedRows(rows: Row[], ignored: number, wanted: Set<number>): Row[] {
  return rows.flatMap((row): Row[] => {
    if (isFold(row)) return [row];
    const sides = SIDES.filter((side) => row[side] >= 0);
    const isTwice = row.run.changes & ~ignored || wanted.has(row.before);
    return (isTwice ? sides : sides.slice(-1)).map((only) => ({ ...row, only }));
  });
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, stop] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], stop);
    else result.push([start, stop]);
  }
  return result;
}
