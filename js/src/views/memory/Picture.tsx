/** The buffers of a plan, with their names and marks. */

import { useViewer } from "../../app/context";
import { sourceOf } from "../source/model";
import type { Axis } from "./axis";
import { Labels } from "./Labels";
import { type Buffer, endOf, type Plan } from "./plans";
import { placeOf } from "./scene";
import { type Box, pathOf, type Scales } from "./shapes";
import { formatBytes } from "./words";

interface Props {
  plan: Plan;
  axis: Axis;
  /** What each buffer is coloured as. */
  kinds: string[];
  buffer?: Buffer;
  sharers: Buffer[];
  boxes: Box[];
  scales: Scales;
}

export function Picture({ plan, axis, boxes, kinds, buffer, sharers, scales }: Props) {
  const { y, width } = scales;
  const isFolded = (each: Buffer) =>
    each.owner === null &&
    axis.folds.some(([low, high]) => low <= each.offset && endOf(each) <= high);
  const where = (holds: (each: Buffer) => boolean) =>
    pathOf(boxes.filter((box) => holds(box.buffer)));
  const viewer = useViewer();
  const [marker, pairing] = [sourceOf(viewer).marker.value, viewer.pairing.value];
  const module = [pairing?.after, pairing?.before].find((each) => each?.startOf.has(plan.unit));
  const isFromSource = ({ line }: Buffer) => {
    if (!marker || !module) return false;
    const { unit, offset } = placeOf(module, plan, line);
    return !!marker(unit, unit.table.atLine(offset));
  };
  const related = new Set(sharers);
  const faulty = new Set(plan.conflicts.flatMap(([, , buffers]) => buffers));
  const isPastArena = plan.conflicts.some(([kind]) => kind === "past_arena");
  const limits = { capacity: plan.capacity, arena: isPastArena ? plan.arena : undefined };
  return (
    <>
      {axis.folds.map(([low, high]) => (
        <g key={low} class="memory-fold">
          <path d={`M-2 ${y(low)}H${width + 2}V${y(high)}H-2z`} />
          {y(low) - y(high) >= 10 && (
            <text class="memory-label" x={width - 4} y={(y(low) + y(high)) / 2} text-anchor="end">
              {formatBytes(high - low)} of parameters, folded
            </text>
          )}
        </g>
      ))}
      {buffer && (
        <path
          class="memory-shared"
          d={`M0 ${y(buffer.offset) + 1}H${width}V${y(endOf(buffer)) - 1}H0z`}
        />
      )}
      {[...new Set(boxes.map((box) => kinds[box.buffer.index]))].map((kind) => (
        <g key={kind} class={`memory-boxes memory-${kind}`}>
          <path d={where((each) => kinds[each.index] === kind && !isFolded(each))} />
        </g>
      ))}
      <path class="memory-sharers" d={where((each) => related.has(each))} />
      <path class="memory-from-source" d={where(isFromSource)} />
      <path class="memory-faulty" d={where((each) => faulty.has(each.index))} />
      <path class="memory-selected" d={where((each) => each === buffer)} />
      <Labels {...{ plan, faulty }} boxes={boxes.filter((box) => !isFolded(box.buffer))} />
      {Object.entries(limits).map(
        ([name, limit]) =>
          limit !== undefined &&
          y(limit) > -1 && (
            <g key={name} class="memory-limit" transform={`translate(0 ${y(limit) + 0.5})`}>
              <line x2={width} />
              <text x={width - 4} y={y(limit) < 16 ? 12 : -4} text-anchor="end">
                {name} {formatBytes(limit)}
              </text>
            </g>
          ),
      )}
    </>
  );
}
