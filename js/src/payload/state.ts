/** A trace as one program over time: see ir_trace_widget/analysis/state.py. */

import type { HopKind, RawFlow, Side } from "./format";
import type { Unit } from "./module";
import type { Pairing } from "./pairing";
import { countWhile } from "./sorted";

export interface Hop {
  step: number;
  kind: HopKind;
  pairing: Pairing;
}

export interface Span {
  start: number;
  stop: number;
}

export interface Chain extends Span {
  /** What no hop made, and the step that first shows it. */
  opening: Map<Unit, { step: number; side: Side }>;
  fork: [chain: string, cursor: number] | null;
}

/** Whether a printed pass answers for it. */
export function isCredited({ kind }: Hop): boolean {
  return kind === "pass" || kind === "inner";
}

export class ProgramState {
  readonly hops: Hop[];
  /** For each step, its hops. A live trace may have none yet for its latest steps. */
  readonly spans: Span[];
  readonly chains: Map<string, Chain>;
  private index?: Record<"making" | "using", Map<Unit, number[]>>;

  constructor(raw: RawFlow, pairings: Pairing[], units: Unit[]) {
    this.hops = raw.hops.map(([step, kind, id]) => ({ step, kind, pairing: pairings[id] }));
    this.spans = raw.spans.map(([start, count]) => ({ start, stop: start + count }));
    this.chains = new Map(
      raw.chains.map(({ name, hops: [start, stop], opening, fork }) => {
        const firsts = opening.map(([id, step, side]) => [units[id], { step, side }] as const);
        return [name, { start, stop, opening: new Map(firsts), fork }];
      }),
    );
  }

  latestMaking(unit: Unit, { start, stop }: Span): number | undefined {
    const positions = this.indexed().making.get(unit) ?? [];
    const latest = positions[countWhile(positions.length, (at) => positions[at] < stop) - 1];
    return latest >= start ? latest : undefined;
  }

  /** The hops that change a unit, or may copy from it. */
  uses(unit: Unit, { start, stop }: Span): number[] {
    return (this.indexed().using.get(unit) ?? []).filter((at) => start <= at && at < stop);
  }

  private indexed() {
    if (this.index) return this.index;
    const [making, using] = [new Map<Unit, number[]>(), new Map<Unit, number[]>()];
    this.hops.forEach(({ pairing: { before, after, known } }, position) => {
      const note = (places: Map<Unit, number[]>, unit: Unit) => {
        if (!places.get(unit)?.push(position)) places.set(unit, [position]);
      };
      for (const unit of after.units) if (!before.startOf.has(unit)) note(making, unit);
      for (const unit of known.units) note(using, unit);
    });
    this.index = { making, using };
    return this.index;
  }
}

export const NO_STATE = new ProgramState({ hops: [], spans: [], chains: [] }, [], []);
