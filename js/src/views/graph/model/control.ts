/** Units and the branches between them, as in ir_trace_widget/graph/control.py. */

import { pattern, plays } from "../../../payload/language";
import type { Unit } from "../../../payload/module";
import { Kind, NO_PARENT, type Table, UNBOUND } from "../../../payload/table";
import { append, type Edge, Graph, NO_CLUSTER, type Node } from "./graph";

/** Each block's successors. A block is its label, or the statement that opens its region. */
type Branches = Map<number, number[]>;

/** The block that a value names, if it names one. */
export function labelOf(table: Table, value: number): number | undefined {
  if (value === UNBOUND) return undefined;
  const owner = table.owner(value);
  const isLabel = table.templates[owner].kind === Kind.label;
  return isLabel && table.firstValues[owner] === value ? owner : undefined;
}

export function findBranches({ table, language }: Unit): Branches {
  const branches: Branches = new Map();
  if (!table.templates.some(({ kind }) => kind === Kind.label)) return branches;
  table.templates.forEach(({ kind, opcode }, index) => {
    if (kind !== Kind.operation || plays(language, opcode, "merge")) return;
    for (const { value } of table.uses(index)) {
      const label = labelOf(table, value);
      if (label !== undefined) append(branches, table.parents[index], label);
    }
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
    const last = unit.textOf(bodyOf(nodes[source]).at(-1) ?? 0);
    const isTwoWay = targets.length === 2 && pattern(unit.language.rules.two_way).test(last);
    return targets.map(
      (to, position): Edge => ({
        source,
        target: ids.get(to) as number,
        kind: back.has(`${from} ${to}`) ? "back" : "branch",
        name: isTwoWay ? `${!position}` : "",
      }),
    );
  });
  return new Graph(nodes, edges, []);
}
