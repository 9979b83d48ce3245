/** Which plan is shown, and what the shared selection means in it. */

import type { Selected, Viewer } from "../../app/viewer";
import type { Side } from "../../payload/format";
import { Kind } from "../../payload/table";
import { type Buffer, hasAddresses, type Plan, plansIn } from "./plans";

/** What the user last looked at, which holds until a selection says otherwise. */
export interface PlanChoice {
  side: Side;
  name?: string;
  /** Kept in the viewer's state. */
  space?: string;
}

export function stepOf(viewer: Viewer, side: Side) {
  return side === "before" ? viewer.step.value : viewer.lastStep.value;
}

export function plansOn(viewer: Viewer, side: Side): Plan[] {
  const [trace, step, pairing] = [viewer.trace.value, stepOf(viewer, side), viewer.pairing.value];
  if (!step || !pairing || !hasAddresses(trace, step, side)) return [];
  return plansIn(trace, pairing[side], viewer.state.capacities.value);
}

/** The selected statement on one side, followed there if it was selected on the other. */
export function selectedOn(viewer: Viewer, side: Side): Selected | undefined {
  const [selected, pairing] = [viewer.selected.value, viewer.pairing.value];
  if (!selected || !pairing || selected.side === side) return selected;
  const line = pairing.follow(selected.side, pairing[selected.side].lineOf(selected));
  if (line < 0) return undefined;
  const place = pairing[side].statementAt(line);
  return { ...place, side, statement: place.unit.table.atLine(place.offset), value: -1 };
}

/** The picked value's buffer, or else the statement's own, or else the first that it reads. */
function bufferOf(plans: Plan[], selected?: Selected): [Plan, Buffer] | undefined {
  if (!selected) return undefined;
  const { unit, statement, offset } = selected;
  const { table } = unit;
  const own = plans.filter((plan) => plan.unit === unit);
  const at = (line: number, name?: string) =>
    own.flatMap((plan) =>
      plan.buffers
        .filter((each) => each.line === line + 1 && (!name || each.name === name))
        .map((each): [Plan, Buffer] => [plan, each]),
    );
  const ofValue = (value: number) =>
    value < 0 ? [] : at(table.starts[table.owner(value)], table.names[value]);
  const { kind, operandCount } = table.templates[statement];
  // A node with no bytes of its own is not its operand, as a store or a plan's row is.
  const isUnplanned = own.some((plan) => plan.unplanned.some(([, line]) => line === offset + 1));
  const operands = isUnplanned || kind === Kind.header ? [] : table.uses(statement);
  const read = operands.slice(0, operandCount).map(({ value }) => value);
  return ofValue(selected.value)[0] ?? at(offset)[0] ?? read.slice(0, 8).flatMap(ofValue)[0];
}

export function choosePlan(viewer: Viewer, plans: Plan[], choice: PlanChoice, selected?: Selected) {
  const names = [viewer.state.function.value || undefined, selected?.unit.name, choice.name];
  const name =
    names.find((each) => plans.some((plan) => plan.unit.name === each)) ??
    (plans.find((plan) => plan.conflicts.length) ?? largest(plans)).unit.name;
  const spaces = plans.filter((plan) => plan.unit.name === name);
  const [home, buffer] = bufferOf(spaces, selected) ?? [];
  const line = selected?.unit === spaces[0].unit ? selected.offset + 1 : 0;
  const plan =
    home ??
    spaces.find((each) => each.unplanned.some(([, own]) => own === line)) ??
    spaces.find((each) => each.space === viewer.state.space.value) ??
    spaces.find((each) => each.conflicts.length) ??
    spaces[0];
  return { plan, buffer, time: plan.lines.indexOf(line) };
}

function largest(plans: Plan[]): Plan {
  return plans.reduce((most, each) => (each.buffers.length > most.buffers.length ? each : most));
}

/** Selects the statement on a line of a plan, and a value too where it defines several. */
export function selectLine(viewer: Viewer, side: Side, plan: Plan, line: number, name = ""): void {
  const start = viewer.pairing.peek()?.[side].startOf.get(plan.unit) ?? 0;
  const { table } = plan.unit;
  const isOneOfMany = name && table.defs(table.atLine(line - 1)).length > 1;
  viewer.update({
    selection: { side, line: start + line, ...(isOneOfMany && { value: `=${name}` }) },
  });
}
