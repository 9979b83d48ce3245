import { useMemo, useState } from "preact/hooks";
import type { Viewer } from "../../app/viewer";
import { notReady } from "../../panels/Progress";
import type { Step } from "../../payload/trace";
import { Button } from "../../ui/controls";
import { stepTitle } from "../../ui/names";
import { textOf } from "../../ui/Sheet";
import { counted, formatNumber } from "../../ui/text";
import { useCurrentInView } from "../../ui/window";
import { type Count, countsOver, type SourceLine } from "./census";
import { placeName } from "./model";
import { leadingKind, type Remark, RemarkText } from "./remarks";

const MAX_LISTED = 300;

interface Props {
  viewer: Viewer;
  source: SourceLine;
  remarks: Remark[];
}

/** What became of one line: its count after each pass, and what the passes said of it. */
export function LineFate({ viewer, source, remarks }: Props) {
  const [trace, steps, current] = [viewer.trace.value, viewer.steps.value, viewer.lastStep.value];
  const counts = useMemo(
    () => (trace.pending ? [] : countsOver(trace, steps, source)),
    [trace, steps, source.file, source.line],
  );
  // Whoever clicks a ✗ asks why, and the counts of many passes would bury the answer.
  const [wantsRemarks, setWantsRemarks] = useState(leadingKind(remarks) === "missed");
  const isFiltered = wantsRemarks && remarks.length > 0;
  const list = useCurrentInView([counts, current, isFiltered]);
  const remarking = new Set(remarks.map(({ step }) => step));
  const turns = counts.filter(
    ({ step, change, between }) => remarking.has(step) || (!isFiltered && (change || between)),
  );
  const now = counts.find(({ step }) => step === current)?.total;
  const open = (step: Step) => viewer.update({ step: step.number });
  return (
    <section class="source-fate" aria-label="Operations after each pass">
      <div class="source-heading">
        <b class="clipped">{placeName(source)}</b>
        <span class="muted clipped">
          {trace.pending ? notReady("The count", trace) : counted(now ?? 0, "operation")}
        </span>
        {remarks.length > 0 && (
          <Button
            title="List only the passes that remark on this line"
            pressed={isFiltered}
            onClick={() => setWantsRemarks(!isFiltered)}
          >
            Remarks
          </Button>
        )}
        <Button label="Clear the selected line" onClick={() => viewer.update({ source: null })}>
          ×
        </Button>
      </div>
      {counts.length > 1 && <Profile {...{ counts, current, open }} />}
      <div class="source-turns" ref={list}>
        {turns.slice(0, MAX_LISTED).map(({ step, total, change, between }) => (
          <button
            key={step.index}
            type="button"
            aria-current={step === current}
            onClick={() => open(step)}
          >
            <span class="clipped">
              <span class="muted">{step.number}</span> {stepTitle(trace, step)}
            </span>
            <span class="muted">
              {[textOf(change, true), between && `${textOf(between, true)} by no printed pass`]
                .filter(Boolean)
                .join(", ")}
            </span>
            <b>{formatNumber(total)}</b>
            {remarks.map((each, at) => each.step === step && <RemarkText key={at} remark={each} />)}
          </button>
        ))}
        {turns.length > MAX_LISTED && (
          <p class="muted">and {turns.length - MAX_LISTED} more passes</p>
        )}
        {!turns.length && !trace.pending && <p class="muted">No pass changes that.</p>}
      </div>
    </section>
  );
}

/** The list below says the same to the keyboard. */
function Profile({
  counts,
  current,
  open,
}: {
  counts: Count[];
  current?: Step;
  open(step: Step): void;
}) {
  const most = counts.reduce((highest, { total }) => Math.max(highest, total), 1);
  const outline = counts.map(({ total }, at) => `V${most - total}H${at + 1}`).join("");
  const position = counts.findIndex(({ step }) => step === current) + 0.5;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: see above
    <svg
      class="source-profile"
      role="img"
      aria-label={`At most ${counted(most, "operation")}`}
      viewBox={`0 0 ${counts.length} ${most}`}
      preserveAspectRatio="none"
      onClick={({ clientX, currentTarget }) => {
        const { left, width } = currentTarget.getBoundingClientRect();
        const count = counts[Math.floor(((clientX - left) / width) * counts.length)];
        if (count) open(count.step);
      }}
    >
      <title>{`Operations after each pass, up to ${formatNumber(most)}`}</title>
      <path d={`M0 ${most}${outline}V${most}z`} />
      <path class="source-now" d={`M${position} 0V${most}`} />
    </svg>
  );
}
