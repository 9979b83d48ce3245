/** The bits of ir_trace_widget/analysis/changes.py. */

const CHANGE_NAMES = [
  "format",
  "names",
  "debug",
  "order",
  "nesting",
  "types",
  "operands",
  "operation",
  "inserted",
  "deleted",
] as const;

export const [FORMAT, NAMES, DEBUG, ORDER, NESTING, TYPES, OPERANDS, OPERATION, INSERTED, DELETED] =
  CHANGE_NAMES.map((_, position) => 1 << position);
export const COSMETIC = FORMAT | NAMES | DEBUG;
export const MOVED = ORDER | NESTING;

export const IGNORABLE = ["format", "names", "debug", "types"] as const;
export type Ignorable = (typeof IGNORABLE)[number];

export function changeNames(changes: number): string[] {
  return CHANGE_NAMES.filter((_, position) => changes & (1 << position));
}

export function ignoredChanges(names: readonly string[]): number {
  return IGNORABLE.filter((name) => names.includes(name)).reduce(
    (bits, name) => bits | (1 << CHANGE_NAMES.indexOf(name)),
    0,
  );
}
