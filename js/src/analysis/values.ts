/** Following a value, not only its statement, from one side of a pairing to the other. */

import type { Side } from "../payload/format";
import type { Unit } from "../payload/module";
import { opposite, type Pairing } from "../payload/pairing";

export interface ValueRef {
  unit: Unit;
  value: number;
}

export function counterpart(
  pairing: Pairing,
  side: Side,
  { unit, value }: ValueRef,
): ValueRef | undefined {
  const { table } = unit;
  const owner = table.owner(value);
  const image = pairing.follow(side, pairing[side].lineOf({ unit, offset: table.starts[owner] }));
  if (image < 0) return undefined;
  const far = pairing[opposite(side)].locate(image);
  const other = far.unit.table.atLine(far.offset);
  const names = far.unit.table.defs(other);
  const isPositional = names.length === table.defs(owner).length;
  const position = isPositional
    ? value - table.firstValues[owner]
    : names.indexOf(table.names[value]);
  return position < 0
    ? undefined
    : { unit: far.unit, value: far.unit.table.firstValues[other] + position };
}

/** The first lines, in its unit, of the statements that define or read a value. */
export function mentions({ unit: { table }, value }: ValueRef): number[] {
  const owner = table.owner(value);
  return table.starts.slice(0, -1).filter((_, statement) => {
    return statement === owner || table.uses(statement).some((use) => use.value === value);
  });
}
