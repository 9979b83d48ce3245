/** What reading took off a file, as ir_trace_widget/model/snapshot.py defines it. */

import type { Module } from "./module";

export interface Framing {
  head: string;
  tail: string;
  lineEnd: string;
  /** The file's own, where cleaning changed them or they end in several ways. */
  lines?: string[];
}

export interface FileText extends Framing {
  /** Those that the file holds. */
  units: number[];
}

/** The file's text if the module is all of it. A range may show more than a step's file has. */
export function verbatim(module: Module, file?: FileText): string {
  if (!file || String(module.units.map((unit) => unit.id)) !== String(file.units)) {
    return module.text();
  }
  const lines = file.lines ?? module.units.flatMap((unit) => unit.lines);
  return file.head + lines.join(file.lineEnd) + file.tail;
}
