/** The statements of the units that differ across a range, as objects that point at each other. */

import type { Module, Unit } from "../../payload/module";
import { NO_PARENT, plainTable, type Table, type Template } from "../../payload/table";
import { heaviestChain } from "../sequences";

export interface Value {
  name: string;
  owner: Statement;
  overwrites?: Value;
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

/** The units that are in both modules, and in the same order. */
export function keptUnits(before: Module, after: Module): Unit[] {
  const shared = before.units.filter((unit) => {
    return unit.name ? after.functions.has(unit.name) : after.startOf.has(unit);
  });
  const starts = shared.map((unit) => after.startOf.get(after.functions.get(unit.name) ?? unit));
  // Text between functions never outweighs a function.
  const weights = shared.map((unit) => (unit.name ? unit.length : 1 / (shared.length + 1)));
  return heaviestChain(starts as number[], weights)
    .map((at) => shared[at])
    .filter((unit) => after.startOf.has(unit));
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
  return { table, statements };
}
