/** The words on a node, as in ir_trace_widget/graph/labels.py. Only shown nodes pay for them. */

import { type Language, pattern, replaced } from "../../../payload/language";
import type { Unit } from "../../../payload/module";
import { Kind } from "../../../payload/table";
import type { Node } from "./graph";

const TOKEN = /"(?:[^"\\]|\\.)*"|->|>=|<=| [<>]+ |[([{<>}\])]/g;
const MAX_DETAIL_TEXT = 2000;

/** On one line, however it was wrapped. */
export function lineOf(unit: Unit, statement: number): string {
  const text = unit.textOf(statement).replace(/\s*\n\s*/g, " ");
  return text.replace(pattern(unit.language.rules.aside), "");
}

/** The text with `_` for all that is inside brackets or quotes, so that positions agree. */
function flattened(text: string): string {
  let [flat, depth] = ["", 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if ("([{<".includes(token)) {
      if (!depth++) flat += text.slice(flat.length, index + 1);
    } else if (")]}>".includes(token) && depth) {
      if (!--depth) flat = flat.padEnd(index, "_");
    } else if (token[0] === '"' && !depth) {
      flat += text.slice(flat.length, index + 1) + "_".repeat(token.length - 2);
    }
  }
  return depth ? flat.padEnd(text.length, "_") : flat + text.slice(flat.length);
}

function group(text: string, found: RegExpExecArray | null | undefined): string {
  return found?.indices ? text.slice(...(found.indices[1] ?? [0, 0])) : "";
}

/** What the first rule that matches `searched` picks out of `text`. */
export function pick(rules: string[], text: string, searched = text): string {
  return group(text, rules.map((rule) => pattern(rule, "d").exec(searched)).find(Boolean));
}

function resultType(unit: Unit, statement: number): string {
  const text = lineOf(unit, statement);
  const { rules } = unit.language;
  return pick(rules.element_types, text) || pick(rules.types, text, flattened(text));
}

function argumentType({ unit, statement, name }: Node): string {
  const text = lineOf(unit, statement);
  const listed = group(text, /(?:@\S+?|\^\S+?|def \S+?)\((_*)\)/d.exec(flattened(text)));
  const { argument_name, argument_type } = unit.language.rules;
  let start = 0;
  for (const piece of flattened(listed).split(",")) {
    const [item, flat] = [listed.slice(start, start + piece.length).trim(), piece.trim()];
    start += piece.length + 1;
    if (pick([argument_name], item, flat) === name) return pick([argument_type], item, flat);
  }
  return "";
}

export function typeOf(node: Node): string {
  const { unit, statement } = node;
  const { templates, parents, count } = unit.table;
  if (node.kind === "block") return "";
  if (templates[statement].kind !== Kind.operation) return argumentType(node);
  // An operation with regions may print its type after them.
  let end = statement;
  while (end + 1 < count && parents[end + 1] >= statement) end++;
  const isClosed = end > statement && templates[end].kind === Kind.closer;
  return (isClosed && resultType(unit, end)) || resultType(unit, statement);
}

export function shortType(full: string, { rules }: Language): string {
  return replaced(full, rules.shortenings);
}

/** Text of a node's function, without what a picture has no room for. */
export function abridged(text: string, { unit }: Node): string {
  return replaced(text, unit.language.rules.abridgements);
}

export function detailOf({ unit, statement }: Node): string {
  if (unit.table.templates[statement].kind !== Kind.operation) return "";
  const head = lineOf(unit, statement).slice(0, MAX_DETAIL_TEXT);
  return pick(unit.language.rules.details, head);
}

export function titleOf({ unit, statement, opcode }: Node): string {
  return pick(unit.language.rules.titles, lineOf(unit, statement)) || opcode;
}

export function clipped(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1)}…`;
}
