/** The `checks` attachment, which testing/checking/session.py describes. */

import { memoized } from "../../analysis/memo";
import type { Side } from "../../payload/format";
import type { Step, Trace } from "../../payload/trace";

export type Status = "passed" | "wrong" | "crashed" | "hung" | "skipped";

export interface Latency {
  median_us: number;
  mad_us: number;
  runs: number;
}

export interface Picture {
  /** Elements in a row of the output. */
  width: number;
  cell: [tall: number, wide: number];
  /** A digit for each cell: 0 where all its elements match, 9 where none does. */
  rows: string[];
}

export interface Output {
  name: string;
  dtype: string;
  shape: number[];
  verdict: {
    ok: boolean;
    n_checked: number;
    n_mismatch: number;
    max_abs_err: number | null;
    max_ulp_err: number | null;
    first_bad_index: number | null;
    detail: string;
  };
  picture?: Picture;
  samples?: [index: number, actual: string, expected: string][];
}

export interface Run {
  status: Status;
  detail: string;
  reference: boolean;
  latency: Latency | null;
  outputs: Output[];
}

export interface Finding {
  kind: "broke" | "slowed" | "began";
  step: number;
  side: Side;
  suspects: number[];
  run: number;
  baseline: number | null;
}

interface Stored {
  runner: string;
  bisection: boolean;
  executions: number;
  runs: Run[];
  points: [step: number, side: Side, run: number][];
  findings: Finding[];
}

/** Its maps are by step number. */
export interface Results extends Stored {
  steps: Map<number, Step>;
  after: Map<number, Run>;
  before: Map<number, Run>;
  blamed: Map<number, Finding>;
  /** Where the reference ran, if it is a snapshot. */
  reference?: { step: number; side: Side };
}

export const resultsOf = memoized((trace: Trace): Results | null => {
  const stored = trace.attachments.checks as Stored | undefined;
  if (!stored) return null;
  const steps = new Map(trace.steps.map((step) => [step.number, step]));
  const results: Results = {
    ...stored,
    steps,
    after: new Map(),
    before: new Map(),
    blamed: new Map(),
  };
  let previous: Run | undefined;
  for (const [step, side, index] of stored.points) {
    const run = stored.runs[index];
    // A bisection leaves gaps, so the previous run may be from long before.
    if (previous && !stored.bisection && !results.before.has(step)) {
      results.before.set(step, previous);
    }
    results[side].set(step, run);
    if (run.reference) results.reference ??= { step, side };
    previous = run;
  }
  for (const finding of stored.findings) {
    for (const step of finding.suspects) results.blamed.set(step, finding);
  }
  return results;
});

export function isBad({ status }: Run): boolean {
  return status !== "passed" && status !== "skipped";
}

/** The step to open for a finding. */
export function culpritOf({ suspects, step }: Finding): number {
  return suspects.at(-1) ?? step;
}
