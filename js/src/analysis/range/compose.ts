/** What several passes did together, as ir_trace_widget/analysis/ranges.py works it out. */

import { INSERTED } from "../../payload/changes";
import { Module, type Unit } from "../../payload/module";
import { Pairing, type Run } from "../../payload/pairing";
import { countWhile } from "../../payload/sorted";
import type { Step, Trace } from "../../payload/trace";
import { describe } from "../account";
import { entryOf } from "../memo";
import { commonOrder, heaviestChain } from "../sequences";
import { classify, existenceChange } from "./classify";
import { keptUnits, type Statement, statementsOf, type UnitStatements } from "./statements";

/** For each unit, the statements from the start of the range that are in it now, by line. */
type Travellers = Map<Unit, Map<number, Statement>>;

export function rangePairing(trace: Trace, first: number, last: number): Pairing {
  const [before, after] = ends(trace.steps, first, last);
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
  for (const hop of trace.hops.slice(trace.spans[first].start, trace.spans[last].stop)) {
    advance(travellers, hop.pairing);
  }
  for (const [unit, { table, statements }] of news) {
    for (const [offset, old] of travellers.get(unit) ?? [])
      pair(old, statements[table.atLine(offset)]);
  }
  const [left, right] = [olds, news].map((side) =>
    [...side.values()].flatMap((each) => each.statements),
  );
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
  return new Pairing(before, after, runs, [], account, notes);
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

function ends(steps: Step[], first: number, last: number): [Module, Module] {
  const [start, end] = [steps[first], steps[last]];
  if (start.scope === end.scope) return [start.pairing.before, end.pairing.after];
  const between = steps.slice(first, last + 1).filter((step) => step.chain === start.chain);
  const olds = spliced(between.toReversed().map((step) => [step.scope, step.pairing.before]));
  const after = new Module(spliced(between.map((step) => [step.scope, step.pairing.after])));
  if (between.every((step) => step.scope)) {
    const place = (unit: Unit) =>
      after.startOf.get(after.functions.get(unit.name) ?? unit) ?? after.length;
    olds.sort((a, b) => place(a) - place(b));
  }
  return [new Module(olds), after];
}

/** The last whole module, with the functions that were dumped after it put in. */
function spliced(states: [scope: string, Module][]): Unit[] {
  let units = new Map<string | Unit, Unit>();
  for (const [scope, module] of states) {
    if (!scope) units = new Map(module.units.map((unit) => [unit.name || unit, unit]));
    for (const [name, unit] of module.functions) units.set(name, unit);
  }
  return [...units.values()];
}

function advance(travellers: Travellers, pairing: Pairing): void {
  const { before, after } = pairing;
  const leaving = before.units
    .filter((unit) => travellers.has(unit) && !after.startOf.has(unit))
    .map((unit) => [unit, travellers.get(unit) ?? []] as const);
  for (const [unit] of leaving) travellers.delete(unit);
  for (const [unit, statements] of leaving) {
    for (const [offset, old] of statements) {
      const image = pairing.follow("before", before.lineOf({ unit, offset }));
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
