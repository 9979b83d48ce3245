/** How far the compilation got, and how far its analysis has. */

import { useMemo } from "preact/hooks";
import { firstFailure } from "../analysis/counts";
import type { Viewer } from "../app/viewer";
import type { Trace } from "../payload/trace";
import { Button, EmptyState } from "../ui/controls";
import { runsOf, stepTitle } from "../ui/names";
import { counted, formatNumber } from "../ui/text";

/** Says that a pass failed, wherever the user is. The error itself stands under that pass. */
export function Failure({ viewer }: { viewer: Viewer }) {
  const [trace, steps] = [viewer.trace.value, viewer.steps.value];
  const failed = useMemo(() => firstFailure(steps) ?? firstFailure(trace.steps), [steps]);
  if (!failed) return null;
  const own = viewer.programs.value.get(failed.program) ?? [];
  const subject = failed.program ? `The compilation of ${failed.program}` : "The compilation";
  // A driver may catch the error and go on.
  const hasGoneOn = own.some((step) => step.index > failed.index && step.depth <= failed.depth);
  const pass = `${failed.number} ${stepTitle(trace, failed)}`;
  return (
    <div class="failure" role="status">
      <b>
        {hasGoneOn || runsOf(trace) ? `Pass ${pass} failed.` : `${subject} failed in pass ${pass}.`}
      </b>
      {failed !== viewer.step.value && (
        <Button onClick={() => viewer.update({ step: failed.number, to: null, view: "diff" })}>
          Show it
        </Button>
      )}
    </div>
  );
}

export function Progress({ trace: { steps, pending } }: { trace: Trace }) {
  if (!pending) return null;
  const done = steps.length - pending;
  const text = `Analysed ${formatNumber(done)} of ${counted(steps.length, "pass", "passes")}`;
  return (
    <span class="analysing" title={text}>
      <progress aria-label={text} max={steps.length} value={done} />
      Analysing {Math.floor((100 * done) / steps.length)}%
    </span>
  );
}

/** For whatever looks across passes. */
export function notReady(subject: string, { pending }: Trace): string {
  return `${subject} is not ready: ${counted(pending, "pass is", "passes are")} still to be analysed.`;
}

/** In place of a step or a range that has no pairing yet. */
export function Waiting({ viewer }: { viewer: Viewer }) {
  const [trace, first, last] = [viewer.trace.value, viewer.step.value, viewer.lastStep.value];
  if (!first || !last) return null;
  return (
    <EmptyState>
      {first === last
        ? `Pass ${first.number} ${stepTitle(trace, first)} is not analysed yet.`
        : notReady(`The range from ${first.number} to ${last.number}`, trace)}
    </EmptyState>
  );
}

export function HistoryWaiting({ viewer }: { viewer: Viewer }) {
  const trace = viewer.trace.value;
  if (!trace.pending || !viewer.selected.value) return null;
  return <div class="not-ready">{notReady("The history", trace)}</div>;
}
