/** What the selection and the query pick out in a diff. */

import { counterpart, mentions } from "../../analysis/values";
import type { Selected } from "../../app/viewer";
import { opposite, type Pairing, SIDES } from "../../payload/pairing";
import type { Match } from "./finder";
import type { Layout } from "./layout";
import type { Span } from "./rows";
import type { Scene } from "./scene";

type Marks = Pick<Scene, "marked" | "markedRows" | "selected">;

export function selectionMarks(pairing: Pairing, layout: Layout, selected?: Selected): Marks {
  const marks: Marks = { marked: {}, markedRows: [], selected: {} };
  if (!selected) return marks;
  const { side } = selected;
  const line = pairing[side].lineOf(selected);
  const lines = { [side]: line, [opposite(side)]: pairing.follow(side, line) };
  if (selected.value >= 0) {
    marks.marked = { [side]: selected, [opposite(side)]: counterpart(pairing, side, selected) };
  }
  const rows = new Set<number>();
  for (const each of SIDES) {
    const ref = marks.marked[each];
    for (const offset of ref ? mentions(ref) : []) {
      if (ref) rows.add(layout.positionOf(each, pairing[each].lineOf({ unit: ref.unit, offset })));
    }
    if (lines[each] < 0) continue;
    const { unit, offset } = pairing[each].locate(lines[each]);
    const statement = unit.table.atLine(offset);
    const [start, stop] = unit.table.starts.slice(statement, statement + 2);
    marks.selected[each] = [lines[each] - offset + start, lines[each] - offset + stop];
  }
  return { ...marks, markedRows: [...rows] };
}

/** The rows that come from the selected line of source, in order. They are never folded either. */
export function sourceSpans(layout: Layout, lines: Scene["fromSource"]): Span[] {
  const all = SIDES.flatMap((side) => [...lines[side].keys()].map((line) => ({ side, line })));
  return matchSpans(layout, all).sort(([a], [b]) => a - b);
}

/** The rows that hold a match: they are never folded away. */
export function matchSpans(layout: Layout, matches: Pick<Match, "side" | "line">[]): Span[] {
  return matches
    .map(({ side, line }) => layout.positionOf(side, line))
    .filter((position) => position >= 0)
    .map((position) => [position, position + 1]);
}
