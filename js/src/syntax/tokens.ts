import { memoized } from "../analysis/memo";
import { DEBUG, TYPES } from "../payload/changes";
import { type Colour, type Grammar, type Language, pattern } from "../payload/language";

export interface Token {
  start: number;
  text: string;
  colour: Colour;
  /** `TYPES` or `DEBUG` if it is part of those, else 0. */
  aspect: number;
}

/** Beyond this the rest of a line is one token: weights in hexadecimal run to megabytes. */
const MAX_SCANNED = 20_000;
const ANY_TOKEN = /[\w$\u0080-\uffff]+|\S/;

const scannerOf = memoized(({ rules }: Grammar) => {
  const sources = rules.map(([, source]) => pattern(source).source);
  // A rule may have groups of its own, which shift those of the rules after it.
  let next = 1;
  const groups = sources.map((source) => {
    const own = next;
    next += new RegExp(`${source}|`).exec("")?.length ?? 1;
    return own;
  });
  const alternatives = [...sources.map((source) => `(${source})`), ANY_TOKEN.source];
  return { groups, scanner: pattern(alternatives.join("|"), "g") };
});

/** A line's tokens, without the space between them. */
export function tokenize(line: string, { grammar }: Language): Token[] {
  const { groups, scanner } = scannerOf(grammar);
  const head = line.slice(0, MAX_SCANNED);
  const tokens = [...head.matchAll(scanner)].map((found): Token => {
    const rule = grammar.rules.find((_, at) => found[groups[at]] !== undefined);
    return { start: found.index, text: found[0], colour: rule?.[0] ?? "plain", aspect: 0 };
  });
  for (const [aspect, source] of [
    [TYPES, grammar.types],
    [DEBUG, grammar.debug],
  ] as const) {
    let at = 0;
    for (const found of head.matchAll(pattern(source, "g"))) {
      for (; at < tokens.length && tokens[at].start < found.index + found[0].length; at++) {
        if (tokens[at].start >= found.index) tokens[at].aspect = aspect;
      }
    }
  }
  if (line.length > head.length) {
    tokens.push({ start: head.length, text: line.slice(head.length), colour: "plain", aspect: 0 });
  }
  return tokens;
}
