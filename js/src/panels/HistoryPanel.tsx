import type { HistoryEvent } from "../analysis/history";
import { useKeys } from "../app/keys";
import type { Viewer } from "../app/viewer";
import { changeNames, DELETED, INSERTED } from "../payload/changes";
import { Highlighted } from "../syntax/Highlighted";
import { Button } from "../ui/controls";
import { runsOf } from "../ui/names";
import { counted } from "../ui/text";
import { useCurrentInView } from "../ui/window";
import { Frames } from "../views/source/Frames";

const SHOWN_CHARACTERS = 600;
const MAX_EVENTS = 500;

/** What each pass did to the selected statement. */
export function HistoryPanel({ viewer }: { viewer: Viewer }) {
  const [history, selection] = [viewer.history.value, viewer.state.selection.value];
  const isOpen = viewer.showsHistory.value;
  const toggle = () => {
    viewer.showsHistory.value = !isOpen;
  };
  useKeys(viewer, { h: toggle });
  const list = useCurrentInView([history, isOpen]);
  if (!history || !selection) return null;
  const run = runsOf(viewer.trace.value)?.sides[Number(selection.side === "after")];
  // In a comparison, that a line is in its own run is no news beside a difference.
  const events =
    run && history.events.length > 1
      ? history.events.filter(({ kind }) => kind !== "input")
      : history.events;
  // It stands first, as a narrow frame has room for little else.
  const maker = run ? "" : makerOf(viewer, history.made);
  return (
    <section class="history" aria-label="History">
      <div class="history-heading">
        <b>History</b>
        <span class="muted clipped" title={maker}>
          {maker ? `${maker} · ` : "of "}
          line {selection.line} {run ? `in ${run}` : selection.side} ·{" "}
          {counted(events.length, "event")}
          {events.length > MAX_EVENTS && `, of which the first ${MAX_EVENTS} are listed`}
        </span>
        <Frames viewer={viewer} />
        <Button title="Show or hide the events (h)" onClick={toggle}>
          {isOpen ? "Hide" : "Show"}
        </Button>
        <Button label="Clear the selection" onClick={() => viewer.update({ selection: null })}>
          ×
        </Button>
      </div>
      {isOpen && (
        <div class="history-events" ref={list}>
          {events.slice(0, MAX_EVENTS).map((event, at) => (
            <EventRow key={at} viewer={viewer} event={event} />
          ))}
        </div>
      )}
    </section>
  );
}

function makerOf(viewer: Viewer, made?: HistoryEvent): string {
  if (!made || made.isBetweenPasses || ["input", "unknown"].includes(made.kind)) return "";
  const { number, name } = viewer.trace.value.steps[made.step];
  return `${made.isInferred ? "probably " : ""}made by ${number} ${name}`;
}

function EventRow({ viewer, event }: { viewer: Viewer; event: HistoryEvent }) {
  const step = viewer.trace.value.steps[event.step];
  const { unit, offset } = event.place;
  const text = unit.textOf(unit.table.atLine(offset)).replace(/\s*\n\s*/g, " ");
  const details = changeNames(event.changes & ~(INSERTED | DELETED | viewer.ignored.value));
  const sides = runsOf(viewer.trace.value)?.sides;
  const { call, kind } = event;
  if (call) details.push(`at ${call.unit.textOf(call.unit.table.atLine(call.offset))}`);
  if (kind === "unknown") details.push("not followed past here");
  if (event.isBetweenPasses && !sides) details.push("by no printed pass");
  return (
    <button
      type="button"
      class="history-event"
      aria-current={step === viewer.step.value}
      title={text.slice(0, SHOWN_CHARACTERS)}
      onClick={() => viewer.select(event.side, event.place, step)}
    >
      <span class="clipped">
        <span class="muted">{step.number}</span>{" "}
        {event.isBetweenPasses ? `(up to ${step.name})` : step.name}
      </span>
      <span class="clipped">
        <b class={`event-${event.kind}`}>{sides ? inRuns(event, sides) : kind}</b>{" "}
        {event.isInferred && <span class="badge">inferred</span>}{" "}
        <span class="muted" title={details.join(", ")}>
          {details.join(", ")}
        </span>
      </span>
      <span class="clipped">
        <Highlighted text={text.slice(0, SHOWN_CHARACTERS)} language={unit.language} />
      </span>
    </button>
  );
}

/** A comparison's steps lead from one run to the other, so no pass did what they show. */
function inRuns({ kind }: HistoryEvent, [a, b]: string[]): string {
  if (kind === "input") return "the same in both runs";
  if (kind === "unknown") return "not compared";
  if (kind === "removed" || kind === "created") return `only in ${kind === "removed" ? a : b}`;
  return `differs in ${b}`;
}
