/** The locations that the dumps print, as ir_trace_widget/report/locations.py sends them. */

import { entryOf, memoized } from "../analysis/memo";
import type { Unit } from "./module";
import type { Trace } from "./trace";

export interface SourceFile {
  name: string;
  isLibrary: boolean;
  /** The lines that a location or a remark names, each with what the dump quotes of it. */
  named: Map<number, string>;
}

export interface Frame {
  file: SourceFile;
  line: number;
  column: number;
}

type Columns = Record<string, number[]>;

interface RawLocations {
  files: [name: string, isLibrary: boolean][];
  frames: [file: number, line: number, column: number][];
  stacks: number[][];
  /** By program. */
  usual: Record<string, Columns>;
  /** By snapshot, where its tables give a unit other locations. */
  unusual: Record<string, Columns>;
  quotes: [file: string, line: number, text: string][];
}

export class Printed {
  /** The user's own come first. */
  readonly files: SourceFile[];
  /** Each has its innermost frame first. The first stack is empty. */
  readonly stacks: Frame[][];
  private readonly byName = new Map<string, SourceFile>();
  private readonly usual = new Map<string, Columns>();
  private readonly unusual: Record<string, Columns> = {};

  constructor(chunks: RawLocations[]) {
    const listed = chunks.flatMap(({ files }) => files);
    const full = fullNames(listed.map(([name]) => name));
    const libraries = new Map(listed);
    const files = listed.map(([own]) => {
      const name = full.get(own) ?? own;
      const create = () => ({ name, isLibrary: !!libraries.get(name), named: new Map() });
      const file = entryOf(this.byName, name, create);
      this.byName.set(own, file);
      return file;
    });
    const frames = chunks
      .flatMap((chunk) => chunk.frames)
      .map(([file, line, column]) => ({ file: files[file], line, column }));
    for (const { file, line } of frames) file.named.set(line, "");
    this.files = [...new Set(files)].sort((a, b) => Number(a.isLibrary) - Number(b.isLibrary));
    this.stacks = chunks.flatMap(({ stacks }) => stacks.map((ids) => ids.map((at) => frames[at])));
    for (const { usual, unusual, quotes } of chunks) {
      for (const [program, columns] of Object.entries(usual)) {
        this.usual.set(program, { ...this.usual.get(program), ...columns });
      }
      Object.assign(this.unusual, unusual);
      for (const [name, first, text] of quotes) {
        const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
        for (const [at, line] of lines.entries()) {
          this.byName.get(name)?.named.set(first + at, line);
        }
      }
    }
  }

  /** By any name that the dump has for it, or by the end of its path if that is its alone. */
  file(name: string): SourceFile | undefined {
    const found = this.files.filter((file) => endsIn(file.name, name));
    return this.byName.get(name) ?? (found.length === 1 ? found[0] : undefined);
  }

  /** For each statement its stack: negative if it is inferred, and 0 for none. */
  stated(program: string, unit: Unit): Int32Array | undefined {
    return summed(this.usual.get(program)?.[unit.id], unit);
  }

  statedIn(snapshot: number, unit: Unit): Int32Array | undefined {
    return summed(this.unusual[snapshot]?.[unit.id], unit);
  }
}

function summed(differences: number[] | undefined, { table }: Unit): Int32Array | undefined {
  if (!differences) return undefined;
  const numbers = Int32Array.from(differences);
  for (let at = 1; at < numbers.length; at++) numbers[at] += numbers[at - 1];
  return Int32Array.from(table.starts.slice(0, -1), (line) => numbers[line]);
}

function endsIn(name: string, end: string): boolean {
  return name.endsWith(`/${end.replace(/^\.\//, "")}`);
}

/** As `full_names` in ir_trace_widget/support/paths.py. */
function fullNames(names: string[]): Map<string, string> {
  return new Map(
    names.map((name) => {
      const longer = names.filter((each) => endsIn(each, name)).sort((a, b) => b.length - a.length);
      const isClear = longer.slice(1).every((each) => endsIn(longer[0], each));
      return [name, (isClear && longer[0]) || name];
    }),
  );
}

const read = memoized((chunks: unknown[]) => new Printed(chunks as RawLocations[]));
const NONE: unknown[] = [];

/** In a comparison the two runs may have different sources, so it shows neither. */
export function printedIn({ annexes, attachments }: Trace): Printed {
  return read((!attachments.comparison && annexes.locations) || NONE);
}
