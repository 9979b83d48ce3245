import type { ValueRef } from "../../analysis/values";
import type { Side } from "../../payload/format";
import type { Pairing } from "../../payload/pairing";
import type { Trace } from "../../payload/trace";
import type { BlameLine } from "./Blame";
import type { Layout } from "./layout";
import type { Span } from "./rows";
import type { ShowLine } from "./shown";

export const LINE_HEIGHT = 18;
export const FOLD_HEIGHT = 24;

/** All that the rows of a diff are drawn from, apart from the rows themselves. */
export interface Scene {
  trace: Trace;
  pairing: Pairing;
  layout: Layout;
  show: ShowLine;
  /** Only while the blame is shown. */
  blame?: BlameLine;
  ignored: number;
  /** Where lines wrap; infinite if they do not. */
  columns: number;
  pattern?: RegExp;
  /** The picked value and its counterpart. */
  marked: Partial<Record<Side, ValueRef>>;
  /** The positions at which they are defined or read. */
  markedRows: number[];
  /** The lines of the selected statement and of its counterpart. */
  selected: Partial<Record<Side, Span>>;
  /** The lines that come from the selected line of source: 1, or -1 if that is inferred. */
  fromSource: Record<Side, Map<number, number>>;
}

export interface Actions {
  select(side: Side, line: number, value?: string): void;
  reveal(position: number): void;
  unfold(span: Span): void;
  /** Opens the long literals of a row, or folds them again. */
  toggleLiterals(position: number): void;
}
