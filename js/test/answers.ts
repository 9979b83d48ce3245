/** Answers questions about a payload, for tests/report/test_agreement.py to compare with Python's. */

import { readFileSync } from "node:fs";
import { blameOf } from "../src/analysis/blame";
import { countPairing } from "../src/analysis/counts";
import { historyOf } from "../src/analysis/history";
import { rangePairing } from "../src/analysis/range/compose";
import { search } from "../src/analysis/search";
import { changeNames, ignoredChanges } from "../src/payload/changes";
import { countOn, type Pairing, SIDES } from "../src/payload/pairing";
import { TraceReader } from "../src/payload/trace";

const { payload, ignore, ranges, lines, queries } = JSON.parse(readFileSync(0, "utf8"));
const trace = await new TraceReader().read(payload);

function summary(pairing: Pairing) {
  const changes = SIDES.map((side) =>
    pairing.runs
      .toSorted((a, b) => a[side] - b[side])
      .flatMap((run) => Array(countOn(run, side)).fill(changeNames(run.changes).sort().join(" "))),
  );
  const texts = SIDES.map((side) => pairing[side].text());
  const rows = countPairing(pairing, ignoredChanges(["names"]));
  const partners = Array.from({ length: pairing.before.length }, (_, line) =>
    pairing.follow("before", line),
  );
  return { texts, changes, partners, account: pairing.account, rows };
}

const answers = {
  ranges: ranges.map(([first, last]) =>
    summary(first === last ? trace.steps[first].pairing : rangePairing(trace, first, last)),
  ),
  histories: lines.map(([step, side, line]) => {
    const place = trace.steps[step].pairing[side].statementAt(line - 1);
    const { events } = historyOf(trace, step, side, place, ignoredChanges(ignore));
    return events.map(({ step, kind, changes, side, isInferred, place: { unit, offset } }) => {
      const text = unit.textOf(unit.table.atLine(offset));
      return [step, kind, changeNames(changes).sort(), side, isInferred, text];
    });
  }),
  blames: lines.map(([step, side, line]) => {
    const { unit, offset } = trace.steps[step].pairing[side].statementAt(line - 1);
    const blamed = blameOf(trace, step, side, unit, ignoredChanges(ignore));
    const { made, changed } = blamed[unit.table.atLine(offset)];
    return [made.step, made.kind, changed?.step ?? null];
  }),
  counts: queries.map((query) =>
    search(trace, query).tallies.map((each) => [each.total, each.change, each.between]),
  ),
};
process.stdout.write(JSON.stringify(answers));
