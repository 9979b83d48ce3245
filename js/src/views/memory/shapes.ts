/** Buffers as rectangles in pixels. */

import { meets, type Range } from "../../ui/ranges";
import type { Axis } from "./axis";
import { type Frame, stretchesOf } from "./frame";
import { type Buffer, endOf, type Plan } from "./plans";

export interface Box {
  buffer: Buffer;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Scales {
  width: number;
  height: number;
  x(time: number): number;
  y(address: number): number;
}

/** Nothing is too small to be seen or clicked. */
const MIN_SIDE = 2;
const REACH = 3;

export function scalesOf(
  { time, address }: Frame,
  axis: Axis,
  width: number,
  height: number,
): Scales {
  const share = (value: number, [low, high]: Range) => (value - low) / (high - low);
  const clipped = (pixels: number, limit: number) => Math.min(Math.max(pixels, -4), limit + 4);
  return {
    width,
    height,
    x: (value) => clipped(share(value, time) * width, width),
    y: (value) => clipped((1 - share(axis.heightOf(value), address)) * height, height),
  };
}

/** Owners come first, so that their views are drawn inside them. */
export function boxesOf(plan: Plan, frame: Frame, { x, y, height: floor }: Scales): Box[] {
  const boxes = plan.buffers
    .filter((buffer) => meets([y(endOf(buffer)), y(buffer.offset)], [0, floor]))
    .flatMap((buffer) =>
      stretchesOf(plan, buffer)
        .filter((stretch) => meets(stretch, frame.time))
        .map(([start, stop]) => {
          const [left, top] = [x(start), y(endOf(buffer))];
          const [width, height] = [x(stop) - left, y(buffer.offset) - top];
          const inset = buffer.owner === null ? 0 : Math.min(height / 6, 3);
          return {
            buffer,
            x: left,
            y: Math.min(top + inset, floor - MIN_SIDE),
            width: Math.max(width, MIN_SIDE),
            height: Math.max(height - 2 * inset, MIN_SIDE),
          };
        }),
    );
  return boxes.sort((a, b) => Number(a.buffer.owner !== null) - Number(b.buffer.owner !== null));
}

/** One path for any number of boxes keeps the DOM small. */
export function pathOf(boxes: Omit<Box, "buffer">[]): string {
  const outlines = boxes.map((box) => {
    const [x, y, width, height] = [box.x, box.y, box.width, box.height].map((n) => n.toFixed(1));
    return `M${x} ${y}h${width}v${height}h-${width}z`;
  });
  return [...new Set(outlines)].join("");
}

/** The smallest box under a point, or else near it. */
export function boxAt(boxes: Box[], x: number, y: number): Box | undefined {
  const within = (reach: number) =>
    boxes
      .filter((box) => meets([x - reach, x + reach], [box.x, box.x + box.width]))
      .filter((box) => meets([y - reach, y + reach], [box.y, box.y + box.height]))
      .sort((a, b) => a.width * a.height - b.width * b.height)[0];
  return within(0) ?? within(REACH);
}

/** An owner's name is at its top and a view's in its middle, so that both can be read. */
export function labelLevel({ buffer, y, height }: Box): number {
  return buffer.owner === null ? Math.max(y, 0) + Math.min(height / 2, 9) : y + height / 2;
}

/** The boxes that have room for a name, and no other's name in that room. */
export function labelled(boxes: Box[]): Box[] {
  const roomy = boxes.filter(
    ({ width, height }) => height >= 12 && width >= (height >= 36 ? 15 : 24),
  );
  const placed: Box[] = [];
  for (const box of roomy.slice(0, 400)) {
    const collides = (other: Box) =>
      Math.abs(labelLevel(other) - labelLevel(box)) < 11 &&
      Math.abs(other.x - box.x) < Math.min(other.x < box.x ? other.width : box.width, 150) - 1;
    if (!placed.some(collides)) placed.push(box);
  }
  return placed;
}
