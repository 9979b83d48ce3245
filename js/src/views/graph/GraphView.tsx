import { useLayoutEffect, useRef } from "preact/hooks";
import { memoized } from "../../analysis/memo";
import { useKeys } from "../../app/keys";
import type { Viewer } from "../../app/viewer";
import { Button, EmptyState, ZoomButtons } from "../../ui/controls";
import { Notices } from "../../ui/Notices";
import { shortName } from "../../ui/names";
import { counted } from "../../ui/text";
import { download } from "../../ui/transfer";
import { Canvas } from "./Canvas";
import type { Camera } from "./camera";
import { Controller } from "./controller";
import { Details } from "./Details";
import { useDrawing } from "./drawing";
import { svgText } from "./export";
import { GraphStatus } from "./GraphStatus";
import { GraphToolbar } from "./GraphToolbar";
import { graphKeys } from "./keys";

const ZOOM_STEP = 1.3;
const controllerOf = memoized((viewer: Viewer) => new Controller(viewer));

export function GraphView({ viewer }: { viewer: Viewer }) {
  const controller = controllerOf(viewer);
  const area = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera>(null);
  const { drawing, reason, isBusy, cancel, retry } = useDrawing(controller);
  const pairing = viewer.pairing.value;
  const { items } = controller.scene.value.picture;
  useLayoutEffect(
    () => controller.revealSelected(),
    [controller.selected.value, controller.graph.value],
  );

  const zoomIn = () => camera.current?.zoomBy(ZOOM_STEP);
  const zoomOut = () => camera.current?.zoomBy(1 / ZOOM_STEP);
  const fit = () => drawing && camera.current?.fit(drawing.layout.bounds);
  const save = () => {
    const svg = area.current?.querySelector("svg");
    const name = `${controller.name}-${viewer.state.step}-${controller.mode}`.replace(
      /[^\w.-]/g,
      "_",
    );
    if (svg && drawing)
      download(`${name}.svg`, svgText(svg, drawing.layout.bounds), "image/svg+xml");
  };
  useKeys(viewer, { ...graphKeys(controller), "+": zoomIn, "=": zoomIn, "-": zoomOut, f: fit });

  if (!pairing) return null;
  const isDrawn = drawing && items.length > 0 && !reason;
  return (
    <>
      <GraphToolbar {...{ controller, pairing }} />
      <Notices label="About this graph" notes={controller.graph.value.notes} />
      <div class="graph-body">
        <div class="graph-area" ref={area}>
          {isDrawn && <Canvas {...{ controller, drawing, camera }} isStale={isBusy} />}
          {isDrawn && (
            <div class="graph-tools">
              <ZoomButtons subject="picture" {...{ zoomIn, zoomOut, fit }} />
              <Button label="Download as SVG" onClick={save}>
                SVG
              </Button>
            </div>
          )}
          {!items.length && <EmptyState>{whyEmpty(controller)}</EmptyState>}
          {reason && (
            <EmptyState>
              <p>{reason}</p>
              <Button onClick={retry}>Try again</Button>{" "}
              <Button onClick={() => controller.reset()}>Show less</Button>
            </EmptyState>
          )}
          {isBusy && (
            <div class="graph-busy">
              Laying out {counted(items.length, "node")}… <Button onClick={cancel}>Cancel</Button>
            </div>
          )}
        </div>
        <Details controller={controller} />
      </div>
      <GraphStatus {...{ controller, pairing }} />
    </>
  );
}

function whyEmpty({ name: key, mode, versions, viewer }: Controller): string {
  const name = shortName(viewer.trace.value, key.value);
  if (!name) return "There is no function here.";
  const { before, after } = versions.value;
  const unit = mode.value === "changes" ? (after ?? before) : versions.value[mode.value];
  if (!unit) return `${name} does not exist ${mode} this pass.`;
  return unit.problem || `${name} has no operations to draw here: the diff has its text.`;
}
