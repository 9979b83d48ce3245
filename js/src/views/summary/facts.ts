/** What ir_trace_widget/report/annexes.py sends. Lines count from 1 in a unit. */

import { memoized } from "../../analysis/memo";
import type { Unit } from "../../payload/module";
import type { Trace } from "../../payload/trace";
import type { Cell, SheetData } from "../../ui/Sheet";

interface Section {
  caption: string;
  columns: string[];
  rows: Cell[][];
  /** The statement that each row leads to, or 0. */
  lines: number[];
}

/** What its compiler tells of one function. */
export interface Facts {
  fingerprint: string;
  peaks: [before: number, after: number] | null;
  /** The lines of the nodes that fusion made. */
  fused: number[];
  sections: Section[];
}

interface Annex {
  /** By snapshot, then by unit. */
  facts: Record<number, Record<number, Facts>>;
}

const shelfOf = memoized((trace: Trace) => {
  const annexes = (trace.annexes.summary ?? []) as Annex[];
  return Object.assign({}, ...annexes.map((each) => each.facts)) as Annex["facts"];
});

export function factsOf(trace: Trace, snapshot: number | undefined, unit: Unit) {
  return shelfOf(trace)[snapshot ?? -1]?.[unit.id] as Facts | undefined;
}

export function sectionSheet(section: Section, choose: (line: number) => void): SheetData {
  const rows = section.rows.map((cells, at) => {
    const line = section.lines[at];
    return { cells, subject: line, choose: line ? () => choose(line) : undefined };
  });
  return { ...section, rows };
}
