/** What several passes did together, as ir_trace_widget/analysis/ranges.py works it out. */

import { INSERTED, OPERATION } from "../../payload/changes";
import type { Side } from "../../payload/format";
import { Module, type Unit } from "../../payload/module";
import { opposite, Pairing, type Run } from "../../payload/pairing";
import { countWhile } from "../../payload/sorted";
import type { Hop } from "../../payload/state";
import type { Step, Trace } from "../../payload/trace";
import { describe } from "../account";
import { entryOf } from "../memo";
import { commonOrder, heaviestChain } from "../sequences";
import { classify, existenceChange } from "./classify";
import { keptUnits, type Statement, statementsOf, type UnitStatements } from "./statements";

/** For each unit, the statements from the start of the range that are in it now, by line. */
type Travellers = Map<Unit, Map<number, Statement>>;

export function rangePairing(trace: Trace, first: number, last: number): Pairing {
  const { steps, state } = trace;
  const hops = state.hops.slice(state.spans[first].start, state.spans[last].stop);
  const [before, after] = ends(steps[first], steps[last], hops);
  const kept = new Set(keptUnits(before, after));
  const changed = [before, after].flatMap(({ units }) => units.filter((each) => !kept.has(each)));
  const broken = new Set(changed.filter((unit) => unit.problem).map((unit) => unit.name));
  const [olds, news] = [before, after].map((module) => {
    const parsed = new Map<Unit, UnitStatements>();
    for (const [unit, start] of module.startOf) {
      if (kept.has(unit)) continue;
      parsed.set(unit, statementsOf(unit, start, broken.has(unit.name)));
    }
    return parsed;
  });
  const travellers: Travellers = new Map();
  for (const [unit, { table, statements }] of olds) {
    travellers.set(unit, new Map(statements.map((each, at) => [table.starts[at], each])));
  }
  for (const hop of hops) advance(travellers, hop.pairing);
  for (const [unit, { table, statements }] of news) {
    for (const [offset, old] of travellers.get(unit) ?? [])
      pair(old, statements[table.atLine(offset)]);
  }
  const [left, right] = [olds, news].map((side) =>
    [...side.values()].flatMap((each) => each.statements),
  );
  for (const old of left) old.mayBeEdited ||= !old.partner;
  pairReturned(left, right);
  const fixed = [...kept].map((unit): [number, number] => {
    return [before.lineOf({ unit, offset: 0 }), after.lineOf({ unit, offset: 0 })];
  });
  const trustNames = !changed.some((unit) => unit.language.numbered);
  const changes = classify(left, fixed, trustNames);
  const edits = left.map((old, at): [Statement, number] => [old, changes[at]]);
  const insertions = right
    .filter((each) => !each.partner)
    .map((each): [Statement, number] => [each, existenceChange(each, INSERTED)]);
  const runs: Run[] = [
    ...[...kept].map(({ length }, at) => run(fixed[at][0], length, fixed[at][1], length, 0)),
    ...edits.map(([{ start, count, partner }, found]) => {
      return run(start, count, partner?.start ?? 0, partner?.count ?? 0, found);
    }),
  ].sort((a, b) => a.before - b.before);
  for (const [{ start, count }, found] of insertions) runs.push(run(0, 0, start, count, found));
  const notes = [...new Set(changed.map((unit) => unit.problem).filter(Boolean))];
  const account = describe(
    [...edits, ...insertions].map(([own, found]) => [
      own.template,
      (own.partner ?? own).template,
      found,
    ]),
  );
  const [from, to] = [olds, news].map((side) => [...side.keys()].at(0)?.language.name);
  const isTranslation = new Set(changed.map((unit) => unit.language.name)).size > 1;
  const told = isTranslation && from && to ? `${from} to ${to}` : account;
  return new Pairing(before, after, runs, [], told, notes, before, isTranslation);
}

function run(
  before: number,
  beforeCount: number,
  after: number,
  afterCount: number,
  changes: number,
): Run {
  return { before, beforeCount, after, afterCount, changes };
}

function pair(old: Statement, next: Statement): void {
  if (!next.partner) [old.partner, next.partner] = [next, old];
}

function ends(start: Step, end: Step, hops: Hop[]): [Module, Module] {
  const [first, last] = [(start.whole ?? start.pairing).before, (end.whole ?? end.pairing).after];
  const chosen = (own: Module, other: Module) =>
    other.units.every((unit) => own.startOf.has(unit)) ? own : other;
  const pairings = hops.map(({ pairing }) => pairing);
  const after = chosen(last, rolled(first, pairings, "before", last));
  return [chosen(first, rolled(after, pairings.toReversed(), "after", first)), after];
}

/** A text with what each hop changes put in, and the functions of `end` that it lacks. */
function rolled(module: Module, pairings: Pairing[], from: Side, end: Module): Module {
  let { units } = module;
  for (const pairing of pairings) {
    const [old, next] = [pairing[from], pairing[opposite(from)]];
    if (units.every((unit) => old.startOf.has(unit))) {
      units = next.units;
      continue;
    }
    const present = new Set(units);
    const come = next.units.filter((unit) => !old.startOf.has(unit) && !present.has(unit));
    const outside = come.filter((unit) => !unit.name);
    const gone = old.units.filter((unit) => !next.startOf.has(unit));
    const successors = new Map(
      gone.map((unit) => [unit, unit.name ? next.functions.get(unit.name) : outside.shift()]),
    );
    const kept = units.flatMap((unit) =>
      successors.has(unit) ? (successors.get(unit) ?? []) : unit,
    );
    units = [...new Set([...kept, ...come])];
  }
  const names = new Set(units.map((unit) => unit.name));
  return new Module([
    ...units,
    ...[...end.functions.values()].filter(({ name }) => !names.has(name)),
  ]);
}

function advance(travellers: Travellers, pairing: Pairing): void {
  const { before, after } = pairing;
  const leaving = before.units
    .filter((unit) => travellers.has(unit) && !after.startOf.has(unit))
    .map((unit) => [unit, travellers.get(unit) ?? []] as const);
  for (const [unit] of leaving) travellers.delete(unit);
  for (const [unit, statements] of leaving) {
    for (const [offset, old] of statements) {
      const line = before.lineOf({ unit, offset });
      const image = pairing.follow("before", line);
      if (pairing.runAt("before", line).changes & OPERATION) old.mayBeEdited = true;
      // A function that drops out may only have been set aside.
      const isSetAside = unit.name && !after.functions.has(unit.name);
      const place = image >= 0 ? after.locate(image) : isSetAside ? { unit, offset } : undefined;
      if (place) entryOf(travellers, place.unit, () => new Map()).set(place.offset, old);
    }
  }
}

/** What one pass removed and another put back is unchanged. */
function pairReturned(olds: Statement[], news: Statement[]): void {
  const paired = olds.filter((old) => old.partner);
  const images = paired.map((old) => old.partner?.start ?? 0);
  const chain = heaviestChain(images);
  const anchors = [chain.map((at) => paired[at].start), chain.map((at) => images[at])];
  const gaps = new Map<number, Statement[][]>();
  [olds, news].forEach((statements, side) => {
    for (const each of statements.filter(({ partner }) => !partner)) {
      const gap = countWhile(chain.length, (at) => anchors[side][at] < each.start);
      entryOf(gaps, gap, () => [[], []])[side].push(each);
    }
  });
  for (const [left, right] of gaps.values()) {
    const keys = [left, right].map((side) => side.map(({ text }) => text.trim()));
    for (const [old, next] of commonOrder(keys[0], keys[1])) pair(left[old], right[next]);
  }
}
