import { useMemo } from "preact/hooks";
import { StatusLine } from "../../ui/controls";
import { FittedSheet } from "../../ui/FittedSheet";
import { ROW_HEIGHT } from "../../ui/Sheet";
import type { Scene } from "./scene";
import { rangeSheet, summarySheet } from "./sheets";
import { describe, formatStretch } from "./words";

const MAX_SHOWN_ROWS = 9;

/** The statistics of the selected range, or else the cycles summary. */
export function Figures({ scene }: { scene: Scene }) {
  const [range, listed] = [scene.range.value, scene.listed.value];
  const isOfRange =
    range && range[1] > range[0] && scene.picked.value?.track.group.is_timed !== false;
  const summary = useMemo(() => summarySheet(scene), [scene]);
  const tracks = listed.flatMap((each) => each.tracks);
  const data = useMemo(
    () => (isOfRange ? rangeSheet(scene, tracks, range) : summary),
    [summary, range, listed],
  );
  if (!isOfRange && !data.rows.length) return null;
  // A range's table keeps one height, so that the tracks stay still while it is dragged out.
  const count = isOfRange ? MAX_SHOWN_ROWS : Math.min(data.rows.length, MAX_SHOWN_ROWS);
  return (
    <div class="timeline-figures" style={{ height: `${(count + 2) * ROW_HEIGHT + 4}px` }}>
      <div class="timeline-caption clipped">
        <b>{data.caption}</b> {isOfRange && formatStretch(range, scene.design.unit)}
      </div>
      <FittedSheet name="timeline" data={data} />
    </div>
  );
}

export function Status({ scene }: { scene: Scene }) {
  const { unit } = scene.design;
  const [picked, [low, high]] = [scene.picked.value, scene.frame.value];
  const [name, ...details] = picked ? describe(picked, unit) : [];
  return (
    <StatusLine>
      {picked ? (
        <span class="clipped">
          <b>{name}</b> {details.join("; ")}
        </span>
      ) : (
        <span class="clipped muted">Drag to pan. Drag on the ruler, or with Shift, to select.</span>
      )}
      <span class="status-aside" aria-live="off">
        Showing {formatStretch([low, Math.min(high, scene.end)], unit)}
      </span>
    </StatusLine>
  );
}
