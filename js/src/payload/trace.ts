/** A payload's chunks put together. */

import {
  type DerivedHead,
  inflate,
  numbersIn,
  type Payload,
  type RawPart,
  type Side,
  type StepFacts,
  type StoredChunk,
} from "./format";
import type { FileText, Framing } from "./framing";
import type { Language } from "./language";
import { linesOf, Module, Unit } from "./module";
import { Pairing, readPairing } from "./pairing";
import { NO_STATE, ProgramState } from "./state";
import { readTemplate } from "./table";

export interface Step extends StepFacts {
  pairing: Pairing;
  /** The payload's numbers of its two snapshots, which annexes refer to. */
  snapshots: Record<Side, number>;
  /** For a side that was a whole file, and differs from its lines. */
  files: Partial<Record<Side, FileText>>;
  /** Where its texts are parts of a function, such as a loop: that function on each side. */
  whole?: Record<Side, Module>;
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
  remarks: [],
};

const UNPAIRED = new Pairing(new Module([]), new Module([]), [], [], "", []);

export function hasChildren(steps: Step[], index: number): boolean {
  return index + 1 < steps.length && steps[index + 1].depth > steps[index].depth;
}

/** Reads one payload, and then only the chunks that are added to it. */
export class TraceReader {
  private trace = EMPTY_TRACE;
  private readonly seen: string[] = [];
  private readonly pool = { lines: [] as string[] };
  private readonly literals: string[] = [];
  private readonly snapshots: number[][] = [];
  private readonly framings: Framing[] = [];
  private readonly pairings: Pairing[] = [];

  canContinue(payload: Payload): boolean {
    return this.seen.every((chunk, at) => chunk === payload.source[at]);
  }

  async read(payload: Payload): Promise<Trace> {
    for (let at = this.seen.length; at < payload.source.length; at++) {
      const words = [payload.source[at], ...payload.derived[at].split(" ")];
      const [stored, derived, ...parts] = await Promise.all(
        words.map(async (word) => JSON.parse(await inflate(word))),
      );
      this.trace = this.extended(stored, derived, parts, payload.has_graphs);
      this.seen.push(payload.source[at]);
    }
    return this.trace;
  }

  private withUnitsOf(stored: StoredChunk, derived: DerivedHead): Unit[] {
    const { pool, literals } = this;
    for (const literal of stored.literals ?? []) literals.push(literal);
    const spelled = (piece: string | number) =>
      typeof piece === "string" ? piece : literals[piece];
    for (const line of stored.lines) {
      pool.lines.push(typeof line === "string" ? line : line.map(spelled).join(""));
    }
    for (const [head, tail, lineEnd, own] of stored.framings ?? []) {
      const lines = own ? linesOf(numbersIn(own), pool.lines) : undefined;
      this.framings.push({ head, tail, lineEnd, lines });
    }
    const languages: Language[] = [];
    for (const { language, blocks } of stored.snapshots) {
      this.snapshots.push(blocks);
      for (const id of blocks) languages[id] = derived.languages[language];
    }
    const { units } = this.trace;
    return units.concat(
      stored.blocks.map((lines, at) => {
        const id = units.length + at;
        return new Unit(id, languages[id], derived.names[at], numbersIn(lines), pool);
      }),
    );
  }

  private extended(
    stored: StoredChunk,
    derived: DerivedHead,
    parts: RawPart[],
    hasGraphs: boolean,
  ) {
    const { trace, pairings } = this;
    const units = this.withUnitsOf(stored, derived);
    const moduleOf = (ids: number[]) => new Module(ids.map((id) => units[id]));
    derived.parts.forEach((key, position) => {
      const [part, templates] = [parts[position], key.templates.map(readTemplate)];
      let names = "";
      part.tables.forEach((table, at) => {
        names = names.slice(0, table.names[0]) + table.names[1];
        units[key.units[at]].receive(table, templates, names);
      });
      key.pairings.forEach(([id, olds, news, context], at) => {
        const before = moduleOf(olds);
        const known = context?.length ? moduleOf([...olds, ...context]) : before;
        pairings[id] ??= readPairing(part.pairings[at], before, moduleOf(news), known);
      });
    });
    const snapshotAt = (id: number) => moduleOf(this.snapshots[id]);
    const fileOf = (id: number, at?: number) =>
      at === undefined ? undefined : { ...this.framings[at], units: this.snapshots[id] };
    const steps = [...trace.steps];
    for (const { before, after, whole, framed, ...facts } of stored.steps) {
      steps[facts.index] = {
        ...STEP_DEFAULTS,
        ...facts,
        pairing: UNPAIRED,
        snapshots: { before, after },
        files: { before: fileOf(before, framed?.before), after: fileOf(after, framed?.after) },
        whole: whole && { before: snapshotAt(whole[0]), after: snapshotAt(whole[1]) },
        isPending: true,
        differs: before !== after && !facts.missing,
      };
    }
    for (const [index, id] of derived.steps) {
      if (steps[index].pairing === pairings[id]) continue;
      steps[index] = { ...steps[index], pairing: pairings[id], isPending: false };
    }
    const annexes = { ...trace.annexes };
    for (const [kind, data] of derived.annexes) annexes[kind] = [...(annexes[kind] ?? []), data];
    const state = derived.flow ? new ProgramState(derived.flow, pairings, units) : trace.state;
    return {
      title: stored.title,
      warnings: stored.warnings,
      notes: stored.notes,
      steps,
      units,
      state,
      attachments: { ...trace.attachments, ...stored.attachments },
      annexes,
      hasGraphs,
      isGrowing: derived.growing,
      // Questions across passes need the flow too, which comes last.
      pending: steps.filter((step) => step.isPending).length || +(state === NO_STATE),
    };
  }
}
