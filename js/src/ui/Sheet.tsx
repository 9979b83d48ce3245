/** A sortable table, of which only the rows near the screen are in the DOM. */

import { useMemo, useRef, useState } from "preact/hooks";
import { useViewer } from "../app/context";
import { useKept, useKeptEffect, useKeptScroll } from "../app/kept";
import { offsets } from "../payload/sorted";
import { useSize } from "./size";
import { formatNumber } from "./text";
import { rowsInView, scrollToShow } from "./window";

export type Cell = string | number;

export interface Row {
  cells: Cell[];
  /** What the row stands for; it is marked while that is the `current` one. */
  subject?: unknown;
  choose?(): void;
}

export interface SheetData {
  caption: string;
  columns: string[];
  rows: Row[];
  /** A column of changes, which get a sign, and one of amounts, which get a bar. */
  signed?: number;
  barred?: number;
}

export const ROW_HEIGHT = 22;
const MAX_CHARACTERS = 44;
/** Texts and bars give way to this, before a sheet scrolls sideways. */
const MIN_CHARACTERS = 12;

export function textOf(cell: Cell, isSigned = false): string {
  if (typeof cell === "string") return cell;
  if (isSigned && cell >= 0) return cell ? `+${formatNumber(cell)}` : "";
  return formatNumber(cell);
}

/** `%9` comes before `%10`. */
function sortKey(cell: Cell): Cell {
  return typeof cell === "string" ? cell.replace(/\d+/g, (n) => n.padStart(20, "0")) : cell;
}

function sorted(rows: Row[], column: number, sign: number): Row[] {
  return rows
    .map((row) => ({ row, key: sortKey(row.cells[column]) }))
    .sort((a, b) => (a.key < b.key ? -sign : a.key > b.key ? sign : 0))
    .map(({ row }) => row);
}

export function Sheet({ data, current }: { data: SheetData; current?: unknown }) {
  const { caption, columns, signed, barred } = data;
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const viewer = useViewer();
  const name = `sheet ${viewer.state.view.peek()} ${caption}`;
  const [[column, sign], setOrder] = useKept(viewer, `${name} order`, [-1, 1], columns.join());
  const subject = `${viewer.state.step.value} ${viewer.state.function.value} ${data.rows.length}`;
  useKeptScroll(viewer, `${name} scroll`, scroller, subject, height > 0);
  const rows = useMemo(
    () => (column < 0 ? data.rows : sorted(data.rows, column, sign)),
    [data, column, sign],
  );
  const { tops, widths, most, isNumeric } = useMemo(() => measure(data), [data]);
  const isCurrent = (row: Row) => current !== undefined && row.subject === current;
  const showCurrent = () => {
    const [element, at] = [scroller.current, rows.findIndex(isCurrent)];
    if (!element || at < 0 || !height) return;
    const room = height - ROW_HEIGHT;
    element.scrollTop = scrollToShow(tops[at], tops[at + 1], element.scrollTop, room);
    setScrollTop(element.scrollTop);
  };
  useKeptEffect(viewer, `${name} current`, showCurrent, [current, height], height > 0);
  const shown = rowsInView(tops, scrollTop, height);
  const trackOf = (width: number, at: number) => {
    const least = isNumeric[at] && at !== barred ? width : Math.min(width, MIN_CHARACTERS);
    return `minmax(calc(${least}ch + 14px), calc(${width}ch + 14px))`;
  };
  const spacer = (count: number) => <tbody style={{ height: `${count * ROW_HEIGHT}px` }} />;
  return (
    <div
      class="sheet"
      ref={scroller}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <table
        aria-label={caption}
        aria-rowcount={rows.length + 1}
        style={{ "--columns": widths.map(trackOf).join(" ") }}
      >
        <thead>
          <tr>
            {columns.map((name, at) => (
              <th
                key={name}
                class={isNumeric[at] ? "sheet-number" : ""}
                aria-sort={at === column ? (sign > 0 ? "ascending" : "descending") : undefined}
              >
                <button
                  type="button"
                  onClick={() => setOrder([at, at === column ? -sign : isNumeric[at] ? -1 : 1])}
                >
                  {name}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        {spacer(shown[0] ?? 0)}
        <tbody>
          {shown.map((index) => {
            const row = rows[index];
            return (
              <tr
                key={index}
                aria-rowindex={index + 2}
                aria-current={isCurrent(row)}
                tabIndex={row.choose && 0}
                onClick={row.choose}
                onKeyDown={(event) => event.key === "Enter" && row.choose?.()}
              >
                {row.cells.map((cell, at) => {
                  const text = textOf(cell, at === signed);
                  const tone = at === signed ? (Number(cell) > 0 ? "gain" : "loss") : "";
                  const bar = at === barred ? { "--share": `${(100 * +cell) / most}%` } : undefined;
                  return (
                    <td
                      key={at}
                      class={`${isNumeric[at] ? "sheet-number" : ""} ${tone}`}
                      style={bar}
                      title={text.length > MIN_CHARACTERS ? text.slice(0, 2000) : undefined}
                    >
                      {text}
                    </td>
                  );
                })}
              </tr>
            );
          })}
        </tbody>
        {spacer(rows.length - (shown[0] ?? 0) - shown.length)}
      </table>
    </div>
  );
}

/** Columns are as wide as all rows need, so that they keep still while rows come and go. */
function measure({ columns, rows, barred, signed }: SheetData) {
  const largest = (of: (cells: Cell[]) => number, least: number) =>
    rows.reduce((most, { cells }) => Math.max(most, of(cells)), least);
  const widths = columns.map((name, at) => {
    const least = at === barred ? 24 : name.length + 1;
    const needed = largest((cells) => textOf(cells[at], at === signed).length, least);
    return Math.min(needed, at === columns.length - 1 ? 3 * MAX_CHARACTERS : MAX_CHARACTERS);
  });
  const isNumeric = columns.map((_, at) => rows.some(({ cells }) => typeof cells[at] === "number"));
  const most = barred === undefined ? 1 : largest((cells) => +cells[barred], 1);
  return { tops: offsets(rows.length, () => ROW_HEIGHT), widths, most, isNumeric };
}
