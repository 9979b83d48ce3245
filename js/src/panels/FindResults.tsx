import { useMemo } from "preact/hooks";
import type { Tally } from "../analysis/totals";
import type { Viewer } from "../app/viewer";
import { hasChildren, type Step } from "../payload/trace";
import { Button, Group } from "../ui/controls";
import { runsOf, stepTitle } from "../ui/names";
import { textOf } from "../ui/Sheet";
import { counted, formatNumber } from "../ui/text";
import { useCurrentInView } from "../ui/window";
import { finderOf } from "../views/diff/finder";
import { goToMatch } from "./FindBox";
import { notReady } from "./Progress";

const MAX_LISTED = 100;
const RUNS = ["A", "B"];

/** The passes that change how often the query occurs. The sidebar has the count after each. */
export function FindResults({ viewer }: { viewer: Viewer }) {
  const [query, counts] = [viewer.query.value, viewer.matchCounts.value];
  const strip = useCurrentInView([counts, viewer.step.value], 4);
  if (!query) return null;
  return (
    <div class="find-results" ref={strip} role="status" aria-label="Where the count changes">
      {query instanceof Error && query.message}
      {query instanceof RegExp && !counts && notReady("The count", viewer.trace.value)}
      {counts && <Turns viewer={viewer} counts={counts} />}
      {query instanceof RegExp && <InReports viewer={viewer} pattern={query} />}
    </div>
  );
}

function Turns({ viewer, counts }: { viewer: Viewer; counts: Tally[][] }) {
  const [trace, steps, programs] = [viewer.trace.value, viewer.steps.value, viewer.programs.value];
  const finder = finderOf(viewer);
  const program = viewer.step.value?.program;
  const turns = finder.turns.value.filter((step) => step.program === program);
  const occursAt = ({ index }: Step) =>
    counts.some((run) => Object.values(run[index]).some(Boolean));
  const others = useMemo(
    () => [...programs].flatMap(([name, own]) => (name !== program && own.find(occursAt)) || []),
    [counts, program],
  );
  if (!steps.length) return null;
  const starts = counts.map((run) => run[steps[0].index].start);
  const [a, b] = starts.map(formatNumber);
  const start = runsOf(trace) ? `Run A has ${a} and run B has ${b}` : a;
  const nowhere = runsOf(trace)
    ? "either run"
    : others.length
      ? "any pass of this program"
      : "any pass";
  const changeAt = ({ index }: Step) =>
    counts.map((run, at) => {
      const { total, change, between } = run[index];
      const from = change + between ? `${formatNumber(total - change - between)} → ` : "";
      if (runsOf(trace)) return `${RUNS[at]} ${from}${formatNumber(total)}`;
      // The total after a pass holds the work of those that it ran, too.
      if (!between && !hasChildren(trace.steps, index)) return `${from}${formatNumber(total)}`;
      const unowned = between ? `${textOf(between, true)} by no printed pass` : "";
      return [textOf(change, true), unowned].filter(Boolean).join(", ");
    });
  return (
    <>
      <span>
        {steps.some(occursAt)
          ? `${start} at the start${turns.length ? ", then" : ", and no pass changes that."}`
          : `It is not in the IR of ${nowhere}.`}
      </span>
      <StepButtons
        viewer={viewer}
        steps={turns}
        open={(step) => finder.open(step)}
        detail={(step) => changeAt(step).join(", ")}
      />
      {others.length > 0 && <span>Found in {counted(others.length, "other program")}:</span>}
      {others.slice(0, MAX_LISTED).map((step) => (
        <Button key={step.index} onClick={() => finder.open(step)}>
          <span class="clipped">{step.program}</span>
        </Button>
      ))}
    </>
  );
}

/** The passes whose remarks, warnings or error hold it. Those are no part of the counts. */
function InReports({ viewer, pattern }: { viewer: Viewer; pattern: RegExp }) {
  const steps = viewer.steps.value;
  const found = useMemo(() => {
    const said = (step: Step) => [step.error, ...step.warnings, ...step.remarks.map((at) => at[1])];
    return steps.filter((step) => said(step).some((text) => text && text.search(pattern) >= 0));
  }, [steps, pattern]);
  if (!found.length) return null;
  return (
    <>
      <span>It is in the remarks or messages of:</span>
      <StepButtons
        viewer={viewer}
        steps={found}
        open={({ number }) => viewer.update({ step: number })}
      />
    </>
  );
}

interface ButtonsProps {
  viewer: Viewer;
  steps: Step[];
  open(step: Step): void;
  detail?(step: Step): string;
}

function StepButtons({ viewer, steps, open, detail }: ButtonsProps) {
  return (
    <>
      {steps.slice(0, MAX_LISTED).map((step) => (
        <Button key={step.index} pressed={step === viewer.step.value} onClick={() => open(step)}>
          <span class="muted">{step.number}</span>{" "}
          <span class="clipped">{stepTitle(viewer.trace.value, step)}</span> <b>{detail?.(step)}</b>
        </Button>
      ))}
      {steps.length > MAX_LISTED && <span>and {steps.length - MAX_LISTED} more passes</span>}
    </>
  );
}

/** For the diff's status line. */
export function MatchPosition({ viewer }: { viewer: Viewer }) {
  if (!viewer.pattern.value) return null;
  const { matches, index } = finderOf(viewer);
  const { length } = matches.value;
  return (
    <>
      <Group label="Matches">
        <Button label="Previous match (M)" onClick={() => goToMatch(viewer, -1)}>
          ‹
        </Button>
        <Button label="Next match (m)" onClick={() => goToMatch(viewer, 1)}>
          ›
        </Button>
      </Group>
      <span class="find-position">
        {index.value >= 0 && `${formatNumber(index.value + 1)} of `}
        {length ? counted(length, "matching line") : "No match here"}
      </span>
    </>
  );
}
