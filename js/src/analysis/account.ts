/** What a range of passes did, or a pass did to one function: see analysis/pairing/account.py. */

import * as change from "../payload/changes";
import type { Side } from "../payload/format";
import type { Pairing } from "../payload/pairing";
import { Kind, type Template } from "../payload/table";

const MAX_OPCODES = 4;
const VERBS: [number, string][] = [
  [change.OPERATION, "edited"],
  [change.OPERANDS, "rewired"],
  [change.TYPES, "retyped"],
  [change.MOVED, "moved"],
  [change.NAMES, "renamed"],
  [change.DEBUG, "debug only"],
  [change.FORMAT, "reformatted"],
];
const KIND_LABELS: Record<number, string | undefined> = {
  [Kind.header]: "function",
  [Kind.label]: "block",
  [Kind.text]: "line",
  [Kind.definition]: "line",
};

function labelOf({ kind, opcode }: Template): string {
  if (kind === Kind.operation) return opcode;
  return opcode === "@" ? "" : (KIND_LABELS[kind] ?? "");
}

/** The account of one function, or of the whole for no name. */
export function accountIn(pairing: Pairing, name: string): string {
  if (!name) return pairing.account;
  const statementAt = (side: Side, line: number) => {
    const { unit, offset } = pairing[side].locate(line);
    const statement = unit.table.atLine(offset);
    return {
      template: unit.table.templates[statement],
      starts: unit.table.starts[statement] === offset,
    };
  };
  const runs = pairing.runsIn(name).filter((run) => run.changes);
  return describe(
    runs.flatMap((run) => {
      const side = run.beforeCount ? "before" : "after";
      return Array.from({ length: run.beforeCount || run.afterCount }, (_, at) => run[side] + at)
        .filter((line) => statementAt(side, line).starts)
        .map((line): [Template, Template, number] => {
          const [own, image] = [statementAt(side, line).template, pairing.follow(side, line)];
          return [own, image < 0 ? own : statementAt("after", image).template, run.changes];
        });
    }),
  );
}

/** Takes each statement before and after. One with no counterpart is both. */
export function describe(changed: [old: Template, next: Template, changes: number][]): string {
  const counts = new Map<string, number>();
  const count = (key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const [old, image, found] of changed) {
    const [label, next] = [labelOf(old), labelOf(image)];
    if (found & change.INSERTED) count(`+${label}`);
    else if (found & change.DELETED) count(`-${label}`);
    else if (found & change.OPERATION && label !== next) [`-${label}`, `+${next}`].forEach(count);
    else if (found) count(VERBS.find(([bits]) => found & bits)?.[1] ?? "");
  }
  const signed = [...counts].filter(([key]) => /^[+-]/.test(key));
  const named = signed.filter(([key]) => key.length > 1);
  const listed = named.length ? named : signed.map(([key, n]) => [`${key}line`, n] as const);
  listed.sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  const parts = listed.slice(0, MAX_OPCODES).map(([key, n]) => {
    const isPlural = n > 1 && Object.values(KIND_LABELS).includes(key.slice(1));
    return `${key[0]}${n} ${key.slice(1)}${isPlural ? "s" : ""}`;
  });
  for (const sign of "+-") {
    const rest = listed.slice(MAX_OPCODES).filter(([key]) => key[0] === sign);
    if (rest.length) parts.push(`${sign}${rest.reduce((sum, each) => sum + each[1], 0)} other`);
  }
  const verbs = VERBS.filter(([, verb]) => counts.has(verb));
  return [...parts, ...verbs.map(([, verb]) => `${counts.get(verb)} ${verb}`)].join(", ");
}
