/** Finding long strings and lists of numbers, as ir_trace_widget/report/literals.py does. */

export const MIN_LITERAL = 500;
/** A string, or else something that cannot be part of a list of numbers. */
const LANDMARK =
  /("[^"]*"|'[^']*')|[^\w\s.,+\-[\](){}]|(?<![\w.])(?!(?:[iuf]\d+|x|float|double|half|bfloat|true|false|inf|nan)\b)[A-Za-z_]\w*/g;

export function longLiterals(line: string): [start: number, stop: number][] {
  if (line.length < MIN_LITERAL) return [];
  const found: [number, number][] = [];
  let start = 0;
  for (const { 0: text, 1: string, index } of `${line.replace(/\\./g, "__")};`.matchAll(LANDMARK)) {
    const isList = index - start >= MIN_LITERAL && /\d/.test(line.slice(start, index));
    if (isList) found.push([start, index]);
    start = index + text.length;
    if (string && text.length >= MIN_LITERAL) found.push([index, start]);
  }
  return found;
}
