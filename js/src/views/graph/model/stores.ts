/** Which writes can reach a statement, as in ir_trace_widget/graph/stores.py. */

import { append, entryOf } from "../../../analysis/memo";
import { countWhile } from "../../../payload/sorted";
import { Kind, type Table } from "../../../payload/table";
import { backBranches, findBranches, targetsOf } from "./control";
import type { Outline } from "./outline";

export const TEXT_ORDER =
  "Memory edges follow the order of the text: this function has too many paths to follow.";
const WORK = { floor: 500_000, perStatement: 50, perEdge: 10 };

/** A statement or a stretch, and whether the way from it goes round a loop. */
type Way = [from: number, isRound: boolean];

export interface Reach {
  writers: Way[];
  /** Whether some path from the buffer's definition has no write on it. */
  isFresh: boolean;
}

/** For each of `uses`, and whether control flow could be followed. */
export function reachingStores(
  outline: Outline,
  writes: Map<number, number[]>,
  uses: [buffer: number, reader: number][],
): [Reach[], boolean] {
  if (!uses.length) return [[], true];
  const { table } = outline.unit;
  const search = new Search(new Paths(outline), table, writes);
  const budget = WORK.floor + WORK.perStatement * table.count;
  const found: Reach[] = [];
  for (const [buffer, reader] of uses) {
    found.push(search.reach(buffer, reader));
    if (search.work > budget) break;
  }
  if (search.work <= budget) return [found, true];
  const inTextOrder = uses.map(([buffer, reader]): Reach => {
    const writers = lastBefore(writes.get(buffer) ?? [], reader);
    return { writers, isFresh: !writers.length };
  });
  return [inTextOrder, false];
}

function lastBefore(statements: number[], reader: number): Way[] {
  const place = countWhile(statements.length, (at) => statements[at] < reader);
  return place ? [[statements[place - 1], false]] : [];
}

/** An operation with regions. */
interface Scope {
  statement: number;
  /** The stretch that leads into each of them. */
  head: number;
  exits: number[];
  regions: number;
}

/** A function as stretches of statements that run straight through. */
class Paths {
  readonly before: Way[][] = [[]];
  readonly stretchOf: number[];
  private readonly scopes: Scope[] = [];

  constructor(private readonly outline: Outline) {
    const { unit, ends } = outline;
    const { scopes } = this;
    this.stretchOf = ends.map(() => 0);
    const branches: [number, number][] = [];
    let previous = -1;
    unit.table.templates.forEach(({ kind }, index) => {
      if (kind >= Kind.text) return;
      let closed: Scope | undefined;
      while (scopes.length && ends[scopes[scopes.length - 1].statement] < index) {
        closed = this.close();
      }
      if (kind === Kind.label) this.addLabel(index, previous);
      this.stretchOf[index] = this.current;
      if (kind === Kind.operation) {
        this.addOperation(index, closed);
        for (const label of targetsOf(unit, index)) branches.push([index, label]);
      } else if (kind === Kind.closer && ends[index] > index && scopes.length) {
        this.addRegion(scopes[scopes.length - 1]);
      }
      previous = index;
    });
    while (scopes.length) this.close();
    const back = backBranches(findBranches(unit));
    for (const [index, label] of branches) {
      const isBack = back.has(`${unit.table.parents[index]} ${label}`);
      this.before[this.stretchOf[label]].push([this.stretchOf[index], isBack]);
    }
  }

  private get current(): number {
    return this.before.length - 1;
  }

  private begin(after: number[] = []): number {
    return this.before.push(after.map((each) => [each, false])) - 1;
  }

  private addLabel(index: number, previous: number): void {
    const { unit } = this.outline;
    if (previous === unit.table.parents[index]) {
      this.begin([this.current]);
      return;
    }
    const hasBranched = previous >= 0 && targetsOf(unit, previous).length > 0;
    const hasEnded = unit.language.rules.has_terminators || this.outline.plays(previous, "output");
    if (hasEnded && !hasBranched) this.scopes.at(-1)?.exits.push(this.current);
    this.begin(hasBranched || hasEnded ? [] : [this.current]);
  }

  private addOperation(index: number, closed?: Scope): void {
    const { outline } = this;
    const { opcode } = outline.unit.table.templates[index];
    let exits: number[] = [];
    const isLaterArm = outline.plays(index, "arm") && opcode !== "if";
    if (isLaterArm && closed && outline.plays(closed.statement, "arm")) {
      [this.stretchOf[index], exits] = [this.begin([closed.head]), closed.exits];
    }
    if (outline.ends[index] > index) {
      const head = this.begin([this.current]);
      this.scopes.push({ statement: index, head, exits, regions: 1 });
      this.begin([head]);
    } else if (opcode === "break" || opcode === "continue") {
      const loop = this.scopes.findLast(({ statement }) => outline.plays(statement, "loop"));
      if (opcode === "break") loop?.exits.push(this.current);
      else if (loop) this.before[loop.head].push([this.current, true]);
      this.begin();
    } else if (outline.plays(index, "output") && outline.unit.language.indented) {
      this.begin();
    }
  }

  private addRegion(scope: Scope): void {
    scope.exits.push(this.current);
    scope.regions++;
    this.begin([this.outline.plays(scope.statement, "loop") ? this.current : scope.head]);
  }

  private close(): Scope {
    const { outline } = this;
    const scope = this.scopes.pop() as Scope;
    const { statement, head, exits, regions } = scope;
    const isLoop = outline.plays(statement, "loop");
    if (isLoop) this.before[head].push([this.current, true]);
    else exits.push(this.current);
    const maySkip = outline.plays(statement, "arm")
      ? outline.unit.table.templates[statement].opcode !== "else"
      : regions === 1 && (isLoop || outline.plays(statement, "conditional"));
    this.begin(maySkip ? [...exits, head] : exits);
    return scope;
  }
}

/** Backwards from a reader. A buffer's definition ends a path as a write does. */
class Search {
  work = 0;
  /** By buffer, then by stretch. */
  private readonly stops = new Map<number, Map<number, number[]>>();
  private readonly known = new Map<string, Way[]>();

  constructor(
    private readonly paths: Paths,
    private readonly table: Table,
    writes: Map<number, number[]>,
  ) {
    for (const [buffer, writers] of writes) {
      const own = entryOf(this.stops, buffer, () => new Map());
      for (const index of [...new Set([table.owner(buffer), ...writers])].sort((a, b) => a - b)) {
        append(own, paths.stretchOf[index], index);
      }
    }
  }

  reach(buffer: number, reader: number): Reach {
    const [stretch, owner] = [this.paths.stretchOf[reader], this.table.owner(buffer)];
    const stops = this.stops.get(buffer) as Map<number, number[]>;
    let found = lastBefore(stops.get(stretch) ?? [], reader);
    if (!found.length) {
      found = entryOf(this.known, `${buffer} ${stretch}`, () => this.walk(stops, stretch));
    }
    this.work += WORK.perEdge * found.length;
    const writers = found
      .filter(([index]) => index !== reader && index !== owner)
      .map(([index, isRound]): Way => [index, isRound && index > reader]);
    return { writers, isFresh: !writers.length || found.some(([index]) => index === owner) };
  }

  private walk(stops: Map<number, number[]>, start: number): Way[] {
    const [found, seen]: [Way[], Set<number>] = [[], new Set()];
    const pending: number[][] = [[], []];
    for (const [stretch, isBack] of this.paths.before[start]) pending[+isBack].push(stretch);
    for (const isRound of [false, true]) {
      while (pending[+isRound].length) {
        const stretch = pending[+isRound].pop() as number;
        this.work++;
        if (seen.has(stretch)) continue;
        seen.add(stretch);
        const last = stops.get(stretch)?.at(-1);
        if (last !== undefined) {
          found.push([last, isRound]);
          continue;
        }
        for (const [earlier, isBack] of this.paths.before[stretch]) {
          pending[+(isRound || isBack)].push(earlier);
        }
      }
    }
    return found.sort(([a], [b]) => a - b);
  }
}
