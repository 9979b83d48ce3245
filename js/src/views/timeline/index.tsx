import { signal } from "@preact/signals";
import { memoized } from "../../analysis/memo";
import { useKeys } from "../../app/keys";
import type { Viewer } from "../../app/viewer";
import { Button, EmptyState, Toolbar, ZoomButtons } from "../../ui/controls";
import { Notices } from "../../ui/Notices";
import { scaled } from "../../ui/ranges";
import type { ViewDefinition } from "../definition";
import { Figures, Status } from "./Figures";
import { Plot } from "./Plot";
import { sceneOf } from "./scene";
import { designsOf } from "./stored";

const PAN_SHARE = 0.2;
const chosenIn = memoized((_: Viewer) => signal(0));

function TimelineView({ viewer }: { viewer: Viewer }) {
  const [designs, chosen] = [designsOf(viewer.trace.value), chosenIn(viewer)];
  const design = designs[chosen.value] ?? designs[0];
  const scene = sceneOf(design);
  const [range, showsEmpty] = [scene.range.value, scene.showsEmpty.value];
  const zoomIn = () => scene.zoom(0.5);
  const zoomOut = () => scene.zoom(2);
  const fit = () => scene.show(scene.whole);
  const closeIn = () => range && scene.show(scaled(range, 1.2));
  const back = () => scene.pan(-PAN_SHARE);
  const on = () => scene.pan(PAN_SHARE);
  useKeys(viewer, {
    ...{ "+": zoomIn, "=": zoomIn, "-": zoomOut, f: fit, z: closeIn },
    ...{ a: back, ArrowLeft: back, d: on, ArrowRight: on },
    ...{ w: () => scene.changeTrack(-1), s: () => scene.changeTrack(1) },
    ...{ n: () => scene.step(1), p: () => scene.step(-1) },
    r: () => scene.selectRange(...scene.frame.peek()),
    ...(range && { Escape: () => scene.pick() }),
  });
  return (
    <>
      <Toolbar>
        {designs.length > 1 && (
          <select
            class="field"
            aria-label="Timeline"
            value={designs.indexOf(design)}
            onChange={(event) => {
              chosen.value = Number(event.currentTarget.value);
            }}
          >
            {designs.map(({ title }, at) => (
              <option key={at} value={at}>
                {title}
              </option>
            ))}
          </select>
        )}
        <input
          class="field"
          type="search"
          aria-label="Filter tracks"
          placeholder="Filter tracks"
          value={scene.filter.value}
          onInput={(event) => {
            scene.filter.value = event.currentTarget.value;
          }}
        />
        <ZoomButtons subject="timeline" {...{ zoomIn, zoomOut, fit }}>
          <Button title="Zoom to the selection (z)" disabled={!range} onClick={closeIn}>
            Selection
          </Button>
        </ZoomButtons>
        <Button
          title="Also list the tracks on which nothing happened"
          pressed={showsEmpty}
          onClick={() => {
            scene.showsEmpty.value = !showsEmpty;
          }}
        >
          Empty tracks
        </Button>
      </Toolbar>
      <Notices label="About this timeline" warnings={design.warnings} notes={design.notes} />
      {scene.listed.value.length ? (
        <Plot key={designs.indexOf(design)} {...{ viewer, scene }} />
      ) : (
        <EmptyState>
          {scene.filter.value ? "No track matches the filter." : "No events were captured."}
        </EmptyState>
      )}
      <Figures scene={scene} />
      <Status scene={scene} />
    </>
  );
}

export const timelineView: ViewDefinition = {
  id: "timeline",
  label: "Timeline",
  isAvailable: (trace) => designsOf(trace).length > 0,
  showsStep: false,
  Component: TimelineView,
  keys: [
    ["n p", "Next or previous event of the track"],
    ["w s", "Track above or below"],
    ["a d ← →", "Pan"],
    ["+ - f", "Zoom in, zoom out, fit"],
    ["z", "Zoom to the selection"],
    ["r", "Select the range that is on screen"],
    ["Shift", "Drag out a range; or pan with the wheel"],
    ["Ctrl", "Zoom with the wheel"],
  ],
};
