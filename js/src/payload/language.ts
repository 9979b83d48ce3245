/** What the payload says of a language. ir_trace_widget/model/language.py explains each field. */

export type Colour =
  | "comment"
  | "string"
  | "number"
  | "keyword"
  | "operation"
  | "type"
  | "value"
  | "symbol"
  | "attribute"
  | "plain";

export interface Grammar {
  rules: [Colour, string][];
  types: string;
  debug: string;
}

export type Part =
  | "argument"
  | "constant"
  | "output"
  | "loop"
  | "arm"
  | "yields"
  | "merge"
  | "annotation"
  | "allocation"
  | "view"
  | "conditional"
  | "body";

export type Replacements = [pattern: string, replacement: string][];

export interface GraphRules extends Record<Part, string> {
  writes: [opcode: string, names: string][];
  two_way: string;
  aside: string;
  types: string[];
  element_types: string[];
  argument_name: string;
  argument_type: string;
  titles: string[];
  details: string[];
  shortenings: Replacements;
  dialects: Replacements;
  groups_by_detail: boolean;
  inlined: string;
  argument_position: string;
  result: string;
  cases: string;
  has_terminators: boolean;
  entry: string;
  successors: string;
  abridgements: Replacements;
}

export interface Language {
  name: string;
  numbered: boolean;
  renumbered: string;
  indented: boolean;
  /** The kind of statement that a summary counts; null for plain lines. */
  counted: number | null;
  grammar: Grammar;
  rules: GraphRules;
  locations: { cure: string; is_cited: boolean };
}

const NOTHING = "(?!)";
const compiled: Record<string, Map<string, RegExp>> = {};

/** An empty pattern matches nothing, and so does one that a plug-in got wrong. */
export function pattern(source: string, flags = ""): RegExp {
  compiled[flags] ??= new Map();
  let found = compiled[flags].get(source);
  if (!found) {
    try {
      found = new RegExp(source || NOTHING, flags);
    } catch (error) {
      console.warn("A language's pattern is left out.", error);
      found = new RegExp(NOTHING, flags);
    }
    compiled[flags].set(source, found);
  }
  return found;
}

export function plays({ rules }: Language, opcode: string, part: Part): boolean {
  return pattern(rules[part]).test(opcode);
}

export function replaced(text: string, replacements: Replacements): string {
  return replacements.reduce((each, [from, to]) => each.replace(pattern(from, "g"), to), text);
}
