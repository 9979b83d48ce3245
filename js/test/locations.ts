/** Locations and counts, for tests/source/test_agreement.py to compare with Python's. */

import { readFileSync } from "node:fs";
import { locatorOf } from "../src/analysis/locations";
import { printedIn } from "../src/payload/locations";
import { TraceReader } from "../src/payload/trace";
import { countsAt, countsOver } from "../src/views/source/census";

const { payload, lines, source } = JSON.parse(readFileSync(0, "utf8"));
const trace = await new TraceReader().read(payload);
const locator = locatorOf(trace);
const chosen = { file: printedIn(trace).file(source[0]), line: source[1] };

const answers = {
  locations: lines.map(([index, side, line]) => {
    const step = trace.steps[index];
    const { unit, offset } = step.pairing[side].locate(line - 1);
    const stack = locator.shown(step, side, unit)[unit.table.atLine(offset)];
    return locator.frames(stack).map(({ line, column }) => [line, column, stack < 0]);
  }),
  charted: countsOver(trace, trace.steps, chosen).map(({ total }) => total),
  listed: trace.steps.map((at) => countsAt(trace, at, "after", chosen.file).get(chosen.line) ?? 0),
};
process.stdout.write(JSON.stringify(answers));
