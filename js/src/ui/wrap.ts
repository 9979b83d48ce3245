/** Wrapping by counting columns, so that every row's height is known without drawing it. */

const NOT_ONE_COLUMN = /[^ -~]/;
const TAB_COLUMNS = 8;
const FIRST_WIDE_CODE = 0x1100;
const NO_BREAKS: number[] = [];

/** An upper bound: it may leave room unused but never pushes text out of sight. */
function columnsOf(code: number): number {
  return code === 9 ? TAB_COLUMNS : code >= FIRST_WIDE_CODE ? 2 : 1;
}

export function widthOf(line: string): number {
  if (!NOT_ONE_COLUMN.test(line)) return line.length;
  let width = 0;
  for (let at = 0; at < line.length; at++) width += columnsOf(line.charCodeAt(at));
  return width;
}

/** How far a line's continuations are indented. */
export function hangingIndent(line: string, columns: number): number {
  return Math.min(Math.max(line.search(/[^ ]/), 0) + 2, Math.floor(columns / 4));
}

/** Where a line's continuations start. */
export function breaksOf(line: string, columns: number): number[] {
  const isSimple = !NOT_ONE_COLUMN.test(line);
  if (isSimple && line.length <= columns) return NO_BREAKS;
  const narrower = columns - hangingIndent(line, columns);
  const breaks: number[] = [];
  for (let start = 0; ; ) {
    const room = start ? narrower : columns;
    const limit = isSimple ? start + room : fitting(line, start, room);
    if (limit >= line.length) return breaks;
    start = bestBreak(line, Math.ceil((start + limit) / 2), limit);
    breaks.push(start);
  }
}

/** A line's pieces, each continuation with its indent. */
export function wrapped(line: string, columns: number): string[] {
  const starts = [0, ...breaksOf(line, columns)];
  const indent = (at: number) => (at ? " ".repeat(hangingIndent(line, columns)) : "");
  return starts.map((start, at) => indent(at) + line.slice(start, starts[at + 1]));
}

function fitting(line: string, start: number, room: number): number {
  let at = start;
  for (let used = 0; at < line.length; at++) {
    used += columnsOf(line.charCodeAt(at));
    if (used > room) break;
  }
  const splitsCharacter = /[\udc00-\udfff]/.test(line[at] ?? "");
  return Math.max(splitsCharacter ? at - 1 : at, start + 1);
}

/** After a space if there is one in reach, else after punctuation, else anywhere. */
function bestBreak(line: string, earliest: number, limit: number): number {
  for (const marks of [" ", ",([<{=", "."]) {
    for (let at = limit; at > earliest; at--) if (marks.includes(line[at - 1])) return at;
  }
  return limit;
}
