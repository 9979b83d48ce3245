/** The gutter that names, for each line, the pass that made it or last changed it. */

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

/** In characters. A narrow cell has room for the pass's number alone. */
export function blameWidth(cellColumns: number): number {
  return cellColumns >= 110 ? 24 : cellColumns >= 70 ? 15 : 8;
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
  const event = changed ?? made;
  const [mark, name] = labelOf(trace, event);
  const how = made.kind === "created" ? "Made" : `Made (${made.kind})`;
  const sentences = [
    changed && sentenceOf(trace, changed, "Last changed"),
    sentenceOf(trace, made, how),
  ];
  const text = sentences.filter(Boolean).join("\n");
  return (
    <button
      type="button"
      class="blame"
      title={text}
      // Every line would be a stop; the history of the selected one serves the keyboard.
      tabIndex={-1}
      onClick={(click) => {
        click.stopPropagation();
        focusViewer(click.currentTarget);
        viewer.select(event.side, event.place, trace.steps[event.step]);
      }}
    >
      <span class="clipped">
        <b>{mark}</b> <span class="blame-name">{name}</span>
      </span>
    </button>
  );
}
