/** Which whole tokens of a changed line to emphasise. */

import { align } from "../../analysis/sequences";
import { counterpart } from "../../analysis/values";
import { DEBUG, NAMES, OPERANDS, OPERATION, TYPES } from "../../payload/changes";
import type { Side } from "../../payload/format";
import { countOn, isPaired, type Run, SIDES } from "../../payload/pairing";
import { UNBOUND } from "../../payload/table";
import type { Scene } from "./scene";
import { wordsOf } from "./words";

/** Where the edited tokens of a line start. */
export function editedTokens(
  { pairing, ignored, show }: Scene,
  run: Run,
  side: Side,
  line: number,
): Set<number> {
  const shown = run.changes & ~ignored;
  if (!shown || !isPaired(run) || pairing.isTranslation) return new Set();
  // Types and locations are told by pattern, so where the operation differs they may be part of it.
  const muted =
    (DEBUG & ~shown) | (shown & OPERATION && !(run.changes & TYPES) ? 0 : TYPES & ~shown);
  const [olds, news] = SIDES.map((each) => {
    const isByLine = run.beforeCount === run.afterCount;
    const first = isByLine ? run[each] + line - run[side] : run[each];
    const lines = Array.from({ length: isByLine ? 1 : countOn(run, each) }, (_, at) => first + at);
    return lines.flatMap((own) => {
      const { unit, words } = wordsOf(pairing[each], own, show(each, own).text);
      return words
        .filter(({ aspect, value }) => !(aspect & muted) || value !== UNBOUND)
        .map(({ start, text, value, isDefinition }) => {
          if (value === UNBOUND) return { line: own, start, key: text };
          // Two values of one name may be different values, and of two names the same.
          const ref = each === "before" ? counterpart(pairing, each, { unit, value }) : { value };
          const identity = isDefinition || !(shown & (OPERANDS | TYPES)) ? "" : ref?.value;
          return { line: own, start, key: `\0${identity} ${shown & NAMES ? text : ""}` };
        });
    });
  });
  const [own, index] = side === "before" ? [olds, 0] : [news, 1];
  const keys = [olds, news].map((words) => words.map(({ key }) => key));
  const kept = new Set(align(keys[0], keys[1]).map((pair) => pair[index]));
  return new Set(
    own.filter((word, at) => word.line === line && !kept.has(at)).map(({ start }) => start),
  );
}
