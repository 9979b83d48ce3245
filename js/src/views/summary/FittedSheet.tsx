/** A sheet that keeps its place, and whose columns take turns where they do not all fit. */

import { useMemo, useRef } from "preact/hooks";
import { useKept, useKeptScroll } from "../../app/kept";
import type { Viewer } from "../../app/viewer";
import { Sheet, type SheetData, textOf } from "../../ui/Sheet";
import { useSize } from "../../ui/size";

interface Props {
  viewer: Viewer;
  /** Tells it from the sheets of other tabs. */
  name: string;
  data: SheetData;
  current?: unknown;
}

const PIXELS = { character: 7, padding: 14, scrollbar: 18 };
const CHARACTERS = { most: 44, bar: 24 };

export function FittedSheet({ viewer, name, data, current }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const { width } = useSize(area);
  const pages = useMemo(() => pagesOf(data, width), [data, width]);
  const [asked, setPage] = useKept(viewer, `${name} columns`, 0, data.caption);
  const page = asked < pages.length ? asked : 0;
  const shown = useMemo(() => narrowed(data, pages[page]), [data, pages, page]);
  const scroller = {
    get current() {
      return area.current?.querySelector<HTMLElement>(".sheet") ?? null;
    },
  };
  const key = shown.columns.join();
  useKeptScroll(viewer, `${name} scroll`, scroller, `${data.caption} ${key}`, width > 0);
  const next = (page + 1) % pages.length;
  const others = pages[next].slice(1).map((at) => data.columns[at]);
  return (
    <div class="fitted-sheet" ref={area}>
      <Sheet key={`${data.caption} ${key}`} data={shown} current={current} />
      {pages.length > 1 && (
        <button type="button" class="clipped" onClick={() => setPage(next)}>
          Other columns: {others.join(", ")} ›
        </button>
      )}
    </div>
  );
}

/** Each page's columns. All begin with the first, which says what a row is. */
function pagesOf({ columns, rows, signed, barred }: SheetData, width: number): number[][] {
  const widths = columns.map((name, at) => {
    const longest = rows.reduce(
      (most, { cells }) => Math.max(most, textOf(cells[at], at === signed).length),
      at === barred ? CHARACTERS.bar : name.length + 1,
    );
    return Math.min(longest, CHARACTERS.most) * PIXELS.character + PIXELS.padding;
  });
  const room = (width || Number.POSITIVE_INFINITY) - PIXELS.scrollbar - widths[0];
  const pages = [[0]];
  let used = 0;
  for (let at = 1; at < columns.length; at++) {
    if (used && used + widths[at] > room) {
      pages.push([0]);
      used = 0;
    }
    pages[pages.length - 1].push(at);
    used += widths[at];
  }
  return pages;
}

function narrowed(data: SheetData, kept: number[]): SheetData {
  if (kept.length === data.columns.length) return data;
  const place = (column = -1) => (kept.includes(column) ? kept.indexOf(column) : undefined);
  return {
    caption: data.caption,
    columns: kept.map((at) => data.columns[at]),
    rows: data.rows.map((row) => ({ ...row, cells: kept.map((at) => row.cells[at]) })),
    signed: place(data.signed),
    barred: place(data.barred),
  };
}
