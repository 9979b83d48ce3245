/** A line as it is drawn: a long literal is folded to its ends, its size and whether it differs. */

import { entryOf, memoized } from "../../analysis/memo";
import type { Side } from "../../payload/format";
import type { Module } from "../../payload/module";
import { countOn, isPaired, opposite, type Pairing } from "../../payload/pairing";
import { longLiterals, MIN_LITERAL } from "../../syntax/literals";
import { formatNumber } from "../../ui/text";

/** The words in a line that open or fold a literal. */
export interface Chip {
  start: number;
  stop: number;
  /** What it stands for; empty if the literal is open. */
  hidden: string;
  differs: boolean;
}

export interface Shown {
  text: string;
  chips: Chip[];
}

export type ShowLine = (side: Side, line: number) => Shown;

const [HEAD, TAIL] = [48, 12];
const NO_CHIPS: Chip[] = [];

/** By line. */
const literalsIn = memoized((module: Module) => {
  const found = new Map<number, string[]>();
  module.units
    .flatMap((unit) => unit.lines)
    .forEach((text, line) => {
      const literals = longLiterals(text).map((span) => text.slice(...span));
      if (literals.length) found.set(line, literals);
    });
  return found;
});

/** With one side alone there is nothing to say of whether a literal differs. */
export function lineShower(
  pairing: Pairing,
  isAlone: boolean,
  isOpen: (side: Side, line: number) => boolean,
): ShowLine {
  const known = new Map<string, Shown>();
  const fold = (side: Side, line: number, whole: string): Shown => {
    let [text, done] = ["", 0];
    const chips = longLiterals(whole).map(([start, stop], ordinal) => {
      const [verdict, differs] = isAlone ? ["", false] : verdictOf(pairing, side, line, ordinal);
      const [from, to] = isOpen(side, line) ? [start, start] : [start + HEAD, stop - TAIL];
      const words = [`${formatNumber(stop - start)} characters`, verdict].filter(Boolean);
      const label = from === to ? "fold" : `... ${words.join(", ")} ...`;
      // A line would rather break around it than inside it.
      text += `${whole.slice(done, from)} ${label.replaceAll(" ", "\u00a0")} `;
      done = to;
      const hidden = whole.slice(from, to);
      return { start: text.length - label.length - 1, stop: text.length - 1, hidden, differs };
    });
    return { text: text + whole.slice(done), chips };
  };
  return (side, line) => {
    const text = pairing[side].line(line);
    if (text.length < MIN_LITERAL) return { text, chips: NO_CHIPS };
    return entryOf(known, `${side} ${line}`, () => fold(side, line, text));
  };
}

function verdictOf(pairing: Pairing, side: Side, line: number, ordinal: number): [string, boolean] {
  const far = opposite(side);
  const run = pairing.runAt(side, line);
  const isByLine = run.beforeCount === run.afterCount;
  const inLines = (each: Side, first: number, count: number) =>
    Array.from(
      { length: count },
      (_, at) => literalsIn(pairing[each]).get(first + at) ?? [],
    ).flat();
  const inStatement = (each: Side) =>
    isByLine
      ? inLines(each, run[each] + line - run[side], 1)
      : inLines(each, run[each], countOn(run, each));
  const literal = inLines(side, line, 1)[ordinal];
  if (isPaired(run) && inStatement(far).length === inStatement(side).length) {
    const above = isByLine ? 0 : inLines(side, run[side], line - run[side]).length;
    const other = inStatement(far)[above + ordinal];
    if (other === literal) return ["same", false];
    let at = 0;
    while (literal[at] === other[at]) at++;
    return [`differs from character ${formatNumber(at + 1)}`, true];
  }
  const twin = [...literalsIn(pairing[far])].find(([, literals]) => literals.includes(literal));
  return twin ? [`same as in line ${twin[0] + 1} opposite`, false] : ["on this side only", true];
}
