/** Which passes changed the most, with all the runs of each taken together. */

import { countPairing, sizeOf } from "../../analysis/counts";
import { append } from "../../analysis/memo";
import { hasChildren, type Step, type Trace } from "../../payload/trace";
import { shortName } from "../../ui/names";
import type { SheetData } from "../../ui/Sheet";

export function rankingOf(
  trace: Trace,
  steps: Step[],
  ignored: number,
  open: (step: Step) => void,
): SheetData {
  const linesOf = ({ pairing }: Step) => sizeOf(countPairing(pairing, ignored));
  const byName = new Map<string, Step[]>();
  for (const step of steps) {
    const hasOthers = step.shared || hasChildren(trace.steps, step.index);
    append(byName, hasOthers ? `${step.name}, with others` : step.name, step);
  }
  const passes = [...byName].map(([name, runs]) => {
    const changed = runs.filter(linesOf).sort((a, b) => linesOf(b) - linesOf(a));
    return { name, runs, changed, lines: changed.reduce((sum, each) => sum + linesOf(each), 0) };
  });
  const rows = passes
    .filter(({ lines }) => lines)
    .sort((a, b) => b.lines - a.lines)
    .map(({ name, runs, changed, lines }) => {
      const { number, scope } = changed[0];
      const most = scope ? `${number} on ${shortName(trace, scope)}` : `${number}`;
      const cells = [name, lines, `${changed.length} of ${runs.length}`, most];
      return { cells, choose: () => open(changed[0]) };
    });
  const columns = ["Pass", "Lines", "In runs", "Most in step"];
  return { caption: "The passes that changed the most", columns, rows, barred: 1 };
}
