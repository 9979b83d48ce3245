/** Moving about a diff: from change to change, line to line, and to wherever the selection is. */

import { useLayoutEffect, useState } from "preact/hooks";
import type { Viewer } from "../../app/viewer";
import type { Layout } from "./layout";
import { isFold, type Row, type Span } from "./rows";
import { LINE_HEIGHT } from "./scene";
import { rowIndexOf } from "./scrolling";

interface Surroundings {
  viewer: Viewer;
  layout: Layout;
  rows: Row[];
  tops: number[];
  changes: Span[];
  matches: Span[];
  scrollTop: number;
  height: number;
  scrollTo(top: number): void;
  unfold(span: Span): void;
}

const LEAD = 3 * LINE_HEIGHT;
const REVEALED_CONTEXT = 3;

export function useNavigation(around: Surroundings) {
  const { viewer, layout, rows, tops, changes, scrollTop, height } = around;
  const [target, setTarget] = useState<{ layout: Layout; position: number; isCursor: boolean }>();
  const position = target?.layout === layout ? target.position : -1;
  const isInView = (at: number) =>
    tops[at + 1] > scrollTop && tops[at] + LINE_HEIGHT <= scrollTop + height;

  const reveal = (wanted: number, isCursor = true) => {
    if (wanted < 0 || !rows.length) return;
    if (isFold(rows[rowIndexOf(rows, wanted)])) {
      around.unfold([wanted - REVEALED_CONTEXT, wanted + REVEALED_CONTEXT + 1]);
    }
    setTarget({ layout, position: wanted, isCursor });
  };
  useLayoutEffect(() => {
    if (position < 0 || !height) return;
    const at = rowIndexOf(rows, position);
    const isLow = target?.isCursor && tops[at] > scrollTop + height / 2;
    if (isLow || !isInView(at)) around.scrollTo(tops[at] - LEAD);
  }, [target, height > 0]);

  // A search leads to where the pass touched a match, or else to the first.
  useLayoutEffect(() => {
    const positions = around.matches.map(([start]) => start).sort((a, b) => a - b);
    const isTouched = (at: number) => layout.at(at).run.changes & ~viewer.ignored.peek();
    if (!viewer.selected.peek()) reveal(positions.find(isTouched) ?? positions[0] ?? -1);
  }, [around.matches]);

  const selected = viewer.selected.value;
  const selectedLine = selected && viewer.pairing.value?.[selected.side].lineOf(selected);
  const selectedAt = selected ? layout.positionOf(selected.side, selectedLine ?? -1) : -1;
  useLayoutEffect(() => reveal(selectedAt, false), [layout, selectedAt]);

  /** The cursor if it can be seen, else just above the first row that can. */
  const origin = () => {
    if (position >= 0 && isInView(rowIndexOf(rows, position))) return position;
    return (rows[tops.findIndex((top) => top >= scrollTop)]?.position ?? 0) - 0.5;
  };
  const jump = (direction: number) => {
    const from = origin();
    const next =
      direction > 0
        ? changes.find(([start]) => start > from)
        : changes.findLast(([start]) => start < from);
    if (next) reveal(next[0]);
  };
  const moveSelection = (direction: number) => {
    const from = selectedAt < 0 ? Math.ceil(origin()) - direction : selectedAt;
    for (let at = from + direction; at >= 0 && at < layout.length; at += direction) {
      const row = layout.at(at);
      const side =
        row[selected?.side ?? "after"] >= 0
          ? (selected?.side ?? "after")
          : row.after >= 0
            ? "after"
            : "before";
      const place = viewer.pairing.peek()?.[side].statementAt(row[side]);
      // The further lines of a wrapped statement are that statement still.
      const isSame =
        side === selected?.side &&
        place?.unit === selected.unit &&
        place.offset === selected.offset;
      if (place && !isSame) return viewer.select(side, place);
    }
  };
  const cursor = target?.isCursor ? position : -1;
  return { cursor, reveal, jump, moveSelection };
}
