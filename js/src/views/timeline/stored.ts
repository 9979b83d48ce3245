/** The attachment, as ir_trace_widget/timeline/attachment.py writes it. Times are in ticks. */

import type { Trace } from "../../payload/trace";

export type Label = [name: string, category: string, argumentsJson: string];

export interface StoredTrack {
  name: string;
  kind: "spans" | "instants" | "counter";
  series: string;
  /** From each start to the next. */
  gaps: number[];
  lengths: number[];
  unclosed: number[];
  labels: number[];
  values: number[];
  /** The whole values as text, if any has more digits than a number holds. */
  digits?: string[];
}

interface StoredSummary {
  gaps: number[];
  lengths: number[];
  stall_share: number | null;
  vector_share: number | null;
}

export interface StoredGroup {
  name: string;
  offset: number;
  is_timed: boolean;
  tracks: StoredTrack[];
  summary?: StoredSummary;
}

export interface StoredDesign {
  title: string;
  unit: "cycles" | "µs";
  groups: StoredGroup[];
  labels: Label[];
  warnings: string[];
  notes: string[];
}

export function designsOf({ attachments }: Trace): StoredDesign[] {
  return (attachments.timelines as StoredDesign[] | undefined) ?? [];
}
