import { useMemo } from "preact/hooks";
import type { Step } from "../../payload/trace";
import type { Track } from "./tracks";

interface Props {
  track: Track;
  steps: Step[];
  width: number;
  height: number;
  /** Steps are given by their place in `steps`. */
  selected: number;
  /** Of several steps under the pointer, the heaviest is meant. */
  weights: number[];
  pointed?: number;
  onPoint(index?: number): void;
  onChoose(index: number): void;
}

const MARGIN = { left: 56, right: 12, top: 8, bottom: 20 };
const LABEL_SPACING = 52;
/** In pixels: a pointer cannot pick among steps narrower than this. */
const REACH = 2;

export function Chart({
  track,
  steps,
  width,
  height,
  selected,
  weights,
  pointed,
  onPoint,
  onChoose,
}: Props) {
  const band = (width - MARGIN.left - MARGIN.right) / steps.length;
  const x = (index: number) => MARGIN.left + index * band;
  const floor = height - MARGIN.bottom;
  const { top, paths } = useMemo(() => plot(track, x, band, floor), [track, band, floor]);
  const indexAt = (event: MouseEvent) => {
    const offset = event.clientX - (event.currentTarget as Element).getBoundingClientRect().left;
    const under = (shift: number) =>
      Math.min(Math.max(Math.floor((offset + shift - MARGIN.left) / band), 0), steps.length - 1);
    const reach = band < REACH ? REACH : 0;
    let best = under(0);
    for (let at = under(-reach); at <= under(reach); at++)
      if (weights[at] > weights[best]) best = at;
    return best;
  };
  const stride = Math.ceil(LABEL_SPACING / band);
  const column = (index: number, kind: string) => (
    <rect
      class={kind}
      x={x(index)}
      y={MARGIN.top}
      width={Math.max(band, 1)}
      height={floor - MARGIN.top}
    />
  );
  const shown = pointed ?? selected;
  return (
    <figure class="chart">
      <figcaption>
        <b>{track.title}</b>
        {track.series.map(({ name, colour, values }) => (
          <span key={name} class="legend-entry">
            <span class="swatch" style={{ background: colour }} /> {name}{" "}
            <b>{typeof values[shown] === "number" ? track.format(values[shown]) : "–"}</b>
          </span>
        ))}
      </figcaption>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: j and k move along it */}
      <svg
        role="img"
        aria-label={`${track.title} after each pass`}
        {...{ width, height }}
        onPointerMove={(event) => onPoint(indexAt(event))}
        onPointerLeave={() => onPoint(undefined)}
        onClick={(event) => onChoose(indexAt(event))}
      >
        {[0, 0.5, 1].map((share) => (
          <g key={share} transform={`translate(0 ${floor - share * (floor - MARGIN.top)})`}>
            <line class="grid-line" x1={MARGIN.left} x2={width - MARGIN.right} />
            <text x={MARGIN.left - 6} dy="0.32em" text-anchor="end">
              {share ? track.format(share * top) : !track.isStrip && 0}
            </text>
          </g>
        ))}
        {paths.map((d, at) => (
          <path
            key={at}
            class={`chart-${track.shape}`}
            d={d}
            style={{ color: track.series[at].colour }}
          />
        ))}
        {selected >= 0 && column(selected, "chart-selected")}
        {pointed !== undefined && column(pointed, "chart-pointed")}
        {steps
          .map(({ number }, index) => ({ number, index }))
          .filter(({ index }) => index % stride === 0 && x(index) < width - LABEL_SPACING / 2)
          .map(({ index, number }) => (
            <text key={index} x={x(index + 0.5)} y={height - 5} text-anchor="middle">
              {number}
            </text>
          ))}
      </svg>
    </figure>
  );
}

function plot(
  { shape, series, alsoHolds = [] }: Track,
  x: (index: number) => number,
  band: number,
  floor: number,
) {
  const sums = series[0].values.map(() => 0);
  const levels = series.map(({ values, spread }) =>
    values.map((value, at) => {
      sums[at] += value ?? 0;
      return shape === "areas" ? sums[at] : (spread?.[at]?.[1] ?? value ?? 0);
    }),
  );
  const top = roundedUp(
    [...levels, alsoHolds].flat().reduce((most, each) => Math.max(most, each), 0),
  );
  const y = (value: number) => (floor - (value / top) * (floor - MARGIN.top)).toFixed(1);
  const paths = series.map(({ values, spread }, at) => {
    if (shape === "bars") {
      const wide = Math.max(band * 0.8, 1.5).toFixed(1);
      const bar = (value: number | null, index: number) =>
        value ? `M${x(index + 0.1).toFixed(1)} ${floor}V${y(value)}h${wide}V${floor}Z` : "";
      return values.map(bar).join("");
    }
    if (shape === "points") {
      const marks = values.map((value, index) => {
        const [middle, bar] = [x(index + 0.5).toFixed(1), spread?.[index]];
        const half = Math.min(Math.max(band * 0.4, 1), 5);
        const whisker = bar ? `M${middle} ${y(bar[0])}V${y(bar[1])}` : "";
        return value === null ? "" : `M${middle} ${y(value)}m${-half} 0h${2 * half}${whisker}`;
      });
      return marks.join("");
    }
    const [upper, lower] = [levels[at], levels[at - 1] ?? sums.map(() => 0)];
    // Only where a level changes, so that a long trace of no-ops costs nothing.
    const turns = (level: number[]) =>
      level.flatMap((each, index) => (each === level[index - 1] ? [] : [index]));
    const out = turns(upper).map((index) => `H${x(index).toFixed(1)}V${y(upper[index])}`);
    const back = turns(lower)
      .reverse()
      .map((index) => `V${y(lower[index])}H${x(index).toFixed(1)}`);
    return `M${x(0)} ${y(lower[0])}${out.join("")}H${x(upper.length)}${back.join("")}Z`;
  });
  return { top, paths };
}

/** A top for the axis whose half is a round number too. */
function roundedUp(value: number): number {
  if (value <= 0) return 2;
  const unit = 10 ** Math.floor(Math.log10(value));
  const factors = unit === 1 ? [2, 4, 6, 8, 10] : [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10];
  return Number(((factors.find((each) => each * unit >= value) ?? 10) * unit).toPrecision(2));
}
