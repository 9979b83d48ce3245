/** A payload's chunks put together. */

import {
  type DerivedChunk,
  inflate,
  type Payload,
  type Side,
  type StepFacts,
  type StoredChunk,
} from "./format";
import type { Language } from "./language";
import { Module, Unit } from "./module";
import { type Pairing, readPairing } from "./pairing";
import { NO_STATE, ProgramState } from "./state";
import { readTemplate, type Template } from "./table";

export interface Step extends StepFacts {
  pairing: Pairing;
  /** The payload's numbers of its two snapshots, which annexes refer to. */
  snapshots: Record<Side, number>;
  /** Where its texts are parts of a function, such as a loop: that function on each side. */
  whole?: Record<Side, Module>;
  /** Plain line counts. */
  inserted: number;
  deleted: number;
  /** Whether it is still to be analysed. Until then its pairing is empty. */
  isPending: boolean;
  /** Whether its two texts differ at all, which is known from the start. */
  differs: boolean;
}

/** It never changes: a trace that grows is a new object, which shares its steps and units. */
export interface Trace {
  title: string;
  warnings: string[];
  notes: string[];
  steps: Step[];
  units: Unit[];
  state: ProgramState;
  spans: ProgramState["spans"];
  attachments: Record<string, unknown>;
  /** By kind, one entry for each chunk that had any. */
  annexes: Record<string, unknown[]>;
  hasGraphs: boolean;
  isGrowing: boolean;
  /** How many steps are still to be analysed. Questions across passes wait until none is. */
  pending: number;
}

export const EMPTY_TRACE: Trace = {
  title: "",
  warnings: [],
  notes: [],
  steps: [],
  units: [],
  state: NO_STATE,
  spans: [],
  attachments: {},
  annexes: {},
  hasGraphs: false,
  isGrowing: false,
  pending: 0,
};

const STEP_DEFAULTS: Omit<StepFacts, "index" | "name" | "number"> = {
  phase: "",
  scope: "",
  depth: 0,
  status: "ok",
  error: "",
  warnings: [],
  notes: [],
  seconds: null,
  missing: null,
  chain: "",
  program: "",
  shared: false,
};

export const STATES = new WeakMap<Step[], ProgramState>();

export function hasChildren(steps: Step[], index: number): boolean {
  return index + 1 < steps.length && steps[index + 1].depth > steps[index].depth;
}

/** Reads one payload, and then only the chunks that are added to it. */
export class TraceReader {
  private trace = EMPTY_TRACE;
  private readonly seen: string[] = [];
  private readonly pool = { lines: [] as string[], templates: [] as Template[] };
  private readonly snapshots: number[][] = [];
  private readonly pairings: Pairing[] = [];

  canContinue(payload: Payload): boolean {
    return this.seen.every((chunk, at) => chunk === payload.source[at]);
  }

  async read(payload: Payload): Promise<Trace> {
    for (let at = this.seen.length; at < payload.source.length; at++) {
      const [stored, derived] = await Promise.all(
        [payload.source[at], payload.derived[at]].map(inflate),
      );
      this.trace = this.extended(JSON.parse(stored), JSON.parse(derived), payload.has_graphs);
      this.seen.push(payload.source[at]);
    }
    return this.trace;
  }

  private extended(stored: StoredChunk, derived: DerivedChunk, hasGraphs: boolean): Trace {
    const { trace, pool, pairings } = this;
    pool.lines = pool.lines.concat(stored.lines);
    pool.templates = pool.templates.concat(derived.templates.map(readTemplate));
    const languages: Language[] = [];
    for (const { language, blocks } of stored.snapshots) {
      for (const id of blocks) languages[id] = derived.languages[language];
    }
    const units = trace.units.concat(
      stored.blocks.map((lines, at) => {
        const id = trace.units.length + at;
        return new Unit(id, languages[id], lines, derived.tables[at], pool);
      }),
    );
    const moduleOf = (ids: number[]) => new Module(ids.map((id) => units[id]));
    for (const raw of derived.pairings) {
      pairings.push(readPairing(raw, moduleOf));
    }
    for (const { blocks } of stored.snapshots) this.snapshots.push(blocks);
    const snapshotAt = (id: number) => moduleOf(this.snapshots[id]);
    const steps = [...trace.steps];
    stored.steps.forEach(({ before, after, whole, ...facts }, at) => {
      const [, pairing, inserted, deleted] = derived.steps[at];
      const analysed = { pairing: pairings[pairing], inserted, deleted };
      steps[facts.index] = {
        ...STEP_DEFAULTS,
        ...facts,
        ...analysed,
        snapshots: { before, after },
        whole: whole && { before: snapshotAt(whole[0]), after: snapshotAt(whole[1]) },
        isPending: false,
        differs: inserted + deleted > 0,
      };
    });
    const annexes = { ...trace.annexes };
    for (const [kind, data] of Object.entries(derived.annexes)) {
      annexes[kind] = [...(annexes[kind] ?? []), data];
    }
    const state = derived.flow ? new ProgramState(derived.flow, pairings, units) : trace.state;
    STATES.set(steps, state);
    return {
      title: stored.title,
      warnings: stored.warnings,
      notes: stored.notes,
      steps,
      units,
      state,
      spans: state.spans,
      attachments: { ...trace.attachments, ...stored.attachments },
      annexes,
      hasGraphs,
      isGrowing: derived.growing,
      pending: 0,
    };
  }
}
