/** What differs between paired statements, as ir_trace_widget/analysis/pairing/classify.py says. */

import * as change from "../../payload/changes";
import { Kind } from "../../payload/table";
import { append } from "../memo";
import { heaviestChain } from "../sequences";
import type { Statement, Value } from "./statements";

const WHEN_PLACELESS: Record<number, number | undefined> = {
  [Kind.blank]: change.FORMAT,
  [Kind.debug]: change.DEBUG,
  [Kind.definition]: change.FORMAT,
};
const LINE_WEIGHT = 1 << 20;

export function existenceChange({ template: { kind } }: Statement, otherwise: number): number {
  return (kind >= Kind.debug && WHEN_PLACELESS[kind]) || otherwise;
}

/** The changes of each statement before. `fixed` holds the first lines of the kept units. */
export function classify(
  olds: Statement[],
  fixed: [before: number, after: number][],
  trustNames: boolean,
): number[] {
  pairValues(olds, trustNames);
  const moved = reordered(olds, fixed);
  return olds.map((old) => {
    const next = old.partner;
    if (!next) return existenceChange(old, change.DELETED);
    const placeless = WHEN_PLACELESS[old.template.kind];
    let found = valueChanges(old, next);
    if (old.mayBeEdited && old.template.operation !== next.template.operation)
      found |= change.OPERATION;
    if (old.template.types !== next.template.types) found |= change.TYPES;
    if (old.template.debug !== next.template.debug) found |= change.DEBUG;
    if (old.text !== next.text && layoutOf(old) !== layoutOf(next)) {
      found |= change.FORMAT | (old.isUnparsedIndented && !placeless ? change.NESTING : 0);
    } else if (old.text !== next.text) {
      found ||= !trustNames && aliasesOf(old) !== aliasesOf(next) ? change.NAMES : change.FORMAT;
    }
    if (!keepsParent(old, next)) found |= placeless ?? change.NESTING;
    if (old.defs.some(isWrittenElsewhere)) found |= change.OPERANDS;
    return moved.has(old) ? found | (placeless ?? change.ORDER) : found;
  });
}

function isWrittenElsewhere({ name, isPinned, overwrites, partner }: Value): boolean {
  if (!partner) return false;
  if ((isPinned || partner.isPinned) && name !== partner.name) return true;
  return !corresponds(overwrites, partner.overwrites);
}

function corresponds<Item extends { partner?: Item }>(old?: Item, next?: Item): boolean {
  return old ? next !== undefined && old.partner === next : !next;
}

function keepsParent(old: Statement, next: Statement): boolean {
  return corresponds(old.parent, next.parent);
}

function layoutOf({ text, count }: Statement): string {
  return `${text.length - text.trimStart().length} ${count}`;
}

function aliasesOf({ text }: Statement): string {
  return `${text.match(/[#!%^][\w.]+/g)}`;
}

function pairValues(olds: Statement[], trustNames: boolean): void {
  for (const { defs, partner } of olds) {
    defs.forEach((value, at) => {
      if (partner?.defs.length === defs.length) value.partner = partner.defs[at];
      else if (trustNames) value.partner = partner?.defs.find(({ name }) => name === value.name);
    });
  }
  // Where a statement gained or lost values, their readers tell which are which.
  for (const { template, uses, partner } of olds) {
    if (partner?.template.operation !== template.operation) continue;
    uses.forEach((value, at) => {
      const image = partner.uses[at];
      if (typeof value !== "object" || typeof image !== "object" || value.partner) return;
      if (value.owner.partner === image.owner && keepsOrder(value, image)) value.partner = image;
    });
  }
}

function keepsOrder(value: Value, image: Value): boolean {
  const [own, images] = [value.owner.defs, image.owner.defs];
  const [from, to] = [own.indexOf(value), images.indexOf(image)];
  return own.every(
    ({ partner }, at) => !partner || (at - from) * (images.indexOf(partner) - to) > 0,
  );
}

function valueChanges(old: Statement, next: Statement): number {
  const images = old.uses.map((use) => (typeof use === "string" ? use : use.partner));
  const differ = (left: unknown[], right: unknown[]) =>
    left.length !== right.length || left.some((each, at) => each !== right[at]);
  const [count, other] = [old.template.operandCount, next.template.operandCount];
  let found = differ(images.slice(0, count), next.uses.slice(0, other)) ? change.OPERANDS : 0;
  if (differ(images.slice(count), next.uses.slice(other))) found |= change.TYPES;
  if (found && old.template.kind === Kind.debug) found = change.DEBUG;
  const mentioned = new Set([...next.defs, ...next.uses]);
  const isRenamed = (each: Value | string) =>
    typeof each === "object" &&
    each.partner !== undefined &&
    mentioned.has(each.partner) &&
    each.partner.name !== each.name;
  return [...old.defs, ...old.uses].some(isRenamed) ? found | change.NAMES : found;
}

function reordered(olds: Statement[], fixed: [number, number][]): Set<Statement> {
  const weights = new Map<Statement | undefined, number>();
  for (const old of olds.toReversed()) {
    const own = (weights.get(old) ?? 0) + (WHEN_PLACELESS[old.template.kind] ? 1 : LINE_WEIGHT);
    weights.set(old, own).set(old.parent, (weights.get(old.parent) ?? 0) + own);
  }
  weights.set(undefined, LINE_WEIGHT * (olds.length + 1));
  type Sibling = [before: number, after: number, old?: Statement];
  const siblings = new Map<Statement | undefined, Sibling[]>([[undefined, [...fixed]]]);
  for (const old of olds) {
    if (old.partner && keepsParent(old, old.partner)) {
      append(siblings, old.parent, [old.start, old.partner.start, old]);
    }
  }
  const moved = new Set<Statement>();
  for (const group of siblings.values()) {
    group.sort((a, b) => a[0] - b[0]);
    const targets = group.map((each) => each[1]);
    const chain = new Set(
      heaviestChain(
        targets,
        group.map((each) => weights.get(each[2]) ?? 0),
      ),
    );
    for (const [at, [, , old]] of group.entries()) if (old && !chain.has(at)) moved.add(old);
  }
  return moved;
}
