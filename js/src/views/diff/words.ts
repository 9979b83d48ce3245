/** A line's tokens, with the values that they name. */

import type { Module, Unit } from "../../payload/module";
import { UNBOUND } from "../../payload/table";
import { type Token, tokenize } from "../../syntax/tokens";

export interface Word extends Token {
  /** The value's number in the unit, or `UNBOUND`. */
  value: number;
  isDefinition: boolean;
}

/** `shown` is the line's text as it is drawn. */
export function wordsOf(
  module: Module,
  line: number,
  shown: string,
): { unit: Unit; words: Word[] } {
  const { unit, offset } = module.locate(line);
  const { table } = unit;
  const statement = table.atLine(offset);
  const uses = new Map(table.uses(statement).map(({ name, value }) => [name, value]));
  const defs = new Map(
    table.defs(statement).map((name, at) => [name, table.firstValues[statement] + at]),
  );
  const words = tokenize(shown, unit.language).map((token): Word => {
    const { text, colour } = token;
    const canName = colour === "value" || colour === "plain" || colour === "attribute";
    // A label may be written without its `%`, and the results `%0#0, %0#1` as `%0:2`.
    const spellings = colour === "value" ? [text, `%${text}`, `${text}#0`] : canName ? [text] : [];
    const name = spellings.find((each) => defs.has(each) || uses.has(each)) ?? "";
    // In `x = f(x)` the first `x` is the definition.
    const defined = defs.get(name);
    if (uses.has(name)) defs.delete(name);
    const isDefinition = defined !== undefined;
    return { ...token, value: defined ?? uses.get(name) ?? UNBOUND, isDefinition };
  });
  return { unit, words };
}
