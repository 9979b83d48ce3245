import { useMemo } from "preact/hooks";
import { accountIn } from "../analysis/account";
import { countPairing, isChanged, isUndecided, sizeOf } from "../analysis/counts";
import type { Viewer } from "../app/viewer";
import type { Step, Trace } from "../payload/trace";
import { fullName, runsOf, shortName } from "../ui/names";
import { counted, formatSeconds } from "../ui/text";
import { StepVerdict } from "../views/checks/hooks";
import { RemarksBadge } from "../views/source/remarks";
import type { StepEntry } from "./entries";
import { LineCounts } from "./LineCounts";

interface Props {
  viewer: Viewer;
  entry: StepEntry;
  isSelected: boolean;
  /** Not where a heading or a filter already tells it. */
  showsScope: boolean;
  size: { height: string };
  fold: { isFolded: boolean; toggle(): void };
  choose(step: Step, isRange: boolean): void;
}

const INDENT = 12;
/** A longer function's name gets a line of its own. */
const MAX_INLINE_SCOPE = 12;

/** How many lines a row has below its first. */
export function extraLinesOf({ step, counts }: StepEntry, showsScope: boolean): number {
  const hasAccount = isChanged(counts) || isUndecided(step);
  return Number(hasAccount) + Number(showsScope && step.scope.length > MAX_INLINE_SCOPE);
}

export function StepRow({ viewer, entry, isSelected, showsScope, size, fold, choose }: Props) {
  const { step, counts } = entry;
  const trace = viewer.trace.value;
  const name = step.scope ? `${step.name} on ${fullName(trace, step.scope)}` : step.name;
  const scope = showsScope ? shortName(trace, step.scope) : "";
  const isInline = step.scope.length <= MAX_INLINE_SCOPE;
  const time = step.seconds === null ? "" : formatSeconds(step.seconds);
  const focus = step.scope ? "" : viewer.state.focus.value;
  const account = useMemo(() => shortName(trace, accountIn(step.pairing, focus)), [step, focus]);
  return (
    <div class="step-row" style={{ ...size, "--indent": `${entry.depth * INDENT}px` }}>
      <button
        type="button"
        class={`step ${isChanged(counts) || isUndecided(step) ? "" : "step-unchanged"}`}
        data-step={step.number}
        aria-current={isSelected}
        title={[name, account, time, step.error].filter(Boolean).join("\n")}
        onClick={(event) => choose(step, event.shiftKey)}
      >
        <span class="step-number">{step.number}</span>
        <span class="step-line">
          <span class="step-name clipped">
            {step.name}
            {scope && isInline && <span class="muted"> {scope}</span>}
          </span>
          {step.warnings.length > 0 && (
            <span
              class="badge badge-warning"
              role="img"
              aria-label={counted(step.warnings.length, "warning")}
            >
              !
            </span>
          )}
          <RemarksBadge step={step} />
          {step.status === "failed" && <span class="badge badge-error">failed</span>}
          <StepVerdict trace={trace} step={step} />
          <Growth viewer={viewer} step={step} />
          <MatchCount viewer={viewer} step={step} />
          {isChanged(counts) ? (
            <LineCounts counts={counts} />
          ) : (
            <span class="step-status">{statusOf(entry, trace)}</span>
          )}
        </span>
        {scope && !isInline && (
          <span class="step-scope clipped clipped-start">
            <bdi>{scope}</bdi>
          </span>
        )}
        {isChanged(counts) && <span class="step-account clipped">{account}</span>}
        {isUndecided(step) && <span class="step-account clipped">not analysed yet</span>}
      </button>
      {entry.hasChildren && (
        <button
          type="button"
          class="step-fold"
          aria-label={`Passes inside ${step.name}`}
          aria-expanded={!fold.isFolded}
          onClick={fold.toggle}
        >
          <span class="twisty" />
        </button>
      )}
    </div>
  );
}

function statusOf({ step, counts }: StepEntry, trace: Trace): string {
  if (step.status === "failed" || isUndecided(step)) return "";
  if (step.missing === "after" && trace.isGrowing) return "running";
  if (step.missing) return `no ${step.missing}`;
  return counts.hidden ? "ignored" : runsOf(trace) ? "same" : "no-op";
}

/** Once two runs have parted, every later step differs. This tells those that add to it. */
function Growth({ viewer, step }: { viewer: Viewer; step: Step }) {
  const trace = viewer.trace.value;
  if (!runsOf(trace) || trace.pending) return null;
  const previous = trace.steps.findLast(
    ({ index, program, scope, missing }) =>
      index < step.index && program === step.program && scope === step.scope && !missing,
  );
  const size = ({ pairing }: Step) => sizeOf(countPairing(pairing, viewer.ignoredThroughout.value));
  if (!previous || step.missing || size(step) <= size(previous)) return null;
  const label = `More lines differ than after ${previous.number} ${previous.name}`;
  return (
    <span class="badge badge-warning" role="img" aria-label={label} title={label}>
      ▲
    </span>
  );
}

function MatchCount({ viewer, step }: { viewer: Viewer; step: Step }) {
  const counts = viewer.matchCounts.value?.map((run) => run[step.index]);
  if (!counts || !viewer.hasMatches.value) return null;
  const [a, b] = counts;
  const isNotable = b ? a.total !== b.total : a.change;
  return (
    <span
      class={`badge ${isNotable ? "badge-match" : ""}`}
      title={`Matches after this pass${b ? ", in run A and in run B" : ""}`}
    >
      {counts.map(({ total }) => total).join(" | ")}
    </span>
  );
}
