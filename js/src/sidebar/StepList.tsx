import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { isUndecided } from "../analysis/counts";
import { useKeys } from "../app/keys";
import type { Viewer } from "../app/viewer";
import { intervalOf, offsets } from "../payload/sorted";
import type { Step, Trace } from "../payload/trace";
import { EmptyState } from "../ui/controls";
import { fullName, runsOf, shortName } from "../ui/names";
import { useSize } from "../ui/size";
import { counted, formatNumber } from "../ui/text";
import { rowsInView, scrollToShow } from "../ui/window";
import { type Entry, type Heading, outcomeOf } from "./entries";
import { extraLinesOf, StepRow } from "./StepRow";

interface Props {
  viewer: Viewer;
  entries: Entry[];
  folds: ReadonlyMap<string, boolean>;
  isGrouped: boolean;
  /** It changes when the user asks for another list, and not when this one fills in. */
  listing: string;
  choose(step: Step, isRange: boolean): void;
  setFold(key: string, isFolded: boolean): void;
}

const HEIGHTS = { row: 24, extraLine: 16, idle: 18, leap: 120 };

export function StepList({ viewer, entries, folds, isGrouped, listing, choose, setFold }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const trace = viewer.trace.value;
  const showsScope = !isGrouped && !viewer.state.focus.value;
  const tops = useMemo(
    () =>
      offsets(entries.length, (at) => {
        const entry = entries[at];
        if (!("step" in entry)) return entry.kind === "idle" ? HEIGHTS.idle : HEIGHTS.row;
        return HEIGHTS.row + HEIGHTS.extraLine * extraLinesOf(entry, showsScope);
      }),
    [entries],
  );
  const [first, last] = [viewer.step.value, viewer.lastStep.value];
  const loose = viewer.looseEnd();
  const current = entries.findIndex((entry) => "step" in entry && entry.step === loose);

  // Rows come and go as a trace grows or is analysed, and those on the screen must stay put.
  const anchors = useRef<[key: string, offset: number][]>([]);
  const follow = ({ scrollTop: top }: HTMLElement) => {
    const at = Math.max(intervalOf(tops, top), 0);
    anchors.current = entries.slice(at, at + 20).map(({ key }, n) => [key, top - tops[at + n]]);
    setScrollTop(top);
  };
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const places = new Map(entries.map(({ key }, at) => [key, tops[at]]));
    const [key, offset] = anchors.current.find(([each]) => places.has(each)) ?? ["", 0];
    if (element.scrollTop > 0) element.scrollTop = (places.get(key) ?? 0) + offset;
    follow(element);
  }, [entries]);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || current < 0 || !height) return;
    const nearest = scrollToShow(tops[current], tops[current + 1], element.scrollTop, height);
    // After a leap, the passes on both sides are of interest.
    const isLeap = Math.abs(nearest - element.scrollTop) > HEIGHTS.leap;
    element.scrollTop = isLeap ? tops[current] - height / 2 : nearest;
    follow(element);
  }, [loose?.index, current < 0, listing, height > 0]);

  const foldHere = (isFolded: boolean) => {
    const [entry, next] = entries.slice(current, current + 2);
    if (!entry || !("step" in entry)) return;
    const isRun = (each?: Entry): each is Heading =>
      !!each && "kind" in each && each.kind === "idle";
    const run = entries.filter(isRun).find(({ members }) => members.includes(entry));
    const target = entry.hasChildren ? entry : (run ?? (isRun(next) ? next : undefined));
    if (target) setFold(target.key, isFolded);
  };
  useKeys(viewer, { "[": () => foldHere(true), "]": () => foldHere(false) });

  const shown = rowsInView(tops, scrollTop, height);
  return (
    <div class="step-list" ref={scroller} onScroll={(event) => follow(event.currentTarget)}>
      {entries.length === 0 && <EmptyState>No pass matches the filters.</EmptyState>}
      <div style={{ height: `${tops[entries.length]}px`, paddingTop: `${tops[shown[0]] ?? 0}px` }}>
        {shown.map((at) => {
          const entry = entries[at];
          const isFolded = "step" in entry ? !!folds.get(entry.key) : entry.isFolded;
          const fold = { isFolded, toggle: () => setFold(entry.key, !isFolded) };
          const size = { height: `${tops[at + 1] - tops[at]}px` };
          if ("step" in entry) {
            const { index } = entry.step;
            const isSelected = !!first && !!last && index >= first.index && index <= last.index;
            const props = { viewer, entry, isSelected, showsScope, choose, fold, size };
            return <StepRow key={entry.key} {...props} />;
          }
          return (
            <button
              key={entry.key}
              type="button"
              class={entry.kind === "idle" ? "idle-run" : "phase"}
              style={size}
              aria-expanded={!isFolded}
              onClick={fold.toggle}
            >
              <span class="twisty" aria-hidden="true" />
              <HeadingText trace={trace} heading={entry} />
            </button>
          );
        })}
      </div>
    </div>
  );
}

function HeadingText({ trace, heading }: { trace: Trace; heading: Heading }) {
  const { kind, name, members } = heading;
  if (kind === "idle") {
    const { length } = members;
    const text = runsOf(trace) ? `${formatNumber(length)} the same` : counted(length, "no-op");
    return <span class="clipped">{text}</span>;
  }
  if (kind === "phase") {
    return (
      <>
        <span class="clipped">{name || "passes"}</span>
        <span class="muted">{formatNumber(members.length)}</span>
      </>
    );
  }
  const changed = members.filter((each) => outcomeOf(each) === "changed").length;
  return (
    <>
      <span class="clipped clipped-start" title={fullName(trace, name)}>
        <bdi>{name ? shortName(trace, name) : "Whole program"}</bdi>
      </span>
      {members.some((each) => outcomeOf(each) === "failed") && (
        <span class="badge badge-error">failed</span>
      )}
      <span class="muted" title="How many of its passes changed something">
        {members.some(({ step }) => isUndecided(step)) && "≤ "}
        {changed}/{members.length}
      </span>
    </>
  );
}
