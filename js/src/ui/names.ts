/** Functions as people write them. ir_trace_widget/report/annexes.py sends the demangled names. */

import { memoized } from "../analysis/memo";
import type { Trace } from "../payload/trace";

type Spellings = [short: string, full: string];

/** As ir_trace_widget/support/symbols.py finds them. */
const MANGLED = /(?<![\w$])_{1,2}[ZR][\w$.]+/g;
const NO_CHUNKS: unknown[] = [];

const spellingsIn = memoized(
  (chunks: unknown[]) =>
    new Map((chunks as Record<string, Spellings>[]).flatMap((chunk) => Object.entries(chunk))),
);

function respelt(trace: Trace, text: string, which: 0 | 1): string {
  const known = spellingsIn(trace.annexes.names ?? NO_CHUNKS);
  return known.size
    ? text.replace(MANGLED, (symbol) => known.get(symbol)?.[which] ?? symbol)
    : text;
}

/** A name, or any text, with each mangled symbol in it demangled and shortened. */
export function shortName(trace: Trace, text: string): string {
  return respelt(trace, text, 0);
}

/** The same with nothing left out, for a tooltip. */
export function fullName(trace: Trace, text: string): string {
  return respelt(trace, text, 1);
}

/** Every spelling, in lower case, for a filter to look in. */
export function spellingsOf(trace: Trace, text: string): string {
  return [...new Set([text, shortName(trace, text), fullName(trace, text)])]
    .join("\n")
    .toLowerCase();
}
