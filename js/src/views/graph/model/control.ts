/** Blocks and the branches between them, as in ir_trace_widget/graph/control.py. */

import { append } from "../../../analysis/memo";
import { pattern, plays } from "../../../payload/language";
import type { Unit } from "../../../payload/module";
import { Kind, NO_PARENT, type Table, UNBOUND } from "../../../payload/table";
import { type Edge, Graph, NO_CLUSTER, type Node } from "./graph";
import { lineOf } from "./labels";

/** Each block's successors. A block is its label, or the statement that opens its region. */
type Branches = Map<number, number[]>;

/** The block that a value names, if it names one. */
export function labelOf(table: Table, value: number): number | undefined {
  if (value === UNBOUND) return undefined;
  const owner = table.owner(value);
  const isLabel = table.templates[owner].kind === Kind.label;
  return isLabel && table.firstValues[owner] === value ? owner : undefined;
}

/** The blocks that a statement branches to. */
export function targetsOf({ table, language }: Unit, index: number): number[] {
  const { kind, opcode } = table.templates[index];
  const lister = language.rules.successors;
  const mayBranch = lister ? opcode === lister : kind === Kind.operation;
  if (!mayBranch || plays(language, opcode, "merge")) return [];
  return table.uses(index).flatMap(({ value }) => labelOf(table, value) ?? []);
}

export function findBranches(unit: Unit): Branches {
  const branches: Branches = new Map();
  if (!unit.table.templates.some(({ kind }) => kind === Kind.label)) return branches;
  unit.table.parents.forEach((parent, index) => {
    for (const label of targetsOf(unit, index)) append(branches, parent, label);
  });
  return branches;
}

/** Those that close a loop, each as `from to`. */
export function backBranches(branches: Branches): Set<string> {
  const found = new Set<string>();
  const isOpen = new Map<number, boolean>();
  for (const root of branches.keys()) {
    const path = isOpen.has(root) ? [] : [{ block: root, next: 0 }];
    while (path.length) {
      const top = path[path.length - 1];
      const successor = branches.get(top.block)?.[top.next++];
      isOpen.set(top.block, successor !== undefined);
      if (successor === undefined) path.pop();
      else if (!isOpen.has(successor)) path.push({ block: successor, next: 0 });
      else if (isOpen.get(successor)) found.add(`${top.block} ${successor}`);
    }
  }
  return found;
}

/** The operations directly in a block. */
export function bodyOf(node: Node): number[] {
  const { templates, parents, count } = node.unit.table;
  // In a pasted snippet, nothing opens the entry block.
  const isBare = node.name === "entry" && parents[node.statement + 1] !== node.statement;
  const statement = isBare ? NO_PARENT : node.statement;
  const body = [];
  for (let index = statement + 1; index < count && parents[index] >= statement; index++) {
    const isOwn = parents[index] === statement;
    if (isOwn && templates[index].kind === Kind.operation) body.push(index);
    else if (isOwn && templates[index].kind === Kind.label) break;
  }
  return body;
}

/** When each of a branch's targets is taken. */
function conditions(unit: Unit, branch: number, count: number): string[] {
  const [text, { rules }] = [lineOf(unit, branch), unit.language];
  if (count === 2 && pattern(rules.two_way).test(text)) return ["true", "false"];
  const cases = [...text.matchAll(pattern(rules.cases, "g"))].map((found) => found[1]);
  const isSwitch = cases.length > 0 && [0, 1].includes(count - cases.length);
  return isSwitch ? ["default", ...cases].slice(-count) : new Array(count).fill("");
}

export function controlFlow(unit: Unit): Graph {
  const { table } = unit;
  const branches = findBranches(unit);
  const all = new Set([...branches.keys(), ...[...branches.values()].flat()]);
  const blocks = [...all].sort((a, b) => a - b);
  const ids = new Map(blocks.map((statement, position) => [statement, position]));
  const nodes = blocks.map((statement): Node => {
    const isLabel = table.templates[statement]?.kind === Kind.label;
    const name = isLabel ? table.defs(statement)[0] : "entry";
    const place = { unit, statement: Math.max(statement, 0), cluster: NO_CLUSTER };
    return { kind: "block", name, opcode: "block", ...place };
  });
  const back = backBranches(branches);
  const edges = [...branches].flatMap(([from, targets]) => {
    const source = ids.get(from) as number;
    const names = conditions(unit, bodyOf(nodes[source]).at(-1) ?? 0, targets.length);
    return targets.map(
      (to, position): Edge => ({
        source,
        target: ids.get(to) as number,
        kind: back.has(`${from} ${to}`) ? "back" : "branch",
        name: names[position],
      }),
    );
  });
  return new Graph(nodes, edges, []);
}
