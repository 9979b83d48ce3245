/** Following one statement through the passes, as ir_trace_widget/analysis/history.py does. */

import { COSMETIC, MOVED } from "../payload/changes";
import type { LinkKind, Side } from "../payload/format";
import type { Place, Unit } from "../payload/module";
import { opposite } from "../payload/pairing";
import type { Hop, Trace } from "../payload/trace";

export interface HistoryEvent {
  step: number;
  kind: "input" | "created" | "changed" | "moved" | "removed" | LinkKind;
  changes: number;
  isInferred: boolean;
  isBetweenPasses: boolean;
  side: Side;
  place: Place;
}

export interface History {
  events: HistoryEvent[];
  /** The statement's line in every unit that ever held it. */
  track: Map<Unit, number>;
}

/** The life of a statement on one side of a step. */
export function historyOf(
  trace: Trace,
  step: number,
  side: Side,
  start: Place,
  ignored: number,
): History {
  const { chain } = trace.steps[step];
  const span = trace.spans[step];
  const cursor = side === "before" ? span?.start : span?.stop;
  const inChain = (hop: Hop) => trace.steps[hop.step].chain === chain;
  const earlier = span ? trace.hops.slice(0, cursor).filter(inChain).reverse() : [];
  const later = span ? trace.hops.slice(cursor).filter(inChain) : [];
  const track = new Map([[start.unit, start.offset]]);
  const walk = (hops: Hop[], from: Side) => {
    const events: HistoryEvent[] = [];
    let place = start;
    for (const [position, hop] of hops.entries()) {
      const { unit } = place;
      if (!hop.pairing[from].startOf.has(unit)) continue;
      const [found, next] = cross(hop, place, from, ignored);
      const isSetAside = !next && from === "before" && !hop.pairing.after.functions.has(unit.name);
      const returns = (each: Hop) => each.pairing.before.startOf.has(unit);
      if (isSetAside && hops.slice(position + 1).some(returns)) continue;
      events.push(...found);
      if (!next) return events;
      place = next;
      if (!track.has(place.unit)) track.set(place.unit, place.offset);
    }
    return from === "after" ? [...events, ...firstSeen(trace, chain, place)] : events;
  };
  return { events: [...walk(earlier, "after").reverse(), ...walk(later, "before")], track };
}

function firstSeen(trace: Trace, chain: string, place: Place): HistoryEvent[] {
  for (const step of trace.steps) {
    for (const side of [step.missing === "before" ? "after" : "before", "after"] as const) {
      if (step.chain === chain && step.pairing[side].startOf.has(place.unit)) {
        const plain = { changes: 0, isInferred: false, isBetweenPasses: false };
        return [{ step: step.index, kind: "input", side, place, ...plain }];
      }
    }
  }
  return [];
}

function cross(hop: Hop, place: Place, from: Side, ignored: number): [HistoryEvent[], Place?] {
  const { pairing } = hop;
  const isBackward = from === "after";
  const isBetweenPasses = hop.kind !== "pass";
  const line = pairing[from].lineOf(place);
  const { changes } = pairing.runAt(from, line);
  const links = pairing.links.filter((link) => link[from] === line);
  const far = (at: number) => pairing[opposite(from)].statementAt(at);
  const event = (kind: HistoryEvent["kind"], at: Place, isInferred = false): HistoryEvent => ({
    step: hop.step,
    kind,
    changes: isInferred ? 0 : changes,
    isInferred,
    isBetweenPasses,
    side: hop.kind === "entering" || kind === "removed" ? "before" : "after",
    place: at,
  });
  const image = pairing.follow(from, line);
  if (image >= 0) {
    const other = far(image);
    const shown = changes & ~ignored & ~(isBetweenPasses ? COSMETIC : 0);
    const kind = shown & ~MOVED & ~COSMETIC || !(shown & MOVED) ? "changed" : "moved";
    const copies = links
      .filter((link) => link.kind === "copied" && !isBackward)
      .map((link) => event("copied", far(link.after), true));
    return [shown ? [event(kind, isBackward ? place : other), ...copies] : copies, other];
  }
  if (links.length) {
    const other = far(links[0][opposite(from)]);
    return [[event(links[0].kind, isBackward ? place : other, true)], other];
  }
  return [[event(isBackward ? "created" : "removed", place)]];
}
