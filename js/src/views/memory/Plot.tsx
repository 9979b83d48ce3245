/** Address against time, under the curve of live bytes. */

import { useMemo, useRef } from "preact/hooks";
import { multiples, stepIn } from "../../ui/ranges";
import { useSize } from "../../ui/size";
import { type Axis, lengthOf } from "./axis";
import { addressTicks, type Frame } from "./frame";
import { useGestures } from "./gestures";
import { CHARACTER } from "./Labels";
import { Picture } from "./Picture";
import type { Buffer, Plan } from "./plans";
import { LiveCurve, Phases } from "./Strips";
import { boxAt, boxesOf, pathOf, scalesOf } from "./shapes";
import { formatAddress, formatBytes } from "./words";

interface Props {
  plan: Plan;
  axis: Axis;
  frame: Frame;
  kinds: string[];
  buffer?: Buffer;
  sharers: Buffer[];
  pointed?: Buffer;
  /** Of the selected statement, or -1. */
  time: number;
  ownsWheel: boolean;
  onFrame(frame: Frame): void;
  onPoint(buffer?: Buffer): void;
  onChoose(buffer?: Buffer): void;
}

const [RIGHT, AXIS, LANE, GAP] = [12, 18, 9, 8];

export function Plot(props: Props) {
  const { plan, axis, frame, kinds, buffer, sharers, pointed, time } = props;
  const area = useRef<HTMLDivElement>(null);
  const size = useSize(area);
  const curve = Math.round(Math.min(Math.max(size.height * 0.16, 26), 80));
  const lanes = useMemo(() => new Set(plan.phases.filter(Boolean)).size * LANE, [plan]);
  const height = Math.max(size.height - curve - GAP - AXIS - lanes - 2, 10);
  const step = stepIn(frame.address, height / 24, 2);
  const addresses = addressTicks(axis, frame.address, step);
  const labels = addresses.map((each) => formatAddress(each, step));
  const left = Math.max(...labels.map((each) => each.length), 9) * CHARACTER + 12;
  const width = Math.max(size.width - left - RIGHT, 10);
  const scales = useMemo(() => scalesOf(frame, axis, width, height), [frame, axis, width, height]);
  const { x, y } = scales;
  const boxes = useMemo(() => boxesOf(plan, frame, scales), [plan, scales]);
  const { handlers, band } = useGestures({
    ...props,
    scales,
    onPoint: (point) => props.onPoint(point && boxAt(boxes, ...point)?.buffer),
    onClick: (...point) => props.onChoose(boxAt(boxes, ...point)?.buffer),
  });
  const picture = useMemo(
    () => <Picture {...{ plan, axis, boxes, kinds, buffer, sharers, scales }} />,
    [boxes, kinds, buffer, sharers],
  );
  const floor = Math.min(lengthOf(axis.folds), plan.live[0]);
  const times = multiples(
    [frame.time[0] - 0.5, frame.time[1] - 0.5],
    stepIn(frame.time, width / 50, 10),
  );
  const strip = { plan, frame, scales };
  const live = useMemo(
    () => <LiveCurve {...strip} height={curve} floor={floor} />,
    [plan, scales, curve],
  );
  const phases = useMemo(() => <Phases {...strip} height={lanes} />, [plan, scales]);
  const summary = `${plan.space}: address against time, with a peak of ${formatBytes(plan.peak)}`;
  return (
    <div class="memory-plot" ref={area}>
      <svg role="img" aria-label={summary} width={size.width} height={size.height}>
        <g transform={`translate(${left} 0)`}>
          <text x={-6} y={10} text-anchor="end">
            live bytes
          </text>
          <text x={-6} y={curve - 2} text-anchor="end">
            {formatBytes(floor)}
          </text>
          {live}
        </g>
        <g transform={`translate(${left} ${curve + GAP})`}>
          {addresses.map((address, at) => (
            <g key={address} class="memory-address" transform={`translate(0 ${y(address)})`}>
              <line class="memory-grid" x1={-3} x2={width} />
              <text x={-6} dy="0.32em" text-anchor="end">
                {labels[at]}
              </text>
            </g>
          ))}
          <svg {...{ width, height }} aria-hidden="true">
            {picture}
            <path
              class="memory-pointed"
              d={pathOf(boxes.filter((box) => box.buffer === pointed))}
            />
            {time >= 0 && <path class="memory-now" d={`M${x(time + 0.5)} 0V${height}`} />}
            {band && <path class="memory-band" d={pathOf([band])} />}
          </svg>
          <rect class="memory-surface" {...{ width, height }} {...handlers} />
          <g transform={`translate(0 ${height + 13})`}>
            <text x={-14} text-anchor="end">
              time
            </text>
            {times.map((each) => (
              <text
                key={each}
                class="memory-time"
                x={x(each + 0.5)}
                text-anchor={x(each) > width - RIGHT ? "end" : "middle"}
              >
                {each}
              </text>
            ))}
          </g>
          <g transform={`translate(0 ${height + AXIS})`}>{phases}</g>
        </g>
      </svg>
    </div>
  );
}
