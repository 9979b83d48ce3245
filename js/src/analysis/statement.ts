/** A statement of many lines, such as a kernel in a string, is drawn with a diff of its own. */

import { MOVED, OPERANDS, TYPES } from "../payload/changes";
import { countOn, type Pairing, type Run, SIDES } from "../payload/pairing";
import { commonOrder } from "./sequences";

const MIN_LINES = 12;
/** These may lie on a line that reads the same. */
const UNSEEN = MOVED | OPERANDS | TYPES;

/** The stretches of a paired run that are equal and those that differ, or else the run itself. */
export function withinStatement(pairing: Pairing, run: Run): Run[] {
  const isLong = Math.min(run.beforeCount, run.afterCount) >= MIN_LINES;
  if (!isLong || !run.changes || run.changes & UNSEEN) return [run];
  const [olds, news] = SIDES.map((side) => {
    const { unit, offset } = pairing[side].locate(run[side]);
    const stop = offset + countOn(run, side);
    const isOne = unit.spansLines && unit.table.atLine(offset) === unit.table.atLine(stop - 1);
    return isOne && stop <= unit.length ? unit.lines.slice(offset, stop) : undefined;
  });
  if (!olds || !news) return [run];
  const parts: Run[] = [];
  let [old, next] = [0, 0];
  const add = (beforeCount: number, afterCount: number, changes: number) => {
    const last = parts.at(-1);
    if (last && !last.changes && !changes) last.beforeCount = ++last.afterCount;
    else if (beforeCount || afterCount) {
      parts.push({
        before: run.before + old,
        beforeCount,
        after: run.after + next,
        afterCount,
        changes,
      });
    }
    [old, next] = [old + beforeCount, next + afterCount];
  };
  for (const [left, right] of commonOrder(olds, news)) {
    add(left - old, right - next, run.changes);
    add(1, 1, 0);
  }
  add(olds.length - old, news.length - next, run.changes);
  return parts.some(({ changes }) => changes) ? parts : [run];
}
