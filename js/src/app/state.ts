/** The view state. ir_trace_widget/notebook/state.py holds the same names and defaults. */

import type { Side } from "../payload/format";

export interface Selection {
  side: Side;
  /** From 1, as on the screen. */
  line: number;
  /** A value that the statement defines or reads, if one was picked. */
  value?: string;
}

export type Arrangement = "side-by-side" | "stacked" | "unified";

export interface GraphOptions {
  side?: Side | "changes";
  flow?: "data" | "control";
  direction?: string;
  /** How many edges from the selection to draw; 0 for no limit. */
  depth?: number;
}

export interface ViewState {
  /** Steps are given by number. */
  step: number | null;
  to: number | null;
  function: string;
  /** The function whose passes the sidebar lists; empty for all. */
  focus: string;
  view: string;
  selection: Selection | null;
  layout: "auto" | Arrangement;
  theme: "auto" | "light" | "dark";
  context: number;
  wrap: boolean;
  ignore: string[];
  /** Whether `ignore` follows each step's language, as it does until another is chosen. */
  auto_ignore: boolean;
  query: string;
  show_changed: boolean;
  show_unchanged: boolean;
  /** Whether the list gathers each function's passes. */
  grouped: boolean;
  /** Whether the diff names the pass behind each line. */
  blame: boolean;
  /** The selected line of source. */
  source: { file: string; line: number } | null;
  /** Null leaves it to the room that there is. */
  show_source: boolean | null;
  graph: GraphOptions;
  /** The memory space to show; empty for the first. */
  space: string;
  /** Bytes by memory space, over any that the trace came with. */
  capacities: Record<string, number>;
  height: number;
}

export const DEFAULT_STATE: ViewState = {
  step: null,
  to: null,
  function: "",
  focus: "",
  view: "diff",
  selection: null,
  layout: "auto",
  theme: "auto",
  context: 3,
  wrap: true,
  ignore: [],
  auto_ignore: true,
  query: "",
  show_changed: true,
  show_unchanged: true,
  grouped: false,
  blame: false,
  source: null,
  show_source: null,
  graph: {},
  space: "",
  capacities: {},
  height: 620,
};

export const STATE_NAMES = Object.keys(DEFAULT_STATE) as (keyof ViewState)[];

/** The entries of `next` that differ from `current`. */
export function differences(
  current: Partial<ViewState>,
  next: Partial<ViewState>,
): Partial<ViewState> {
  const names = STATE_NAMES.filter((name) => {
    return next[name] !== undefined && JSON.stringify(next[name]) !== JSON.stringify(current[name]);
  });
  return Object.fromEntries(names.map((name) => [name, next[name]]));
}
