/** Memory plans as ir_trace_widget/report/annexes.py sends them. Lines count in a unit. */

import { entryOf, memoized } from "../../analysis/memo";
import type { Side } from "../../payload/format";
import type { Module, Unit } from "../../payload/module";
import type { Step, Trace } from "../../payload/trace";
import { formatNumber } from "../../ui/text";

/** Both ends are inclusive. A released span's last statement may write over it. */
export type Span = [first: number, last: number, isReleased: boolean];

const BUFFER_FIELDS = "name offset size spans line label opcode type role isOutput phase owner";

export interface Buffer {
  index: number;
  name: string;
  offset: number;
  size: number;
  spans: Span[];
  line: number;
  label: string;
  opcode: string;
  type: string;
  role: string;
  isOutput: boolean;
  phase: string;
  /** For a view, the index of the buffer whose bytes it shows. */
  owner: number | null;
}

type Unplanned = [
  name: string,
  line: number,
  label: string,
  opcode: string,
  type: string,
  reason: string,
];
type Conflict = [kind: string, message: string, buffers: number[], lines: number[], time: number];

interface RawPlan {
  space: string;
  buffers: unknown[][];
  unplanned: Unplanned[];
  conflicts: Conflict[];
  /** By time: the statement's line, the live bytes and the phase. */
  lines: number[];
  live: number[];
  phases: string[];
  arena: number;
  unshared: number;
  claim: [saved: number, unshared: number] | null;
  capacity?: number;
  inPlace: boolean;
  notes: string[];
}

export interface Plan extends Omit<RawPlan, "buffers"> {
  unit: Unit;
  buffers: Buffer[];
  peak: number;
}

interface Annex {
  snapshots: number[];
  /** By unit, as JSON, which is parsed only for those that are shown. */
  plans: Record<number, string>;
}

const shelfOf = memoized((trace: Trace) => {
  const annexes = (trace.annexes.memory ?? []) as Annex[];
  return {
    snapshots: new Set(annexes.flatMap((each) => each.snapshots)),
    raw: Object.assign({}, ...annexes.map((each) => each.plans)) as Annex["plans"],
    read: new Map<Unit, Plan[]>(),
  };
});

export function hasAddresses(trace: Trace, step: Step, side: Side): boolean {
  return shelfOf(trace).snapshots.has(step.snapshots[side]);
}

export function plansIn(trace: Trace, module: Module, typed: Record<string, number>): Plan[] {
  const { raw, read } = shelfOf(trace);
  const given = (trace.attachments.capacities ?? {}) as Record<string, number>;
  const capacities = new Map(Object.entries({ ...given, ...typed }));
  const plans = module.units.flatMap((unit) =>
    entryOf(read, unit, () =>
      (JSON.parse(raw[unit.id] ?? "[]") as RawPlan[]).map((each) => readPlan(each, unit)),
    ),
  );
  return plans.map((plan) => bounded(plan, capacities.get(plan.space)));
}

const boundedBy = memoized((_: Plan) => new Map<number, Plan>());

function bounded(plan: Plan, capacity?: number): Plan {
  if (capacity === undefined) return plan;
  return entryOf(boundedBy(plan), capacity, () => {
    const kept = plan.conflicts.filter(([kind]) => kind !== "over_capacity");
    return { ...plan, capacity, conflicts: kept.concat(excess(plan.buffers, capacity)) };
  });
}

function readPlan(raw: RawPlan, unit: Unit): Plan {
  const fields = BUFFER_FIELDS.split(" ");
  const buffers = (raw.buffers[0] ?? []).map((_, index) => {
    const entries = fields.map((field, at) => [field, raw.buffers[at][index]]);
    return { index, ...Object.fromEntries(entries) } as Buffer;
  });
  const [lines, live] = [raw.lines, raw.live].map(runningSums);
  const peak = live.reduce((most, each) => Math.max(most, each), 0);
  const phases = raw.inPlace ? loopMarks(unit, lines) : raw.phases;
  return { ...raw, unit, buffers, lines, live, phases, peak };
}

/** In place of phases, where there are loops: they explain why a value outlives its last read. */
function loopMarks({ table }: Unit, lines: number[]): string[] {
  const isInLoop: boolean[] = [];
  for (const [at, { opcode }] of table.templates.entries()) {
    isInLoop.push(opcode === "for" || opcode === "while" || isInLoop[table.parents[at]]);
  }
  // A body that stands above the function runs just ahead of the statement that calls it.
  let mark = "";
  const marks = lines.toReversed().map((line) => {
    if (line > 0) mark = isInLoop[table.atLine(line - 1)] ? "in a loop" : "";
    return mark;
  });
  return marks.reverse();
}

function runningSums(steps: number[]): number[] {
  let sum = 0;
  return steps.map((step) => {
    sum += step;
    return sum;
  });
}

/** As `with_capacity` in ir_trace_widget/analysis/memory.py. */
function excess(buffers: Buffer[], capacity: number): Conflict[] {
  const isPast = (buffer: Buffer) => endOf(buffer) > capacity;
  return buffers
    .filter((each) => isPast(each) && (each.owner === null || !isPast(buffers[each.owner])))
    .map((each) => {
      const [start, end, limit] = [each.offset, endOf(each), capacity].map(formatNumber);
      const message = `${each.name} (bytes ${start} to ${end}) ends past the capacity of ${limit} bytes`;
      return ["over_capacity", message, [each.index], [each.line], firstOf(each)];
    });
}

export const endOf = (buffer: Buffer) => buffer.offset + buffer.size;
export const firstOf = (buffer: Buffer) => buffer.spans[0][0];
export const lastOf = (buffer: Buffer) => buffer.spans[buffer.spans.length - 1][1];

/** The other buffers, views included, that use any of one's bytes at any time. */
export function sharing(plan: Plan, own: Buffer): Buffer[] {
  return plan.buffers.filter(
    (other) =>
      other !== own && Math.max(own.offset, other.offset) < Math.min(endOf(own), endOf(other)),
  );
}
