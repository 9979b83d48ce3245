/** What passes said that they did to a line of source, or why they did not. */

import { memoized } from "../../analysis/memo";
import type { Viewer } from "../../app/viewer";
import type { Step } from "../../payload/trace";
import { counted, formatNumber } from "../../ui/text";
import { placeName, sourceOf } from "./model";

const MAX_SHOWN = 200;
const SIGNS = { missed: "✗", done: "✓", note: "i" };
const WORDS = { missed: "Missed", done: "Done", note: "Remark" };

export interface Remark {
  step: Step;
  kind: keyof typeof SIGNS;
  text: string;
  file: string;
  line: number;
}

export const remarksOf = memoized((step: Step) =>
  step.remarks.map(([kind, text, file, line]): Remark => ({ step, kind, text, file, line })),
);

export function RemarkText({ remark: { kind, text } }: { remark: Remark }) {
  return (
    <span class="remark" data-kind={kind}>
      <b>{WORDS[kind]}</b> {text}
    </span>
  );
}

/** The kind that matters most among some remarks. */
export function leadingKind(remarks: Remark[]): Remark["kind"] | undefined {
  return (["missed", "done", "note"] as const).find((kind) =>
    remarks.some((remark) => remark.kind === kind),
  );
}

/** For a line of source, which one pass may have optimised though another missed something. */
export function Signs({ remarks }: { remarks: Remark[] }) {
  const done = remarks.filter(({ kind }) => kind === "done");
  return [...new Set([done, remarks].map(leadingKind))].map(
    (kind) =>
      kind && (
        <span key={kind} class="remark" data-kind={kind}>
          <b>{SIGNS[kind]}</b>
        </span>
      ),
  );
}

/** For the list of passes, where one that says why it did nothing would look like any other. */
export function RemarksBadge({ step }: { step: Step }) {
  const kind = leadingKind(remarksOf(step));
  if (!kind) return null;
  const label = counted(step.remarks.length, "remark");
  return (
    <span class="badge remark" data-kind={kind} role="img" aria-label={label} title={label}>
      <b>{SIGNS[kind]}</b> {formatNumber(step.remarks.length)}
    </span>
  );
}

/** For the heading of a step or a range. */
export function StepRemarks({ viewer, steps }: { viewer: Viewer; steps: Step[] }) {
  const [model, remarks] = [sourceOf(viewer), steps.flatMap(remarksOf)];
  if (!remarks.length) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="remarks" aria-label="Remarks" tabIndex={0}>
      {remarks.slice(0, MAX_SHOWN).map((remark, at) => {
        const [file, { line }] = [model.printed.value.file(remark.file), remark];
        return (
          <div key={at}>
            {file && (
              <button type="button" title={file.name} onClick={() => model.choose({ file, line })}>
                {placeName({ file, line })}
              </button>
            )}
            {steps.length > 1 && <span class="muted">{remark.step.name} </span>}
            <RemarkText remark={remark} />
          </div>
        );
      })}
      {remarks.length > MAX_SHOWN && <div>and {remarks.length - MAX_SHOWN} more</div>}
    </section>
  );
}
