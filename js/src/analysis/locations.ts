/** Where in the source each statement comes from, as in ir_trace_widget/analysis/locations.py. */

import type { Side } from "../payload/format";
import { type Frame, printedIn } from "../payload/locations";
import type { Unit } from "../payload/module";
import { Kind } from "../payload/table";
import type { Step, Trace } from "../payload/trace";
import { placed } from "./history";
import { append, entryOf, memoized } from "./memo";

const MAX_FRAMES = 64;
const INHERITING: number[] = [Kind.operation, Kind.header, Kind.text];

/** For each statement the number of its stack: negative if it is inferred, and 0 for none. */
export type Stacks = Int32Array;

/** A unit as one hop made it, or with no position as it was from the start. */
export interface Version {
  program: string;
  unit: Unit;
  position?: number;
  stacks?: Stacks;
}

export const locatorOf = memoized((trace: Trace) => new Locator(trace));

/** A statement with no location takes that of its origin in history. */
export class Locator {
  private readonly printed;
  private readonly stacks: Frame[][];
  private readonly unions = new Map<string, number>();
  private readonly versions = new Map<string, Version>();
  private readonly inSteps = new Map<string, Stacks>();

  constructor(private readonly trace: Trace) {
    this.printed = printedIn(trace);
    this.stacks = [...this.printed.stacks];
  }

  frames(stack: number): Frame[] {
    return this.stacks[Math.abs(stack)] ?? [];
  }

  /** For a unit of the text that a step is shown with. */
  shown(step: Step, side: Side, unit: Unit): Stacks {
    return entryOf(this.inSteps, `${step.index} ${side} ${unit.id}`, () => {
      const own = this.printed.statedIn(step.snapshots[side], unit);
      const usual = this.printed.stated(step.program, unit);
      const inferred = this.inferred(step, side, unit);
      return inferred.map((stack, at) => own?.[at] || usual?.[at] || stack);
    });
  }

  private inferred(step: Step, side: Side, unit: Unit): Stacks {
    const span = this.trace.pending ? undefined : this.trace.state.spans[step.index];
    const none = new Int32Array(unit.table.count);
    if (!span || this.stacks.length < 2) return none;
    const whole = step.whole?.[side].units[0] ?? unit;
    const outer = this.stacksOf(
      this.version(step, side === "before" ? span.start : span.stop, whole),
    );
    if (whole === unit) return outer;
    const places = placed(unit)(whole);
    return none.map((_, at) => {
      const line = places[unit.table.starts[at]];
      return line < 0 ? 0 : outer[whole.table.atLine(line)];
    });
  }

  /** A unit as it is at a position among the hops of a step's chain. */
  version({ chain: name, program }: Step, from: number, unit: Unit): Version {
    const { state } = this.trace;
    let [chain, stop] = [state.chains.get(name), from];
    let position: number | undefined;
    while (chain) {
      position = state.latestMaking(unit, { start: chain.start, stop });
      if (position !== undefined || !chain.fork) break;
      [chain, stop] = [state.chains.get(chain.fork[0]), chain.fork[1]];
    }
    const key = `${unit.id} ${position} ${program}`;
    return entryOf(this.versions, key, () => ({ program, unit, position }));
  }

  /** With a stack of its own: a function may have thousands of versions. */
  stacksOf(wanted: Version): Stacks {
    const due = [wanted];
    for (let version = due.at(-1); version; version = due.at(-1)) {
      const earlier = version.stacks ? [] : this.sourcesOf(version).filter((each) => !each.stacks);
      if (earlier.length) due.push(...earlier);
      else {
        version.stacks ??= this.inherited(version);
        due.pop();
      }
    }
    return wanted.stacks as Stacks;
  }

  /** The units that hold its origins, found from the runs, which are far fewer than its lines. */
  private sourcesOf({ unit, position }: Version): Version[] {
    if (position === undefined) return [];
    const { step, pairing } = this.trace.state.hops[position];
    const top = pairing.after.lineOf({ unit, offset: 0 });
    const units = new Set<Unit>();
    for (let line = top; line < top + unit.length; ) {
      const image = pairing.follow("after", line);
      const { after, afterCount } = pairing.runAt("after", line);
      const place = image < 0 ? undefined : pairing.before.locate(image);
      if (place) units.add(place.unit);
      line = Math.min(
        after + afterCount,
        place ? line + place.unit.length - place.offset : Infinity,
      );
    }
    for (const { before, after } of pairing.links) {
      if (after >= top && after < top + unit.length) units.add(pairing.known.locate(before).unit);
    }
    return [...units].map((each) => this.version(this.trace.steps[step], position, each));
  }

  private inherited({ program, unit, position }: Version): Stacks {
    const stated = this.printed.stated(program, unit);
    const { templates, starts, count } = unit.table;
    const stacks = stated ?? new Int32Array(count);
    if (position === undefined) return stacks;
    const { step, pairing } = this.trace.state.hops[position];
    const top = pairing.after.lineOf({ unit, offset: 0 });
    const earlier = memoized((old: Unit) => this.version(this.trace.steps[step], position, old));
    const stackAt = (line: number) => {
      const place = pairing.known.locate(line);
      return Math.abs(earlier(place.unit).stacks?.[place.unit.table.atLine(place.offset)] ?? 0);
    };
    for (let at = 0; at < count; at++) {
      if (stacks[at] || !INHERITING.includes(templates[at].kind)) continue;
      const line = top + starts[at];
      const [image, links] = [pairing.origin(line), pairing.linksAt("after", line)];
      const first = image < 0 ? links.length && stackAt(links[0].before) : stackAt(image);
      const others = links.filter((link) => link.isStated).map((link) => stackAt(link.before));
      stacks[at] = -(others.length ? this.union([first, ...others]) : first);
    }
    if (!stated && unit.language.locations.is_cited) shareAmongCiting(unit, stacks);
    return stacks;
  }

  private union(parts: number[]): number {
    const distinct = [...new Set(parts)].filter(Boolean);
    if (distinct.length < 2) return distinct[0] ?? 0;
    return entryOf(this.unions, distinct.join(), () => {
      const frames = new Set(distinct.flatMap((each) => this.stacks[each]));
      return this.stacks.push([...frames].slice(0, MAX_FRAMES)) - 1;
    });
  }
}

/** Statements that cite one location all get what most of them inherited. */
function shareAmongCiting({ table }: Unit, stacks: Stacks): void {
  const citing = new Map<number, number[]>();
  table.templates.forEach(({ kind, debug }, at) => {
    if (debug && INHERITING.includes(kind)) append(citing, debug, at);
  });
  for (const group of citing.values()) {
    if (group.every((at) => stacks[at] === stacks[group[0]])) continue;
    const votes = new Map<number, number>();
    for (const at of group) if (stacks[at]) votes.set(stacks[at], (votes.get(stacks[at]) ?? 0) + 1);
    const [winner] = [...votes].reduce((best, each) => (each[1] > best[1] ? each : best));
    for (const at of group) stacks[at] = winner;
  }
}

/** The innermost that is the user's own, or else the innermost. */
export function ownFrame(frames: Frame[]): Frame | undefined {
  return frames.find(({ file }) => !file.isLibrary) ?? frames.at(0);
}
