import { useCallback, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useKept } from "../../app/kept";
import { useKeys } from "../../app/keys";
import type { Viewer } from "../../app/viewer";
import type { Side } from "../../payload/format";
import { Button, StatusLine, ZoomButtons } from "../../ui/controls";
import { Notices } from "../../ui/Notices";
import { meets, shifted } from "../../ui/ranges";
import { counted } from "../../ui/text";
import { factsOf } from "../summary/facts";
import { axisOf, lengthOf, parameterRuns } from "./axis";
import { CapacityField } from "./CapacityField";
import { confined, type Frame, frameOf, wholeFrame, zoomed } from "./frame";
import { PlanToolbar } from "./PlanToolbar";
import { Plot } from "./Plot";
import { type Buffer, type Plan, sharing } from "./plans";
import { type PlanChoice, selectLine, stepOf } from "./scene";
import { Tables } from "./Tables";
import { FusionEffect, kindsOf, Legend, Totals } from "./Totals";
import { describe, formatBytes, titleOf } from "./words";

interface Props {
  viewer: Viewer;
  side: Side;
  plans: Plan[];
  plan: Plan;
  /** The same function and space on the other side, if the step changed them. */
  other?: Plan;
  buffer?: Buffer;
  time: number;
  onChoose(choice: Partial<PlanChoice>): void;
}

/** Parameters that take more of the arena than this start out folded. */
const MAX_UNFOLDED_SHARE = 0.6;

export function PlanView({ viewer, side, plans, plan, other, buffer, time, onChoose }: Props) {
  const runs = useMemo(() => parameterRuns(plan), [plan]);
  const [wantsFolds, setWantsFolds] = useKept<boolean | undefined>(
    viewer,
    "memory folds",
    undefined,
  );
  const isFolded = wantsFolds ?? lengthOf(runs) > plan.arena * MAX_UNFOLDED_SHARE;
  const axis = useMemo(() => axisOf(plan, isFolded ? runs : []), [plan, isFolded]);
  const whole = useMemo(() => wholeFrame(plan, axis), [plan, axis]);
  // A zoom outlasts a change of step for as long as the plan keeps its extent.
  const extent = JSON.stringify([plan.unit.name, plan.space, whole]);
  const [frame, setZoom] = useKept(viewer, "memory zoom", whole, extent);
  const setFrame = (next: Frame) => setZoom(confined(next, whole));
  const [pointedAt, setPointed] = useState<Buffer>();
  const pointed = pointedAt && plan.buffers[pointedAt.index] === pointedAt ? pointedAt : undefined;
  const faulty = new Set(plan.conflicts.flatMap(([, , buffers]) => buffers));
  // Whoever is sent a link to a buffer in conflict reads of the fault first.
  const isFaulty = buffer && faulty.has(buffer.index);
  const [asked, setAsked] = useKept(viewer, "memory table", isFaulty ? "Conflicts" : "");
  const facts = factsOf(viewer.trace.value, stepOf(viewer, side)?.snapshots[side], plan.unit);
  const kinds = useMemo(() => kindsOf(plan, facts?.fused), [plan, facts]);
  const sharers = useMemo(() => (buffer ? sharing(plan, buffer) : []), [plan, buffer]);
  const choose = useCallback(
    (line: number, name?: string) => selectLine(viewer, side, plan, line, name),
    [viewer, side, plan],
  );
  const chooseBuffer = (next?: Buffer) => {
    setAsked("");
    if (next) choose(next.line, next.name);
    else viewer.update({ selection: null });
  };

  useLayoutEffect(() => {
    const own = buffer && frameOf(plan, axis, buffer);
    if (own && !(meets(own.time, frame.time) && meets(own.address, frame.address))) setFrame(whole);
  }, [buffer]);

  // A selection leads to its buffer's space, and a space that is asked for ends the selection.
  const spaces = plans.filter(({ unit }) => unit === plan.unit).map(({ space }) => space);
  useLayoutEffect(() => {
    if (viewer.selected.peek() && spaces.length > 1) viewer.update({ space: plan.space });
  }, [viewer.selected.value]);
  useLayoutEffect(() => {
    const wished = viewer.state.space.peek();
    if (wished !== plan.space && spaces.includes(wished)) viewer.update({ selection: null });
  }, [viewer.state.space.value]);

  /** Among the buffers in conflict, or else all of them. */
  const move = (by: number) => {
    const stops = plan.buffers.filter(({ index }) => !faulty.size || faulty.has(index));
    if (by < 0) stops.reverse();
    chooseBuffer(stops.find(({ index }) => buffer && (index - buffer.index) * by > 0) ?? stops[0]);
  };
  const pan = (across: number, up: number) => () =>
    setFrame({ time: shifted(frame.time, across), address: shifted(frame.address, up) });
  const zoomIn = () => setFrame(zoomed(frame, 0.5));
  const zoomOut = () => setFrame(zoomed(frame, 2));
  const fit = () => setFrame(whole);
  const closeIn = () => buffer && setFrame(zoomed(frameOf(plan, axis, buffer), 6));
  useKeys(viewer, {
    ...{ "+": zoomIn, "=": zoomIn, "-": zoomOut, f: fit, z: closeIn },
    ...{ a: pan(-0.25, 0), d: pan(0.25, 0), w: pan(0, 0.25), s: pan(0, -0.25) },
    ...{ n: () => move(1), p: () => move(-1) },
  });

  const start = viewer.pairing.value?.[side].startOf.get(plan.unit) ?? 0;
  const described = pointed ?? buffer;
  const ownsWheel = viewer.host.fillsWindow;
  return (
    <>
      <PlanToolbar {...{ plans, plan, onChoose }} side={other && side}>
        <ZoomButtons subject="plan" {...{ zoomIn, zoomOut, fit }}>
          <Button title="Zoom to the selected buffer (z)" disabled={!buffer} onClick={closeIn}>
            Selection
          </Button>
        </ZoomButtons>
        {runs.length > 0 && (
          <Button
            title="Shrink the addresses that only parameters use"
            pressed={isFolded}
            onClick={() => setWantsFolds(!isFolded)}
          >
            Fold parameters
          </Button>
        )}
        <CapacityField {...{ viewer, plan }} />
        <Totals plan={plan} earlier={side === "after" ? other : undefined} />
        {facts?.peaks && <FusionEffect peaks={facts.peaks} />}
      </PlanToolbar>
      <Notices label="About this plan" notes={plan.notes} />
      <div class="memory-body">
        <Plot
          {...{ plan, axis, frame, kinds, buffer, sharers, pointed, time, ownsWheel }}
          onFrame={setFrame}
          onPoint={setPointed}
          onChoose={chooseBuffer}
        />
        <Tables
          {...{ viewer, plans, plan, facts, start, buffer, sharers, asked, choose, onChoose }}
          onAsk={setAsked}
        />
      </div>
      <StatusLine>
        {described ? (
          <span class="clipped">
            <b>{titleOf(plan, described)}</b>
            {described === buffer &&
              ` shares its bytes with ${sharers.length ? counted(sharers.length, "buffer") : "none"} ·`}{" "}
            {describe(plan, described)}
          </span>
        ) : time >= 0 ? (
          <span class="clipped">
            This statement has no buffer in {plan.space}. At its time, {time},{" "}
            {formatBytes(plan.live[time])} are live.
          </span>
        ) : (
          <Legend kinds={kinds} />
        )}
        <span class="status-aside memory-hint">
          {viewer.selected.value ? (
            <Button onClick={() => viewer.update({ view: "diff" })}>Show in the IR</Button>
          ) : (
            "Click a buffer to see what shares its bytes"
          )}
        </span>
      </StatusLine>
    </>
  );
}
