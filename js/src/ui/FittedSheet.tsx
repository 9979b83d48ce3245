/** A sheet whose columns are stacked or take turns where they do not all fit. */

import { useMemo, useRef } from "preact/hooks";
import { useViewer } from "../app/context";
import { useKept } from "../app/kept";
import { Button } from "./controls";
import { ROW_HEIGHT, Sheet, type SheetData, textOf } from "./Sheet";
import { useSize } from "./size";

interface Props {
  /** Tells it from the sheets of other tabs. */
  name: string;
  data: SheetData;
  current?: unknown;
}

const PIXELS = { character: 7, padding: 14, scrollbar: 18, pager: 44 };
const CHARACTERS = { most: 44, bar: 24 };

export function FittedSheet({ name, data, current }: Props) {
  const viewer = useViewer();
  const area = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(area);
  const pages = useMemo(() => {
    const fitting = pagesOf(data, width);
    return fitting.length > 1 ? pagesOf(data, width - PIXELS.pager) : fitting;
  }, [data, width]);
  const [asked, setPage] = useKept(viewer, `${name} columns`, 0, data.caption);
  const page = asked < pages.length ? asked : 0;
  const parts = useMemo(() => pages.map((each) => narrowed(data, each)), [data, pages]);
  const isStacked =
    pages.length > 1 && (data.rows.length + 2) * ROW_HEIGHT * pages.length <= height;
  const keyOf = ({ caption, columns }: SheetData) => `${caption} ${columns}`;
  const next = (page + 1) % pages.length;
  const turn = `${page + 1}/${pages.length} ›`;
  const others = pages[next]
    .filter((at) => at > 0)
    .map((at) => data.columns[at])
    .join(", ");
  return (
    <div class="fitted-sheet" ref={area} data-stacked={isStacked}>
      {(isStacked ? parts : [parts[page]]).map((part) => (
        <Sheet key={keyOf(part)} data={part} current={current} />
      ))}
      {pages.length > 1 && !isStacked && (
        <Button label={`${turn} More columns: ${others}`} onClick={() => setPage(next)}>
          {turn}
        </Button>
      )}
    </div>
  );
}

/** Each page's columns. They begin with the first, which says what a row is. */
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
  // A column that fits only by itself goes without.
  return pages.map((page, at) => (at && widths[page[1]] > room ? page.slice(1) : page));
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
