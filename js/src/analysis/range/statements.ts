/** The statements of the units that differ across a range, as objects that point at each other. */

import type { Module, Unit } from "../../payload/module";
import { countWhile } from "../../payload/sorted";
import { NO_PARENT, plainTable, type Table, type Template } from "../../payload/table";
import { heaviestChain } from "../sequences";

export interface Value {
  name: string;
  owner: Statement;
  overwrites?: Value;
  isPinned?: boolean;
  partner?: Value;
}

export interface Statement {
  template: Template;
  start: number;
  count: number;
  text: string;
  parent?: Statement;
  defs: Value[];
  /** A name that nothing defines stands for itself. */
  uses: (Value | string)[];
  /** Indented text that was not parsed: its indentation cannot be proved to mean nothing. */
  isUnparsedIndented: boolean;
  /** Unless some pass edited it, another spelling is only that of another dump. */
  mayBeEdited?: boolean;
  partner?: Statement;
}

export interface UnitStatements {
  table: Table;
  statements: Statement[];
}

/** The units that are in both modules and in the same order, as pairing/units.py finds them. */
export function keptUnits(before: Module, after: Module): Unit[] {
  const startIn = (module: Module, unit?: Unit) => (unit ? module.lineOf({ unit, offset: 0 }) : -1);
  const olds = before.units.filter((unit) => after.functions.has(unit.name));
  const images = olds.map((unit) => startIn(after, after.functions.get(unit.name)));
  const chain = heaviestChain(
    images,
    olds.map((unit) => unit.length),
  );
  const inChain = new Set(chain.map((at) => olds[at]));
  const kept = before.units.filter((unit) => {
    const [old, next] = [startIn(before, unit), startIn(after, unit)];
    const gap = countWhile(chain.length, (at) => startIn(before, olds[chain[at]]) < old);
    if (next < 0 || gap !== countWhile(chain.length, (at) => images[chain[at]] < next))
      return false;
    // Blank lines are all alike: beside a function that comes or goes, any of them might stay.
    const isTold = unit.lines.some(Boolean) || before.units.length === after.units.length;
    return unit.name ? inChain.has(unit) : isTold;
  });
  return heaviestChain(kept.map((unit) => startIn(after, unit))).map((at) => kept[at]);
}

export function statementsOf(unit: Unit, start: number, isByLine: boolean): UnitStatements {
  const table = isByLine ? plainTable(unit.lines) : unit.table;
  const statements = table.templates.map((template, index): Statement => {
    const [first, stop] = [table.starts[index], table.starts[index + 1]];
    return {
      template,
      start: start + first,
      count: stop - first,
      text: unit.lines.slice(first, stop).join("\n"),
      defs: [],
      uses: [],
      isUnparsedIndented: (isByLine || unit.language.counted === null) && unit.language.indented,
    };
  });
  const values = statements.flatMap((owner, index) => {
    owner.defs = table.defs(index).map((name) => ({ name, owner }));
    return owner.defs;
  });
  statements.forEach((statement, index) => {
    if (table.parents[index] !== NO_PARENT) statement.parent = statements[table.parents[index]];
    statement.uses = table.uses(index).map(({ value, name }) => values[value] ?? name);
  });
  for (const [value, earlier] of table.overwrites) values[value].overwrites = values[earlier];
  for (const value of table.pinned) values[value].isPinned = true;
  return { table, statements };
}
