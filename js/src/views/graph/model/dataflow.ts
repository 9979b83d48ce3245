/** The edges between a function's nodes, as in ir_trace_widget/graph/dataflow.py. */

import { append } from "../../../analysis/memo";
import { pattern } from "../../../payload/language";
import type { Unit } from "../../../payload/module";
import { Kind, NO_PARENT, type Table, UNBOUND, type Use } from "../../../payload/table";
import { backBranches, findBranches, labelOf } from "./control";
import { type Edge, type EdgeKind, Graph, NO_NODE } from "./graph";
import { groupedByName } from "./groups";
import { lineOf } from "./labels";
import { Outline } from "./outline";
import { Reaching } from "./reaching";
import { type Reach, reachingStores, TEXT_ORDER } from "./stores";

export function dataflow(unit: Unit): Graph {
  const outline = new Outline(unit);
  const { edges, notes } = new Wiring(outline);
  const graph = new Graph(outline.nodes, edges, outline.clusters, notes);
  return unit.language.rules.groups_by_detail ? groupedByName(graph) : graph;
}

class Wiring {
  readonly edges: Edge[] = [];
  readonly notes: string[] = [];
  private readonly table: Table;
  private readonly reaching: Reaching;
  private readonly back: Set<string>;
  /** For a view or an address, the value that it points into. */
  private readonly buffers = new Map<number, number>();
  /** Each `statement position` of an operand that is written. */
  private readonly written = new Set<string>();
  /** By `buffer statement`. */
  private readonly stores = new Map<string, Reach>();

  constructor(private readonly outline: Outline) {
    this.table = outline.unit.table;
    this.reaching = new Reaching(outline);
    this.back = backBranches(findBranches(outline.unit));
    this.findBuffers();
    this.findStores();
    this.table.templates.forEach(({ kind }, index) => {
      if (outline.nodeOf[index] !== NO_NODE) {
        const uses = this.table.uses(index);
        this.addOperands(index, uses);
        this.addIteration(index, uses);
      } else if (kind === Kind.label && index && this.table.parents[index] === index - 1) {
        for (const [target, name] of this.argumentsOf(index)) {
          this.add(outline.nodeOf[index - 1], target, "value", name);
        }
      }
    });
  }

  private add(source: number, target: number, kind: EdgeKind, name: string): void {
    if (source !== NO_NODE) this.edges.push({ source, target, kind, name });
  }

  private argumentsOf(label: number): [number, string][] {
    const first = this.table.firstValues[label] + 1;
    const names = this.table.defs(label).slice(1);
    return names.map((name, at) => [this.outline.producers[first + at], name]);
  }

  private findBuffers(): void {
    const { table, buffers } = this;
    const bases = new Map<number, number>();
    table.templates.forEach(({ defCount }, index) => {
      const base = defCount && this.outline.plays(index, "view") && table.uses(index)[0];
      if (base && base.value !== UNBOUND) bases.set(table.firstValues[index], base.value);
    });
    for (let value of bases.keys()) {
      const path = new Set<number>();
      while (bases.has(value) && !buffers.has(value) && !path.has(value)) {
        path.add(value);
        value = bases.get(value) as number;
      }
      const buffer = buffers.get(value) ?? value;
      for (const view of path) buffers.set(view, buffer);
    }
  }

  private findStores(): void {
    const { table, outline } = this;
    const touched: [number, number][] = [];
    const writes = new Map<number, number[]>();
    outline.nodeOf.forEach((node, index) => {
      if (node === NO_NODE || outline.plays(index, "view") || outline.plays(index, "merge")) return;
      const written = this.writtenNames(index);
      const buffers = table.uses(index).map(({ name, value }, position) => {
        const buffer = this.buffers.get(value) ?? value;
        if (value !== UNBOUND && written?.delete(name)) {
          this.written.add(`${index} ${position}`);
          append(writes, buffer, index);
        }
        return buffer;
      });
      for (const buffer of new Set(buffers)) touched.push([buffer, index]);
    });
    const uses = touched.filter(([buffer]) => writes.has(buffer));
    const [found, isFollowed] = reachingStores(outline, writes, uses);
    for (const [at, use] of uses.entries()) this.stores.set(use.join(" "), found[at]);
    if (!isFollowed) this.notes.push(TEXT_ORDER);
  }

  private addOperands(index: number, uses: Use[]): void {
    const { nodeOf } = this.outline;
    const labels = uses.map(({ value }) => labelOf(this.table, value));
    const passed = this.outline.plays(index, "merge") ? [] : this.addBranches(index, labels);
    const node = nodeOf[index];
    uses.forEach(({ name, value }, position) => {
      if (value === UNBOUND || labels[position] !== undefined) return;
      let [target, kind] = passed[position] ?? [node, this.kindOf(index, position, value, labels)];
      const buffer = this.buffers.get(value) ?? value;
      if (this.written.has(`${index} ${position}`)) kind = "write";
      const reach = this.stores.get(`${buffer} ${index}`);
      if (reach) {
        const access = kind === "write" ? kind : "read";
        for (const [writer, isCarried] of reach.writers) {
          this.add(nodeOf[writer], target, isCarried ? "carried" : access, name);
        }
        if (buffer === value && !reach.isFresh) return;
      }
      for (const [source, isCarried] of this.reaching.sources(value, index)) {
        this.add(source, target, isCarried ? "carried" : kind, name);
      }
    });
  }

  private kindOf(index: number, position: number, value: number, labels: unknown[]): EdgeKind {
    const { table } = this;
    const { operandCount } = table.templates[index];
    if (this.outline.plays(index, "merge")) {
      return this.back.has(`${labels[position + 1]} ${table.parents[index]}`) ? "carried" : "value";
    }
    if (position < operandCount) return "value";
    return this.outline.plays(table.owner(value), "allocation") ? "write" : "value";
  }

  private writtenNames(index: number): Set<string> | undefined {
    const { opcode } = this.table.templates[index];
    const patterns = this.outline.unit.language.rules.writes
      .filter(([rule]) => pattern(rule).test(opcode))
      .map(([, names]) => pattern(names, "g"));
    if (!patterns.length) return undefined;
    const text = lineOf(this.outline.unit, index);
    const matches = patterns.flatMap((each) => [...text.matchAll(each)]);
    const operands = new Set(this.table.uses(index).map(({ name }) => name));
    const names = matches.flatMap((found) => found[1].split(/[\s,]+/));
    return new Set(names.map((name) => (operands.has(name) ? name : name.replace(/_\d+$/, ""))));
  }

  /** By position, the operands that a branch hands to a block's arguments. */
  private addBranches(index: number, labels: (number | undefined)[]): [number, EdgeKind][] {
    const passed: [number, EdgeKind][] = [];
    labels.forEach((label, position) => {
      if (label === undefined) return;
      const targets = this.argumentsOf(label);
      const kind = this.back.has(`${this.table.parents[index]} ${label}`) ? "carried" : "value";
      const following = labels.slice(position + 1, position + 1 + targets.length);
      const isListed = following.filter((each) => each === undefined).length === targets.length;
      targets.forEach(([target, name], offset) => {
        if (isListed) passed[position + 1 + offset] = [target, kind];
        else this.add(this.outline.nodeOf[index], target, kind, name);
      });
    });
    return passed;
  }

  private addIteration(index: number, uses: Use[]): void {
    const { nodeOf } = this.outline;
    if (!uses.length || !this.outline.plays(index, "yields")) return;
    const loop = this.reaching.operationAround(index);
    if (loop === NO_PARENT || !this.outline.plays(loop, "loop")) return;
    if (nodeOf[loop] === NO_NODE) return;
    this.add(nodeOf[index], nodeOf[loop], "carried", uses.map(({ name }) => name).join(", "));
  }
}
