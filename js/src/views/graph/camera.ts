/** Panning and zooming, and where a new picture is first looked at. */

import { select } from "d3-selection";
import { type ZoomTransform, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Box } from "./picture/layout";

const MARGIN = 20;
/** Text smaller than this cannot be read, so a large picture starts cropped. */
const LEGIBLE = 0.78;
const LARGEST_FIT = 1.15;

export interface Viewpoint {
  transform: ZoomTransform;
  /** What was fitted, for as long as nothing has moved it since. */
  fitted?: { bounds: Box; start?: Box };
}

export class Camera {
  private fitted: Viewpoint["fitted"];
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.02, 4]);

  /** In a notebook, the wheel scrolls the page until the viewer has been clicked. */
  constructor(
    private readonly svg: SVGSVGElement,
    ownsWheel: () => boolean,
  ) {
    this.behaviour
      // d3's own way throws while a notebook has the cell out of the page.
      .extent(() => [
        [0, 0],
        [svg.clientWidth, svg.clientHeight],
      ])
      .clickDistance(4)
      .filter((event) => (event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button))
      .wheelDelta((event) => -Math.max(-0.4, Math.min(event.deltaY * 0.01, 0.4)))
      .on("zoom", ({ transform }) => {
        this.fitted = undefined;
        svg.querySelector("g")?.setAttribute("transform", transform);
      });
    select(svg).call(this.behaviour).on("dblclick.zoom", null);
    const scroll = (event: WheelEvent) => {
      if (event.ctrlKey || event.metaKey || !ownsWheel()) return;
      event.preventDefault();
      const unit = event.deltaMode ? 20 : 1;
      const [dx, dy] = event.shiftKey ? [event.deltaY, event.deltaX] : [event.deltaX, event.deltaY];
      this.panBy(-dx * unit, -dy * unit);
    };
    svg.addEventListener("wheel", scroll, { passive: false });
  }

  private get transform(): ZoomTransform {
    return zoomTransform(this.svg);
  }

  private moveTo(x: number, y: number, scale: number): void {
    this.behaviour.transform(select(this.svg), zoomIdentity.translate(x, y).scale(scale));
  }

  get viewpoint(): Viewpoint {
    return { transform: this.transform, fitted: this.fitted };
  }

  set viewpoint({ transform: { x, y, k }, fitted }: Viewpoint) {
    this.moveTo(x, y, k);
    this.fitted = fitted;
  }

  panBy(dx: number, dy: number): void {
    const { x, y, k } = this.transform;
    this.moveTo(x + dx, y + dy, k);
  }

  zoomBy(factor: number): void {
    this.behaviour.scaleBy(select(this.svg), factor);
  }

  /** Where a box's centre is in the window. */
  locate(box: Box): [number, number] {
    const { left, top } = this.svg.getBoundingClientRect();
    const [x, y] = this.transform.apply([box.x + box.width / 2, box.y + box.height / 2]);
    return [left + x, top + y];
  }

  hold(box: Box, [x, y]: [number, number]): void {
    const [nowX, nowY] = this.locate(box);
    this.panBy(x - nowX, y - nowY);
  }

  /** The whole picture; or with `start`, as much around that box as can be read. */
  fit(bounds: Box, start?: Box): void {
    const { clientWidth: width, clientHeight: height } = this.svg;
    const room = (extent: number, size: number) => (extent - 2 * MARGIN) / size;
    const [across, down] = [room(width, bounds.width), room(height, bounds.height)];
    const whole = Math.max(Math.min(across, down, LARGEST_FIT), 0.02);
    const scale = start && whole < LEGIBLE ? Math.max(Math.min(across, 1), LEGIBLE) : whole;
    const offset = (extent: number, axis: "x" | "y", size: "width" | "height") => {
      const spare = extent - bounds[size] * scale;
      if (!start || spare >= 2 * MARGIN - 1) return spare / 2 - bounds[axis] * scale;
      const centred = extent / 2 - (start[axis] - bounds[axis] + start[size] / 2) * scale;
      return Math.min(Math.max(centred, spare - MARGIN), MARGIN) - bounds[axis] * scale;
    };
    this.moveTo(offset(width, "x", "width"), offset(height, "y", "height"), scale);
    this.fitted = { bounds, start };
  }

  /** For a frame of another size. A picture that was moved by hand stays as it is. */
  refit(selected?: Box): void {
    const { fitted } = this;
    if (fitted) this.fit(fitted.bounds, fitted.start && (selected ?? fitted.start));
  }

  /** Like `show`, and large enough to be read. */
  seek(box: Box): void {
    const { clientWidth: width, clientHeight: height } = this.svg;
    const { k } = this.transform;
    const fills = Math.min(width / box.width, height / box.height);
    if (k >= LEGIBLE && k <= Math.max(fills, 1)) this.show(box);
    else this.moveTo((width - box.width) / 2 - box.x, (height - box.height) / 2 - box.y, 1);
  }

  /** Brings a box that is far off to the middle, and nudges one at the edge into sight. */
  show(box: Box): void {
    const { left, top, width, height } = this.svg.getBoundingClientRect();
    const [x, y] = this.locate(box);
    const shift = (centre: number, size: number, extent: number) => {
      const half = Math.min(size * this.transform.k, extent) / 2;
      const needed = Math.min(Math.max(centre, half), extent - half) - centre;
      if (Math.abs(needed) > extent / 2) return extent / 2 - centre;
      return needed + Math.sign(needed) * MARGIN;
    };
    const [dx, dy] = [shift(x - left, box.width, width), shift(y - top, box.height, height)];
    if (dx || dy) this.panBy(dx, dy);
  }
}
