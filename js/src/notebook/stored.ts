/** What a cell's output stores of a viewer: see ir_trace_widget/notebook/output.py. */

import type { ViewState } from "../app/state";
import type { Payload } from "../payload/format";

export const MIME_TYPE = "application/vnd.ir-trace+json";
export const WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json";
/** In characters. A larger trace is stored without its analysis. */
const MAX_STORED = 8_000_000;

export interface Stored extends Partial<Payload> {
  source: string[];
  state: Partial<ViewState>;
  /** The digest of the only viewer that is known to read `derived`. */
  viewer?: string;
  /** Set if `derived` was left out for its size. */
  is_too_large?: boolean;
  /** The traits that a playground's controls show. */
  playground?: Record<string, unknown>;
}

export type StoredOutput = Stored | { viewers: Stored[] };

export function viewersOf(output: StoredOutput): Stored[] {
  return "viewers" in output ? output.viewers : [output];
}

/** How JupyterLab's part reaches a viewer, whose code may be that of another release. */
export interface Handle {
  stored(): Stored;
  show(state: Partial<ViewState>): void;
}

type Handled = HTMLElement & { irTrace: Handle };

export function attachHandle(element: HTMLElement, handle: Handle): void {
  element.dataset.irTraceView = "";
  (element as Handled).irTrace = handle;
}

export function handlesIn(element: HTMLElement): Handle[] {
  return [...element.querySelectorAll<Handled>("[data-ir-trace-view]")].map((each) => each.irTrace);
}

/** An analysis that is not whole is left out too. */
export function storedPayload(payload: Payload, viewer: string, isWhole: boolean) {
  const { version, source, derived, has_graphs } = payload;
  const size = [...source, ...derived].reduce((sum, chunk) => sum + chunk.length, 0);
  if (size > MAX_STORED) return { version, source, is_too_large: true };
  return isWhole ? { version, source, derived, has_graphs, viewer } : { version, source };
}
