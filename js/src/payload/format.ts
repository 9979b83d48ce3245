/** The payload as ir_trace_widget/report writes it. */

import type { Language } from "./language";

export interface Payload {
  version: number;
  source: string[];
  derived: string[];
  has_graphs: boolean;
}

/** A list of numbers, as JSON. */
export type Column = string;

export function numbersIn(column: Column): number[] {
  return JSON.parse(column);
}

export type Side = "before" | "after";
export type LinkKind = "converted" | "copied" | "merged" | "fused" | "expanded" | "moved";
export type HopKind = "pass" | "inner" | "shared" | "gap" | "respelled";

export interface StepFacts {
  index: number;
  name: string;
  number: number;
  phase: string;
  scope: string;
  depth: number;
  status: "ok" | "failed";
  error: string;
  warnings: string[];
  notes: string[];
  seconds: number | null;
  missing: Side | null;
  chain: string;
  program: string;
  shared: boolean;
  remarks: [kind: "done" | "missed" | "note", text: string, file: string, line: number][];
}

export interface StoredChunk {
  title: string;
  warnings: string[];
  notes: string[];
  /** A long one is in pieces, of which a number stands for a literal. */
  lines: (string | (string | number)[])[];
  literals?: string[];
  blocks: Column[];
  snapshots: { language: string; blocks: number[] }[];
  framings?: [head: string, tail: string, lineEnd: string, lines?: Column][];
  steps: (Partial<StepFacts> &
    Pick<StepFacts, "index" | "name" | "number"> &
    Record<Side, number> & {
      whole?: [before: number, after: number];
      framed?: Partial<Record<Side, number>>;
    })[];
  attachments: Record<string, unknown>;
}

export type RawTemplate = [number, string, number, number, number, number, number, number];

export interface RawTable {
  /** Counted from 1 within their part. */
  templates: Column;
  /** For each row of siblings, how far above its first the parent lies, and its length. */
  parents: Column;
  /** How much of the previous table's they start with, and the rest. One a line. */
  names: [shared: number, rest: string];
  /** Each less the one before it. */
  reads: Column;
  lengths?: Column;
  unbound?: string[];
  overwrites?: [number, number][];
  pinned?: Column;
  problem?: string;
  outputs: number;
}

export interface RawPairing {
  runs: Column;
  links: Partial<Record<LinkKind, number[]>>;
  account: string;
  notes: string[];
  isTranslation?: boolean;
}

export interface RawFlow {
  hops: [step: number, HopKind, pairing: number][];
  spans: [start: number, count: number][];
  chains: {
    name: string;
    hops: [start: number, stop: number];
    opening: [unit: number, step: number, Side][];
    fork: [chain: string, cursor: number] | null;
  }[];
}

/** One job's outcome, packed on its own. */
export interface RawPart {
  tables: RawTable[];
  pairings: RawPairing[];
}

/** What places a part in the trace. */
export interface PartKey {
  templates: RawTemplate[];
  units: number[];
  pairings: [id: number, before: number[], after: number[], context?: number[]][];
}

/** The first word of a derived chunk. Its parts follow. */
export interface DerivedHead {
  growing: boolean;
  /** Those of the chunk's snapshots. */
  languages: Record<string, Language>;
  /** Those of the chunk's units. */
  names: string[];
  /** The steps that are now analysed, of this chunk or an earlier one. */
  steps: [index: number, pairing: number][];
  flow?: RawFlow;
  parts: PartKey[];
  annexes: [kind: string, data: unknown][];
}

/** Opens gzip in base64. */
export function inflate(packed: string): Promise<string> {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}
