/** Snapshots as rows of shared units. Lines count from 0 everywhere but on the screen. */

import type { RawTable } from "./format";
import type { Language } from "./language";
import { intervalOf, offsets } from "./sorted";
import { plainTable, Table, type Template } from "./table";

/** From the differences between their numbers. */
export function linesOf(lineSteps: number[], pool: string[]): string[] {
  let id = 0;
  return lineSteps.map((step) => {
    id += step;
    return pool[id];
  });
}

/** A function, or the text between two. Snapshots that hold equal ones hold the same object. */
export class Unit {
  private cachedLines?: string[];
  private cachedTable?: Table;
  private analysed?: { raw: RawTable; templates: Template[]; names: string };

  constructor(
    readonly id: number,
    readonly language: Language,
    /** The function's key; empty outside functions. */
    readonly name: string,
    private readonly lineSteps: number[],
    private readonly pool: { lines: string[] },
  ) {}

  /** Until its statements arrive, it reads as plain lines. */
  receive(raw: RawTable, templates: Template[], names: string) {
    this.analysed ??= { raw, templates, names };
  }

  /** Why the text was read as plain lines, if it was. */
  get problem(): string {
    return this.analysed?.raw.problem ?? "";
  }

  /** How many values its last return gives. */
  get outputs(): number {
    return this.analysed?.raw.outputs ?? 0;
  }

  /** Whether any statement takes several lines, which is known without reading its table. */
  get spansLines(): boolean {
    return !!this.analysed?.raw.lengths;
  }

  get length(): number {
    return this.lineSteps.length;
  }

  get lines(): string[] {
    this.cachedLines ??= linesOf(this.lineSteps, this.pool.lines);
    return this.cachedLines;
  }

  get table(): Table {
    if (!this.analysed) return plainTable(this.lines);
    const { raw, templates, names } = this.analysed;
    this.cachedTable ??= new Table(raw, templates, names);
    return this.cachedTable;
  }

  /** A statement's text, without its first line's indentation. */
  textOf(statement: number): string {
    const { starts } = this.table;
    const lines = this.lines.slice(starts[statement], starts[statement + 1]);
    return lines.join("\n").trim();
  }
}

/** A line of a unit. */
export interface Place {
  unit: Unit;
  offset: number;
}

export class Module {
  /** Each unit's first line, and last the line count. */
  readonly starts: number[];
  private cachedStartOf?: Map<Unit, number>;
  private cachedFunctions?: Map<string, Unit>;

  constructor(readonly units: Unit[]) {
    this.starts = offsets(units.length, (index) => units[index].length);
  }

  get length(): number {
    return this.starts[this.units.length];
  }

  get startOf(): Map<Unit, number> {
    this.cachedStartOf ??= new Map(this.units.map((unit, at) => [unit, this.starts[at]]));
    return this.cachedStartOf;
  }

  get functions(): Map<string, Unit> {
    this.cachedFunctions ??= new Map(
      this.units.filter((unit) => unit.name).map((unit) => [unit.name, unit]),
    );
    return this.cachedFunctions;
  }

  locate(line: number): Place {
    const index = intervalOf(this.starts, line);
    return { unit: this.units[index], offset: line - this.starts[index] };
  }

  /** The line of a place, or -1 if its unit is not here. */
  lineOf({ unit, offset }: Place): number {
    const start = this.startOf.get(unit);
    return start === undefined ? -1 : start + offset;
  }

  line(line: number): string {
    const { unit, offset } = this.locate(line);
    return unit.lines[offset];
  }

  /** The first line of the statement that holds a line. */
  statementAt(line: number): Place {
    const { unit, offset } = this.locate(line);
    return { unit, offset: unit.table.starts[unit.table.atLine(offset)] };
  }

  text(): string {
    return this.units.map((unit) => `${unit.lines.join("\n")}\n`).join("");
  }
}
