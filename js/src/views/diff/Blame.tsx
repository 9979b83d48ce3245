/** The gutter that names, for each line, the pass that made it and the last that changed it. */

import { type Blamed, blameOf } from "../../analysis/blame";
import type { HistoryEvent } from "../../analysis/history";
import { entryOf } from "../../analysis/memo";
import { useViewer } from "../../app/context";
import { focusViewer } from "../../app/keys";
import type { Side } from "../../payload/format";
import type { Unit } from "../../payload/module";
import type { Pairing } from "../../payload/pairing";
import type { Step, Trace } from "../../payload/trace";
import { stepTitle } from "../../ui/names";
import type { Scene } from "./scene";

export type BlameLine = (side: Side, line: number) => Blamed | undefined;

/** A function is followed back only when one of its lines is drawn. */
export function lineBlamer(
  trace: Trace,
  pairing: Pairing,
  ends: Record<Side, Step>,
  ignored: number,
): BlameLine {
  const known = { before: new Map<Unit, Blamed[]>(), after: new Map<Unit, Blamed[]>() };
  return (side, line) => {
    const { unit, offset } = pairing[side].locate(line);
    if (!unit.lines[offset].trim()) return undefined;
    const all = entryOf(known[side], unit, () =>
      blameOf(trace, ends[side].index, side, unit, ignored),
    );
    return all[unit.table.atLine(offset)];
  };
}

/** In characters. A narrow cell has room for the passes' numbers alone. */
export function blameWidth(cellColumns: number): number {
  return cellColumns >= 100 ? 26 : cellColumns >= 70 ? 18 : 9;
}

/** What is never left out, and the name after it. */
function labelOf(trace: Trace, event: HistoryEvent): [mark: string, name: string] {
  const { number, name } = trace.steps[event.step];
  const doubt = event.isInferred ? "~" : "";
  if (event.kind === "input" || event.kind === "unknown") return [`${doubt}${event.kind}`, ""];
  return event.isBetweenPasses ? [`${doubt}gap`, `at ${number}`] : [`${doubt}${number}`, name];
}

function sentenceOf(trace: Trace, event: HistoryEvent, verb: string): string {
  const step = trace.steps[event.step];
  const pass = `${step.number} ${stepTitle(trace, step)}`;
  const doubt = event.isInferred ? " (inferred)" : "";
  if (event.kind === "input") return `In the input${doubt}`;
  if (event.kind === "unknown") return `Its origin is unknown: the trail ends at ${pass}${doubt}`;
  if (event.isBetweenPasses) return `${verb} between the printed passes, at ${pass}${doubt}`;
  return `${verb} by ${pass}${doubt}`;
}

export function Blame({ scene, side, line }: { scene: Scene; side: Side; line: number }) {
  const viewer = useViewer();
  const { trace, blame } = scene;
  const blamed = blame?.(side, line);
  if (!blamed) return <span class="blame" />;
  const { made, changed } = blamed;
  const how = made.kind === "created" ? "Made" : `Made (${made.kind})`;
  const link = (event: HistoryEvent, verb: string, isNamed: boolean) => {
    const [mark, name] = labelOf(trace, event);
    return (
      <button
        type="button"
        class={isNamed ? "clipped" : "blame-unnamed"}
        title={sentenceOf(trace, event, verb)}
        // Every line would be a stop; the history of the selected one serves the keyboard.
        tabIndex={-1}
        onClick={(click) => {
          click.stopPropagation();
          focusViewer(click.currentTarget);
          viewer.select(event.side, event.place, trace.steps[event.step]);
        }}
      >
        {event === made ? <b>{mark}</b> : `›${mark}`}
        {isNamed && name && <span class="blame-name"> {name}</span>}
      </button>
    );
  };
  // There is room for one name.
  const hasMaker = !!labelOf(trace, made)[1];
  return (
    <span class="blame">
      {link(made, how, hasMaker || !changed)}
      {changed && link(changed, "Last changed", !hasMaker)}
    </span>
  );
}
