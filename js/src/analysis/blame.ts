/** The passes that answer for each statement, as `HistoryWalk.blame` in history.py finds them. */

import type { Side } from "../payload/format";
import type { Unit } from "../payload/module";
import type { Trace } from "../payload/trace";
import { type HistoryEvent, HistoryWalk, isEdit, isMaking } from "./history";

export interface Blamed {
  made: HistoryEvent;
  /** The latest change since. */
  changed?: HistoryEvent;
}

/** One for each statement of a unit on one side of a step. */
export function blameOf(
  trace: Trace,
  step: number,
  side: Side,
  unit: Unit,
  ignored: number,
): Blamed[] {
  const walk = new HistoryWalk(trace, ignored);
  return unit.table.starts.slice(0, -1).map((offset) => {
    const place = { unit, offset };
    const start = walk.start(step, side, place);
    let changed: HistoryEvent | undefined;
    for (const event of start ? walk.backward(...start) : []) {
      if (isEdit(event)) changed ??= walk.asShown(event);
      else if (isMaking(event)) return { made: walk.asShown(event), changed };
    }
    const plain = { changes: 0, isInferred: false, isBetweenPasses: false };
    return { made: { ...plain, step, kind: "unknown", side, place }, changed };
  });
}
