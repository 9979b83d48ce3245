import { useMemo, useRef, useState } from "preact/hooks";
import { countPairing, sizeOf } from "../../analysis/counts";
import { useKeptScroll } from "../../app/kept";
import type { Viewer } from "../../app/viewer";
import { notReady } from "../../panels/Progress";
import type { Step } from "../../payload/trace";
import { EmptyState, StatusLine } from "../../ui/controls";
import { FittedSheet } from "../../ui/FittedSheet";
import { runsOf, stepTitle } from "../../ui/names";
import { ROW_HEIGHT } from "../../ui/Sheet";
import { useSize } from "../../ui/size";
import { checkTracks } from "../checks/hooks";
import type { ViewDefinition } from "../definition";
import { Chart } from "./Chart";
import { rankingOf } from "./ranking";
import { narrowed, programTracks } from "./tracks";

const MIN_CHART_HEIGHT = 120;
const MAX_CHART_HEIGHT = 320;
const STRIP_HEIGHT = 70;
const CAPTION_HEIGHT = 56;
const RANKED_ROWS = 8;
const MIN_HINT_WIDTH = 800;

function Overview({ viewer }: { viewer: Viewer }) {
  const trace = viewer.trace.value;
  if (trace.pending) return <EmptyState>{notReady("The overview", trace)}</EmptyState>;
  return <Charts viewer={viewer} />;
}

function Charts({ viewer }: { viewer: Viewer }) {
  const area = useRef<HTMLElement>(null);
  const size = useSize(area);
  useKeptScroll(viewer, "overview", area, undefined, size.width > 0);
  const [pointed, setPointed] = useState<number>();
  const [trace, steps, ignored] = [
    viewer.trace.value,
    viewer.steps.value,
    viewer.ignoredThroughout.value,
  ];
  const open = ({ number }: Step) => viewer.update({ step: number, to: null, view: "diff" });
  const { tracks, weights, ranking } = useMemo(() => {
    const all = [...checkTracks(trace), ...programTracks(trace, viewer.units.peek(), ignored)];
    return {
      tracks: all.map((track) => narrowed(track, steps)),
      weights: steps.map(({ pairing }) => sizeOf(countPairing(pairing, ignored))),
      // The differences between two runs pile up, so no pass answers for its own.
      ranking: runsOf(trace) ? undefined : rankingOf(trace, steps, ignored, open),
    };
  }, [trace, steps, ignored]);
  const rankedHeight = ranking?.rows.length
    ? (Math.min(ranking.rows.length, RANKED_ROWS) + 2) * ROW_HEIGHT + 2
    : 0;
  const share = Math.floor((size.height - rankedHeight) / tracks.length) - CAPTION_HEIGHT;
  const height = Math.min(Math.max(share, MIN_CHART_HEIGHT), MAX_CHART_HEIGHT);
  const selected = steps.indexOf(viewer.step.value as Step);
  const step = steps.at(pointed ?? selected);
  const account = step?.pairing.account;
  const outcome = runsOf(trace)
    ? account
      ? `run B differs from run A by ${account}`
      : "run A and run B are the same"
    : account || "no change";
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="overview" ref={area} aria-label="Charts" tabIndex={0}>
        {ranking && rankedHeight > 0 && (
          <div class="ranking">
            <h3>{ranking.caption}</h3>
            <div style={{ height: `${rankedHeight}px` }}>
              <FittedSheet name="ranking" data={ranking} />
            </div>
          </div>
        )}
        {size.width > 0 &&
          tracks.map((track) => (
            <Chart
              key={track.title}
              {...{ track, steps, selected, pointed, weights }}
              height={track.isStrip ? STRIP_HEIGHT : height}
              width={size.width}
              onPoint={setPointed}
              onChoose={(at) => open(steps[at])}
            />
          ))}
      </section>
      <StatusLine>
        <span class="clipped" title={outcome}>
          After <b>{step && `${step.number} ${stepTitle(trace, step)}`}</b>: {outcome}
        </span>
        {size.width > MIN_HINT_WIDTH && <span class="status-aside">Click to open a pass</span>}
      </StatusLine>
    </>
  );
}

export const overviewView: ViewDefinition = {
  id: "overview",
  label: "Overview",
  isAvailable: ({ steps }) => steps.length > 1,
  showsStep: false,
  Component: Overview,
};
