/** Drawing tracks. The work is bounded by the pixels, however many events they stand for. */

import { entryOf } from "../../analysis/memo";
import type { Range } from "../../ui/ranges";
import { seriesFor } from "../../ui/series";
import { countBefore, type Lane } from "./lanes";
import { INVOCATIONS, type Track } from "./tracks";

/** Indices of the theme's series, by what an AIE event means. */
const SERIES: [RegExp, number][] = [
  [/STALL|STARVATION|BACKPRESSURE|CONFLICT/, 1],
  [/^INSTR_VECTOR$/, 2],
  [RegExp(`^INSTR_EVENT_|^${INVOCATIONS}$`), 4],
  [/^PORT_/, 0],
  [/^DMA_/, 5],
  [/LOCK_/, 3],
];
const SHADES = 4;
const INSET = 2;
const NARROW = 4;
const LETTER_WIDTH = 6.7;
const OPEN_MARK = 7;

export class Painter {
  private readonly scale: number;
  private readonly colours = new Map<string, string>();

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly frame: Range,
    private readonly width: number,
    /** Gives the value of one of the theme's variables. */
    private readonly themed: (name: string) => string,
  ) {
    this.scale = width / (frame[1] - frame[0]);
    context.font = `11px ${themed("code-font")}`;
    context.textBaseline = "middle";
  }

  /** Kept near the screen, because a canvas misdraws at coordinates in the billions. */
  x(time: number): number {
    return Math.min(Math.max((time - this.frame[0]) * this.scale, -10), this.width + 10);
  }

  box(colour: string, alpha: number, x: number, y: number, width: number, height: number): void {
    this.context.fillStyle = colour;
    this.context.globalAlpha = alpha;
    this.context.fillRect(x, y, width, height);
  }

  lane(track: Track, lane: Lane, top: number, height: number): void {
    const { indices, starts, ends, busy } = lane;
    const [y, tall] = [top + INSET, height - 2 * INSET];
    const isLabelled = track.stored.labels.length > 0;
    const nameAt = (at: number) => track.label(indices[at])[0];
    const isWide = (at: number) => (ends[at] - starts[at]) * this.scale >= 1;
    const stop = countBefore(starts, this.frame[1]);
    // Neighbouring columns that look alike are drawn as one box, which makes a dense lane cheap.
    let run = { colour: "", alpha: 0, left: 0, right: 0 };
    const finishRun = () =>
      this.box(run.colour, run.alpha, run.left, y, run.right - run.left, tall);
    for (let at = countBefore(ends, this.frame[0]); at < stop; ) {
      const left = this.x(starts[at]);
      if (isWide(at)) {
        const name = nameAt(at);
        this.span(this.colourOf(name), isLabelled ? name : "", left, this.x(ends[at]), y, tall);
        at++;
        continue;
      }
      // All that starts in one column of pixels is one mark, as strong as the column is busy.
      const column = Math.floor(left);
      let next = this.pastColumn(starts, at, column);
      if (isWide(next - 1)) next--;
      const share = Math.min((busy[next] - busy[at]) * this.scale, 1);
      // No one name's colour can speak for a crowd.
      const colour = this.colourOf(next - at > 1 ? track.name : nameAt(at));
      const isAlone = next === starts.length || this.x(starts[next]) > column + NARROW;
      if (isAlone && track.stored.kind === "instants") {
        this.triangle(colour, [column - 4, y, column + 5, y, column + 0.5, y + 8]);
      }
      const alpha = isAlone ? 1 : 0.5 + Math.round(share * SHADES) / SHADES / 2;
      if (run.right !== column || run.alpha !== alpha || run.colour !== colour) {
        finishRun();
        run = { colour, alpha, left: column, right: column };
      }
      run.right++;
      at = next;
    }
    finishRun();
    // A span that is never closed ends with the capture, and so with its lane.
    const end = ends[ends.length - 1];
    if (indices.slice(countBefore(ends, end)).some((index) => track.unclosed.has(index))) {
      const limit = end <= this.frame[1] ? this.width - OPEN_MARK : Infinity;
      const x = Math.min(this.x(end) + 1, limit);
      this.triangle(this.themed("text"), [x, y + 3, x + OPEN_MARK, y + tall / 2, x, y + tall - 3]);
    }
  }

  counter({ name, starts, extremes, stored }: Track, end: number, top: number, height: number) {
    const [least, most] = extremes.between(0, starts.length);
    const [floor, ceiling] = [Math.min(least, 0), Math.max(most, 0)];
    const room = height - 2 * INSET - 1;
    const yOf = (value: number) =>
      top + INSET + (room * (ceiling - value)) / (ceiling - floor || 1);
    const [colour, zero] = [this.colourOf(name), yOf(0)];
    const band = (low: number, high: number, left: number, width: number) => {
      this.box(colour, 0.3, left, zero, width, yOf(low < 0 ? Math.min(high, 0) : low) - zero);
      this.box(colour, 1, left, yOf(high), width, yOf(low) - yOf(high) + 1);
    };
    const stop = countBefore(starts, this.frame[1]);
    for (let at = Math.max(countBefore(starts, this.frame[0]) - 1, 0); at < stop; ) {
      const column = Math.floor(this.x(starts[at]));
      const next = column < 0 ? at + 1 : this.pastColumn(starts, at, column);
      band(...extremes.between(Math.max(at - 1, 0), next), column, 1);
      const [last, until] = [stored.values[next - 1], Math.floor(this.x(starts[next] ?? end))];
      if (until > column + 1) band(last, last, column + 1, until - column - 1);
      at = next;
    }
  }

  /** The first event after `at` that starts to the right of a column of pixels. */
  private pastColumn(starts: Float64Array, at: number, column: number): number {
    return countBefore(starts, this.frame[0] + (column + 1) / this.scale, at + 1);
  }

  private span(colour: string, text: string, left: number, right: number, y: number, tall: number) {
    const width = right - left;
    this.box(colour, width < NARROW ? 1 : 0.5, left, y, width, tall);
    if (width < NARROW) return;
    this.box(colour, 1, left, y, 1, tall);
    const x = Math.max(left, 0) + 4;
    const letters = Math.floor((Math.min(right, this.width) - x) / LETTER_WIDTH);
    if (!text || letters < Math.min(text.length, 3)) return;
    const shown = text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
    this.context.fillStyle = this.themed("text");
    this.context.fillText(shown, x, y + tall / 2 + 1, right - x);
  }

  private triangle(colour: string, corners: number[]): void {
    this.context.fillStyle = colour;
    this.context.globalAlpha = 1;
    this.context.fill(new Path2D(`M${corners.join(" ")}Z`));
  }

  private colourOf(name: string): string {
    return entryOf(this.colours, name, () => {
      const series = SERIES.find(([pattern]) => pattern.test(name))?.[1] ?? seriesFor(name);
      return this.themed(`series-${series}`);
    });
  }
}
