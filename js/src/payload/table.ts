/** A unit's statements, as ir_trace_widget/model/statements.py defines them. */

import { numbersIn, type RawTable, type RawTemplate } from "./format";
import { intervalOf, offsets } from "./sorted";

export const UNBOUND = -1;
export const NO_PARENT = -1;

export const Kind = {
  operation: 0,
  header: 1,
  label: 2,
  closer: 3,
  text: 4,
  definition: 5,
  debug: 6,
  blank: 7,
} as const;

export interface Template {
  kind: number;
  opcode: string;
  /** These three only tell whether two statements agree. */
  operation: number | string;
  types: number;
  debug: number;
  defCount: number;
  useCount: number;
  /** Uses beyond these are names in types or debug information. */
  operandCount: number;
}

export function readTemplate(raw: RawTemplate): Template {
  const [kind, opcode, operation, types, debug, defCount, useCount, operandCount] = raw;
  return { kind, opcode, operation, types, debug, defCount, useCount, operandCount };
}

export interface Use {
  name: string;
  value: number;
}

/** Statements and values count from 0 within the unit. */
export class Table {
  readonly templates: Template[];
  /** Each statement's first line, and last the line count. */
  readonly starts: number[];
  readonly parents: number[];
  /** Each statement's first value, and last the value count. */
  readonly firstValues: number[];
  readonly names: string[];
  /** A value that is assigned over one from another block, and that one. */
  readonly overwrites: Map<number, number>;
  /** Values whose names have a meaning. */
  readonly pinned: number[];
  private readonly firstReads: number[];
  private readonly reads: number[];
  private readonly unbound = new Map<number, string>();

  constructor(raw: RawTable, templates: Template[], names: string) {
    this.templates = numbersIn(raw.templates).map((id) => templates[id - 1]);
    const count = this.templates.length;
    const [lengths, rows] = [numbersIn(raw.lengths ?? "[]"), numbersIn(raw.parents)];
    this.starts = offsets(count, (index) => lengths[index] ?? 1);
    this.parents = [];
    for (let at = 0; at < rows.length; at += 2) {
      const parent = this.parents.length - rows[at];
      for (let left = rows[at + 1]; left; left--) this.parents.push(parent);
    }
    this.firstValues = offsets(count, (index) => this.templates[index].defCount);
    this.firstReads = offsets(count, (index) => this.templates[index].useCount);
    this.names = names.split("\n");
    this.overwrites = new Map(raw.overwrites);
    this.pinned = numbersIn(raw.pinned ?? "[]");
    let value = 0;
    this.reads = numbersIn(raw.reads).map((difference, at) => {
      value += difference;
      if (value === UNBOUND) this.unbound.set(at, raw.unbound?.[this.unbound.size] ?? "");
      return value;
    });
  }

  get count(): number {
    return this.templates.length;
  }

  atLine(line: number): number {
    return intervalOf(this.starts, line);
  }

  /** The statement that defines a value. */
  owner(value: number): number {
    return intervalOf(this.firstValues, value);
  }

  defs(statement: number): string[] {
    return this.names.slice(this.firstValues[statement], this.firstValues[statement + 1]);
  }

  uses(statement: number): Use[] {
    const uses: Use[] = [];
    for (let at = this.firstReads[statement]; at < this.firstReads[statement + 1]; at++) {
      const value = this.reads[at];
      uses.push({ value, name: this.unbound.get(at) ?? this.names[value] });
    }
    return uses;
  }
}

/** One statement a line, for comparing with a unit that does not parse. */
export function plainTable(lines: string[]): Table {
  const blank = readTemplate([Kind.blank, "", 0, 0, 0, 0, 0, 0]);
  const templates = lines.map((line) => ({
    ...blank,
    kind: line.trim() ? Kind.text : Kind.blank,
    operation: line.trim(),
  }));
  const ids = lines.map((_, at) => at + 1);
  return new Table(
    {
      templates: `[${ids}]`,
      parents: `[1,${lines.length}]`,
      names: [0, ""],
      reads: "[]",
      outputs: 0,
    },
    templates,
    "",
  );
}
