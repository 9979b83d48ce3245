/** The words on a node, as in ir_trace_widget/graph/labels.py. Only shown nodes pay for them. */

import type { Unit } from "../../../payload/module";
import { Kind } from "../../../payload/table";
import type { Node } from "./graph";
import { DETAILS, ELEMENT_TYPES, SHORTENINGS, TITLES, TYPES } from "./rules";

const TOKEN = /"(?:[^"\\]|\\.)*"|->|>=|<=| [<>]+ |[([{<>}\])]/g;
const MAX_DETAIL_SOURCE = 2000;

/** On one line, however it was wrapped. */
export function lineOf(unit: Unit, statement: number): string {
  return unit.textOf(statement).replace(/\s*\n\s*/g, " ");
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

function group(text: string, found: RegExpExecArray | null | undefined, position = 1): string {
  return found?.indices ? text.slice(...(found.indices[position] ?? [0, 0])) : "";
}

/** What the first rule that matches `searched` picks out of `text`. */
function pick(rules: RegExp[] | undefined, text: string, searched = text): string {
  return group(text, rules?.map((rule) => rule.exec(searched)).find(Boolean));
}

function resultType(unit: Unit, statement: number): string {
  const text = lineOf(unit, statement);
  const { language } = unit;
  return pick(ELEMENT_TYPES[language], text) || pick(TYPES[language], text, flattened(text));
}

function argumentType({ unit, statement, name }: Node): string {
  const text = lineOf(unit, statement);
  const listed = group(text, /(?:@\S+?|\^\S+?|def \S+?)\((_*)\)/d.exec(flattened(text)));
  let start = 0;
  for (const piece of flattened(listed).split(",")) {
    const [item, flat] = [listed.slice(start, start + piece.length).trim(), piece.trim()];
    start += piece.length + 1;
    if (unit.language === "llvm") {
      if (item.endsWith(` ${name}`)) return item.slice(0, flat.indexOf(" "));
    } else {
      const found = /^([^\s:]+) ?: (.*?)(?: \{_*\})?(?: loc\(_*\)| =.*)?$/d.exec(flat);
      if (found?.[1] === name) return group(item, found, 2);
    }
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

export function shortType(full: string): string {
  return SHORTENINGS.reduce((text, [rule, to]) => text.replace(rule, to), full);
}

export function detailOf({ unit, statement }: Node): string {
  if (unit.table.templates[statement].kind !== Kind.operation) return "";
  const head = lineOf(unit, statement).slice(0, MAX_DETAIL_SOURCE);
  return pick(DETAILS[unit.language], head);
}

export function titleOf({ unit, statement, opcode }: Node): string {
  return pick(TITLES[unit.language], lineOf(unit, statement)) || opcode;
}

export function clipped(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1)}…`;
}
