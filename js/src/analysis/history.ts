/** Following one statement through the passes, as ir_trace_widget/analysis/history.py does. */

import { COSMETIC, MOVED } from "../payload/changes";
import type { LinkKind, Side } from "../payload/format";
import type { Module, Place, Unit } from "../payload/module";
import type { Link } from "../payload/pairing";
import { type Hop, isCredited, type ProgramState } from "../payload/state";
import type { Trace } from "../payload/trace";
import { entryOf, memoized } from "./memo";

export interface HistoryEvent {
  step: number;
  kind: "input" | "created" | "changed" | "removed" | "inlined" | "unknown" | LinkKind;
  side: Side;
  place: Place;
  changes: number;
  isInferred: boolean;
  isBetweenPasses: boolean;
  /** The call that an inlined statement replaced. */
  call?: Place;
}

export interface History {
  events: HistoryEvent[];
  /** The one that made this very statement. Earlier ones are of what it was made from. */
  made?: HistoryEvent;
  /** The statement's line in every unit that ever held it. */
  track: Map<Unit, number>;
}

/** What one hop did to a statement, seen in the direction of travel. */
interface Crossing {
  events: HistoryEvent[];
  place?: Place;
  isInferred?: boolean;
}

const PLAIN = { changes: 0, isInferred: false, isBetweenPasses: false };
const isSame = (one: Place, other: Place) => one.unit === other.unit && one.offset === other.offset;

/** The life of a statement on one side of a step. */
export function historyOf(
  trace: Trace,
  step: number,
  side: Side,
  shown: Place,
  ignored: number,
): History {
  const walk = new HistoryWalk(trace, ignored);
  const start = walk.start(step, side, shown);
  const earlier = start ? [...walk.backward(...start)].reverse() : [];
  const events: HistoryEvent[] = start
    ? [...earlier, ...walk.forward(...start)]
    : [{ ...PLAIN, step, kind: "unknown", side, place: shown }];
  const track = new Map([[shown.unit, shown.offset], ...walk.track]);
  for (const { whole, index } of trace.steps) {
    for (const own of whole ? (["before", "after"] as const) : []) {
      const [unit] = whole?.[own].units ?? [];
      const offset = walk.track.get(unit);
      const place = offset === undefined ? undefined : walk.inPart(index, own, { unit, offset });
      if (place) entryOf(track, place.unit, () => place.offset);
    }
  }
  const listed = events.map((event) => walk.asShown(event));
  return { events: listed, made: listed[earlier.findLastIndex(isMaking)], track };
}

export function isEdit({ kind }: HistoryEvent): boolean {
  return kind === "changed" || kind === "moved";
}

/** The other links only name what else went into a statement. */
export function isMaking(event: HistoryEvent): boolean {
  const isOwn = event.side === "after" || event.isBetweenPasses || event.kind === "input";
  return isOwn && !isEdit(event);
}

/** For each line of a part, such as a loop, its line in the function, or -1. */
export const placed = memoized((part: Unit) =>
  memoized(({ lines }: Unit) => {
    const firsts = new Map(lines.map((line, at) => [line, at] as const).reverse());
    const numbers = new RegExp(part.language.renumbered || "$^", "g");
    const bare = (line?: string) => line?.replace(numbers, "");
    let at = -1;
    return part.lines.map((line) => {
      at =
        at >= 0 && bare(lines[at + 1]) === bare(line)
          ? at + 1
          : line
            ? (firsts.get(line) ?? -1)
            : -1;
      return at;
    });
  }),
);

export class HistoryWalk {
  readonly track = new Map<Unit, number>();
  private readonly state: ProgramState;

  constructor(
    private readonly trace: Trace,
    private readonly ignored: number,
  ) {
    this.state = trace.state;
  }

  start(index: number, side: Side, shown: Place): [string, number, Place] | undefined {
    const [{ chain, whole }, span] = [this.trace.steps[index], this.state.spans[index]];
    const unit = whole?.[side].units[0] ?? shown.unit;
    const offset = unit === shown.unit ? shown.offset : placed(shown.unit)(unit)[shown.offset];
    if (!span || offset < 0) return undefined;
    return [chain, side === "before" ? span.start : span.stop, { unit, offset }];
  }

  inPart(index: number, side: Side, { unit, offset }: Place): Place | undefined {
    const { whole, pairing } = this.trace.steps[index];
    const [part] = pairing[side].units;
    const at = part && whole?.[side].units[0] === unit ? placed(part)(unit).indexOf(offset) : -1;
    return at < 0 ? undefined : { unit: part, offset: at };
  }

  /** With its place in the loop that its step is shown with, if it lies there. */
  asShown(event: HistoryEvent): HistoryEvent {
    return { ...event, place: this.inPart(event.step, event.side, event.place) ?? event.place };
  }

  *backward(first: string, from: number, start: Place): Generator<HistoryEvent> {
    const { state } = this;
    let [name, cursor, place, isInferred] = [first, from, start, false];
    for (let chain = state.chains.get(name); chain; chain = state.chains.get(name)) {
      entryOf(this.track, place.unit, () => place.offset);
      const position = state.latestMaking(place.unit, { start: chain.start, stop: cursor });
      if (position === undefined) {
        const parent = chain.fork && state.chains.get(chain.fork[0]);
        const isMade = parent && state.latestMaking(place.unit, parent) !== undefined;
        if (chain.fork && (isMade || parent?.opening.has(place.unit))) {
          [name, cursor] = chain.fork;
          continue;
        }
        const seen = chain.opening.get(place.unit);
        if (seen) yield { ...PLAIN, ...seen, kind: "input", place, isInferred };
        return;
      }
      const crossing = this.crossBack(state.hops[position], place);
      yield* beyond(crossing.events, isInferred);
      if (!crossing.place) return;
      [place, cursor, isInferred] = [crossing.place, position, isInferred || !!crossing.isInferred];
    }
  }

  private crossBack(hop: Hop, place: Place): Crossing {
    const { pairing } = hop;
    const line = pairing.after.lineOf(place);
    const [image, links] = [pairing.origin(line), pairing.linksAt("after", line)];
    const stated = (all: Link[]) =>
      all.filter((link) => link.isStated).map((link) => linked(hop, link, "before"));
    if (image >= 0) {
      const inlined = links.find(({ call }) => call >= 0);
      const edits = this.edit(hop, pairing.runAt("after", line).changes, place, inlined);
      const source = pairing.before.statementAt(image);
      const isInferred = isPiece(source, place, pairing.linksAt("before", image));
      const events = [...beyond(edits, isInferred), ...stated(links)];
      return { events, place: source, isInferred };
    }
    if (!links.length)
      return { events: [event(hop, pairing.isTranslation ? "unknown" : "created", place)] };
    return {
      events: [linked(hop, links[0], "after"), ...stated(links.slice(1))],
      place: pairing.known.statementAt(links[0].before),
      isInferred: !links[0].isStated,
    };
  }

  forward(name: string, from: number, start: Place): HistoryEvent[] {
    const { state } = this;
    const events: HistoryEvent[] = [];
    let [cursor, place, isInferred] = [from, start, false];
    let copy: [position: number, Place] | undefined;
    for (;;) {
      entryOf(this.track, place.unit, () => place.offset);
      const uses = state.uses(place.unit, {
        start: cursor,
        stop: state.chains.get(name)?.stop ?? 0,
      });
      if (!uses.length) return [...events, ...beyond(this.intoFork(name, place), isInferred)];
      for (const position of uses) {
        const hop = state.hops[position];
        const crossing = this.crossOn(hop, place);
        const isGone = !crossing.place && !hop.pairing.after.functions.has(place.unit.name);
        // Its function was only set aside.
        if (isGone && position !== uses.at(-1)) continue;
        events.push(...beyond(crossing.events, isInferred));
        const inlined = crossing.events.find(({ kind }) => kind === "inlined");
        copy ??= inlined && [position, inlined.place];
        cursor = position + 1;
        if (isGone && copy) {
          // Its function is deleted, and it lives on where that was inlined.
          [cursor, place, isInferred, copy] = [copy[0] + 1, copy[1], true, undefined];
          break;
        }
        if (!crossing.place) return events;
        if (!isSame(crossing.place, place)) {
          [place, isInferred] = [crossing.place, isInferred || !!crossing.isInferred];
          break;
        }
      }
    }
  }

  /** The first chain that takes the statement further. */
  private intoFork(name: string, place: Place): HistoryEvent[] {
    for (const [other, { fork, opening, start }] of this.state.chains) {
      const events =
        fork?.[0] === name && opening.has(place.unit) ? this.forward(other, start, place) : [];
      if (events.length && !["removed", "unknown"].includes(events[0].kind)) return events;
    }
    return [];
  }

  private crossOn(hop: Hop, place: Place): Crossing {
    const { pairing } = hop;
    const line = pairing.known.lineOf(place);
    const links = pairing.linksAt("before", line);
    const copies = (all: Link[]) =>
      all
        .filter((link) => link.kind === "copied" || link.isStated)
        .map((link) => linked(hop, link, "after"));
    if (!pairing.before.startOf.has(place.unit)) return { events: copies(links), place };
    const image = pairing.follow("before", line);
    // Its pair may only have taken over its result, and another statement its work.
    if (image >= 0 && links[0]?.kind !== "converted") {
      const other = pairing.after.statementAt(image);
      const inlined = links.find(({ after, call }) => after === image && call >= 0);
      const edits = this.edit(hop, pairing.runAt("before", line).changes, other, inlined);
      const others = copies(links).filter((each) => !isSame(each.place, other));
      const isInferred = isPiece(place, other, links);
      return { events: [...beyond(edits, isInferred), ...others], place: other, isInferred };
    }
    if (links.length) {
      const first = linked(hop, links[0], "after");
      return {
        events: [first, ...copies(links.slice(1))],
        place: first.place,
        isInferred: first.isInferred,
      };
    }
    return {
      events: [
        { ...event(hop, pairing.isTranslation ? "unknown" : "removed", place), side: "before" },
      ],
    };
  }

  private edit(hop: Hop, changes: number, place: Place, inlined?: Link): HistoryEvent[] {
    if (inlined) return [{ ...linked(hop, inlined, "after"), changes, isInferred: false }];
    const isOwn = hop.kind === "pass" || hop.kind === "shared";
    const shown = changes & ~this.ignored & ~(isOwn ? 0 : COSMETIC);
    const isMoved = shown & MOVED && !(shown & ~MOVED & ~COSMETIC);
    return shown ? [{ ...event(hop, isMoved ? "moved" : "changed", place), changes }] : [];
  }
}

/** Of the other operations that one was expanded into, any might have been its pair. */
function isPiece(old: Place, made: Place, heirs: Link[]): boolean {
  const verb = ({ unit: { table }, offset }: Place) =>
    table.templates[table.atLine(offset)].opcode.split(".").at(-1);
  const isExpanded = heirs.some(({ kind, isStated }) => kind === "expanded" && !isStated);
  return isExpanded && verb(old) !== verb(made);
}

function event(hop: Hop, kind: HistoryEvent["kind"], place: Place): HistoryEvent {
  const side = hop.kind === "gap" || hop.kind === "respelled" ? "before" : "after";
  return { ...PLAIN, step: hop.step, kind, side, place, isBetweenPasses: !isCredited(hop) };
}

function linked(hop: Hop, link: Link, side: Side): HistoryEvent {
  const module: Module = side === "after" ? hop.pairing.after : hop.pairing.known;
  const call = link.call >= 0 ? hop.pairing.before.statementAt(link.call) : undefined;
  const own = event(hop, call ? "inlined" : link.kind, module.statementAt(link[side]));
  return { ...own, side: side === "after" ? own.side : side, isInferred: !link.isStated, call };
}

/** All that lies beyond an inferred hop is inferred. */
function beyond(events: HistoryEvent[], isInferred: boolean): HistoryEvent[] {
  return isInferred ? events.map((each) => ({ ...each, isInferred })) : events;
}
