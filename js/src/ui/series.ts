/** The theme's series, less the grey one. */
const COUNT = 7;
const HASHED_LETTERS = 200;

/** The number of a series, which is the same for a name wherever it is drawn. */
export function seriesFor(name: string): number {
  let hash = 7;
  for (const letter of name.slice(0, HASHED_LETTERS)) {
    hash = (hash * 33 + letter.charCodeAt(0)) % 65521;
  }
  return hash % COUNT;
}
