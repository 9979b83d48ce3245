import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSize } from "../../ui/size";
import { Camera } from "./camera";
import type { Controller } from "./controller";
import type { Drawing } from "./drawing";
import { NO_NODE } from "./model/graph";
import type { Box } from "./picture/layout";
import { Shapes } from "./Shapes";

const OPENING = 15;

interface Props {
  controller: Controller;
  drawing: Drawing;
  /** Whether a later picture is on its way. */
  isStale: boolean;
  camera: RefObject<Camera | null>;
}

/** What the camera was last set for. */
interface Seen {
  drawing: Drawing;
  selected: number;
  step: unknown;
  top: number;
  size: string;
}

export function Canvas({ controller, drawing, isStale, camera }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const svg = useRef<SVGSVGElement>(null);
  const { width, height } = useSize(area);
  const { viewer } = controller;
  const isCurrent = drawing.picture.graph === controller.graph.value;
  const last = useRef<Seen>(undefined);
  // While the next pass is laid out, the old picture keeps its old selection.
  const selected = isCurrent ? controller.selected.value : (last.current?.selected ?? NO_NODE);

  const [step, isSought] = [viewer.pairing.value, controller.isSought.value];

  useLayoutEffect(() => {
    const hasFocus = () => area.current?.closest(".viewer")?.matches(":focus-within") ?? false;
    const view = new Camera(
      svg.current as SVGSVGElement,
      () => viewer.host.fillsWindow || hasFocus(),
    );
    camera.current = view;
    return () => {
      const { drawing, selected = NO_NODE } = last.current ?? {};
      if (drawing) controller.left = { dot: drawing.dot, selected, viewpoint: view.viewpoint };
    };
  }, []);

  useLayoutEffect(() => {
    const [view, before] = [camera.current, last.current];
    if (!view || !height) return;
    const topOf = (element?: Element | null) => element?.getBoundingClientRect().top ?? 0;
    const top = topOf(svg.current) - topOf(area.current?.closest(".viewer"));
    // A pass's warnings or a wrapped toolbar must not move the picture.
    const isHeld = before && selected !== NO_NODE && before.step !== step;
    if (isHeld || (before && !view.viewpoint.fitted)) view.panBy(0, before.top - top);
    // As it is now: the details panel has changed it before `useSize` hears of that.
    const size = `${area.current?.clientWidth} ${area.current?.clientHeight}`;
    last.current = { drawing, selected, step, top, size };
    const box = boxOf(drawing, selected);
    if (before?.drawing === drawing) {
      if (before.size !== size) view.refit(box);
      const isNew = before.size !== size || before.selected !== selected;
      if (box && !isStale && isNew) view.show(box);
      return;
    }
    const { left } = controller;
    if (!before && left?.dot === drawing.dot) {
      view.viewpoint = left.viewpoint;
      view.refit(box);
      if (box && left.selected !== selected) view.show(box);
      return;
    }
    const isSameGraph = before?.drawing.picture.graph === drawing.picture.graph;
    const touched = isSameGraph ? controller.touched : NO_NODE;
    controller.touched = NO_NODE;
    const [from, to] =
      touched === NO_NODE
        ? [before && boxOf(before.drawing, isSameGraph ? selected : before.selected), box]
        : [before && boxOf(before.drawing, touched), boxOf(drawing, touched)];
    if (from && to && before?.drawing.subject === drawing.subject) {
      view.hold(to, view.locate(from));
      view.show(to);
    } else if (before?.drawing.dot !== drawing.dot) {
      view.fit(drawing.layout.bounds, box ?? startOf(drawing, controller.direction.peek()));
    }
  }, [drawing, selected, step, width, height]);

  useLayoutEffect(() => {
    if (!isSought || isStale || !height) return;
    const box = boxOf(drawing, selected);
    if (box) camera.current?.seek(box);
    controller.isSought.value = false;
  }, [isSought, isStale, height]);

  const colors = controller.presentation.value?.colors;
  const style = colors && {
    "--graph-canvas": colors.canvas,
    "--graph-ink": colors.text,
    "--graph-stroke": colors.stroke,
    "--graph-edge": colors.edge,
  };
  const { items, arrows } = drawing.picture;
  return (
    <div class="graph-canvas" ref={area} style={style} aria-busy={isStale}>
      <svg
        ref={svg}
        role="img"
        aria-label={`Graph of ${items.length} boxes and ${arrows.length} arrows`}
      >
        <Shapes {...{ controller, drawing, selected }} isLive={isCurrent} />
      </svg>
    </div>
  );
}

function boxOf({ picture, layout }: Drawing, node: number) {
  return layout.boxes[picture.itemOf[node]] as Box | undefined;
}

/** The first change, or else the middle of the boxes that the picture begins with. */
function startOf({ cards, layout: { boxes } }: Drawing, direction: string): Box {
  const changed = cards.findIndex(({ status }) => status);
  if (changed >= 0) return boxes[changed];
  const [along, across] = /TB|BT/.test(direction) ? (["y", "x"] as const) : (["x", "y"] as const);
  const sign = /BT|RL/.test(direction) ? -1 : 1;
  const first = boxes.toSorted((a, b) => sign * (a[along] - b[along])).slice(0, OPENING);
  const middle = first.toSorted((a, b) => a[across] - b[across])[first.length >> 1];
  return { ...middle, [along]: first[0][along] };
}
