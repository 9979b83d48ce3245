/** Which plan is shown, and what the shared selection means in it. */

import type { Selected, Viewer } from "../../app/viewer";
import type { Side } from "../../payload/format";
import type { Module, Place } from "../../payload/module";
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

/** The picked buffer, or else the statement's own, or else the first that it reads. */
function bufferOf(module: Module, plans: Plan[], selected: Selected): [Plan, Buffer] | undefined {
  const { unit, statement, offset, made } = selected;
  const { table } = unit;
  const at = (offset: number, name?: string) =>
    plans.flatMap((plan) => {
      const line = lineIn(module, plan, { unit, offset });
      return plan.buffers
        .filter((each) => each.line === line && (!name || each.name === name))
        .map((each): [Plan, Buffer] => [plan, each]);
    });
  const ofValue = (value: number) =>
    value < 0 ? [] : at(table.starts[table.owner(value)], table.names[value]);
  const { kind, operandCount } = table.templates[statement];
  // A node with no bytes of its own is not its operand, as a store or a plan's row is.
  const isUnplanned = plans.some((plan) => holdsUnplanned(module, plan, selected));
  const operands = isUnplanned || kind === Kind.header ? [] : table.uses(statement);
  const read = operands.slice(0, operandCount).map(({ value }) => value);
  const picked = ofValue(selected.value)[0] ?? at(offset, made)[0];
  return picked ?? at(offset)[0] ?? read.slice(0, 8).flatMap(ofValue)[0];
}

function holdsUnplanned(module: Module, plan: Plan, place: Place): boolean {
  const line = lineIn(module, plan, place);
  return plan.unplanned.some(([, own]) => own === line);
}

export function choosePlan(viewer: Viewer, plans: Plan[], choice: PlanChoice, selected?: Selected) {
  const names = [viewer.state.function.value || undefined, selected?.unit.name, choice.name];
  const name =
    names.find((each) => plans.some((plan) => plan.unit.name === each)) ??
    (plans.find((plan) => plan.conflicts.length) ?? largest(plans)).unit.name;
  const spaces = plans.filter((plan) => plan.unit.name === name);
  const usual =
    spaces.find((each) => each.space === viewer.state.space.value) ??
    spaces.find((each) => each.conflicts.length) ??
    spaces[0];
  const module = selected && viewer.pairing.value?.[selected.side];
  if (!selected || !module) return { plan: usual, time: -1 };
  const [home, buffer] = bufferOf(module, spaces, selected) ?? [];
  const plan = home ?? spaces.find((each) => holdsUnplanned(module, each, selected)) ?? usual;
  return { plan, buffer, time: plan.lines.indexOf(lineIn(module, plan, selected)) };
}

function largest(plans: Plan[]): Plan {
  return plans.reduce((most, each) => (each.buffers.length > most.buffers.length ? each : most));
}

/** A plan counts from its own function, and may reach into those that it calls. */
function lineIn(module: Module, plan: Plan, place: Place): number {
  return module.lineOf(place) + 1 - (module.startOf.get(plan.unit) ?? 0);
}

export function placeOf(module: Module, plan: Plan, line: number): Place {
  return module.statementAt((module.startOf.get(plan.unit) ?? 0) + line - 1);
}

/** Selects the statement on a line of a plan, and a name too where it makes several. */
export function selectLine(viewer: Viewer, side: Side, plan: Plan, line: number, name = ""): void {
  const module = viewer.pairing.peek()?.[side];
  if (!module) return;
  const { unit, offset } = placeOf(module, plan, line);
  const isOneOfMany =
    unit.table.defs(unit.table.atLine(offset)).length > 1 ||
    plan.buffers.some((each) => each.line === line && each.name !== name);
  const start = module.startOf.get(plan.unit) ?? 0;
  viewer.update({
    // The diff would hide the statement.
    ...(unit !== plan.unit && { function: "" }),
    selection: { side, line: start + line, ...(name && isOneOfMany && { value: `=${name}` }) },
  });
}
