import { useMemo, useRef, useState } from "preact/hooks";
import type { Viewer } from "../../app/viewer";
import { StatusLine } from "../../ui/controls";
import { useSize } from "../../ui/size";
import { checkTracks } from "../checks/hooks";
import type { ViewDefinition } from "../definition";
import { Chart } from "./Chart";
import { programTracks } from "./tracks";

const MIN_CHART_HEIGHT = 120;
const MAX_CHART_HEIGHT = 320;
const STRIP_HEIGHT = 70;
const CAPTION_HEIGHT = 56;

function Overview({ viewer }: { viewer: Viewer }) {
  const area = useRef<HTMLElement>(null);
  const size = useSize(area);
  const [pointed, setPointed] = useState<number>();
  const trace = viewer.trace.value;
  const { steps, units } = trace;
  const tracks = useMemo(() => [...checkTracks(trace), ...programTracks(steps, units)], [trace]);
  const share = Math.floor(size.height / tracks.length) - CAPTION_HEIGHT;
  const height = Math.min(Math.max(share, MIN_CHART_HEIGHT), MAX_CHART_HEIGHT);
  const selected = viewer.step.value?.index ?? -1;
  const step = steps.at(pointed ?? selected);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="overview" ref={area} aria-label="Charts" tabIndex={0}>
        {size.width > 0 &&
          tracks.map((track) => (
            <Chart
              key={track.title}
              {...{ track, steps, selected, pointed }}
              height={track.isStrip ? STRIP_HEIGHT : height}
              width={size.width}
              onPoint={setPointed}
              onChoose={(index) =>
                viewer.update({ step: steps[index].number, to: null, view: "diff" })
              }
            />
          ))}
      </section>
      <StatusLine>
        <span class="clipped">
          After <b>{`${step?.number} ${step?.name}`}</b>
          {step?.scope && ` on ${step.scope}`}: {step?.pairing.account || "no change"}
        </span>
        <span class="status-aside">Click a chart to open that pass</span>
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
