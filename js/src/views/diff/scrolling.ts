/** One scroll position for all panes, which stays with its row when rows come, go or rewrap. */

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { keptObject } from "../../app/kept";
import type { Viewer } from "../../app/viewer";
import { countWhile, intervalOf } from "../../payload/sorted";
import type { Row } from "./rows";

/** The first row that holds a position, which may be a fold. */
export function rowIndexOf(rows: Row[], position: number): number {
  const above = countWhile(rows.length, (at) => rows[at].position < position);
  return rows[above]?.position === position ? above : Math.max(above - 1, 0);
}

/** A new `subject` starts at the top. Nothing moves until the pane `isMeasured`. */
export function useScrolling(
  viewer: Viewer,
  first: RefObject<HTMLElement | null>,
  rows: Row[],
  tops: number[],
  subject: object,
  isMeasured: boolean,
) {
  const panes = [first, useRef<HTMLElement>(null)];
  const [scroll, setScroll] = useState({ subject, top: 0, left: 0 });
  const anchor = keptObject(viewer, "diff anchor", { position: 0, offset: 0 }, subject);
  const sideways = keptObject(viewer, "diff sideways", { left: 0 });

  const follow = (leader: HTMLElement) => {
    const [top, left] = [leader.scrollTop, leader.scrollLeft];
    for (const { current: pane } of panes) {
      const isAstray =
        pane && Math.abs(pane.scrollTop - top) + Math.abs(pane.scrollLeft - left) >= 1;
      if (isAstray) pane.scrollTo(left, top);
    }
    const at = Math.min(intervalOf(tops, top), rows.length - 1);
    if (at >= 0) {
      anchor.position = rows[at].position;
      anchor.offset = top - tops[rowIndexOf(rows, anchor.position)];
    }
    sideways.left = left;
    setScroll((old) =>
      old.subject === subject && old.top === top && old.left === left
        ? old
        : { subject, top, left },
    );
  };
  const scrollTo = (top: number, left = sideways.left) => {
    const pane = panes[0].current;
    if (!pane) return;
    pane.scrollTo(left, top);
    follow(pane);
  };
  useLayoutEffect(() => {
    if (!isMeasured) return;
    const at = rowIndexOf(rows, anchor.position);
    // A unified diff may draw one position as two rows.
    const next = rows[at + 1]?.position === anchor.position ? at + 2 : at + 1;
    scrollTo(tops[at] + Math.min(anchor.offset, (tops[next] ?? 0) - tops[at]));
  }, [rows, tops, isMeasured, panes[1].current]);

  const top = scroll.subject === subject ? scroll.top : 0;
  return { panes, scrollTop: top, scrollLeft: scroll.left, follow, scrollTo };
}
