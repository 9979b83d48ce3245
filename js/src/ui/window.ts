/** Long lists keep only the rows near the screen in the DOM. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { intervalOf } from "../payload/sorted";

const MARGIN = 160;

/** The indices of the rows to draw, given each row's top and last the total height. */
export function rowsInView(tops: number[], scrollTop: number, height: number): number[] {
  const top = Math.min(scrollTop, tops[tops.length - 1] - height);
  const first = Math.max(intervalOf(tops, top - MARGIN), 0);
  const stop = Math.min(intervalOf(tops, Math.max(top, 0) + height + MARGIN) + 1, tops.length - 1);
  return Array.from({ length: Math.max(stop - first, 0) }, (_, at) => first + at);
}

/** The nearest scroll position from which a stretch can be seen. */
export function scrollToShow(top: number, bottom: number, scrollTop: number, height: number) {
  return Math.max(Math.min(Math.max(scrollTop, bottom - height), top), 0);
}

/** For a short list, which scrolls to its current row, and a margin, whenever a cause changes. */
export function useCurrentInView(causes: unknown[], margin = 0) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const scroller = list.current;
    const row = scroller?.querySelector<HTMLElement>("[aria-current=true], [aria-pressed=true]");
    if (!scroller || !row) return;
    const [top, bottom] = [row.offsetTop - margin, row.offsetTop + row.offsetHeight + margin];
    scroller.scrollTop = scrollToShow(top, bottom, scroller.scrollTop, scroller.clientHeight);
  }, causes);
  return list;
}
