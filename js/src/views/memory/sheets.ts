/** A plan's tables. */

import type { Trace } from "../../payload/trace";
import { shortName } from "../../ui/names";
import type { SheetData } from "../../ui/Sheet";
import { type Buffer, firstOf, type Plan } from "./plans";
import { lifetimeOf, relation, remarksOn, titleOf } from "./words";

/** Selects the statement on a line of the plan's unit, and the value with a name. */
export type Choose = (line: number, name?: string) => void;

const COLUMNS = ["buffer", "offset", "size", "live", "operation", "type", "remarks"];
const LONG_TABLE = 20;

/** In the order of the text, unless that would bury the largest. */
function listed({ buffers }: Plan): Buffer[] {
  return buffers.length > LONG_TABLE ? buffers.toSorted((a, b) => b.size - a.size) : buffers;
}

export function bufferSheet(plan: Plan, choose: Choose, buffers = listed(plan)): SheetData {
  const rows = buffers.map((each) => ({
    subject: each,
    choose: () => choose(each.line, each.name),
    cells: [
      ...[titleOf(plan, each), each.offset, each.size, lifetimeOf(each), each.opcode, each.type],
      [plan.inPlace && each.label, remarksOn(plan, each)].filter(Boolean).join(", "),
    ],
  }));
  return { caption: "Buffers", columns: COLUMNS, rows };
}

export function sharingSheet(plan: Plan, choose: Choose, own: Buffer, others: Buffer[]): SheetData {
  const buffers = [own, ...others].sort((a, b) => firstOf(a) - firstOf(b));
  const { rows } = bufferSheet(plan, choose, buffers);
  for (const [at, row] of rows.entries()) row.cells.splice(1, 0, relation(plan, own, buffers[at]));
  return { caption: "Sharing", columns: [COLUMNS[0], "relation", ...COLUMNS.slice(1)], rows };
}

/** `start` is the line before the unit's first, so that lines read as in the diff. */
export function conflictSheet(plan: Plan, choose: Choose, start: number): SheetData {
  const rows = plan.conflicts.map(([, message, buffers, lines, time]) => {
    const [line, buffer] = [lines[lines.length - 1], plan.buffers[buffers[buffers.length - 1]]];
    return {
      subject: buffer,
      choose: () => choose(line, buffer?.line === line ? buffer.name : ""),
      cells: [lines.map((each) => start + each).join(", "), time, message],
    };
  });
  return { caption: "Conflicts", columns: ["lines", "time", "fault"], rows };
}

/** The highest peak comes first. */
export function planSheet(trace: Trace, plans: Plan[], choose: (plan: Plan) => void): SheetData {
  const rows = plans
    .toSorted((a, b) => b.peak - a.peak)
    .map((plan) => {
      const { unit, space, peak, arena, buffers, conflicts } = plan;
      const cells = [
        shortName(trace, unit.name),
        space,
        peak,
        arena,
        conflicts.length,
        buffers.length,
      ];
      return { subject: plan, choose: () => choose(plan), cells };
    });
  const columns = ["function", "space", "peak", "arena", "conflicts", "buffers"];
  return { caption: "Plans", columns, rows };
}

export function unplannedSheet(plan: Plan, choose: Choose): SheetData {
  const rows = plan.unplanned.map(([name, line, label, opcode, type, reason]) => ({
    choose: () => choose(line, name),
    cells: [`${name} ${label}`.trim(), reason, opcode, type],
  }));
  return { caption: "Unplanned", columns: ["value", "reason", "operation", "type"], rows };
}
