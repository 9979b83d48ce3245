/** Functions as people write them. ir_trace_widget/report/annexes.py sends the demangled names. */

import { memoized } from "../analysis/memo";
import type { Step, Trace } from "../payload/trace";

type Chunk = Record<string, [short: string, full: string, tag: string]>;

/** As ir_trace_widget/model/symbols.py finds them. */
const MANGLED = /(?<![\w$])(?:_{1,2}[ZR][\w$.]*[\w$]|\?[\w$?]+@[\w$?@]+)/g;
const NO_CHUNKS: unknown[] = [];

/** Functions that would look alike get their tags. */
const spellingsIn = memoized((chunks: unknown[]) => {
  const all = (chunks as Chunk[]).flatMap((chunk) => Object.entries(chunk));
  const uses = new Map<string, number>();
  for (const [, [short]] of all) uses.set(short, (uses.get(short) ?? 0) + 1);
  return new Map(
    all.map(([symbol, [short, full, tag]]) => [
      symbol,
      { short: uses.get(short) === 1 ? short : `${short} ${tag}`, full },
    ]),
  );
});

function respelt(trace: Trace, text: string, which: "short" | "full"): string {
  const known = spellingsIn(trace.annexes.names ?? NO_CHUNKS);
  if (!known.size) return text;
  return text.replace(MANGLED, (symbol) => known.get(symbol)?.[which] ?? symbol);
}

/** A name, or any text, with each mangled symbol in it demangled and shortened. */
export function shortName(trace: Trace, text: string): string {
  return respelt(trace, text, "short");
}

/** The same with nothing left out, for a tooltip. */
export function fullName(trace: Trace, text: string): string {
  return respelt(trace, text, "full");
}

/** Every spelling, in lower case, for a filter to look in. */
export function spellingsOf(trace: Trace, text: string): string {
  const short = shortName(trace, text);
  const bare = short.replace(/<[^<>]*>/g, "");
  return [...new Set([text, short, bare, fullName(trace, text)])].join("\n").toLowerCase();
}

/** Whether a filter's words all occur in some spellings. */
export function passesFilter(spellings: string, filter: string): boolean {
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => spellings.includes(word));
}

export function stepTitle(trace: Trace, { name, scope }: Step): string {
  return scope ? `${name} on ${shortName(trace, scope)}` : name;
}

export interface Runs {
  /** What to call the two sides, such as `Run A`. */
  sides: string[];
  /** The dumps that they came from. */
  names?: string[];
}

/** The two runs, if the trace is a comparison. */
export function runsOf(trace: Trace): Runs | undefined {
  return trace.attachments.comparison as Runs | undefined;
}
