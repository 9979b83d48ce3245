/** Moving about a diff: from change to change, line to line, and to wherever the selection is. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { useKept, useKeptEffect } from "../../app/kept";
import type { Viewer } from "../../app/viewer";
import { scrollToShow } from "../../ui/window";
import { finderOf, type Match } from "./finder";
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
  /** The rows that come from the selected line of source. */
  marked: Span[];
  scrollTop: number;
  height: number;
  scrollTo(top: number, left?: number): void;
  /** How far into its row a match is, and how far sideways to scroll for it. */
  offsetOf(match: Match): { down: number; left: number };
  unfold(span: Span): void;
}

const LEAD = 3 * LINE_HEIGHT;
const REVEALED_CONTEXT = 3;

interface Target {
  position: number;
  isCursor: boolean;
  /** In a long line, the match itself must come into view. */
  match?: Match;
}

export function useNavigation(around: Surroundings) {
  const { viewer, layout, rows, tops, changes, scrollTop, height } = around;
  const [target, setTarget] = useKept<Target | undefined>(viewer, "diff target", undefined, layout);
  const position = target?.position ?? -1;
  const isInView = (at: number) =>
    tops[at + 1] > scrollTop && tops[at] + LINE_HEIGHT <= scrollTop + height;

  const reveal = (wanted: number, isCursor = true, match?: Match) => {
    if (wanted < 0 || !rows.length) return;
    if (isFold(rows[rowIndexOf(rows, wanted)])) {
      around.unfold([wanted - REVEALED_CONTEXT, wanted + REVEALED_CONTEXT + 1]);
    }
    setTarget({ position: wanted, isCursor, match });
  };
  const scrollToTarget = () => {
    if (!target) return;
    const { match, isCursor } = target;
    let at = rowIndexOf(rows, position);
    if (match?.side === "after" && rows[at + 1]?.position === position) at++;
    const { down, left } = match ? around.offsetOf(match) : { down: 0, left: undefined };
    const top = tops[at] + down;
    const isLow = isCursor && top > scrollTop + height / 2;
    const isAway = isLow || !isInView(at) || (match && top < scrollTop);
    around.scrollTo(isAway ? top - LEAD : scrollTop, left);
  };
  useKeptEffect(viewer, "diff scrolled", scrollToTarget, [target], height > 0 && !!target);

  const selected = viewer.selected.value;
  const selectedLine = selected && viewer.pairing.value?.[selected.side].lineOf(selected);
  const selectedAt = selected ? layout.positionOf(selected.side, selectedLine ?? -1) : -1;
  useKeptEffect(viewer, "diff selected", () => reveal(selectedAt, false), [layout, selectedAt]);

  // History opens below, and may cover the very line that was clicked.
  const lastHeight = useRef(height);
  useLayoutEffect(() => {
    const at = selectedAt < 0 ? -1 : rowIndexOf(rows, selectedAt);
    const [top, bottom] = [tops[at], tops[at] + LINE_HEIGHT];
    const isCovered = top < scrollTop + lastHeight.current && bottom > scrollTop + height;
    if (isCovered && height) around.scrollTo(scrollToShow(top, tops[at + 1], scrollTop, height));
    lastHeight.current = height;
  }, [height]);

  const showMarked = () => {
    const { marked } = around;
    const isAmong = marked.some(([at]) => at === selectedAt);
    if (marked.length) reveal(isAmong ? selectedAt : marked[0][0], false);
  };
  // In another pass, a statement that is being followed outranks the line.
  const source = viewer.state.source.value;
  useKeptEffect(viewer, "diff source", showMarked, [source, selected ? undefined : layout]);

  // A pass opens at a match, unless a statement is being followed. A request outranks that.
  const finder = finderOf(viewer);
  const request = finder.index.value < 0 ? undefined : finder.request.value;
  const land = () => {
    if (!selected && !(request && finder.isShown(request.match))) finder.land({ mayLeave: false });
  };
  useKeptEffect(viewer, "diff landed", land, [layout, finder.matches.value]);
  const showMatch = () => {
    const match = request?.match;
    if (match) reveal(layout.positionOf(match.side, match.line), true, match);
  };
  useKeptEffect(viewer, "diff match", showMatch, [layout, request]);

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
